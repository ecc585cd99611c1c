"""One picture of the whole table, from however many cameras there are."""

from collections.abc import Sequence
from dataclasses import dataclass

from tabletop_ar.overlay.render.stitching import RegisteredPicture, detailed_width, stitch
from tabletop_ar.table.layout import Layout
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Picture


@dataclass(frozen=True)
class CameraPicture:
    """A registered camera's picture, the right way round and not yet decoded."""

    picture: Picture
    registration: Registration
    stale: bool = False
    """The camera has stopped sending."""


def stitched_table(pictures: Sequence[CameraPicture], layout: Layout, most_width: int) -> RegisteredPicture:
    """Stitch the pictures, decoding each no larger than is needed. May raise `DamagedFrame`."""
    width = detailed_width([each.registration for each in pictures], layout.size, most_width)
    parts = []
    for each in pictures:
        # A JPEG decodes fastest at a half, a quarter or an eighth of its size.
        spare = detailed_width([each.registration], layout.size, 2**16) / width
        reduction = max(factor for factor in (1, 2, 4, 8) if factor <= max(spare * 1.25, 1))
        pixels = each.picture.colour(each.picture.size[0] // reduction)
        parts.append(RegisteredPicture(pixels, each.registration, each.stale))
    return stitch(parts, layout.size, layout.terrain, width)
