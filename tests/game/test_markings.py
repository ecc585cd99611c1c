"""Objectives, deployment zones and templates: who is in them, as each side knows it."""

from dataclasses import replace

import pytest

from tabletop_ar.game.record.actor import Actor
from tabletop_ar.game.session import Session
from tabletop_ar.game.viewer import PUBLIC
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import view_json
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.edits import markings
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.scenario.files.saving import save_scenario
from tabletop_ar.table.markings import Objective, Zone
from tabletop_ar.table.pieces import Base
from tests.game.games import scenario, unit

BRIDGE = Objective("Bridge", (50, 10), 3)
SQUARE = ((0, 0), (20, 0), (20, 12), (0, 12))
FILE = """
[[side]]
name = "Red"

[[objective]]  # the only crossing
name = "Bridge"
at = [36, 24]
radius = 3

[[objective]]
outline = [[0, 0], [20, 0], [20, 12], [0, 12]]
points = 2

[[zone]]
side = "red"
outline = [[0, 0], [20, 0], [20, 12], [0, 12]]
"""


def game(*units, rules=("lightning-war",), **more):
    return Session.start(replace(scenario(*units, rules=rules), **more), seed=1)


def listed(session, key, who=None):
    return view_json(View(session.position, who))[key]


def heard(session, side):
    return session.history.entries[-1].told.get(side, "")


def test_they_are_read_and_saved(tmp_path):
    (path := tmp_path / "game.toml").write_text(FILE, encoding="utf-8")
    read = read_scenario(path)
    assert read.objectives == (
        Objective("Bridge", (36, 24), 3),
        Objective("Objective 2", outline=SQUARE, points=2),
    )
    assert read.zones == (Zone("Zone 1", "Red", SQUARE),)
    edited = markings.replace_marking(read, read.objectives[0], markings.shifted(read.objectives[0], (1, 2)))
    assert save_scenario(edited, path) == []
    assert read_scenario(path).objectives[0].at == (37, 26)
    assert "# the only crossing" in path.read_text(encoding="utf-8")
    save_scenario(edited, tmp_path / "copy.toml")
    assert read_scenario(tmp_path / "copy.toml") == replace(edited, options={})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("at = [36, 24]", "", "at: is missing"),
        ("at = [36, 24]", "at = [360, 240]", "off the 72 × 48 in table"),
        ("radius = 3", "radius = -3", "too small"),
        ("points = 2", "radius = 2", "a radius or an outline"),
        ("points = 2", 'name = "Bridge"', "is used twice"),
        ('side = "red"', 'side = "Rde"', 'no side is called "Rde"'),
        ("[20, 12], [0, 12]", "[0, 12], [20, 12]", "crosses itself"),
    ],
)
def test_mistakes_are_named(tmp_path, old, new, message):
    (path := tmp_path / "game.toml").write_text(FILE.replace(old, new), encoding="utf-8")
    with pytest.raises(Problem, match=rf"line \d+: .*{message}"):
        read_scenario(path)


def test_any_part_of_a_base_holds_an_objective_and_a_tie_holds_nothing():
    oval = unit("Bike", "Red", (50, 15.9), base=Base(1, 6, round=False, oval=True))
    others = (unit("Rim", "Blue", (53.5, 10)), unit("Out", "Blue", (46.49, 10)))
    session = game(oval, *others, objectives=(BRIDGE,))
    assert listed(session, "objectives") == [
        {"name": "Bridge", "within": {"Red": 1, "Blue": 1}, "held_by": None, "close_call": False}
    ]
    session.act("casualty", {"unit": "Rim"})
    assert listed(session, "objectives")[0]["held_by"] == "Red"


def test_a_model_on_the_rim_is_a_close_call_only_if_it_matters():
    doubtful = unit("Rim", "Blue", (53.52, 10), error=0.05)
    crowd = [unit(f"Man {n}", "Red", (49 + n, 10)) for n in range(2)]
    assert listed(game(doubtful, crowd[0], objectives=(BRIDGE,)), "objectives")[0]["close_call"]
    assert not listed(game(doubtful, *crowd, objectives=(BRIDGE,)), "objectives")[0]["close_call"]


def test_a_hidden_unit_holds_an_objective_only_for_those_who_know():
    session = game(
        unit("Gun", "Blue", (50, 10), hidden=True), unit("Tank", "Red", (5, 5)), objectives=(BRIDGE,)
    )
    holders = [listed(session, "objectives", who)[0]["held_by"] for who in (None, "Blue", "Red", PUBLIC)]
    assert holders == ["Blue", "Blue", None, None]


def test_a_unit_deployed_outside_its_zone_is_flagged_until_it_is_inside():
    session = game(
        unit("Tank", "Red", (10, 11.7)), unit("Edge", "Red", (0.1, 5)), zones=(Zone("A", "Red", SQUARE),)
    )
    assert listed(session, "warnings") == ["Tank is outside Red's deployment zone."]
    assert listed(session, "warnings", "Blue") == []
    session.act("move", {"unit": "Tank", "to": (10, 11.5)})
    session.act("move", {"unit": "Edge", "to": (30, 5)})
    assert listed(session, "warnings") == []


def test_a_secret_zone_is_shown_to_its_side_alone():
    session = game(zones=(Zone("Ambush", "Red", SQUARE, secret=True),))
    assert [len(listed(session, "zones", who)) for who in (None, "Red", "Blue", PUBLIC)] == [1, 1, 0, 0]


def test_standard_zones_face_each_other():
    near, far = markings.with_standard_zones(scenario(), markings.ZONE_LAYOUTS[0], 12).zones
    assert (near.side, near.region.core.bounds, far.region.core.bounds) == (
        "Red",
        (0, 0, 72, 12),
        (0, 36, 72, 48),
    )
    one, other = markings.with_standard_zones(scenario(), markings.ZONE_LAYOUTS[2], 12).zones
    assert one.region.core.distance(other.region.core) == pytest.approx(24, abs=0.02)
    with pytest.raises(Problem, match="do not fit"):
        markings.with_standard_zones(scenario(), markings.ZONE_LAYOUTS[0], 25)


def crowd(**more):
    return game(
        unit("In", "Blue", (50, 10)),
        unit("Rim", "Blue", (52.4, 10)),
        unit("Out", "Blue", (47.4, 10)),
        unit("Gun", "Blue", (50, 11), hidden=True),
        unit("Tank", "Red", (5, 5)),
        **more,
    )


def test_a_round_template_names_those_under_it_that_each_side_knows():
    session = crowd()
    laid = session.act("template", {"at": (50, 10), "radius": 2})
    assert laid.text == "Template is laid. Under it: In and Gun; partly Rim."
    assert heard(session, "Red") == heard(session, "*") == "Template is laid. Under it: In; partly Rim."
    assert listed(session, "templates", "Red")[0]["under"] == ["In", "Rim"]
    session.act("lift-template")
    assert listed(session, "templates") == []
    session.act("undo")
    assert listed(session, "templates")[0]["partly"] == ["Rim"]
    while session.position.turn == 1:
        session.act("next-phase")
    assert listed(session, "templates") == []


def test_a_line_starts_at_the_firers_edge_and_has_its_length():
    session = crowd()
    session.act("template", {"firer": "Out", "to": (70, 10), "length": 3.9, "width": 0.5})
    (line,) = listed(session, "templates")
    assert (line["at"], line["to"], line["under"]) == ([47.9, 10], [51.8, 10], ["In"])
    session.act("template", {"at": (40, 10), "to": (70, 10)})
    assert [each["under"] for each in listed(session, "templates")] == [["In", "Rim", "Out"]]


@pytest.mark.parametrize("secret", [{"firer": "Gun"}, {"at": (50, 11), "side": "Blue"}])
def test_a_template_does_not_point_out_a_hidden_firer(secret):
    session = crowd()
    session.act("template", secret | {"to": (5, 5)})
    assert (len(listed(session, "templates", "Blue")), listed(session, "templates", "Red")) == (1, [])
    assert heard(session, "Red") == ""


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"at": (1, 1)},
        {"at": (1, 1), "to": (1, 1)},
        {"at": (1, 1), "to": (5, 5), "radius": 2},
        {"to": (5, 5)},
    ],
)
def test_a_template_that_is_neither_round_nor_a_line_is_refused(arguments):
    assert not crowd().act("template", arguments).accepted


def test_a_template_gives_the_enemy_no_private_name():
    tiger = unit("Wittmann", "Blue", (50, 10), known_as="a tank")
    session = game(tiger, unit("Tank", "Red", (5, 5)))
    session.act("template", {"firer": "Wittmann", "to": (5, 5), "name": "Flame"})
    session.act("template", {"at": (50, 10), "radius": 1})
    assert heard(session, "Red") == "Template is laid. Under it: a tank."
    assert "Wittmann" not in str(View(session.position, "Red").templates)


def test_fire_for_effect_lays_a_template():
    session = crowd(rules=("lightning-war", "air-recon"))
    fired = session.act("fire-for-effect", {"battery": "Guns", "at": (50, 10), "side": "Red"})
    assert fired.details["under"] == ["In", "Rim", "Gun"]
    assert heard(session, "Red").endswith("Under it: In; partly Rim.")
    assert heard(session, "Blue") == "Artillery fire falls on In, Rim and Gun."
    assert listed(session, "templates", "Red")[0]["under"] == ["In", "Rim"]


def test_previewing_artillery_is_no_way_to_pre_measure():
    session = crowd(rules=("lightning-war", "air-recon"))
    order = ("fire-for-effect", {"battery": "Guns", "at": (50, 10), "side": "Red"}, Actor.player("Red"))
    assert session.preview(*order).details["under"] == ["In", "Rim"]
    session.act("pre-measuring", {"allowed": False})
    assert "Rim" not in str(session.preview(*order))
