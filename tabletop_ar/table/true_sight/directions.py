"""Directions from observers' eyes, kept sorted so that those within an angle are found without a search."""

from dataclasses import dataclass, fields

import numpy as np
from propcache.api import cached_property

from tabletop_ar.table.pose import Flags, Floats, Indices

_KEYS_APART = 8.0
"""More than a full turn, so that one eye's keys never run into the next's."""


def wrapped(angles: Floats) -> Floats:
    """The same angles, from −π up to π."""
    return np.asarray(angles - np.floor(angles / (2 * np.pi) + 0.5) * (2 * np.pi))


def sort_keys(eyes: Indices, angles: Floats) -> Floats:
    """Keys that order directions by eye, and then by angle."""
    return np.asarray(eyes * _KEYS_APART + wrapped(angles))


def runs(firsts: Indices, counts: Indices) -> Indices:
    """So many numbers from each first, end to end."""
    return np.arange(counts.sum()) + np.repeat(firsts - np.cumsum(counts) + counts, counts)


def within_angles(keys: Floats, eyes: Indices, starts: Floats, widths: Floats) -> tuple[Indices, Indices]:
    """Match angles, each from one eye, with the sorted `keys` inside them. Gives an index into each."""
    if not len(keys):
        return eyes[:0], eyes[:0]
    looking = np.zeros(int(keys[-1] / _KEYS_APART) + 3, bool)
    looking[(keys / _KEYS_APART + 0.5).astype(np.intp)] = True
    asked = np.flatnonzero(looking.take(eyes, mode="clip"))
    eyes, starts, widths = eyes[asked], wrapped(starts[asked]), widths[asked]
    over = np.flatnonzero(starts + widths > np.pi)  # these go on from −π
    owners = np.concatenate([np.arange(len(eyes)), over])
    low = np.concatenate([starts, np.full(len(over), -np.pi)])
    high = np.concatenate([np.minimum(starts + widths, np.pi), starts[over] + widths[over] - 2 * np.pi])
    zero = eyes[owners] * _KEYS_APART
    first = keys.searchsorted(zero + low)
    # Most angles hold no key, and need no second search.
    some = np.flatnonzero(keys.take(first, mode="clip") < zero + high)
    first = first[some]
    counts = keys.searchsorted(zero[some] + high[some]) - first
    return asked[owners[some]].repeat(counts), runs(first, counts)


@dataclass(frozen=True)
class Screens:
    """Obstacles as their eyes see them, roughly: an element for each eye and obstacle."""

    eye: Indices
    cause: Indices
    """As in `Horizons`."""
    start: Floats
    span: Floats
    """The angles that it covers."""
    near: Floats
    far: Floats
    """It lies between these distances."""
    rise: Floats
    """Its top above the eye."""
    error: Floats

    @cached_property
    def gradients(self) -> tuple[Floats, Floats]:
        """The least and the most that its horizon can be."""
        ends = self.rise / self.near, self.rise / self.far
        return np.minimum(*ends), np.maximum(*ends)


@dataclass(frozen=True)
class Looks:
    """Directions from observers towards their targets, an element each, in the order of their keys."""

    key: Floats
    observer: Indices
    target: Indices
    along_x: Floats
    along_y: Floats
    reach: Floats
    """The distance to the target. Only what is nearer can hide it."""
    low: Floats
    high: Floats
    """The gradients, in inches up for each inch out, between which the horizon matters."""

    def __len__(self) -> int:
        return len(self.key)

    @cached_property
    def well_above(self) -> Floats:
        """A gradient so far over the target that no error in position could bring it into sight."""
        return self.high + (self.high - self.low) / 4

    def only(self, which: Indices | Flags) -> "Looks":
        return Looks(*(getattr(self, column.name)[which] for column in fields(self)))
