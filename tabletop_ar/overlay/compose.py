"""A view becomes marks, from the ground up."""

from tabletop_ar.game.view import View
from tabletop_ar.overlay import guide_marks as guides
from tabletop_ar.overlay.figure_marks import figure_marks
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.marks import Mark
from tabletop_ar.overlay.palette import PHOTO, Palette
from tabletop_ar.overlay.sight_marks import links_for, sight_marks
from tabletop_ar.overlay.stage import Stage
from tabletop_ar.overlay.terrain_marks import grid_marks, table_marks, terrain_marks
from tabletop_ar.overlay.unit_marks import halo_marks, unit_marks


def marks_for(view: View, focus: Focus | None = None, palette: Palette = PHOTO) -> list[Mark]:
    focus, stage = focus or Focus(), Stage(view, palette)
    links = links_for(stage, focus)
    involved = frozenset(key for link in links if link.sighting.spotted or link.chosen for key in link.ends)
    return [
        *table_marks(stage),
        *(terrain_marks(stage, focus) if focus.terrain else ()),
        *(grid_marks(stage) if focus.grid and (focus.ranges or view.board.grid) else ()),
        *focus.under,
        *figure_marks(stage, focus),
        *guides.trail_marks(stage, focus),
        *guides.last_seen_marks(stage, focus),
        *halo_marks(stage, focus),
        *sight_marks(stage, focus, links),
        *unit_marks(stage, focus, involved if focus.attended or focus.pair else frozenset()),
        *guides.ghost_marks(stage, focus),
        *guides.outline_marks(stage, focus),
    ]
