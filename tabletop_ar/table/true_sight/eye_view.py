"""A model's-eye picture of a target: its silhouette, and the skyline of whatever is in front of it."""

from dataclasses import dataclass

import numpy as np

from tabletop_ar.table.pose import Floats
from tabletop_ar.table.stands import Stands
from tabletop_ar.table.true_sight.directions import Looks, sort_keys
from tabletop_ar.table.true_sight.horizon import NOTHING, HorizonFinder, Obstacles
from tabletop_ar.table.true_sight.shares import look_along

SHAPE = 2.5
"""The picture's width over its height."""
_ON_TARGET, _EACH_SIDE = 120, 60
_ROOM = 1.35


@dataclass(frozen=True, eq=False)
class EyeView:
    """The picture as upright strips. Places are shares of its width and height, from the bottom left."""

    edges: Floats
    """One more than there are strips."""
    foot: Floats
    top: Floats
    """Of the target; equal in a strip that it does not reach."""
    skyline: Floats
    kinds: tuple[str, ...]
    """What makes the skyline in each strip: a kind of terrain, "unit", or nothing."""


def eye_view(stands: Stands, observer: int, target: int, obstacles: Obstacles) -> EyeView | None:
    """What one unit sees towards another; None if it stands over the other's base."""
    one, other = np.array([observer]), np.array([target])
    finder = HorizonFinder(stands, one, None, obstacles)
    start, span, distance = (float(each[0]) for each in finder.silhouettes.sides(one, other))
    if not span:
        return None
    across = np.linspace(span, 0, _ON_TARGET + 1)
    angles = start + (across[1:] + across[:-1]) / 2
    ends = (one.repeat(_ON_TARGET), other.repeat(_ON_TARGET))
    reach, foot, top = finder.silhouettes.gradients(*ends, np.cos(angles), np.sin(angles))
    foot, top = np.arctan(foot), np.arctan(top)
    height = min(_ROOM * max(top.max() - foot.min(), span / SHAPE), 2.4)
    bottom, aside = (top.max() + foot.min() - height) / 2, (SHAPE * height - span) / 2

    beside = np.linspace(aside, 0, _EACH_SIDE + 1)
    edges = np.concatenate([span + beside[:-1], across, -beside[-2::-1]])
    angles, count = start + (edges[1:] + edges[:-1]) / 2, len(edges) - 1
    low, high = (np.full(count, np.tan(np.clip(angle, -1.5, 1.5))) for angle in (bottom, bottom + height))
    eyes, reach = one.repeat(count), np.pad(reach, _EACH_SIDE, constant_values=distance)
    looks = Looks(
        sort_keys(eyes, angles), eyes, other.repeat(count), np.cos(angles), np.sin(angles), reach, low, high
    )
    found = look_along(finder, looks)
    names = [*stands.ground.kinds.tolist(), *["unit"] * len(stands.units)]
    return EyeView(
        (edges[0] - edges) / (edges[0] - edges[-1]),
        np.pad((foot - bottom) / height, _EACH_SIDE),
        np.pad((top - bottom) / height, _EACH_SIDE),
        ((np.arctan(found.gradient) - bottom) / height).clip(0, 1),
        tuple("" if cause == NOTHING else names[cause] for cause in found.cause.tolist()),
    )
