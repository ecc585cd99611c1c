"""The ground's height and tilt, against figures worked out by hand."""

import numpy as np
import pytest

from tabletop_ar.game.session import Session
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.scenario.files.saving import save_scenario
from tabletop_ar.table.ground import surface_of
from tests.rules.skirmish import block

HILL = block("hill", 0, 20, -10, 10, height=1.5, slope=3)


def heights(terrain, *xs):
    return surface_of(terrain).height([(x, 0) for x in xs]).tolist()


def test_a_slope_rises_evenly_from_the_outline_and_is_then_flat():
    assert heights([HILL], -1, 0, 1, 3, 10, 18) == pytest.approx([0, 0, 0.5, 1.5, 1.5, 1])


def test_the_ground_tilts_on_the_slope_alone():
    normals = surface_of([HILL]).normal([(1, 0), (10, 9), (10, 0), (-5, 0)])
    assert normals == pytest.approx(
        np.array([[-1, 0, 2] / np.sqrt(5), [0, 1, 2] / np.sqrt(5), *[[0, 0, 1]] * 2])
    )


def test_a_hill_on_a_hill_rises_from_the_lower_one():
    upper = block("hill", 6, 14, height=2.5, slope=2)
    assert heights([upper, HILL], 6, 7, 10) == pytest.approx([1.5, 2, 2.5])


def test_sections_laid_edge_to_edge_are_one_hill_but_overlapping_hills_are_two():
    west, east, over = (block("hill", *x, -10, 10, height=1.5, slope=3) for x in ((0, 10), (10, 20), (8, 20)))
    assert heights([west, east], 1, 10) == pytest.approx([0.5, 1.5])
    assert heights([west, over], 1, 9) == pytest.approx([0.5, 0.5])


def test_a_sheer_hill_is_its_full_height_from_its_outline():
    assert heights([block("hill", 0, 5, height=2), block("woods", -5, 5)], -0.1, 0, 1) == [0, 2, 2]


def scenario_with(tmp_path, kind, slope):
    text = f'[[terrain]]\nkind = "{kind}"\nslope = {slope}\noutline = [[0, 0], [9, 0], [9, 9]]\n'
    (path := tmp_path / "game.toml").write_text(f'rules = "line-of-sight"\n{text}')
    return read_scenario(path)


def test_a_slope_is_read_recorded_and_saved(tmp_path):
    played = Session.start(scenario_with(tmp_path, "hill", '"127mm"')).position.scenario
    save_scenario(played, tmp_path / "saved.toml")
    assert read_scenario(tmp_path / "saved.toml").terrain[0].slope == pytest.approx(5)


@pytest.mark.parametrize(("kind", "slope", "words"), [("woods", 2, "only a hill"), ("hill", -1, "too small")])
def test_a_wrong_slope_is_refused(tmp_path, kind, slope, words):
    with pytest.raises(Problem, match=words):
        scenario_with(tmp_path, kind, slope)
