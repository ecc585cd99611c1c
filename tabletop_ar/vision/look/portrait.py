"""A model's own pixels, for telling it from others of its colours and for finding how far it has turned."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tabletop_ar.table.pose import Floats, Pose, turn_between
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.look.imaging.boxes import Box, Patch
from tabletop_ar.vision.look.imaging.silhouette import ModelShape
from tabletop_ar.vision.look.imaging.viewpoint import Viewpoint

# Colours further apart than this are simply different.
_UNLIKE = 50.0
_WEIGHTS = np.array([1, 2, 2], np.float32)
_MOST_POINTS = 250
_CROSS = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]]) / 2
# A model whose top shows more than this many base widths to one side is not seen from above.
_FROM_ABOVE = 0.3
# On a round base even a slight lean passes for a front, and it turns as the model crosses the picture.
_ROUND_FROM_ABOVE = 0.07
_TURN_STEP = 15.0
# A heading is believed if it matches this well, and every quite different one this many times worse.
_MATCHES, _STANDS_OUT, _QUITE_DIFFERENT = 0.42, 1.55, 40.0


@dataclass(frozen=True, eq=False)
class Portrait:
    """The pixels that surely showed a model where it last stood."""

    shape: ModelShape
    pose: Pose
    pixels: Floats
    colours: Floats

    @classmethod
    def of(cls, picture: Pixels, mask: Patch, shape: ModelShape, pose: Pose) -> "Portrait | None":
        """None if too little of the model shows."""
        rows, columns = np.nonzero(cv2.erode(mask.values, np.ones((2, 2), np.uint8)) > 0.7)
        if len(rows) < 25:
            return None
        step = math.ceil(len(rows) / _MOST_POINTS)
        x, y = columns[::step] + mask.box.left, rows[::step] + mask.box.top
        return cls(
            shape, pose, np.column_stack([x, y]).astype(float), (picture[y, x] * _WEIGHTS).astype(float)
        )

    def unlikeness(self, picture: Pixels, view: Viewpoint, pose: Pose) -> float:
        """From 0 to 1: how badly the model would match a picture at about this pose."""
        before, after = (self._box_corners(view, each) for each in (self.pose, pose))
        mapping = np.linalg.lstsq(np.column_stack([before, np.ones(len(before))]), after)[0]
        reach = math.ceil(0.15 * view.base_pixels)
        shifts = np.mgrid[Box(0, 0, 1, 1).grown(reach).within()].reshape(2, -1, 1)
        x, y = ((self.pixels @ mapping[:2] + mapping[2]).T[:, None] + shifts).astype(np.float32)
        apart = cv2.remap(picture, x, y, cv2.INTER_LINEAR) * _WEIGHTS - self.colours
        squares = np.einsum("ijk,ijk->ij", apart, apart)
        return float(np.minimum(np.sqrt(squares) / _UNLIKE, 1).mean(axis=1).min())

    def heading(self, picture: Pixels, view: Viewpoint, fitted: Pose) -> tuple[float, float]:
        """Which way the model faces at a place where its silhouette was fitted, and within how many degrees.

        If its look does not say, the heading is the nearest to its last that fits, and the error is infinite.
        """
        if self.shape.base.round:
            headings = self.pose.heading + np.arange(0, 360, _TURN_STEP)
        else:
            square = self.shape.base.width == self.shape.base.depth
            headings = fitted.heading + np.arange(0, 360, 90 if square else 180)
        nearest = min(headings.tolist(), key=lambda each: abs(turn_between(self.pose.heading, each))) % 360
        most = _ROUND_FROM_ABOVE if self.shape.base.round else _FROM_ABOVE
        if max(self._lean(view, each) for each in (self.pose, fitted)) > most:
            return nearest, math.inf
        apart = np.array([self.unlikeness(picture, view, replace(fitted, heading=each)) for each in headings])
        best = float(headings[apart.argmin()])
        rival = apart[np.abs((headings - best + 180) % 360 - 180) > _QUITE_DIFFERENT].min()
        if apart.min() < _MATCHES and rival > _STANDS_OUT * apart.min():
            return best % 360, 1.5 * _TURN_STEP
        return nearest, math.inf

    def _box_corners(self, view: Viewpoint, pose: Pose) -> Floats:
        """The pixels of four points round the base and four round the top."""
        foot, axes = view.frame(pose, self.shape.elevation)
        width, height = self.shape.width, self.shape.height
        points = [(*point, 0.08 * height) for point in _CROSS * width]
        points += [(*point, 0.75 * height) for point in _CROSS * width / 2]
        return view.pixels(np.array(points) @ axes + foot)

    def _lean(self, view: Viewpoint, pose: Pose) -> float:
        base, top = np.split(self._box_corners(view, pose), 2)
        return float(np.linalg.norm((top - base).mean(axis=0)) / max(np.ptp(base, axis=0).max(), 1.0))
