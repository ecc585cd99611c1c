"""Sums up who fired at whom, by detachment, for cards and the battle report."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from tabletop_ar.game.views.fire import Combatant, KnownShot
from tabletop_ar.rules.plurals import counted
from tabletop_ar.rules.wording import listed
from tabletop_ar.table.pieces import Unit

UNSEEN = "An unseen enemy"
_MOST_NAMED = 3


@dataclass
class Exchange:
    """All of one detachment's or lone unit's fire at another."""

    firer: str
    side: str
    """The firer's. Empty if it was not seen."""
    target: str
    turns: list[int] = field(default_factory=list)
    """The turn of each volley."""
    hits: int | None = None
    destroyed: list[str] = field(default_factory=list)

    @property
    def destroyed_words(self) -> str:
        """As "Pak and Truck", or "4 of Grenadiers"."""
        many = len(self.destroyed) > _MOST_NAMED
        return f"{len(self.destroyed)} of {self.target}" if many else listed(self.destroyed)

    @property
    def text(self) -> str:
        """As "Tank fires at Pak: 2 hits, Pak destroyed"."""
        results = [] if self.hits is None else [counted(self.hits, "hit") if self.hits else "no hits"]
        results += [f"{self.destroyed_words} destroyed"] if self.destroyed else []
        return f"{self.firer} fires at {self.target}" + (f": {', '.join(results)}" if results else "")


def detachments_of(units: Iterable[Unit]) -> dict[str, str]:
    """The detachment of each of these units that has one, by id."""
    return {unit.id: unit.detachment for unit in units if unit.detachment}


def exchanges(shots: Iterable[KnownShot], detachments: Mapping[str, str]) -> list[Exchange]:
    """Gather shots by who fired at whom, in the order of their first.

    A detachment is named where several of its models fired or were fired at together.
    """
    found: dict[tuple[str, str, str], Exchange] = {}
    for _, grouped in groupby(shots, lambda shot: shot.volley):
        volley, counted_in = list(grouped), set[tuple[str, str, str]]()
        firers = {shot.firer.id for shot in volley if shot.firer}
        together = len(firers) > 1 or len({shot.target.id for shot in volley}) > 1
        for shot in volley:
            firer = _called(shot.firer, detachments if len(firers) > 1 else {}) if shot.firer else UNSEEN
            side, target = (
                shot.firer.side if shot.firer else "",
                _called(shot.target, detachments if together else {}),
            )
            exchange = found.setdefault(key := (firer, side, target), Exchange(firer, side, target))
            if key not in counted_in:
                counted_in.add(key)
                exchange.turns.append(shot.turn)
            if shot.hits is not None:
                exchange.hits = (exchange.hits or 0) + shot.hits
            exchange.destroyed += (unit.name for unit in shot.destroyed)
    return list(found.values())


def _called(unit: Combatant, detachments: Mapping[str, str]) -> str:
    return detachments.get(unit.id, unit.name)
