"""What every rule system must do, checked on every system that is installed and on the example files."""

import json
import random
from dataclasses import fields, replace
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import Polygon

from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.rules.changed_units import ChangedUnits
from tabletop_ar.rules.outcomes import BLOCKED, COVERS
from tabletop_ar.rules.registry import catalogue, load_rules
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.table.pose import Pose
from tests.rules.skirmish import all_pairs, seeds, situation_of, transformed, whole_number_table

SAMPLES = files("tabletop_ar") / "samples"
NAMES = [listing.name for listing in catalogue()] + sorted(
    path.name.removesuffix(".toml") for path in (SAMPLES / "rules").iterdir()
)
SCENARIOS = {name: read_scenario(SAMPLES / f"{name}.toml") for name in NAMES}
BOOKS = {name: load_rules(each.rules, {}, each.rules_text) for name, each in SCENARIOS.items()}
SYSTEMS = {name: next(rules for rules in book.systems if rules.name == name) for name, book in BOOKS.items()}
BASES = {name: book.base for name, book in BOOKS.items() if book.base.name == name}
MEASURED = {name: base for name, base in BASES.items() if not base.default_grid}

every_system = pytest.mark.parametrize("name", NAMES)
every_base = pytest.mark.parametrize("system", BASES.values(), ids=BASES)
every_measured = pytest.mark.parametrize("system", MEASURED.values(), ids=MEASURED)


def table(system, seed, error=0.0, count=16):
    return whole_number_table(system, random.Random(seed), error, count)


def columns(verdicts):
    found = {key.name: getattr(verdicts, key.name) for key in fields(verdicts)}
    del found["screened_by"]  # of several screens, any one will do
    return found.pop("details") | found


def taken_away(units, index):
    """The change in which one unit goes far off."""
    now = (*units[:index], replace(units[index], pose=Pose(900, 900)), *units[index + 1 :])
    return ChangedUnits(units, now, np.arange(len(units)) == index)


def without_overlaps(situation):
    kept = []
    for unit in situation.board.units:
        if not any(Polygon(unit.footprint).intersection(Polygon(u.footprint)).area > 1e-9 for u in kept):
            kept.append(unit)
    return replace(situation, board=replace(situation.board, units=tuple(kept)))


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    for key, values in found.items():
        wanted = expected[key].tolist()
        assert values.tolist() == (pytest.approx(wanted, abs=1e-6) if values.dtype == float else wanted), key


@every_system
def test_it_declares_itself_fully(name):
    system = SYSTEMS[name]
    assert system.title
    for declared in (system.statuses, system.option_fields, system.unit_fields, system.actions):
        assert len({each.name for each in declared}) == len(declared)
        assert all(each.help for each in declared)
    keys = [status.key for status in system.statuses if status.key]
    assert len(set(keys)) == len(keys)


@every_system
def test_its_options_survive_a_record(name):
    scenario, options = SCENARIOS[name], BOOKS[name].options
    assert load_rules(scenario.rules, json.loads(json.dumps(options)), scenario.rules_text).options == options


@pytest.mark.parametrize("base", [listing.name for listing in catalogue() if listing.base])
def test_every_add_on_fits_every_base(base):
    book = load_rules([base, *(listing.name for listing in catalogue() if not listing.base)])
    assert book.base.observation_phase in (None, *book.base.phases)
    for declared in ([action.name for action in book.actions], [s.key for s in book.statuses if s.key]):
        assert len(set(declared)) == len(declared)


@every_base
def test_it_answers_for_no_pairs(system):
    none = np.array([], np.intp)
    for situation in (situation_of(system, []), table(system, 1, 0.05)):
        assert {len(values) for values in columns(system.judge(situation, none, none)).values()} == {0}
        assert system.explain_all(situation, none, none) == []


@every_base
@settings(max_examples=8)
@given(seeds)
def test_a_verdict_rests_only_on_the_units_that_are_said_to_affect_it(system, seed):
    situation = table(system, seed, 0.05)
    observers, targets = all_pairs(situation)
    together = columns(system.judge(situation, observers, targets))
    assert set(together["cover"].tolist()) <= set(range(len(COVERS)))
    assert (together["range"] >= 0).all()
    units = situation.board.units
    for pair in random.Random(seed).sample(range(len(observers)), 5):
        few = (units[observers[pair]], units[targets[pair]])
        few += tuple(unit for unit in units if unit not in few)
        for index in range(len(few) - 1, 1, -1):
            if not system.pairs_affected(taken_away(few, index))[0, 1]:
                few = few[:index] + few[index + 1 :]
        alone = system.judge(
            replace(situation, board=replace(situation.board, units=few)), *np.array([[0], [1]])
        )
        assert_same(columns(alone), {key: values[pair : pair + 1] for key, values in together.items()})


@every_base
@settings(max_examples=6)
@given(seeds)
def test_every_verdict_is_explained_alike_alone_and_in_bulk(system, seed):
    situation = table(system, seed, 0.05, count=8)
    units, (observers, targets) = situation.board.units, all_pairs(situation)
    explanations = system.explain_all(situation, observers, targets)
    for explanation in explanations:
        assert explanation.steps
        assert all(step.text.endswith(".") and " ." not in step.text for step in explanation.steps)
    for pair in range(0, len(observers), 7):
        assert system.explain(situation, units[observers[pair]], units[targets[pair]]) == explanations[pair]


@every_base
@settings(max_examples=8)
@given(seeds)
def test_pieces_placed_exactly_make_no_close_calls(system, seed):
    situation = table(system, seed)
    assert not system.judge(situation, *all_pairs(situation)).close_call.any()


@every_measured
@settings(max_examples=25)
@given(
    seeds,
    st.sampled_from([0, 90, 180]) | st.floats(0, 360),
    st.tuples(*[st.floats(-99, 99)] * 2),
    st.booleans(),
)
def test_moving_turning_or_mirroring_a_whole_table_changes_no_verdict(system, seed, degrees, shift, mirror):
    situation = table(system, seed, count=24)
    if system.options.get("units_block"):  # of two models that run through each other, neither is in front
        situation = without_overlaps(situation)
    moved = replace(situation, board=transformed(situation.board, degrees, shift, mirror))
    pairs = all_pairs(situation)
    assert_same(columns(system.judge(moved, *pairs)), columns(system.judge(situation, *pairs)))


@every_measured
@settings(max_examples=8)
@given(seeds)
def test_a_blocked_line_spots_nothing_and_shows_where_it_is_cut(system, seed):
    situation = table(system, seed)
    pairs = all_pairs(situation)
    verdicts = system.judge(situation, *pairs)
    blocked = verdicts.cover == BLOCKED
    assert not verdicts.spotted[blocked].any()
    explanations = system.explain_all(situation, *pairs)
    assert all(explanations[pair].cut for pair in np.flatnonzero(blocked & (verdicts.range > 0.5)))
    assert not any(explanations[pair].cut for pair in np.flatnonzero(verdicts.spotted))


def any_value(field, board, chance):
    match field.kind:
        case "unit" | "units" | "piece":
            return chance.choice(board.units).id
        case "side":
            return chance.choice(board.sides).name
        case "choice":
            return chance.choice(field.choices)
        case "point":
            return (chance.uniform(0, board.size[0]), chance.uniform(0, board.size[1]))
        case "flag":
            return chance.random() < 0.5
        case _:
            return field.least or 1 if field.default is None else field.default


@every_system
@pytest.mark.parametrize("seed", range(2))
def test_its_sample_plays_and_replays_whatever_is_asked_of_it(name, seed, tmp_path):
    chance = random.Random(seed)
    with Session.start(SCENARIOS[name], tmp_path / "game", seed) as game:
        for _ in range(25):
            board, actions = game.position.board, SYSTEMS[name].actions
            if actions and chance.random() < 0.6:
                action = chance.choice(actions)
                wanted = [field for field in action.fields if field.required or chance.random() < 0.5]
                arguments = {field.name: any_value(field, board, chance) for field in wanted}
                before = game.position
                game.preview(action.name, arguments)
                assert game.position is before
                outcome = game.act(action.name, arguments)
                assert outcome.accepted or (outcome.text and game.position is before)
            elif chance.random() < 0.6:
                game.act("next-phase")
            else:
                to = (chance.uniform(1, board.size[0] - 1), chance.uniform(1, board.size[1] - 1))
                game.act("move", {"unit": chance.choice(board.units).id, "to": to})
        last = game.position
    for side in (None, *(side.name for side in last.board.sides)):
        situation = View(last, side).situation
        secret = {unit.name for unit in last.board.units} - {unit.name for unit in situation.board.units}
        shown = [SYSTEMS[name].notices(situation), SYSTEMS[name].figures(situation, None)]
        for unit in situation.board.units:
            shown += [SYSTEMS[name].remarks(situation, unit), SYSTEMS[name].figures(situation, unit)]
        assert not any(hidden in repr(shown) for hidden in secret)
    with Session.resume(tmp_path / "game") as again:
        assert (again.position.board, again.position.situation.memory) == (last.board, last.situation.memory)
