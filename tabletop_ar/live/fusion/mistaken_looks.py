"""Finds readings by look that cannot be right, because another model is seen on the same spot."""

from collections.abc import Iterable, Sequence

import numpy as np

from tabletop_ar.table.pieces import Unit
from tabletop_ar.vision.tracking.reports import PieceObservation

# Models whose centres are closer than this share of the narrower base would be standing on each other.
_SAME_SPOT = 0.5


def mistaken_looks(observations: Iterable[PieceObservation], units: Sequence[Unit]) -> set[PieceObservation]:
    """Those on the spot of another unit's tag, or of a model that another camera takes for another unit."""
    widths = {unit.id: min(unit.base.width, unit.base.depth) for unit in units}
    sure = [each for each in observations if each.sure and each.piece in widths]
    if not (looks := [index for index, each in enumerate(sure) if each.by == "look"]):
        return set()
    places, sizes = np.array([each.pose.at for each in sure]), np.array([widths[each.piece] for each in sure])
    apart = np.linalg.norm(places[looks, None] - places, axis=2)
    close = np.argwhere(apart < _SAME_SPOT * np.minimum(sizes[looks, None], sizes))
    pairs = ((sure[looks[row]], sure[column]) for row, column in close.tolist())
    return {
        look
        for look, other in pairs
        if look.piece != other.piece and (other.by == "tag" or other.camera != look.camera)
    }
