"""How near the small-tag reader comes to naming a tag that is not there.

python -m tests.benchmarks.small_tags_clutter [--family NAME] PHOTO_WITHOUT_TAGS...

Any id of the family counts, in a roster or not.
"""

import argparse
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from tabletop_ar.table.layout import FAMILIES, FAMILY_SIZES
from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS, family_cells, tag_cells
from tabletop_ar.vision.readers.small.decoding.evidence import TO_NAME, examine
from tabletop_ar.vision.readers.small.finding.search import search
from tabletop_ar.vision.readers.small.light import Blur
from tabletop_ar.vision.readers.small.sample_grid import grid_for
from tabletop_ar.vision.readers.small.warps import centres_of, untransformed
from tests.vision.readers.small import tables

SIZES = (8, 9.5, 11, 14)
"""Pixels across eight cells."""


class Tally:
    def __init__(self, family):
        self.family, self.candidates, self.evidence = family, 0, [0.0]

    def add(self, grey, pixels, true=()):
        layout, grid = tables.parade([], pixels, family=self.family), grid_for(self.family)
        size = pixels / tables.PIXELS_PER_INCH
        candidates = search(grey, (0, 0, *tables.CAMERA.size), size, layout, tables.CAMERA, Blur())
        if not candidates:
            return
        self.candidates += len(candidates.warps)
        places = {each.tag: each.centre for each in true}
        for readings in examine(grid, candidates):
            centres = centres_of(untransformed(candidates.light.from_image, readings.fits.warps))
            for tag, centre, evidence in zip(readings.fits.tags, centres, readings.evidence, strict=True):
                if np.linalg.norm(centre - places.get(tag, np.inf)) > pixels / 2:
                    self.evidence.append(evidence)

    def report(self, title):
        named = sum(each >= TO_NAME for each in self.evidence)
        most = ", ".join(f"{each:.2f}" for each in sorted(self.evidence)[:-4:-1])
        print(f"{title}: {self.candidates:,} candidates, {named} named; most evidence {most}", flush=True)


def in_pictures(title, pictures, family):
    tally = Tally(family)
    for grey, pixels in pictures:
        tally.add(grey, pixels * SIZE_IN_CELLS[family] / 8)
    tally.report(title)


def photos(paths, scales=(0.4, 0.6, 0.8, 1.0), sizes=SIZES):
    """Each at several scales and also as a negative, with each size of tag to search it for."""
    width, height = tables.CAMERA.size
    for path, scale, pixels in product(paths, scales, sizes):
        grey = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        grey = cv2.resize(grey[::-1], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        grey = cv2.copyMakeBorder(grey, 0, height, 0, width, cv2.BORDER_CONSTANT)[:height, :width]
        for picture in (grey, 255 - grey):
            yield picture, pixels


def drawings(sizes=SIZES):
    """Edges, rims, frames, dice and lettering: what a games room has more of than a landscape does."""
    rng = np.random.default_rng(4)
    for seed, (pixels, (shade, webcam)) in enumerate(product(sizes, tables.CONDITIONS * 2)):
        light = np.uint8(255 * tables.mat(shade, seed))
        for shape in range(500):
            at, ink = rng.integers(tables.CAMERA.size), int(rng.choice([10, 60, 200]))
            if shape % 20 == 0:
                cv2.line(
                    light, at, rng.integers(tables.CAMERA.size), ink, int(rng.integers(1, 14)), cv2.LINE_AA
                )
            elif shape % 4 == 0:
                cv2.putText(
                    light, f"{rng.integers(16**5):X}", at, cv2.FONT_HERSHEY_PLAIN, rng.uniform(0.5, 1), ink
                )
            else:
                square = np.int32(
                    cv2.boxPoints((at.tolist(), (pixels * rng.uniform(1, 1.4),) * 2, rng.uniform(0, 90)))
                )
                cv2.fillPoly(light, [square], 200, cv2.LINE_AA)
                for pip in at + rng.integers(-3, 4, (rng.integers(1, 7), 2)):
                    cv2.circle(light, pip, 1, 10, -1, cv2.LINE_AA)
        yield webcam.develop(light / np.float32(255), seed), pixels


def on_tables(title, family, cells_of=tag_cells, cover=None):
    tally, rng = Tally(family), np.random.default_rng(3)
    for seed, (cells, (shade, webcam)) in enumerate(product(SIZES, tables.CONDITIONS), start=100):
        pixels = cells * SIZE_IN_CELLS[family] / 8
        tags = rng.choice(FAMILY_SIZES[family], 160, replace=False)
        light = tables.mat(shade, seed)
        true = tables.lay_tags(light, tables.parade(tags, pixels, seed, family=family, anchors=()), cells_of)
        for each in true if cover else ():
            tables.cover(light, each, rng.uniform(*cover), rng.uniform(0, 7), rng.choice([0.04, 0.35, 0.8]))
        tally.add(webcam.develop(light, seed), pixels, true if cells_of is tag_cells else ())
    tally.report(f"{title} ({160 * len(SIZES) * len(tables.CONDITIONS):,} of them)")


def random_cells(family, tag):
    """The family's border around a pattern that is no code."""
    cells, varying = tag_cells(family, tag).copy(), family_cells(family).std(axis=0) > 0
    cells[varying] = np.random.default_rng([tag, 1]).random(varying.sum()) < 0.5
    return cells


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("photos", nargs="*", type=Path)
    parser.add_argument("--family", choices=FAMILIES, default=FAMILIES[0])
    options = parser.parse_args()
    print(f"A tag is named at an evidence of {TO_NAME}.")
    in_pictures("Photos without tags", photos(options.photos), options.family)
    in_pictures("Drawn edges, dice and lettering", drawings(), options.family)
    on_tables("Mats with real tags, read as others", options.family)
    on_tables("Partly covered tags, read as others", options.family, cover=(0.15, 0.6))
    on_tables("Random patterns in a tag's border", options.family, random_cells)
