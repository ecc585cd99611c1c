"""Condenses log lines that say the same of several models into one line about their detachment."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from tabletop_ar.game.log_line import LengthSpan, LogLine
from tabletop_ar.table.board import Board
from tabletop_ar.table.detachments import Formation, Formations
from tabletop_ar.table.pieces import Unit

FEWEST = 3
"""Fewer models than this are named one by one."""

_Part = str | Unit | LengthSpan
_BETWEEN_NAMES = (", ", " and ")
_PLURALS = {"is a casualty": "are casualties", "is": "are", "has": "have"}


def condensed(
    lines: Sequence[LogLine], before: Board, after: Board, side: str | None = None
) -> list[LogLine]:
    """Merge the lines of one entry by detachment. For a side, the boards must be those that it knows."""
    if not (before.formations or after.formations):
        return list(lines)
    units = before.by_id | {
        key: unit for key, unit in after.by_id.items() if unit.detachment or key not in before.by_id
    }
    formations = Formations(units.values(), after.detachments)
    for formation in formations:
        formation.complete = side is None or not after.enemies(side, formation.side)
    text = "\n".join(line.text for line in lines)
    named = [unit for unit in units.values() if unit.name in text]
    uses = Counter(unit.name for unit in named)
    by_name = {unit.name: unit for unit in named if uses[unit.name] == 1}
    if sum(formations.of(unit.id) is not None for unit in by_name.values()) < FEWEST:
        return list(lines)
    names = "|".join(map(re.escape, sorted(by_name, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w-])({names})(?![\w-]|\.\d)")
    groups: dict[object, list[tuple[LogLine, list[_Part]]]] = {}
    for line in lines:
        parts = _with_lists_merged(_split(line, pattern, by_name), formations)
        groups.setdefault(tuple(_likeness(part, formations) for part in parts), []).append((line, parts))
    merged = []
    for group in groups.values():
        for alike in [group] if len(group) >= FEWEST else [[one] for one in group]:
            merged.append(_merged([line for line, _ in alike], [parts for _, parts in alike], formations))
    return merged


def condensed_text(texts: Sequence[str], before: Board, after: Board) -> list[str]:
    """As `condensed`, for the referee's lines, which are plain text."""
    if not (before.formations and any(", " in text or len(texts) >= FEWEST for text in texts)):
        return list(texts)
    names = [unit.name for unit in after.units]
    return [
        line.text for line in condensed([LogLine.from_text(text, names) for text in texts], before, after)
    ]


def some_of(units: Sequence[Unit], formation: Formation) -> str:
    """As "4 of Grenadiers", or the name alone if they are known to be all of it."""
    count = len({unit.id for unit in units})
    return (
        formation.name
        if formation.complete and count == len(formation.units)
        else f"{count} of {formation.name}"
    )


def _split(line: LogLine, pattern: re.Pattern[str], by_name: dict[str, Unit]) -> list[_Part]:
    """A line as words, the units that it names and its lengths."""
    parts: list[_Part] = []
    start = 0
    for span in (*line.lengths, None):
        pieces = pattern.split(line.text[start : span.start if span else None])
        parts += (by_name[piece] if index % 2 else piece for index, piece in enumerate(pieces) if piece)
        if span:
            parts.append(span)
            start = span.end
    return parts


def _with_lists_merged(parts: list[_Part], formations: Formations) -> list[_Part]:
    """Put a detachment's name in place of a list of its models, as in "A 1, A 2 and A 3"."""

    def listed_in(index: int) -> Formation | None:
        part = parts[index]
        if part in _BETWEEN_NAMES and 0 < index < len(parts) - 1:
            return before if (before := listed_in(index - 1)) is listed_in(index + 1) else None
        return formations.of(part.id) if isinstance(part, Unit) else None

    merged: list[_Part] = []
    for formation, indices in groupby(range(len(parts)), listed_in):
        run = [parts[index] for index in indices]
        units = [part for part in run if isinstance(part, Unit)]
        merged += [some_of(units, formation)] if formation and len(units) >= FEWEST else run
    return merged


def _likeness(part: _Part, formations: Formations) -> object:
    """What a part must share with another line's for the two lines to merge."""
    if isinstance(part, Unit):
        return formations.of(part.id) or (part.id,)
    return part if isinstance(part, str) else None


def _merged(lines: list[LogLine], split: list[list[_Part]], formations: Formations) -> LogLine:
    words: list[str | LogLine] = []
    plural = False
    for index, column in enumerate(zip(*split, strict=True)):
        first = column[0]
        if isinstance(first, str):
            words.append(_in_plural(first) if plural and index == 1 else first)
        elif isinstance(first, LengthSpan):
            spans = zip(column, lines, strict=True)
            shown = sorted(
                (s.inches, line.text[s.start : s.end]) for s, line in spans if isinstance(s, LengthSpan)
            )
            text = "up to " * (shown[0][1] != shown[-1][1]) + shown[-1][1]
            words.append(LogLine(text, (LengthSpan(0, len(text), shown[-1][0]),)))
        else:
            units, formation = [part for part in column if isinstance(part, Unit)], formations.of(first.id)
            if formation is None or all(unit is first for unit in units):
                words.append(first.name)
            elif index:
                words.append(formation.name)
            else:
                subject = some_of(units, formation)
                # Only the first verb can be put in the plural, so a longer sentence stays singular.
                rest = " ".join(part for part in split[0] if isinstance(part, str))
                simple, whole = not re.search(r"\b(its?|and)\b|\. \w", rest), subject == formation.name
                if re.search(r": \d+ hit", rest):  # each model's own, which must not read as the total
                    simple = whole = False
                plural = simple and (not whole or bool(re.search("[a-rt-z]s$", subject)))
                words.append(subject if simple or whole else f"Each of {subject.replace(' of ', ' in ', 1)}")
    return LogLine.join(words)


def _in_plural(predicate: str) -> str:
    return re.sub(
        r"(?<=^ )(is a casualty|is|has|[a-z]+[^s ]s)\b",
        lambda verb: _PLURALS.get(verb[0], verb[0][:-1]),
        predicate,
    )
