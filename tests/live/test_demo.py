from tabletop_ar.game.session import Session
from tabletop_ar.live.demo import SAMPLES, play_demo
from tabletop_ar.scenario.files.reading import read_scenario


def test_the_demos_video_goes_through_the_tracker_with_its_cues():
    session = Session.start(read_scenario(SAMPLES / "demo.toml"))
    picture, registration = play_demo(session, until=2.7)
    position = session.position
    assert picture.shape == (1080, 1920, 3) and registration.size == (1920, 1080)
    assert position.pieces["Panther 101"].state == "seen"
    assert position.phase == "Movement" and "note" in [entry.kind for entry in session.history.entries]
