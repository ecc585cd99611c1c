"""Order the tag ids so that those handed out first look least alike when blurred."""

import json

import cv2
import numpy as np

from tabletop_ar.table.layout import FAMILIES, Family
from tabletop_ar.table.pose import Floats
from tabletop_ar.table.tag_ids import ORDER_FILE
from tabletop_ar.vision.readers.codes import family_cells

BLUR_IN_CELLS = 0.8
"""A webcam's blur on a tag 9 pixels wide, where reading begins to fail."""
ANCHOR_IDS = 20
"""Ready-made anchor sheets use the lowest ids, so those are handed out last."""


def differences(family: Family) -> Floats:
    """The squared difference between each two blurred tags at their most alike quarter turn.

    The diagonal compares a tag with itself turned, since that mistake would give a wrong heading.
    """
    cells = family_cells(family).astype(float)
    cells = np.pad(cells - cells.mean(axis=0), ((0, 0), (2, 2), (2, 2)))
    blurred = np.array([cv2.GaussianBlur(tag, (0, 0), BLUR_IN_CELLS) for tag in cells])
    upright = blurred.reshape(len(cells), -1)
    energy = (upright**2).sum(axis=1)
    least = np.full((len(cells), len(cells)), np.inf)
    for turns in range(4):
        turned = np.rot90(blurred, turns, axes=(1, 2)).reshape(len(cells), -1)
        apart = energy[:, None] + energy - 2 * upright @ turned.T
        if turns == 0:
            np.fill_diagonal(apart, np.inf)
        least = np.minimum(least, apart)
    # Rounded so that every machine breaks ties the same way.
    return least.round(6)


def distinct_order(family: Family) -> list[int]:
    """Order the ids, most distinct first.

    Each next id is far from those already chosen (no misreads) and from every other (no misses).
    """
    apart = differences(family)
    from_any, from_chosen = apart.min(axis=1), apart.diagonal().copy()
    waiting = np.arange(len(apart)) >= ANCHOR_IDS
    order = []
    while waiting.any():
        best = int(np.where(waiting, from_any + from_chosen, -1).argmax())
        order.append(best)
        waiting[best] = False
        from_chosen = np.minimum(from_chosen, apart[best])
    return [*order, *range(ANCHOR_IDS)]


if __name__ == "__main__":
    orders = {family: distinct_order(family) for family in FAMILIES}
    ORDER_FILE.write_text(json.dumps(orders) + "\n", encoding="utf-8")
