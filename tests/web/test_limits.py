"""What the server refuses, and that no phone can hold up the game."""

import json
import socket

import pytest

from tabletop_ar.game.record.actor import REFEREE
from tabletop_ar.live.host.requests import Command
from tabletop_ar.network.guards import Refused
from tabletop_ar.web.messages import MOST_BYTES
from tabletop_ar.web.rate_limit import RateLimit
from tests.game.games import ambush
from tests.web.phones import Phone, seated, served


@pytest.fixture(scope="module")
def game():
    with served(ambush()) as (host, server):
        yield host, server, seated(server, "Red")


def order(action, **arguments):
    return json.dumps({"action": action, "arguments": arguments}).encode()


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (order("move", unit="Foe", to=[1, 1]), 403),
        (order("move", unit=["Tank", "Foe"], to=[1, 1]), 403),
        (order("move", unit="Ridge", to=[1, 1]), 403),
        (order("fire", unit="Foe", target="Tank"), 403),
        (order("ready", side="Blue"), 403),
        *((order(action), 403) for action in ("undo", "next-phase", "pre-measuring", "casualty", "roll")),
        (b'{"action": "fire", "arguments": {"unit": "Tank", "target": "Foe"}, "dice": [6]}', 403),
        (order("fire", unit="Tank", target="Gun"), 400),
        (order("move", unit="Tank", to="there"), 400),
        (order("move", unit="Tank", to=[float("nan"), 1]), 400),
        (order("move", unit="Tank", to={"x": 1}), 400),
        (order("move", unit="Tank", heading=10**400), 400),
        (order("note", text="x" * 1001), 400),
        (order("note", text="\ud800"), 400),
        (order("note", text="x" * MOST_BYTES), 413),
        *((body, 400) for body in (b"", b"[]", b"\xff", b"[" * 9000, b'{"action": 1}')),
    ],
    ids=lambda value: repr(value)[:60],
)
def test_a_bad_order_is_refused_in_words_and_changes_nothing(game, body, status):
    host, _, phone = game
    answer = phone.ask("/api/act", body)
    assert (answer.status, len(host.history.entries)) == (status, 1)
    assert answer.json["error"]


@pytest.mark.parametrize("header", [{"Host": "rebound.example"}, {"Origin": "http://other.example"}])
def test_other_websites_are_refused(game, header):
    _, server, phone = game
    assert phone.ask("/api/view", **header).status == 403
    assert phone.ask("/api/act", order("ready"), **header).status == 403
    token = server.links("Blue")[0].partition("#")[2]
    assert Phone(server.urls[0]).ask("/api/join", {"token": token}, **header).status == 403


def test_a_page_may_ask_about_anything_without_harm(game):
    phone = game[2]
    viewport = {"width": 4000, "height": 40, "centre": [-9999, 9999], "scale": 400, "turns": 3}
    attention = {
        "selected": ["Tank", "Nobody"],
        "pair": ["Foe", "Tank"],
        "trial": {"to": [9999, -9999]},
        "ruler": ["Nobody", [3, 3]],
        "rings": "far",
    }
    selection = phone.ask("/api/watch", {"viewport": viewport, "attention": attention}).json["selection"][1]
    assert (selection["units"], selection["ruler"]) == (["Tank"], "") and selection["ringsProblem"]
    assert phone.ask("/api/watch", {"viewport": viewport | {"width": 10**6}}).status == 400


def test_the_rate_limit_allows_a_burst_then_a_steady_rate_for_each_asker():
    now = [0.0]
    limit = RateLimit(3, 2, lambda: now[0])
    for wait, allowed in ((0, 3), (1, 2), (100, 3)):
        now[0] += wait
        for _ in range(allowed):
            limit.spend("Ann")
        with pytest.raises(Refused, match="too many"):
            limit.spend("Ann")
        limit.spend("Bob")


def test_a_flood_is_refused_and_costs_the_other_side_nothing():
    with served(ambush()) as (_, server):
        red, stranger = seated(server, "Red"), Phone(server.urls[0])
        assert any(red.act("nothing").status == 429 for _ in range(2000))
        assert any(stranger.join("#guess").status == 429 for _ in range(2000))
        assert seated(server, "Blue").act("ready").json["accepted"]


def test_phones_that_stall_hold_up_nobody():
    with served(ambush()) as (host, server):
        red = seated(server, "Red")
        (name, cookie), address = next(iter(red.cookies.items())), ("127.0.0.1", red.port)
        head = f"HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: {name}={cookie.value}\r\n"
        with socket.create_connection(address) as half_sent, socket.create_connection(address) as deaf:
            half_sent.sendall(f"POST /api/act {head}Content-Length: 99\r\n\r\n{{".encode())
            deaf.sendall(f"GET /api/view {head}\r\n".encode() * 20)
            assert host.submit(REFEREE, Command("move", {"unit": "Foe", "to": (61, 41)})).result(30).accepted
            assert red.act("ready").json["accepted"] and red.units()["Foe"]["x"] == 61
