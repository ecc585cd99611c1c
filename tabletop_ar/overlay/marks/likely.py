"""Marks for the places where units that the camera is not sure of probably stand."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from tabletop_ar.overlay.mark_types import DASHED, DOTTED, Label, Mark, Pen, Shape
from tabletop_ar.overlay.marks.context import at_height, corner_radius
from tabletop_ar.overlay.palette import BLACK, ORANGE, faded
from tabletop_ar.table.board import Board
from tabletop_ar.table.ground import ground_under
from tabletop_ar.table.pieces import Unit


def likely_marks(board: Board, guesses: Sequence[Unit]) -> Iterator[Mark]:
    """An outline and a question at each guess, with a line to it from where the unit is held."""
    for guess in guesses:
        assert guess.pose
        held, ground = board.by_id[guess.id], ground_under(board.terrain, guess)
        place, reach = (*guess.pose.at, ground), corner_radius(guess)
        yield Shape(at_height(guess.footprint, ground), Pen(ORANGE, 2.5, DASHED, BLACK), faded(ORANGE, 0.3))
        if held.pose and math.dist(held.pose.at, guess.pose.at) > 2 * reach:
            line = np.array([(*held.pose.at, ground_under(board.terrain, held)), place])
            yield Shape(line, Pen(ORANGE, 1.5, DOTTED, BLACK), closed=False)
        yield Label(place, f"{guess.name}?", BLACK, ORANGE, 110, reach + 0.3, bold=True, needed=True)
