"""Choosing a webcam's mode by trying sizes in turn and measuring what arrives."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from tabletop_ar.vision.camera.lens import Size
from tabletop_ar.vision.sources.cameras import USUAL_SIZES
from tabletop_ar.vision.sources.webcam.capture import Capture, NoPicture

# Lets 10 a second pass, as a camera without Motion-JPEG gives at 720p: a smaller picture would be no use.
FAST_RATE = 9.0
_MEASURE_SECONDS = 0.6
# Dim light slows every mode alike, so a size is given up only for a rate that is clearly better.
_NEARLY_AS_FAST = 0.6


@dataclass(frozen=True)
class Mode:
    """What a webcam really delivered when it was asked for a size."""

    size: Size
    format: str
    rate: float

    def __str__(self) -> str:
        width, height = self.size
        return f"{width} × {height} {self.format or 'in an unknown format'}, {self.rate:.0f} a second"


def try_size(capture: Capture, size: Size, note: Callable[[str], None]) -> Mode:
    """Put the camera in the mode nearest to this size, and measure it. `note` is told what happened."""
    capture.ask_for(size)
    try:
        delivered = capture.read().size
        mode = Mode(delivered, capture.format, capture.measure_rate(_MEASURE_SECONDS))
    except NoPicture:
        note(f"Asked for {size[0]} × {size[1]}: no picture")
        raise
    note(f"Asked for {size[0]} × {size[1]}: {mode}")
    return mode


def choose_mode(capture: Capture, note: Callable[[str], None]) -> Mode:
    """Put the camera in its largest fast mode.

    Asking once for the largest will not do: under DirectShow a Logitech C920 then gives uncompressed
    2304 × 1536 at 2 frames a second.
    """
    slow: list[Mode] = []
    for size in USUAL_SIZES:
        if slow and math.prod(size) >= math.prod(slow[-1].size):
            continue
        try:
            mode = try_size(capture, size, note)
        except NoPicture:
            continue  # a USB bus that is shared may have room for a smaller one
        if mode.rate >= FAST_RATE:
            return mode
        slow.append(mode)
    if not slow:
        raise NoPicture(capture.name)
    fastest = max(mode.rate for mode in slow)
    return try_size(capture, next(m.size for m in slow if m.rate >= _NEARLY_AS_FAST * fastest), note)
