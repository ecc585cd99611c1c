"""Links, seats and their file."""

import json
import shutil
from pathlib import Path

import pytest

from tabletop_ar.game.record.actor import REFEREE, Actor
from tabletop_ar.game.session import Session
from tabletop_ar.live.host.host import Host
from tabletop_ar.live.host.requests import Command
from tabletop_ar.web import seats
from tabletop_ar.web.server import PlayerServer
from tests.game.games import ambush
from tests.web.phones import Phone, seated, served

FIXTURE = Path(__file__).parents[1] / "fixtures" / "seats-1.json"


def test_a_link_works_once_and_the_next_takes_its_place():
    with served(ambush()) as (_, server):
        for side in ("Blue", "*"):
            link = server.links(side)[0]
            first, second = Phone(link), Phone(link)
            assert first.join(link).status == 200
            assert second.join(link).status == 403 and second.ask("/api/view").status == 401
            assert first.join(link).status == 409 and first.ask("/api/view").status == 200
            assert second.join(server.links(side)[0]).status == 200


def test_a_seat_learns_nothing_and_does_nothing_until_it_is_admitted():
    with served(ambush(), admits_all=False) as (host, server):
        phone = seated(server, "Blue")
        assert list(phone.ask("/api/watch", {}).json) == ["seat"]
        for path in ("/api/act", "/api/preview", "/api/form"):
            assert phone.ask(path, {"action": "reveal", "arguments": {"unit": "Gun"}}).status == 403
        assert phone.ask("/api/view").status == 403
        assert phone.ask("/api/name", {"name": "Ann\nTurn 9"}).status == 200
        assert phone.ask("/api/name", {"name": "Bob"}).status == 409
        server.book.change(server.book.seats[0], admitted=True)
        assert phone.act("reveal", unit="Gun").json["accepted"]
        assert host.history.entries[-1].actor == Actor.player("Blue", "Ann Turn 9")


def test_a_resumed_game_keeps_its_seats_port_and_approval_but_no_secret(tmp_path):
    folder = tmp_path / "game"
    with served(ambush(), folder) as (_, server):
        link, unused = server.links("Blue")[0], server.links("Red")[0]
        phone = Phone(link)
        phone.join(link, name="Ann")
        server.set_needs_approval(True)
    stored = b"".join(file.read_bytes() for file in folder.iterdir() if file.is_file()).decode()
    (cookie,) = phone.cookies.values()
    assert cookie["httponly"] and cookie["samesite"] == "Strict"
    assert not any(secret.rpartition("#")[2] in stored for secret in (cookie.value, link, unused))
    with Host.resume(folder) as host, PlayerServer(host, "127.0.0.1"):
        assert phone.act("move", unit="Gun", to=[51, 10]).json["waiting"]
        assert Phone(link).join(link).status == Phone(link).join(unused).status == 403


def test_the_first_format_still_opens(tmp_path):
    Session.start(ambush(), tmp_path / "game").close()
    shutil.copy(FIXTURE, tmp_path / "game" / "seats.json")
    with served(None, tmp_path / "game") as (_, server):
        phone = Phone(server.urls[0])
        phone.cookies["seat-0a1b2c3d"] = "key-of-ann"
        assert phone.ask("/api/view").json["side"] == "Blue"
        assert [(seat.name, seat.admitted) for seat in server.book.seats] == [("Ann", True), ("Bob", False)]


@pytest.mark.parametrize("content", [b"", b"\xff{", b'{"format": 2, "seats": []}', b'{"seats": [1]}'])
def test_a_damaged_file_is_kept_and_the_players_join_again(tmp_path, content):
    Session.start(ambush(), tmp_path / "game").close()
    (tmp_path / "game" / "seats.json").write_bytes(content)
    with served(None, tmp_path / "game") as (_, server):
        assert "must join again" in server.book.warning
        assert "Tank" in seated(server, "Red").units()
    assert (tmp_path / "game" / "seats (2).json").read_bytes() == content


def test_seats_follow_the_record_to_another_folder(tmp_path):
    with served(ambush(), tmp_path / "game") as (host, server):
        seated(server, "Red", "Ann")
        host.record_in(tmp_path / "other").result()
    assert json.loads((tmp_path / "other" / "seats.json").read_text())["seats"][0]["name"] == "Ann"


def test_a_public_screen_only_watches_even_in_a_browser_that_has_a_seat():
    with served(ambush()) as (host, server):
        television = seated(server, "*")
        assert television.act("note", text="hello").status == 403
        assert television.ask("/api/watch", {}).status == 401
        television.join(server.links("Blue")[0])
        host.submit(REFEREE, Command("move", {"unit": "Gun", "to": (52, 10)})).result()
        asked = {"attention": {"selected": ["Gun"]}}
        assert b"Gun" in television.ask("/api/watch", asked).body
        assert b"Gun" not in television.ask("/api/watch", asked | {"public": True}).body


def test_a_side_has_only_so_many_seats(monkeypatch):
    monkeypatch.setattr(seats, "MOST_SEATS_A_SIDE", 1)
    with served(ambush()) as (_, server):
        seated(server, "Red")
        status, words = Phone(server.urls[0]).join(server.links("Red")[0]).error
        assert status == 403 and "no seats left" in words
        seated(server, "Blue")
