"""The list of sightings: which are in it, in what order, and how each is worded."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from tabletop_ar.game.views.sightings import Sighting
from tabletop_ar.game.views.view import View
from tabletop_ar.overlay import tape_words
from tabletop_ar.overlay.group_words import group_sentence
from tabletop_ar.overlay.mark_types import Colour
from tabletop_ar.overlay.palette import side_colour
from tabletop_ar.overlay.unit_card import modifiers_each_way, range_words, short_name, shot_words
from tabletop_ar.presenters.group_rows import GroupKey, GroupRow, group_rows, split_into_parties
from tabletop_ar.presenters.units import pair_of
from tabletop_ar.rules.outcomes import Step

MOST_ROWS = 150
"""Nobody scrolls further, and selecting a unit finds any other."""
_MOST_ASKED = 3
"""Of the close calls between detachments. Each answer may settle others, so the rest wait."""


@dataclass(frozen=True)
class SightingRow:
    """One row of the list: a sighting, and whether it holds both ways."""

    sighting: Sighting
    mutual: bool
    others: int = 0
    """How many more observers this row stands for."""
    nested: bool = False
    """It is listed under its detachments' row."""
    weapons: bool = False
    """This is its second line, which says what reaches."""

    @property
    def pair(self) -> tuple[str, str]:
        return (self.sighting.observer.id, self.sighting.target.id)


@dataclass(frozen=True)
class ListLine:
    """A row as it is shown."""

    words: tuple[str, str, str, str]
    tone: Literal["close", "yes", "faint"]
    dots: tuple[Colour, Colour]
    names: tuple[str, str]
    more: str
    """What there is no room for."""
    spans: bool = False
    """Its first words run across all the columns."""


@dataclass(frozen=True)
class SightingList:
    """The rows to show, with counts of the close calls and of the rows left out."""

    rows: tuple[SightingRow | GroupRow, ...]
    close_calls: int
    """Those on which it hangs whether a unit is spotted at all, or how many of a detachment are."""
    left_out: int


def list_sightings(
    view: View, selection: Sequence[str] = (), every: bool = False, opened: frozenset[GroupKey] = frozenset()
) -> SightingList:
    """Choose and order the rows for a selection.

    Close calls first. With nothing selected and not `every`, only what decides each target's fate.
    Detachments have one row for all their pairs, which follow it if it is `opened`.
    """
    sightings, others = view.sightings, Counter[tuple[str, str]]()
    by_model = (every and not selection) or pair_of(view.board, selection) or not view.board.formations
    own, rest = ([], []) if by_model else split_into_parties(view, selection)
    groups, grouped = (
        group_rows(view, own, rest, opened),
        {k for p in (*own, *rest) if p.ids[1:] for k in p.ids},
    )

    def alone(each: Sighting) -> bool:
        return each.observer.id not in grouped and each.target.id not in grouped

    close, doubtful = list(filter(alone, sightings.close_calls())), sightings.doubtful_targets
    telling = [each for each in close if each.target.id in doubtful]
    if len(selection) == 1:
        (key,) = selection
        found = list(filter(alone, sightings.by(key) + sightings.of(key)))
    elif pair := pair_of(view.board, selection):
        found = [each for ends in (pair, pair[::-1]) if (each := sightings.get(ends[0], ends[1]))]
    elif selection or every:
        found = [*close, *(each for each in sightings.successful(without=grouped) if not each.close_call)]
        found = [each for each in found if not selection or {each.observer.id, each.target.id} & {*selection}]
    else:
        found, nearest = telling.copy(), dict[str, tuple[str, str]]()
        for each in sorted(sightings.successful(without=grouped), key=lambda each: each.nearest_first):
            if each.close_call:
                continue
            if each.target.id in nearest:
                others[nearest[each.target.id]] += 1
            else:
                nearest[each.target.id] = (each.observer.id, each.target.id)
                found.append(each)
    if selection and not pair_of(view.board, selection):
        found = _one_line_for_mutual_pairs(view, found)
    sides = [side.name for side in view.board.sides]

    def order(each: Sighting) -> tuple[object, ...]:
        settles_target = each.close_call and each.target.id in doubtful
        group = each.observer.id not in selection if selection else sides.index(each.observer.side)
        return (not settles_target, not each.close_call, not each.spotted, group, each.nearest_first)

    asked = [each for group in groups for each in group.close_calls]
    rows: list[SightingRow | GroupRow] = [
        SightingRow(each, _is_mutual(view, each), others[each.observer.id, each.target.id])
        for each in (*asked[:_MOST_ASKED], *sorted(found, key=order)[:MOST_ROWS])
    ]
    questions = sum(1 for _ in takewhile(lambda row: row.sighting.close_call, rows))
    rows[questions:questions] = (row for group in groups[:MOST_ROWS] for row in _with_pairs(view, group))
    rows = [each for row in rows for each in _with_weapons(view, row)]
    left_out = max(len(found) - MOST_ROWS, 0) + max(len(groups) - MOST_ROWS, 0)
    return SightingList(tuple(rows), len(telling) + len(asked), left_out)


def _with_pairs(view: View, group: GroupRow) -> Iterator[SightingRow | GroupRow]:
    yield from (group, replace(group, counts=True))
    if group.opened:
        pairs = _one_line_for_mutual_pairs(view, group.out.pairs() + group.back.pairs(seen_only=True))
        pairs.sort(key=lambda each: (not each.spotted, each.nearest_first))
        yield from (SightingRow(each, _is_mutual(view, each), nested=True) for each in pairs[:MOST_ROWS])


def _with_weapons(view: View, row: SightingRow | GroupRow) -> Iterator[SightingRow | GroupRow]:
    yield row
    if isinstance(row, SightingRow) and _weapons_text(view, row):
        yield replace(row, weapons=True)


def _weapons_text(view: View, row: SightingRow) -> str:
    """As "Gun short · side; back: out of range". Empty if neither unit has weapons to shoot with."""
    seen = row.sighting
    back = view.sightings.get(seen.target.id, seen.observer.id) if row.mutual else None
    return "; ".join(
        opening + tape_words.strike_words(view, way)
        for opening, way in (("", seen), ("back: ", back))
        if way and way.spotted and tape_words.reach_words(view, way)
    )


def _group_line(view: View, row: GroupRow) -> ListLine:
    ends, ways = (row.out.observer, row.out.target), (row.out, row.back)
    dots = (side_colour(view.board, ends[0].side), side_colour(view.board, ends[1].side))
    more = "\n".join(group_sentence(view, way) for way in ways if way.has_verdicts)
    if row.counts:
        words = f"{'▾' if row.opened else '▸'}  {row.counts_text(view)}"
        return ListLine((words, "", "", ""), "faint", dots, (more, ""), more, spans=True)
    words = " · ".join(
        filter(None, (f"{ends[0].name} {row.sign} {ends[1].name}", range_words(view, row.sighting)))
    )
    tone: Literal["close", "yes", "faint"] = (
        "close" if row.close_calls else "yes" if row.out.observers else "faint"
    )
    return ListLine((words, "", "", ""), tone, dots, (more, ""), more, spans=True)


def line_for(view: View, row: SightingRow | GroupRow) -> ListLine:
    """A row in words. Cover and a modifier stand after the name of the unit that is shot at."""
    if isinstance(row, GroupRow):
        return _group_line(view, row)
    seen = row.sighting
    dots = (side_colour(view.board, seen.observer.side), side_colour(view.board, seen.target.side))
    if row.weapons:
        text = _weapons_text(view, row)
        return ListLine(
            ("   " * (1 + row.nested) + text, "", "", ""), "faint", dots, (text, ""), text, spans=True
        )
    back = view.sightings.get(seen.target.id, seen.observer.id) if row.mutual else None
    observer = short_name(seen.observer) + (f" +{row.others}" if row.others else "") + _modified(view, back)
    target = short_name(seen.target) + _modified(view, seen)
    lengths = (
        ()
        if seen.range is None
        else (view.situation.granted_length(seen.range), view.rules.game_range(seen.range))
    )
    return ListLine(
        ("   " * row.nested + observer, sign_of(row), target, range_words(view, seen)),
        "close" if seen.close_call else "yes" if seen.spotted and not seen.stale else "faint",
        dots,
        (seen.observer.name, seen.target.name),
        " · ".join(
            filter(
                None,
                (
                    *lengths,
                    seen.cover,
                    modifiers_each_way(view, seen),
                    tape_words.strike_words(view, seen),
                    "stale" * seen.stale,
                ),
            )
        ),
    )


def sign_of(row: SightingRow) -> str:
    """The arrow or cross between a row's two names, with "?" for a close call and "!" for an overrule."""
    sighting = row.sighting
    sign = "↔" if row.mutual else "→" if sighting.spotted else "×"
    return sign + ("?" if sighting.close_call else "!" if sighting.overruled else "")


def headline(view: View, sighting: Sighting) -> str:
    """A verdict in one sentence.

    As "Panther 1 spots T-34 2: yes." The rules give one form of their verb, so the answer comes last.
    """
    claim = f"{sighting.observer.name} {view.rules.base.verb} {sighting.target.name}"
    answer = "yes" if sighting.spotted else "no"
    if sighting.close_call:
        return f"{claim}? Close call: {answer}, as measured."
    return f"{claim}: {answer}, by your call." if sighting.overruled else f"{claim}: {answer}."


def reasons(view: View, pair: tuple[str, str] | None) -> tuple[Sighting, tuple[Step, ...]] | None:
    """The sighting for a pair of ids and the steps that explain it, if it has one."""
    sighting = view.sightings.get(*pair) if pair else None
    return (sighting, view.explain(sighting).steps) if sighting else None


def _modified(view: View, sighting: Sighting | None) -> str:
    return f" ({words})" if (words := shot_words(view, sighting)) else ""


def _one_line_for_mutual_pairs(view: View, found: list[Sighting]) -> list[Sighting]:
    kept: dict[object, Sighting] = {}
    for each in found:
        ends = (each.observer.id, each.target.id)
        plain = _is_mutual(view, each) and not (each.close_call or each.overruled)
        kept.setdefault(frozenset(ends) if plain else ends, each)
    return list(kept.values())


def _is_mutual(view: View, sighting: Sighting) -> bool:
    back = view.sightings.get(sighting.target.id, sighting.observer.id) if sighting.spotted else None
    return back is not None and back.spotted
