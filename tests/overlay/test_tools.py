"""Picking, the ruler, and what can be seen from here."""

from dataclasses import replace

import numpy as np
import pytest

from tabletop_ar.game.session import Session
from tabletop_ar.game.viewer import Viewer
from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.mark_types import Shape
from tabletop_ar.overlay.marks.compose import marks_for
from tabletop_ar.overlay.marks.ruler import measure
from tabletop_ar.overlay.marks.visibility import seen_from
from tabletop_ar.overlay.picking import ground_at, unit_at, units_in
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.overlay.unit_card import sighting_lines
from tabletop_ar.table.pose import Pose
from tests.game.games import ambush, scenario, see, unit
from tests.overlay.test_projection import overhead
from tests.rules.skirmish import block

PLAN = Projection("map", (72, 48), scale=10)


def test_a_click_finds_the_unit_under_it_or_just_beside_it():
    view = View(Session.start(ambush()).position)
    assert unit_at(view, PLAN, (110, 80)).name == "Tank"
    assert unit_at(view, PLAN, (120, 80)) is None
    assert [each.name for each in units_in(view, PLAN, (700, 400), (400, 0))] == ["Foe", "Gun"]


def test_a_side_cannot_click_on_what_is_hidden_from_it():
    position = Session.start(ambush()).position
    assert unit_at(View(position), PLAN, (500, 380)).name == "Gun"
    assert unit_at(View(position, "Red"), PLAN, (500, 380)) is None


def test_a_click_on_a_hill_is_taken_at_its_height():
    view, camera = View(Session.start(ambush()).position), Projection("camera", (72, 48), overhead())
    assert ground_at(view, camera, camera.screen_from_table((36, 3, 2))) == pytest.approx((36, 3))
    assert ground_at(view, camera, camera.screen_from_table((9, 3, 0))) == pytest.approx((9, 3))


def test_the_ruler_snaps_to_base_edges_and_states_its_doubt():
    session = Session.start(ambush())
    see(session, "Tank", 10, 40, error=0.03)
    see(session, "Foe", 21, 40, error=0.04)
    view = View(session.position)
    tank, foe = view.board.by_id["Tank"], view.board.by_id["Foe"]
    assert measure(view, tank, foe).text == "10 in ± 0.05 · 25.4 cm · 500 m"
    assert measure(view, tank, (10, 30)).inches == pytest.approx(9.5)
    assert measure(View(session.position, None, "cm"), (0, 0), (3, 4)).text.startswith("12.7 cm · 5 in")


def test_where_ranges_are_guessed_a_sides_ruler_gives_only_the_guess():
    position = Session.start(replace(ambush(), rules=("lightning-war", "rangefinding"))).position
    view = View(position, "Red")
    tank, foe = view.board.by_id["Tank"], view.board.by_id["Foe"]
    guess = measure(view, foe, tank)
    assert guess.text.startswith("about ")
    assert guess.inches == view.sightings.get("Tank", "Foe").range != 49
    assert measure(view, tank, (59.5, 40)).inches is None
    assert measure(view, (10.5, 40), foe).inches is None
    assert measure(View(position), tank, (59.5, 40)).inches == pytest.approx(49)


def test_without_pre_measuring_a_list_is_not_in_order_of_range():
    game = scenario(unit("Tank", "Red", (10, 40)), unit("A", "Blue", (60, 40)), unit("B", "Blue", (20, 44)))
    view = View(Session.start(game).position, "Red")
    tank = view.board.by_id["Tank"]
    assert [line.pair[1] for line in sighting_lines(view, tank)] == ["B", "A"]
    view = View(Session.start(game).position, Viewer("Red", may_measure=False))
    assert [line.text for line in sighting_lines(view, tank)] == [
        "Tank spots A · side",
        "Tank spots B · side",
    ]


def shaded(shading, x, y):
    rows, columns = shading.cover.shape
    return bool(shading.cover[int(y / 48 * rows), int(x / 72 * columns)])


def test_shading_follows_the_targets_type_and_the_lie_of_the_land():
    view = View(
        Session.start(scenario(unit("West", "Red", (10, 10)), unit("East", "Red", (60, 10)))).position
    )
    west, east = view.board.units
    guns, tanks = seen_from(view, [west], "gun"), seen_from(view, [west], "vehicle")
    assert shaded(guns, 25.5, 10) and not shaded(guns, 26.5, 10)
    assert shaded(tanks, 33, 10) and not shaded(tanks, 45, 10)
    assert shaded(seen_from(view, [west, east], "vehicle"), 45, 10)
    assert not seen_from(view, [], "gun").cover.any()


def on_a_slope(rules="lightning-war"):
    """The Tank is half way up a slope of 1 in 2, which rises from x = 6."""
    hill = block("hill", 6, 26, 20, 46, height=2, slope=4)
    session = Session.start(replace(ambush(), terrain=(hill,), rules=(rules,)))
    see(session, "Tank", 8, 33)
    return View(session.position)


def test_a_click_on_a_slope_is_taken_at_its_height():
    camera = Projection("camera", (72, 48), overhead())
    found = ground_at(on_a_slope(), camera, camera.screen_from_table((7, 30, 0.5)))
    assert found == pytest.approx((7, 30), abs=1e-4)


def test_a_base_is_drawn_lying_on_its_slope_and_the_hill_from_its_foot_to_its_top():
    shapes = [mark.points for mark in marks_for(on_a_slope()) if isinstance(mark, Shape)]
    base = [points for points in shapes if np.allclose(points.mean(axis=0), (8, 33, 1))][-1]
    assert base[:, 2] == pytest.approx((base[:, 0] - 6) / 2)
    corners = [(*points.min(axis=0), *points.max(axis=0)) for points in shapes]
    assert pytest.approx((6, 20, 0, 26, 46, 0)) in corners
    assert pytest.approx((10, 24, 2, 22, 42, 2)) in corners


def test_shading_follows_the_slope():
    view = on_a_slope("line-of-sight")
    looker = replace(view.board.by_id["Tank"], pose=Pose(0.5, 33), error=0.0)
    cover = seen_from(view, [looker], "vehicle").cover
    # Its line over the brow at x = 10 is above a target's top from x = 13.2 on.
    row = cover[int(33 / 48 * len(cover))]
    assert [row[int(x / 72 * len(row))] for x in (8, 12, 14.5, 30)] == [1, 1, 0, 0]
