from fractions import Fraction
from types import SimpleNamespace

import pytest

from tabletop_ar.folders import data_folder
from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.live.demo import SAMPLES
from tabletop_ar.live.opening import check_game, open_game
from tabletop_ar.presenters.forms import chance_text, read_faces, read_rings
from tabletop_ar.presenters.keys import call_keys, status_keys
from tabletop_ar.presenters.rows import list_sightings, sign_of
from tabletop_ar.presenters.units import find
from tabletop_ar.problems import Problem
from tabletop_ar.rules.contract import Status
from tabletop_ar.rules.dice import DiceWanted
from tests.game.games import scenario, unit


@pytest.fixture
def view():
    """The gun is 19 and 24 in from the tanks, which spot a gun only to 15."""
    units = (
        unit("Tank 1", "Red", (10, 40), detachment="Troop"),
        unit("Tank 10", "Red", (5, 40), detachment="Troop"),
        unit("Gun", "Blue", (30, 40), "gun"),
        unit("Foe", "Blue", (60, 40)),
    )
    return View(Session.start(scenario(*units)).position)


def lines(view, *more):
    return [(row.pair[0], sign_of(row), row.pair[1], row.others) for row in list_sightings(view, *more).rows]


def test_each_spotted_unit_is_listed_once_by_its_nearest_observer(view):
    assert lines(view) == [("Tank 1", "↔", "Foe", 1), ("Gun", "→", "Tank 1", 1), ("Gun", "→", "Tank 10", 1)]
    assert len(lines(view, (), True)) == 6


def test_a_selection_lists_its_failures_too_and_a_mutual_pair_once(view):
    assert lines(view, ["Tank 1"]) == [
        ("Tank 1", "↔", "Foe", 0),
        ("Gun", "→", "Tank 1", 0),
        ("Tank 1", "×", "Gun", 0),
    ]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("tank 1", ["Tank 1"]),
        ("TA", ["Tank 1", "Tank 10"]),
        ("troop", ["Tank 1", "Tank 10"]),
        ("blue veh", ["Foe"]),
        ("gun, 10", ["Gun", "Tank 10"]),
        ("  ", []),
        ("panzer", []),
    ],
)
def test_finding_units(view, typed, found):
    assert [each.name for each in find(view.board, typed)] == found


def test_reading_dice():
    two = DiceWanted(2, 6, "initiative")
    assert read_faces("52", two) == read_faces(" 5, 2", two) == [5, 2]
    assert read_faces("12", DiceWanted(1, 20, "a task")) == [12]
    for typed, cause in (("5", "ask for 2d6"), ("5 7", "cannot show 7"), ("five 2", "as numbers")):
        with pytest.raises(Problem, match=cause):
            read_faces(typed, two)


def test_reading_rings():
    assert read_rings("6 12, 24", "in") == (6, 12, 24)
    assert read_rings("2,54; 1 ft", "cm") == pytest.approx((1, 12))
    with pytest.raises(Problem):
        read_rings("0", "in")


def test_a_chance_is_never_rounded_to_a_certainty():
    assert chance_text(Fraction(7775, 7776)) == "Chance: over 99%"
    assert chance_text(Fraction(1, 216)) == "Chance: under 1% (1 in 216)"
    assert chance_text(Fraction(1)) == "Chance: 100%"


def test_the_rules_have_first_call_on_letters():
    rules = SimpleNamespace(
        statuses=(Status("night", key="n"), Status("nervous", key="N"), Status("x", key="1"))
    )
    assert status_keys(rules) == {"night": ("N",)} and call_keys(rules) == ("Shift+Y", "Shift+N")


def test_a_missing_source_is_named_before_a_record_is_made(tmp_path):
    with pytest.raises(Problem, match="no such file"):
        check_game(SAMPLES / "demo.toml", str(tmp_path / "table.jpg"), None)
    assert not any(data_folder("games").iterdir())


def test_a_game_played_by_hand_leaves_the_webcam_off():
    opening = open_game(SAMPLES / "line-of-sight.toml", usual_camera="HD Pro Webcam")
    opening.host.close()
    assert opening.source == ""
