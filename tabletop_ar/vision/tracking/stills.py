"""Averaging frames in which the ground lay still, so that noise does not hide a small tag."""

from collections import deque
from contextlib import suppress

import cv2
import numpy as np

from tabletop_ar.vision.frames import DamagedFrame, Frame, Pixels
from tabletop_ar.vision.small.light import Grey

# Four halve the noise, and fit within the time that a piece takes to settle.
AVERAGED_FRAMES = 4


class Stills:
    def __init__(self) -> None:
        self._recent: deque[Frame] = deque(maxlen=AVERAGED_FRAMES)
        self._decoded: deque[tuple[float, Pixels]] = deque(maxlen=AVERAGED_FRAMES)

    def add(self, frame: Frame) -> None:
        self._recent.append(frame)

    def newest(self) -> Pixels:
        frame = self._recent[-1]
        self._decoded.append((frame.time, frame.picture.grey()))
        return self._decoded[-1][1]

    def average(self, since: float) -> Grey:
        """Of the newest and others taken after `since`; those already decoded come free."""
        greys = {time: grey for time, grey in self._decoded if time > since or time == self._recent[-1].time}
        for frame in reversed(self._recent):
            if len(greys) < AVERAGED_FRAMES and frame.time > since and frame.time not in greys:
                with suppress(DamagedFrame):
                    greys[frame.time] = frame.picture.grey()
        total = np.zeros(self._decoded[-1][1].shape, np.float32)
        for grey in greys.values():
            cv2.accumulate(grey, total)
        total *= 1 / len(greys)
        return total
