"""Put together all the marks for a view, in drawing order."""

from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import Mark
from tabletop_ar.overlay.marks import guides, markings
from tabletop_ar.overlay.marks.context import MarkContext
from tabletop_ar.overlay.marks.figures import figure_marks
from tabletop_ar.overlay.marks.fire import casualty_marks, recent_shots, shot_marks
from tabletop_ar.overlay.marks.sight import links_for, sight_marks
from tabletop_ar.overlay.marks.terrain import grid_marks, table_marks, terrain_marks
from tabletop_ar.overlay.marks.units import halo_marks, unit_marks
from tabletop_ar.overlay.palette import PHOTO, Palette


def marks_for(view: View, focus: Focus | None = None, palette: Palette = PHOTO) -> list[Mark]:
    """Every mark for a view, from the ground up."""
    return marks_in(MarkContext(view, palette), focus or Focus())


def marks_in(context: MarkContext, focus: Focus) -> list[Mark]:
    """The same from a context, which drawings of one view can share to save work."""
    links = links_for(context, focus)
    involved = frozenset(key for link in links if link.sighting.spotted or link.chosen for key in link.ends)
    return [
        *table_marks(context),
        *(terrain_marks(context, focus) if focus.terrain else ()),
        *(grid_marks(context) if focus.grid else ()),
        *focus.under,
        *markings.zone_marks(context),
        *markings.objective_marks(context),
        *figure_marks(context, focus),
        *guides.trail_marks(context, focus),
        *guides.last_seen_marks(context, focus),
        *casualty_marks(context),
        *shot_marks(context, recent_shots(context.view) if focus.trails else ()),
        *halo_marks(context, focus),
        *sight_marks(context, focus, links),
        *unit_marks(context, focus, involved if focus.attended or focus.pair else frozenset()),
        *markings.laid_template_marks(context),
        *guides.ghost_marks(context, focus),
        *guides.outline_marks(context, focus),
    ]
