"""The host: one queue, an actor on every entry, seats that command only their own, and quiet subscribers."""

import queue
import random
import threading
from dataclasses import replace

import pytest

from tabletop_ar.game.record.actor import CAMERA, REFEREE, Actor
from tabletop_ar.game.record.history import History
from tabletop_ar.game.session import Session
from tabletop_ar.game.viewer import PUBLIC, Viewer
from tabletop_ar.live.host.host import DECLINED, WAITING, Host
from tabletop_ar.live.host.permissions import NotPermitted
from tabletop_ar.live.host.requests import Command, Edit
from tabletop_ar.problems import Problem
from tests.game.games import ambush, scenario, see, unit

RED, BLUE = Actor.player("Red", "Left seat"), Actor.player("Blue")
PATIENCE = 30


@pytest.fixture
def host(tmp_path):
    with Host.start(ambush(), tmp_path / "game") as host:
        yield host


def do(host, actor, name, **arguments):
    return host.submit(actor, Command(name, arguments)).result(PATIENCE)


class Listener:
    def __init__(self, host, viewer):
        self.updates = []
        self._subscription = host.subscribe(viewer, self.updates.append)
        self.heard()

    def heard(self):
        """The updates since the last call, once every change so far has been delivered."""
        self._subscription.when_current((current := threading.Event()).set)
        assert current.wait(PATIENCE)
        updates, self.updates[:] = list(self.updates), []
        return updates


def test_every_change_passes_through_one_thread_and_is_recorded_with_its_actor(tmp_path):
    session, threads = Session.start(ambush(), tmp_path / "game"), set()
    session.subscribe(lambda *_: threads.add(threading.current_thread()))
    with Host(session) as host:
        do(host, BLUE, "move", unit="gun", to=(52, 10))
        see(host.cameras._session, "Foe", 58, 40)
        do(host, RED, "note", text="Ready", public=True)
        host.submit(REFEREE, Edit(lambda game: replace(game, name="Renamed"), "Renamed."))
    entries = History.open(tmp_path / "game").entries[1:]
    assert [entry.actor for entry in entries] == [BLUE, CAMERA, RED, REFEREE]
    assert not entries[2].told.get("Blue")
    assert len(threads) == 1 and threading.current_thread() not in threads
    with pytest.raises(Problem, match="closed"):
        do(host, REFEREE, "next-phase")


def test_the_host_does_not_hand_out_its_session(host):
    public = [getattr(host, name) for name in dir(host) if not name.startswith("_")]
    assert not any(isinstance(value, Session) for value in public)


@pytest.mark.parametrize(
    "action",
    [
        Command("move", {"unit": "Foe", "to": (1, 1)}),
        Command("move", {"unit": "Ridge", "to": (1, 1)}),
        Command("move", {"unit": "Tank", "Unit": "Foe", "to": (1, 1)}),
        Command("status", {"unit": "Tank,Foe", "status": "moving"}),
        Command("status", {"unit": ["Tank", "Gun"], "status": "moving"}),
        Command("fire", {"unit": "Foe", "target": "Tank"}),
        Command("fire", {"unit": "Tank", "target": "Foe"}, dice=(6,)),
        Command("casualty", {"unit": "Tank"}),
        Command("overrule", {"observer": "Tank", "target": "Foe", "spotted": True}),
        Command("next-phase"),
        Command("undo"),
        Edit(lambda game: replace(game, units=()), "All gone."),
    ],
    ids=str,
)
def test_a_seat_commands_only_its_own_units(host, action):
    with pytest.raises(NotPermitted):
        host.submit(RED, action).result(PATIENCE)
    assert len(host.history.entries) == 1


def test_a_seat_acts_only_for_its_own_side_and_leaves_the_referee_its_decisions():
    with Host.start(scenario(*ambush().units, rules=("lightning-war", "air-recon"))) as host:
        with pytest.raises(NotPermitted, match="no other side"):
            do(host, RED, "air-assign", side="Blue")
        offered = {action.name for action in host.actions(RED)}
        assert "air-assign" in offered and "staff-orders" not in offered


def test_a_seat_cannot_move_what_the_camera_follows(host):
    see(host.cameras._session, "Tank", 10, 40)
    with pytest.raises(NotPermitted, match="Move its model"):
        do(host, RED, "move", unit="Tank", to=(12, 40))


def test_a_refusal_is_the_same_whether_or_not_the_hidden_unit_exists(host):
    with Host.start(scenario(*ambush().units[:2])) as twin:
        for name, arguments in [("move", {"unit": "Gun"}), ("fire", {"unit": "Tank", "target": "Gun"})]:
            command = Command(name, arguments)
            ours, theirs = (str(each.submit(RED, command).exception(PATIENCE)) for each in (host, twin))
            assert ours == theirs and "Gun" in ours


def test_orders_wait_for_approval_when_the_referee_asks(host):
    host.needs_approval = True
    referee, red, blue = (Listener(host, viewer) for viewer in (Viewer(), Viewer("Red"), Viewer("Blue")))
    assert [do(host, BLUE, "move", unit="Gun", to=(x, 10)) for x in (52, 54)] == [WAITING] * 2
    first, second = referee.heard()[-1].waiting
    assert (blue.heard()[-1].waiting, red.heard(), len(host.history.entries)) == ((first, second), [], 1)
    host.decide(first, approve=True)
    assert host.decide(second, approve=False).result(PATIENCE) == second.answer.result() == DECLINED
    assert first.answer.result().accepted and host.position.pieces["Gun"].pose.x == 52
    assert (host.history.entries[-1].actor, blue.heard()[-1].waiting) == (BLUE, ())
    with pytest.raises(Problem, match="already"):
        host.decide(second, approve=True).result(PATIENCE)


def test_a_side_is_woken_only_when_its_own_view_changes(host):
    red, public, blue = (Listener(host, viewer) for viewer in (Viewer("Red"), PUBLIC, Viewer("Blue")))
    chance = random.Random(1)
    for _ in range(8):
        do(host, BLUE, "move", unit="Gun", to=(chance.uniform(45, 60), chance.uniform(2, 12)))
        do(host, BLUE, "status", unit="Gun", status=chance.choice(["moving", "camouflaged"]))
        do(host, REFEREE, "note", text="Private")
        do(host, REFEREE, "undo")
        assert (red.heard(), public.heard(), bool(blue.heard())) == ([], [], True)
    do(host, BLUE, "move", unit="Foe", to=(58, 40))
    (update,) = red.heard()
    assert (update.view.board.by_id["Foe"].pose.x, update.position) == (58, None)
    assert "Gun" not in update.view.board.by_id
    do(host, REFEREE, "note", text="Night falls.", public=True)
    assert [update.log[-1] for update in red.heard()] == ["Night falls."]


def test_a_side_hears_nothing_of_hidden_units_being_built():
    with Host.start(scenario()) as host:
        host.submit(REFEREE, Edit(lambda _: scenario(unit("Tank", "Red", (10, 40))), "Red.")).result()
        red = Listener(host, Viewer("Red"))
        gun = unit("Gun", "Blue", (50, 10), "gun", hidden=True)
        host.submit(REFEREE, Edit(lambda game: replace(game, units=(*game.units, gun)), "Blue.")).result()
        assert red.heard() == []


def test_a_stuck_or_broken_subscriber_delays_nobody_and_catches_up(host):
    places, released = queue.SimpleQueue(), threading.Event()

    def stuck(update):
        places.put(update.view.board.by_id["Tank"].pose.x)
        released.wait()

    host.subscribe(Viewer("Red"), stuck)
    host.subscribe(Viewer("Red"), lambda _: 1 / 0, failed=lambda _: None)
    assert places.get(timeout=PATIENCE) == 10
    other = Listener(host, Viewer("Red"))
    for x in range(11, 21):
        do(host, REFEREE, "move", unit="Tank", to=(x, 40))
    assert other.heard()[-1].view.board.by_id["Tank"].pose.x == 20
    released.set()
    assert places.get(timeout=PATIENCE) == 20


def test_a_log_replaced_between_moves_is_noticed_unasked(tmp_path, monkeypatch):
    monkeypatch.setattr("tabletop_ar.live.host.change_queue._IDLE_SECONDS", 0.01)
    with Host.start(ambush(), tmp_path / "game") as host:
        (tmp_path / "game" / "game.jsonl").write_bytes(b"")
        for _ in range(PATIENCE * 100):
            if host.failure or threading.Event().wait(0.01):
                break
        assert host.in_conflict
