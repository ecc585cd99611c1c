"""Read tags too small for the stock detector, given their sizes and the camera's pose."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from propcache.api import cached_property

from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS
from tabletop_ar.vision.readers.small.decoding.evidence import TO_CONFIRM, TO_NAME, examine, judge
from tabletop_ar.vision.readers.small.finding.search import CandidateWarps, search
from tabletop_ar.vision.readers.small.finding.sizes import Span, apparent_sizes, search_sizes
from tabletop_ar.vision.readers.small.light import Blur, Box, Grey, batches, light_around, shrink_for
from tabletop_ar.vision.readers.small.sample_grid import grid_for
from tabletop_ar.vision.readers.small.warps import (
    cell_pixels,
    centres_of,
    corners_of,
    is_within,
    untransformed,
    warps_through,
)
from tabletop_ar.vision.readers.stock import TagSighting

WRONG_SIZE = 1.2
"""A tag this far from its piece's size is another copy. Printers that shrink to fit stay well within it."""


class SmallTagReader:
    """Searches a picture for the tags of one layout.

    Holds nothing of any picture, so threads may share one.
    """

    def __init__(self, layout: Layout, registration: Registration, blur: Blur) -> None:
        self._layout, self._registration, self._blur = layout, registration, blur
        self._grid, self._size_in_cells = grid_for(layout.family), SIZE_IN_CELLS[layout.family]

    def read(
        self,
        grey: Grey,
        wanted: Collection[int],
        regions: Sequence[Box] | None = None,
        known: Sequence[TagSighting] = (),
        unknown_tags: bool = False,
    ) -> list[TagSighting]:
        """Find the wanted tags whose centres lie in the regions, or anywhere on the table.

        The ground under `known` tags is skipped. A tag that is there twice is returned twice.
        With `unknown_tags`, so is any other tag of a wanted tag's size.
        """
        taken = list(known)
        for size in search_sizes(self._sizes[tag] for tag in wanted if tag in self._sizes):
            for region in [(0, 0, grey.shape[1], grey.shape[0])] if regions is None else regions:
                if candidates := search(grey, region, size, self._layout, self._registration, self._blur):
                    self._identify(candidates, taken)
        found = (each for each in taken[len(known) :] if unknown_tags or each.tag in wanted)
        return [each for each in found if is_within(each.corners, grey.shape) and self._right_size(each)]

    def confirm(self, grey: Grey, sightings: Sequence[TagSighting]) -> list[TagSighting]:
        """Measure tags again, and return those still in full view within about a cell of where they were."""
        fresh = sorted(self._measure_again(grey, sightings), key=lambda pair: pair[0]) if sightings else []
        return [each for _, each in fresh if is_within(each.corners, grey.shape)]

    def _measure_again(
        self, grey: Grey, sightings: Sequence[TagSighting]
    ) -> Iterator[tuple[int, TagSighting]]:
        warps = warps_through([each.corners for each in sightings], self._size_in_cells)
        shrinks = np.array([shrink_for(cell) for cell in cell_pixels(warps)])
        for shrink in set(shrinks.tolist()):
            for batch in batches(np.flatnonzero(shrinks == shrink), warps, self._grid.width):
                light, into = light_around(grey, warps[batch], self._grid.width, self._blur, shrink)
                readings = judge(self._grid, light, into @ warps[batch])
                corners = corners_of(untransformed(into, readings.fits.warps), self._size_in_cells)
                for i in np.flatnonzero(readings.evidence >= TO_CONFIRM):
                    if readings.fits.tags[i] == (tag := sightings[batch[i]].tag):
                        yield int(batch[i]), TagSighting(tag, corners[i])

    def _identify(self, candidates: CandidateWarps, taken: list[TagSighting]) -> None:
        """Adds every tag to `taken`, wanted or not, so that no search for another size looks there."""
        to_image = np.linalg.inv(candidates.light.from_image)
        for readings in examine(self._grid, candidates[self._clear(to_image @ candidates.warps, taken)]):
            fits = readings.fits[readings.evidence >= TO_NAME]
            for i in np.argsort(fits.unexplained):
                warp = to_image @ fits.warps[i : i + 1]
                if self._clear(warp, taken)[0]:
                    taken.append(TagSighting(int(fits.tags[i]), corners_of(warp, self._size_in_cells)[0]))

    def _clear(self, warps: Floats, taken: Sequence[TagSighting]) -> Flags:
        """Which warps have their centres off the paper of all those tags."""
        corners = np.array([each.corners for each in taken]).reshape(-1, 4, 2)
        shortest = np.linalg.norm(corners[:, :2] - corners[:, 1:3], axis=2).min(axis=1)
        apart = np.linalg.norm(centres_of(warps)[:, None] - corners.mean(axis=1), axis=2)
        return np.asarray((apart > shortest * 0.6 * self._grid.width / self._size_in_cells).all(axis=1))

    @cached_property
    def _sizes(self) -> dict[int, Span]:
        return apparent_sizes(self._layout, self._registration)

    def _right_size(self, sighting: TagSighting) -> bool:
        if sighting.tag not in self._sizes:
            return True
        corners = self._registration.table_from_image(sighting.corners)
        size = float(np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1).mean())
        least, most = self._sizes[sighting.tag]
        return least / WRONG_SIZE <= size <= most * WRONG_SIZE
