"""Whom a selection sees, or which of the side's units see it: a line for each detachment or lone unit."""

from collections.abc import Sequence
from dataclasses import dataclass

from tabletop_ar.game.views.formation_sightings import GroupSighting, Party, between, parties_of
from tabletop_ar.game.views.sightings import Sighting
from tabletop_ar.game.views.view import View
from tabletop_ar.overlay import tape_words, unit_card
from tabletop_ar.overlay.group_words import counts_words
from tabletop_ar.table.pieces import Unit

MOST_LINES = 60
MOST_UNSEEN = 12
MOST_PAIRS = 20


@dataclass(frozen=True)
class SeenLine:
    """A verdict on one pair, or the sum of several."""

    name: str
    note: str
    spotted: bool
    pair: tuple[str, str]
    """The observer and target to explain: for a sum, the nearest."""
    open: bool
    """Whether it is, or holds, the pair that is being explained."""
    parts: tuple["SeenLine", ...] = ()
    """For an open sum, its pairs."""


def seen_lines(view: View, units: Sequence[Unit], pair: tuple[str, str] | None) -> list[SeenLine]:
    """The verdicts on a selection, yeses first and then by range. A Blind stands for its units."""
    board, side = view.board, units[0].side
    is_enemy = view.side is not None and board.enemies(view.side, side)
    chosen = [Party("", side, tuple(key for unit in units for key in (unit.id, *unit.holds)))]
    others = [unit for unit in view.sightings.units if board.enemies(side, unit.side)]
    parties = parties_of(board.formations, others)
    sums = between(view.sightings, parties, chosen) if is_enemy else between(view.sightings, chosen, parties)
    sums.sort(key=lambda each: (not each.observers, each.nearest.nearest_first))
    most = min(sum(bool(each.observers) for each in sums) + MOST_UNSEEN, MOST_LINES)
    return [_sum_line(view, each, pair, is_enemy) for each in sums[:most]]


def listed_sightings(
    view: View, units: Sequence[Unit], pair: tuple[str, str] | None
) -> list[unit_card.SightingLine]:
    """For a plain list: one model's verdicts both ways, or several models' sums with the open one's pairs."""
    if len(units) == 1:
        return unit_card.sighting_lines(view, units[0])
    return [
        unit_card.SightingLine(each.pair, f"{indent}{each.name}: {each.note}", each.spotted)
        for line in seen_lines(view, units, pair)
        for indent, each in (("", line), *(("    ", part) for part in line.parts))
    ]


def _sum_line(view: View, seen: GroupSighting, pair: tuple[str, str] | None, is_enemy: bool) -> SeenLine:
    name = (seen.observer if is_enemy else seen.target).name
    if len(seen.observer.ids) == len(seen.target.ids) == 1:
        return _pair_line(view, seen.nearest, pair, name)
    is_open = pair is not None and pair[0] in seen.observer.ids and pair[1] in seen.target.ids
    pairs = sorted(seen.pairs() if is_open else (), key=lambda each: (not each.spotted, each.nearest_first))
    parts = tuple(_pair_line(view, each, pair, _names(seen, each)) for each in pairs[:MOST_PAIRS])
    note = _joined(counts_words(view, seen), unit_card.range_words(view, seen.nearest))
    return SeenLine(name, note, bool(seen.observers), _ends(seen.nearest), is_open, parts)


def _pair_line(view: View, seen: Sighting, pair: tuple[str, str] | None, name: str) -> SeenLine:
    note = _joined(
        view.rules.base.verb if seen.spotted else "blocked" if seen.cover == "blocked" else "no",
        unit_card.range_words(view, seen),
        unit_card.shot_words(view, seen),
        tape_words.strike_words(view, seen),
        "close call" * seen.close_call,
        "overruled" * seen.overruled,
    )
    return SeenLine(name, note, seen.spotted, _ends(seen), pair == _ends(seen))


def _names(whole: GroupSighting, seen: Sighting) -> str:
    """The ends of a pair that differ from those of the others in its sum."""
    ends = ((whole.observer, seen.observer), (whole.target, seen.target))
    return " → ".join(unit_card.short_name(unit) for party, unit in ends if party.ids[1:])


def _ends(seen: Sighting) -> tuple[str, str]:
    return (seen.observer.id, seen.target.id)


def _joined(*words: str) -> str:
    """Join words so that no length is parted from its unit at the end of a line."""
    return " · ".join(
        word.replace(" ", "\u00a0") if word[0].isdigit() and word.count(" ") == 1 else word
        for word in words
        if word
    )
