"""Finding the camera's new pose after a knock, from the anchors and the pieces that have not moved."""

import copy
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import cv2
import numpy as np

from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pose import Floats
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.locate import tag_height
from tabletop_ar.vision.readers.stock import TagSighting
from tabletop_ar.vision.registration.model import Registration
from tabletop_ar.vision.tracking.known_tags import KnownTag

Match = tuple[KnownTag, Floats]
"""A remembered tag and the pixel where it is now."""

FEWEST_LANDMARKS = 4
# Likenesses are sought this share of the picture's width away: two inches. Larger knocks need ids read.
_KNOCK_REACH = 0.025
_MOST_LANDMARKS = 48
# A small tag half a pixel out correlates only 0.8 with itself.
_ROUGHLY_ALIKE = 0.7
# Shares of the picture's width: how far hills take a landmark from a flat fit, and from the true pose.
_FLAT_FIT, _TRUE_FIT = 0.002, 0.0005
# Landmarks must span this share of the area that all the tags do, or the far side would be a guess.
_LEAST_SPAN = 0.15


def match_by_appearance(tags: Collection[KnownTag], grey: Pixels) -> list[Match]:
    reach = round(_KNOCK_REACH * max(grey.shape))
    largest = sorted(tags, key=lambda known: -known.side)
    # The largest are the anchors; of the rest any will do, so long as they are spread over the table.
    landmarks = largest[:8] + largest[8 :: max(1, len(largest) // _MOST_LANDMARKS)]
    return [
        (known, known.centre + shift)
        for known in landmarks
        if (shift := known.seek(grey, reach, _ROUGHLY_ALIKE)) is not None
    ]


def match_by_id(tags: Collection[KnownTag], sightings: Sequence[TagSighting]) -> list[Match]:
    copies = Counter(each.tag for each in sightings)
    now = {each.tag: each.centre for each in sightings if copies[each.tag] == 1}
    return [(known, now[known.tag]) for known in tags if known.tag in now]


def new_pose(
    matches: Sequence[Match], heights: Mapping[KnownTag, float], registration: Registration
) -> Registration | None:
    """The pose that most matches agree on, if enough do. `heights` has every remembered tag's."""
    if len(matches) < FEWEST_LANDMARKS:
        return None
    lens, width = registration.lens, max(registration.size)
    before, after = (
        np.array([known.centre for known, _ in matches]),
        np.array([pixel for _, pixel in matches]),
    )
    rays = [np.ascontiguousarray(lens.camera_from_image(pixels)[:, :2]) for pixels in (before, after)]
    flat, flags = cv2.findHomography(rays[0], rays[1], cv2.RANSAC, _FLAT_FIT * width / lens.focal_length)
    if flat is None or np.count_nonzero(flags) < FEWEST_LANDMARKS:
        return None
    z = [heights[known] for known, _ in matches]
    places = np.column_stack([registration.table_from_image(before, z), z])
    likely = np.asarray(flags).ravel() > 0
    moved = registration.reposed(places[likely], after[likely])
    agree = np.linalg.norm(moved.image_from_table(places) - after, axis=1) <= _TRUE_FIT * width
    if agree.sum() < max(FEWEST_LANDMARKS, len(matches) / 3):
        return None
    everywhere = _area(np.array([known.centre for known in heights]))
    return moved if _area(before[agree]) >= _LEAST_SPAN * everywhere else None


def confirmed(heights: Mapping[KnownTag, float], old: Registration, new: Registration, grey: Pixels) -> bool:
    """Whether enough tags look just like themselves. In even ranks, each is roughly like the next."""
    found = 0
    for known, height in heights.items():
        moved = copy.copy(known)
        moved.carry(carried_corners(known, height, old, new))
        found += moved.seek(grey) is not None
        if found >= FEWEST_LANDMARKS:
            return True
    return False


def carried_corners(known: KnownTag, height: float, old: Registration, new: Registration) -> Floats:
    """Where the tag's corners are seen from the new pose, if it has not moved on the table."""
    places = old.table_from_image(known.sighting.corners, height)
    return new.image_from_table(np.column_stack([places, np.full(4, height)]))


def height_of(known: KnownTag, layout: Layout, registration: Registration) -> float:
    piece = layout.tagged.get(known.tag)
    return tag_height(known.sighting, piece, registration, layout.terrain) if piece else 0.0


def _area(pixels: Floats) -> float:
    return cv2.contourArea(cv2.convexHull(pixels.astype(np.float32)))
