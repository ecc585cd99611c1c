"""The list of sightings: which are in it, in what order, and how each is worded."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tabletop_ar.game.views.sightings import Sighting
from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.marks.model import Colour
from tabletop_ar.overlay.palette import side_colour
from tabletop_ar.overlay.unit_card import modifier_words, modifiers_each_way, range_words, short_name
from tabletop_ar.presenters.units import pair_of
from tabletop_ar.rules.outcomes import Step

MOST_ROWS = 150
"""Nobody scrolls further, and selecting a unit finds any other."""


@dataclass(frozen=True)
class SightingRow:
    """One row of the list: a sighting, and whether it holds both ways."""

    sighting: Sighting
    mutual: bool
    others: int = 0
    """How many more observers this row stands for."""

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


@dataclass(frozen=True)
class SightingList:
    """The rows to show, with counts of the close calls and of the rows left out."""

    rows: tuple[SightingRow, ...]
    close_calls: int
    """Those on which it hangs whether a unit is spotted at all."""
    left_out: int


def list_sightings(view: View, selection: Sequence[str] = (), every: bool = False) -> SightingList:
    """Choose and order the rows for a selection.

    Close calls first. With nothing selected and not `every`, only what decides each target's fate.
    """
    sightings, others = view.sightings, Counter[tuple[str, str]]()
    close, doubtful = list(sightings.close_calls()), sightings.doubtful_targets
    telling = [each for each in close if each.target.id in doubtful]
    if len(selection) == 1:
        (key,) = selection
        found = sightings.by(key) + sightings.of(key)
    elif pair := pair_of(view.board, selection):
        found = [each for ends in (pair, pair[::-1]) if (each := sightings.get(ends[0], ends[1]))]
    elif selection or every:
        found = [*close, *(each for each in sightings.successful() if not each.close_call)]
        found = [each for each in found if not selection or {each.observer.id, each.target.id} & {*selection}]
    else:
        found, nearest = telling.copy(), dict[str, tuple[str, str]]()
        for each in sorted(sightings.successful(), key=lambda each: each.nearest_first):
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

    rows = tuple(
        SightingRow(each, _is_mutual(view, each), others[each.observer.id, each.target.id])
        for each in sorted(found, key=order)[:MOST_ROWS]
    )
    return SightingList(rows, len(telling), len(found) - len(rows))


def line_for(view: View, row: SightingRow) -> ListLine:
    """A row in words. A modifier stands after the name of the unit that is shot at."""
    seen = row.sighting
    back = view.sightings.get(seen.target.id, seen.observer.id) if row.mutual else None
    observer = short_name(seen.observer) + (f" +{row.others}" if row.others else "") + _modified(view, back)
    target = short_name(seen.target) + _modified(view, seen)
    lengths = (
        ()
        if seen.range is None
        else (view.situation.granted_length(seen.range), view.rules.game_range(seen.range))
    )
    return ListLine(
        (observer, sign_of(row), target, range_words(view, seen)),
        "close" if seen.close_call else "yes" if seen.spotted and not seen.stale else "faint",
        (side_colour(view.board, seen.observer.side), side_colour(view.board, seen.target.side)),
        (seen.observer.name, seen.target.name),
        " · ".join(
            filter(None, (*lengths, seen.cover, modifiers_each_way(view, seen), "stale" * seen.stale))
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
    modifier = modifier_words(view, sighting)
    return "" if modifier in ("", "0") else f" ({modifier})"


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
