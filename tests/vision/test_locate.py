import math
from dataclasses import replace

import numpy as np
import pytest

from tabletop_ar.table.pieces import Mount, Terrain
from tabletop_ar.table.pose import Pose, turn_between
from tabletop_ar.vision.locate import locate, locate_all, radius_95
from tabletop_ar.vision.readers.stock import SQUARE, TagSighting
from tests.vision.scenes import camera, hill, layout, sight, unit, unseen

THROUGH = camera((1920, 1080), tilt=30)
SQUARE_OUTLINE = ((-4, -4), (4, -4), (4, 4), (-4, 4))


def fixes_of(truth, scenario=None, through=THROUGH):
    sightings = {each.tag: each for each in sight(truth, through)}
    return {fix.piece: fix for fix in locate_all(sightings, scenario or unseen(truth), through)}


def assert_at(fix, pose):
    assert math.dist(fix.pose.at, pose.at) < 1e-3
    assert abs(turn_between(fix.pose.heading, pose.heading)) < 0.01


@pytest.mark.parametrize("heading", [0, 90, 135, 359])
def test_tag_height_and_offset_count(heading):
    piece = unit(100, 30, 20, heading, height=0.8, offset=(0.4, -1.5))
    assert_at(fixes_of(layout([piece]))["u100"], piece.pose)


def test_hills_lift_what_stands_on_them_unless_elevation_overrules():
    units = [unit(100, 22, 12), unit(101, 29, 17), unit(102, 24, 20, elevation=3.5), unit(103, 8, 8)]
    fixes = fixes_of(layout(units, [hill(20, 10, 34, 22), hill(26, 14, 32, 20, height=2, name="Top")]))
    for piece in units:
        assert_at(fixes[piece.id], piece.pose)
        assert fixes[piece.id].error < 0.15


def test_a_moved_hill_carries_its_units_and_terrain():
    keys = {"outline": SQUARE_OUTLINE, "height": 2}
    knoll = Terrain(id="k", name="k", kind="hill", mount=Mount(20, 1.5, 0.1), pose=Pose(27, 17, 20), **keys)
    farm = Terrain(id="f", name="f", kind="building", mount=Mount(21, 1.5, 2), pose=Pose(29, 19, 70), **keys)
    truth = layout([unit(100, 25, 16)], [farm, knoll])
    fixes = fixes_of(truth, replace(unseen(truth), terrain=(farm, replace(knoll, pose=Pose(6, 6)))))
    for piece in (knoll, farm, *truth.units):
        assert_at(fixes[piece.id], piece.pose)


class TestAtAHillsFarEdge:
    """One ray meets the top just inside the edge, and the ground just beyond it."""

    ridge = hill(0, 0, 36, 20)
    on_top, behind = unit(100, 18, 19.7), unit(100, 18, 20.6)

    def fix(self, truth, last=None, noise=0.15):
        sighting = sight(layout([truth], [self.ridge]), THROUGH)[-1]
        return locate(replace(sighting, noise=noise), replace(truth, pose=last), THROUGH, [self.ridge])

    @pytest.mark.parametrize("truth", [on_top, behind], ids=["on top", "behind"])
    def test_apparent_size_picks_the_level(self, truth):
        assert_at(self.fix(truth), truth.pose)

    def test_the_error_covers_both_levels_when_size_cannot_tell(self):
        assert self.fix(self.on_top, noise=1.0).error > 0.75
        assert self.fix(unit(100, 18, 10), noise=1.0).error < 0.2

    def test_the_last_place_breaks_a_tie(self):
        ray = THROUGH.image_from_table([18, 19.7, 1])
        below = Pose(*THROUGH.table_from_image(ray, 0))
        assert_at(self.fix(self.on_top, self.on_top.pose, noise=3), self.on_top.pose)
        assert_at(self.fix(self.on_top, below, noise=3), below)


def test_a_unit_on_an_undeclared_roof_gets_an_error_that_reaches_it():
    truth = layout([unit(100, 30, 20, elevation=2.5)])
    fix = fixes_of(truth, unseen(layout([unit(100, 30, 20)])))["u100"]
    assert 1.5 < math.dist(fix.pose.at, (30, 20)) < fix.error


def test_corners_that_make_no_square_widen_the_error():
    piece = unit(100, 18, 12, offset=(0, -1.2))
    clean = sight(layout([piece]), THROUGH)[-1]
    bitten = TagSighting(100, clean.corners + np.array([[5, -4], [0, 0], [0, 0], [0, 0]]))
    fix = locate(bitten, piece, THROUGH, [])
    assert fix.error > max(1.5 * locate(clean, piece, THROUGH, []).error, math.dist(fix.pose.at, (18, 12)))


@pytest.mark.parametrize("ratio", [0, 0.3, 0.6, 1])
def test_the_stated_radius_holds_95_in_100(ratio):
    errors = np.random.default_rng(0).normal(size=(40_000, 2)) * [2, 2 * ratio]
    radius = radius_95(np.diag([4, 4 * ratio**2]))
    assert np.mean(np.hypot(*errors.T) < radius) == pytest.approx(0.95, abs=0.006)


class TestOnASlope:
    """The ridge's near side rises half an inch for each inch from y = 10 to y = 14."""

    ridge = replace(hill(-20, 10, 60, 60, height=2), slope=4)

    def sighting(self, piece, curl=0):
        """Of a base that lies on that side, with its tab bent up by so many degrees."""
        up, way = np.array([0, -1, 2]) / math.sqrt(5), math.radians(piece.pose.heading)
        ahead = np.array([math.cos(way), math.sin(way), math.sin(way) / 2])
        ahead /= np.linalg.norm(ahead)
        bent = ahead * math.cos(math.radians(curl)) - up * math.sin(math.radians(curl))
        hinge = np.array([*piece.pose.at, (piece.pose.y - 10) / 2]) + 0.1 * up - 0.5 * ahead
        corners = hinge - 0.4 * bent + SQUARE * 0.6 @ [np.cross(ahead, up), bent]
        return TagSighting(100, THROUGH.image_from_table(corners))

    def piece(self, heading, y=12):
        return unit(100, 30, y, heading, size=0.6, height=0.1, offset=(0, -0.9))

    @pytest.mark.parametrize("heading", [0, 50, 90, 200, 270])
    def test_a_base_lies_in_the_slope(self, heading):
        piece = self.piece(heading)
        fix = locate(self.sighting(piece), replace(piece, pose=None), THROUGH, [self.ridge])
        assert_at(fix, piece.pose)
        assert fix.error < 0.2

    @pytest.mark.parametrize("heading", [0, 50, 90, 200, 270])
    def test_a_curled_tab_stays_within_the_stated_error(self, heading):
        piece = self.piece(heading)
        fix = locate(self.sighting(piece, curl=15), piece, THROUGH, [self.ridge])
        assert math.dist(fix.pose.at, piece.pose.at) < min(fix.error, 0.1)

    @pytest.mark.parametrize("y", [5, 18], ids=["below", "on top"])
    def test_level_ground_is_as_on_a_sheer_hill(self, y):
        assert_at(fixes_of(layout([self.piece(30, y)], [self.ridge]))["u100"], self.piece(30, y).pose)
