"""How tall each kind of model has turned out to look, against the height that it was given."""

import math
import statistics
from dataclasses import replace

from tabletop_ar.vision.look.imaging.silhouette import ModelShape
from tabletop_ar.vision.look.models import Kind

_STEP = 1.25
# The steps down and up that are tried for a kind until it has been seen to arrive this many times.
_DOWN, _UP, _ENOUGH = -2, 5, 2
_REMEMBERED = 9


class FittedHeights:
    """Heights are counted in steps from the given one, each a quarter taller than the last."""

    def __init__(self) -> None:
        self._steps: dict[Kind, list[int]] = {}

    def remember(self, kind: Kind, fitted: ModelShape) -> None:
        self._steps[kind] = [*self._steps.get(kind, ())[-_REMEMBERED:], steps_of(kind, fitted)]

    def usual(self, kind: Kind) -> int:
        own = self._steps.get(kind, [])
        seen = own if len(own) >= _ENOUGH else [each for steps in self._steps.values() for each in steps]
        return int(statistics.median([0, *seen]))

    def possible(self, kind: Kind) -> range:
        if len(self._steps.get(kind, ())) < _ENOUGH:
            return range(_DOWN, _UP + 1)
        return range(self.usual(kind) - 1, self.usual(kind) + 2)

    def oddness(self, kind: Kind, fitted: ModelShape) -> int:
        """By how many steps a fitted shape is taller or shorter than is usual."""
        return abs(steps_of(kind, fitted) - self.usual(kind))


def stretched(shape: ModelShape, steps: int) -> ModelShape:
    return replace(shape, height=shape.height * _STEP**steps)


def steps_of(kind: Kind, fitted: ModelShape) -> int:
    return round(math.log(fitted.height / kind.shape.height, _STEP)) if kind.shape.height > 0 else 0
