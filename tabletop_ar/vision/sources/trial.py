"""Trying a source for a few seconds, since cameras claim sizes and rates that they do not deliver."""

import time

from tabletop_ar.vision.sources.feed import Feed, Health
from tabletop_ar.vision.sources.source import Source
from tabletop_ar.vision.sources.webcam import WARM_UP_SECONDS, WebcamSource

# Opening a camera is reported to take up to 12 s on Windows.
_OPEN_SECONDS = 15.0
# Long enough for a stall or a repeated frame to show.
_MEASURE_SECONDS = 2.0
_POLL_SECONDS = 0.1
# Below these a move takes half a second to settle, and a 6 ft table needs tags of over 20 mm.
_SLOW_RATE, _FEW_PIXELS = 8.0, 1280


def try_source(source: Source) -> Health:
    """Run a source for a few seconds, and report what really arrives."""
    feed, give_up = Feed(source), time.monotonic() + _OPEN_SECONDS
    feed.start()
    try:
        while not (feed.frame_after(None, _POLL_SECONDS) or feed.problem):
            if time.monotonic() > give_up:
                return Health("lost", f"{source.name}: does not answer. Unplug it and plug it in again.")
        if feed.newest:
            time.sleep(WARM_UP_SECONDS + 0.5 if isinstance(source, WebcamSource) else _MEASURE_SECONDS)
        health = feed.health
        # Its own text would promise to try again.
        return Health("lost", str(feed.problem)) if health.condition == "lost" else health
    finally:
        feed.close()


def advice(health: Health) -> list[str]:
    """What to do about a source that is slow or gives few pixels."""
    lines = []
    if 0 < health.rate < _SLOW_RATE:
        lines.append("That is slow. More light, or a USB socket of its own, usually raises the rate.")
    if health.size and max(health.size) < _FEW_PIXELS:
        lines.append(
            "That is few pixels for a whole table. Choose a larger size in the camera's own settings."
        )
    return lines
