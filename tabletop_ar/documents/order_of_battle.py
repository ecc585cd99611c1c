"""The order of battle, as far as a view knows it."""

from collections.abc import Mapping
from dataclasses import dataclass

from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.palette import hex_colour, side_colour
from tabletop_ar.table.detachments import Formation, Formations


@dataclass(frozen=True)
class ForceMember:
    """One unit in the order of battle."""

    name: str
    type: str
    remark: str = ""
    lost: bool = False


@dataclass(frozen=True)
class Force:
    """One side's units by detachment, with its strength and losses."""

    name: str
    colour: str
    detachments: dict[str, list[ForceMember]]
    strength: int
    """Without Blinds."""
    losses: int
    complete: bool
    """False for a side's enemies, of whom there may be more."""


def forces(view: View, lost_in: Mapping[str, str]) -> list[Force]:
    """Each side's force. `lost_in` gives the title of the chapter in which each casualty fell."""
    board, found = view.board, []
    for side in board.sides:
        detachments: dict[str, list[ForceMember]] = {}
        units = [unit for unit in board.units if unit.side == side.name]
        fallen = [unit for unit in view.casualties if unit.side == side.name]
        glimpsed = {m.unit: m for m in view.last_seen if m.side == side.name and m.unit not in board.by_id}
        for unit in units:
            remark = "hidden" if unit.hidden else "" if unit.pose else "not on the table"
            detachments.setdefault(unit.detachment, []).append(ForceMember(unit.name, unit.type, remark))
        for unit in (unit for unit in view.reserves if unit.side == side.name):
            detachments.setdefault(unit.detachment, []).append(
                ForceMember(unit.name, unit.type, "in reserve")
            )
        for marker in glimpsed.values() if view.side else ():
            detachments.setdefault(marker.detachment, []).append(
                ForceMember(marker.name, marker.type, "out of sight")
            )
        for unit in fallen:
            remark = f"lost in {lost_in.get(unit.id, 'the game').lower()}"
            detachments.setdefault(unit.detachment, []).append(
                ForceMember(unit.name, unit.type, remark, True)
            )
        strength = sum(map(len, detachments.values())) - sum(unit.is_blind for unit in (*units, *fallen))
        losses = sum(not unit.is_blind for unit in fallen)
        complete = view.side is None or not board.enemies(view.side, side.name)
        nesting = Formations([*units, *fallen], board.detachments)
        headed = {
            _heading(nesting.get(side.name, name), name): members for name, members in detachments.items()
        }
        in_order = dict(sorted(headed.items(), key=lambda each: not each[0]))
        colour = hex_colour(side_colour(board, side.name))
        found.append(Force(side.name, colour, in_order, strength, losses, complete))
    return found


def _heading(formation: Formation | None, name: str) -> str:
    """A detachment's name, followed by those of the larger ones that it is part of."""
    return ", ".join([name, *(each.name for each in list(formation.upwards())[1:])]) if formation else name
