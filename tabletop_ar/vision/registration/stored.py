"""A registration as plain data, so that a replay can draw over a recorded photo or video."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tabletop_ar.table.pose import Point
from tabletop_ar.vision.camera.lens import Lens
from tabletop_ar.vision.camera.registration import PARAMETERS, Registration


def registration_data(registration: Registration) -> dict[str, Any]:
    """The camera's lens and pose as JSON data. Its uncertainty is left out."""
    lens = registration.lens
    return {
        "size": list(lens.size),
        "matrix": lens.matrix.tolist(),
        "distortion": lens.distortion.tolist(),
        "turn": registration.turn.tolist(),
        "shift": registration.shift.tolist(),
    }


def corners_from(data: Any) -> tuple[Point, ...]:
    """Read the points clicked on a table back from JSON data. Returns none if they are absent or damaged."""
    try:
        corners = np.array(data, float).reshape(-1, 2)
    except (TypeError, ValueError, OverflowError):
        return ()
    return (
        tuple((u, v) for u, v in corners.tolist()) if len(corners) >= 4 and np.isfinite(corners).all() else ()
    )


def registration_from(data: Mapping[str, Any] | None) -> Registration | None:
    """Read `registration_data` back. Returns None if it is absent or damaged."""
    try:
        width, height = map(int, (data or {})["size"])
        matrix, distortion, turn, shift = (
            np.array((data or {})[key], float).reshape(shape)
            for key, shape in (("matrix", (3, 3)), ("distortion", (-1,)), ("turn", (3,)), ("shift", (3,)))
        )
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    numbers = np.concatenate([matrix.ravel(), distortion, turn, shift])
    if (
        len(distortion) not in (5, 8, 12)
        or not np.isfinite(numbers).all()
        or min(width, height, matrix[0, 0]) <= 0
    ):
        return None
    return Registration(Lens((width, height), matrix, distortion), turn, shift, np.zeros((PARAMETERS,) * 2))
