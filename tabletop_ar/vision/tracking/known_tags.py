"""Tags that have been read, remembered by how they looked, so that they need not be read again."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from tabletop_ar.table.pose import Floats
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.readers.stock import TagSighting
from tabletop_ar.vision.tracking.changes import Region, around

# Correlation with the remembered look: a still tag gives over 0.95, and a half-covered one under 0.8.
ALIKE = 0.85
# A still tag is found within 0.15 px of its place; past this many pixels it, or the camera, has moved.
IN_PLACE = 0.6
# Above this it is within a third of a pixel, which is ten times quicker to find out than by how much.
_UNMOVED = 0.99
_CHECK_REACH = 3
# The remembered patch reaches this many tag sides from the centre: the tag and its white margin.
_PATCH = 0.65
# Two readings of one still tag agree at every corner to within this many pixels.
_SAME_CORNERS = 1.2


class KnownTag:
    """One printed tag at one place in the picture."""

    def __init__(self, sighting: TagSighting, grey: Pixels, now: float) -> None:
        self.tag = sighting.tag
        self.last_in_place = now
        self.settle(sighting, grey)

    def settle(self, sighting: TagSighting, grey: Pixels) -> None:
        """Remember this place, and how the tag looks there."""
        self.sighting, self.centre, self.side = sighting, sighting.centre, sighting.side
        patch, self._corner = _crop(grey, self.region)
        self._remember(patch.copy())
        self.shift: Floats | None = np.zeros(2)
        """How far from its place it was at the last check; None if it was not there."""

    def carry(self, corners: Floats) -> None:
        """Move its place after a knock, keeping its look."""
        self.sighting = replace(self.sighting, corners=corners)
        corner = self._corner + self.sighting.centre - self.centre
        self.centre, self._corner = self.sighting.centre, corner.round()
        # Half a pixel out, a small tag no longer looks like itself.
        slide = np.column_stack([np.eye(2), corner - self._corner])
        slid = cv2.warpAffine(
            self._patch, slide, self._patch.shape[::-1], None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE
        )
        self._remember(np.asarray(slid, np.uint8))

    @property
    def region(self) -> Region:
        return around(self.centre, _PATCH * self.side)

    @property
    def present(self) -> bool:
        return self.shift is not None

    @property
    def in_place(self) -> bool:
        return self.shift is not None and math.hypot(*self.shift.tolist()) <= IN_PLACE

    def agrees_with(self, sighting: TagSighting) -> bool:
        return bool(np.abs(self.sighting.corners - sighting.corners).max() <= _SAME_CORNERS)

    def seek(self, grey: Pixels, reach: int = _CHECK_REACH, alike: float = ALIKE) -> Floats | None:
        """Find the tag by its appearance. Returns its offset in pixels, or None if not within `reach`."""
        left, top = self._corner.astype(int).tolist()
        height, width = self._patch.shape
        there, _ = _crop(grey, (left, top, left + width, top + height))
        if there.shape == self._patch.shape and _pattern(there) @ self._pattern > _UNMOVED:
            return np.zeros(2)
        window, origin = _crop(grey, (left - reach, top - reach, left + width + reach, top + height + reach))
        if not self._patch.size or window.shape[0] < height or window.shape[1] < width:
            return None
        scores = cv2.matchTemplate(window, self._patch, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        if best < alike:
            return None
        peak = (peak_of(scores[y].tolist(), x), peak_of(scores[:, x].tolist(), y))
        return np.asarray(origin + peak - self._corner)

    def _remember(self, patch: Pixels) -> None:
        self._patch, self._pattern = patch, _pattern(patch)


class KnownTags:
    """Every tag read so far: anchors, pieces, unknown tags and spare copies, in sight or not."""

    def __init__(self) -> None:
        self._by_tag: dict[int, list[KnownTag]] = {}

    def __iter__(self) -> Iterator[KnownTag]:
        return (known for copies in self._by_tag.values() for known in copies)

    def of(self, tag: int) -> list[KnownTag]:
        return self._by_tag.get(tag, [])

    def check_places(self, grey: Pixels, now: float) -> list[KnownTag]:
        """Look for each at its place, and return those that have left it since the last call."""
        were_in_place = [known for known in self if known.in_place]
        for known in self:
            known.shift = known.seek(grey)
            if known.in_place:
                known.last_in_place = now
        return [known for known in were_in_place if not known.in_place]

    def forget(self, tags: Iterable[int] | None = None) -> None:
        for tag in list(self._by_tag if tags is None else tags):
            self._by_tag.pop(tag, None)

    def is_new(self, sighting: TagSighting) -> bool:
        """Whether a reading is anything but a known tag in its known place."""
        return not any(known.in_place and known.agrees_with(sighting) for known in self.of(sighting.tag))

    def add(self, sightings: Iterable[TagSighting], grey: Pixels, now: float) -> None:
        """Remember newly read tags.

        Each replaces whatever was remembered under it, and its own tag wherever that is no longer seen.
        """
        for sighting in sightings:
            new = KnownTag(sighting, grey, now)
            for old in list(self):
                apart = math.dist(old.centre, new.centre) / new.side
                if apart < 0.5 or (old.tag == new.tag and (apart < 1 or not old.present)):
                    self._by_tag[old.tag].remove(old)
                    old.shift = None
            self._by_tag.setdefault(new.tag, []).append(new)


def _crop(grey: Pixels, region: Region) -> tuple[Pixels, Floats]:
    """What there is of the region, and its top-left pixel."""
    left, top, right, bottom = (max(edge, 0) for edge in region)
    return grey[top:bottom, left:right], np.array([left, top], float)


def _pattern(patch: Pixels) -> Floats:
    """A patch with its mean removed and unit length, so that the product of two is their correlation."""
    levels = patch.ravel().astype(float)
    levels -= levels.sum() / max(levels.size, 1)
    return np.asarray(levels / (math.sqrt(levels @ levels) + 1e-9))


def peak_of(scores: list[float], best: int) -> float:
    """The top of the parabola through the best score and its neighbours."""
    if not 0 < best < len(scores) - 1:
        return best
    before, at, after = scores[best - 1 : best + 2]
    bend = before - 2 * at + after
    return best + (before - after) / (2 * bend) if bend else best
