"""Warns when soft focus or heavy compression is the likely reason that tags cannot be read."""

import math

import numpy as np

from tabletop_ar.table.layout import Layout
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Picture
from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS
from tabletop_ar.vision.readers.small.blur import measure_blur
from tabletop_ar.vision.tracking.known_tags import KnownTags

SOFT_FOCUS = (
    "The picture is out of focus, so some tags cannot be read and their moves will be missed. Clean the "
    "lens, focus on the table and switch autofocus off; or lower the camera, or print larger tags."
)
COMPRESSED = (
    "The picture is too heavily compressed for tags this small, so some cannot be read and their moves will "
    "be missed. In the camera's settings raise the quality or bit rate (8 Mbit/s at 1080p) or choose "
    "Motion-JPEG; or print larger tags."
)
# One unread tag in so many, and at least two, is more than chance.
_UNREAD_SHARE, _FEWEST_UNREAD = 0.03, 2
# Hands hide tags and autofocus hunts, so the picture is judged after this long; if it is good, seldom again.
_FIRST_SECONDS, _AGAIN_SECONDS = 1.5, 10.0
# Blur in pixels. Tags of 11 pixels are all read at 1.0; 1 in 100 is lost at 1.15, and 5 in 100 at 1.4.
_SOFT = 1.3
# Blur loses tags once it is about this share of one of their cells.
_HARMFUL_BLUR = 0.7
# Compression loses tags whose cells are narrower than this many pixels.
_FINE_CELL = 2.0


class PictureQuality:
    """Judges the picture while tags are unread, and keeps `warnings` up to date.

    Unread tags alone are no cause for one: their pieces may be in the box.
    """

    def __init__(self) -> None:
        self.warnings: tuple[str, ...] = ()
        self._due = math.inf

    def wait_for_hands(self, now: float) -> None:
        """Put off a first warning, since tags that are covered or carried say nothing of the picture."""
        if not self.warnings:
            self._due = max(self._due, now + _FIRST_SECONDS)

    def update(
        self, picture: Picture, now: float, tags: KnownTags, layout: Layout, registration: Registration | None
    ) -> bool:
        """Judge the picture if that is due. Returns whether it has just been put right."""
        if registration is None:
            return False
        before = self.warnings
        away = layout.lost | {unit.id for unit in layout.units if unit.hidden}
        wanted = {tag: piece for tag, piece in layout.tagged.items() if piece.id not in away}
        unread = [piece for tag, piece in wanted.items() if not any(known.present for known in tags.of(tag))]
        if len(unread) < max(_FEWEST_UNREAD, _UNREAD_SHARE * len(wanted)):
            self.warnings, self._due = (), math.inf
        elif self._due == math.inf:
            self._due = now + _FIRST_SECONDS
        elif now >= self._due:
            scale = registration.pixels_per_inch(np.array([[layout.size[0] / 2, layout.size[1] / 2, 0]]))[0]
            side = float(np.median([piece.mount.size for piece in unread if piece.mount]) * scale)
            self.warnings = _causes(picture, tags, layout, side / SIZE_IN_CELLS[layout.family])
            self._due = now + (_FIRST_SECONDS if self.warnings else _AGAIN_SECONDS)
        return len(self.warnings) < len(before)


def _causes(picture: Picture, tags: KnownTags, layout: Layout, cell: float) -> tuple[str, ...]:
    """A warning for each fault that would lose tags whose cells are so many pixels wide."""
    in_sight = [known.sighting for known in tags if known.present]
    soft = measure_blur(picture.grey(), in_sight, layout.family).sigma >= max(_SOFT, _HARMFUL_BLUR * cell)
    compressed = cell < _FINE_CELL and picture.heavily_compressed
    return (*[SOFT_FOCUS] * soft, *[COMPRESSED] * compressed)
