"""Standing in, on and beside terrain: the faults of the first release, and others of their kinds."""

import random
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

from tabletop_ar import analyse
from tabletop_ar.rules.outcomes import BLOCKED
from tabletop_ar.rules.registry import load_rules
from tabletop_ar.table.pieces import Base
from tests.rules.play import Game, area
from tests.rules.play import unit as figure
from tests.rules.skirmish import block, enemy, rule, seeds, shaped, situation_of, transformed, unit

FAULTS = Path(__file__).parents[1] / "fixtures" / "faults"
PLAIN, SHAKOS, LIGHTNING = MEASURED = ("line-of-sight", "song-of-drums-and-shakos", "lightning-war")
ALL_BLOCK = {PLAIN: {"walls_block": True}, SHAKOS: {"smoke_blocks": True}, LIGHTNING: {}}
every_system = pytest.mark.parametrize("name", MEASURED)
with_walls = pytest.mark.parametrize("name", [PLAIN, LIGHTNING])


def sighting(fault, observer):
    found = next(one for one in analyse(FAULTS / f"{fault}.toml")["sightings"] if one["observer"] == observer)
    return found | {"why": " ".join(found["why"])}


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("terrace", "A stands in Building 1 only: any other building blocks. (house ruling)"),
        ("terrace", "blocked by Building 2 and Building 3."),
        ("roof", "A is at or above the top of Building 1, so not in it. (house ruling)"),
        ("seam", "Building 1 touches Hill 2, so no line passes between them. (house ruling)"),
        ("thin-wall", "Wall 1 counts even under a base. (house ruling)"),
    ],
)
def test_the_blocked_faults_are_blocked_both_ways(fault, words):
    assert [sighting(fault, observer)["cover"] for observer in "AB"] == ["blocked"] * 2
    assert words in sighting(fault, "A")["why"]


def test_a_guns_own_wall_covers_it_and_not_its_target():
    pak = sighting("own-wall", "Pak")
    assert (pak["cover"], pak["limit"], pak["spotted"]) == ("open", 80, True)
    assert "Wall is within 1 in of Pak's base" in pak["why"]
    assert sighting("own-wall", "T-34")["cover"] == "cover"


def test_a_wall_that_hides_a_mans_middle_covers_him():
    seen = sighting("low-wall", "Firer")
    assert (seen["cover"], seen["spotted"]) == ("cover", True)
    assert "The middle of Target is hidden by Wall. (house ruling)" in seen["why"]


@every_system
@pytest.mark.parametrize("gap", [0.08, 0, -0.5])
def test_the_house_next_door_blocks_however_it_was_traced(name, gap):
    houses = block("building", 8, 12, name="Home"), block("building", 12 + gap, 16, name="Next")
    assert "blocked by Next." in rule(name, unit(10), enemy(20), *houses).why
    assert rule(name, unit(10), enemy(0), *houses).spotted
    assert rule(name, unit(10), enemy(14), *houses).spotted


@pytest.mark.parametrize("overlap", [0, 0.5])
def test_a_unit_on_a_party_wall_is_in_one_house_and_sees_out_of_it(overlap):
    houses = block("building", 6, 10 + overlap), block("building", 10 - overlap, 15)
    assert sorted(rule(PLAIN, unit(10), enemy(x), *houses).spotted for x in (0, 20)) == [False, True]


@with_walls
@pytest.mark.parametrize("kind", ["building", "woods", "trench"])
def test_a_unit_on_top_of_terrain_has_no_cover_from_it(name, kind):
    piece = block(kind, 9.5, 14)
    assert rule(name, unit(0, elevation=2), enemy(10, elevation=2), piece).cover == "open"
    assert rule(name, unit(0), enemy(10), piece).cover == "cover"


def test_an_upper_floor_and_a_trench_on_a_hill_are_still_inside():
    assert rule(PLAIN, unit(0), enemy(10, elevation=1.9), block("building", 9, 14)).cover == "cover"
    assert rule(PLAIN, unit(0), enemy(10), block("hill", 9.8, 20), block("trench", 9.8, 11)).cover == "cover"


@every_system
@pytest.mark.parametrize("kind", ["building", "hill", "smoke"])
def test_what_blocks_does_so_under_a_base(name, kind):
    def cover(observer_at, target_at):
        thin = block(kind, 10.3, 10.5)
        return rule(name, unit(observer_at), enemy(target_at), thin, **ALL_BLOCK[name]).cover

    assert [cover(10, 20), cover(20, 10), cover(10, 0)] == ["blocked", "blocked", "open"]


def test_a_seam_beside_a_wood_counts_as_wood():
    def through(length):
        pieces = block("woods", 4, 4 + length, 0, 5), block("building", 4, 4 + length, -5, 0)
        return rule(PLAIN, unit(0), enemy(12), *pieces).cover

    assert (through(1), through(3)) == ("cover", "blocked")


def test_a_rangefinder_is_stopped_by_the_house_next_door():
    units = (
        figure("A", "Red", "infantry", (2, 5), keys={"observation": 8}),
        figure("B", "Blue", "vehicle", (20, 5)),
    )
    houses = area("building", 0, 0, 4, 10), replace(area("building", 4, 0, 8, 10), id="Next", name="Next")
    played = Game((PLAIN, "rangefinding"), (*units, *houses))
    assert not played.preview("range-find", device="laser", observer="A", target="B").accepted


@with_walls
@pytest.mark.parametrize(
    ("wall_at", "target_at", "cover"),
    [(1.5, 10, "open"), (1.51, 10, "cover"), (1, 2.7, "cover"), (1, 2.71, "open")],
)
def test_an_observers_own_wall_is_one_within_an_inch_of_its_base(name, wall_at, target_at, cover):
    assert rule(name, unit(0), enemy(target_at), block("wall", wall_at, wall_at + 0.2)).cover == cover


def test_a_straight_wall_is_ones_own_however_it_is_laid_but_a_fields_far_wall_is_not():
    lengths = [block("wall", 0.6, 0.8, near, near + 2) for near in range(-1, 9, 2)]
    assert rule(PLAIN, unit(0), enemy(3, 20), *lengths).cover == "open"
    field = *lengths, block("wall", 0.6, 8, 9, 9.2), block("wall", 8, 8.2, -1, 9.2, name="Far")
    assert "cover from Far." in rule(PLAIN, unit(0), enemy(12), *field).why


@pytest.mark.parametrize(("height", "cover"), [(0.54, "open"), (0.56, "cover")])
def test_a_wall_must_reach_the_line_to_the_targets_middle(height, cover):
    # From 1 in down to 0.5 in over 10 in, that line is 0.55 in high at the wall's far face.
    wall = block("wall", 8.8, 9, height=height)
    assert rule(PLAIN, unit(0, height=1), enemy(10, height=1), wall).cover == cover


@pytest.mark.parametrize(("wall_at", "close"), [(1.2, False), (1.47, True), (1.53, True), (1.8, False)])
def test_a_wall_about_an_inch_from_the_observer_makes_a_close_call(wall_at, close):
    ruling = rule(LIGHTNING, unit(0, error=0.05), enemy(30), block("wall", wall_at, wall_at + 0.2))
    assert (ruling.close_call, "Wall" in ruling.steps[-1].text) == (close, close)


@pytest.mark.parametrize(("x", "close"), [(1.5, False), (1.97, True), (2.03, True), (2.5, False)])
def test_a_unit_near_a_party_wall_makes_a_close_call(x, close):
    houses = block("building", -2, 2), block("building", 2, 6)
    assert rule(PLAIN, unit(x, error=0.05), enemy(12), *houses).close_call == close


@pytest.mark.parametrize("kind", ["hill", "building"])
@pytest.mark.parametrize("edge", [4.97, 5.03])
def test_looking_away_from_an_edge_underfoot_is_no_close_call(kind, edge):
    assert not rule(PLAIN, unit(5, error=0.05), enemy(20, 5), block(kind, 0, edge)).close_call


def test_a_rules_file_may_set_a_ruling():
    text = load_rules([LIGHTNING]).base.source_text.replace("[sight]\n", "[sight]\nown_wall_within = 2\n")
    assert rule(LIGHTNING, unit(0), enemy(10), block("wall", 2, 2.2)).cover == "cover"
    assert rule(LIGHTNING, unit(0), enemy(10), block("wall", 2, 2.2), rules_text=text).cover == "open"


@pytest.mark.parametrize(
    ("option", "observer", "terrain"),
    [
        ("one_building", unit(0), [block("building", -1, 1), block("building", 1, 3)]),
        ("on_top_is_outside", unit(0, elevation=2), [block("building", -1, 9)]),
        ("close_seams", unit(0), [block("building", 3, 5, 0, 5), block("hill", 3, 5, -5, 0)]),
        ("block_under_bases", unit(0), [block("smoke", 0.2, 0.4)]),
    ],
)
def test_each_option_gives_back_its_old_ruling(option, observer, terrain):
    assert not rule(PLAIN, observer, enemy(10), *terrain).spotted
    assert rule(PLAIN, observer, enemy(10), *terrain, **{option: False}).spotted


@every_system
@settings(max_examples=15)
@given(seeds)
def test_an_obstacle_cut_into_touching_pieces_blocks_exactly_as_the_whole_did(name, seed):
    chance = random.Random(seed)
    kinds = ["hill", "building", "smoke", *{PLAIN: ["wall"], SHAKOS: ["woods"]}.get(name, [])]
    system = load_rules([name], {name: ALL_BLOCK[name]}).base
    xs, ys = ([8, *sorted(chance.sample(range(9, 14), 2)), 14] for _ in "xy")
    pieces = []
    for west, east in pairwise(xs):
        for south, north in pairwise(ys):
            corners = [(west, south), (east, south), (east, north), (west, north)]
            halves = chance.choice([[corners], [corners[:3], [*corners[2:], corners[0]]]])
            pieces += [shaped(chance.choice(kinds), outline, height=2) for outline in halves]
    # Units face each other along every cut and along the outer faces; some look down from above its top.
    ring = [at for n in range(7, 16) for at in ((6, n), (16, n), (n, 6), (n, 16))]
    units = [
        unit(*at, name=str(n), base=Base(0.5, 0.5), elevation=chance.choice([0, 0, 0, 3]))
        for n, at in enumerate(ring)
    ]
    pairs = np.nonzero(~np.eye(len(units), dtype=bool))
    turn, mirror = chance.choice([0, chance.uniform(0, 360)]), chance.random() < 0.5

    def blocked(terrain):
        situation = situation_of(system, units, terrain)
        board = replace(transformed(situation.board, turn, (50, 50), mirror), size=(100, 100))
        return (system.judge(replace(situation, board=board), *pairs).cover == BLOCKED).tolist()

    whole = blocked([block("hill", 8, 14, 8, 14, height=2)])
    assert 0 < sum(whole) < len(whole)
    assert blocked(pieces) == whole
