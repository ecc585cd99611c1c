"""Made-up tables whose tags are tilted, shrunk, covered or shadowed, with the true corners of each."""

from dataclasses import replace

import cv2
import numpy as np

from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS, tag_cells
from tabletop_ar.vision.readers.partial.reader import PartialTagReader
from tabletop_ar.vision.readers.small.light import Blur
from tabletop_ar.vision.readers.stock import SQUARE, TagSighting
from tests.vision import scenes
from tests.vision.readers.small import tables

BLUR = Blur(0.9, 1.0)
ABSENT = range(400, 440)


class AwkwardTable:
    """Each tag is tilted by `tilt` degrees about an axis of its own, and printed at `scale`."""

    def __init__(
        self,
        tags,
        pixels=12,
        tilt=0,
        scale=1.0,
        shade=tables.GRASS,
        seed=0,
        family="tag36h11",
        cells_of=tag_cells,
    ):
        self.rng, self.pixels = np.random.default_rng(seed), pixels
        self.layout, self.light = tables.parade(tags, pixels, seed, family=family), tables.mat(shade, seed)
        self.anchors = tables.lay_tags(self.light, replace(self.layout, units=()))
        self.true = []
        for tag, corners in list(scenes.tags_of(self.layout))[len(self.anchors) :]:
            middle, way, cells = corners.mean(axis=0), self.rng.uniform(0, 7), cells_of(family, tag)
            turn = cv2.Rodrigues(np.radians(tilt) * np.array([np.cos(way), np.sin(way), 0]))[0]
            square = (corners - middle) @ turn * scale
            paper = tables.CAMERA.image_from_table(middle + square * len(cells) / SIZE_IN_CELLS[family])
            scenes.paste(self.light, cells, paper, fine=8)
            self.true.append(TagSighting(tag, tables.CAMERA.image_from_table(middle + square)))

    def cover(self, share, shades=(0.03, 0.08, 0.3)):
        """Hides that share of each tag's black square under a disc, as a bough or a figure would."""
        for tag in self.true:
            inside = tag.centre + self.rng.uniform(-0.5, 0.5, (400, 2)) @ SQUARE.T @ tag.corners
            way, radius = self.rng.uniform(0, 7), tag.side * self.rng.uniform(0.5, 1.5)
            centres = tag.centre + np.linspace(radius + tag.side, 0, 80)[:, None] * [np.cos(way), np.sin(way)]
            hidden = (np.linalg.norm(inside - centres[:, None], axis=2) < radius).mean(axis=1)
            x, y = centres[np.abs(hidden - share).argmin()]
            (left, top), (right, bottom) = np.add(tag.centre, [[-tag.side], [tag.side]]).astype(int)
            rows, columns = np.mgrid[top:bottom, left:right]
            under = np.clip(radius + 0.5 - np.hypot(columns - x, rows - y), 0, 1)
            patch = self.light[top:bottom, left:right]
            patch += under * (self.rng.choice(shades) - patch)
        return self

    def shadow(self, dim):
        """Lays the hard edge of a shadow across the middle of each tag."""
        for tag in self.true:
            tables.cover(self.light, tag, self.rng.uniform(0.35, 0.65), self.rng.uniform(0, 7), dim=dim)
        return self

    def reader(self, roster=None):
        """For a roster of these tags, or of those on the table, and forty more that are absent."""
        tags = [*(self.layout.tagged if roster is None else roster), *ABSENT]
        units = [scenes.unit(int(tag), 0, 0, size=self.pixels / tables.PIXELS_PER_INCH) for tag in tags]
        return PartialTagReader(scenes.unseen(replace(self.layout, units=tuple(units))), tables.CAMERA, BLUR)

    def around(self, tag):
        x, y = tag.centre.astype(int).tolist()
        return (x - self.pixels, y - self.pixels, x + self.pixels, y + self.pixels)
