"""Read one picture: register the camera, read the tags and locate their pieces."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import cv2
import numpy as np

from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.layout import FEWEST_ANCHORS, Layout
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.camera.lens import Lens
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.locate import (
    WRONG_SIZE,
    apparent_size,
    locate,
    locate_all,
    moved_terrain,
    tag_height,
    tilted_size,
)
from tabletop_ar.vision.readers.anchors import read_anchors_in_place, read_enough_anchors
from tabletop_ar.vision.readers.partial.reader import PartialTagReader
from tabletop_ar.vision.readers.small.blur import measure_blur
from tabletop_ar.vision.readers.small.reader import SmallTagReader
from tabletop_ar.vision.readers.stock import STOCK_PIXELS, WIDEST_SEARCH, TagDetector, TagSighting
from tabletop_ar.vision.registration.anchoring import register
from tabletop_ar.vision.wording import first_few, show_place

MIRRORED = "The picture is mirrored, and was turned back. Switch mirroring off in the camera's own settings."
# Below this many pixels the small-tag reader's corners are truer than the stock detector's.
_SMALL = 30
# A half-hidden tag's size is in doubt. It is judged only if its corners are sure to this share of its side.
_MEASURABLE = 0.02


@dataclass(frozen=True)
class UnknownTag:
    """A tag that belongs to no piece or anchor."""

    tag: int
    pixel: Point
    at: Point
    """As if it lay on the table's surface."""
    size: float
    sighting: TagSighting = field(compare=False)
    registration: Registration = field(compare=False)
    """That of the camera which sees it."""


@dataclass(frozen=True, eq=False)
class Survey:
    """All that was found in one picture."""

    picture: Pixels
    """Turned back if it came mirrored. All pixels refer to this one."""
    mirrored: bool
    registration: Registration
    sightings: tuple[TagSighting, ...]
    fixes: tuple[Fix, ...]
    unknown_tags: tuple[UnknownTag, ...]
    warnings: tuple[str, ...]


def survey(picture: Pixels, layout: Layout, lens: Lens | None = None, unit: LengthUnit = "in") -> Survey:
    """Survey a picture. Raises a Problem if the table cannot be registered."""
    picture, mirrored, sightings = sight_tags(picture, layout)
    registration = register(sightings, layout, (picture.shape[1], picture.shape[0]), lens, unit)
    return survey_registered(picture, mirrored, sightings, layout, registration, lens, unit)


def sight_tags(picture: Pixels, layout: Layout) -> tuple[Pixels, bool, list[TagSighting]]:
    """Read the tags that need no registration: large ones, and enough anchors.

    Returns the picture unmirrored, whether it came mirrored, and the tags.
    """
    detector = TagDetector(layout.family)
    decimate = math.ceil(max(picture.shape) / WIDEST_SEARCH)
    grey = np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8)
    sightings = detector.detect(grey, decimate=decimate)
    ours = {*layout.tagged, *(anchor.tag for anchor in layout.anchors)}
    if (known := sum(each.tag in ours for each in sightings)) < FEWEST_ANCHORS:
        flipped = detector.detect(grey[:, ::-1], decimate=decimate)
        if sum(each.tag in ours for each in flipped) > known:
            return np.ascontiguousarray(picture[:, ::-1]), True, flipped
    return picture, False, sightings + read_enough_anchors(grey, layout, sightings)


def survey_registered(
    picture: Pixels,
    mirrored: bool,
    sightings: list[TagSighting],
    layout: Layout,
    rough: Registration,
    lens: Lens | None,
    unit: LengthUnit,
) -> Survey:
    """Finish a survey, once `sight_tags` and `register` have run."""
    sightings = _with_small_tags(picture, with_all_anchors(picture, sightings, layout, rough), layout, rough)
    registration = register(sightings, layout, rough.size, lens, unit)  # now with more tags, and truer
    chosen, doubles = one_of_each(sightings, layout, registration, unit)
    fixes = locate_all(chosen, layout, registration)
    ours = {*layout.tagged, *(anchor.tag for anchor in layout.anchors)}
    unknown_tags = tuple(unknown_tag(each, registration) for each in sightings if each.tag not in ours)
    warnings = (
        *([MIRRORED] if mirrored else []),
        *registration.warnings,
        *doubles,
        *wrong_sizes(chosen, fixes, layout, registration),
    )
    return Survey(picture, mirrored, registration, tuple(sightings), tuple(fixes), unknown_tags, warnings)


def with_all_anchors(
    picture: Pixels, sightings: list[TagSighting], layout: Layout, registration: Registration
) -> list[TagSighting]:
    """Add the anchors that can be read only now that it is known where to look."""
    if not (missing := {anchor.tag for anchor in layout.anchors} - {each.tag for each in sightings}):
        return sightings
    grey = np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8)
    blur = measure_blur(grey, sightings, layout.family)
    return sightings + read_anchors_in_place(grey, layout, registration, blur, missing, sightings)


def unknown_tag(sighting: TagSighting, registration: Registration) -> UnknownTag:
    """Describe a tag that belongs to nothing in the scenario."""
    (u, v), (x, y) = sighting.centre.tolist(), registration.table_from_image(sighting.centre).tolist()
    return UnknownTag(
        sighting.tag, (u, v), (x, y), apparent_size(sighting, registration), sighting, registration
    )


def _with_small_tags(
    picture: Pixels, sightings: list[TagSighting], layout: Layout, registration: Registration
) -> list[TagSighting]:
    grey = np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8)
    blur = measure_blur(grey, sightings, layout.family)
    reader = SmallTagReader(layout, registration, blur)
    copies = Counter(each.tag for each in sightings)
    small = [each for each in sightings if each.side < _SMALL and copies[each.tag] == 1]
    truer = {each.tag: each for each in reader.confirm(grey, small)}
    sightings = [truer.get(each.tag, each) for each in sightings]
    # A tag so small that the stock detector may miss it could be on the table a second time, or a stranger.
    sure = {each.tag for each in sightings if each.side >= STOCK_PIXELS}
    sightings += reader.read(grey, layout.tagged.keys() - sure, known=sightings, unknown_tags=True)
    missing = layout.tagged.keys() - {each.tag for each in sightings}
    return sightings + PartialTagReader(layout, registration, blur).read(grey, missing, known=sightings)


def one_of_each(
    sightings: Iterable[TagSighting], layout: Layout, registration: Registration, unit: LengthUnit = "in"
) -> tuple[dict[int, TagSighting], list[str]]:
    """Choose one sighting of each tag, and warn of tags that are seen twice.

    Of two copies, that on the table or at its piece's last place is chosen; failing that, neither.
    """
    copies, pieces = defaultdict(list), layout.tagged
    for each in sightings:
        copies[each.tag].append(each)
    chosen = {tag: seen[0] for tag, seen in copies.items() if len(seen) == 1}
    anchors, warnings = {anchor.tag for anchor in layout.anchors}, []
    for tag, seen in copies.items():
        piece = pieces.get(tag)
        if len(seen) == 1 or not (piece or tag in anchors):
            continue
        places = [
            locate(each, piece, registration, layout.terrain).pose.at
            if piece
            else unknown_tag(each, registration).at
            for each in seen
        ]
        listed = " and at ".join(show_place(place, unit) for place in sorted(places))
        name = piece.name if piece else "an anchor"
        warnings.append(f"Tag {tag} ({name}) is at {listed}. Take the spare copy off the table.")
        likely = [
            i for i, (x, y) in enumerate(places) if 0 <= x <= layout.size[0] and 0 <= y <= layout.size[1]
        ]
        if len(likely) > 1 and piece and piece.pose:
            likely = [i for i in likely if math.dist(places[i], piece.pose.at) < 1]
        if len(likely) == 1:
            chosen[tag] = seen[likely[0]]
    return chosen, warnings


def wrong_sizes(
    sightings: dict[int, TagSighting], fixes: list[Fix], layout: Layout, registration: Registration
) -> list[str]:
    """Warn of tags that do not look the size that the scenario gives."""
    terrain, odd = moved_terrain(layout.terrain, fixes), []
    for tag, piece in layout.tagged.items():
        if (seen := sightings.get(tag)) and piece.mount and seen.noise < _MEASURABLE * seen.side:
            z = tag_height(seen, piece, registration, terrain)
            size = apparent_size(seen, registration, z)
            if size < piece.mount.size:
                size = min(tilted_size(seen, registration, z), piece.mount.size)
            if abs(math.log(size / piece.mount.size)) > WRONG_SIZE:
                odd.append(f"{piece.name} looks {size * 25.4:.0f} mm, not {piece.mount.size * 25.4:.0f} mm")
    if not odd:
        return []
    return [
        f"Some tags are not the size that the scenario gives: {first_few(odd, 3, '; ')}. "
        "Correct the tag size, or the tag height if they stand high; "
        "if all are out, check the anchors' places."
    ]
