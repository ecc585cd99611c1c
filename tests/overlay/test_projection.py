import numpy as np
import pytest

from tabletop_ar.overlay.projection import Projection
from tabletop_ar.overlay.render.straightening import straighten
from tabletop_ar.vision.camera.lens import Lens
from tabletop_ar.vision.camera.registration import Registration

TABLE = (72.0, 48.0)
DOWN = np.diag([1.0, -1.0, -1.0])


def overhead(k1=0.0):
    """Sixty inches above the table's middle, where an inch is twenty pixels."""
    lens = Lens.ideal((1921, 1081), 1200)
    return Registration.exact(Lens(lens.size, lens.matrix, np.array([k1, 0, 0, 0, 0])), DOWN, (36, 24, 60))


def test_a_map_has_the_near_left_corner_at_the_bottom_left():
    plan = Projection("map", TABLE).fitted((720, 600))
    assert plan.screen_from_table([(0, 0), (72, 48)]).tolist() == [[0, 540], [720, 60]]


def test_height_leans_away_from_the_camera():
    # Ten inches out at half the camera's height is in line with twenty inches out on the table.
    for kind in ("camera", "straightened"):
        projection = Projection(kind, TABLE, overhead())
        assert projection.screen_from_table((46, 24, 30)) == pytest.approx(
            projection.screen_from_table((56, 24))
        )


def test_a_barrel_lens_draws_the_edge_inwards():
    x, _ = Projection("camera", TABLE, overhead(-0.2)).screen_from_table((66, 24))
    assert x == pytest.approx(960.5 + 1200 * 0.5 * (1 - 0.2 * 0.25))


def test_what_is_far_outside_the_picture_does_not_fold_back_into_it():
    camera = overhead(-0.05)
    far = (36 + 60 * 4.4, 24)
    assert 0 < camera.image_from_table(far)[0] < 1921
    assert Projection("camera", TABLE, camera).screen_from_table(far)[0] > 1921


@pytest.mark.parametrize("kind", ["map", "straightened", "camera"])
def test_there_and_back_at_any_zoom(kind):
    whole = Projection(kind, TABLE, overhead(-0.1)).fitted((1000, 700), 10)
    zoomed = whole.zoomed(3, (200, 150))
    assert zoomed.table_from_screen((200, 150)) == pytest.approx(whole.table_from_screen((200, 150)))
    moved = zoomed.panned((17, -40))
    assert moved.table_from_screen(moved.screen_from_table((9, 40, 2)), 2) == pytest.approx((9, 40), abs=1e-4)


@pytest.mark.parametrize("shrunk", [1, 2])
def test_a_straightened_picture_is_in_register(shrunk):
    camera = overhead(-0.1)
    u, v = (camera.image_from_table((60, 10)) + 0.5) / shrunk - 0.5
    rows, columns = np.mgrid[: 1081 // shrunk, : 1921 // shrunk]
    spot = (255 * np.exp(-((columns - u) ** 2 + (rows - v) ** 2) / 18)).astype(np.uint8)
    flat = straighten(np.dstack([spot] * 3), camera, TABLE)[..., 0]
    rows, columns = np.nonzero(flat > 100)
    across, down = (columns.mean() + 0.5) / flat.shape[1], (rows.mean() + 0.5) / flat.shape[0]
    assert (across * 74 - 1, 49 - down * 50) == pytest.approx((60, 10), abs=0.05)
