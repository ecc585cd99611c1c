"""One picture from a source, decoded only as far as anyone asks."""

import io
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tabletop_ar.vision.camera.lens import Size

Pixels = NDArray[np.uint8]

# About a third of an inch a cell over a 6 ft table: a nudge of 0.15 in still shows, and noise does not.
THUMBNAIL_WIDTH = 320
# Bits for each pixel of each frame. At 1080p and 30 a second this is 6 Mbit/s: 8 loses no 11 pixel tag.
_FEW_BITS = 0.1
# The mean step of a JPEG's brightness table at a quality of about 40.
_COARSE_JPEG = 70

_FULL_RANGE = np.rint((np.arange(256) - 16) * 255 / 219).clip(0, 255).astype(np.uint8)

_GREY = {
    1: cv2.IMREAD_GRAYSCALE,
    2: cv2.IMREAD_REDUCED_GRAYSCALE_2,
    4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
    8: cv2.IMREAD_REDUCED_GRAYSCALE_8,
}
_COLOUR = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}


class DamagedFrame(Exception):
    """A frame that does not decode. The next one usually does."""


class Picture(ABC):
    """A frame's picture, which gives its pixels in grey or colour, whole or reduced.

    Safe to share between threads, so long as nobody writes to the arrays.
    """

    size: Size
    """Width and height."""
    # Not `cached_property`, whose lock in Python 3.11 would let only one thread decode at a time.
    _thumbnail: Pixels | None = None
    _full_grey: Pixels | None = None

    @property
    def cell(self) -> int:
        """How many pixels across make one of the thumbnail's."""
        cell = 1
        while max(self.size) > cell * THUMBNAIL_WIDTH:
            cell *= 2
        return cell

    def thumbnail(self) -> Pixels:
        """A small grey copy, for seeing what changed."""
        if self._thumbnail is None:
            width, height = (max(side // self.cell, 1) for side in self.size)
            self._thumbnail = _shrink(self._grey(self.cell), (width, height))
        return self._thumbnail

    def grey(self) -> Pixels:
        if self._full_grey is None:
            self._full_grey = self._grey(1)
        return self._full_grey

    def colour(self, width: int | None = None) -> Pixels:
        """The pixels as blue, green and red, shrunk to be no wider than `width`."""
        width = min(width or self.size[0], self.size[0])
        height = max(round(self.size[1] * width / self.size[0]), 1)
        return _shrink(self._colour(self.size[0] // width), (width, height))

    @property
    def heavily_compressed(self) -> bool:
        """Whether it came with so little data that the finest tags may have been smoothed away."""
        return False

    @abstractmethod
    def repeats(self, other: "Picture") -> bool:
        """Whether it is the same data over again, which a working camera never sends."""

    @abstractmethod
    def _grey(self, reduction: int) -> Pixels:
        """The picture made smaller by any factor up to `reduction`."""

    @abstractmethod
    def _colour(self, reduction: int) -> Pixels: ...


class JpegPicture(Picture):
    """A picture kept as JPEG data until it is wanted.

    Brightness alone at an eighth of the size decodes in a third of the time that the whole takes.
    """

    def __init__(self, data: bytes) -> None:
        self.data = data
        try:
            self.size = Image.open(io.BytesIO(data), formats=["JPEG"]).size
        except (OSError, Image.DecompressionBombError) as error:
            raise DamagedFrame from error

    @property
    def heavily_compressed(self) -> bool:
        tables = getattr(Image.open(io.BytesIO(self.data), formats=["JPEG"]), "quantization", {})
        return bool(np.mean(tables.get(0, 0)) > _COARSE_JPEG)

    def repeats(self, other: Picture) -> bool:
        return isinstance(other, JpegPicture) and self.data == other.data

    def _grey(self, reduction: int) -> Pixels:
        return self._decode(_GREY, reduction)

    def _colour(self, reduction: int) -> Pixels:
        return self._decode(_COLOUR, reduction)

    def _decode(self, modes: dict[int, int], reduction: int) -> Pixels:
        mode = modes[max(factor for factor in modes if factor <= reduction)]
        pixels = cv2.imdecode(np.frombuffer(self.data, np.uint8), mode | cv2.IMREAD_IGNORE_ORIENTATION)
        if pixels is None:
            raise DamagedFrame
        return cast(Pixels, pixels)


class DecodedPicture(Picture):
    """A picture that came as pixels."""

    def __init__(self, pixels: Pixels) -> None:
        """`pixels` are blue, green, red."""
        self.pixels = pixels
        self.size = (pixels.shape[1], pixels.shape[0])

    def repeats(self, other: Picture) -> bool:
        # Every sixteenth row is plenty to find noise in.
        return isinstance(other, DecodedPicture) and np.array_equal(self.pixels[::16], other.pixels[::16])

    def _grey(self, reduction: int) -> Pixels:
        return cast(Pixels, cv2.cvtColor(self.pixels, cv2.COLOR_BGR2GRAY))

    def _colour(self, reduction: int) -> Pixels:
        return self.pixels


class VideoPicture(Picture):
    """A picture from a codec such as H.264, which sends most frames as changes to earlier ones.

    Such codecs keep brightness apart from colour, so colour is worked out only when it is wanted.
    """

    def __init__(
        self,
        luma: Pixels,
        full_range: bool,
        colour: Callable[[], Pixels],
        bits: float,
        keyframe: bytes | None,
    ) -> None:
        """`luma` is its brightness, from 16 for black to 235 for white unless it is `full_range`.

        `bits` is the mean size of recent frames; `keyframe` is this one's data, if it was sent whole.
        """
        self.luma, self.size = luma, (luma.shape[1], luma.shape[0])
        self._full_range, self._make_colour = full_range, colour
        self._bits, self._keyframe = bits, keyframe
        self._pixels: Pixels | None = None

    @property
    def heavily_compressed(self) -> bool:
        return self._bits < _FEW_BITS * self.size[0] * self.size[1]

    def repeats(self, other: Picture) -> bool:
        return isinstance(other, VideoPicture) and bool(self._keyframe) and self._keyframe == other._keyframe

    def _grey(self, reduction: int) -> Pixels:
        width, height = (max(side // reduction, 1) for side in self.size)
        luma = _shrink(self.luma, (width, height))
        return np.ascontiguousarray(luma) if self._full_range else cast(Pixels, cv2.LUT(luma, _FULL_RANGE))

    def _colour(self, reduction: int) -> Pixels:
        if self._pixels is None:
            self._pixels = self._make_colour()
        return self._pixels


class FlippedPicture(Picture):
    """Another picture with left and right exchanged."""

    def __init__(self, original: Picture) -> None:
        self.original = original
        self.size = original.size

    @property
    def heavily_compressed(self) -> bool:
        return self.original.heavily_compressed

    def repeats(self, other: Picture) -> bool:
        return isinstance(other, FlippedPicture) and self.original.repeats(other.original)

    def _grey(self, reduction: int) -> Pixels:
        return cast(
            Pixels, cv2.flip(self.original.grey() if reduction == 1 else self.original.thumbnail(), 1)
        )

    def _colour(self, reduction: int) -> Pixels:
        return cast(Pixels, cv2.flip(self.original._colour(reduction), 1))


@dataclass(frozen=True)
class Frame:
    """A picture with its place in the source's sequence."""

    index: int
    """Counted from 0."""
    time: float
    """Seconds from the source's start: a file's own stamps, or the clock for a camera."""
    picture: Picture
    spare: bool = False
    """It follows another so closely that it is only kept for averaging, and not searched for motion."""


def _shrink(pixels: Pixels, size: Size) -> Pixels:
    if (pixels.shape[1], pixels.shape[0]) == size:
        return pixels
    # Averaging areas is slow at odd ratios, and only needed when pixels would otherwise be skipped.
    method = cv2.INTER_AREA if pixels.shape[1] >= 2 * size[0] else cv2.INTER_LINEAR
    return cast(Pixels, cv2.resize(pixels, size, interpolation=method))
