from dataclasses import replace

import numpy as np
import pytest

from tabletop_ar.game.session import Session
from tabletop_ar.game.state.verdict_table import judge_board
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import view_json
from tabletop_ar.overlay.marks.visibility import seen_from
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.pieces import Base
from tests.table.ray_cast import model, piece, random_table

SCOUT = model("A scout", 5, 20)
TANK = model("B tank", 25, 20, height=5, base=Base(3, 3))
SHED = piece("building", [(20, 19.6), (21, 19.6), (21, 20.4), (20, 20.4)], 0.6)
SCREEN = model("B giant", 15, 20, height=6, base=Base(3, 3))


def game(*units, terrain=(), **options):
    options = {"line-of-sight": {"sight": "true"} | options}
    sides = (Side("A"), Side("B"))
    return Session.start(
        Scenario(rules=("line-of-sight",), sides=sides, units=units, terrain=terrain, options=options)
    )


def sighting(session, side=None):
    found = view_json(View(session.position, side))["sightings"]
    return next(each for each in found if (each["observer"], each["target"]) == (SCOUT.name, TANK.name))


def test_a_shed_does_not_hide_a_tank():
    seen = sighting(game(SCOUT, TANK, terrain=(SHED,)))
    assert seen["spotted"] and seen["cover"] == "open" and 0.95 < seen["visible"] < 1


def test_below_the_set_share_is_cover():
    wall = piece("wall", [(22, 10), (22.2, 10), (22.2, 30), (22, 30)], 2)
    seen = sighting(game(SCOUT, TANK, terrain=(wall,)))
    assert (seen["cover"], seen["visible"]) == ("cover", pytest.approx(0.58, abs=0.02))
    assert f"of {TANK.name} is seen, past {wall.name}." in " ".join(seen["why"])
    assert sighting(game(SCOUT, TANK, terrain=(wall,), cover_below=0.5))["cover"] == "open"


@pytest.mark.parametrize("sight", ["true", "centres"])
def test_a_unit_blocks_and_is_named_until_it_moves(sight):
    session = game(SCOUT, TANK, SCREEN, sight=sight, units_block=True)
    view = View(session.position)
    assert sighting(session)["cover"] == "blocked"
    assert SCREEN.name in str(view.explain(view.sightings.get(SCOUT.id, TANK.id)))
    session.act("move", {"unit": SCREEN.name, "to": (15, 30)})
    assert sighting(session)["spotted"]


def test_a_hidden_unit_never_blocks():
    ambush = replace(SCREEN, side="A", hidden=True)
    assert sighting(game(SCOUT, TANK, ambush, units_block=True))["visible"] == 1


def test_a_side_rules_as_the_referee_does_on_an_enemy_squad():
    squad = [replace(unit, detachment="Guard") for unit in (TANK, SCREEN)]
    session = game(SCOUT, *squad, units_block=True)
    assert sighting(session)["visible"] == sighting(session, "A")["visible"] == 1


def test_shading_is_cast_by_units_and_not_by_the_imagined_targets():
    view = View(game(SCOUT, SCREEN, units_block=True).position)
    shares = seen_from(view, [SCOUT], "figure").cover
    at = lambda x, y: shares[int(y / 48 * len(shares)), int(x / 72 * shares.shape[1])]  # noqa: E731
    assert (at(40, 20), at(40, 40)) == (0, 1)


def test_judging_after_each_move_equals_judging_afresh():
    terrain, units = random_table(3, units=16)
    session = game(*(replace(unit, error=0.05) for unit in units), terrain=terrain, units_block=True)
    for unit, place in zip(units[:6], np.random.default_rng(1).uniform(1, 23, (6, 2)).tolist(), strict=True):
        session.act("move", {"unit": unit.name, "to": tuple(place)})
        kept = View(session.position).sightings._table
        fresh = judge_board(kept.system, kept.situation)
        np.testing.assert_allclose(
            *(t.verdicts.details["visible"][t.ruled] for t in (kept, fresh)), atol=0.02
        )
