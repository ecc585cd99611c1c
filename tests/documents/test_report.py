import html
import re
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tabletop_ar.documents.report import write_report
from tabletop_ar.game.record.history import History
from tabletop_ar.game.session import Session
from tabletop_ar.problems import Problem
from tabletop_ar.table.board import Side
from tabletop_ar.vision.registration.stored import registration_data
from tests.game.games import RIDGE, advance_to, ambush, scenario, unit
from tests.overlay.test_projection import overhead

NASTY = '<script>alert("&")</script>'


def photograph(session, shade=90):
    jpeg = cv2.imencode(".jpg", np.full((540, 960, 3), shade, np.uint8))[1].tobytes()
    session.add_photo(jpeg, {"camera": registration_data(overhead())})


def two_turns(folder):
    """The tank drives 5 in; next turn it finds the gun and is lost."""
    with Session.start(ambush(), folder) as session:
        session.act("note", {"text": "The gun lies in wait."})
        advance_to(session, "Movement")
        session.act("move", {"unit": "Tank", "to": (13, 44)})
        photograph(session)
        advance_to(session, "Movement")
        session.act("move", {"unit": "Tank", "to": (45, 10)})
        advance_to(session, "Fire")
        session.act("casualty", {"unit": "Tank"})
        session.act("note", {"text": "A short war.", "public": True})
    return History.open(folder)


@pytest.fixture
def page(tmp_path):
    def written(history, side=None):
        write_report(history, tmp_path / "report.html", side)
        return (tmp_path / "report.html").read_text("utf-8")

    return written


def sections(text):
    """The words under each heading."""
    parts = (part.partition("</h2>") for part in text.split("<h2>")[1:])
    return {title: " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split()) for title, _, body in parts}


def test_each_turn_has_its_moves_photo_sightings_casualties_and_notes(tmp_path, page):
    text = page(two_turns(tmp_path / "game"))
    story, first, second, forces = (found := sections(text)).values()
    assert list(found) == ["The story", "Turn 1", "Turn 2", "Forces"]
    assert "Red loses Tank." in story
    assert "Tank vehicle · lost in turn 2" in forces
    assert "The gun lies in wait." in first and "Tank spots Foe" in first and ">5 in</text>" in text
    assert "Casualties Tank" in second and "Tank spots Gun" in second and "A short war." in second
    assert "Casualties" not in first and "Tank spots Foe" not in second
    assert text.count("<img") == 1
    assert not re.findall(r'(?:src|href)="(?!data:|#)', text), "it needs no other file"


def test_a_sides_report_has_no_photo_private_note_or_unit_before_it_was_found(tmp_path, page):
    text = page(two_turns(tmp_path / "game"), "red")
    assert "<img" not in text and "lies in wait" not in text and "A short war." in text
    assert "Gun" not in sections(text)["Turn 1"]
    assert "Tank spots Gun" in sections(text)["Turn 2"]


def test_what_was_undone_is_left_out(page):
    session = Session.start(ambush())
    advance_to(session, "Fire")
    before = page(session.history)
    session.act("note", {"text": "Oops"})
    session.act("casualty", {"unit": "Foe"})
    session.act("next-phase")
    assert "Turn 2" in sections(page(session.history))
    for _ in range(3):
        session.act("undo")
    assert page(session.history) == before
    session.act("redo")
    assert sections(page(session.history))["Turn 1"].count("Oops") == 1


def test_a_game_without_turns_is_told_in_parts(page):
    session = Session.start(ambush())
    assert list(sections(page(session.history))) == ["The story", "The game", "Forces"]
    for step in range(1, 16):
        session.act("move", {"unit": "Tank", "to": (10 + step, 40)})
    text = page(session.history)
    assert list(sections(text)) == ["The story", "Part 1", "Part 2", "Forces"]
    assert re.findall(r">(\d+) in</text>", text) == ["7", "8"]


def test_markup_in_any_name_stays_text(page):
    game = scenario(unit(NASTY, NASTY, (10, 40), detachment=NASTY), unit("<i>", "Blue", (60, 40)))
    game = replace(game, name=NASTY, sides=(Side(NASTY), Side("Blue")), terrain=(replace(RIDGE, name=NASTY),))
    session = Session.start(game)
    session.act("note", {"text": NASTY, "public": True})
    for side in (None, NASTY):
        text = page(session.history, side)
        assert "<script" not in text and "<i>" not in text
        assert NASTY in sections(text)["Forces"]


def test_a_missing_or_ruined_photo_costs_only_itself(tmp_path, page):
    history = two_turns(tmp_path / "game")
    (photo,) = (tmp_path / "game" / "photos").iterdir()
    photo.write_bytes(b"not a picture")
    assert "<img" not in page(history)
    photo.unlink()
    assert "Turn 2" in sections(page(history))


def test_a_game_with_no_units_has_a_report(page):
    assert "No units took part." in page(Session.start(replace(scenario(), sides=())).history)


def test_an_unknown_side_is_refused(page):
    with pytest.raises(Problem, match="Red"):
        page(Session.start(ambush()).history, "Rde")
