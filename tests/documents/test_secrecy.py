"""Two games that differ only in what Red does not know must give Red the very same files."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabletop_ar.documents.album import Album
from tabletop_ar.documents.exports import REPORT, SPREADSHEET, TIME_LAPSE
from tabletop_ar.documents.looking_back import look_back
from tabletop_ar.documents.progress import no_progress
from tabletop_ar.documents.timeline import Timeline
from tabletop_ar.game.session import Session
from tests.documents.test_report import photograph
from tests.game.games import ambush, take, unit

# Red's tank keeps so far west that it cannot spot a gun in the east, even a firing one behind the ridge.
WEST = st.tuples(st.integers(1, 12), st.integers(1, 12))
EAST = st.tuples(st.integers(45, 70), st.integers(1, 20))
ANYWHERE = st.tuples(st.integers(1, 71), st.integers(1, 47))

IN_THE_OPEN = st.one_of(
    st.just(("next-phase", {})),
    st.just(("next-phase", {})),
    WEST.map(lambda to: ("move", {"unit": "Tank", "to": to})),
    ANYWHERE.map(lambda to: ("camera", {"unit": "Foe", "to": to, "state": "seen"})),
    st.just(("note", {"text": "For all.", "public": True})),
)
IN_SECRET = st.lists(
    st.one_of(
        EAST.map(lambda to: [("move", {"unit": "Gun", "to": to})]),
        EAST.map(lambda to: [("move", {"unit": "Gun", "to": to}), ("undo", {})]),
        st.sampled_from(["firing", "camouflaged"]).map(lambda s: [("status", {"unit": "Gun", "status": s})]),
        st.just([("note", {"text": "For the referee."})]),
        st.just([("roll", {})]),
        st.just([("casualty", {"unit": "Gun"})]),
    ),
    max_size=2,
)


def twins(folder=None, gun_at=(60, 5)):
    plain = replace(ambush(), units=(unit("Tank", "Red", (10, 10), tag=100), ambush().units[1]))
    guns = (
        unit("Gun", "Blue", gun_at, "gun", hidden=True),
        unit("Another", "Blue", (66, 3), "gun", hidden=True),
    )
    return Session.start(plain), Session.start(replace(plain, units=(*guns, *plain.units)), folder)


def exported(session, export, path, side="Red"):
    export.write(session.history, path, side, "in", no_progress)
    return path.read_bytes()


def replayed(session):
    timeline, album = Timeline(session.history, "Red"), Album(session.history, "Red")
    looks = (look_back(timeline, album, row, "photo", "in") for row in range(len(timeline.moments)))
    return timeline.starts, [(replace(look, view=None), look.view.board) for look in looks]


@pytest.mark.parametrize("turns", [True, False])
@settings(max_examples=5)
@given(play=st.lists(st.tuples(IN_THE_OPEN, IN_SECRET), min_size=16, max_size=24))
def test_secrets_change_no_byte_of_a_sides_report_spreadsheet_or_replay(tmp_path_factory, turns, play):
    (plain, secretive), path = twins(), tmp_path_factory.mktemp("twins") / "out"
    for step, secrets in play:
        if turns or step[0] != "next-phase":
            take(plain, *step)
            take(secretive, *step)
        for secret in secrets:
            if secretive.act(*secret[0]).accepted and secret[1:]:
                secretive.act(*secret[1])
    for export in (REPORT, SPREADSHEET):
        assert exported(plain, export, path) == exported(secretive, export, path)
    assert replayed(plain) == replayed(secretive)


def test_nor_of_its_time_lapse(tmp_path):
    plain, secretive = twins(tmp_path / "game")
    with secretive:
        secretive.act("move", {"unit": "Gun", "to": (55, 9)})
        photograph(secretive)
    assert exported(plain, TIME_LAPSE, tmp_path / "out") == exported(secretive, TIME_LAPSE, tmp_path / "out")


def test_the_comparison_can_fail(tmp_path):
    plain, secretive = twins()
    assert exported(plain, REPORT, tmp_path / "out", "Blue") != exported(
        secretive, REPORT, tmp_path / "out", "Blue"
    )
    plain, in_view = twins(gun_at=(15, 10))
    assert exported(plain, REPORT, tmp_path / "out") != exported(in_view, REPORT, tmp_path / "out")
