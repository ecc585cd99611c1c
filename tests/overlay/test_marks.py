from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import tabletop_ar
from tabletop_ar.game.actions.moves import suppose
from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import DASHED, DOTTED, Label, Shape, Symbol
from tabletop_ar.overlay.marks.compose import marks_for
from tabletop_ar.overlay.palette import DARK, GREEN, LIGHT, PHOTO, side_colour, side_glyph
from tabletop_ar.overlay.picture import overlay_picture
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.overlay.render import fonts
from tabletop_ar.overlay.render.drawing import draw
from tabletop_ar.overlay.render.ink import Text
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.pieces import Base
from tabletop_ar.table.pose import Pose
from tests.game.games import advance_to, ambush, scenario, see, unit
from tests.overlay.test_projection import overhead


def marks(session, side=None, palette=LIGHT, **focus):
    return marks_for(View(session.position, side), Focus(**focus), palette)


def words(found):
    return [mark.text for mark in found if isinstance(mark, Label)]


def arrows(found):
    return [mark for mark in found if isinstance(mark, Shape) and mark.arrows != "none"]


def ringed(found):
    rings = (
        mark for mark in found if isinstance(mark, Shape) and mark.pen and mark.pen.colour == LIGHT.spotted
    )
    return {tuple(ring.points[:, :2].mean(axis=0).round()) for ring in rings}


def test_the_spotted_are_ringed_and_no_lines_are_drawn_unasked():
    found = marks(Session.start(ambush()))
    assert ringed(found) == {(10, 40), (60, 40)}
    assert not arrows(found)


@pytest.mark.parametrize(("count", "name"), [(4, "Red tank 1"), (60, "tank 1")])
def test_in_a_crowd_names_drop_the_side_until_a_unit_is_selected(count, name):
    session = Session.start(scenario(*(unit(f"Red tank {n}", "Red", (n + 1, 40)) for n in range(count))))
    assert name in words(marks(session))
    assert "Red tank 1" in words(marks(session, selected=("Red tank 1",)))


def test_mutual_and_one_way_lines_differ_in_more_than_colour():
    # At 20 in a gun spots a tank, and the tank does not spot the gun.
    game = scenario(
        unit("Tank", "Red", (10, 40)), unit("Foe", "Blue", (60, 40)), unit("Gun", "Blue", (10, 19), "gun")
    )
    found = marks(Session.start(game), selected=("Tank",))
    one_way, mutual = sorted(arrows(found), key=lambda line: line.pen.width)
    assert (one_way.arrows, mutual.arrows) == ("end", "both")
    assert one_way.points[0, 1] < one_way.points[1, 1], "it points from the gun to the tank"
    assert {"20 in", "49 in"} <= set(words(found))


def test_a_blocked_line_stops_at_the_ridge():
    game = scenario(unit("Tank", "Red", (10, 10)), unit("Foe", "Blue", (60, 10)))
    (cross,) = (
        m for m in marks(Session.start(game), selected=("Tank",)) if getattr(m, "glyph", "") == "cross"
    )
    assert cross.at[:2] == pytest.approx((34, 10), abs=0.1)


def test_close_calls_overruled_and_stale_verdicts_say_so():
    session = Session.start(
        scenario(unit("Tank", "Red", (10, 40), tag=1), unit("Gun", "Blue", (26, 40), "gun", tag=2))
    )
    see(session, "Gun", 25.98, 40, error=0.1)
    found = marks(session, selected=("Tank",))
    assert "15 in · close call" in words(found)
    assert arrows(found)[0].pen.dashes == DASHED
    session.act("overrule", {"observer": "Tank", "target": "Gun", "spotted": True})
    assert "15 in · overruled" in words(marks(session, selected=("Tank",)))
    see(session, "Gun", 25.98, 40, state="held", stale=True)
    since = View(session.position).held_since["Gun"]
    found = marks(session, selected=("Tank",), now=since + 150)
    assert "Gun · stale 2 min" in words(found)
    assert arrows(found)[0].pen.dashes == DOTTED


def test_a_hidden_unit_is_on_the_referees_map_and_not_the_enemys():
    session = Session.start(ambush())
    assert "Gun · hidden" in words(marks(session))
    assert not [
        text for text in words(marks(session, "Red", selected=("Gun",), hovered="Gun")) if "Gun" in text
    ]


def test_a_sprung_ambush_is_outlined_and_then_leaves_a_marker():
    session = Session.start(ambush())
    session.act("move", {"unit": "Tank", "to": (45, 10)})
    assert "Put Gun here" in words(marks(session))
    session.act("move", {"unit": "Tank", "to": (10, 10)})
    found = words(marks(session, "Red", hovered="Foe"))
    assert {"Gun · last seen", "Foe · unspotted"} <= set(found)


def test_an_ambush_in_sight_before_the_observation_phase_is_not_yet_announced():
    session = Session.start(ambush())
    advance_to(session, "Movement")
    session.act("move", {"unit": "Tank", "to": (45, 10)})
    assert "Gun · hidden · not announced" in words(marks(session))
    assert "Put Gun here" not in words(marks(session))


def test_without_pre_measuring_no_length_is_shown():
    session = Session.start(ambush())
    advance_to(session, "Movement")
    session.act("move", {"unit": "Tank", "to": (13, 44)})
    assert "5 in" in words(marks(session, "Red"))
    session.act("pre-measuring", {"allowed": False})
    found = words(marks(session, "Red", selected=("Tank",), rings=(6,)))
    assert not [text for text in found if any(letter.isdigit() for letter in text) and "turn" not in text]


def test_a_range_ring_is_measured_from_the_base():
    found = marks(Session.start(ambush()), selected=("Tank",), rings=(6,))
    (ring,) = (m for m in found if isinstance(m, Shape) and m.pen and m.pen.dashes == DASHED)
    assert np.linalg.norm(ring.points[:, :2] - (10, 40), axis=1) == pytest.approx(6.5, abs=0.01)


def test_an_outline_turns_green_and_gains_a_tick_once_its_piece_is_back():
    session = Session.start(ambush())
    see(session, "Tank", 10, 40)
    see(session, "Foe", 60, 40)
    found = marks(session, back_in_place=frozenset({"Foe"}))
    (green,) = (m for m in found if isinstance(m, Shape) and m.pen and m.pen.colour == GREEN)
    (tick,) = (m for m in found if isinstance(m, Symbol) and m.glyph == "tick")
    assert green.points[:, :2].mean(axis=0) == pytest.approx((60, 40))
    assert tick.at[:2] == (60, 40)


def test_a_ghost_shows_the_verdicts_from_its_place():
    supposed = View(suppose(Session.start(ambush()).position, "Tank", Pose(10, 10)))
    found = marks_for(supposed, Focus(ghost=("Tank", Pose(10, 40))), LIGHT)
    assert "What if: 30 in" in words(found)
    assert not ringed(found)


def test_a_unit_on_a_hill_is_drawn_at_its_height():
    found = marks(Session.start(scenario(unit("Tank", "Red", (36, 10)))), palette=PHOTO)
    assert [mark.at for mark in found if isinstance(mark, Label) and mark.text == "Tank"] == [(36, 10, 2)]


def test_sides_differ_in_shape_and_never_share_a_colour():
    game = replace(ambush(), sides=(Side("Red"), Side("Blue", "#0072b2"), Side("Green")))
    board = Session.start(game).position.board
    assert len({side_colour(board, side.name) for side in board.sides}) == 3
    assert len({side_glyph(board, side.name) for side in board.sides}) == 3


def test_sixty_names_cover_neither_one_another_nor_a_base():
    places = [(4 + 3.2 * (n % 10), 32 + 2.8 * (n // 10)) for n in range(60)]
    session = Session.start(scenario(*(unit(f"Tank {n}", "Red", at) for n, at in enumerate(places))))
    plan = Projection("map", (72, 48)).fitted((1440, 960))
    ink = draw(marks(session), plan, (1440, 960), lambda text, size, _: 0.55 * size * len(text))
    names = [item.box for item in ink if isinstance(item, Text)]
    bases = [(x - 10, y - 10, 20, 20) for x, y in plan.screen_from_table(places)]
    assert len(names) > 55
    for a, b in combinations(names + bases, 2):
        assert any(a[i] + a[i + 2] <= b[i] or b[i] + b[i + 2] <= a[i] for i in (0, 1))


def test_the_overlay_lands_on_the_model_and_leaves_the_rest_of_the_picture_alone():
    view = View(Session.start(scenario(unit("Tank", "Red", (46, 34)))).position)
    picture = overlay_picture(view, np.full((1081, 1921, 3), 90, np.uint8), overhead())
    blue, _, red = picture[540 - 200, 960 + 200].tolist()
    assert blue > red + 60
    assert (picture[600:800, 1300:1500] == 90).all()


def test_a_side_is_never_drawn_over_a_photograph():
    view = View(Session.start(ambush()).position, "Red")
    assert np.array_equal(
        overlay_picture(view, np.zeros((1081, 1921, 3), np.uint8), overhead()), overlay_picture(view)
    )


def test_a_name_is_kept_whole_whatever_its_alphabets():
    name = "Т-34 Ωμέγα 戦車 \U0010fffc"
    assert "".join(piece for piece, _ in fonts.runs(name, 12, False)) == name
    assert fonts.text_width(name, 24, False) > 1.5 * fonts.text_width(name, 12, False) > 0


@pytest.mark.parametrize("name", ["portable-wargame", "air-recon", "rangefinding"])
def test_every_unit_of_the_samples_can_be_selected(name):
    position = Session.start(
        read_scenario(Path(tabletop_ar.__file__).parent / "samples" / f"{name}.toml")
    ).position
    for view in (View(position), View(position, position.board.sides[0].name)):
        plan = Projection("map", view.board.size).fitted((900, 600))
        for each in (each for each in view.board.units if each.pose):
            ink = draw(marks_for(view, Focus((each.id,)), DARK), plan, (900, 600), lambda *_: 40)
            assert any(isinstance(item, Text) and item.bold and each.name[:15] in item.text for item in ink)


def test_a_long_tray_is_ringed_along_its_own_outline():
    line = unit("Line", "Red", (20, 40), base=Base(8, 1, round=False))
    found = marks(Session.start(scenario(line, unit("Foe", "Blue", (20, 33)))), selected=("Line",))
    ring = next(m for m in found if isinstance(m, Shape) and m.pen and m.pen.colour == LIGHT.spotted)
    assert np.ptp(ring.points[:, :2], axis=0) == pytest.approx((8.6, 1.6))
    assert arrows(found)[0].points[0, 1] == pytest.approx(39.2)
