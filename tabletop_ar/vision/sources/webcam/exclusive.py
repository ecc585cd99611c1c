"""Keeps this program from having one webcam open twice.

DirectShow allows it, and closing either then frees the camera under the other.
"""

import atexit
import contextlib
import threading
from collections.abc import Iterator

from tabletop_ar.problems import Problem
from tabletop_ar.vision.sources.cameras import Webcam

WAIT_SECONDS = 15.0
"""How long to wait for whoever has the camera, who may be in the middle of opening it."""
_EXIT_SECONDS = 4.0

_in_use: list[Webcam] = []
_released = threading.Condition()


@contextlib.contextmanager
def exclusive_use(camera: Webcam) -> Iterator[None]:
    """Wait until no other part of the program has this camera, and keep it until the block ends."""

    def free() -> bool:
        # Replugging changes indices, and the driver goes by the index.
        return not any(camera.name == other.name or camera.index == other.index for other in _in_use)

    with _released:
        if not _released.wait_for(free, WAIT_SECONDS):
            raise Problem(
                f"{camera.name}: is already in use in this program. Choose another camera, "
                "or if it has hung, unplug it and plug it in again."
            )
        _in_use.append(camera)
    try:
        yield
    finally:
        with _released:
            _in_use.remove(camera)
            _released.notify_all()


@atexit.register
def _let_cameras_close() -> None:
    """A camera that is cut off keeps its locks, and the user's next video call would inherit them."""
    with _released:
        _released.wait_for(lambda: not _in_use, _EXIT_SECONDS)
