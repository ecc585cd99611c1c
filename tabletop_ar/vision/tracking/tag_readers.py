"""Reading tags in parts of a frame: the stock detector, the small-tag reader, then the partial-tag reader."""

import math
from collections.abc import Sequence

import numpy as np

from tabletop_ar.table.layout import Family, Layout
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.readers.partial.dead_ends import DeadEnds
from tabletop_ar.vision.readers.partial.reader import PartialTagReader
from tabletop_ar.vision.readers.small.blur import measure_blur
from tabletop_ar.vision.readers.small.light import Blur, Grey
from tabletop_ar.vision.readers.small.reader import SmallTagReader
from tabletop_ar.vision.readers.stock import STOCK_PIXELS, WIDEST_SEARCH, TagDetector, TagSighting
from tabletop_ar.vision.tracking.changes import Region
from tabletop_ar.vision.tracking.known_tags import KnownTags
from tabletop_ar.vision.tracking.stages import ExtraReader, ReadRequest

# Sides and diagonals that agree within this share leave the centre within a thirtieth of a side.
_OUT_OF_SQUARE = 0.06
# A piece that has been gone for longer is probably a casualty, and no likelier to turn up than any other.
_JUST_LIFTED_SECONDS = 60.0


class PartialTagSearch:
    """Looks for missing tags that are tilted, partly covered or in shadow, above all those just lifted."""

    def __init__(self) -> None:
        self._dead_ends, self._roster = DeadEnds(), frozenset[int]()

    def __call__(self, request: ReadRequest) -> list[TagSighting]:
        if not request.wanted:
            return []
        if self._roster != (roster := frozenset(request.layout.tagged)):
            self._dead_ends, self._roster = DeadEnds(), roster
        self._dead_ends.now = request.time
        lifted = {tag for tag, time in request.lifted.items() if request.time - time < _JUST_LIFTED_SECONDS}
        # A piece that is followed by its look is as much expected, where its look puts it.
        for tag, seen in request.by_look.items():
            x, y = request.registration.image_from_table(seen.pose.at)
            if any(left <= x < right and top <= y < bottom for left, top, right, bottom in request.regions):
                lifted.add(tag)
        reader = PartialTagReader(request.layout, request.registration, request.blur, self._dead_ends)
        return reader.read(request.grey, request.wanted, request.regions, request.found, lifted)


class TagReaders:
    """The readers that one camera's tracker is handed."""

    def __init__(self, family: Family, extra: Sequence[ExtraReader] | None = None) -> None:
        """The `extra` readers are tried in turn for tags that the usual two have not found.

        By default they are the partial-tag reader alone.
        """
        self.family, self.extra = family, (PartialTagSearch(),) if extra is None else extra
        self._detector = TagDetector(family)
        self._blur: tuple[object, Blur] = (None, Blur())

    @property
    def blur(self) -> Blur:
        """The camera's blur, as last measured."""
        return self._blur[1]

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
        skipped: Sequence[TagSighting],
        tags: KnownTags,
        layout: Layout,
        registration: Registration,
    ) -> list[TagSighting]:
        """Check and refine the stock detector's new readings, and add the tags too small for it.

        The ground under `skipped` tags has not changed, and is passed over.
        """
        reader = SmallTagReader(layout, registration, self._blur_of(grey, tags, stock, layout))
        new = [each for each in stock if tags.is_new(each)]
        whole = reader.confirm(grey, new)
        trusted = [kept for each in new if (kept := _trusted(each, whole, tags, registration))]
        in_sight = {each.tag for each in stock if each.side >= STOCK_PIXELS}
        in_sight |= {known.tag for known in tags if known.in_place and known.side >= STOCK_PIXELS}
        # Small tags in sight are still wanted, or a second copy of one would go unnoticed.
        small = reader.read(
            grey, layout.tagged.keys() - in_sight, regions, known=[*stock, *skipped], unknown_tags=True
        )
        return trusted + [each for each in small if tags.is_new(each)]

    def _blur_of(self, grey: Grey, tags: KnownTags, stock: Sequence[TagSighting], layout: Layout) -> Blur:
        """The camera's blur, measured again only when the anchors are read again, as after refocusing."""
        anchors = [known for anchor in layout.anchors for known in tags.of(anchor.tag)]
        if anchors != self._blur[0]:
            clear = [known.sighting for known in tags if known.in_place]
            self._blur = (anchors, measure_blur(grey, clear or stock, self.family))
        return self._blur[1]


def _trusted(
    sighting: TagSighting, whole: Sequence[TagSighting], tags: KnownTags, registration: Registration
) -> TagSighting | None:
    """The reading to use, or None if its corners are in doubt.

    A half-covered tag can decode with wrong corners, which would look like a nudge.
    """
    for refined in whole:
        if refined.tag == sighting.tag and _near(refined, sighting, 0.5):
            return refined if sighting.side < STOCK_PIXELS else sighting
    if _is_square(sighting, registration):
        return sighting  # glare can spoil a tag's look and leave its outline
    nearby = [known for known in tags.of(sighting.tag) if _near(sighting, known.sighting, 1)]
    return sighting if all(known.agrees_with(sighting) for known in nearby) else None


def _is_square(sighting: TagSighting, registration: Registration) -> bool:
    corners = registration.table_from_image(sighting.corners)
    sides, diagonals = (np.linalg.norm(corners - np.roll(corners, n, axis=0), axis=1) for n in (1, 2))
    lengths = np.concatenate([sides, diagonals / math.sqrt(2)])
    return bool(np.ptp(lengths) < _OUT_OF_SQUARE * lengths.mean())


def _near(one: TagSighting, other: TagSighting, sides: float) -> bool:
    return bool(np.linalg.norm(one.centre - other.centre) < sides * one.side)
