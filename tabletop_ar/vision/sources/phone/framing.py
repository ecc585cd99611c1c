"""What a phone's page shows to help aim it: the anchors found, the table's outline and one line of advice.

The phone may be a player's, so nothing here says anything of the pieces.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tabletop_ar.table.layout import FEWEST_ANCHORS, Layout
from tabletop_ar.table.pose import Floats, Point
from tabletop_ar.vision.camera.lens import Size
from tabletop_ar.vision.camera.registration import Registration

_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


@dataclass(frozen=True)
class AnchorMark:
    """An anchor, and where it is in the picture if it has been found."""

    tag: int
    at: Point | None


@dataclass(frozen=True)
class Framing:
    """How well a phone is aimed. Places are shares of its picture's width and height."""

    advice: str = "Connected. Aim it at the table and fix it firmly."
    ready: bool = False
    anchors: tuple[AnchorMark, ...] = ()
    outline: tuple[Point, ...] = ()


def framing_of(
    layout: Layout, size: Size, found: Mapping[int, Point], registration: Registration | None
) -> Framing:
    """Describe the aim, given the pixels of the anchors in view and the registration if it is trusted."""

    def share(pixel: Point | Floats) -> Point:
        return (round(float(pixel[0]) / size[0], 4), round(float(pixel[1]) / size[1], 4))

    anchors = tuple(
        AnchorMark(a.tag, share(found[a.tag]) if a.tag in found else None) for a in layout.anchors
    )
    if registration is None:
        count = sum(anchor.at is not None for anchor in anchors)
        if not anchors:
            return Framing("Fix it with the whole table in view, then click the corners on the laptop.")
        if count < FEWEST_ANCHORS:
            return Framing(f"{count} anchors found, and four are needed. Raise or turn it.", False, anchors)
        return Framing("Finding the table. Hold it still; the laptop says if more is wrong.", False, anchors)
    outline = tuple(map(share, registration.image_from_table(_CORNERS * layout.size)))
    whole = all(0 <= along <= 1 for corner in outline for along in corner)
    advice = "The whole table is in view." if whole else "Tracking. Part of the table is out of this picture."
    return Framing(advice, True, anchors, outline)
