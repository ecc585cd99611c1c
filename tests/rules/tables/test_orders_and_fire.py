"""Orders, command radii, and shots with modifiers. A range is the centres' distance less 1 in."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

from tabletop_ar.rules.dice import DiceWanted
from tabletop_ar.rules.tables.dice.target_number import Throw
from tabletop_ar.table.weapons import Weapon
from tests.rules.play import area
from tests.rules.tables.own_games import HEAD, RED, OwnGame, blue, red

COMMAND = '[[command]]\nleader = "chief, not pins 2+"\nradius = 4\n'
PRONE = frozenset({"prone"})


def fire(*modifiers, more=""):
    listed = ", ".join(f"{{ {modifier} }}" for modifier in modifiers)
    return f"{HEAD}{COMMAND}[fire]\nneeds = 3\neach_hit = {{ pins = 1 }}\nmodifiers = [{listed}]\n{more}"


@pytest.mark.parametrize(
    ("condition", "holds", "does_not"),
    [
        ('unit = "prone"', [red(status=PRONE), blue(20)], [red(), blue(20, status=PRONE)]),
        ('target = "prone"', [red(), blue(20, status=PRONE)], [red(status=PRONE), blue(20)]),
        ('unit = "pins 2+"', [red(counters={"Pins": 2}), blue(20)], [red(counters={"pins": 1}), blue(20)]),
        (
            'per_target = "pins"',
            [red(), blue(20, counters={"pins": 1})],
            [red(counters={"pins": 1}), blue(20)],
        ),
        ('band = "long"', [red(), blue(23.01)], [red(), blue(23)]),
        ('weapon = "Bow"', [red(weapons=(Weapon.plain("Bow", 20),)), blue(20)], [red(), blue(20)]),
        (
            'cover = "soft"',
            [red(), blue(20), area("woods", 19, 9, 22, 11)],
            [red(), blue(20), area("trench", 19, 9, 22, 11)],
        ),
        ('height = "above"', [red(elevation=1), blue(20)], [red(elevation=0.9), blue(20)]),
        ('height = "below"', [red(), blue(20, elevation=1)], [red(elevation=1), blue(20)]),
        ('facing = "side or rear"', [red(), blue(20, heading=90)], [red(), blue(20, heading=140)]),
        (
            'unit = "in command"',
            [red(), blue(20), red(10, 15, "chief", "C")],
            [red(), blue(20), red(10, 15.1, "chief", "C")],
        ),
        (
            'unit = "in command"',
            [red(), blue(20), red(10, 15, "chief", "C")],
            [red(), blue(20), blue(10, 15, "chief", "C")],
        ),
    ],
)
def test_a_modifier_applies_just_when_its_condition_holds(condition, holds, does_not):
    text = fire(f'name = "it", add = -1, {condition}')
    assert OwnGame(text, *holds).preview("fire", unit="A", target="B").text == "A at B needs 4+: it −1."
    assert OwnGame(text, *does_not).preview("fire", unit="A", target="B").text == "A at B needs 3+."


def test_a_side_that_only_estimates_a_range_is_not_told_what_its_true_band_needs():
    game = OwnGame(fire('name = "far", add = -1, band = "long"'), red(), blue(30), add_ons=["rangefinding"])
    assert game.sighting().details["to_hit"] == 4
    known = game.view("Red").sightings.get("A", "B")
    assert known.estimated and not known.details.keys() & {"weapon", "to_hit", "to_hit_modifier", "chance"}


def test_a_modifier_on_the_share_seen():
    text = fire('name = "glimpse", add = -2, seen_below = "30%"', more='[sight]\nsight = "true"')
    for height, needs in ((1.5, 3), (1.8, 5)):  # half, and a fifth, of the target shows
        game = OwnGame(text, red(10, height=2), blue(30, height=2), area("wall", 19.9, 0, 20, 20, height))
        assert game.sighting().details["to_hit"] == needs


def test_modifiers_add_up_and_read_alike_in_the_reasons_and_the_shot():
    text = fire(
        'name = "long range", add = -1, band = "long"', 'name = "soft cover", add = -1, cover = "soft"'
    )
    game = OwnGame(text, red(), blue(30), area("woods", 29, 9, 32, 11))
    assert "needs 5+: long range −1, soft cover −1. The chance of a hit is 1 in 3 (33%)." in game.why()
    assert game.preview("fire", unit="A", target="B").chance == Fraction(1, 3)
    assert not game.act("fire", 4, unit="A", target="B").success
    assert "already fired" in game.act("fire", unit="A", target="B").text
    game.act("next-phase")
    assert game.act("fire", 5, unit="A", target="B").success and game.units["B"].counters == {"pins": 1}
    assert game.view().shots[-1].hits == 1


@pytest.mark.parametrize(
    "throw", [Throw(), Throw(2, 6), Throw(3, 4, always=11, never=4), Throw(1, 10, always=10)]
)
def test_a_chance_is_that_of_counting_every_throw(throw):
    totals = [sum(faces) for faces in product(range(1, throw.sides + 1), repeat=throw.count)]
    for needs in range(-2, 16):
        wins = sum(t >= (throw.always or 99) or (t >= needs and t > (throw.never or 0)) for t in totals)
        assert throw.chance(needs) == Fraction(wins, len(totals))


def test_the_weapon_that_can_expect_most_hits_is_used_unless_one_is_named():
    weapons = (Weapon.plain("Carbine", 18), Weapon.plain("Spray", 6), Weapon.plain("Mortar", 40, minimum=25))
    text = fire(more="shots = { Spray = 3 }")
    used = [
        OwnGame(text, red(weapons=weapons), blue(x)).sighting().details["weapon"] for x in (15, 25, 32, 40)
    ]
    assert used == ["Spray", "Carbine", "", "Mortar"]
    game = OwnGame(text, red(weapons=weapons), blue(15))
    assert game.preview("fire", unit="A", target="B").chance == 1 - Fraction(1, 3) ** 3
    assert game.preview("fire", unit="A", target="B", weapon="carbine").chance == Fraction(2, 3)
    assert 'Did you mean "Spray"' in game.act("fire", unit="A", target="B", weapon="spry").text
    assert not game.act("fire", unit="A", target="B", weapon="Mortar").accepted


def test_a_squad_throws_its_dice_together_and_its_hits_are_not_understated():
    squad = [red(10, 8 + n, name=f"A{n}", detachment="Squad") for n in range(3)]
    game = OwnGame(fire(), *squad, blue(20))
    with pytest.raises(DiceWanted) as wanted:
        game.act("fire", unit="Squad", target="B")
    assert wanted.value.count == 3
    assert game.act("fire", 3, 4, 6, unit="Squad", target="B").summary == "Each of Squad fires at B: 1 hit."
    assert game.units["B"].counters == {"pins": 3}


def test_the_referees_call_decides_whether_there_is_a_shot():
    game = OwnGame(fire(), red(), blue(20), area("building", 14, 5, 16, 15))
    game.act("overrule", observer="A", target="B", spotted=True)
    assert game.session.act("fire", {"unit": "A", "target": "B"}, actor=RED).accepted


def test_a_side_that_may_not_measure_is_not_told_the_band():
    text, answers = fire('name = "long range", add = -1, band = "long"'), []
    for x in (20, 30, 50):
        game = OwnGame(text, red(), blue(x))
        game.act("pre-measuring", allowed=False)
        view = game.view("Red")
        sighting = view.sightings.get("A", "B")
        answers.append(
            (
                game.session.preview("fire", {"unit": "A", "target": "B"}, RED),
                sighting.details,
                view.explain(sighting),
            )
        )
    assert answers[0] == answers[1] == answers[2]


def test_the_target_does_not_learn_of_a_hidden_leader_from_the_shot():
    text, heard = fire('name = "led", add = 1, unit = "in command"'), []
    for y in (14, 19):
        game = OwnGame(
            text, red(), blue(20), red(10, y, "chief", "C", hidden=True), area("building", 12, 12, 14, 30)
        )
        game.act("fire", 6, unit="A", target="B")
        heard.append(game.known_to("Blue"))
    assert heard[0] == heard[1]


def test_moving_or_pinning_a_leader_changes_what_others_need():
    squad = (red(detachment="Squad"), red(10, 2, name="Far", detachment="Squad"))
    game = OwnGame(
        fire('name = "led", add = 1, unit = "in command"'), *squad, blue(20), red(10, 30, "chief", "C")
    )
    assert game.sighting("Far").details["to_hit"] == 3 and "out of command" in game.view().remarks(
        game.units["A"]
    )
    game.act("move", unit="C", to=(10, 14))
    assert game.sighting("Far").details["to_hit"] == 2 and "led by C" in game.view().remarks(game.units["A"])
    assert [(ring.centre, ring.radius) for ring in game.view().figures(game.units["A"])] == [((10, 14), 4.5)]
    game.act("counter", unit="C", counter="pins", by=2)
    assert game.sighting("Far").details["to_hit"] == 3


@pytest.mark.parametrize(
    ("move", "inches"), [("0", 0), ("9", 9), ('"x2"', 12), ('"×0.5"', 3), ('"+3"', 9), ('"-8"', 0)]
)
def test_an_order_sets_the_move_until_the_turn_ends(move, inches):
    game = OwnGame(f'{HEAD}[[order]]\nname = "go on"\nmove = {move}', red(), blue(40))
    game.act("order-go-on", unit="A")
    game.act("move", unit="A", to=(14, 10))
    assert (game.view().movements["A"].allowance, game.view().movements["A"].too_far) == (inches, inches < 4)
    game.act("next-phase")
    assert game.view().movements["A"].allowance == 6 and not game.units["A"].status


def test_a_new_order_takes_the_place_of_the_old():
    game = OwnGame(f'{HEAD}[[order]]\nname = "walk"\n[[order]]\nname = "run"', red(), blue(40))
    game.act("order-walk", unit="A")
    game.act("order-run", unit="A")
    assert game.units["A"].status == {"run"}


def test_an_order_may_be_limited_secret_bar_fire_and_change_counters():
    orders = '[[order]]\nname = "rally"\nwhen = "pins 1+"\nmay_fire = false\nsecret = true\n'
    orders += "counters = { pins = -3 }"
    game = OwnGame(fire(more=orders), red(counters={"pins": 2}), blue(20))
    assert "needs: pins 1+" in game.act("order-rally", unit="B").text
    assert game.act("order-rally", unit="A").accepted and game.units["A"].counters == {"pins": 0}
    assert "already has" in game.act("order-rally", unit="A").text
    assert "cannot fire" in game.act("fire", unit="A", target="B").text
    assert "rally" not in game.known_to("Blue").casefold()


def test_the_referee_is_asked_to_remove_a_unit_that_is_out_of_the_fight():
    game = OwnGame(fire(more='casualty_if = "pins 2+"'), red(), replace(blue(20), counters={"pins": 1}))
    assert not game.warnings
    game.act("fire", 6, unit="A", target="B")
    game.press("Casualty")
    assert "B" not in game.units
