"""Two games that differ only in Blue's secrets must send Red, and the public, the same bytes as often.

Blue's secret units stay east of the ridge and Red's west of it, at least 20 in apart, where a still gun
cannot be spotted. One of them has a clear view of Red's tank.
"""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tabletop_ar.game.record.actor import REFEREE
from tabletop_ar.game.viewer import PUBLIC, Viewer
from tabletop_ar.live.host.requests import Command
from tabletop_ar.table.markings import Objective, Zone
from tests.game.games import scenario, see, unit
from tests.web.phones import seated, served

RULES = [("lightning-war",), ("lightning-war", "air-recon"), ("lightning-war", "rangefinding")]
VIEWPORT = {"width": 390, "height": 400, "centre": [36, 24], "scale": 5.2}


def twin(rules, with_secrets):
    foe = unit("Foe", "Blue", (60, 40), tag=101, detachment="Troop")
    foe = replace(foe, id="Foe-1", name="Plain", known_as="Foe")
    units = [unit("Tank", "Red", (10, 25), move=6), unit("Pak", "Red", (25, 5), "gun", hidden=True), foe]
    zones = [Zone("Start", "Red", ((0, 0), (12, 0), (12, 48), (0, 48)))]
    if with_secrets:
        units[2] = replace(foe, id="Foe-2", name="Olga", move=9, extra={"Plan": "Flank"})
        units.insert(0, unit("Gun", "Blue", (50, 10), "gun", tag=102, hidden=True, detachment="Troop"))
        units.append(unit("Tonk", "Blue", (52, 45), "gun", hidden=True, detachment="Watchers"))
        units.append(unit("Spare", "Blue", None, "gun", hidden=True))
        units.append(unit("Late", "Blue", (66, 4), "gun", hidden=True, arrives=2))
        zones.append(Zone("Flank", "Blue", ((48, 0), (72, 0), (72, 20)), secret=True))
    objectives = (Objective("Farm", (50, 10), 12, points=2), Objective("Mill", (10, 25), 4))
    return replace(scenario(*units, rules=rules), objectives=objectives, zones=tuple(zones))


def step(who, action, **arguments):
    return st.tuples(st.just(who), st.just(action), st.fixed_dictionaries(arguments))


def one_of(*values):
    return st.sampled_from(values)


NAMES = one_of("Tank", "Pak", "Foe", "Gun", "Gon", "Tonk", "Troop", "Watchers", "Spare", "Olga", "Late")
WEST = st.tuples(st.integers(20, 30), st.integers(1, 8))
EAST = st.tuples(st.integers(50, 70), st.integers(1, 20))
STEPS = st.one_of(
    step("referee", "next-phase"),
    step("referee", "next-phase"),
    step("referee", "pre-measuring"),
    step("referee", "move", unit=one_of("Foe"), to=st.tuples(st.integers(58, 70), st.integers(30, 47))),
    step("referee", "approval"),
    step("referee", "decide", approve=st.booleans()),
    step("red", "move", unit=NAMES, to=WEST),
    step("red", "fire", unit=one_of("Tank"), target=NAMES),
    step("red", "location-search", unit=one_of("Pak"), at=EAST),
    step("red", "range-find", observer=one_of("Tank"), target=NAMES, device=one_of("laser")),
    step("red", "status", unit=NAMES, status=one_of("closed", "camouflaged")),
    step("red", "ready"),
    step("secret referee", "move", unit=one_of("Gun", "Spare"), to=EAST),
    step("secret referee", "casualty", unit=one_of("Spare")),
    step("secret referee", "roll"),
    step("secret camera", "Gun"),
    step("secret blue", "move", unit=one_of("Gun"), to=EAST),
    step("secret blue", "status", unit=one_of("Gun", "Tonk"), status=one_of("camouflaged", "foxholes")),
    step("secret blue", "note", text=one_of("Wait for it")),
    step("secret blue", "ready"),
    step("secret blue", "counter", unit=one_of("Gun"), counter=one_of("ammunition")),
)
ATTENTION = st.fixed_dictionaries(
    {
        "selected": st.lists(NAMES, max_size=2),
        "pair": st.none() | st.tuples(one_of("Tank"), NAMES),
        "trial": st.none() | st.fixed_dictionaries({"to": EAST}),
        "ruler": st.lists(NAMES, max_size=2),
        "rings": one_of("", "12"),
    }
)


class Evening:
    """One of the twins being played, with all that Red's phone and the television receive."""

    def __init__(self, stack, rules, with_secrets):
        self.host, self.server = stack.enter_context(served(twin(rules, with_secrets)))
        self.with_secrets, self.received, self.updates = with_secrets, [], []
        self.red, self.blue, self.television = (seated(self.server, side) for side in ("Red", "Blue", "*"))
        self.have = {self.red: {}, self.television: {}}
        self.waiting = ()
        self.subscriptions = [
            self.host.subscribe(Viewer("Red"), lambda _: self.updates.append("Red")),
            self.host.subscribe(PUBLIC, lambda _: self.updates.append("public")),
            self.host.subscribe(Viewer(), lambda update: setattr(self, "waiting", update.waiting)),
        ]
        self.catch_up()

    def take(self, who, action, arguments):
        if who.startswith("secret") and not self.with_secrets:
            return
        if who == "red":
            order = {"action": action, "arguments": arguments}
            self.received += (self.red.ask(path, order) for path in ("/api/preview", "/api/act"))
            self.received.append(self.red.ask("/api/form", {"action": action}))
        elif who == "secret blue":
            self.blue.act(action, **arguments)
        elif who == "secret camera":
            see(self.host.cameras._session, action, 80, 10)  # its model waits beside the table
        elif action == "approval":
            self.server.set_needs_approval(not self.host.needs_approval)
        elif action == "decide":
            for order in self.waiting:
                self.host.decide(order, **arguments).result()
        else:
            if arguments.get("unit") == "Foe":
                arguments = arguments | {"unit": "Olga" if self.with_secrets else "Plain"}
            self.host.submit(REFEREE, Command(action, arguments)).result()
        self.catch_up()

    def look(self, attention):
        for phone, have in self.have.items():
            asked = {"public": phone is self.television, "viewport": VIEWPORT, "attention": attention}
            self.received += (
                answer := phone.ask("/api/watch", asked | {"have": have}),
                phone.ask("/api/view"),
            )
            have |= {name: digest for name, (digest, _) in answer.json.items()}

    def catch_up(self):
        for subscription in self.subscriptions:
            subscription.when_current((done := threading.Event()).set)
            assert done.wait(60)


def play(rules, steps):
    with contextlib.ExitStack() as stack:
        twins = [Evening(stack, rules, with_secrets) for with_secrets in (False, True)]
        for evening in twins:
            for (who, action, arguments), attention in steps:
                evening.take(who, action, arguments)
                evening.look(attention)
    assert all(answer.status < 500 for answer in twins[0].received)
    return [(evening.received, sorted(evening.updates)) for evening in twins]


A_WHOLE_TURN = [
    (each, {"selected": ["Tank"], "trial": {"to": (49, 12)}})
    for each in (
        ("secret blue", "move", {"unit": "Gun", "to": (52, 12)}),
        *[("referee", "next-phase", {})] * 5,
        ("red", "fire", {"unit": "Tank", "target": "Foe"}),
        ("red", "fire", {"unit": "Tank", "target": "Troop"}),
        ("red", "fire", {"unit": "Tank", "target": "Tonk"}),
        ("secret referee", "casualty", {"unit": "Gun"}),
        ("referee", "next-phase", {}),
    )
]


@settings(max_examples=5)
@given(one_of(*RULES), st.lists(st.tuples(STEPS, ATTENTION), min_size=8, max_size=12))
@example(RULES[0], A_WHOLE_TURN)
def test_twin_games_send_the_same_bytes_as_often(rules, steps):
    plain, secretive = play(rules, steps)
    assert plain == secretive


def test_the_comparison_notices_a_secret_that_is_let_out():
    plain, secretive = play(RULES[0], [(("secret referee", "reveal", {"unit": "Gun"}), {})])
    assert all(one != other for one, other in zip(plain[0], secretive[0], strict=True))
    assert len(plain[1]) + 2 == len(secretive[1])


def test_a_waiting_page_is_not_answered_by_a_secret_move(monkeypatch):
    monkeypatch.setattr("tabletop_ar.web.watching.HEARTBEAT_SECONDS", 60)
    with contextlib.ExitStack() as stack, ThreadPoolExecutor() as pool:
        evening = Evening(stack, RULES[0], with_secrets=True)
        evening.look({})
        asked = {"viewport": VIEWPORT, "wait": True, "have": evening.have[evening.red]}
        waiting = pool.submit(evening.red.ask, "/api/watch", asked)
        for to in ((52, 12), (54, 14)):
            evening.take("secret blue", "move", {"unit": "Gun", "to": to})
            evening.blue.ask("/api/watch", {"viewport": VIEWPORT})
        evening.take("referee", "move", {"unit": "Foe", "to": (60, 44)})
        assert waiting.result().json["news"][1][0]["text"] == "Foe moves 4 in."
