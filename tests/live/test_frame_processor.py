import errno
import math
from dataclasses import replace

import cv2
import pytest

from tabletop_ar.game.record.recorder import Recorder, WriteFailed
from tabletop_ar.game.session import Session
from tabletop_ar.live.cameras.frame_processor import FrameProcessor
from tabletop_ar.live.cameras.shared_table import SharedTable
from tabletop_ar.scenario.model import Camera
from tabletop_ar.vision.registration.stored import registration_from
from tests.vision.tracking.rig import PLACES, Stage, knocked, scenario, table


@pytest.fixture
def game(tmp_path):
    stage = Stage(table())
    with Session.start(scenario(stage.truth), tmp_path / "game") as session:
        yield stage, session


def play(stage, processor, seconds):
    for frame in stage.frames(seconds, rate=4):
        processor.step(frame)


def entries(session, kind):
    return [entry for entry in session.history.entries if entry.kind == kind]


def test_each_turn_gets_a_photo_once_the_hands_have_gone(game):
    stage, session = game
    processor = FrameProcessor(SharedTable(session))
    play(stage, processor, 2)
    assert [entry.turn for entry in entries(session, "photo")] == [1]
    stage.cover((18, 12), shade=255)
    play(stage, processor, 0.25)
    while session.position.turn == 1:
        session.act("next-phase")
    for step in range(1, 7):
        stage.cover((18, 12 + step / 10), shade=255)
        play(stage, processor, 0.25)
    assert len(entries(session, "photo")) == 1
    stage.cover()
    play(stage, processor, 2)
    _, second = entries(session, "photo")
    x, y = registration_from(second.details["camera"]).image_from_table((18, 12)).astype(int)
    assert second.turn == 2 and (x, y) == pytest.approx((480, 270), abs=2)
    assert cv2.imread(str(session.history.attachment(second)))[y, x, 0] < 150


def test_pieces_being_put_back_are_shown_as_they_arrive_and_do_not_count_as_moving(game):
    stage, session = game
    play(stage, FrameProcessor(SharedTable(session)), 1)
    recorded, count = session.position.pieces, len(session.history.entries)
    stage.move(100, 12, 11)
    stage.move(101, 18, 19)
    stage.lift("u102")
    processor = FrameProcessor(SharedTable(session, resuming=True))
    play(stage, processor, 2)
    assert processor.snapshot().back_in_place == {"u103", "u104", "u105"}
    stage.move(100, PLACES[100][0] + 0.2, PLACES[100][1])
    play(stage, processor, 1)
    assert "u100" in processor.snapshot().back_in_place and len(session.history.entries) == count

    processor.table.fusion.resuming = False
    play(stage, processor, 0.25)
    stage.cover(PLACES[100])
    play(stage, processor, 1)
    stage.cover()
    play(stage, processor, 1)
    now = session.position.pieces
    assert [key for key in now if now[key].pose != recorded[key].pose] == ["u101"]
    assert (now["u100"].state, now["u102"].state) == ("seen", "held")


def test_a_move_made_while_the_disk_is_full_is_recorded_when_there_is_room(game, monkeypatch):
    stage, session = game
    processor = FrameProcessor(SharedTable(session))
    play(stage, processor, 2)

    def refuse(recorder, entry):
        raise WriteFailed.because(recorder.folder, OSError(errno.ENOSPC, "No space left on device"))

    stage.move(100, 12, 11)
    with monkeypatch.context() as patch, pytest.raises(WriteFailed):
        patch.setattr(Recorder, "append", refuse)
        play(stage, processor, 1)
    play(stage, processor, 0.25)
    assert math.dist(session.position.pieces["u100"].pose.at, (12, 11)) < 0.05


def test_corners_corrected_after_a_knock_need_no_new_click_when_the_game_is_resumed(tmp_path):
    stage = Stage(table(anchors=()))
    clicked = Camera(height=36, corners=stage.camera.table_corners(stage.truth.size))
    with Session.start(replace(scenario(stage.truth), cameras=(clicked,)), tmp_path / "game") as session:
        processor = FrameProcessor(SharedTable(session))
        play(stage, processor, 1)
        stage.camera = knocked(stage.camera, (0.8, 0.8, 0.2))  # which shifts the picture by 0.7 in
        play(stage, processor, 5)
    with Session.resume(tmp_path / "game") as session:
        processor = FrameProcessor(SharedTable(session, True, session.history.entries))
        play(stage, processor, 1)
        assert len(processor.snapshot().back_in_place) == len(PLACES)


def test_the_table_is_at_rest_until_something_moves_over_it(game):
    stage, session = game
    processor = FrameProcessor(SharedTable(session))
    play(stage, processor, 2)
    assert processor.is_at_rest()
    stage.cover((18, 12), shade=255)
    play(stage, processor, 0.25)
    assert not processor.is_at_rest()
