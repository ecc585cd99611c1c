"""Check focus, exposure and glare, using the tags, whose ink and paper are known."""

from collections.abc import Sequence

import cv2
import numpy as np

from tabletop_ar.table.layout import Family
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pose import Floats
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.check.findings import Finding
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS, tag_cells
from tabletop_ar.vision.readers.small.light import GAMMA, Blur, light_in
from tabletop_ar.vision.readers.stock import SQUARE, TagSighting
from tabletop_ar.vision.wording import show_place

# Blur in pixels. Rendered webcams that read every tag measure 0.9 to 1.15, and a sharp phone photo 1.25.
_SOFT = 1.5
# Blur under this share of the smallest tag's cell costs nothing.
_HARMLESS_BLUR = 0.35
# Paper, of 255. Well-lit scenes give 225 and dim ones 135; at 252 white is bleeding into the ink.
_DIM, _BURNT = 150, 252
# The middle grey of a picture with no tags to go by.
_DARK_PICTURE, _BRIGHT_PICTURE = 40, 230
# Ink reflects about 6% as much as paper. Under a mild sheen it measures up to 12%, and under glare 20%.
_GLARE = 0.17
_POINTS_IN_A_CELL = 4


def focus(blur: Blur, smallest_cell: float) -> Finding:
    """Judge whether the picture is sharp enough.

    `smallest_cell` is the width in pixels of a cell of the smallest tag.
    """
    if blur.sigma < max(_SOFT, _HARMLESS_BLUR * smallest_cell):
        return Finding("Focus", "good", f"Sharp enough: edges blur by {blur.sigma:.1f} px.")
    return Finding(
        "Focus",
        "warning",
        f"Soft: edges blur by {blur.sigma:.1f} px, so small tags will be missed.",
        "Clean the lens, focus on the table and switch autofocus off. See that the camera does not shake.",
    )


def exposure(grey: Pixels, sightings: Sequence[TagSighting]) -> Finding:
    """Judge brightness by the tags' paper, or with no tags by the whole picture."""
    if sightings:
        largest = sorted(sightings, key=lambda each: -each.side)[:8]
        level = float(np.median([np.percentile(grey[_around(each)], 92) for each in largest]))
        text, dim, burnt = f"the tags' paper reads {level:.0f} of 255", level < _DIM, level >= _BURNT
    else:
        level = float(np.median(grey[::8, ::8]))
        text = f"the picture's middle grey is {level:.0f} of 255"
        dim, burnt = level < _DARK_PICTURE, level > _BRIGHT_PICTURE
    if dim:
        remedy = "Add light from the side or off the ceiling, or raise the camera's exposure."
        return Finding("Exposure", "warning", f"Dim: {text}.", remedy)
    if burnt:
        remedy = "Lower the camera's exposure or brightness: burnt-out white swallows small tags."
        return Finding("Exposure", "warning", f"Too bright: {text}.", remedy)
    return Finding("Exposure", "good", f"Good: {text}.")


def glare(
    grey: Pixels,
    sightings: Sequence[TagSighting],
    family: Family,
    blur: Blur,
    registration: Registration,
    unit: LengthUnit,
) -> Finding:
    """Judge whether reflections wash out any tag's ink."""
    inks = np.array([_ink(grey, each, family, blur) for each in sightings])
    if not (washed := int((inks > _GLARE).sum())):
        return Finding("Glare", "good", f"None on the {len(sightings)} tags in view.")
    worst = registration.table_from_image(sightings[int(np.argmax(inks))].centre)
    return Finding(
        "Glare",
        "warning",
        f"The ink looks grey on {washed} of {len(sightings)} tags, worst at {show_place(worst, unit)}.",
        "Move or shade the lamp that reflects there. Use matt paper, with no tape or varnish over it.",
    )


def _ink(grey: Pixels, sighting: TagSighting, family: Family, blur: Blur) -> float:
    """How much light the ink gives back against the paper, once blur is allowed for."""
    rows, columns = _around(sighting)
    light = light_in(
        grey, (columns.start, rows.start, *map(min, (columns.stop, rows.stop), grey.shape[::-1])), blur
    )
    cells = tag_cells(family, sighting.tag).astype(np.float32)
    printed = np.kron(cells, np.ones((_POINTS_IN_A_CELL,) * 2, np.float32))
    span = SIZE_IN_CELLS[family] * _POINTS_IN_A_CELL
    square: Floats = SQUARE * [span, -span] + (len(printed) - 1) / 2
    corners = sighting.corners - (columns.start, rows.start)
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), square.astype(np.float32))
    seen = cv2.warpPerspective(light.values, warp, printed.shape[::-1], flags=cv2.INTER_CUBIC)
    expected = cv2.GaussianBlur(printed, (0, 0), blur.sigma * span / sighting.side)
    inner = (slice(edge := (len(printed) - span) // 2, -edge),) * 2
    contrast, ink = np.polyfit(expected[inner].ravel(), seen[inner].ravel(), 1)
    return float(ink / max(ink + contrast, (1 / 255) ** GAMMA))


def _around(sighting: TagSighting) -> tuple[slice, slice]:
    """The rows and columns that hold a tag."""
    left, top = np.maximum(sighting.corners.min(axis=0) - 3, 0).astype(int).tolist()
    right, bottom = (sighting.corners.max(axis=0) + 4).astype(int).tolist()
    return slice(top, bottom), slice(left, right)
