"""The share of each target's silhouette that its observer sees, and whether the errors could change that.

A target is cut into upright strips at every place where an obstacle ends, so that no gap is too narrow to be
found, and one horizon is taken in each strip. Where the horizon slants across it, it is cut finer.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from tabletop_ar.table.pose import Flags, Floats, Indices
from tabletop_ar.table.stands import Stands
from tabletop_ar.table.true_sight.directions import Looks, sort_keys, within_angles, wrapped
from tabletop_ar.table.true_sight.horizon import NOTHING, HorizonFinder, Horizons, Obstacles

# Shares of a target's width at which it is always cut: first roughly, then where that was not enough.
_ROUGH, _FINE = np.array([0, 0.02, 0.98, 1]), np.array([0, 0.01, *np.arange(1, 12) / 12, 0.99, 1])
_STRIPS_AT_ONCE, _THREADS = 15_000, 2
_MOST_ENDS_BETWEEN = 2
_SLANTED = 0.04
"""A difference in share between neighbouring strips, with no obstacle's end between them."""
_WIDE = 0.25
"""Radians. A target this near changes in height from strip to strip."""
_LEAST = 1e-7
"""A gradient or an angle that is only rounding."""
_NEAREST_DOUBT = 1.0
"""Inches. An obstacle's end is taken to be no nearer than this when its doubt is worked out."""


@dataclass(frozen=True)
class Shares:
    """How much of each target is seen, with an element for each pair."""

    visible: Floats
    """From 0 to 1; above 0 if any part at all is seen."""
    close_call: Flags
    """Whether anything is seen could change within the stated errors."""
    cause: Indices
    """What hides the most, as in `Horizons`."""
    cause_distance: Floats
    screened: Flags
    """The cause hides all of the target by itself, whatever the errors and whatever else is in the way."""


def visible_shares(stands: Stands, observers: Indices, targets: Indices, obstacles: Obstacles) -> Shares:
    """How much of each target is seen from the top of its observer's centre."""
    shares = _Strips(HorizonFinder(stands, observers, targets, obstacles)).shares(observers, targets)
    hollow = np.isin(stands.kinds, tuple(obstacles.solid_unless_inside))
    at_edge = (stands.other_top != stands.top) | ((np.abs(stands.inset) < stands.doubt) & hollow).any(axis=1)
    if len(some := np.flatnonzero((at_edge[observers] | at_edge[targets]) & ~shares.close_call)):
        finder = HorizonFinder(stands, observers[some], targets[some], obstacles, other_side=True)
        other = _Strips(finder).shares(observers[some], targets[some], [_ROUGH])
        shares.close_call[some] = (other.visible > 0) != (shares.visible[some] > 0)
        shares.screened[some] &= other.screened & (other.cause == shares.cause[some])
    return shares


def look_along(finder: HorizonFinder, looks: Looks) -> Horizons:
    """`finder.find`, for directions in any order."""
    order = np.argsort(looks.key)
    found, back = finder.find(looks.only(order)), np.empty_like(order)
    back[order] = np.arange(len(order))
    return Horizons(found.gradient[back], found.distance[back], found.cause[back], found.spare_depth[back])


class _Strips:
    """Cuts targets into strips and adds up what is seen in them."""

    def __init__(self, finder: HorizonFinder) -> None:
        self._finder, self._stands = finder, finder.stands
        eye, angle, distance, error, cause = finder.obstacle_ends()
        order = np.argsort(keys := sort_keys(eye, angle))
        self._keys, self._angle = keys[order], angle[order]
        self._distance, self._error, self._cause = distance[order], error[order], cause[order]

    def shares(
        self, observers: Indices, targets: Indices, passes: Sequence[Floats] = (_ROUGH, _FINE)
    ) -> Shares:
        count = len(targets)
        cause, distance = self._finder.sure_screens(observers, targets)
        shares = Shares(np.zeros(count), np.zeros(count, bool), cause, distance, cause != NOTHING)
        left = np.flatnonzero(~shares.screened)
        for steps in passes:
            at_once = _STRIPS_AT_ONCE // (len(steps) + 4)
            batches = [left[first : first + at_once] for first in range(0, len(left), at_once)]
            asked = [observers[some] for some in batches], [targets[some] for some in batches], repeat(steps)
            # NumPy lets go of the interpreter on arrays this large, so a second core saves a quarter.
            with ThreadPoolExecutor(_THREADS, "true sight") as pool:
                measured = list(
                    pool.map(self._measure, *asked) if batches[1:] else map(self._measure, *asked)
                )
            for some, (found, _) in zip(batches, measured, strict=True):
                for name, values in vars(found).items():
                    getattr(shares, name)[some] = values
            left = left[np.concatenate([np.zeros(0, bool), *(unsettled for _, unsettled in measured)])]
        return shares

    def _measure(self, observers: Indices, targets: Indices, steps: Floats) -> tuple[Shares, Flags]:
        """The shares, and which pairs need finer strips."""
        stands, silhouettes, count = self._stands, self._finder.silhouettes, len(observers)
        start, span, distance = silhouettes.sides(observers, targets)
        pair, edges, doubts, end_causes = self._cut(observers, targets, start, span, distance, steps)
        observer, target, width = observers[pair], targets[pair], span[pair]

        middle = edges.mean(axis=0)
        angle = start[pair] + middle
        along = on_target = np.cos(angle), np.sin(angle)
        if len(beside := np.flatnonzero((middle < 0) | (middle > width))):
            nearest = start[pair[beside]] + width[beside] * np.where(middle[beside] < 0, 0.01, 0.99)
            on_target = along[0].copy(), along[1].copy()
            on_target[0][beside], on_target[1][beside] = np.cos(nearest), np.sin(nearest)
        reach, low, high = silhouettes.gradients(observer, target, *on_target)
        low = np.minimum(low, high - 10 * _LEAST)  # a marker with no height is still seen
        looks = Looks(sort_keys(observer, angle), observer, target, *along, reach, low, high)
        found = look_along(self._finder, looks)

        seen = high - found.gradient > _LEAST
        top, whole = _sine(high), _sine(high) - _sine(low)
        part = np.where(seen, (top - _sine(np.maximum(found.gradient, low))) / whole, 0.0)
        weight = (edges[1].clip(0, width) - edges[0].clip(0, width)) * whole
        total = np.bincount(pair, weight, count)
        visible = np.divide(
            np.bincount(pair, weight * part, count), total, out=np.ones(count), where=total > 0
        )

        cause, cause_distance, most = np.full(count, NOTHING), distance.copy(), np.zeros(count)
        np.maximum.at(most, pair, hidden := weight * (1 - part))
        worst = np.flatnonzero((hidden == most[pair]) & (hidden > _LEAST * weight))
        cause[pair[worst]], cause_distance[pair[worst]] = found.cause[worst], found.distance[worst]

        follows = pair[1:] == pair[:-1]
        slanted = follows & np.isnan(doubts[0, 1:]) & (np.abs(np.diff(part)) > _SLANTED)
        # Between two obstacles' ends there may be one broad strip, with no neighbour to be held against.
        changing = (found.cause != NOTHING) & (part < 1) & ((part > 0) | (np.abs(found.spare_depth) < np.inf))
        broad = changing & (edges[1] - edges[0] > width / 8) & ~np.isnan(doubts).all(axis=0)
        unsettled = _any(pair[1:], slanted, count) | _any(pair, broad & self._uneven(found), count)
        unsettled |= (span > _WIDE) & (visible > 0) & (visible < 1)

        close = np.zeros(count, bool)
        if not stands.exact:
            sure, maybe = self._despite_errors(
                looks, found, follows, edges, np.nan_to_num(doubts), end_causes, width
            )
            close = np.where(visible > 0, ~_any(pair, sure, count), _any(pair, maybe, count)) & (total > 0)
        return Shares(visible.clip(0, 1), close, cause, cause_distance, np.zeros(count, bool)), unsettled

    def _uneven(self, found: Horizons) -> Flags:
        """Whether each horizon is made by terrain, whose top may slant across a strip, rather than a unit."""
        return np.asarray(found.cause < len(self._stands.ground.layers))

    def _cut(
        self,
        observers: Indices,
        targets: Indices,
        start: Floats,
        span: Floats,
        distance: Floats,
        steps: Floats,
    ) -> tuple[Indices, Floats, Floats, Indices]:
        """Strips in order: each one's pair, its edges as angles from `start`, their doubts and their causes.

        That doubt is NaN at an edge which is no obstacle's end. Ends just beside the target make strips too.
        """
        own, other = self._stands.error[observers], self._stands.error[targets]
        beyond = np.minimum((own + self._error.max(initial=0.0)) / _NEAREST_DOUBT + other / distance, 1.0)
        pair, end = within_angles(self._keys, observers, start - beyond, span + 2 * beyond)
        nearer = self._distance[end] < distance[pair] * (1 + span[pair])
        nearer &= ~self._finder.of_same_squad(self._cause[end], targets[pair])
        pair, end = pair[nearer], end[nearer]
        half, near, far = span[pair] / 2, np.maximum(self._distance[end], _NEAREST_DOUBT), distance[pair]
        at = wrapped(self._angle[end] - start[pair] - half) + half
        doubt = own[pair] * np.abs(1 / near - 1 / far) + self._error[end] / near + other[pair] / far
        kept = np.abs(at - half) <= half + doubt
        pair, at, half, doubt, cause = pair[kept], at[kept], half[kept], doubt[kept], self._cause[end[kept]]
        beside = np.abs(at - half) > half
        past = at[beside] + np.sign(at[beside]) * doubt[beside] / 10

        every = np.arange(len(span)).repeat(len(steps))
        pair, at = (
            np.concatenate([pair, pair[beside], every]),
            np.concatenate([at, past, np.outer(span, steps).ravel()]),
        )
        doubt = np.append(doubt, np.full(len(at) - len(doubt), np.nan))
        cause = np.append(cause, np.full(len(at) - len(cause), NOTHING))
        order = np.argsort(pair * 8.0 + at)
        pair, at = pair[order], at[order]
        first = np.flatnonzero((pair[1:] == pair[:-1]) & (np.diff(at) > _LEAST))
        both = np.array([first, first + 1])
        return pair[first], at[both], doubt[order[both]], cause[order[both]]

    def _despite_errors(
        self,
        looks: Looks,
        found: Horizons,
        follows: Flags,
        edges: Floats,
        doubts: Floats,
        end_causes: Indices,
        width: Floats,
    ) -> tuple[Flags, Flags]:
        """Which strips show some of the target whatever the errors, and which may do so."""
        stands, observer, target = self._stands, looks.observer, looks.target
        own, other = stands.error[observer], stands.error[target]
        error, steep = own + other, np.abs(looks.high)
        hill = np.append(stands.ground.sloped, False)[np.minimum(found.cause, len(stands.ground.layers))]
        nearness = np.abs(1 / np.maximum(found.distance, _NEAREST_DOUBT) - 1 / looks.reach)
        slack = (steep * own + stands.height_error[observer] + hill * error / 4) * nearness
        slack += (steep * other + stands.height_error[target]) / looks.reach
        clear = looks.high - found.gradient
        seen = clear > _LEAST
        high_enough = (clear > slack + _LEAST) & (found.spare_depth > error)
        nearly = (clear > _LEAST - slack) & (found.spare_depth > 0)
        nearly |= (found.spare_depth <= 0) & (found.spare_depth > -error) & (clear > -_LEAST)
        # Neighbouring strips that are seen make one gap, which the obstacles at its two ends may close.
        first = seen & ~np.append(False, follows & seen[:-1])
        last = seen & ~np.append(follows & seen[1:], False)
        low = np.maximum(edges[0, first] + doubts[0, first], 0)
        high = np.minimum(edges[1, last] - doubts[1, last], width[last])
        stays_open = np.append(False, low < high)[np.cumsum(first)]
        # Two obstacles that barely overlap may part. Each is what hides the next strip on its own side.
        for more in range(
            _MOST_ENDS_BETWEEN + 1
        ):  # other ends, out of sight, may cut that overlap into strips
            end, doubt, cause = (np.roll(each[1], -more) for each in (edges, doubts, end_causes))
            barely = (
                (end > edges[0]) & (end - edges[0] < np.hypot(doubts[0], doubt)) & (doubts[0] * doubt > 0)
            )
            after, before = np.roll(found.cause, -more - 1), np.roll(found.cause, 1)
            nearly |= (
                barely & (end_causes[0] == after) & (cause == before) & (np.roll(target, -more) == target)
            )
        return high_enough & stays_open, nearly & (edges[1] + doubts[1] > 0) & (edges[0] - doubts[0] < width)


def _sine(gradients: Floats) -> Floats:
    """The sine of each gradient's angle, in which equal steps are equal areas to the eye."""
    return np.asarray(gradients / np.sqrt(1 + gradients * gradients))


def _any(pair: Indices, flags: Flags, count: int) -> Flags:
    return np.bincount(pair[flags], minlength=count) > 0
