"""Work out the tag sizes to search for. A raised tag looks like a larger tag on the table."""

from collections.abc import Iterable

import numpy as np

from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pieces import Terrain
from tabletop_ar.vision.camera.registration import Registration

REACH = 1.06
"""One search finds tags this much larger or smaller than it looks for."""

Span = tuple[float, float]


def apparent_sizes(layout: Layout, registration: Registration) -> dict[int, Span]:
    """For each tag in play, the least and most inches of table that it can hide."""
    camera = float(registration.position[2])
    highest = max((t.height for t in layout.terrain if t.kind == "hill"), default=0.0)
    sizes = {anchor.tag: (anchor.size, anchor.size) for anchor in layout.anchors}
    for tag, piece in layout.tagged.items():
        assert piece.mount
        grounds = (0.0, highest) if piece.elevation is None else (piece.elevation, piece.elevation)
        if isinstance(piece, Terrain) and piece.kind == "hill":
            grounds = (piece.height, piece.height)
        least, most = (piece.mount.size / max(1 - (z + piece.mount.height) / camera, 0.25) for z in grounds)
        sizes[tag] = (least, most)
    return sizes


def search_sizes(spans: Iterable[Span]) -> list[float]:
    """The fewest sizes that bring every span within reach, largest first."""
    stretches: list[list[float]] = []
    for least, most in sorted(set(spans)):
        while True:
            if not stretches or least > stretches[-1][0] * REACH**2:
                stretches.append([least, least])
            limit = stretches[-1][0] * REACH**2
            stretches[-1][1] = max(stretches[-1][1], min(most, limit))
            if most <= limit:
                break
            least = limit * 1.001
    return [float(np.sqrt(least * most)) for least, most in reversed(stretches)]
