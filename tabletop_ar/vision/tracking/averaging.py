"""Averaging frames in which the ground lay still, so that noise does not hide a small tag."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from tabletop_ar.vision.frames import DamagedFrame, Frame, Pixels
from tabletop_ar.vision.readers.small.light import Grey
from tabletop_ar.vision.tracking.changes import Region

# Four halve the noise, and fit within the time that a piece takes to settle.
AVERAGED_FRAMES = 4
# Tags of this many pixels read from one frame even in poor light, so the decoding is saved.
AVERAGED_BELOW = 16.0


class FrameAverager:
    """Keeps the last few frames, and decodes them only if an average is wanted."""

    def __init__(self) -> None:
        self._recent: deque[Frame] = deque(maxlen=AVERAGED_FRAMES)
        self._decoded: deque[tuple[float, Pixels]] = deque(maxlen=AVERAGED_FRAMES)

    def add(self, frame: Frame) -> None:
        self._recent.append(frame)

    def newest(self) -> Pixels:
        """Decode the newest frame in grey, and keep it for later averages."""
        frame = self._recent[-1]
        self._decoded.append((frame.time, frame.picture.grey()))
        return self._decoded[-1][1]

    def average(self, since: float, regions: Sequence[Region]) -> Grey:
        """The newest frame, averaged in these regions with others taken after `since`."""
        now, newest = self._decoded[-1]
        # Those already decoded come free.
        greys = {time: grey for time, grey in self._decoded if time > since or time == now}
        for frame in reversed(self._recent):
            if len(greys) < AVERAGED_FRAMES and frame.time > since and frame.time not in greys:
                with suppress(DamagedFrame):
                    greys[frame.time] = frame.picture.grey()
        clearest = newest.astype(np.float32)
        for left, top, right, bottom in regions:
            crops = [grey[top:bottom, left:right] for grey in greys.values()]
            clearest[top:bottom, left:right] = np.mean(crops, axis=0, dtype=np.float32)
        return clearest
