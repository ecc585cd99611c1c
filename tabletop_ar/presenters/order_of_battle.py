"""The order of battle during play: each side's detachments and models, with how they stand."""

from collections.abc import Sequence
from dataclasses import dataclass

from tabletop_ar.game.views.formation_sightings import parties_of
from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.badges import counted_words, counter_badges, status_badges
from tabletop_ar.overlay.unit_card import unit_facts
from tabletop_ar.rules.plurals import counted
from tabletop_ar.table.detachments import Formation, Formations
from tabletop_ar.table.pieces import Unit


@dataclass(frozen=True)
class ForceNode:
    """A side, a detachment or a model in the order of battle."""

    key: tuple[str, ...]
    """The same from one position to the next."""
    name: str
    side: str
    ids: tuple[str, ...]
    """The units in play that choosing it selects."""
    strength: str
    """As "8 of 10", or "4 known" for an enemy. Empty for a model."""
    state: str
    """As "3 moving, pins 2, spotted"."""
    parts: tuple["ForceNode", ...] = ()
    straggling: bool = False

    @property
    def lost(self) -> bool:
        return not self.ids


def order_of_battle(view: View) -> list[ForceNode]:
    """A tree for each side, as far as the viewer knows it. Casualties stay in it."""
    board, found = view.board, []
    units = [*board.units, *view.casualties]
    formations = Formations(units, board.detachments)
    for side in board.sides:
        own = [unit for unit in units if unit.side == side.name]
        parts = [_formation(view, top) for top in formations.tops if top.side == side.name]
        parts += [_model(view, unit) for unit in own if not unit.detachment]
        if own:
            found.append(_node(view, ("side", side.name), side.name, own, parts, state=""))
    return found


def state_words(view: View, units: Sequence[Unit]) -> str:
    """What there is to say of some units in play, in a few words."""
    board = view.board
    counts = {
        "hidden": sum(unit.hidden for unit in units),
        "spotted": sum(unit.id in view.spotted for unit in units),
        "off table": sum(not board.on_table(unit) and not unit.hidden for unit in units),
    }
    lost = {"straggling": sum(unit.id in board.formations.stragglers for unit in units)}
    words = (
        *counted_words(lost, len(units)),
        *counter_badges(units),
        *status_badges(view, units),
        *counted_words(counts, len(units)),
    )
    return ", ".join(words)


def selection_facts(view: View, units: Sequence[Unit]) -> str:
    """One model's facts, or the number and state of several."""
    if len(units) == 1:
        return unit_facts(view, units[0])
    return " · ".join(filter(None, (counted(len(units), "model"), state_words(view, units))))


def spotted_names(view: View) -> list[str]:
    """The spotted units by name, with those of one detachment together and counted."""
    spotted = [unit for unit in view.board.units if unit.id in view.spotted]
    parties = parties_of(view.board.formations, spotted)
    return sorted(party.name + f" ({len(party.ids)})" * (len(party.ids) > 1) for party in parties)


def _formation(view: View, formation: Formation) -> ForceNode:
    parts = [_formation(view, part) for part in formation.parts]
    parts += [_model(view, unit) for unit in formation.own_units]
    return _node(view, ("detachment", *formation.key), formation.name, formation.units, parts)


def _model(view: View, unit: Unit) -> ForceNode:
    return _node(view, ("unit", unit.id), unit.name, [unit], ())


def _node(
    view: View,
    key: tuple[str, ...],
    name: str,
    units: Sequence[Unit],
    parts: Sequence[ForceNode],
    state: str | None = None,
) -> ForceNode:
    board, side = view.board, units[0].side
    left = [unit for unit in units if unit.id in board.by_id]
    if view.side is not None and board.enemies(view.side, side):
        strength = f"{len(left)} known"
    else:
        strength = str(len(left)) if len(left) == len(units) else f"{len(left)} of {len(units)}"
    ids = tuple(unit.id for unit in left)
    state = state if state is not None else state_words(view, left) if left else "lost"
    straggling = not board.formations.stragglers.isdisjoint(ids)
    return ForceNode(key, name, side, ids, strength if parts else "", state, tuple(parts), straggling)
