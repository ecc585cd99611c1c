"""The bundled game. Expected places are those at which its models were rendered."""

import math
from unittest import mock

from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.live.demo import SAMPLES, play_demo
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.vision.sources.video import VideoFile

LAST_PLACES = {
    "Panzer IV 202": (42.4, 20.0),
    "Puma": (25.0, 12.6),
    "ZiS-3": (49.6, 13.2),
}
SQUAD = [(38.0, 6.4), (37.9, 8.0), (38.4, 9.6), (38.1, 11.2)]


def test_the_whole_game_is_tracked_from_the_video_even_at_five_frames_a_second():
    session, frames = Session.start(read_scenario(SAMPLES / "demo.toml")), VideoFile.frames

    def thinned(video):
        """But for the seconds in which a hand, and its shadow, move the untagged squad."""
        return (frame for frame in frames(video) if frame.index % 5 == 0 or 20 <= frame.time < 24)

    with mock.patch.object(VideoFile, "frames", thinned):
        picture, registration = play_demo(session)
    position = session.position
    assert picture.shape == (1080, 1920, 3) and registration.size == (1920, 1080)
    assert {unit.state for unit in position.board.units} == {"seen"}
    for name, place in LAST_PLACES.items():
        assert math.dist(position.pieces[name].pose.at, place) < 0.15
    squad = sorted((unit for unit in position.board.units if unit.follow), key=lambda unit: unit.pose.y)
    assert all(math.dist(unit.pose.at, place) < 0.15 for unit, place in zip(squad, SQUAD, strict=True))
    assert not position.pieces["ZiS-3"].hidden
    assert position.layout.lost == {"Panzer IV 201", "T-34 11", "T-34 12"}
    assert View(position).score.headline == "German wins"
