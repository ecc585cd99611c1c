"""Reading tags in parts of a frame: the stock detector first, then the small-tag reader for the rest."""

import math
from collections.abc import Sequence

import numpy as np

from tabletop_ar.table.layout import Family, Layout
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.readers.small.blur import measure_blur
from tabletop_ar.vision.readers.small.light import Blur, Grey
from tabletop_ar.vision.readers.small.reader import SmallTagReader
from tabletop_ar.vision.readers.stock import STOCK_PIXELS, WIDEST_SEARCH, TagDetector, TagSighting
from tabletop_ar.vision.registration.model import Registration
from tabletop_ar.vision.tracking.changes import Region
from tabletop_ar.vision.tracking.spots import Spots

# Sides and diagonals that agree within this share leave the centre within a thirtieth of a side.
_OUT_OF_SQUARE = 0.06


class Search:
    def __init__(self, family: Family) -> None:
        self.family = family
        self._detector = TagDetector(family)
        self._blur: tuple[object, Blur] = (None, Blur())

    def stock(self, grey: Pixels, regions: Sequence[Region] | None = None) -> list[TagSighting]:
        """What the stock detector reads in these regions, or in the whole picture."""
        found: list[TagSighting] = []
        for left, top, right, bottom in [(0, 0, *grey.shape[::-1])] if regions is None else regions:
            crop = grey[top:bottom, left:right]
            for each in self._detector.detect(crop, (left, top), math.ceil(max(crop.shape) / WIDEST_SEARCH)):
                # Regions may overlap.
                if not any(other.tag == each.tag and _near(each, other, 0.5) for other in found):
                    found.append(each)
        return found

    def closer(
        self,
        grey: Grey,
        regions: Sequence[Region],
        stock: Sequence[TagSighting],
        known: Sequence[TagSighting],
        spots: Spots,
        layout: Layout,
        registration: Registration,
    ) -> list[TagSighting]:
        """The stock detector's news, checked and refined, and the tags too small for it.

        The ground under `known` tags has not changed, and is passed over.
        """
        reader = SmallTagReader(layout, registration, self._blur_of(grey, spots, stock, layout))
        news = [each for each in stock if spots.is_news(each)]
        whole = reader.confirm(grey, news)
        trusted = [kept for each in news if (kept := _trusted(each, whole, spots, registration))]
        in_sight = {each.tag for each in stock if each.side >= STOCK_PIXELS}
        in_sight |= {spot.tag for spot in spots if spot.in_place and spot.side >= STOCK_PIXELS}
        # Small tags in sight are still wanted, or a second copy of one would go unnoticed.
        small = reader.read(
            grey, layout.tagged.keys() - in_sight, regions, known=[*stock, *known], unknown_tags=True
        )
        return trusted + [each for each in small if spots.is_news(each)]

    def _blur_of(self, grey: Grey, spots: Spots, stock: Sequence[TagSighting], layout: Layout) -> Blur:
        """Measured again only when the anchors have had to be read again, as after a change of focus."""
        anchors = [spot for anchor in layout.anchors for spot in spots.of(anchor.tag)]
        if anchors != self._blur[0]:
            clear = [spot.sighting for spot in spots if spot.in_place]
            self._blur = (anchors, measure_blur(grey, clear or stock, self.family))
        return self._blur[1]


def _trusted(
    sighting: TagSighting, whole: Sequence[TagSighting], spots: Spots, registration: Registration
) -> TagSighting | None:
    """A half-covered tag can decode with wrong corners, which would look like a nudge."""
    for refined in whole:
        if refined.tag == sighting.tag and _near(refined, sighting, 0.5):
            return refined if sighting.side < STOCK_PIXELS else sighting
    if _is_square(sighting, registration):
        return sighting  # glare can spoil a tag's look and leave its outline
    nearby = [spot for spot in spots.of(sighting.tag) if _near(sighting, spot.sighting, 1)]
    return sighting if all(spot.agrees_with(sighting) for spot in nearby) else None


def _is_square(sighting: TagSighting, registration: Registration) -> bool:
    corners = registration.table_from_image(sighting.corners)
    sides, diagonals = (np.linalg.norm(corners - np.roll(corners, n, axis=0), axis=1) for n in (1, 2))
    lengths = np.concatenate([sides, diagonals / math.sqrt(2)])
    return bool(np.ptp(lengths) < _OUT_OF_SQUARE * lengths.mean())


def _near(one: TagSighting, other: TagSighting, sides: float) -> bool:
    return bool(np.linalg.norm(one.centre - other.centre) < sides * one.side)
