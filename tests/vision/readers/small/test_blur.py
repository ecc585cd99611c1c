import math

import pytest

from tabletop_ar.vision.readers.small.blur import measure_blur
from tabletop_ar.vision.readers.small.light import Blur
from tests.vision import scenes
from tests.vision.readers.small import tables


def anchors_through(lens_blur):
    light = tables.mat()
    anchors = tables.lay_tags(light, scenes.layout())
    return scenes.develop(light, lens_blur)[..., 0], anchors


@pytest.mark.parametrize("lens_blur", [0.7, 1.5])
def test_measures_the_lens_and_the_pixels_own_width(lens_blur):
    blur = measure_blur(*anchors_through(lens_blur), "tag36h11")
    # Undoing sharpening that was not there adds blur, and the measurement allows for it.
    undone = blur.sharpening * 1.2**2
    assert (
        math.sqrt(lens_blur**2 + 1 / 12) * 0.9 < blur.sigma < math.sqrt(lens_blur**2 + 1 / 12 + undone) * 1.1
    )


def test_undoes_more_sharpening_where_there_was_some():
    light = tables.mat()
    anchors = tables.lay_tags(light, scenes.layout())
    plain, sharpened = scenes.develop(light, noise=0)[..., 0], tables.Webcam(sharpening=1).develop(light)
    assert (
        measure_blur(plain, anchors, "tag36h11").sharpening
        < measure_blur(sharpened, anchors, "tag36h11").sharpening
    )


def test_without_clear_tags_assumes_an_ordinary_webcam():
    grey, anchors = anchors_through(0.7)
    assert measure_blur(grey, [], "tag36h11") == Blur()
    assert measure_blur(tables.Webcam().develop(tables.mat()), anchors, "tag36h11") == Blur()
