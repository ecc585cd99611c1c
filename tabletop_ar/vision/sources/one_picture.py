"""A single picture from any source, for a check or a still."""

import contextlib

from tabletop_ar.problems import NotYet, Problem
from tabletop_ar.vision.frames import DamagedFrame, Pixels
from tabletop_ar.vision.sources.source import Source

# A webcam's first frames are dark or soft while it finds its exposure.
_SETTLING_FRAMES = 20


def one_picture(source: Source) -> Pixels:
    """A file's first picture, or a camera's once it has settled."""
    while True:
        with contextlib.suppress(NotYet):
            return _settled_picture(source)


def _settled_picture(source: Source) -> Pixels:
    newest = None
    with contextlib.closing(source.frames()) as frames:
        for count, frame in enumerate(frames):
            with contextlib.suppress(DamagedFrame):
                newest = frame.picture.colour()
            if count >= _SETTLING_FRAMES or (newest is not None and not source.live):
                break
    if newest is None:
        raise Problem(f"{source.name}: gave no picture that could be read. Check it in another program.")
    return newest
