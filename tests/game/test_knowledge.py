"""What each side learns, and that it learns nothing else."""

from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tabletop_ar.documents.exports import export_for
from tabletop_ar.documents.timeline import Timeline
from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import view_json
from tabletop_ar.table.board import Side
from tabletop_ar.table.pose import Pose
from tests.game.games import advance_to, ambush, names, places, scenario, see, steps, take, unit


@pytest.fixture
def game():
    return Session.start(ambush(), seed=1)


def test_a_hidden_unit_is_absent_and_an_open_one_is_shown(game):
    assert names(game, "Red") == {"Tank", "Foe"}
    assert names(game, "Blue") == {"Tank", "Foe", "Gun"}


def test_without_turns_a_side_learns_at_once(game):
    see(game, "Tank", 44, 10)
    assert "Gun" in names(game, "Red")
    assert [each.name for each in View(game.position).awaiting_models] == ["Gun"]


def test_with_turns_a_side_learns_only_in_the_observation_phase(game):
    advance_to(game, "Movement")
    see(game, "Tank", 44, 10)
    assert "Gun" not in names(game, "Red")
    advance_to(game, "Observation")
    assert "Red spots Gun, by Tank." in View(game.position).read_aloud


def test_observation_fixes_the_targets_for_the_turn(game):
    advance_to(game, "Observation")
    see(game, "Tank", 10, 2)
    see(game, "Foe", 60, 2)
    advance_to(game, "Fire")
    assert game.position.spotted_by("Red") == {"Foe"}
    advance_to(game, "Observation")
    assert "Red loses sight of Foe." in View(game.position).read_aloud


def test_only_changes_are_read_aloud(game):
    advance_to(game, "Observation")
    assert len(View(game.position).read_aloud) == 2
    advance_to(game, "Observation")
    assert View(game.position).read_aloud == ()


def test_what_a_hidden_observer_spots_is_not_for_reading_aloud():
    game = Session.start(
        scenario(unit("Tank", "Red", (10, 40)), unit("Gun", "Blue", (60, 40), "gun", hidden=True))
    )
    advance_to(game, "Observation")
    assert View(game.position).read_aloud == ("Tell Blue only: Blue spots Tank, by Gun.",)
    assert View(game.position, "Red").read_aloud == ()


def test_the_last_seen_marker_stays_where_the_unit_was_seen(game):
    see(game, "Tank", 44, 10)
    game.act("move", {"unit": "Gun", "to": (5, 5)})
    marker = next(each for each in View(game.position, "Red").last_seen if each.name == "Gun")
    assert marker.pose.at == (50, 10)
    assert "Gun" not in names(game, "Red")


def test_the_camera_takes_over_a_spotted_unit(game):
    see(game, "Tank", 44, 10)
    see(game, "Gun", 50.3, 10)
    gun = game.position.pieces["Gun"]
    assert (gun.hidden, gun.state, gun.status) == (False, "seen", set())


def test_an_unspotted_tag_on_the_table_stays_hidden(game):
    see(game, "Gun", 50, 10)
    assert "Gun" not in names(game, "Red")


def test_a_close_call_springs_no_ambush_until_it_is_settled():
    game = Session.start(
        scenario(unit("Tank", "Red", tag=100), unit("Gun", "Blue", (30, 40), "gun", hidden=True))
    )
    see(game, "Tank", 14.02, 40, error=0.1)  # 14.98 in between the bases, against 15
    assert "Gun" not in names(game, "Red")
    (question,) = View(game.position).notices
    game.act(question.choices[0].action, question.choices[0].arguments)
    assert "Gun" in names(game, "Red")


def test_a_call_after_observation_changes_the_targets(game):
    advance_to(game, "Fire")
    game.act("overrule", {"observer": "Tank", "target": "Foe", "spotted": False})
    assert game.position.spotted_by("Red") == set()


def test_being_open_to_indirect_fire_gives_no_hidden_unit_away():
    units = (
        unit("Guns", "Red", (31, 11), "artillery"),
        unit("Foot", "Blue", (41, 11), "infantry", hidden=True),
    )
    game = Session.start(scenario(*units, rules=("portable-wargame",)))
    assert View(game.position).sightings.get("Guns", "Foot").spotted
    assert View(game.position).spotted == game.position.spotted_by("Red") == set()


def test_allies_share_what_they_spot():
    units = (unit("Tank", "Red", (44, 10)), unit("Gun", "Blue", (50, 10), "gun", hidden=True))
    sides = (Side("Red", allies=("Pink",)), Side("Blue"), Side("Pink"), Side("Grey"))
    game = Session.start(replace(scenario(*units), sides=sides))
    assert (names(game, "Pink"), names(game, "Grey")) == ({"Tank", "Gun"}, {"Tank"})


def test_hidden_units_follow_their_blind_and_deploy_from_it():
    blind = unit("Blind", "Blue", (50, 10), "blind", holds=("Gun",))
    game = Session.start(scenario(blind, unit("Gun", "Blue", (51, 10), "gun", hidden=True)))
    game.act("move", {"unit": "Blind", "to": (60, 20), "heading": 180})
    assert game.position.pieces["Gun"].pose.at == pytest.approx((60, 21))
    assert [each.holds for each in View(game.position, "Red").board.units] == [()]
    game.act("deploy", {"blind": "Blind"})
    assert names(game, "Red") == {"Gun"}


@pytest.mark.parametrize("ending", ["start-here", "next-phase"])
def test_a_unit_placed_and_then_hidden_while_building_leaves_no_trace(ending, tmp_path):
    game = Session.start(scenario())
    game.edit(ambush(hidden=False, pose=Pose(12, 44)), "Added the forces.")
    assert "Gun" in game.position.spotted_by("Red")
    game.act("hide", {"unit": "Gun"})
    game.act("move", {"unit": "Gun", "to": (50, 10)})
    game.act(ending)
    assert "Gun" not in repr(everything_shown(game, "Red"))
    assert not game.position.pieces["Gun"].status
    for side, told in (("Red", False), ("Blue", True)):
        for name in ("report.html", "game.csv"):
            export_for(tmp_path / name).write(game.history, tmp_path / name, side, "in", lambda _done: None)
            assert ("Gun" in (tmp_path / name).read_text(encoding="utf-8")) == told


def test_an_unspotted_models_orders_are_unknown():
    def known(**secrets):
        game = Session.start(
            scenario(unit("Tank", "Red", (10, 10)), unit("Foe", "Blue", (60, 10), **secrets))
        )
        return everything_shown(game, "Red")

    assert known() == known(
        status=frozenset({"camouflaged"}), turret=30, search=(50, 40), detachment="Reserve"
    )


def everything_shown(session, side):
    view = View(session.position, side)
    story = Timeline(session.history, side)
    timeline = [(m.turn, m.phase, m.kind, m.text, story.is_undone(m)) for m in story.moments]
    figures = [view.figures(each) for each in (None, *view.board.units)]
    situation = replace(view.situation, luck=None)
    return view_json(view), situation, timeline, figures, view.read_aloud, view.notices, set(view.held_since)


@pytest.mark.parametrize(
    "rules", [("lightning-war",), ("lightning-war", "air-recon", "rangefinding")], ids=" ".join
)
@given(script=steps("Tank", "Foe"), lair=places(), secret_moves=st.lists(places(), max_size=4))
def test_nothing_that_a_side_does_not_know_changes_its_output(rules, script, lair, secret_moves):
    """One game has a hidden unit, which moves and takes orders. The other has none."""
    script = [step for step in script if step[0] not in ("undo", "redo")]
    dug_in = frozenset({"foxholes", "camouflaged"})
    plot = replace(ambush(type="infantry", status=dug_in, pose=Pose(*lair)), rules=rules)
    with_secret = Session.start(plot, seed=1)
    without = Session.start(replace(plot, units=plot.units[:2]), seed=1)
    for step in script:
        if secret_moves:
            with_secret.act("move", {"unit": "Gun", "to": secret_moves.pop()})
            with_secret.act("status", {"unit": "Gun", "status": "moving", "on": False})
        take(with_secret, *step)
        take(without, *step)
    assume(not any(item.target == "Gun" for entry in with_secret.history.entries for item in entry.news))
    assert everything_shown(with_secret, "Red") == everything_shown(without, "Red")
    assert everything_shown(with_secret, "Blue") != everything_shown(without, "Blue")


@pytest.mark.parametrize("fate", ["destroyed", "renamed", "deleted"])
def test_what_befalls_a_lost_unit_out_of_sight_stays_unknown(fate):
    def shown(fate):
        game = Session.start(ambush(), seed=1)
        see(game, "Tank", 44, 10)
        advance_to(game, "Observation")
        advance_to(game, "Movement")
        game.act("move", {"unit": "Gun", "to": (5, 5)})
        *others, gun = game.position.scenario.units
        if fate == "destroyed":
            game.act("casualty", {"unit": "Gun"})
        elif fate:
            units = (*others, replace(gun, name="Decoy")) if fate == "renamed" else tuple(others)
            game.edit(replace(game.position.scenario, units=units), "Edited.")
        advance_to(game, "Observation")
        assert "Red loses sight of Gun." in View(game.position, "Red").read_aloud
        return everything_shown(game, "Red")

    assert shown(fate) == shown(None)


def test_a_casualty_that_a_side_saw_is_not_announced_as_lost(game):
    advance_to(game, "Observation")
    advance_to(game, "Movement")
    game.act("casualty", {"unit": "Foe"})
    advance_to(game, "Observation")
    assert View(game.position, "Red").read_aloud == ()
