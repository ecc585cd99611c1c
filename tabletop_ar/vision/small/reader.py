"""Find tags of known size, lying level, in the picture of a camera whose pose is known."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.vision.codes import SIZE_IN_CELLS
from tabletop_ar.vision.registration import Registration
from tabletop_ar.vision.small.candidates import PIXELS_PER_CELL, find_candidates
from tabletop_ar.vision.small.frames import cell_pixels, centres_of, corners_of, frames_through
from tabletop_ar.vision.small.light import Blur, Box, Grey, Light, light_around, light_in, shrink_for
from tabletop_ar.vision.small.matching import home_in
from tabletop_ar.vision.small.model import grid_for
from tabletop_ar.vision.small.sizes import Span, apparent_sizes, search_sizes
from tabletop_ar.vision.small.straighten import Plan
from tabletop_ar.vision.small.verdict import TO_CONFIRM, TO_NAME, judge
from tabletop_ar.vision.tags import TagSighting

OVERHANG = 2.5
"""Inches searched past the table's edge, where a slanting view shows raised tags."""
WRONG_SIZE = 1.2
"""A tag this far from its piece's size is another copy. Printers that shrink to fit stay well within it."""
MOST_CANDIDATES = 2000
"""For one size. A hundred tags and a busy mat give a few hundred; this bounds the time on the worst mat."""
_HOPELESS_CELL = 0.65
"""Pixels. Nothing was ever read below this."""
_MOST_CONFIRMED = 200
"""At once. Their squares are stacked, and OpenCV samples pictures of up to 32,767 rows."""


class SmallTagReader:
    """Holds nothing of any picture, so threads may share one."""

    def __init__(self, layout: Layout, registration: Registration, blur: Blur) -> None:
        self._layout, self._registration, self._blur = layout, registration, blur
        self._grid, self._size_in_cells = grid_for(layout.family), SIZE_IN_CELLS[layout.family]

    def read(
        self,
        grey: Grey,
        wanted: Collection[int],
        regions: Sequence[Box] | None = None,
        known: Sequence[TagSighting] = (),
        strangers: bool = False,
    ) -> list[TagSighting]:
        """The wanted tags whose centres lie in the regions, or anywhere on the table.

        The ground under `known` tags is skipped. A tag that is there twice is returned twice.
        With `strangers`, so is any other tag of a wanted tag's size.
        """
        taken = list(known)
        for size in search_sizes(self._sizes[tag] for tag in wanted if tag in self._sizes):
            for region in [None] if regions is None else regions:
                if searched := self.candidates(grey, size, region):
                    taken += self._identify(*searched, taken)
        return [
            sighting
            for sighting in taken[len(known) :]
            if (strangers or sighting.tag in wanted)
            and self._in_view(sighting, grey)
            and self._right_size(sighting)
        ]

    def confirm(self, grey: Grey, sightings: Sequence[TagSighting]) -> list[TagSighting]:
        """Those still in full view within about a cell of where they were, measured afresh."""
        if not sightings:
            return []
        frames = frames_through([s.corners for s in sightings], self._size_in_cells)
        shrinks = np.array([shrink_for(cell) for cell in cell_pixels(frames)])
        fresh = {}
        for shrink in np.unique(shrinks).tolist():
            alike = np.flatnonzero(shrinks == shrink)
            for batch in np.array_split(alike, 1 + len(alike) // _MOST_CONFIRMED):
                light, into = light_around(grey, frames[batch], self._grid.width, self._blur, shrink)
                readings = judge(self._grid, light, into @ frames[batch])
                corners = corners_of(np.linalg.solve(into, readings.fits.frames), self._size_in_cells)
                for i, tag, four, evidence in zip(
                    batch, readings.fits.tags, corners, readings.evidence, strict=True
                ):
                    if tag == sightings[i].tag and evidence >= TO_CONFIRM:
                        fresh[i] = TagSighting(int(tag), four)
        return [fresh[i] for i in sorted(fresh) if self._in_view(fresh[i], grey)]

    def candidates(self, grey: Grey, size: float, region: Box | None = None) -> tuple[Light, Floats] | None:
        """The light, and frames in it where a tag of this apparent size might be, the likeliest first."""
        low, high = self._bounds(region)
        if (low >= high).any():
            return None
        cell, spare = size / self._size_in_cells, size / self._size_in_cells * self._grid.width * 0.8
        plan = Plan.covering(self._registration, low - spare, high + spare, cell / PIXELS_PER_CELL)
        box, cells = plan.box(grey.shape, 2), plan.magnification() * PIXELS_PER_CELL
        shrink = shrink_for(cells.min())
        if cells.max() < _HOPELESS_CELL or min(box[2] - box[0], box[3] - box[1]) < 4 * shrink:
            return None
        light = light_in(grey, box, self._blur, shrink)
        blur = light.sigma * shrink / float(np.median(cells))
        found = find_candidates(plan.picture(light), self._layout.family, blur)
        if not len(found.places):
            return None
        x, y = plan.image_from_plan(found.places).T
        left, top, right, bottom = region or box
        best = np.flatnonzero((x >= left) & (x < right) & (y >= top) & (y < bottom))[:MOST_CANDIDATES]
        if not len(best):
            return None
        return light, light.from_image @ plan.frames(found.places[best], found.turns[best], PIXELS_PER_CELL)

    def _identify(self, light: Light, frames: Floats, taken: Sequence[TagSighting]) -> list[TagSighting]:
        """Strangers' tags too, so that their ground is not searched again."""
        found: list[TagSighting] = []
        to_image = np.linalg.inv(light.from_image)
        # Each tag has lesser candidates around it, which cost nothing if the tag is read first.
        for batch in np.split(frames, [150, 500]):
            batch = batch[self._clear(to_image @ batch, [*taken, *found])]
            if not len(batch := home_in(self._grid, light, batch)):
                continue
            readings = judge(self._grid, light, batch)
            fits = readings.fits[readings.evidence >= TO_NAME]
            for i in np.argsort(fits.misfit):
                frame = to_image @ fits.frames[i : i + 1]
                if self._clear(frame, [*taken, *found])[0]:
                    found.append(TagSighting(int(fits.tags[i]), corners_of(frame, self._size_in_cells)[0]))
        return found

    def _clear(self, frames: Floats, taken: Sequence[TagSighting]) -> Flags:
        """Which frames have their centres off all those tags."""
        if not taken:
            return np.ones(len(frames), bool)
        corners = np.array([s.corners for s in taken])
        shortest = np.linalg.norm(corners[:, :2] - corners[:, 1:3], axis=2).min(axis=1)
        apart = np.linalg.norm(centres_of(frames)[:, None] - corners.mean(axis=1), axis=2)
        return np.asarray((apart > shortest * 0.6 * self._grid.width / self._size_in_cells).all(axis=1))

    def _bounds(self, region: Box | None) -> tuple[Floats, Floats]:
        """The part of the table that a region shows."""
        low, high = np.full(2, -OVERHANG), np.add(self._layout.size, OVERHANG)
        if region is not None:
            x, y = np.meshgrid(np.linspace(region[0], region[2], 3), np.linspace(region[1], region[3], 3))
            seen = self._registration.table_from_image(np.column_stack([x.ravel(), y.ravel()]), 0.0)[:, :2]
            # Above the horizon there is no answer, and fmax and fmin then keep the table's own edge.
            low, high = np.fmax(low, seen.min(axis=0)), np.fmin(high, seen.max(axis=0))
        return low, high

    @cached_property
    def _sizes(self) -> dict[int, Span]:
        return apparent_sizes(self._layout, self._registration)

    def _right_size(self, sighting: TagSighting) -> bool:
        corners = self._registration.table_from_image(sighting.corners, 0.0)
        size = float(np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1).mean())
        least, most = self._sizes.get(sighting.tag, (size, size))
        return least / WRONG_SIZE <= size <= most * WRONG_SIZE

    @staticmethod
    def _in_view(sighting: TagSighting, grey: Grey) -> bool:
        return bool((sighting.corners >= 0).all() and (sighting.corners < grey.shape[::-1]).all())
