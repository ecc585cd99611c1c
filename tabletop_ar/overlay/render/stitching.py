"""Several cameras' pictures as one picture of the table from straight above."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from tabletop_ar.overlay.projection import BORDER, Projection
from tabletop_ar.overlay.render.straightening import OUT_OF_VIEW, STEP, Pixels, enlarged, sample_places
from tabletop_ar.table.ground import surface_of
from tabletop_ar.table.pieces import Terrain
from tabletop_ar.table.pose import Floats, Point
from tabletop_ar.table.surface import Surface
from tabletop_ar.vision.camera.lens import Lens
from tabletop_ar.vision.camera.registration import Registration

# Inches. From so high, the top of a tall model leans by under a pixel.
_FAR_ABOVE = 20_000.0
_LOOKING_DOWN = np.diag([1.0, -1.0, -1.0])
# A stale picture's worth, against a live one's.
_STALE_SHARE = 1e-3


@dataclass(frozen=True, eq=False)
class RegisteredPicture:
    """A picture, which may have been scaled down, and where it was taken from."""

    pixels: Pixels
    registration: Registration
    stale: bool = False
    """Its camera has stopped sending, so it is dimmed, and used only for ground that no other shows."""


@dataclass(frozen=True, eq=False)
class _Part:
    """The part of the stitched picture that one camera fills."""

    box: tuple[slice, slice]
    mask: Pixels
    maps: tuple[cv2.typing.MatLike, cv2.typing.MatLike]


def stitch(
    pictures: Sequence[RegisteredPicture], table: Point, terrain: Sequence[Terrain], width: int
) -> RegisteredPicture:
    """Take each piece of ground from the camera that sees it best. The longer side is about `width` pixels.

    Hills are drawn where they are, not where they lean to. The result's registration is that of an
    imaginary camera far above, so it can be shown and stored like any other picture.
    """
    cameras = tuple((each.registration, each.pixels.shape[1], each.stale) for each in pictures)
    above = camera_far_above(table, width)
    whole = _blank(above).copy()
    for picture, part in zip(pictures, _parts(cameras, table, surface_of(terrain), width), strict=True):
        if part:
            pixels = cv2.remap(picture.pixels, *part.maps, cv2.INTER_LINEAR)
            cv2.copyTo(pixels // 2 if picture.stale else pixels, part.mask, whole[part.box])
    return RegisteredPicture(whole, above)


def detailed_width(cameras: Sequence[Registration], table: Point, most: int) -> int:
    """The width for `stitch` that keeps the sharpest camera's detail, up to `most`."""
    pixels_per_inch = max(camera.lens.matrix[0, 0] / camera.position[2] for camera in cameras)
    # In large steps, so that a camera which drifts does not change it.
    return int(np.clip(round(pixels_per_inch * (max(table) + 2 * BORDER) / 320) * 320, 320, most))


@lru_cache(maxsize=8)
def camera_far_above(table: Point, width: int) -> Registration:
    """The registration of a stitched picture."""
    rows, columns = sample_places(table, width).shape[:2]
    size = ((columns - 2) * STEP, (rows - 2) * STEP)
    matrix = np.diag([*(np.divide(size, np.add(table, 2 * BORDER)) * _FAR_ABOVE), 1.0])
    matrix[:2, 2] = np.subtract(size, 1) / 2
    place = (table[0] / 2, table[1] / 2, _FAR_ABOVE)
    return Registration.exact(Lens(size, matrix, np.zeros(5)), _LOOKING_DOWN, place)


@lru_cache(maxsize=2)
def _blank(above: Registration) -> Pixels:
    return np.full((above.size[1], above.size[0], 3), OUT_OF_VIEW, np.uint8)


@lru_cache(maxsize=3)
def _ground(table: Point, surface: Surface, width: int) -> Floats:
    places = sample_places(table, width)
    return np.dstack([places, surface.height(places).reshape(places.shape[:2])])


@lru_cache(maxsize=2)
def _parts(
    cameras: tuple[tuple[Registration, int, bool], ...], table: Point, surface: Surface, width: int
) -> list[_Part | None]:
    """Each camera is given as its registration, its picture's width, and whether that is stale."""
    ground, above = _ground(table, surface, width), camera_far_above(table, width)
    best = np.zeros(above.size[::-1], np.float32)
    owner, maps = np.full(best.shape, -1, np.int8), []
    for index, (camera, picture_width, stale) in enumerate(cameras):
        scale = picture_width / camera.size[0]
        pixels = enlarged(Projection("camera", table, camera, scale, (-0.5, -0.5)).screen_from_table(ground))
        inside = cv2.inRange(pixels, np.zeros(2), np.multiply(camera.size, scale) - 1)
        # The ground's detail in the picture, less for a slanting view, in which models hide more of it.
        distance = np.linalg.norm(ground - camera.position, axis=-1)
        worth = camera.lens.matrix[0, 0] / distance * (camera.position[2] / distance) ** 4
        worth = enlarged(worth * (_STALE_SHARE if stale else 1.0))
        better = (worth > best) & (inside > 0)
        np.copyto(best, worth, where=better)
        owner[better] = index
        maps.append(pixels)
    return [_part((owner == index).view(np.uint8), pixels) for index, pixels in enumerate(maps)]


def _part(mask: Pixels, pixels: cv2.typing.MatLike) -> _Part | None:
    left, top, across, down = cv2.boundingRect(mask)
    if not across:
        return None
    box = (slice(top, top + down), slice(left, left + across))
    x, y = cv2.split(pixels[box])
    return _Part(box, mask[box].copy(), cv2.convertMaps(x, y, cv2.CV_16SC2))
