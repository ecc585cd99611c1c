"""The official picture of every tag, taken from the library that detects them."""

import ctypes
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tabletop_ar.table.layout import Family
from tabletop_ar.vision.readers.apriltag_library import c_library

Cells = NDArray[np.bool_]

SIZE_IN_CELLS: dict[Family, int] = {"tag36h11": 8, "tagStandard41h12": 5}
"""How many cells a tag's stated size spans. The whole picture is wider: 10 cells and 9."""


class _Family(ctypes.Structure):
    """The leading fields of the library's `apriltag_family_t`."""

    _fields_ = (
        ("count", ctypes.c_uint32),
        ("codes", ctypes.POINTER(ctypes.c_uint64)),
        ("size_in_cells", ctypes.c_int),
        ("width", ctypes.c_int),
        ("white_inside", ctypes.c_bool),
        ("bits", ctypes.c_uint32),
        ("columns", ctypes.POINTER(ctypes.c_int32)),
        ("rows", ctypes.POINTER(ctypes.c_int32)),
    )


def tag_cells(family: Family, tag: int) -> Cells:
    """Return one tag's cells as printed: top row first, True for white, with tag36h11's white margin."""
    cells: Cells = family_cells(family)[tag]
    return cells


@cache
def family_cells(family: Family) -> Cells:
    """Every tag of a family, indexed by id, row and column."""
    create = getattr(c_library(), f"{family}_create")
    create.restype = ctypes.POINTER(_Family)
    source = create().contents
    margin = (source.width - source.size_in_cells) // 2
    cells = np.full((source.count, source.width, source.width), not source.white_inside)
    cells[:, margin:-margin, margin:-margin] = source.white_inside
    codes = np.array(source.codes[: source.count], np.uint64)
    for bit in range(source.bits):
        white = (codes >> np.uint64(source.bits - 1 - bit)) & np.uint64(1)
        cells[:, source.rows[bit] + margin, source.columns[bit] + margin] = white
    cells.flags.writeable = False
    return cells
