"""Read the anchors that the stock detector misses: those that are small, shadowed or partly covered."""

from collections.abc import Collection, Sequence

import numpy as np

from tabletop_ar.table.layout import FEWEST_ANCHORS, Layout
from tabletop_ar.table.pose import Floats
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS
from tabletop_ar.vision.readers.partial.identify import identify, one_place_each, prior_odds
from tabletop_ar.vision.readers.partial.reader import PartialTagReader
from tabletop_ar.vision.readers.partial.seeds import find_seeds, paper_outlines
from tabletop_ar.vision.readers.small.light import Blur, Box, Grey
from tabletop_ar.vision.readers.small.warps import moves
from tabletop_ar.vision.readers.stock import SQUARE, TagSighting

_PIXELS = (18.0, 15.0, 12.5, 10.5)
"""The sizes tried before the camera's pose is known. The stock detector reads anything larger."""
_SCALES = (0.4, 1.3)
"""How large an anchor may look, against its size if the table just filled the picture."""
_MOST_SEEDS = 48
_WHOLE = 0.9
"""The share that must be in view while its size is unknown. Part of a mirrored tag can pass for an anchor."""
_NEAR_ITS_PLACE = 1.0
"""Inches round an anchor's place that are searched, since the camera's pose may rest on few others."""


def read_enough_anchors(
    grey: Grey, layout: Layout, known: Sequence[TagSighting], regions: Sequence[Box] | None = None
) -> list[TagSighting]:
    """Find small anchors with no knowledge of the camera, until there are enough to register it.

    Costs nothing if the `known` tags include enough, or if the anchors are too large to have been missed.
    """
    anchors = {anchor.tag for anchor in layout.anchors}
    if len(anchors) < FEWEST_ANCHORS or layout.corners:
        return []
    filling = min(max(grey.shape) / max(layout.size), min(grey.shape) / min(layout.size))
    sizes = [anchor.size * filling for anchor in layout.anchors]
    regions = [(0, 0, grey.shape[1], grey.shape[0])] if regions is None else regions
    seen = list(known)
    for pixels in _PIXELS:
        missing = anchors - {each.tag for each in seen}
        if len(anchors - missing) >= FEWEST_ANCHORS:
            break
        if min(sizes) * _SCALES[0] <= pixels <= max(sizes) * _SCALES[1]:
            cell = pixels / SIZE_IN_CELLS[layout.family]
            seeds = find_seeds(
                grey, [(each, cell, 0) for each in regions], paper_outlines(seen, layout.family)
            )
            warps = moves(seeds[:_MOST_SEEDS, 0], seeds[:_MOST_SEEDS, 1], grow=np.log(cell))
            priors = prior_odds(layout.family, missing, ())
            readings = identify(grey, warps, layout.family, Blur(), np.array(sorted(missing)), priors)
            whole = (each.sighting for each in one_place_each(readings) if each.in_view >= _WHOLE)
            seen += [each for each in whole if each.tag in missing]
    return seen[len(known) :]


def read_anchors_in_place(
    grey: Grey,
    layout: Layout,
    registration: Registration,
    blur: Blur,
    wanted: Collection[int],
    known: Sequence[TagSighting],
    regions: Sequence[Box] | None = None,
) -> list[TagSighting]:
    """Look for each wanted anchor where the registration puts it, if that is within the regions."""
    regions, found = [(0, 0, grey.shape[1], grey.shape[0])] if regions is None else regions, []
    for anchor in (anchor for anchor in layout.anchors if anchor.tag in wanted):
        around = registration.image_from_table(anchor.at + SQUARE * (anchor.size + 2 * _NEAR_ITS_PLACE))
        if any(_holds(each, around.mean(axis=0)) for each in regions):
            left, top, right, bottom = np.concatenate([around.min(axis=0), around.max(axis=0)]).astype(int)
            reader = PartialTagReader(layout, registration, blur)
            found += reader.read(grey, {anchor.tag}, [(left, top, right, bottom)], known)
    return found


def _holds(region: Box, pixel: Floats) -> bool:
    return bool((pixel >= region[:2]).all() and (pixel < region[2:]).all())
