"""Registers a camera from anchors as they come into sight, and keeps that while they are covered."""

import math
from dataclasses import replace

from tabletop_ar.problems import Problem
from tabletop_ar.table.board import is_off_table
from tabletop_ar.table.layout import Layout
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.camera.lens import Lens, Size
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.readers.stock import TagSighting
from tabletop_ar.vision.registration.anchoring import register
from tabletop_ar.vision.tracking.known_tags import KnownTag, KnownTags
from tabletop_ar.vision.wording import show_place

# An anchor placed by hand lies within an eighth of an inch of its place; twice that, and it has slid.
_SLID = 0.25
_FURTHEST_SLIDE = 3.0


class RegistrationKeeper:
    """Holds a camera's registration, and replaces it only with a better one."""

    def __init__(self, size: Size, lens: Lens | None) -> None:
        self._size, self._lens = size, lens
        self.registration: Registration | None = None
        self.warnings: tuple[str, ...] = ()
        self._length_unit: LengthUnit = "in"
        self._anchors: list[KnownTag] = []
        self.set_up: object = None
        """The table's size, its anchors and the camera's height and corners, as last registered on."""
        self._corners: tuple[Point, ...] = ()
        """Where the clicked corners have gone to, if the camera has moved since."""
        self._table: Point = (0.0, 0.0)

    def update(self, tags: KnownTags, layout: Layout, length_unit: LengthUnit) -> None:
        """Register again if the scenario or the anchors give reason to."""
        self._length_unit = length_unit
        anchors = [known for anchor in layout.anchors for known in tags.of(anchor.tag)]
        set_up = _set_up_of(layout)
        if (set_up, anchors) == (self.set_up, self._anchors):
            return
        spares = {known for known in anchors if self._is_spare(known, layout)}
        if set_up != self.set_up:
            self.registration = None
        self.set_up, self._anchors = set_up, anchors
        old, self._table = self.registration, layout.size
        layout = replace(layout, corners=self._corners or layout.corners) if layout.corners else layout
        try:
            new = register(
                [known.sighting for known in tags if known not in spares],
                layout,
                self._size,
                self._lens,
                self._length_unit,
            )
        except Problem as problem:
            self.warnings = self._slid_anchor_warnings(layout, old) if old else problem.lines
            return
        # With pieces on the table, a slid anchor must not drag them all along with it.
        playing = any(tags.of(tag) for tag in layout.tagged)
        if (
            old is None
            or len(new.anchors) > len(old.anchors)
            or (new.anchors and (old.warnings or not playing))
        ):
            self.registration, self.warnings = new, new.warnings
        else:
            self.warnings = self._slid_anchor_warnings(layout, old)

    def move_to(self, registration: Registration) -> None:
        """Take the camera's new pose after it has moved."""
        self.registration = registration
        self._corners = registration.clicked_points(self._table)

    def take_over(self, registration: Registration, layout: Layout) -> None:
        """Begin with a registration of this layout that was made for pictures of another size."""
        self.set_up, self._table, self.warnings = _set_up_of(layout), layout.size, registration.warnings
        self.move_to(registration)

    def start_afresh(self, anchors: list[TagSighting], layout: Layout) -> bool:
        """Register from these anchors alone, if they are enough. Clicked corners are of the old pose."""
        try:
            self.registration = register(
                anchors, replace(layout, corners=()), self._size, self._lens, self._length_unit
            )
        except Problem:
            return False
        self.warnings = self.registration.warnings
        return True

    def _is_spare(self, anchor: KnownTag, layout: Layout) -> bool:
        """Whether an anchor's tag lies beside the table, too far from its place to have slid there."""
        if self.registration is None:
            return False
        x, y = self.registration.table_from_image(anchor.centre).tolist()
        home = next(each.at for each in layout.anchors if each.tag == anchor.tag)
        return is_off_table(layout.size, (x, y)) and math.dist(home, (x, y)) > _FURTHEST_SLIDE

    def _slid_anchor_warnings(self, layout: Layout, registration: Registration) -> tuple[str, ...]:
        places = {anchor.tag: anchor.at for anchor in layout.anchors if anchor.tag in registration.anchors}
        warnings = list(registration.warnings)
        for known in self._anchors:
            at = registration.table_from_image(known.centre).tolist()
            home = places.get(known.tag)
            if home and math.dist(home, at) > _SLID and not self._is_spare(known, layout):
                warnings.append(
                    f"Anchor {known.tag} belongs at {show_place(home, self._length_unit)} but is now seen at "
                    f"{show_place(at, self._length_unit)}. Positions are unaffected. Put it back, or if it "
                    "was wrong before, choose the camera again to measure afresh."
                )
        return tuple(warnings)


def _set_up_of(layout: Layout) -> object:
    return layout.size, layout.anchors, layout.corners, layout.camera_height
