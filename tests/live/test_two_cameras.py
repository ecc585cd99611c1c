"""Two cameras' trackers, joined to one game through one fusion."""

import math
from dataclasses import replace

from tabletop_ar.game.session import Session
from tabletop_ar.live.cameras.frame_processor import FrameProcessor
from tabletop_ar.live.cameras.shared_table import SharedTable
from tabletop_ar.scenario.model import Camera
from tests.vision import scenes
from tests.vision.tracking.rig import PLACES, Stage, scenario, table


def test_a_piece_hidden_from_one_camera_stays_seen_and_its_move_is_logged_once():
    overhead, tilted = stages = Stage(table()), Stage(table())
    tilted.camera = scenes.camera(height=32, tilt=20)
    session = Session.start(replace(scenario(table()), cameras=(Camera(height=36), Camera(height=32))))
    shared = SharedTable(session)
    processors = [FrameProcessor(shared, number=number) for number in (0, 1)]

    def play(seconds):
        both = zip(*(stage.frames(seconds, rate=2) for stage in stages), strict=True)
        return [
            fix
            for frames in both
            for one, frame in zip(processors, frames, strict=True)
            for fix in one.step(frame)
        ]

    play(1)
    assert [len(each.report.observations) for each in processors] == [len(PLACES)] * 2
    assert [each.report.warnings for each in processors] == [(), ()]
    overhead.cover(PLACES[100])
    assert play(1.5) == []
    tilted.cover((20, 12))
    for stage in stages:
        stage.move(100, 20, 12)
    (fix,) = play(1.5)
    assert fix.state == "seen" and math.dist(fix.pose.at, (20, 12)) < 0.05
    assert len([entry for entry in session.history.entries if "moves" in str(entry.text)]) == 1
