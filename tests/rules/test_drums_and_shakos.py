import math
from dataclasses import replace
from functools import partial

import pytest

from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.rules.drums_and_shakos import SongOfDrumsAndShakos
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.lengths import MM
from tabletop_ar.table.pieces import Base
from tests.rules.skirmish import block, enemy, rule, shaped, situation_of, unit

NAME = "song-of-drums-and-shakos"
WOOD = block("woods", 10, 30, 10, 30, name="Wood")
NO = None
LETTERS = {
    "A": (20, 20),
    "E": (22, 21),
    "D": (40, 20),
    "B": (10.5, 18),
    "C": (10, 12),
    "F": (2, 22),
    "G": (3, 13),
}


def shot(shooter, target, *terrain, **options):
    """The modifier, or NO."""
    ruling = rule(NAME, unit(*shooter, "figure"), enemy(*target, "figure"), *(terrain or [WOOD]), **options)
    return ruling.details["modifier"] if ruling.spotted else NO


def both_ways(one, other, *terrain, **options):
    return shot(one, other, *terrain, **options), shot(other, one, *terrain, **options)


def standing(figure, **options):
    system = SongOfDrumsAndShakos(options)
    return "".join(system.remarks(situation_of(system, [figure], [WOOD]), figure))


@pytest.mark.parametrize(
    ("pair", "modifiers"),
    [("AE", (-1, -1)), ("AD", (NO, NO)), ("BF", (0, -1)), ("BG", (0, -1)), ("CG", (0, 0))],
)
def test_the_lettered_example(pair, modifiers):
    assert both_ways(*(LETTERS[letter] for letter in pair)) == modifiers


def test_a_model_inside_a_wood_and_off_its_edge_cannot_shoot_nor_be_shot():
    assert both_ways((10.7, 20), (9, 20)) == (NO, NO)
    assert both_ways((11.5, 20), (10, 20)) == (NO, NO)


@pytest.mark.parametrize(("scale", "short"), [("28mm", 75), ("15mm", 50)])
@pytest.mark.parametrize("x", [10.5, 15])
def test_unless_the_target_is_in_the_same_wood_and_within_1_short_at_minus_1(scale, short, x):
    reach = x + 1 + short * MM
    assert both_ways((x, 20), (reach, 20), scale=scale) == (-1, -1)
    assert both_ways((x, 20), (reach + 0.01, 20), scale=scale) == (NO, NO)


def test_another_wood_is_not_the_same_wood_unless_it_touches():
    assert shot((29, 20), (32, 20), WOOD, block("woods", 30.5, 40, 10, 30)) is NO
    assert shot((29.5, 20), (32, 20), WOOD, block("woods", 30, 40, 10, 30)) == -1


def test_a_model_touching_the_internal_edge_can_shoot_outside_and_be_shot_at_minus_1():
    assert both_ways((10.5, 20), (0, 20)) == (0, -1)
    assert both_ways((10.5, 20), (8, 35)) == (0, -1)


def test_a_model_partially_in_a_wood_can_shoot_and_be_shot_normally():
    assert both_ways((10.3, 20), (0, 20)) == both_ways((9.7, 20), (0, 20)) == (0, 0)
    assert both_ways((9.8, 20), (10.5, 22)) == (-1, 0)


@pytest.mark.parametrize(
    ("x", "words"),
    [
        (9.4, ""),
        (9.5, "partly in Wood"),
        (10.5 - 3.1 * MM, "partly in Wood"),
        (10.5 - 3 * MM, "at the inside edge of Wood"),
        (10.5 + 3 * MM, "at the inside edge of Wood"),
        (10.5 + 3.1 * MM, "deep inside Wood"),
    ],
)
@pytest.mark.parametrize("base", [Base(), Base(1, 1, round=False)])
def test_touching_means_a_rim_within_3_mm_either_way(x, words, base):
    assert standing(unit(x, 20, "figure", base=base)) == words


def test_a_square_base_touches_with_its_corner():
    cornerwise = unit(10 + math.sqrt(0.5), 20, "figure", heading=45, base=Base(1, 1, round=False))
    assert standing(cornerwise) == "at the inside edge of Wood"
    assert standing(replace(cornerwise, base=Base())) == "deep inside Wood"
    assert standing(replace(cornerwise, base=Base()), touching=0.25) == "at the inside edge of Wood"


def test_the_line_must_leave_or_arrive_by_the_edge_that_is_touched():
    assert both_ways((10.5, 20), (35, 20)) == (NO, NO)
    assert both_ways((10.3, 20), (35, 20)) == (NO, NO)
    assert both_ways((10.5, 20), (10.2, 45)) == (NO, NO)  # just outward, but it leaves by the far side
    assert both_ways((10.5, 20), (35, 20), fire_across_own_wood=True) == (0, -1)


def test_a_figure_in_a_corner_touches_both_edges():
    assert [shot((10.5, 10.5), at) for at in ((0, 20), (20, 0), (35, 35))] == [0, 0, NO]


@pytest.mark.parametrize("degrees", [0, 30, 60, 80, -80])
def test_a_figure_at_the_edge_of_a_round_wood_covers_its_front(degrees):
    corners = [
        (20 + 5 * math.cos(k * math.tau / 48), 20 + 5 * math.sin(k * math.tau / 48)) for k in range(48)
    ]
    at = (24.5 + 15 * math.cos(math.radians(degrees)), 20 + 15 * math.sin(math.radians(degrees)))
    assert shot((24.5, 20), at, shaped("woods", corners)) == 0


def test_two_at_the_edge_of_one_wood_shoot_within_1_short_or_over_clear_ground():
    assert both_ways((10.5, 15), (10.5, 18)) == (-1, -1)
    assert both_ways((10.5, 15), (10.45, 25)) == (NO, NO)
    assert both_ways((10.5, 15), (10.45, 25), edges_need_clear_ground=False) == (-1, -1)
    bay = shaped("woods", [(10, 10), (30, 10), (30, 30), (25, 30), (25, 15), (15, 15), (15, 30), (10, 30)])
    assert both_ways((14.5, 25), (25.5, 25), bay) == (-1, -1)
    assert shot((14.5, 25), (35, 25), bay) is NO


@pytest.mark.parametrize(
    ("kind", "option"), [("woods", "woods_block"), ("building", "building_blocks"), ("hill", "hill_blocks")]
)
def test_a_wood_building_or_hill_between_blocks(kind, option):
    between = block(kind, 4, 4.5, 15, 25)
    assert both_ways((0, 20), (10.5, 20), WOOD, between) == (NO, NO)
    assert shot((0, 20), (10.5, 20), WOOD, between, **{option: False}) == -1


@pytest.mark.parametrize(("scale", "sticks"), [("28mm", (75, 120, 180)), ("15mm", (50, 80, 120))])
def test_ranges_are_shown_in_sticks(scale, sticks):
    system = SongOfDrumsAndShakos({"scale": scale})
    short, medium, long = (length * MM for length in sticks)
    assert [system.game_range(inches) for inches in (short, short + 0.01, medium, long, 2 * long)] == [
        "within 1 Short",
        "within 1 Medium",
        "within 1 Medium",
        "within 1 Long",
        "within 3 Medium, 2 Long",
    ]
    figure = unit(5, 5, "figure")
    rings = system.figures(situation_of(system, [figure]), figure)
    assert [ring.radius - 0.5 for ring in rings] == pytest.approx([short, medium, long])


def test_a_class_that_the_error_could_change_is_a_close_call():
    def close(x):
        return rule(NAME, unit(0, 20, "figure"), enemy(x, 20, "figure", error=0.05), WOOD).close_call

    assert [close(x) for x in (10.38, 10.5, 10.6, 10.65, 10.7)] == [False, False, True, True, False]


def test_the_referee_can_overrule_a_class_until_the_figure_moves():
    figures = (unit(0.5, 20, "figure"), enemy(10.8, 20, "figure"))
    game = Session.start(
        Scenario(rules=(NAME,), sides=(Side("Red"), Side("Blue")), units=figures, terrain=(WOOD,))
    )

    def may_shoot():
        return View(game.position).sightings.get("A", "B").spotted

    place = partial(game.act, "place-in-wood")
    assert not may_shoot()
    place({"unit": "B", "place": "inside-edge"})
    assert may_shoot()
    place({"unit": "B", "place": "as-measured"})
    assert not may_shoot()
    place({"unit": "B", "place": "inside-edge"})
    for to in ("10.8,25", "10.8,20"):
        game.act("move", {"unit": "B", "to": to})
        assert not may_shoot()
    assert "from any wood" in place({"unit": "A", "place": "deep-inside"}).text


def test_a_sliver_of_wood_between_neighbours_at_its_edge_stops_no_shot():
    partly_in, at_the_edge = unit(10.1, 0, "figure"), enemy(10.5, 1.0, "figure")
    ruling = rule("song-of-drums-and-shakos", partly_in, at_the_edge, block("woods", 10, 20))
    assert (ruling.spotted, ruling.details["modifier"]) == (True, -1)
