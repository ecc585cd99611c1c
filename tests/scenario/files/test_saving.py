import os
import tempfile
from dataclasses import asdict, replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabletop_ar.game.session import Session
from tabletop_ar.live.demo import SAMPLES
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.edits import forces, pieces, setting, terrain
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.scenario.files.saving import save_scenario
from tabletop_ar.scenario.keys.written import nearly_equal
from tabletop_ar.scenario.model import Camera
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.pieces import Base, Mount, Unit
from tabletop_ar.table.pose import Pose
from tests.scenario.files.ridge import RIDGE, write_ridge

MM = 1 / 25.4


def played(path):
    """As a game holds it, with every default filled in."""
    return Session.start(read_scenario(path)).position.scenario


def comments(text):
    return [line[line.index("# ") :] for line in text.split("\n") if "# " in line]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_saving_an_unchanged_game_changes_nothing(tmp_path, newline):
    path = write_ridge(tmp_path, newline=newline)
    before = path.read_bytes()
    assert save_scenario(played(path), path) == []
    assert path.read_bytes() == before


def test_only_the_changed_values_change_and_they_keep_their_units(tmp_path):
    path = write_ridge(tmp_path)
    game = forces.set_base(
        replace(played(path), size=(96, 48)), ["Panther 1"], Base(30 * MM, 2 * 25.4 * MM, False)
    )
    game = setting.set_options(game, "lightning-war", {"contact": 10 * MM})
    save_scenario(pieces.change(game, ["Jäger"], pose=Pose(12, 30.5, 90), hidden=True), path)
    assert path.read_text(encoding="utf-8") == (
        RIDGE.replace('["6ft", "4ft"]', '["8ft", "4ft"]')
        .replace('["25mm", "40mm"]', '["30mm", "50.8mm"]')
        .replace('"6mm"', '"10mm"')
        .replace("heading = 45\n", "heading = 90\nhidden = true\n")
    )


def test_comments_outlast_pieces_that_come_and_go(tmp_path):
    path = write_ridge(tmp_path)
    game = forces.add_like(pieces.remove(played(path), ["Ridge"]), "Jäger", 2)
    save_scenario(pieces.rename(game, "Panther 1", "Old Faithful"), path)
    text = path.read_text(encoding="utf-8")
    assert comments(text) == comments(RIDGE)
    assert '# Waits at the crossroads.\n[[unit]]\nname = "Jäger"\n' in text
    assert {"Old Faithful", "Jäger 2", "Jäger 3"} < {unit.name for unit in read_scenario(path).units}


def test_units_written_one_to_a_line_stay_so(tmp_path):
    (path := tmp_path / "lines.toml").write_text(
        """unit = [
  # Blue
  { name = "A", side = "Blue", type = "gun", at = [1, 2] },  # dug in
  { name = "B", side = "Blue", type = "gun" },
  # Red
  { name = "C", side = "Red", type = "gun" },
]
"""
    )
    game = forces.add_like(pieces.remove(pieces.change(played(path), ["A"], hidden=True), ["B"]), "C", 1)
    save_scenario(game, path)
    assert path.read_text().startswith(
        """unit = [
  # Blue
  { name = "A", side = "Blue", type = "gun", at = [1, 2], hidden = true },  # dug in
  # Red
  { name = "C", side = "Red", type = "gun" },
  { name = "C 2", side = "Red", type = "gun" },
]
"""
    )


@pytest.mark.parametrize(
    "edit",
    [lambda game: pieces.change(game, ["T-34 1"], turret=90.0), lambda game: pieces.remove(game, ["T-34 1"])],
)
def test_a_changed_rosters_units_are_neither_lost_nor_doubled(tmp_path, edit):
    path = write_ridge(tmp_path)
    roster, game = (tmp_path / "soviet.csv").read_bytes(), edit(played(path))
    (note,) = save_scenario(game, path)
    assert "soviet.csv" in note
    assert nearly_equal(
        [asdict(unit) for unit in read_scenario(path).units], [asdict(unit) for unit in game.units]
    )
    assert (tmp_path / "soviet.csv").read_bytes() == roster


def test_saving_in_another_folder_still_finds_the_roster_and_lens(tmp_path):
    source, path = write_ridge(tmp_path), tmp_path / "élsewhere" / "copy.toml"
    path.parent.mkdir()
    save_scenario(played(source), path, source)
    assert read_scenario(path) == read_scenario(source)
    assert comments(path.read_text(encoding="utf-8")) == comments(RIDGE)


@pytest.mark.parametrize(
    "source", [path for path in SAMPLES.glob("*.toml") if "." not in path.stem], ids=lambda path: path.stem
)
def test_a_sample_can_be_saved_as_the_users_own(tmp_path, source):
    save_scenario(played(source), path := tmp_path / "mine.toml", source)
    mine, sample = read_scenario(path), read_scenario(source)
    assert replace(mine, rules=sample.rules) == sample
    assert comments(path.read_text(encoding="utf-8")) == comments(source.read_text(encoding="utf-8"))


def test_where_the_camera_sees_a_unit_is_saved_only_when_asked(tmp_path):
    path = write_ridge(tmp_path)
    session = Session.start(read_scenario(path))
    session.observe([Fix("Panther 1", Pose(20, 10, 30), 0.05)])
    save_scenario(session.position.scenario, path)
    assert read_scenario(path).units[0].pose is None
    save_scenario(session.position.scenario, path, places=True)
    assert read_scenario(path).units[0].pose == Pose(20, 10, 30)


def test_a_file_that_no_longer_reads_is_kept_aside(tmp_path):
    path = write_ridge(tmp_path)
    game = played(path)
    path.write_text("half [ edited")
    (note,) = save_scenario(game, path)
    assert (tmp_path / note.split()[-1].rstrip(".")).read_text() == "half [ edited"
    assert len(read_scenario(path).units) == 5


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    path = write_ridge(tmp_path)
    game = replace(played(path), name="Changed")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Problem, match="No space left"):
        save_scenario(game, path)
    assert path.read_text(encoding="utf-8") == RIDGE
    assert {file.name for file in tmp_path.iterdir() if file.is_file()} == {"ridge.toml", "soviet.csv"}


names = st.text("Aé\"'\\#[]=,;“<&1", min_size=1, max_size=6)
sizes = st.floats(0.1, 5)
places = st.builds(Pose, st.floats(0, 72), st.floats(0, 48), st.floats(0, 360))
units = st.builds(
    Unit,
    id=st.just(""),
    name=names,
    side=st.sampled_from(["German", "Soviet", "Free French"]),
    type=st.sampled_from(["gun", "infantry"]),
    base=st.builds(Base, sizes, sizes, st.just(False)) | sizes.map(lambda size: Base(size, size)),
    mount=st.none() | st.builds(Mount, st.just(0), sizes, sizes, st.tuples(sizes, sizes)),
    pose=st.none() | places,
    elevation=st.none() | sizes,
    status=st.frozensets(st.sampled_from(["moving", "firing"])),
    detachment=st.just("") | names,
    hidden=st.booleans(),
    keys=st.dictionaries(st.just("observation"), st.integers(1, 9)),
    extra=st.dictionaries(
        names,
        names | st.booleans() | st.lists(st.dictionaries(names, sizes, max_size=1), max_size=2),
        max_size=2,
    ),
)


@given(
    st.lists(units, max_size=3),
    st.sets(st.sampled_from(["Jäger", "Ridge", "T-34 1", "Panther 1"])),
    places,
    sizes,
    st.booleans(),
)
def test_any_edited_game_reads_back_as_it_was_saved(newcomers, removed, place, tag_size, afresh):
    with tempfile.TemporaryDirectory() as folder:
        path = write_ridge(Path(folder))
        game = pieces.remove(played(path), removed)
        game = forces.import_units(
            game, [replace(unit, id=str(index)) for index, unit in enumerate(newcomers)]
        )
        game = terrain.add_terrain(
            game, "smoke", terrain.stock_outline("Oval", (3, 2), place), keys={"smoke": "light"}
        )
        corners = ((0.1, 0.9), (0.912345, 0.9), (0.9, 0.1), (0.1, 0.1))
        game = replace(game, tag_size=tag_size, cameras=(Camera("1", corners=corners), Camera(height=60)))
        if afresh:
            path.unlink()
        notes = save_scenario(game, path)
        found = played(path)
        assert not any(".bak" in note for note in notes)

    def plain(scenario):
        by_id = {unit.id: asdict(replace(unit, state="placed")) for unit in scenario.units}
        return asdict(scenario) | {"units": by_id, "sides": {side.name: side for side in scenario.sides}}

    assert nearly_equal(plain(found), plain(game))
