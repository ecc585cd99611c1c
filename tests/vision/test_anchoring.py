import math
from dataclasses import replace

import numpy as np
import pytest

from tabletop_ar.problems import Problem
from tabletop_ar.table.layout import Anchor
from tabletop_ar.vision.camera.lens import Lens
from tabletop_ar.vision.locate import locate_all, radius_95
from tabletop_ar.vision.registration.anchoring import register
from tests.vision.scenes import anchors, camera, hill, layout, sight, unit, unseen

TABLE = (72.0, 48.0)
OVERHEAD = camera((1920, 1080), height=65, table=TABLE)
TRIPOD = camera((3840, 2160), height=42, tilt=30, k1=-0.16, table=TABLE, focus=0.5)
UNITS = [
    unit(100 + n, 7 + 11.5 * (n % 6), 8 + 11 * (n // 6), 47 * n, size=1.0, height=0.09, offset=(0, -1.2))
    for n in range(24)
]
TRUTH = layout(UNITS, [hill(48, 24, 70, 46, height=2)], TABLE)


def measure(through, lens=None, truth=TRUTH, seed=0, **told):
    """The registration, each unit's true error and each stated one, when the scenario says `told`."""
    scenario = replace(unseen(truth), **{"camera_height": round(through.position[2])} | told)
    sightings = sight(truth, through, noise=0.12, seed=seed)
    found = register(sightings, scenario, through.size, lens)
    fixes = locate_all({each.tag: each for each in sightings}, scenario, found)
    misses = [math.dist(fix.pose.at, piece.pose.at) for fix, piece in zip(fixes, truth.units, strict=True)]
    return found, np.array(misses), np.array([fix.error for fix in fixes])


def moved(shifts):
    return tuple(replace(a, at=tuple(np.add(a.at, shifts.get(a.tag, 0)))) for a in anchors(TABLE))


def clicked(through):
    corners = through.image_from_table([(0, 0), (72, 0), (72, 48), (0, 48)])
    return tuple(map(tuple, (corners + 0.5) / through.size))


@pytest.mark.parametrize("through", [OVERHEAD, TRIPOD], ids=["overhead", "tripod"])
@pytest.mark.parametrize("profiled", [True, False])
def test_eight_anchors_give_a_twentieth_of_an_inch(through, profiled):
    found, misses, stated = measure(through, through.lens if profiled else None)
    assert misses.max() < 0.05
    assert np.median(stated) < 0.15
    assert found.lens.focal_length == pytest.approx(through.lens.focal_length, rel=0.02)
    assert (found.anchors, found.warnings, found.advice) == (tuple(range(8)), (), ())


@pytest.mark.parametrize(("tilt", "roll"), [(0, 0), (0, 180), (20, 90), (60, -30)])
def test_any_tilt_and_any_way_up(tilt, roll):
    through = camera((3840, 2880), height=60, tilt=tilt, roll=roll, table=TABLE)
    found, misses, _ = measure(through)
    assert misses.max() < 0.06
    assert found.tilt == pytest.approx(tilt, abs=1)


@pytest.mark.parametrize("through", [OVERHEAD, TRIPOD], ids=["overhead", "tripod"])
def test_stated_error_holds_with_anchors_laid_by_hand_and_a_rough_height(through):
    for seed in range(4):
        turns = np.random.default_rng(seed).uniform(0, 2 * np.pi, 8)
        shifts = dict(enumerate(np.column_stack([np.cos(turns), np.sin(turns)]) / 16))
        height = through.position[2] + 3 * (-1) ** seed
        found, misses, stated = measure(through, seed=seed, anchors=moved(shifts), camera_height=height)
        assert np.mean(misses <= stated) >= 0.9
        assert not found.warnings


@pytest.mark.parametrize("focus", [0.5, 0.9])
def test_four_anchors_and_no_height_widen_the_error_and_say_what_would_help(focus):
    through = camera((1920, 1080), height=93 * focus, table=TABLE, focus=focus)
    found, misses, stated = measure(through, anchors=anchors(TABLE)[:4], camera_height=None)
    assert np.mean(misses <= stated) >= 0.9
    assert stated.mean() > 1.3 * measure(through)[2].mean()
    assert "use eight" in found.advice[0] and "height" in found.advice[1]


@pytest.mark.parametrize("tag", [0, 2, 5, 6])
@pytest.mark.parametrize("shift", [(0.6, -0.5), (-10, 0)])
def test_a_misplaced_anchor_is_named_and_left_out(tag, shift):
    found, misses, _ = measure(OVERHEAD, anchors=moved({tag: shift}))
    (warning,) = found.warnings
    assert warning.startswith(f"Anchor {tag} should be at")
    assert tag not in found.anchors
    assert misses.max() < 0.08


@pytest.mark.parametrize(
    ("focus", "distortion"),
    [(0.5, (-0.3, 0.11, 0, 0, -0.02)), (0.72, (0.11, -0.22, 0.001, -0.001, 0.1))],
    ids=["very wide", "wavy"],
)
def test_a_lens_beyond_the_model_blames_no_anchor_and_stays_within_the_error(focus, distortion):
    through = camera((1920, 1080), height=92 * focus, table=TABLE, focus=focus)
    matrix = through.lens.matrix + np.array([[0, 0, 20], [0, 0, 10], [0, 0, 0]])
    found, misses, stated = measure(replace(through, lens=Lens(through.size, matrix, np.array(distortion))))
    assert not found.warnings
    assert (misses <= stated).all()


def test_two_swapped_anchors_are_both_named():
    found, misses, _ = measure(TRIPOD, anchors=moved({4: (0, 44), 6: (0, -44)}))
    assert [warning[:8] for warning in found.warnings] == ["Anchor 4", "Anchor 6"]
    assert misses.max() < 0.08


@pytest.mark.parametrize("lens", [OVERHEAD.lens, None], ids=["profile", "none"])
def test_one_of_only_four_anchors_is_named_when_it_is_far_out(lens):
    found, misses, stated = measure(OVERHEAD, lens, anchors=moved({2: (-10, 0)})[:4])
    assert found.warnings[0].startswith("Anchor 2 should be at (60, 46) in")
    assert (misses <= stated).all()


def test_among_four_anchors_a_misplaced_one_is_not_passed_over():
    found, misses, stated = measure(OVERHEAD, OVERHEAD.lens, anchors=moved({1: (0, 1.5)})[:4])
    assert found.warnings
    assert np.mean(misses <= stated) >= 0.8


def test_a_table_smaller_than_stated_shows_in_the_anchors_size():
    places = tuple(replace(a, at=tuple(np.multiply(a.at, 1.2))) for a in anchors(TABLE))
    assert (
        measure(OVERHEAD, anchors=places)[0].warnings[0].startswith("The anchors look 61 mm across, not 51")
    )


def test_a_wrong_anchor_size_does_not_spoil_the_places():
    found, misses, _ = measure(OVERHEAD, anchors=anchors(TABLE, size=0.8))
    assert len(found.warnings) == 1
    assert misses.max() < 0.05


def test_a_wrong_lens_or_height_is_set_aside():
    found, misses, _ = measure(TRIPOD, Lens.ideal(TRIPOD.size, 2700))
    assert "lens profile does not fit" in found.warnings[0]
    assert misses.max() < 0.06
    found, misses, _ = measure(TRIPOD, camera_height=107)
    assert found.warnings[0].startswith("The camera's height is given as 107 in but looks like 42 in")
    assert misses.max() < 0.06


def test_from_overhead_the_height_shows_up_another_cameras_profile():
    other = camera((1920, 1080), focus=0.58, k1=-0.04).lens
    assert "the lens profile is not this camera's" in measure(OVERHEAD, other)[0].warnings[0]


@pytest.mark.parametrize(
    ("told", "cause"),
    [
        ((), "has no anchors"),
        (anchors(TABLE)[:3], "has 3 anchors"),
        ((*anchors(TABLE)[:3], Anchor(9, (5, 5), 2)), "Only 3 of the 4 anchors.*Not seen: 9"),
        (tuple(Anchor(n, (5 + 9 * n, 2), 2) for n in range(5)), "lie in a line"),
        (
            tuple(replace(a, at=(a.at[0], 48 - a.at[1])) for a in anchors(TABLE)),
            "not where the scenario says",
        ),
        (moved({0: (68, 0), 1: (-68, 0)})[:4], "not where the scenario says"),
    ],
    ids=["none", "three", "one hidden", "in a line", "y towards us", "swapped"],
)
def test_anchors_that_cannot_fix_the_table(told, cause):
    with pytest.raises(Problem, match=cause):
        measure(OVERHEAD, anchors=told)


@pytest.mark.parametrize("through", [OVERHEAD, TRIPOD], ids=["overhead", "tripod"])
def test_clicked_corners_stand_in_for_anchors(through):
    found, misses, stated = measure(through, anchors=(), corners=clicked(through))
    assert misses.max() < 0.25
    assert (misses <= stated).all()
    assert "With corners alone" in found.advice[0]


WIDE = camera((1920, 1080), height=65, k1=-0.25, table=TABLE)
ON_EDGES = [(33, 0), (40, 48), (0, 20), (72, 27)]


def bare_table(edges):
    """The worst true error and the usual stated one through a wide lens, with nothing printed."""
    points = (
        WIDE.image_from_table(np.array([(0, 0), (72, 0), TABLE, (0, 48), *edges], float)) + 0.5
    ) / WIDE.size
    told = replace(layout([], table=TABLE), anchors=(), corners=tuple(map(tuple, points)), camera_height=65)
    found, places = register([], told, WIDE.size), np.array([(*each.pose.at, 0) for each in UNITS])
    misses = np.linalg.norm(found.table_from_image(WIDE.image_from_table(places)) - places[:, :2], axis=1)
    stated = radius_95(found.spread(places))
    assert (misses <= stated).all()
    np.testing.assert_allclose(found.clicked_points(TABLE), points[: 4 + len(found.edge_points)], atol=0.003)
    return found, misses.max(), np.median(stated)


def test_points_on_the_edges_measure_the_lenss_distortion():
    _, miss, stated = bare_table([])
    assert miss > 1 and stated > 1
    found, miss, stated = bare_table(ON_EDGES)
    assert miss < 0.15 and stated < 0.25 and len(found.edge_points) == 4
    assert not found.warnings and not found.advice


@pytest.mark.parametrize("astray", [(30, 20), (33, 1.2)], ids=["mid-table", "an inch in"])
def test_a_point_that_is_off_its_edge_is_not_believed(astray):
    found, _, stated = bare_table([astray, *ON_EDGES[1:]])
    assert "left out" in found.warnings[0] and stated > 1


@pytest.mark.parametrize("order", [(0, 3, 2, 1), (0, 2, 1, 3), (0, 0, 2, 3)])
def test_corners_clicked_in_the_wrong_order(order):
    with pytest.raises(Problem, match="click them again"):
        measure(OVERHEAD, anchors=(), corners=tuple(clicked(OVERHEAD)[i] for i in order))


def test_a_shrunken_print_is_measured():
    shrunk = replace(TRUTH, units=tuple(replace(u, mount=replace(u.mount, size=0.96)) for u in UNITS))
    found, misses, stated = measure(OVERHEAD, truth=shrunk, units=unseen(TRUTH).units)
    assert found.print_scale == pytest.approx(0.96, abs=0.005)
    assert misses.max() < 0.05 and stated.max() < 0.15


def test_a_new_pose_ignores_moved_points_and_keeps_the_error():
    found = measure(OVERHEAD)[0]
    knocked = camera((1920, 1080), height=64, tilt=7, roll=-4, table=TABLE)
    points = np.array([(*piece.pose.at, 0) for piece in UNITS])
    pixels = knocked.image_from_table(points)
    pixels[::5] += 30
    again = found.reposed(points, pixels)
    np.testing.assert_allclose(
        again.table_from_image(knocked.image_from_table(points)), points[:, :2], atol=0.02
    )
    before, after = (np.trace(each.spread(points), axis1=1, axis2=2) for each in (found, again))
    assert (after > 0.9 * before).all() and (after < 2 * before).all()


def test_the_horizon():
    low = camera(tilt=80)
    assert low.looks_down((480, 400)) and not low.looks_down((480, 10))


@pytest.mark.parametrize("quarters", [1, 3])
def test_a_portrait_profile_serves_a_landscape_picture_whichever_way_the_camera_was_turned(quarters):
    matrix = TRIPOD.lens.matrix.copy()
    matrix[:2, 2] += 60, -40
    through = replace(TRIPOD, lens=replace(TRIPOD.lens, matrix=matrix))
    profile = through.lens
    for _ in range(quarters):
        profile = profile.turned()
    found, misses, _ = measure(through, profile)
    assert misses.max() < 0.05
    assert found.lens.matrix[:2, 2] == pytest.approx(matrix[:2, 2], abs=10)
    assert not found.warnings


@pytest.mark.parametrize("shift", [(0.35, 0), (0, 0.35), (0.5, 0), (-0.35, 0.35)])
def test_among_four_anchors_a_small_mistake_widens_the_error_to_cover_it(shift):
    corners = tuple(a for a in moved({0: shift}) if a.tag < 4)
    _, misses, stated = measure(OVERHEAD, anchors=corners)
    assert (misses < stated).mean() >= 0.95


@pytest.mark.parametrize("through", [OVERHEAD, TRIPOD], ids=["overhead", "tripod"])
def test_the_anchors_correct_a_profile_whose_pixels_are_not_quite_square(through):
    owners = replace(through.lens, matrix=through.lens.matrix * [[1, 1, 1], [1, 1.007, 1], [1, 1, 1]])
    found, misses, _ = measure(through, owners)
    assert misses.max() < 0.05
    assert found.warnings == ()
