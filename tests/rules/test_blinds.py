import itertools
import math

from tabletop_ar.rules.blinds import deployment
from tabletop_ar.rules.outcomes import Remove
from tabletop_ar.table.board import Board
from tests.rules.play import unit


def deployed(at, *held, grid=None):
    blind = unit("Blind", "Red", "blind", at, holds=(*(each.id for each in held), "a casualty"))
    *puts, removal = deployment(Board((72, 48), units=(blind, *held), grid=grid), blind)
    assert removal == Remove("Blind", casualty=False)
    assert not any(put.unit.hidden for put in puts)
    return [put.unit.pose.at for put in puts]


def reserves(count):
    return [unit(f"U{number}", "Red", "infantry", hidden=True) for number in range(count)]


def test_a_unit_with_a_position_keeps_it():
    assert deployed((10, 10), unit("A", "Red", "infantry", (12, 9), hidden=True)) == [(12, 9)]


def test_units_deployed_in_a_corner_stay_on_the_table_and_apart():
    places = deployed((0.6, 0.6, 30), *reserves(9))
    assert all(x >= 0 and y >= 0 for x, y in places)
    assert min(itertools.starmap(math.dist, itertools.combinations(places, 2))) >= 1


def test_on_a_grid_each_unit_gets_a_square():
    assert deployed((6, 6, 80), *reserves(3), grid=4) == [(6, 6), (2, 6), (10, 6)]
