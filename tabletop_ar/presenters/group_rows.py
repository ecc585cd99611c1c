"""The rows of the list of sightings that speak of whole detachments."""

from collections.abc import Sequence
from dataclasses import dataclass

from tabletop_ar.game.views.formation_sightings import GroupSighting, Party, facing, parties_of
from tabletop_ar.game.views.sightings import Sighting
from tabletop_ar.game.views.view import View
from tabletop_ar.game.wording.lines import FEWEST
from tabletop_ar.overlay.group_words import counts_words

GroupKey = frozenset[tuple[str, str]]
"""Two parties' sides and names. It is the same whichever of them is looking."""


@dataclass(frozen=True)
class GroupRow:
    """What two parties see of each other. It takes two lines: their names, and under those the counts."""

    out: GroupSighting
    back: GroupSighting
    opened: bool
    """Its pairs are listed under it."""
    counts: bool = False
    """This is the second line."""

    @property
    def key(self) -> GroupKey:
        return key_of(self.out)

    @property
    def sighting(self) -> Sighting:
        return self.out.nearest

    @property
    def pair(self) -> tuple[str, str]:
        return (self.sighting.observer.id, self.sighting.target.id)

    @property
    def close_calls(self) -> list[Sighting]:
        """Those that could change its counts."""
        return self.out.close_calls + self.back.close_calls

    @property
    def sign(self) -> str:
        sign = "×" if not self.out.observers else "↔" if self.back.observers else "→"
        return sign + "?" * bool(self.close_calls)

    def counts_text(self, view: View) -> str:
        """As "4 of 5 see 7, 2 in cover; back: 7 of 10 see 4"."""
        back = f"; back: {counts_words(view, self.back)}" if self.back.has_verdicts else ""
        return counts_words(view, self.out) + back


def key_of(seen: GroupSighting) -> GroupKey:
    return frozenset((party.side, party.name) for party in (seen.observer, seen.target))


def split_into_parties(view: View, selection: Sequence[str]) -> tuple[list[Party], list[Party]]:
    """The selection's parties, and the rest. A selected detachment is one party, with all its parts."""
    formations, units, chosen = view.board.formations, view.sightings.units, {*selection}
    whole = formations.made_of(selection) if len(chosen) >= FEWEST else None
    by_id = {unit.id: unit for unit in units}
    own = (
        [Party.of(whole)]
        if whole
        else parties_of(formations, (by_id[k] for k in selection if k in by_id), FEWEST)
    )
    return own, parties_of(formations, (unit for unit in units if unit.id not in chosen), FEWEST)


def group_rows(
    view: View, own: Sequence[Party], rest: Sequence[Party], opened: frozenset[GroupKey]
) -> list[GroupRow]:
    """A row for each two parties in sight of each other, nearest first. With `own`, only their rows."""
    sides, sightings = [side.name for side in view.board.sides], view.sightings
    if len(own) == 2 and view.board.enemies(own[0].side, own[1].side) and (own[0].ids[1:] or own[1].ids[1:]):
        found = [(GroupSighting(sightings, own[0], own[1]), GroupSighting(sightings, own[1], own[0]))]
    else:
        found = list(
            facing(sightings, own or sorted(rest, key=lambda party: sides.index(party.side)), [*own, *rest])
        )
    rows = []
    for out, back in found:
        if not out.has_verdicts or (back.observers and not out.observers):
            out, back = back, out
        if out.has_verdicts:
            rows.append(GroupRow(out, back, key_of(out) in opened))
    return sorted(rows, key=lambda row: (not row.out.observers, row.sighting.nearest_first))
