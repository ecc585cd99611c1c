"""Fills in the templates of the web pages: the battle report and the briefings."""

from typing import Any

from tabletop_ar.documents.report_maps import path_data
from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.palette import hex_colour, side_colour
from tabletop_ar.rules.plurals import counted
from tabletop_ar.rules.wording import listed


def render_page(template: str, view: View, **values: Any) -> bytes:
    """A page that needs no other file. Every value is escaped."""
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("tabletop_ar.documents"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"hex": hex_colour, "path_data": path_data, "listed": listed, "counted": counted}

    def colour_of(side: str) -> str:
        known = any(each.name == side for each in view.board.sides)
        return hex_colour(side_colour(view.board, side)) if known else "#666b70"

    return (
        templates.get_template(template)
        .render(view=view, colour_of=colour_of, **values)
        .encode(errors="replace")
    )
