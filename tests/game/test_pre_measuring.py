"""With pre-measuring off, nothing that a side is given holds a true length."""

import csv
import io
import json
import re
import shutil
from dataclasses import replace

import pytest

from tabletop_ar import Game
from tabletop_ar.game.record.history import History
from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import last_position_json
from tests.game.games import advance_to, ambush, scenario, unit
from tests.game.test_ambushes import exported
from tests.game.test_off_table import SYSTEMS
from tests.test_released import RELEASE

A_LENGTH = re.compile(r"\d ?(in|cm|m|sq|Short|Medium|Long)\b")


def all_given(history, side):
    return json.dumps([last_position_json(history, side), [each.text for each in history.timeline(side)]])


@pytest.mark.parametrize(("rules", "kind"), SYSTEMS.items())
def test_a_sides_json_log_report_and_spreadsheet_hold_no_length(rules, kind, tmp_path):
    units = (unit("Tank", "Red", (5, 6), kind), unit("Foe", "Blue", (9, 2), kind))
    with Session.start(scenario(*units, rules=(rules,)), tmp_path / "game") as game:
        game.act("next-phase")
        game.act("move", {"unit": "Tank", "to": (5, 2)})
        game.act("undo")
        game.act("redo")
        assert last_position_json(game.history, "Red")["sightings"][0]["range"] == pytest.approx(3)
        game.act("pre-measuring", {"allowed": False})
    game = Session(History.open(tmp_path / "game"), None)
    assert not A_LENGTH.search(all_given(game.history, "Red"))
    (seen,) = last_position_json(game.history, "Red")["sightings"]
    assert seen["range"] is None and "squares" not in seen
    assert not re.search(r"\b[34](\.\d)? (in|cm)\b", exported(game, "Red", tmp_path / "report.html"))
    rows = list(csv.DictReader(io.StringIO(exported(game, "Red", tmp_path / "game.csv"))))
    assert rows and not any(row["moved"] or row["range"] for row in rows)
    assert View(game.position).sightings.get("Tank", "Foe").range == pytest.approx(3)


def test_allowing_it_again_gives_back_the_whole_games_lengths():
    game = Session.start(ambush())
    game.act("pre-measuring")
    game.act("move", {"unit": "Tank", "to": (13, 44)})
    assert game.history.timeline("Red")[-1].text.startswith("Tank moves.")
    game.act("pre-measuring")
    assert game.history.timeline("Red")[-2].text.startswith("Tank moves 5 in.")


def test_names_and_notes_that_look_like_lengths_are_kept():
    game = Session.start(scenario(unit("6 in Howitzer", "Red", (10, 40)), unit("Foe", "Blue", (60, 2))))
    game.act("pre-measuring", {"allowed": False})
    game.act("move", {"unit": "6 in Howitzer", "to": (16, 40)})
    game.act("note", {"text": "The ford is 4 in wide.", "public": True})
    said = [each.text for each in game.history.timeline("Red")[-2:]]
    assert said[0].startswith("6 in Howitzer moves.") and said[1] == "The ford is 4 in wide."
    plain = History()
    for entry in game.history.entries:
        plain.append(replace(entry, lengths=None))
    assert [each.text for each in plain.timeline("Red")[-2:]] == said


def test_a_range_that_the_rules_give_is_still_told():
    game = Session.start(replace(ambush(), rules=("lightning-war", "rangefinding")))
    game.act("pre-measuring", {"allowed": False})
    advance_to(game, "Observation")
    assert game.act("range-find", {"observer": "Tank", "target": "Foe", "device": "laser"}, [1]).success
    assert "exactly 49 in" in game.history.timeline("Red")[-1].text


def test_a_released_records_plain_lines_are_withheld_too(tmp_path):
    with Game(shutil.copytree(RELEASE / "games" / "lightning-war" / "record", tmp_path / "game")) as game:
        side = game.position()["units"][0]["side"]
        assert re.search(r"moves [\d.]+ in", all_given(History.open(tmp_path / "game"), side))
        game.act("pre-measuring", allowed=False)
    assert not A_LENGTH.search(all_given(History.open(tmp_path / "game"), side))
