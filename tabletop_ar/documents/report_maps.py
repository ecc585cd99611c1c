"""Draw a chapter's map for the battle report."""

import math
from dataclasses import dataclass

from tabletop_ar.documents.chapters import Chapter
from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import Mark
from tabletop_ar.overlay.marks.compose import marks_for
from tabletop_ar.overlay.marks.context import MarkContext
from tabletop_ar.overlay.marks.fire import casualty_marks, shot_marks
from tabletop_ar.overlay.marks.guides import SHORTEST_MOVE, last_seen_marks, move_marks
from tabletop_ar.overlay.marks.markings import objective_marks
from tabletop_ar.overlay.marks.terrain import grid_marks, table_marks, terrain_marks
from tabletop_ar.overlay.marks.units import halo_marks, unit_marks
from tabletop_ar.overlay.palette import LIGHT
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.overlay.render.drawing import draw
from tabletop_ar.overlay.render.fonts import text_width
from tabletop_ar.overlay.render.ink import Ink, Path
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point

# A map shrunk to a phone has letters four pixels high, so a phone gets its own, with fewer names.
_PAGE_WIDTH, _PHONE_WIDTH = 900, 380
_PHONE_SCALE = 0.8
_TALLEST = 1.1
_MOST_NAMED = 6
_MOST_ARROWS = 3


@dataclass(frozen=True)
class ReportMap:
    """A map's size, and the paths and text that the page draws as SVG."""

    width: int
    height: int
    ink: list[Ink]


def chapter_map(chapter: Chapter, phone: bool) -> ReportMap:
    """The map at a chapter's end, with its moves and losses, for a wide page or a phone."""
    context, focus = MarkContext(chapter.view, LIGHT), Focus(names=not phone, as_recorded=True)
    lost = {unit.id for unit in chapter.casualties}
    movers = [
        unit
        for unit in (*chapter.view.board.units, *(u for u in chapter.view.fallen if u.id in lost))
        if unit.pose
        and unit.id in chapter.starts
        and math.dist(chapter.starts[unit.id].at, unit.pose.at) >= SHORTEST_MOVE
    ]
    in_the_story = {unit.id for unit in movers} | {news.target for news in chapter.first_sightings}
    marks = [
        *table_marks(context),
        *terrain_marks(context, focus),
        *grid_marks(context),
        *objective_marks(context),
        *(
            mark
            for unit in _leaders(chapter, movers)
            for mark in move_marks(context, unit, chapter.starts[unit.id], not phone)
        ),
        *last_seen_marks(context, focus),
        *halo_marks(context, focus),
        *casualty_marks(context, _named_losses(chapter)),
        *shot_marks(context, chapter.shots),
        *unit_marks(context, focus, frozenset(in_the_story if phone else ())),
    ]
    return _drawn(marks, context.board.size, phone)


def whole_map(view: View) -> ReportMap:
    """All that a view knows of the table, for a printed page."""
    return _drawn(marks_for(view, Focus(trails=False, as_recorded=True), LIGHT), view.board.size, False)


def _drawn(marks: list[Mark], table: Point, phone: bool) -> ReportMap:
    width = _PHONE_WIDTH if phone else _PAGE_WIDTH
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


def _leaders(chapter: Chapter, movers: list[Unit]) -> list[Unit]:
    """The movers that get an arrow: of a detachment that moved together, only the one that went furthest."""
    groups: dict[object, list[Unit]] = {}
    for unit in movers:
        groups.setdefault((unit.side, unit.detachment) if unit.detachment else unit.id, []).append(unit)

    def distance(unit: Unit) -> float:
        return math.dist(chapter.starts[unit.id].at, unit.pose.at) if unit.pose else 0.0

    return [
        unit
        for units in groups.values()
        for unit in (units if len(units) <= _MOST_ARROWS else [max(units, key=distance)])
    ]


def _named_losses(chapter: Chapter) -> set[str]:
    """A few casualties are labelled. Many labels would hide the map."""
    return {unit.id for unit in chapter.casualties} if len(chapter.casualties) <= _MOST_NAMED else set()
