"""How large each tag may look. Raised on a hill or a roof, it looks like a larger tag on the table."""

from collections.abc import Iterable

import numpy as np

from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pieces import Terrain
from tabletop_ar.vision.registration import Registration

REACH = 1.08
"""One search finds tags this much larger or smaller than it looks for."""

Span = tuple[float, float]


def apparent_sizes(layout: Layout, registration: Registration) -> dict[int, Span]:
    """For each tag in play, the least and most inches of table that it can hide."""
    middle = np.array([[*np.divide(layout.size, 2), 0], [*np.divide(layout.size, 2) + 1, 0]])
    raised = registration.table_from_image(registration.image_from_table(np.add(middle, (0, 0, 1))), 0.0)
    # A tag at height z looks 1 / (1 − z / camera height) times its size.
    per_inch = 1 - np.sqrt(2) / float(np.linalg.norm(raised[1, :2] - raised[0, :2]))
    highest = max((t.height + (t.elevation or 0) for t in layout.terrain if t.kind == "hill"), default=0.0)
    sizes = {anchor.tag: (anchor.size, anchor.size) for anchor in layout.anchors}
    for tag, piece in layout.tagged.items():
        assert piece.mount
        grounds = (0.0, highest) if piece.elevation is None else (piece.elevation, piece.elevation)
        if isinstance(piece, Terrain) and piece.kind == "hill":
            grounds = (piece.height + (piece.elevation or 0),) * 2
        least, most = (piece.mount.size / max(1 - per_inch * (z + piece.mount.height), 0.25) for z in grounds)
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
