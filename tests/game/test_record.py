import errno
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabletop_ar.game.record.folder import new_record_folder
from tabletop_ar.game.record.history import History
from tabletop_ar.game.record.recorder import WriteFailed
from tabletop_ar.game.session import Session
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import last_position_json, view_json
from tabletop_ar.problems import Problem
from tests.game.games import ambush, see, steps, take


@pytest.fixture
def folder(tmp_path):
    """A game in which the tank has moved to x = 11, 12, ... 15."""
    with Session.start(ambush(), tmp_path / "a gamé") as session:
        for x in range(11, 16):
            session.act("move", {"unit": "Tank", "to": (x, 40)})
    return tmp_path / "a gamé"


def tank_x(history):
    return history.last.pieces["Tank"].pose.x


def sealed(data):
    body = json.dumps(data)[:-1].encode()
    return body + b',"crc":"%08x"}\n' % zlib.crc32(body)


@given(steps("Tank", "Foe", "Gun"))
def test_a_replay_equals_the_live_game_at_every_entry(script):
    with tempfile.TemporaryDirectory() as scratch, Session.start(ambush(), Path(scratch)) as session:
        live = [session.position]
        session.subscribe(lambda position, _entry: live.append(position))
        for step in script:
            take(session, *step)
        replay = History.open(Path(scratch))
    assert [replay.position_at(index).facts for index in range(len(live))] == [each.facts for each in live]
    assert replay.timeline() == session.history.timeline()
    for side in (None, "Red", "Blue"):
        # A bare Position shares no earlier verdicts, so this checks the live game's partial judging too.
        assert view_json(View(Position(replay.last.facts), side)) == view_json(View(session.position, side))


def test_seeking_crosses_checkpoints():
    session = Session.start(ambush())
    for step in range(1, 300):
        see(session, "Tank", step / 5, 44)
    for index in (299, 1, 255, 256, 257):
        assert session.history.position_at(index).pieces["Tank"].pose.x == pytest.approx(index / 5)


def test_undo_works_after_resuming(folder):
    for action, x in (("undo", 14), ("undo", 13), ("redo", 14)):
        with Session.resume(folder) as session:
            session.act(action)
        assert tank_x(History.open(folder)) == x


_ENDLESS_GAME = """
import itertools, pathlib, sys
from tabletop_ar.game.session import Session
session = Session.resume(pathlib.Path(sys.argv[1]))
for number in itertools.count():
    session.act("note", {"text": f"{sys.argv[2]}.{number} " + "x" * 9000})
    print(f"{sys.argv[2]}.{number}", flush=True)
"""


def test_a_killed_program_loses_nothing_that_it_confirmed(folder):
    moments, confirmed = random.Random(1), set()
    for run in range(12):
        command = [sys.executable, "-c", _ENDLESS_GAME, folder, str(run)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as program:
            confirmed.add(program.stdout.readline().strip())
            time.sleep(moments.uniform(0, 0.03))
            program.kill()
            confirmed.update(line.strip() for line in program.stdout if line.endswith("\n"))
        history = History.open(folder)
        assert not history.damage
        assert confirmed <= {entry.text.split()[0] for entry in history.entries}


def test_a_last_entry_torn_at_any_byte_is_dropped_and_the_game_goes_on(folder):
    log = folder / "game.jsonl"
    whole = log.read_bytes()
    last_line = whole.rindex(b"\n", 0, -1) + 1
    # A crash in the middle of the sixth entry comes before that entry is counted.
    (folder / "progress.json").write_text('{"format": 1, "entries": 5, "turn": 1}')
    for length in range(last_line, len(whole) - 1):
        log.write_bytes(whole[:length])
        history = History.open(folder)
        assert (len(history.entries), history.damage) == (5, ())
    for length, entries in ((len(whole) - 20, 6), (len(whole) - 1, 7)):
        log.write_bytes(whole[:length])
        with Session.resume(folder) as session:
            session.act("move", {"unit": "Tank", "to": (20, 40)})
        history = History.open(folder)
        assert (len(history.entries), history.damage, tank_x(history)) == (entries, (), 20)


@pytest.mark.parametrize("line", [1, 3, 6])
def test_damage_is_reported_by_line_and_the_rest_is_kept(folder, line):
    lines = (folder / "game.jsonl").read_bytes().splitlines(keepends=True)
    lines[line - 1] = lines[line - 1].replace(b"40.0", b"41.0", 1)
    (folder / "game.jsonl").write_bytes(b"".join(lines))
    history = History.open(folder)
    (damage,) = history.damage
    assert f"line {line}" in damage
    assert history.last.pieces["Tank"].pose.at == (14 if line == 6 else 15, 40)
    assert damage in last_position_json(history, None)["warnings"]
    assert damage not in last_position_json(history, "Red")["warnings"]


def test_a_missing_line_is_reported(folder):
    lines = (folder / "game.jsonl").read_bytes().splitlines(keepends=True)
    (folder / "game.jsonl").write_bytes(b"".join(lines[:2] + lines[3:]))
    assert "line 3: entries are missing" in History.open(folder).damage[0]


def test_a_log_copied_with_windows_line_ends_is_whole(folder):
    log = folder / "game.jsonl"
    log.write_bytes(log.read_bytes().replace(b"\n", b"\r\n"))
    assert (History.open(log).damage, tank_x(History.open(log))) == ((), 15)


def test_a_full_disk_is_said_at_once_and_loses_no_move(folder, monkeypatch):
    def full(_handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    with Session.resume(folder) as session:
        with monkeypatch.context() as disk:
            disk.setattr(os, "fsync", full)
            with pytest.raises(WriteFailed, match="No space left"):
                see(session, "Tank", 25, 40)
        assert "Free some space" in session.failure
        assert session.position.pieces["Tank"].pose.x == tank_x(History.open(folder)) == 15
        session.observe([])
        assert (session.failure, tank_x(History.open(folder))) == ("", 25)


def test_a_game_whose_folder_is_lost_can_be_recorded_elsewhere(folder, tmp_path):
    with Session.resume(folder) as session:
        (folder / "game.jsonl").unlink()
        with pytest.raises(WriteFailed):
            session.act("next-phase")
        session.record_in(tmp_path / "elsewhere")
        session.act("next-phase")
    history = History.open(tmp_path / "elsewhere")
    assert (tank_x(history), history.last.phase) == (15, "Movement")


def test_two_programs_cannot_write_one_record(folder):
    with Session.resume(folder):
        command = [sys.executable, "-m", "tabletop_ar", "act", folder, "next-phase"]
        second = subprocess.run(command, capture_output=True, text=True)
        assert second.returncode == 1
        assert "another program is recording" in second.stderr
        assert tank_x(History.open(folder)) == 15
    Session.resume(folder).close()


def test_a_new_game_never_overwrites(folder):
    before = (folder / "game.jsonl").read_bytes()
    for taken in (folder, folder / "game.jsonl"):
        with pytest.raises(Problem, match="never overwrites"):
            Session.start(ambush(), taken)
    assert (folder / "game.jsonl").read_bytes() == before


def test_games_of_one_name_get_folders_of_their_own():
    first = new_record_folder("../Ridge: road?")
    Session.start(ambush(), first).close()
    assert first.parent.name == "games"
    assert not new_record_folder("../Ridge: road?").exists()


def test_a_record_from_a_newer_version_is_named(folder):
    (folder / "game.jsonl").write_text('{"format":2,"anything":"else"}\n')
    with pytest.raises(Problem, match="newer tabletop-ar"):
        History.open(folder)


def test_a_record_cannot_point_at_files_outside_itself(folder):
    (folder.parent / "private.jpg").write_bytes(b"private")
    with Session.resume(folder) as session:
        session.add_photo(b"table")
        session.attach("photo", {"file": "../private.jpg"})
    own, outside = map(session.history.attachment, session.history.entries[-2:])
    assert (own.read_bytes(), outside) == (b"table", None)


def test_a_record_holds_its_own_tables_and_options(folder):
    scenario = History.open(folder).last.scenario
    assert scenario.options["lightning-war"]["contact"] == 0.25
    assert "160" in scenario.rules_text


def _spoil(data, chance, junk):
    while True:
        key = chance.choice(list(data) if isinstance(data, dict) else range(len(data)))
        if not (isinstance(data[key], dict | list) and data[key]) or chance.random() < 0.2:
            data[key] = junk
            return
        data = data[key]


def test_a_mangled_record_opens_or_is_named(folder):
    """Even with sound checksums, as if a program had edited it."""
    lines = (folder / "game.jsonl").read_bytes().splitlines(keepends=True)
    chance, outcomes = random.Random(1), set()
    for _ in range(300):
        place = chance.choice([0, 0, len(lines) - 1])
        data = {key: value for key, value in json.loads(lines[place]).items() if key != "crc"}
        _spoil(data, chance, chance.choice([None, -1, 1e308, float("nan"), "", "x", [], [[]], {}, {"a": 1}]))
        (folder / "game.jsonl").write_bytes(b"".join([*lines[:place], sealed(data), *lines[place + 1 :]]))
        try:
            history = History.open(folder)
            history.timeline()
            for side in (None, "Red"):
                last_position_json(history, side)
            outcomes.add("opened")
        except Problem:
            outcomes.add("named")
    assert outcomes == {"opened", "named"}


@given(st.binary(max_size=200))
def test_any_bytes_for_a_log_are_named(content):
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "game.jsonl").write_bytes(content)
        with pytest.raises(Problem, match=r"game\.jsonl"):
            History.open(Path(scratch))


def test_a_format_1_record_opens_whole_and_plays_on(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "fixtures" / "record-1", tmp_path / "old")
    with Session.resume(folder) as session:
        position, view = session.position, View(session.position, "Red")
        assert not session.history.damage
        assert (position.turn, position.phase) == (2, "Movement")
        assert (position.pieces["Tank"].pose.at, position.pieces["Tank"].status) == ((45, 10), {"closed"})
        assert [each.name for each in position.casualties] == ["Foe"]
        assert [(marker.name, marker.pose.at) for marker in view.last_seen] == [("Gun", (50, 10))]
        assert position.calls == {("Gun", "Tank"): False}
        assert session.act("undo").text == "Undone: Turn 2: Movement."
