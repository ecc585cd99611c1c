"""Finding the camera's new pose after a knock, from the anchors and the pieces that have not moved."""

import copy
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import cv2
import numpy as np

from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pose import Floats
from tabletop_ar.vision.camera.registration import LENS, PARAMETERS, Registration
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.locate import tag_height
from tabletop_ar.vision.readers.stock import TagSighting
from tabletop_ar.vision.tracking.known_tags import KnownTag

Match = tuple[KnownTag, Floats]
"""A remembered tag and the pixel where it is now."""

FEWEST_LANDMARKS = 4
# Tags are sought by their appearance this share of the picture's width away: two inches.
_KNOCK_REACH = 0.025
_MOST_LANDMARKS = 48
# A small tag half a pixel out correlates only 0.8 with itself.
_ROUGHLY_ALIKE = 0.7
# Shares of the picture's width: how far hills take a landmark from a flat fit, and from the true pose.
_FLAT_FIT, _TRUE_FIT = 0.002, 0.0005
# Landmarks must span this share of the area that all the tags do, or the far side would be a guess.
_LEAST_SPAN = 0.15
# Adjusting the lens takes this many landmarks, each matched to within about so many pixels.
_ENOUGH_FOR_THE_LENS, _MATCH_NOISE, _LENS_ROUNDS = 15, 0.2, 5


def match_by_appearance(tags: Collection[KnownTag], grey: Pixels) -> list[Match]:
    """Find known tags near their old places by how they look, which suits a small knock."""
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
    """Pair known tags with fresh readings of the same ids, which suits any knock."""
    copies = Counter(each.tag for each in sightings)
    now = {each.tag: each.centre for each in sightings if copies[each.tag] == 1}
    return [(known, now[known.tag]) for known in tags if known.tag in now]


def new_pose(
    matches: Sequence[Match], heights: Mapping[KnownTag, float], registration: Registration
) -> Registration | None:
    """The pose that most matches agree on, if enough do. `heights` has every remembered tag's."""
    if len(matches) < FEWEST_LANDMARKS:
        return None
    z = list(heights.values())
    everywhere = np.column_stack([registration.table_from_image([each.centre for each in heights], z), z])
    rows = {known: row for row, known in enumerate(heights)}
    places = everywhere[[rows[known] for known, _ in matches]]
    return fit_pose(registration, places, np.array([pixel for _, pixel in matches]), everywhere)


def fit_pose(old: Registration, places: Floats, pixels: Floats, everywhere: Floats) -> Registration | None:
    """Fit the pose from which most of the places (N, 3) fall on their pixels.

    Returns None if too few agree, or if they span too little of `everywhere`, the places of all landmarks.
    """
    lens, width = old.lens, max(old.size)
    before = old.image_from_table(places)
    rays = [np.ascontiguousarray(lens.camera_from_image(each)[:, :2]) for each in (before, pixels)]
    flat, flags = cv2.findHomography(rays[0], rays[1], cv2.RANSAC, _FLAT_FIT * width / lens.focal_length)
    if flat is None or np.count_nonzero(flags) < FEWEST_LANDMARKS:
        return None
    likely = np.asarray(flags).ravel() > 0
    moved = old.reposed(places[likely], pixels[likely])
    if not old.anchors and likely.sum() >= _ENOUGH_FOR_THE_LENS:
        moved = _with_lens_adjusted(moved, places[likely], pixels[likely])
    agree = np.linalg.norm(moved.image_from_table(places) - pixels, axis=1) <= _TRUE_FIT * width
    if agree.sum() < max(FEWEST_LANDMARKS, len(places) / 3):
        return None
    return moved if _area(before[agree]) >= _LEAST_SPAN * _area(old.image_from_table(everywhere)) else None


def _with_lens_adjusted(camera: Registration, places: Floats, pixels: Floats) -> Registration:
    """Let the lens give a little, so that the places fall exactly on their pixels.

    Four clicked corners leave the lens a guess, and through a wrong lens no pose fits the whole picture.
    """
    width, moved_by = max(camera.size), np.zeros(PARAMETERS)
    stiffness = np.zeros(PARAMETERS)
    stiffness[LENS] = 1 / np.array([0.05, 0.02 * width, 0.02 * width, 0.01, 0.01, 0.003, 0.003, 0.002])
    for _ in range(_LENS_ROUNDS):
        expected, jacobian, _ = camera.derivatives(places)
        weights = 1 / np.hypot(_MATCH_NOISE, np.linalg.norm(pixels - expected, axis=1))
        rows = np.vstack([(jacobian * weights[:, None, None]).reshape(-1, PARAMETERS), np.diag(stiffness)])
        residuals = np.concatenate([((pixels - expected) * weights[:, None]).ravel(), -stiffness * moved_by])
        step = np.linalg.lstsq(rows, residuals)[0]
        camera, moved_by = camera.stepped(step), moved_by + step
    return camera


def confirmed(heights: Mapping[KnownTag, float], old: Registration, new: Registration, grey: Pixels) -> bool:
    """Whether enough tags look exactly like themselves where the new pose puts them.

    A rough likeness is not enough: in even ranks, each tag is roughly like the next.
    """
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
    """The height above the table at which a tag lies."""
    piece = layout.tagged.get(known.tag)
    return tag_height(known.sighting, piece, registration, layout.terrain) if piece else 0.0


def _area(pixels: Floats) -> float:
    return cv2.contourArea(cv2.convexHull(pixels.astype(np.float32)))
