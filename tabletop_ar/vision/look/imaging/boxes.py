"""Rectangles of pixels, and small maps of numbers that know where in the picture they lie."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Map = NDArray[np.float32]
"""A number, or a few, for each pixel."""


class Box(NamedTuple):
    """Pixels from `left` and `top` up to, but not including, `right` and `bottom`."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, picture: NDArray[Any]) -> "Box":
        return cls(0, 0, picture.shape[1], picture.shape[0])

    @property
    def shape(self) -> tuple[int, int]:
        return max(self.bottom - self.top, 0), max(self.right - self.left, 0)

    @property
    def empty(self) -> bool:
        return self.right <= self.left or self.bottom <= self.top

    def grown(self, by: float) -> "Box":
        step = round(by)
        return Box(self.left - step, self.top - step, self.right + step, self.bottom + step)

    def overlap(self, other: "Box") -> "Box":
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(left, top, max(right, left), max(bottom, top))

    def meets(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )

    def joined(self, other: "Box") -> "Box":
        return Box(min(self[0], other[0]), min(self[1], other[1]), *map(max, self[2:], other[2:]))

    def within(self, outer: "Box | None" = None) -> tuple[slice, slice]:
        """Its rows and columns in an array that covers `outer`, or the whole picture."""
        left, top = (outer.left, outer.top) if outer else (0, 0)
        return slice(self.top - top, self.bottom - top), slice(self.left - left, self.right - left)


def merged(boxes: Iterable[Box]) -> list[Box]:
    """Boxes that hold all these, and do not meet one another."""
    apart: list[Box] = []
    for box in boxes:
        while met := [other for other in apart if other.meets(box)]:
            for other in met:
                apart.remove(other)
                box = box.joined(other)
        apart.append(box)
    return apart


@dataclass(frozen=True, eq=False)
class Patch:
    """A map of part of the picture, which is nought everywhere else."""

    box: Box
    values: NDArray[Any]

    def over(self, box: Box) -> NDArray[Any]:
        """Its values in another box. Do not write to them."""
        shared = self.box.overlap(box)
        if shared == box:
            return self.values[box.within(self.box)]
        values = np.zeros(box.shape + self.values.shape[2:], self.values.dtype)
        if not shared.empty:
            values[shared.within(box)] = self.values[shared.within(self.box)]
        return values
