import numpy as np
import pytest

from tabletop_ar.table.grid import Grid, Square, column_name

GRID = Grid((72, 48), 2)


def test_squares_are_named_like_a_chessboard():
    assert [GRID.square_at(at).name for at in ((1, 1), (5, 7), (71, 47))] == ["A1", "C4", "AJ24"]
    assert [column_name(n) for n in (25, 26, 51, 52, 701, 702)] == ["Z", "AA", "AZ", "BA", "ZZ", "AAA"]


def test_a_short_last_row_counts_but_a_rounding_sliver_does_not():
    assert Grid((9, 8.05), 2).shape == (5, 4)


def test_a_point_off_the_table_is_in_the_nearest_square():
    assert GRID.square_at((-5, 100)).name == "A24"


def test_a_piece_on_a_line_keeps_its_square_until_it_is_well_over():
    assert GRID.square_at((2.2, 1), last=Square(0, 0)).name == "A1"
    assert GRID.square_at((1.8, 1), last=Square(1, 0)).name == "B1"
    assert GRID.square_at((2.4, 1), last=Square(0, 0)).name == "B1"


@pytest.mark.parametrize(("right", "columns"), [(4.0, [1]), (4.2, [1]), (4.21, [1, 2])])
def test_an_outline_must_pass_the_share_to_reach_a_square(right, columns):
    outline = np.array([(2, 2), (right, 2), (right, 4), (2, 4)])
    assert np.argwhere(GRID.reached_by(outline, 0.1)).tolist() == [[column, 1] for column in columns]
