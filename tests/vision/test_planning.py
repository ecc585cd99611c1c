import math
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from tabletop_ar.scenario.anchors import standard_anchors
from tabletop_ar.table.lengths import MM
from tabletop_ar.vision.planning.models import MODELS, CameraModel, choose_model
from tabletop_ar.vision.planning.mounts import beside, overhead
from tabletop_ar.vision.planning.options import Room
from tabletop_ar.vision.planning.plan import plan
from tabletop_ar.vision.readers.small.limits import RELIABLE_PIXELS
from tests.cli.running import run

# 2000 × 1500 pixels and a focal length of 1250: it sees 1.6 by 1.2 times its height.
SIMPLE = CameraModel("Simple", (2000, 1500), 90)


def sees_it_all(mounting, table, lens):
    corners = [(x, y) for x in (0, table[0]) for y in (0, table[1])]
    pixels = mounting.registration(table, lens).image_from_table(corners)
    return bool(np.all((pixels >= 0) & (pixels <= lens.size)))


def test_the_height_and_the_smallest_tag_follow_from_the_field_of_view():
    best = plan(Room((72, 48)), SIMPLE, standard_anchors).best
    assert (best.mount.place, best.mount.height) == ("overhead", 47)  # 36 / 0.8, and 2 for a hill at the edge
    assert best.pixels_per_inch == pytest.approx(1250 / 47)
    assert best.smallest_tag / MM == pytest.approx(math.ceil(RELIABLE_PIXELS["tag36h11"] * 47 / 1250 * 25.4))
    assert 0 < best.error[0] <= best.error[1] < 0.25


@pytest.mark.parametrize("table", [(72, 48), (36, 36), (144, 30)])
@pytest.mark.parametrize("model", [MODELS[0], MODELS[-1], SIMPLE])
def test_every_mounting_takes_in_the_whole_table(model, table):
    above, tilted = overhead(table, model.lens), beside(table, model.lens, 70)
    assert sees_it_all(above, table, model.lens)
    assert not sees_it_all(replace(above, height=above.height * 0.8), table, model.lens)
    assert tilted.height <= 70 and sees_it_all(tilted, table, model.lens)


def test_under_a_low_ceiling_it_offers_a_tilt_and_a_lens_that_is_just_wide_enough():
    room = Room((72, 48), ceiling=84)
    low = plan(room, choose_model("C920"), standard_anchors)
    assert not low.overhead.fits and low.best is low.tilted and low.tilted.mount.tilt > 0
    assert "Logitech Brio 4K" in [model.name for model in low.wider_models]
    heights = [
        overhead(room.table, replace(low.model, field_of_view=low.wider_view - less).lens).height
        for less in (0, 1)
    ]
    assert heights[0] <= room.highest < heights[1]
    assert overhead(low.largest_table, low.model.lens).height <= room.highest


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("HD Pro Webcam C920s", "Logitech C920"),
        ("brio", "Logitech Brio 4K"),
        ("iPhone 13", "iPhone main"),
        ("iPhone 15 Pro Max", "iPhone Pro"),
        ("iphone ultrawide", "Ultra-wide"),
        ("Pixel 8 Pro", "Google Pixel"),
        *((model.name, model.name) for model in MODELS),
    ],
)
def test_cameras_are_found_by_name(typed, name):
    assert choose_model(typed).name.startswith(name)


def test_the_command_gives_json_and_a_drawing(tmp_path):
    camera = ("--pixels", "1500x2000", "--fov", "90")
    answer = run("plan", "--table", "4x6ft", *camera, "--drawing", tmp_path / "plan.svg", "--json").json
    assert (answer["mount"], answer["height"], answer["fits"]) == ("overhead", 47, True)
    assert "47 in" in "".join(ElementTree.parse(tmp_path / "plan.svg").getroot().itertext())


def test_it_says_so_when_nothing_fits():
    assert "No ordinary lens" in run("plan", "--table", "30x20ft", "--ceiling", "5ft").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--camera", "Logitech C999"], "give its pixels"),
        (["--camera", "Brio 100"], "give its pixels"),
        (["--pixels", "1080p"], "field of view"),
        (["--fov", "nan"], "from 20 to 130"),
        (["--table", "6x4"], "6x4ft"),
        (["--ceiling", "8"], "8ft"),
    ],
)
def test_mistakes_are_named(arguments, message):
    result = run("plan", *arguments)
    assert result.status != 0 and message in result.err
