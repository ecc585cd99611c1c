"""A record in a folder that something else also writes to: nothing is destroyed, and nothing goes unsaid."""

import os
import shutil
from pathlib import Path

import pytest

from tabletop_ar.api import Game
from tabletop_ar.game.record.history import History
from tabletop_ar.game.session import Session
from tabletop_ar.problems import Problem
from tests.game.games import ambush


@pytest.fixture
def log(tmp_path):
    """Of a game of 11 entries, in which the tank has moved to x = 11, 12, ... 20."""
    with Session.start(ambush(), tmp_path / "game") as session:
        move(session, *range(11, 21))
    return tmp_path / "game" / "game.jsonl"


def move(session, *places):
    for x in places:
        session.act("move", {"unit": "Tank", "to": (x, 40)})


def tank_x(path):
    return History.open(path).last.pieces["Tank"].pose.x


def played_elsewhere(log, *places):
    other = shutil.copytree(log.parent, log.parent.with_name("elsewhere"))
    with Session.resume(other) as session:
        move(session, *places)
    return (other / "game.jsonl").read_bytes()


def first_lines(log, count):
    return b"".join(log.read_bytes().splitlines(keepends=True)[:count])


def kept(log, content):
    return any(content in file.read_bytes() for file in log.parent.rglob("*") if file.is_file())


@pytest.mark.parametrize("version", ["longer", "shorter", "as long", "empty"])
def test_a_log_replaced_in_play_stops_the_game_and_both_versions_are_kept(log, version):
    longer = played_elsewhere(log, 30, 31, 32)
    with Session.resume(log) as session:
        move(session, 25)
        theirs = {
            "longer": longer,
            "shorter": first_lines(log, 3),
            "as long": log.read_bytes().replace(b"13.0", b"14.0"),
            "empty": b"",
        }[version]
        log.with_name("incoming").write_bytes(theirs)
        log.with_name("incoming").replace(log)
        for _ in range(2):
            with pytest.raises(Problem, match="changed or removed by something else"):
                move(session, 26)
    assert log.read_bytes() == theirs
    (ours,) = log.parent.glob("game (*")
    assert (tank_x(ours), History.open(ours).damage) == (25, ())
    assert ours.name in " ".join(History.open(log).damage)


@pytest.mark.skipif(os.name == "nt", reason="Windows lets nothing delete a lock that is held")
def test_a_second_writer_that_got_past_the_lock_keeps_its_entries(log):
    with Session.resume(log) as first:
        log.with_name(".lock").unlink()
        with Session.resume(log) as second:
            move(second, 30, 31)
        with pytest.raises(Problem, match="something else"):
            move(first, 25)
    assert (tank_x(log), History.open(log).damage) == (31, ())


def test_a_log_replaced_after_the_last_move_is_noticed_on_closing(log):
    with Session.resume(log):
        log.write_bytes(first_lines(log, 2))
    assert [tank_x(copy) for copy in log.parent.glob("game (*")] == [20]


def test_a_log_put_back_unchanged_is_no_conflict(log):
    with Session.resume(log) as session:
        move(session, 25)
        log.rename(away := log.with_name("away"))
        with pytest.raises(Problem, match="something else"):
            move(session, 26)
        shutil.copy(away, log)
        move(session, 27)
    assert (tank_x(log), History.open(log).damage) == (27, ())


@pytest.mark.parametrize(
    "resave",
    [
        lambda content: content.replace(b"\n", b"\r"),
        lambda content: content.decode().encode("utf-8-sig"),
        lambda content: content.decode().replace("\n", "\r\n").encode("utf-16"),
    ],
    ids=["CR", "byte order mark", "UTF-16"],
)
def test_a_log_saved_by_a_text_editor_opens_whole_and_plays_on(log, resave):
    log.write_bytes(found := resave(log.read_bytes()))
    with Session.resume(log) as session:
        move(session, 25)
    history = History.open(log)
    assert (len(history.entries), history.damage) == (12, ())
    assert kept(log, found)


@pytest.mark.parametrize(
    ("spoil", "words", "counted"),
    [
        (lambda log: b"", "is empty", False),
        (lambda log: log.read_bytes()[:-1000] + bytes(1000), "zeros", False),
        (lambda log: log.read_bytes() + b"<<<<<<< theirs", "last 14 bytes are unreadable", False),
        (lambda log: first_lines(log, 4), "ends at entry 4 (turn 1, Orders), but 11 were written", True),
        (lambda log: first_lines(log, 5)[:-30], "ends at entry 4", True),
    ],
    ids=["empty", "zeros", "junk", "older", "cut"],
)
def test_a_short_log_says_so_and_its_bytes_outlast_further_play(log, spoil, words, counted):
    log.write_bytes(found := spoil(log))
    if not counted:  # as in a record from before the count was kept
        log.with_name("progress.json").unlink(missing_ok=True)
    with Session.resume(log) as session:
        assert words in " ".join(session.history.damage)
        move(session, 25)
    assert tank_x(log) == 25
    assert kept(log, found)


def test_a_torn_last_entry_is_kept(log):
    log.write_bytes(found := log.read_bytes() + b'{"number":12,"time":17')
    with Session.resume(log) as session:
        assert not session.history.damage
        move(session, 25)
    assert kept(log, found)


@pytest.mark.parametrize(
    "name",
    [
        "game (Laptop's conflicted copy).jsonl",
        "game.sync-conflict-1.jsonl",
        "game.jsonl.conflict1",
    ],
)
def test_a_longer_copy_beside_the_log_is_offered_and_can_be_played_on(log, name):
    with Session.resume(log) as session:
        session.add_photo(b"table")
    (copy := log.with_name(name)).write_bytes(played_elsewhere(log, 30, 31))
    log.with_name("game (old).jsonl").write_bytes(first_lines(log, 3))
    (warning,) = History.open(log).damage
    assert name in warning and "2 entries missing" in warning
    with Session.resume(copy) as session:
        move(session, 32)
    assert (tank_x(log), History.open(log).damage) == (20, ())
    branch = History.open(log.parent.with_name("game (2)"))
    assert (len(branch.entries), branch.attachment(branch.entries[11]).read_bytes()) == (15, b"table")


def test_a_photo_never_takes_the_place_of_another(log):
    before = log.read_bytes()
    for picture in (b"first", b"second"):
        log.write_bytes(before)
        with Session.resume(log) as session:
            session.add_photo(picture)
    assert session.history.attachment(session.history.entries[-1]).read_bytes() == b"second"
    assert kept(log, b"first")


def test_a_failed_write_takes_back_only_its_own_bytes(log, monkeypatch):
    def fail_while_another_writes(_handle):
        with log.open("ab") as file:
            file.write(b"theirs\n")
        raise OSError("No space left on device")

    with Session.resume(log) as session, monkeypatch.context() as disk:
        disk.setattr(os, "fsync", fail_while_another_writes)
        with pytest.raises(Problem):
            move(session, 25)
    assert b"theirs" in log.read_bytes()


def test_a_format_1_progress_file_is_read(log):
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "progress-1.json", log.with_name("progress.json"))
    assert "40 were written, up to turn 3" in History.open(log).damage[0]


def test_the_api_names_what_is_missing_and_frees_a_game_that_is_dropped(log):
    log.write_bytes(b"")
    assert "is empty" in Game(log).record_warnings[0]
    Game(log).close()
