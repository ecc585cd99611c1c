"""A side's order of battle, and what it knows of the enemy's."""

from collections import Counter
from dataclasses import dataclass

from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.palette import hex_colour, side_colour
from tabletop_ar.presenters.order_of_battle import ForceNode, order_of_battle
from tabletop_ar.presenters.units import tally
from tabletop_ar.presenters.whole_game import reserve_groups
from tabletop_ar.rules.plurals import counted


@dataclass(frozen=True)
class ForceLine:
    """A model, or a detachment with its parts."""

    name: str
    note: str
    units: tuple[str, ...] = ()
    """The ids that tapping it selects."""
    parts: tuple["ForceLine", ...] = ()


@dataclass(frozen=True)
class ForceSection:
    """The lines under one heading."""

    heading: str
    note: str
    colour: str
    lines: list[ForceLine]


def force_sections(view: View) -> list[ForceSection]:
    """The side's own units, each other side's, its reserves, and the enemies that have vanished."""
    held = {key for unit in view.board.units for key in unit.holds}
    sections = [
        ForceSection(
            side.name,
            tally(view, side.name),
            hex_colour(side_colour(view.board, side.name)),
            [_line(view, part, held) for part in side.parts],
        )
        for side in sorted(order_of_battle(view), key=lambda side: side.name != view.side)
    ]
    vanished = Counter(
        (-marker.turn, marker.detachment or marker.name)
        for marker in view.last_seen
        if marker.unit not in view.board.by_id
    )
    markers = [
        ForceLine(name + f" ({count})" * (count > 1), f"turn {-turn}" * view.keeping_turns)
        for (turn, name), count in sorted(vanished.items())
    ]
    reserves = [
        ForceLine(
            units[0].detachment or units[0].name,
            f"{counted(len(units), 'model')} · turn {units[0].arrives}",
        )
        for units in reserve_groups(view).values()
    ]
    more = {"Reserves": reserves, "Last seen": markers}
    return sections + [ForceSection(heading, "", "", lines) for heading, lines in more.items() if lines]


def _line(view: View, node: ForceNode, held: set[str]) -> ForceLine:
    """`held` has the ids of the units inside Blinds, which need no deploying."""
    units = [view.board.by_id[key] for key in node.ids]
    words = [node.strength if node.parts or not units else units[0].type.replace("-", " "), node.state]
    if any(unit.pose is None and unit.id not in held and unit.side == view.side for unit in units):
        words.append("to deploy")
    parts = tuple(_line(view, part, held) for part in node.parts)
    return ForceLine(node.name, " · ".join(filter(None, words)), node.ids, parts)
