import csv
from dataclasses import replace

import av
import numpy as np
import pytest

from tabletop_ar.documents.album import Album
from tabletop_ar.documents.exports import export_for
from tabletop_ar.documents.spreadsheet import write_csv
from tabletop_ar.documents.time_lapse import write_time_lapse
from tabletop_ar.game.session import Session
from tabletop_ar.problems import Problem
from tabletop_ar.table.board import Side
from tabletop_ar.vision.footage import VideoWriter
from tests.documents.test_report import photograph, two_turns
from tests.game.games import advance_to, ambush, scenario, unit


def rows(history, path, *more):
    write_csv(history, path, *more)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_spreadsheet_follows_a_unit_through_the_game(tmp_path):
    history = two_turns(tmp_path / "game")
    found = rows(history, tmp_path / "game.csv")
    tank = [row for row in found if row["unit"] == "Tank" and row["event"] in ("position", "casualty")]
    assert [(row["event"], row["x"], row["y"]) for row in tank] == [
        ("position", "10.0", "40.0"),
        ("position", "13.0", "44.0"),
        ("position", "45.0", "10.0"),
        ("casualty", "45.0", "10.0"),
    ]
    (spotted,) = (row for row in found if (row["unit"], row["event"]) == ("Gun", "spotted"))
    assert (spotted["turn"], spotted["observer"], spotted["side"]) == ("2", "Tank", "Blue")
    assert {row["range"] for row in found if row["event"] == "in sight" and row["turn"] == "1"} == {"46.17"}
    assert "12.7" in [row["moved"] for row in rows(history, tmp_path / "game.csv", None, "cm")]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "＝1"])
def test_a_name_is_never_a_formula(tmp_path, name):
    game = scenario(unit(name, name, (10, 40)), unit("Foe", "Blue", (60, 40)))
    history = Session.start(replace(game, sides=(Side(name), Side("Blue")))).history
    cells = {cell for row in rows(history, tmp_path / "game.csv") for cell in row.values()}
    assert f"'{name}" in cells and name not in cells


def brightest_ground(path):
    with av.open(str(path)) as film:
        return max(frame.to_ndarray(format="gray")[200, 300] for frame in film.decode(video=0))


def test_only_the_referees_time_lapse_shows_photos(tmp_path):
    with Session.start(ambush(), tmp_path / "game") as session:
        photograph(session, shade=220)
    write_time_lapse(session.history, tmp_path / "all.mp4")
    write_time_lapse(session.history, tmp_path / "red.mp4", "Red")
    assert brightest_ground(tmp_path / "all.mp4") > 200
    assert brightest_ground(tmp_path / "red.mp4") < 60


def test_video_is_found_by_the_time_of_an_entry(tmp_path):
    with Session.start(ambush(), tmp_path / "game") as session:
        session.attach("video", {"file": "reel.mp4"})
        session.act("next-phase")
    reel = VideoWriter(tmp_path / "game" / "reel.mp4", (64, 48))
    for second in range(5):
        reel.add(np.full((48, 64, 3), 50 * second, np.uint8), second)
    reel.close()
    entries = session.history.entries
    entries[2] = replace(entries[2], time=entries[1].time + 3.2)
    assert Album(session.history, None).video_at(2).pixels.mean() == pytest.approx(150, abs=8)
    assert Album(session.history, None).video_at(0) is None
    assert Album(session.history, "Red").video_at(2) is None


@pytest.mark.parametrize("name", ["out.html", "out.MP4", "out.csv"])
def test_cancelling_leaves_the_old_file_and_no_other(tmp_path, name):
    history, out = two_turns(tmp_path / "game"), tmp_path / "exports" / name
    out.parent.mkdir()
    out.write_text("last week's")

    def cancel_once_begun(share):
        if share > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export_for(out).write(history, out, None, "in", cancel_once_begun)
    assert [path.read_text() for path in out.parent.iterdir()] == ["last week's"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("nowhere/out.html", "no folder"), ("out.pdf", r"\.html"), ("x" * 300 + ".csv", "cannot be written")],
    ids=["folder", "ending", "length"],
)
def test_a_bad_path_gets_a_remedy(tmp_path, name, cause):
    with pytest.raises(Problem, match=cause):
        export_for(tmp_path / name).write(Session.start(ambush()).history, tmp_path / name, None, "in", print)


@pytest.mark.parametrize("name", ["out.html", "out.mp4", "out.csv"])
def test_a_side_that_joins_in_the_second_turn_has_its_own_exports(tmp_path, name):
    session, out = Session.start(ambush()), tmp_path / name
    advance_to(session, "Orders")
    late = unit("Latecomer", "Green", (5, 5))
    session.edit(
        lambda game: replace(game, sides=(*game.sides, Side("Green")), units=(*game.units, late)), "Added."
    )
    export_for(out).write(session.history, out, "Green", "in", print)
    assert (b"ftyp" if name == "out.mp4" else b"Latecomer") in out.read_bytes()
