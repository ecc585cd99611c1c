"""One camera's picture at one size: which tags are where in it, and where the camera stands."""

import itertools
import math

import numpy as np

from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pose import Flags, Point
from tabletop_ar.vision.frames import Frame, Pixels
from tabletop_ar.vision.lens.model import Lens
from tabletop_ar.vision.readers.small.light import Grey
from tabletop_ar.vision.registration.model import Registration
from tabletop_ar.vision.tracking.bearings import Bearings
from tabletop_ar.vision.tracking.changes import Changes, around
from tabletop_ar.vision.tracking.knocks import Knocks
from tabletop_ar.vision.tracking.search import Search
from tabletop_ar.vision.tracking.spots import Spot, Spots
from tabletop_ar.vision.tracking.stills import AVERAGED_BELOW, Stills
from tabletop_ar.vision.tracking.sweep import Sweep

# Every tag is checked at its place this often.
ROLL_CALL_SECONDS = 0.5
# The ground that an arm leaves comes to rest bit by bit; gathering it up saves decoding every frame.
_BETWEEN_LOOKS = 0.09
# Before registration tags are taken to be up to this share of the picture wide: 2 in on a 3 ft table.
_UNKNOWN_TAG = 0.05
# A hand within this many inches may be about to put a piece back.
_HAND_NEAR = 6.0
_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


class Lookout:
    def __init__(self, first: Frame, layout: Layout, lens: Lens | None, search: Search) -> None:
        self.size = first.picture.size
        self.spots = Spots()
        self.bearings = Bearings(self.size, lens)
        self.changes = Changes(first.picture, first.time)
        self.knocks = Knocks(self.spots, self.bearings, self.changes, search)
        self.grey: Pixels | None = None
        """The frame last looked at."""
        self._search, self._stills = search, Stills()
        self._looked = first.time
        self._sweep = Sweep(self.size)
        self._table = layout.size
        self._under_hands: list[Spot] = []
        self._sought: object = _sought(layout)

    def step(self, frame: Frame, layout: Layout) -> bool:
        """Whether the frame was worth a closer look, so that the spots may have changed."""
        now = frame.time
        self.changes.update(frame.picture, now)
        self._stills.add(frame)
        roll_call = now // ROLL_CALL_SECONDS != self._looked // ROLL_CALL_SECONDS
        waiting = self.knocks.frozen(now) or now - self._looked < _BETWEEN_LOOKS
        if not roll_call and (waiting or not self._came_to_rest()):
            return False
        self.grey = grey = self._stills.newest()
        sweep, self._looked = now // 1 != self._looked // 1, now
        if (sought := _sought(layout)) != self._sought:
            self._sought, self._table = sought, layout.size
            self.changes.doubt()
        departed = self.spots.call_roll(grey)
        if self.knocks.steady(grey, departed, layout, now):
            # Some changes are too fine to show in a thumbnail.
            gone = [spot.region for spot in (*departed, *self._under_hands) if not spot.in_place]
            for region in itertools.compress(gone, self.changes.unchanged(gone)):
                self.changes.doubt(region)
            self._sweep.note_departures(departed, now)
            changed = self.changes.regions(self.changes.due(), 0)
            for region in self._sweep.next_regions(self.spots, now) if sweep else ():
                self.changes.doubt(region)
            self._sweep.note_search(changed)
            if (due := self.changes.due()).any():
                self._read(grey, due, layout)
            self.bearings.take(self.spots, layout)
        away = (spot for spot in self.spots if not spot.in_place)
        self._under_hands = [spot for spot in away if not self.changes.is_calm(spot.centre)]
        return True

    @property
    def table_stirred_at(self) -> float:
        if (registration := self.bearings.registration) is None or self.knocks.lost:
            return math.inf
        return self.changes.stirred_within(registration.image_from_table(_CORNERS * self._table))

    def stirred_near(self, place: Point) -> float:
        """When anything last moved near a place on the table."""
        if (registration := self.bearings.registration) is None:
            return math.inf
        pixel, beside = registration.image_from_table([place, (place[0] + _HAND_NEAR, place[1])])
        return self.changes.stirred_at(around(pixel, math.dist(pixel, beside)))

    def _came_to_rest(self) -> bool:
        """A tag that was under a hand may have been nudged, too little to show in a thumbnail."""
        uncovered = any(self.changes.is_calm(spot.centre) for spot in self._under_hands)
        return uncovered or bool(self.changes.due().any())

    def _read(self, grey: Pixels, due: Flags, layout: Layout) -> None:
        before = self.bearings.registration
        margin = _tag_pixels(layout, before)[1] if before else _UNKNOWN_TAG * max(self.size)
        regions = self.changes.regions(due, margin)
        in_place = [spot for spot in self.spots if spot.in_place]
        unchanged = self.changes.unchanged([spot.region for spot in in_place])
        known = [spot.sighting for spot in itertools.compress(in_place, unchanged)]
        self.changes.mark_searched(due)
        stock = [each for each in self._search.stock(grey, regions) if self.changes.is_calm(each.centre)]
        if before is None:
            self.spots.add([each for each in stock if self.spots.is_news(each)], grey)
            self.bearings.take(self.spots, layout)
        if (registration := self.bearings.registration) is None:
            return
        if before is None:
            # Pieces are read again, more exactly, and small tags could not be sought until now.
            self.spots.forget(layout.tagged)
            if not due.all():
                self.changes.doubt()
                return
            known = []
        clearest: Grey = grey
        if _tag_pixels(layout, registration)[0] < AVERAGED_BELOW:
            since = max(self.changes.stirred_among(due), self.knocks.latest)
            clearest = self._stills.average(since, self.changes.regions(due, 2 * margin))
        news = self._search.closer(clearest, regions, stock, known, self.spots, layout, registration)
        self.spots.add([each for each in news if self.changes.is_calm(each.centre)], grey)


def _sought(layout: Layout) -> object:
    """When this changes, ground already searched may hold something new."""
    sizes = {tag: piece.mount and piece.mount.size for tag, piece in layout.tagged.items()}
    return sizes, layout.size, layout.anchors, layout.corners, layout.camera_height


def _tag_pixels(layout: Layout, registration: Registration) -> tuple[float, float]:
    """The least that a piece's tag may span, and the most that any tag may."""
    places = np.vstack([_CORNERS, (0.5, 0.5)]) * layout.size
    scales = registration.pixels_per_inch(np.column_stack([places, np.zeros(len(places))]))
    sizes = [piece.mount.size for piece in layout.tagged.values() if piece.mount] or [1.0]
    largest = max(sizes + [anchor.size for anchor in layout.anchors])
    return min(sizes) * float(scales.min()), min(largest * float(scales.max()), max(registration.size) / 4)
