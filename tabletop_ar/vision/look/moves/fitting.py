"""Finding where a model may have arrived, by sliding its silhouette over what has changed."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

import cv2
import numpy as np

from tabletop_ar.table.pieces import Base
from tabletop_ar.table.pose import Floats, Pose
from tabletop_ar.vision.look.heights import FittedHeights, stretched
from tabletop_ar.vision.look.imaging.boxes import Box, Map, Patch
from tabletop_ar.vision.look.imaging.silhouette import ModelShape, Silhouette
from tabletop_ar.vision.look.models import Kind
from tabletop_ar.vision.look.moves.evidence import Arrival, Event, Evidence

# A silhouette leans much the same way across this many bases.
_TILE_BASES = 4
_HEADING_STEP = 30.0
LEAST_SCORE = -0.15
"""Places that score less than this are not worth weighing."""
# A place that scores this much less than the best, or this share less, may still be the true one.
_AS_GOOD, _AS_GOOD_SHARE = 0.12, 0.1
# Two bases' middles are at least this share of their two widths apart: under a half, to allow for error.
_NEAREST = 0.41
PER_HEIGHT_STEP = 0.12
"""The share of its score that a silhouette loses for each step that it is taller or shorter than usual."""
# Height matters once the top appears this many base widths to one side.
_LEANING = 0.6
_CIRCLE = Base(2.0).outline[::3]


class Fitter:
    """Looks for one kind of model in a stretch of the picture, supposing certain events."""

    def __init__(
        self,
        evidence: Evidence,
        kind: Kind,
        heights: FittedHeights,
        events: Sequence[Event],
        fixed: Sequence[tuple[ModelShape, Pose]],
    ) -> None:
        """`fixed` are the bases that it cannot overlap."""
        taken = np.zeros(evidence.box.shape, np.uint8)
        for shape, pose in fixed:
            ring = pose.at + _CIRCLE * _NEAREST * (shape.width + kind.shape.width)
            height = evidence.view.frame(pose, shape.elevation)[0][2]
            pixels = evidence.view.pixels(np.column_stack([ring, np.full(len(ring), height)]))
            cv2.fillConvexPoly(taken, np.round(pixels - evidence.box[:2]).astype(np.int32), 1)
        self._heights = heights
        self._taken = Patch(evidence.box, taken)
        self._evidence, self._kind, self._view = evidence, kind, evidence.view
        self._gains = [Patch(evidence.box, gains) for gains in evidence.zone_gains(kind, events)]
        self._best = Patch(evidence.box, np.max([gains.values for gains in self._gains], axis=0))

    def arrivals(self, spots: Sequence[Box], most: int, least: float) -> list[Arrival]:
        """The best places at or beside these spots, of those that score at least so much at first sight."""
        tiles = [tile for spot in spots for tile in self._tiles(spot, least)]
        peaks = [peak for tile in tiles for peak in self._peaks(tile, 2 * most) if peak[0] > least]
        found: list[Arrival] = []
        tried: list[Pose] = []
        apart = self._kind.shape.width
        for _, pose in sorted(peaks, key=lambda peak: -peak[0]):
            if (
                len(found) < most
                and len(tried) < 2 * most
                and all(math.dist(pose.at, other.at) > 0.45 * apart for other in tried)
            ):
                tried.append(pose)
                silhouette, error = self.refined(pose)
                known = any(math.dist(silhouette.pose.at, a.silhouette.pose.at) < 0.2 * apart for a in found)
                if not known and silhouette.box.meets(self._evidence.box):
                    found.append(self._evidence.arrival(self._kind, silhouette, error))
        return found

    def refined(self, pose: Pose) -> tuple[Silhouette, float]:
        """The best silhouette near a pose, and the radius in inches within which others nearly fit."""
        shape, view = self._kind.shape, self._view
        reach = 0.25 * view.base_pixels
        for step in (_HEADING_STEP / 2, _HEADING_STEP / 4, _HEADING_STEP / 8) if shape.period else (0.0,):
            turned = [replace(pose, heading=(pose.heading + turn) % 360) for turn in {-step, 0.0, step}]
            fits = [(*self._near(view.silhouette(shape, each), reach), each) for each in turned]
            scores, feet, pose = max(fits, key=lambda fit: float(fit[0].max()))
            pose = Pose(*view.place(feet.reshape(-1, 2)[scores.argmax()], shape.elevation), pose.heading)
        shape, pose = self._best_height(shape, pose)
        scores, feet = self._near(view.silhouette(shape, pose), 2.4 * reach)
        close = np.hypot(*(feet - feet[len(feet) // 2, feet.shape[1] // 2]).transpose(2, 0, 1)) <= reach
        peak = float(scores[close].max())
        weights = np.maximum(scores - peak + max(_AS_GOOD, _AS_GOOD_SHARE * peak), 0)
        labels = cv2.connectedComponents((weights > 0).view(np.uint8))[1]
        hill = labels == labels[close][scores[close].argmax()]
        foot = np.average(feet[hill], axis=0, weights=weights[hill])
        at = view.place(foot, shape.elevation)
        furthest = feet[hill][np.hypot(*(feet[hill] - foot).T).argmax()]
        error = math.dist(at, view.place(furthest, shape.elevation))
        return view.silhouette(shape, Pose(*at, pose.heading)), error

    def _best_height(self, shape: ModelShape, pose: Pose) -> tuple[ModelShape, Pose]:
        """The height that fits best, and the place with it. From the side, a wrong one misplaces a base."""
        view = self._view
        if shape.height * view.lean(pose) < _LEANING * shape.width:
            return shape, pose

        def fit(steps: int) -> tuple[float, ModelShape, Floats]:
            taller = stretched(shape, steps)
            silhouette = view.silhouette(taller, pose)
            scores, feet = self._near(silhouette, 0.45 * view.base_pixels)
            score = (
                float(scores.max())
                * silhouette.area
                / view.base_pixels**2
                * (1 - PER_HEIGHT_STEP * abs(steps - usual))
            )
            return score, taller, feet.reshape(-1, 2)[scores.argmax()]

        usual, possible = self._heights.usual(self._kind), self._heights.possible(self._kind)
        best = first = fit(usual)
        for way in (-1, 1):
            steps = usual + way
            while steps in possible and (other := fit(steps))[0] > best[0]:
                best, steps = other, steps + way
            if best is not first:
                break
        return best[1], Pose(*view.place(best[2], shape.elevation), pose.heading)

    def _tiles(self, spot: Box, least: float) -> Iterator[Box]:
        side = _TILE_BASES * self._view.base_pixels
        rows, columns = (
            np.linspace(low, high, math.ceil((high - low) / side) + 1).astype(int).tolist()
            for low, high in ((spot.top, spot.bottom), (spot.left, spot.right))
        )
        for top, bottom in itertools.pairwise(rows):
            for left, right in itertools.pairwise(columns):
                tile = Box(left, top, right, bottom)
                if self._best.over(tile).sum() > max(0.08, 0.4 * least) * self._view.base_pixels**2:
                    yield tile

    def _peaks(self, tile: Box, most: int) -> list[tuple[float, Pose]]:
        shape, view = self._kind.shape, self._view
        middle = np.array([tile.left + tile.right, tile.top + tile.bottom]) / 2
        at = view.place(middle, shape.elevation)
        if not view.holds(at, 2 + 3 * shape.height):
            return []
        headings = np.arange(0, shape.period, _HEADING_STEP).tolist() or [Pose.heading]
        silhouettes = [view.silhouette(shape, Pose(*at, heading)) for heading in headings]
        # The foot may lie outside the tile by as far as the model leans.
        first, slack = silhouettes[0], round(0.3 * view.base_pixels)
        lean = np.round(np.array([first.box[0] + first.box[2], first.box[1] + first.box[3]]) / 2 - first.foot)
        x, y = (np.round(middle - first.foot) - np.round(middle)).astype(int).tolist()
        shifts = Box(tile.left + x, tile.top + y, tile.right + x, tile.bottom + y)
        dx, dy = (-2 * lean).astype(int).tolist()
        shifts = shifts.joined(Box(shifts[0] + dx, shifts[1] + dy, shifts[2] + dx, shifts[3] + dy)).grown(
            slack
        )
        scores = np.array([self._slide(silhouette, shifts) for silhouette in silhouettes])
        best = scores.max(axis=0)
        side = round(0.5 * view.base_pixels) | 1
        tops = (
            (best >= cv2.dilate(best, np.ones((side, side), np.uint8))) & (best > LEAST_SCORE) & (best != 0)
        )
        rows, columns = np.nonzero(tops)
        peaks = []
        for index in np.argsort(-best[tops])[:most]:
            row, column = rows[index], columns[index]
            at = view.place(np.add(first.foot, (shifts.left + column, shifts.top + row)), shape.elevation)
            if view.holds(at, shape.width + shape.height * view.lean(Pose(*at))):
                peaks.append((float(best[row, column]), Pose(*at, headings[scores[:, row, column].argmax()])))
        return peaks

    def _near(self, silhouette: Silhouette, reach: float) -> tuple[Map, Floats]:
        """The score at each shift of up to so many pixels, and where each puts the foot."""
        shifts = Box(0, 0, 1, 1).grown(reach)
        grid = np.mgrid[shifts.within()][::-1].transpose(1, 2, 0)
        return self._slide(silhouette, shifts), grid + silhouette.foot

    def _slide(self, silhouette: Silhouette, shifts: Box) -> Map:
        x, y = np.round(silhouette.foot).astype(int).tolist()
        feet = Box(shifts.left + x, shifts.top + y, shifts.right + x, shifts.bottom + y)
        return cast(Map, silhouette.slid_over(self._gains, shifts) - np.float32(9) * self._taken.over(feet))


def collide(shape: ModelShape, pose: Pose, other_shape: ModelShape, other: Pose) -> bool:
    """Whether two bases would overlap by more than the error of a place."""
    return math.dist(pose.at, other.at) < _NEAREST * (shape.width + other_shape.width)
