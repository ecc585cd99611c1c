"""The warning that says why tags are being lost."""

from dataclasses import replace
from unittest import mock

import cv2
import pytest

from tabletop_ar.vision.frames import Frame, JpegPicture, Picture
from tabletop_ar.vision.sources.source import find_source
from tabletop_ar.vision.tracking.picture_quality import COMPRESSED
from tabletop_ar.vision.tracking.reports import Targets
from tests.vision import scenes
from tests.vision.sources.clips import h264
from tests.vision.tracking.rig import SMALL, Rig, table


def last_report(rig, frames):
    return [report for frame in frames if (report := rig.tracker.step(frame, Targets(rig.layout)))][-1]


def test_soft_focus_is_named_with_its_remedy_until_it_is_put_right():
    rig = Rig(table(SMALL))
    sharp = rig.pixels
    rig.pixels = lambda: cv2.GaussianBlur(sharp(), (0, 0), 1.7)
    rig.play(3, rate=2)
    (warning,) = rig.report.warnings
    assert "out of focus" in warning and "autofocus" in warning
    rig.pixels = sharp
    rig.play(3, rate=2)
    assert rig.report.warnings == () and {unit.state for unit in rig.layout.units} == {"seen"}


def test_a_starved_h264_stream_is_named_with_its_remedy(tmp_path):
    rig = Rig(table(SMALL))
    clip = h264(tmp_path / "starved.mp4", [rig.pixels() for _ in range(12)], rate=4, quantiser=45)
    report = last_report(rig, find_source(clip).frames())
    assert len(report.observations) <= 4
    assert [text for text in report.warnings if "compressed" in text and "bit rate" in text]


def test_coarse_jpeg_is_named():
    rig = Rig(table(SMALL))
    data = cv2.imencode(".jpg", rig.pixels(), [cv2.IMWRITE_JPEG_QUALITY, 6])[1].tobytes()
    report = last_report(rig, (Frame(n, n / 2, JpegPicture(data)) for n in range(6)))
    assert [text for text in report.warnings if "compressed" in text]


@pytest.mark.parametrize(("size", "blur"), [(SMALL, 0.1), (1.6, 1.2)], ids=["sharp", "soft but harmless"])
def test_units_that_are_still_in_the_box_are_no_cause_for_a_warning(size, blur):
    rig = Rig(table(size))
    reserves = scenes.unseen(scenes.layout([scenes.unit(200 + n, 0, 0, size=size) for n in range(5)])).units
    rig.layout, sharp = replace(rig.layout, units=rig.layout.units + reserves), rig.pixels
    rig.pixels = lambda: cv2.GaussianBlur(sharp(), (0, 0), blur)
    assert len(rig.play(3, rate=2)) == 6 and rig.report.warnings == ()


def coarse_warnings(rig, seconds):
    """The warnings on a picture that is coarse enough to be blamed, but whose tags all read."""
    with mock.patch.object(Picture, "heavily_compressed", True):
        rig.play(seconds, rate=4)
    return rig.report.warnings


def test_casualties_and_hidden_units_are_not_expected_in_the_picture():
    rig = Rig(table(SMALL))
    away = scenes.unseen(scenes.layout([scenes.unit(200 + n, 0, 0, size=SMALL) for n in range(4)])).units
    units = (*rig.layout.units, *away[:2], *(replace(unit, hidden=True) for unit in away[2:]))
    rig.layout = replace(rig.layout, units=units, lost=frozenset(unit.id for unit in away[:2]))
    assert coarse_warnings(rig, 3) == ()
    rig.layout = replace(rig.layout, lost=frozenset())
    assert coarse_warnings(rig, 3) == (COMPRESSED,)


def test_models_in_a_moving_hand_are_no_cause_for_a_warning():
    rig = Rig(table(SMALL))
    rig.play(1)
    for unit in rig.layout.units[:2]:
        rig.lift(unit.id)
    for step in range(12):
        rig.cover((8 + 2 * step, 12), radius=3)
        assert coarse_warnings(rig, 0.25) == ()
    rig.cover()
    assert coarse_warnings(rig, 3) == (COMPRESSED,)
