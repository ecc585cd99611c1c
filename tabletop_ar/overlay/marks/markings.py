"""Marks for deployment zones, objectives and templates."""

from collections.abc import Iterator

import numpy as np

from tabletop_ar.overlay.mark_types import DASHED, SOLID, Label, Mark, Place, Shape, Symbol
from tabletop_ar.overlay.marks.context import MarkContext, as_place, at_height, ring_round
from tabletop_ar.overlay.palette import BLACK, ORANGE, Palette, faded
from tabletop_ar.overlay.tape_words import objective_words
from tabletop_ar.table.markings import Region, Template
from tabletop_ar.table.occupancy import Occupancy
from tabletop_ar.table.pose import Floats

_MOST_NAMED = 3
_HIT_RING = 0.05
_PARTLY = (3.0, 3.0)


def zone_marks(context: MarkContext) -> Iterator[Mark]:
    """Each deployment zone in its side's colour. Once turns are kept, only a faint outline stays."""
    palette, deploying = context.palette, not context.view.keeping_turns
    for zone in context.board.zones:
        colour, rim = palette.bright(context.colours[zone.side]), at_height(zone.outline, 0)
        if deploying:
            yield Shape(rim, palette.pen(colour, 1.5, DASHED), faded(colour, 0.1))
            text, lettering = (
                zone.name + " · secret" * zone.secret,
                palette.lettering(context.colours[zone.side]),
            )
            middle = np.array([*zone.region.middle, 0.0])
            others = tuple(as_place(middle + (corner - middle) * 0.75) for corner in rim[:4])
            yield Label(as_place(middle), text, lettering, palette.paper, 12, size=10, others=others)
        else:
            yield Shape(rim, palette.pen(faded(colour, 0.35), 1, DASHED))


def objective_marks(context: MarkContext) -> Iterator[Mark]:
    """Each objective in the colour of the side that holds it, with the count of models there."""
    palette = context.palette
    for standing in context.view.objectives:
        region, holder = standing.objective.region, standing.held_by
        hue = context.colours[holder] if holder else ORANGE if standing.contested else palette.ink
        colour, middle = palette.bright(hue), context.place(region.middle)
        rim = at_height(region.outline or [region.middle], middle[2])
        if len(rim) > 1:
            yield Shape(rim, palette.pen(colour, 2, SOLID if holder else DASHED), faded(colour, 0.14))
        yield Symbol(middle, "diamond", colour, 6, palette.ink)
        text, (first, *others) = objective_words(standing), _label_places(rim)
        lettering = palette.lettering(hue)
        yield Label(first, text, lettering, palette.paper, 70, 0.1, bold=True, needed=True, others=(*others,))


def laid_template_marks(context: MarkContext) -> Iterator[Mark]:
    """Each template on the table, with a ring round every unit that is under it."""
    for template, under in context.view.templates:
        level = context.place(template.at)[2]
        yield from template_marks(context.palette, template, under, level)
        for unit in under.units:
            ring = ring_round(context.units[unit.id], context.places[unit.id], _HIT_RING)
            yield Shape(
                ring, context.palette.pen(context.palette.ink, 2, _PARTLY if unit in under.partly else SOLID)
            )


def template_marks(palette: Palette, template: Template, under: Occupancy, level: float = 0.0) -> list[Mark]:
    """A template's shape, and a label that names or counts the units under it."""
    region: Region = template.region
    line = [template.at, template.to or template.at]
    rim = at_height(region.outline if template.width else line, level)
    names = ", ".join(unit.name for unit in under.units) or "nobody"
    if len(under.units) > _MOST_NAMED:
        names = f"{len(under.units)} under it" + f", {len(under.partly)} partly" * bool(under.partly)
    text = f"{template.name}: {names}" + " · close call" * bool(under.close)
    first, *others = _label_places(rim)
    return [
        Shape(rim, palette.pen(ORANGE, 2), faded(ORANGE, 0.2)),
        Symbol((*template.at, level), "cross", ORANGE, 4),
        Label(first, text, BLACK, ORANGE, 90, 0.1, bold=True, needed=True, others=(*others,)),
    ]


def _label_places(rim: Floats) -> list[Place]:
    """The top, bottom and ends of an outline: its middle is where the models are."""
    x, y = rim[:, 0], rim[:, 1]
    return [as_place(rim[index]) for index in (y.argmax(), y.argmin(), x.argmax(), x.argmin())]
