"""The registration over time: gathered from anchors as they show, and kept while they are covered."""

import math
from dataclasses import replace

from tabletop_ar.problems import Problem
from tabletop_ar.table.layout import Layout
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.vision.lens.model import Lens, Size
from tabletop_ar.vision.readers.stock import TagSighting
from tabletop_ar.vision.registration.anchoring import register
from tabletop_ar.vision.registration.model import Registration
from tabletop_ar.vision.tracking.spots import Spot, Spots
from tabletop_ar.vision.wording import show_place

# An anchor placed by hand lies within an eighth of an inch of its place; twice that, and it has slid.
_SLID = 0.25


class Bearings:
    def __init__(self, size: Size, lens: Lens | None) -> None:
        self._size, self._lens = size, lens
        self.registration: Registration | None = None
        self.warnings: tuple[str, ...] = ()
        self.length_unit: LengthUnit = "in"
        self._anchors: list[Spot] = []
        self._told: object = None

    def take(self, spots: Spots, layout: Layout) -> None:
        """Registers again if the scenario or the anchors give reason to."""
        anchors = [spot for anchor in layout.anchors for spot in spots.of(anchor.tag)]
        told = (layout.size, layout.anchors, layout.corners, layout.camera_height)
        if (told, anchors) == (self._told, self._anchors):
            return
        if told != self._told:
            self.registration = None
        self._told, self._anchors = told, anchors
        old = self.registration
        try:
            new = register(
                [spot.sighting for spot in spots], layout, self._size, self._lens, self.length_unit
            )
        except Problem as problem:
            self.warnings = self._slid(layout, old) if old else problem.lines
            return
        # With pieces on the table, a slid anchor must not drag them all along with it.
        playing = any(spots.of(tag) for tag in layout.tagged)
        if (
            old is None
            or len(new.anchors) > len(old.anchors)
            or (new.anchors and (old.warnings or not playing))
        ):
            self.registration, self.warnings = new, new.warnings
        else:
            self.warnings = self._slid(layout, old)

    def start_afresh(self, anchors: list[TagSighting], layout: Layout) -> bool:
        """From these anchors, if they are enough. Clicked corners are no use once the camera has moved."""
        try:
            self.registration = register(
                anchors, replace(layout, corners=()), self._size, self._lens, self.length_unit
            )
        except Problem:
            return False
        self.warnings = self.registration.warnings
        return True

    def _slid(self, layout: Layout, registration: Registration) -> tuple[str, ...]:
        places = {anchor.tag: anchor.at for anchor in layout.anchors if anchor.tag in registration.anchors}
        warnings = list(registration.warnings)
        for spot in self._anchors:
            at = registration.table_from_image(spot.centre).tolist()
            if (home := places.get(spot.tag)) and math.dist(home, at) > _SLID:
                warnings.append(
                    f"Anchor {spot.tag} belongs at {show_place(home, self.length_unit)} but is now seen at "
                    f"{show_place(at, self.length_unit)}. Positions are unaffected. Put it back, or if it "
                    "was wrong before, choose the camera again to measure afresh."
                )
        return tuple(warnings)
