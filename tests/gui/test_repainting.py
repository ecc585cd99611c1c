"""An overlay that is repainted in parts looks the same as one painted whole."""

import random
from dataclasses import replace

import numpy as np
import pytest

from tabletop_ar.gui.canvas.painter import MarksPainter
from tabletop_ar.overlay.mark_types import DASHED, Label, Pen, Shape, Symbol
from tabletop_ar.overlay.marks.context import circle
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.overlay.render.ink import Path
from tabletop_ar.overlay.render.repainting import Drawing

SIZE = (400, 300)
PROJECTION = Projection("map", (40, 30)).fitted(SIZE)


def some_mark(chance):
    at = (chance.uniform(-3, 43), chance.uniform(-3, 33), 0)
    colour = tuple(chance.randrange(60, 256) for _ in range(4))
    pen = Pen(colour, chance.uniform(1, 6), chance.choice([(), DASHED]), (0, 0, 0, 200))
    return chance.choice(
        [
            Shape(circle(at, chance.uniform(0.3, 5)), pen, colour),
            Shape(np.array([at, (20, 15, 0)]), pen, closed=False, arrows="end"),
            Shape(np.array([circle(at, 1), circle((20, 15, 0), 9), circle((5, 5, 0), 2)]), None, colour),
            Symbol(at, "cross", colour, edge=colour),
            Label(at, "Ågren's jäger", colour, (0, 0, 0, 120), clearance=0.5),
        ]
    )


def dots(painter, marks, density):
    image, _ = painter.image(marks, PROJECTION, SIZE, 1, density)
    return np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint8).astype(int)


@pytest.mark.parametrize("density", [1, 1.25, 2])
def test_nothing_is_left_behind_or_missed(qapp, density):
    chance, kept = random.Random(7), MarksPainter()
    marks = [some_mark(chance) for _ in range(25)]
    for step in range(25):
        if step % 5 == 4:
            marks.append(marks.pop(0))
        else:
            marks[chance.randrange(len(marks))] = some_mark(chance)
        # Smoothing may round differently at the edge of a part.
        assert np.abs(dots(kept, marks, density) - dots(MarksPainter(), marks, density)).max() <= 8


def test_only_the_ground_round_a_change_is_painted_again():
    near, far = (Path((np.array([[x, 10.0], [x + 10, 20.0]]),), False, width=4) for x in (10, 200))
    recoloured = replace(near, stroke=(255, 0, 0, 255))
    after = Drawing([recoloured, far])
    changes = after.changes_since(Drawing([near, far]))
    assert changes.tolist() == [[6, 6, 24, 24]] * 2
    assert [each.stroke for each in after.within(changes)] == [recoloured.stroke]
    assert len(after.changes_since(after)) == 0
    assert len(after.changes_since(Drawing([far, recoloured]))) == 2
