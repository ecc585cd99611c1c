"""A side's order of battle, and what it knows of the enemy's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.palette import hex_colour, side_colour
from tabletop_ar.presenters.units import tally
from tabletop_ar.table.detachments import Formation
from tabletop_ar.table.pieces import Unit


@dataclass(frozen=True)
class ForceLine:
    """A unit, or a formation with its parts."""

    name: str
    note: str = ""
    units: list[str] = field(default_factory=list)
    """The ids that tapping it selects."""
    parts: list["ForceLine"] = field(default_factory=list)


@dataclass(frozen=True)
class ForceSection:
    """The lines under one heading."""

    heading: str
    note: str
    colour: str
    lines: list[ForceLine]


def force_sections(view: View) -> list[ForceSection]:
    """The side's own units first, then each other side's, the enemies last seen, and the losses."""
    board, sections = view.board, []
    for side in sorted(board.sides, key=lambda side: side.name != view.side):
        units = [unit for unit in board.units if unit.side == side.name]
        colour = hex_colour(side_colour(board, side.name))
        sections.append(ForceSection(side.name, tally(view, side.name), colour, list(_lines(view, units))))
    markers = [
        ForceLine(marker.name, f"turn {marker.turn}" * view.keeping_turns)
        for marker in sorted(view.last_seen, key=lambda marker: (-marker.turn, marker.name))
        if marker.unit not in board.by_id
    ]
    losses = [ForceLine(unit.name, unit.side) for unit in view.casualties]
    more = (("Last seen", markers), ("Casualties", losses))
    return sections + [ForceSection(heading, "", "", lines) for heading, lines in more if lines]


def _lines(view: View, units: Sequence[Unit]) -> Iterator[ForceLine]:
    sides = {unit.side for unit in units}
    yield from (_formation_line(view, each) for each in view.board.formations.tops if each.side in sides)
    yield from (_unit_line(view, unit) for unit in units if not unit.detachment)


def _formation_line(view: View, formation: Formation) -> ForceLine:
    parts = [_formation_line(view, part) for part in formation.parts]
    parts += (_unit_line(view, unit) for unit in formation.own_units)
    return ForceLine(formation.name, str(len(formation.units)), list(formation.ids), parts)


def _unit_line(view: View, unit: Unit) -> ForceLine:
    return ForceLine(unit.name, _note(view, unit), [unit.id])


def _note(view: View, unit: Unit) -> str:
    words = [unit.type.replace("-", " "), "hidden" * unit.hidden, *sorted(unit.status)]
    words.append("spotted" * (unit.id in view.spotted))
    words.append("not placed" if unit.pose is None else "off the table" * view.board.off_table(unit))
    return " · ".join(filter(None, words))
