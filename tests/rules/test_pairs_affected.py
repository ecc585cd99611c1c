"""Judging only the pairs that a system says are affected gives the verdicts of judging them all."""

import random
from dataclasses import fields, replace

import numpy as np
import pytest
import shapely
from hypothesis import given, settings

from tabletop_ar.game.state.verdict_table import judge_board
from tabletop_ar.rules.changed_units import ChangedUnits, may_block
from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.line_of_sight import LineOfSight
from tabletop_ar.rules.registry import catalogue, load_rules
from tabletop_ar.table.pose import Pose
from tests.benchmarks.rulings import crowded_table
from tests.rules.skirmish import seeds, situation_of, unit, whole_number_table


class Crowded(LineOfSight):
    """Any unit that touches the strip between two bases hides one from the other."""

    def judge(self, situation, observers, targets):
        units = situation.board.standing
        bases = np.array([shapely.Polygon(each.footprint) for each in units])
        strips = shapely.convex_hull(shapely.union(bases[observers], bases[targets]))
        cut = shapely.intersects(strips[:, None], bases) & [may_block(each) for each in units]
        cut[np.arange(len(cut)), observers] = cut[np.arange(len(cut)), targets] = False
        verdicts = super().judge(situation, observers, targets)
        return replace(verdicts, spotted=~cut.any(axis=1))

    def pairs_affected(self, change):
        return change.own_pairs() | change.pairs_looking_past()


class Forgetful(Crowded):
    pairs_affected = LineOfSight.pairs_affected


def changed_at_random(situation, system, chance):
    units = list(situation.board.units)
    for row in chance.sample(range(len(units)), chance.choice([1, 1, 2, len(units)])):
        changes = [
            {"pose": Pose(chance.randint(1, 18), chance.randint(1, 18), 45 * chance.randrange(8))},
            {"pose": replace(units[row].pose, heading=chance.uniform(0, 360))},
            {"hidden": not units[row].hidden},
            {"status": frozenset(status.name for status in system.statuses if chance.random() < 0.3)},
        ]
        units[row] = replace(units[row], **chance.choice(changes))
    return replace(situation, board=replace(situation.board, units=tuple(units)))


def verdicts_in(table):
    found = {key.name: getattr(table.verdicts, key.name) for key in fields(table.verdicts)}
    found |= found.pop("details")
    del found["screened_by"]  # of several screens, any one will do
    return {
        key: (values.round(6) if values.dtype == float else values)[table.ruled].tolist()
        for key, values in found.items()
    }


def agrees_with_full_judging(system, seed):
    chance = random.Random(seed)
    situation = whole_number_table(system, chance, count=10)
    table = judge_board(system, situation)
    for _ in range(5):
        situation = changed_at_random(situation, system, chance)
        table = judge_board(system, situation, table)
        if verdicts_in(table) != verdicts_in(judge_board(system, situation)):
            return False
    return True


@pytest.mark.parametrize("name", [listing.name for listing in catalogue() if listing.base])
@settings(max_examples=5)
@given(seeds)
def test_every_base_system_agrees(name, seed):
    assert agrees_with_full_judging(load_rules([name]).base, seed)


@settings(max_examples=12)
@given(seeds)
def test_a_system_in_which_units_block_agrees(seed):
    assert agrees_with_full_judging(Crowded(), seed)


def agrees_in_a_crowd(name, seed):
    system, chance = (
        load_rules([name], {name: {"sight": "true", "units_block": True}}).base,
        random.Random(seed),
    )
    board = crowded_table(system, chance)
    situation = Situation(
        replace(board, units=board.units[::3]), phase=system.phases[0], phases=system.phases
    )
    table = judge_board(system, situation)
    assert {-1, 0} < set(table.verdicts.screened_by.ravel().tolist())
    for _ in range(4):
        units = list(situation.board.units)
        # The unit that screens the most is the likeliest to show a stale verdict.
        row = np.bincount(table.verdicts.screened_by.clip(0).ravel())[1:].argmax()
        units[row] = replace(units[row], pose=Pose(chance.uniform(1, 71), chance.uniform(1, 47)))
        situation = replace(situation, board=replace(situation.board, units=tuple(units)))
        table = judge_board(system, situation, table)
    return verdicts_in(table) == verdicts_in(judge_board(system, situation))


@pytest.mark.parametrize("name", ["line-of-sight", "lightning-war"])
@pytest.mark.parametrize("seed", range(2))
def test_pairs_behind_a_screen_that_stays_put_keep_their_verdicts(name, seed):
    assert agrees_in_a_crowd(name, seed)


def test_trusting_a_screen_that_has_moved_is_caught(monkeypatch):
    monkeypatch.setattr(ChangedUnits, "pairs_still_screened", lambda change: change.screened_by != 0)
    assert not agrees_in_a_crowd("line-of-sight", 0)


def test_one_that_does_not_name_the_pairs_is_caught():
    assert not all(agrees_with_full_judging(Forgetful(), seed) for seed in range(5))


@pytest.mark.parametrize(
    ("was", "now", "hidden", "affected"),
    [
        ((10, 5), (10, 30), False, True),
        ((10, 30), (10, 5), False, True),
        ((10, 30), (10, 9), False, False),
        ((10, 30), (25, 5), False, False),
        ((10, 30), (10, 5), True, False),
    ],
)
def test_only_a_visible_unit_on_the_line_affects_two_others(was, now, hidden, affected):
    ends = (unit(2, 5, name="A"), unit(20, 5, name="B", side="Blue"))
    before, after = ((*ends, unit(*at, name="C", hidden=hidden)) for at in (was, now))
    pairs = ChangedUnits(before, after, np.array([False, False, True])).pairs_looking_past()
    assert pairs[0, 1] == pairs[1, 0] == affected


def test_after_a_move_only_the_movers_pairs_are_judged():
    asked = []

    class Counting(LineOfSight):
        def judge(self, situation, observers, targets):
            asked.append(len(observers))
            return super().judge(situation, observers, targets)

    system, table = Counting(), None
    for first_x in (1, 2):  # all are made afresh, as in a side's view
        units = [
            unit(x, 5, name=str(n), side=("Red", "Blue")[n % 2]) for n, x in enumerate((first_x, 5, 9, 13))
        ]
        table = judge_board(system, situation_of(system, units), table)
    assert asked == [8, 4]
