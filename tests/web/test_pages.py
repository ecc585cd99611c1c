"""What a phone and the public screen are sent, checked against the rules and known geometry."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tabletop_ar.game.record.actor import REFEREE
from tabletop_ar.live.host.requests import Command
from tabletop_ar.presenters.phone.news import MOST_ITEMS, news_items
from tabletop_ar.table.pose import Pose
from tabletop_ar.web.map_json import projection_for
from tabletop_ar.web.messages import Viewport
from tests.game.games import ambush, scenario, see, unit
from tests.overlay.test_projection import overhead
from tests.web.phones import seated, served

VIEWPORT = {"width": 360, "height": 240, "centre": [36, 24], "scale": 5}


def parts(phone, turns=0, public=False, **attention):
    asked = {"viewport": VIEWPORT | {"turns": turns}, "attention": attention, "public": public}
    return {name: part for name, (_, part) in phone.ask("/api/watch", asked).json.items()}


def do(host, action, **arguments):
    assert host.submit(REFEREE, Command(action, arguments)).result().accepted


def labels(page):
    return [text[0] for text in page["map"]["texts"]]


@pytest.mark.parametrize(
    ("turns", "edge", "on_the_right"),
    [(0, (36, 0), (46, 24)), (1, (60, 24), (36, 34)), (2, (36, 48), (26, 24)), (3, (12, 24), (36, 14))],
)
def test_the_chosen_edge_is_at_the_bottom_and_nothing_is_mirrored(turns, edge, on_the_right):
    projection = projection_for(Viewport(**VIEWPORT, turns=turns), (72, 48))
    assert projection.screen_from_table([edge, on_the_right]).tolist() == [[180, 240], [230, 120]]


def test_a_sides_edge_is_where_it_began_however_far_it_has_come():
    with served(scenario(unit("A", "Red", (40, 45)), unit("B", "Blue", (4, 20)))) as (host, server):
        do(host, "move", unit="A", to=(40, 2))
        assert [parts(seated(server, side))["game"]["edge"] for side in ("Red", "Blue")] == [2, 3]


def test_a_forward_ambush_does_not_turn_the_map_of_an_army_that_is_not_yet_seen():
    army = [replace(unit(name, "Red", (0, 0)), pose=None, state="missing") for name in ("A", "B")]
    with served(scenario(*army, unit("Gun", "Red", (40, 45), hidden=True))) as (_, server):
        assert parts(seated(server, "Red"))["game"]["edge"] == 0


def test_a_phone_is_told_that_the_game_is_over():
    with served(scenario(unit("A", "Red", (40, 45)), unit("B", "Blue", (4, 20)))) as (host, server):
        red = seated(server, "Red")
        assert not parts(red)["game"]["over"]
        do(host, "end-game")
        assert parts(red)["game"]["over"]


def test_a_spotted_ambush_is_measured_from_the_edges_as_its_player_sees_them():
    with served(ambush(pose=Pose(50, 10, 180))) as (host, server):
        blue, red = seated(server, "Blue"), seated(server, "Red")
        do(host, "pre-measuring", allowed=False)
        assert parts(blue)["game"]["placements"] == []
        do(host, "move", unit="Tank", to=(45, 10))
        assert [parts(blue, turns)["game"]["placements"][0]["text"] for turns in (0, 1, 2)] == [
            "Put its centre 10 in from your edge and 22 in from the right edge, facing 9 o'clock.",
            "Put its centre 10 in from the left edge and 22 in from your edge, facing 12 o'clock.",
            "Put its centre 10 in from the far edge and 22 in from the left edge, facing 3 o'clock.",
        ]
        assert {"10 in", "22 in"} <= {*labels(parts(blue))}
        assert parts(red)["game"]["placements"] == []
        blue.act("reveal", unit="Gun")
        assert parts(blue)["game"]["placements"] == []


def test_what_if_rules_from_the_new_place_and_changes_nothing():
    with served(scenario(unit("Tank", "Red", (10, 10)), unit("Foe", "Blue", (60, 10)))) as (host, server):
        red = seated(server, "Red")
        here, there = (
            parts(red, selected=["Tank"], trial=trial)["selection"] for trial in (None, {"to": [45, 10]})
        )
        assert [each["card"]["sightings"][0]["spotted"] for each in (here, there)] == [False, True]
        assert "14\u00a0in" in there["card"]["sightings"][0]["note"]
        assert len(host.history.entries) == 1
        assert red.act("move", **there["move"]).json["accepted"] and red.units()["Tank"]["x"] == 45
        see(host.cameras._session, "Tank", 45, 10)
        followed = parts(red, selected=["Tank"], trial={"to": [50, 10]})["selection"]
        assert (followed["movable"], followed["mayTry"], followed["move"]) == (False, True, None)


@pytest.mark.parametrize("rules", [("lightning-war",), ("lightning-war", "rangefinding")])
def test_no_aid_gives_a_range_that_the_side_may_not_know(rules):
    aids = {"selected": ["Tank"], "rings": "17", "ruler": ["Tank", [33.5, 40]], "trial": {"to": [10, 29]}}
    with served(replace(ambush(), rules=rules)) as (host, server):
        red = seated(server, "Red")
        if "rangefinding" not in rules:
            assert {"17 in", "What if: 11 in"} <= {*labels(parts(red, **aids))}
            assert parts(red, ruler=aids["ruler"])["selection"]["ruler"].startswith("23 in")
            do(host, "pre-measuring", allowed=False)
        page = parts(red, **aids)
        assert not page["game"]["mayPlan"] and not any(map(str.isdigit, page["selection"]["ruler"]))
        assert not [text for text in labels(page) if text == "17 in" or text.startswith("What if")]


def test_a_detachment_is_deployed_listed_and_offered_as_one():
    guns = [unit(f"Gun {n}", "Blue", None, "gun", hidden=True, detachment="Battery") for n in (1, 2, 3)]
    with served(scenario(unit("Tank", "Red", (10, 10)), *guns)) as (_, server):
        blue = seated(server, "Blue")
        (battery,) = parts(blue)["forces"][0]["lines"]
        assert battery["name"] == "Battery" and "to deploy" in battery["note"]
        blue.act(
            "move", **parts(blue, 2, selected=battery["units"], trial={"to": [60, 20]})["selection"]["move"]
        )
        placed = [each for each in blue.units().values() if each["side"] == "Blue"]
        assert np.mean([(each["x"], each["y"], each["heading"]) for each in placed], axis=0).tolist() == [
            60,
            20,
            270,
        ]
        form = blue.ask("/api/form", {"action": "fire", "attention": {"selected": battery["units"]}}).json
        firer, target = form["fields"]
        assert firer["value"] == battery["units"] and {each["group"] for each in firer["options"]} == {
            "Yours"
        }
        assert [each["value"] for each in target["options"]] == ["Tank"]


def test_a_player_hears_what_the_referee_decided():
    with served(ambush()) as (host, server):
        server.set_needs_approval(True)
        blue = seated(server, "Blue")
        blue.act("move", unit="Gun", to=[53, 14])
        assert parts(blue)["game"]["waiting"] == ["Move: Gun, to 53.0 × 14.0"]
        host.decide(host._waiting[0], approve=False).result()
        blue.act("status", unit="Gun", status="foxholes", on=False)
        game = parts(blue)["game"]
        assert game["waiting"] == ["Gun: not foxholes"]
        assert [each["accepted"] for each in game["decided"]] == [False]


def test_a_turn_of_moves_does_not_bury_the_news():
    log = ["Turn 1: Observation. Red spots Foe.", "Turn 1: Fire.", "Turn 2: Movement."]
    items = news_items([*log, *["3 of 1. Company move 2.5 in. Tank turns 30°."] * 1000])
    assert len(items) == MOST_ITEMS + 3
    assert [(item.kind, item.text) for item in items if item.kind != "routine"] == [
        ("heading", "Turn 2: Movement"),
        ("heading", "Turn 1: Observation"),
        ("news", "Red spots Foe."),
    ]


def test_the_picture_is_only_for_public_screens_and_shows_nothing_beside_the_table():
    camera = overhead()
    pixels = np.full((*camera.size[::-1], 3), (0, 0, 255), np.uint8)
    rim = camera.image_from_table([(-0.2, -0.2, 0), (72.2, -0.2, 0), (72.2, 48.2, 0), (-0.2, 48.2, 0)])
    cv2.fillPoly(pixels, [np.rint(rim).astype(np.int32)], (0, 255, 0))
    with served(ambush()) as (_, server):
        television, red = seated(server, "*"), seated(server, "Red")
        assert television.ask("/api/picture").status == 404
        server.share_picture(lambda: (pixels, camera))
        assert parts(television, public=True)["game"]["picture"] and not parts(red)["game"]["picture"]
        assert red.ask("/api/picture").status == 401
        shown = cv2.imdecode(np.frombuffer(television.ask("/api/picture").body, np.uint8), cv2.IMREAD_COLOR)
        assert shown[..., 2].max() < 40 and shown.shape[1] / shown.shape[0] == pytest.approx(1.5, abs=0.02)
        server.share_picture(None)
        assert television.ask("/api/picture").status == 404
