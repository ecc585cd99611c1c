"""Song of Drums and Shakos is shown in sticks, with the modifier each way, in the list and on the map."""

import pytest

from tabletop_ar.game.viewer import Viewer
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import Label
from tabletop_ar.overlay.marks.context import MarkContext
from tabletop_ar.overlay.marks.sight import links_for, sight_marks
from tabletop_ar.overlay.palette import LIGHT
from tabletop_ar.overlay.unit_card import sighting_lines
from tabletop_ar.presenters.rows import line_for, list_sightings
from tests.rules.play import Game, area, unit

WOOD = area("woods", 20, 0, 30, 20)


def facing(x, *more, viewer=None):
    """Dunn's base touches the inside of the wood's left edge. The range is 19.5 in less `x`."""
    figures = (unit("Hale", "Red", "figure", (x, 10)), unit("Dunn", "Blue", "figure", (20.5, 10)))
    return Game(("song-of-drums-and-shakos",), (WOOD, *figures, *more)).view(viewer)


def listed(view, *selection):
    return [line_for(view, row).words for row in list_sightings(view, selection).rows]


def labels(view):
    context, focus = MarkContext(view, LIGHT), Focus(selected=("Hale",))
    return [m.text for m in sight_marks(context, focus, links_for(context, focus)) if isinstance(m, Label)]


@pytest.mark.parametrize(  # the sticks are 2.95, 4.72 and 7.09 in
    ("x", "sticks"),
    [(17, "1 Short"), (15, "1 Medium"), (13, "1 Long"), (11, "2 Medium"), (9.5, "3 Med, 2 Long")],
)
def test_sticks_and_the_modifier_each_way(x, sticks):
    view = facing(x)
    assert listed(view, "Hale") == [("Hale", "↔", "Dunn (cover, −1)", sticks)]
    assert listed(view, "Dunn") == [("Dunn (cover, −1)", "↔", "Hale", sticks)]
    assert labels(view) == [f"{sticks} · Dunn in cover · −1 at Dunn, 0 at Hale"]


def test_two_in_cover_have_it_both_ways():
    assert labels(facing(17.5, area("woods", 10, 0, 18, 20))) == ["1 Short · both in cover · −1 both ways"]


def test_a_sides_card_gives_the_modifier_even_with_no_ranges():
    view = facing(17, viewer=Viewer("Red", may_measure=False))
    lines = sighting_lines(view, view.board.by_id["Hale"])
    assert [line.text for line in lines] == ["Hale may shoot Dunn · cover, −1"]
    view = facing(17, viewer=Viewer("Blue", may_measure=False))
    assert [line.text for line in sighting_lines(view, view.board.by_id["Hale"])] == ["Dunn may shoot Hale"]
