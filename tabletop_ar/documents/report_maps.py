"""Draw a chapter's map for the battle report."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from tabletop_ar.documents.chapters import Chapter
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.marks.context import MarkContext, at_height, corner_radius
from tabletop_ar.overlay.marks.guides import SHORTEST_MOVE, last_seen_marks, move_marks
from tabletop_ar.overlay.marks.model import Label, Mark, Pen, Shape, Symbol
from tabletop_ar.overlay.marks.terrain import grid_marks, table_marks, terrain_marks
from tabletop_ar.overlay.marks.units import halo_marks, unit_marks
from tabletop_ar.overlay.palette import BLACK, LIGHT, WHITE, faded, side_colour
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.overlay.render.drawing import draw
from tabletop_ar.overlay.render.fonts import text_width
from tabletop_ar.overlay.render.ink import Ink, Path

# A map shrunk to a phone has letters four pixels high, so a phone gets its own, with fewer names.
_PAGE_WIDTH, _PHONE_WIDTH = 900, 380
_PHONE_SCALE = 0.8
_TALLEST = 1.1


@dataclass(frozen=True)
class ReportMap:
    """A map's size, and the paths and text that the page draws as SVG."""

    width: int
    height: int
    ink: list[Ink]


def chapter_map(chapter: Chapter, phone: bool) -> ReportMap:
    """The map at a chapter's end, with its moves and losses, for a wide page or a phone."""
    context, focus = MarkContext(chapter.view, LIGHT), Focus(names=not phone, as_recorded=True)
    movers = [
        unit
        for unit in (*chapter.view.board.units, *chapter.casualties)
        if unit.pose
        and unit.id in chapter.starts
        and math.dist(chapter.starts[unit.id].at, unit.pose.at) >= SHORTEST_MOVE
    ]
    in_the_story = {unit.id for unit in movers} | {news.target for news in chapter.first_sightings}
    marks = [
        *table_marks(context),
        *terrain_marks(context, focus),
        *grid_marks(context),
        *(mark for unit in movers for mark in move_marks(context, unit, chapter.starts[unit.id], not phone)),
        *last_seen_marks(context, focus),
        *halo_marks(context, focus),
        *_casualty_marks(context, chapter),
        *unit_marks(context, focus, frozenset(in_the_story if phone else ())),
    ]
    table, width = context.board.size, _PHONE_WIDTH if phone else _PAGE_WIDTH
    size = (width, round(width * min(max(table[1] / table[0], 0.2), _TALLEST)))
    projection = Projection("map", table).fitted(size, margin=0.5)
    return ReportMap(*size, draw(marks, projection, size, text_width, _PHONE_SCALE if phone else 1.0))


def path_data(path: Path) -> str:
    """An SVG path's `d`."""
    end = "Z" if path.closed else ""
    return "".join(
        "M" + " ".join(f"{value:g}" for value in (ring.round(1) + 0.0).ravel().tolist()) + end
        for ring in path.rings
    )


def _casualty_marks(context: MarkContext, chapter: Chapter) -> Iterator[Mark]:
    fresh = {unit.id for unit in chapter.casualties}
    for unit in chapter.view.casualties:
        if unit.pose:
            colour, at, new = side_colour(context.board, unit.side), (*unit.pose.at, 0.0), unit.id in fresh
            outline = at_height(unit.footprint, 0)
            yield Shape(outline, Pen(faded(colour, 0.6), 1), faded(colour, 0.3 if new else 0.15), solid=True)
            yield Symbol(at, "cross", faded(BLACK, 1.0 if new else 0.45), 6.5 if new else 4.5)
            if new:
                yield Label(
                    at, f"{unit.name} lost", WHITE, BLACK, 80, corner_radius(unit), size=10.5, bold=True
                )
