"""Use the pieces' own tags to refine a camera's fit: their places are unknown, but their size is known."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from tabletop_ar.table.ground import surface_of
from tabletop_ar.table.layout import Layout
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.locate import apparent_size, locate_hills, moved_terrain, tag_height
from tabletop_ar.vision.readers.stock import TagSighting
from tabletop_ar.vision.registration.camera_fit import ANYWHERE, Marks

# More than this add time and little else.
_MOST_REFERENCES = 20
_FEWEST_REFERENCES = 5
# A tag on a base leans a degree or two: this share of its side, as corner noise.
_LEAN = 0.008
# A guessed lens changes apparent sizes by less than this; beyond it, the scenario has the size wrong.
_NEAR_ITS_SIZE = 0.09


def size_references_among(
    sightings: Sequence[TagSighting], layout: Layout, rough: Registration
) -> Marks | None:
    """Pick level tags of the commonest size, so probably from one print, as marks that may lie anywhere."""
    pieces = layout.tagged
    sizes = {tag: piece.mount.size for tag, piece in pieces.items() if piece.mount}
    seen = [each for each in sightings if each.tag in sizes]
    if len(seen) < _FEWEST_REFERENCES:
        return None
    size = Counter(sizes[each.tag] for each in seen).most_common(1)[0][0]
    seen = [each for each in seen if sizes[each.tag] == size]
    kept, places = [], []
    hills = moved_terrain(layout.terrain, locate_hills({each.tag: each for each in sightings}, layout, rough))
    for each in seen[:: math.ceil(len(seen) / _MOST_REFERENCES)]:
        z = tag_height(each, pieces[each.tag], rough, hills)
        at = rough.table_from_image(each.centre, z)
        level = not surface_of(hills).height_and_gradient(at)[1].any()
        if level and abs(math.log(apparent_size(each, rough, z) / size)) < _NEAR_ITS_SIZE:
            kept.append(each)
            places.append([*at, z])
    if len(kept) < _FEWEST_REFERENCES:
        return None
    return Marks(
        np.array(places),
        np.full(len(kept), size),
        np.array([each.corners for each in kept]),
        np.array([math.hypot(each.noise, _LEAN * each.side) for each in kept]),
        np.full(len(kept), ANYWHERE),
    )


def print_scale(marks: Marks, registration: Registration) -> float:
    """How large the tags really are, against their stated size."""
    sizes = [
        apparent_size(TagSighting(0, corners), registration, z)
        for corners, z in zip(marks.corners, marks.places[:, 2], strict=True)
    ]
    scale = float(np.median(np.divide(sizes, marks.sides)))
    return scale if abs(math.log(scale)) < _NEAR_ITS_SIZE else 1.0
