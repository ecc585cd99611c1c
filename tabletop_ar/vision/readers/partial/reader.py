"""Search for the tags that the other readers missed: those that are tilted, partly covered or shadowed."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from tabletop_ar.table.ground import surface_of
from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pose import Floats
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS
from tabletop_ar.vision.readers.partial.dead_ends import DeadEnds
from tabletop_ar.vision.readers.partial.identify import PartialReading, identify, one_place_each, prior_odds
from tabletop_ar.vision.readers.partial.seeds import find_seeds, paper_outlines
from tabletop_ar.vision.readers.small.finding.search import OVERHANG
from tabletop_ar.vision.readers.small.finding.sizes import REACH, search_sizes
from tabletop_ar.vision.readers.small.light import GAMMA, Blur, Box, Grey
from tabletop_ar.vision.readers.small.warps import cell_pixels, centres_of, jacobians_of, warps_through
from tabletop_ar.vision.readers.stock import SQUARE, TagSighting

_LEAST_IN_VIEW = 0.4
"""Of a tag that was not just lifted. Less is too like a part of some other tag."""
_SEEDS_A_TAG, _MOST_SEEDS = 8, 64
"""These bound the time on a busy mat."""
_NEIGHBOURS, _DIM, _DIM_COSTS = 5, 0.3, 20.0
"""Paper with under this share of its neighbours' light loses so many log odds for each factor of e."""
_SMALLEST_CELL = 0.95
"""Pixels. Any smaller, a tag is hard enough to read when it is whole and level."""
_NARROWEST_CELL = 0.8
"""Pixels, on a slope that falls away from the camera."""


class PartialTagReader:
    """Searches a picture for the tags of one layout."""

    def __init__(
        self, layout: Layout, registration: Registration, blur: Blur, dead_ends: DeadEnds | None = None
    ) -> None:
        """Given a camera's `dead_ends`, it passes over those, and adds the new ones."""
        self._dead_ends = dead_ends
        self._layout, self._registration, self._blur = layout, registration, blur
        self._surface = surface_of(layout.terrain)
        self._size_in_cells = SIZE_IN_CELLS[layout.family]

    def read(
        self,
        grey: Grey,
        wanted: Collection[int],
        regions: Sequence[Box] | None = None,
        known: Sequence[TagSighting] = (),
        lifted: Collection[int] = (),
    ) -> list[TagSighting]:
        """Find wanted tags in the regions, or anywhere on the table, but not under `known` tags.

        Tags that were just `lifted` are expected to turn up, so less of them need be seen. Each tag is
        returned once at most, and not at all if it seems to be in two places.
        """
        return [
            each.sighting
            for each in one_place_each(self.readings(grey, wanted, regions, known, lifted))
            if each.sighting.tag in wanted and (each.in_view >= _LEAST_IN_VIEW or each.sighting.tag in lifted)
        ]

    def readings(
        self,
        grey: Grey,
        wanted: Collection[int],
        regions: Sequence[Box] | None = None,
        known: Sequence[TagSighting] = (),
        lifted: Collection[int] = (),
    ) -> Iterator[PartialReading]:
        """Yield the likeliest tag at every place that is anything like one, whether sure or not."""
        sizes = {tag: size for tag, size in self._apparent_sizes().items() if tag in wanted}
        priors = prior_odds(self._layout.family, sizes, [tag for tag in lifted if tag in sizes])
        regions = [(0, 0, grey.shape[1], grey.shape[0])] if regions is None else regions
        for size in search_sizes((size, size) for size in sizes.values()):
            alike = np.array([tag for tag in sizes if abs(math.log(sizes[tag] / size)) <= math.log(REACH)])
            seeds = self._seeds(grey, regions, size, known)
            fresh = (
                seed for seed in seeds if not (self._dead_ends and self._dead_ends.holds(grey, seed, size))
            )
            if tried := list(islice(fresh, min(_SEEDS_A_TAG * len(alike), _MOST_SEEDS))):
                warps = self._warps_on_the_ground(np.array(tried), size)
                warps = warps[np.linalg.svd(jacobians_of(warps), compute_uv=False)[:, 1] >= _NARROWEST_CELL]
                readings = [
                    _doubted_if_dim(reading, _paper_near(grey, reading.sighting.centre, known))
                    for reading in identify(grey, warps, self._layout.family, self._blur, alike, priors)
                ]
                self._note_dead_ends(grey, warps, size, readings)
                yield from readings

    def _note_dead_ends(self, grey: Grey, warps: Floats, size: float, readings: list[PartialReading]) -> None:
        """Remember where no tag was found, except near misses, which a later frame may yet settle."""
        near_misses = [each.sighting for each in readings if min(each.lead, each.presence) > 0]
        for seed, cell in zip(centres_of(warps), cell_pixels(warps), strict=True):
            if self._dead_ends and all(math.dist(seed, each.centre) > each.side for each in near_misses):
                self._dead_ends.add(grey, seed, size, round(cell * self._size_in_cells * 0.75))

    def _apparent_sizes(self) -> dict[int, float]:
        """How large a tag lying on the ground would be, to look as large as each does on its piece."""
        camera, sizes = float(self._registration.position[2]), {a.tag: a.size for a in self._layout.anchors}
        for tag, piece in self._layout.tagged.items():
            assert piece.mount
            nearer = max(1 - (piece.mount.height + (piece.elevation or 0)) / camera, 0.25)
            sizes[tag] = piece.mount.size * self._registration.print_scale / nearer
        return sizes

    def _seeds(self, grey: Grey, regions: Sequence[Box], size: float, known: Sequence[TagSighting]) -> Floats:
        """The pixels on the table that are most like part of a tag, best first."""
        searches = []
        for region in regions:
            pixel = np.reshape(region, (2, 2)).mean(axis=0)
            x, y = np.clip(self._registration.table_from_image(pixel), 0, self._layout.size)
            scale = float(self._registration.pixels_per_inch(np.array([[x, y, 0]]))[0])
            if (cell := scale * size / self._size_in_cells) >= _SMALLEST_CELL:
                searches.append((region, cell, _paper_near(grey, pixel, known)))
        seeds = find_seeds(grey, searches, paper_outlines(known, self._layout.family))
        places = self._registration.table_from_image(seeds)
        return np.asarray(
            seeds[((places > -OVERHANG) & (places < np.add(self._layout.size, OVERHANG))).all(axis=1)]
        )

    def _warps_on_the_ground(self, pixels: Floats, size: float) -> Floats:
        """The warp of a tag that lies flat on the ground at each pixel."""
        height = np.zeros(len(pixels))
        for _ in range(3):
            places = self._registration.table_from_image(pixels, height)
            height = self._surface.height(places)
        # A base bridges small creases, so the slope is averaged over about its width.
        around = (places[:, None] + SQUARE).reshape(-1, 2)
        up = self._surface.normal(around).reshape(-1, 4, 3).mean(axis=1)
        right = np.cross([0, 1, 0], up)
        axes = np.stack([right, np.cross(up, right)], axis=1)
        axes /= np.linalg.norm(axes, axis=2, keepdims=True)
        centres = np.column_stack([self._registration.table_from_image(pixels, height), height])
        corners = self._registration.image_from_table(centres[:, None] + SQUARE * size @ axes)
        return warps_through(corners, self._size_in_cells)


def _paper_near(grey: Grey, pixel: Floats, known: Sequence[TagSighting]) -> float:
    """The grey level of the white of the known tags nearest to a pixel; 0 if none is known."""
    levels = []
    for each in sorted(known, key=lambda each: math.dist(each.corners[0], pixel))[:_NEIGHBOURS]:
        (left, top), (right, bottom) = np.clip(np.sort(each.corners, axis=0)[[0, 3]], 0, None).astype(int)
        levels.append(grey[top:bottom, left:right].max(initial=0))
    return float(np.median(levels)) if levels else 0.0


def _doubted_if_dim(reading: PartialReading, paper: float) -> PartialReading:
    """Doubt a reading that is too dim for paper: a dark model can have the pattern of part of a tag."""
    dimness = math.log(max(_DIM * (paper / 255) ** GAMMA / reading.white, 1))
    return replace(reading, presence=reading.presence - _DIM_COSTS * dimness)
