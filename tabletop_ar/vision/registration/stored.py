"""A registration as plain data, so that a replay can draw over a recorded photo or video."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tabletop_ar.vision.lens.model import Lens
from tabletop_ar.vision.registration.model import PARAMETERS, Registration


def registration_data(registration: Registration) -> dict[str, Any]:
    lens = registration.lens
    return {
        "size": list(lens.size),
        "matrix": lens.matrix.tolist(),
        "distortion": lens.distortion.tolist(),
        "turn": registration.turn.tolist(),
        "shift": registration.shift.tolist(),
    }


def registration_from(data: Mapping[str, Any] | None) -> Registration | None:
    """None if there is none or it is damaged: the picture is still worth showing, bare."""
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
