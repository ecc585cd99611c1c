"""Twin games that differ only in private names and ids must give the enemy and the public the same output."""

import json
import random
from dataclasses import replace

import pytest

from tabletop_ar.documents.exports import BRIEFING, REPORT, SPREADSHEET
from tabletop_ar.documents.progress import no_progress
from tabletop_ar.game.knowledge.known import position_known_to
from tabletop_ar.game.record.actor import Actor
from tabletop_ar.game.record.history import History
from tabletop_ar.game.session import Session
from tabletop_ar.game.viewer import PUBLIC
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import last_position_json, outcome_json
from tabletop_ar.problems import Problem
from tabletop_ar.rules.registry import load_rules
from tests.game.games import advance_to, ambush, scenario, see, unit

RED = Actor.player("Red", "Ann")
RULES = [
    ("lightning-war", "air-recon", "rangefinding"),
    ("line-of-sight", "rangefinding"),
    ("portable-wargame",),
    ("song-of-drums-and-shakos",),
]
# (id, name) for each part. The two sets sort in opposite orders, and either side of the other units.
FIRST = {"gun": ("Aardvark",) * 2, "tiger": ("b-1", "Bison"), "held": ("Camel",) * 2, "blind": ("Dingo",) * 2}
SECOND = {"gun": ("z-9", "Zebra"), "tiger": ("Yak",) * 2, "held": ("Xerus",) * 2, "blind": ("w-2", "Wombat")}


def game(rules, names, known_as=True):
    kind = (load_rules(rules).unit_types or ("unit",))[0]

    def secret(part, public, at, **more):
        made = unit(names[part][1], "Blue", at, **{"kind": kind, **more})
        return replace(made, id=names[part][0], known_as=public * known_as)

    units = (
        unit("Tank", "Red", (22.5, 37.5), kind, tag=100),
        unit("Scout", "Red", (28.5, 34.5), kind),
        unit("Foe", "Blue", (31.5, 43.5), kind, detachment="Troop"),
        secret("gun", "a gun", (46.5, 10.5), hidden=True, tag=102, detachment="Troop"),
        secret("tiger", "a gun", (25.5, 40.5), tag=103, detachment="Troop"),
        secret("held", "a truck", None, hidden=True),
        secret("blind", "a marker", (55.5, 4.5), kind="blind", holds=(names["held"][0],)),
    )
    return Session.start(scenario(*units, rules=rules), seed=7)


def play(session, names, seed, steps=45):
    """Play at random, and yield all that Red and the public are given."""
    chance = random.Random(seed)
    blue = ["Foe", *(key for key, _ in names.values())]

    def anywhere():
        return chance.choice([(25.5, 34.5), (28.5, 40.5), (46.5, 10.5), (49.5, 4.5), (22.5, 43.5), (-3, 5)])

    def answer(call, action, arguments):
        try:
            return outcome_json(call(action, arguments, actor=RED), session.position)
        except Problem as problem:
            return problem.lines

    for _ in range(steps):
        one, red = chance.choice(blue), chance.choice(["Tank", "Scout"])
        known = [each.id for each in View(session.position, "Red").board.units if each.side == "Blue"]
        aim = chance.choice([*known, "a gun", "Aardvark", "Zebr", "b-1", "Yak"])
        referee, player = chance.choice(
            [
                (("next-phase", {}), None),
                (("next-phase", {}), None),
                (("move", {"unit": one, "to": anywhere()}), ("move", {"unit": "Scout", "to": anywhere()})),
                (("camera", blue[1 + chance.randrange(2)]), None),
                (("fire", {"unit": one, "target": red}), ("fire", {"unit": red, "target": aim})),
                (("fire", {"unit": red, "target": one}), None),
                (("fire", {"unit": "Troop", "target": red}), None),
                (("fire-result", {"hits": 1, "counters": "pins 1"}), None),
                (("counter", {"unit": one, "counter": "hits"}), ("fire", {"unit": red, "target": aim})),
                ((chance.choice(["casualty", "restore", "restore"]), {"unit": one}), None),
                ((chance.choice(["reveal", "hide"]), {"unit": one}), None),
                (("deploy", {"blind": blue[-1]}), None),
                (
                    ("range-find", {"observer": red, "target": one}),
                    ("range-find", {"observer": red, "target": aim}),
                ),
                (("overrule", {"observer": red, "target": one, "spotted": chance.random() < 0.5}), None),
                ((chance.choice(["undo", "redo"]), {}), None),
                (("edit", one), None),
            ]
        )
        take(session, *referee, anywhere())
        if player:
            yield answer(session.preview, *player)
            yield answer(session.act, *player)
        for who in ("Red", PUBLIC):
            yield last_position_json(session.history, who)
    session.act("end-game")
    for who in ("Red", PUBLIC):
        yield [moment.text for moment in session.history.timeline(who)]
    yield last_position_json(session.history, "Red")
    yield [each.id for each in View(position_known_to(session.position, "Red"), "Red").board.units]


def take(session, action, arguments, place):
    try:
        if action == "camera":
            see(session, arguments, *place)
        elif action == "edit":

            def unhidden(game):
                held = {key for each in game.units for key in each.holds}
                shown = (
                    replace(u, hidden=u.hidden and (u.id != arguments or u.id in held)) for u in game.units
                )
                return replace(game, units=tuple(shown))

            session.edit(unhidden, "Edited.")
        else:
            session.act(action, arguments)
    except Problem:
        pass  # such as an action that these rules lack


def files(session, folder):
    for export in (REPORT, SPREADSHEET, BRIEFING):
        export.write(session.history, path := folder / f"out{export.suffixes[0]}", "Red", "in", no_progress)
        yield path.read_text(encoding="utf-8")


@pytest.mark.parametrize(("seed", "rules"), [*enumerate(RULES, 1), (5, RULES[0])])
def test_private_names_and_ids_change_nothing_that_the_enemy_gets(rules, seed, tmp_path):
    one, other = game(rules, FIRST), game(rules, SECOND)
    given = list(zip(play(one, FIRST, seed), play(other, SECOND, seed), strict=True))
    given += zip(files(one, tmp_path), files(other, tmp_path), strict=True)
    for first, second in given:
        assert first == second
    assert "a gun" in json.dumps(given)


def test_the_twins_differ_without_known_as():
    one, other = (game(RULES[0], names, known_as=False) for names in (FIRST, SECOND))
    assert list(play(one, FIRST, 1, steps=3)) != list(play(other, SECOND, 1, steps=3))


def test_a_dummy_that_nobody_has_seen_keeps_its_name_as_it_goes():
    decoy = unit("Decoy", "Blue", (50, 10), "blind", hidden=True, known_as="a marker")
    session = Session.start(scenario(unit("Tank", "Red", (10, 10)), decoy))
    session.act("deploy", {"blind": "Decoy"})
    assert session.history.timeline("Red")[-1].text == "a marker was a dummy."


def test_a_name_that_a_rule_system_remembers_is_replaced_too():
    blind = unit("Tigers", "Blue", (50, 10), "blind", known_as="a marker")
    game = scenario(unit("Tank", "Red", (10, 10)), blind, rules=("line-of-sight", "air-recon"))
    session = Session.start(game)
    session.act("staff-orders", {"side": "Red", "count": 3})
    session.act("air-assign", {"side": "Red"})
    session.act("move", {"unit": "Tigers", "to": (60, 10)})
    assert session.act("air-spot", {"blind": "Tigers", "side": "Red"}, dice=[6] * 8).success
    assert "Tigers" in str(View(session.position).figures())
    red = View(session.position, "Red")
    assert "a marker" in str(red.figures())
    assert "Tigers" not in str((red.figures(), red.situation.memory, session.history.timeline("Red")))


def test_its_own_side_and_the_referee_keep_its_name_and_what_is_read_aloud_does_not(tmp_path):
    session = Session.start(ambush(known_as="a gun", name="Pak"), tmp_path / "game")
    session.act("move", {"unit": "Pak", "to": (15, 40)})
    advance_to(session, "Observation")
    session.act("reveal", {"unit": "Pak"})
    session.act("move", {"unit": "Pak", "to": (17, 40)})
    session.close()
    history = History.open(tmp_path / "game")
    heard = {who: [moment.text for moment in history.timeline(who)][-1] for who in (None, "Blue", "Red")}
    assert heard == {None: "Pak moves 2 in.", "Blue": "Pak moves 2 in.", "Red": "a gun moves 2 in."}
    aloud = " ".join(View(history.last).read_aloud)
    assert "Red spots a gun" in aloud
    assert "Pak" not in aloud


def test_ids_are_numbered_as_the_enemy_meets_the_units_and_an_order_by_one_reaches_the_right_unit():
    guns = [unit(name, "Blue", (50, y), hidden=True, known_as="a gun") for name, y in (("A", 5), ("B", 10))]
    session = Session.start(scenario(unit("Tank", "Red", (10, 10)), *guns, rules=("line-of-sight",)))
    session.act("move", {"unit": "B", "to": (20, 10)})
    session.act("move", {"unit": "A", "to": (20, 20)})
    places = {each.id: each.pose.at for each in View(session.position, "Red").board.units[1:]}
    assert places == {"a gun (#1)": (20, 10), "a gun (#2)": (20, 20)}
    answer = session.act("fire", {"unit": "Tank", "target": "a gun (#1)"}, actor=RED)
    assert answer.text == "Tank fires at a gun."
    assert View(session.position).shots[0].target.name == "B"
