"""The stock AprilTag detector. Nothing else runs it, since it is easy to crash."""

import threading
from dataclasses import dataclass

import cv2
import numpy as np
from propcache.api import cached_property

from tabletop_ar.table.layout import Family
from tabletop_ar.table.pose import Floats
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.readers.apriltag_library import Detector

SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
"""A tag of side 1 as [right, forward], in the order of `TagSighting.corners`."""

STOCK_PIXELS = 19.0
"""The stock detector reads every tag of this many pixels, and measures it well."""
WIDEST_SEARCH = 4200
"""Outlines are sought in at most about this many pixels across; 48 megapixels in full take 1 GB."""

# Crops of up to 64 × 64 after decimation write out of bounds.
_SMALLEST_SIDE = 96
# The library's own default, which its Python binding rounds down to 0.
_SHARPENING = 0.25
# White bleeds into black: in rendered scenes a black square measures 0.3 to 0.7 px small, a white one large.
_BLEED: dict[Family, float] = {"tag36h11": 0.42, "tagStandard41h12": -0.42}


@dataclass(frozen=True, eq=False)
class TagSighting:
    """A tag that was read in a picture: its id and its corners."""

    tag: int
    corners: Floats
    """(4, 2) pixels, OpenCV's way: the official picture's bottom-left, bottom-right, top-right, top-left."""
    noise: float = 0.15
    """The standard error of a corner along each axis, in pixels."""

    @cached_property
    def centre(self) -> Floats:
        """Where the diagonals cross, which unlike the corners' mean is true in perspective."""
        a, b, c, d = self.corners
        one, other, gap = c - a, d - b, b - a
        share = (gap[0] * other[1] - gap[1] * other[0]) / (one[0] * other[1] - one[1] * other[0])
        return np.asarray(a + share * one)

    @cached_property
    def side(self) -> float:
        """The mean side, in pixels."""
        return float(np.linalg.norm(self.corners - self.corners[[1, 2, 3, 0]], axis=1).mean())


class _Detector(Detector):  # type: ignore[misc]
    """The library's detector, with a destructor that does not crash."""

    def __del__(self) -> None:
        """pupil-apriltags' own frees the family first, and the detector then reads it."""
        if getattr(self, "tag_detector_ptr", None) is None:
            return
        self.libc.apriltag_detector_destroy.restype = None
        self.libc.apriltag_detector_destroy(self.tag_detector_ptr)
        for name, family in self.tag_families.items():
            destroy = getattr(self.libc, f"{name}_destroy")
            destroy.restype = None
            destroy(family)


class TagDetector:
    """Reads large, clear tags with the stock detector.

    Threads that share one take turns; give each its own to run them side by side.
    """

    def __init__(self, family: Family = "tag36h11") -> None:
        # The library's own thread pool hands out tasks without a lock, and now and then kills the process.
        self._detector = _Detector(families=family, nthreads=1, quad_decimate=1)
        self._settings = self._detector.tag_detector_ptr.contents
        self._settings.decode_sharpening = _SHARPENING
        self._bleed = _BLEED[family]
        self._turn = threading.Lock()

    def detect(self, grey: Pixels, origin: tuple[int, int] = (0, 0), decimate: int = 1) -> list[TagSighting]:
        """Find the tags in a picture, or in a crop whose top-left pixel is `origin`.

        `decimate` looks for outlines in every nth pixel: quicker, but only for tags over about 14n pixels.
        """
        if grey.size == 0:
            return []
        below, beside = (max(0, _SMALLEST_SIDE * decimate - side) for side in grey.shape)
        if below or beside:
            grey = np.asarray(cv2.copyMakeBorder(grey, 0, below, 0, beside, cv2.BORDER_REPLICATE), np.uint8)
        with self._turn:
            self._settings.quad_decimate = decimate
            found = self._detector.detect(grey)
        shift = np.subtract(origin, 0.5)  # the library puts a pixel's centre at 0.5
        return [_grown(TagSighting(int(each.tag_id), each.corners + shift), self._bleed) for each in found]


def _grown(sighting: TagSighting, pixels: float) -> TagSighting:
    middle = sighting.centre
    return TagSighting(sighting.tag, middle + (sighting.corners - middle) * (1 + pixels / sighting.side))
