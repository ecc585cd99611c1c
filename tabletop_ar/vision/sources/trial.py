"""Trying a source for a few seconds, since cameras claim sizes and rates that they do not deliver."""

import contextlib
import time
from collections.abc import Iterator

from tabletop_ar.vision.sources.feed import Feed, Health
from tabletop_ar.vision.sources.source import Source
from tabletop_ar.vision.sources.webcam.source import WebcamSource

# Opening a camera is reported to take up to 12 s on Windows, and then its modes and locks are tried.
_OPEN_SECONDS = 40.0
# Long enough for a stall or a repeated frame to show.
_MEASURE_SECONDS = 2.0
_POLL_SECONDS = 0.1
# Below these a move takes half a second to settle, and a 6 ft table needs tags of over 20 mm.
_SLOW_RATE, _FEW_PIXELS = 8.0, 1280


@contextlib.contextmanager
def on_trial(source: Source) -> Iterator[Feed]:
    """Run a source until it has failed, or has settled and run for long enough to be measured."""
    feed, give_up = Feed(source), time.monotonic() + _OPEN_SECONDS
    feed.start()
    try:
        while not (_has_settled(feed) or feed.problem) and time.monotonic() < give_up:
            time.sleep(_POLL_SECONDS)
        if feed.newest:
            time.sleep(_MEASURE_SECONDS)
        yield feed
    finally:
        feed.close()


def trial_result(feed: Feed) -> Health:
    """What really arrives from a source on trial."""
    if not (feed.newest or feed.problem):
        return Health("lost", f"{feed.source.name}: does not answer. Unplug it and plug it in again.")
    health = feed.health
    # Its own text would promise to try again.
    return Health("lost", str(feed.problem)) if health.condition == "lost" else health


def advice(health: Health) -> list[str]:
    """What to do about a source that is slow or gives few pixels."""
    lines = []
    if 0 < health.rate < _SLOW_RATE:
        lines.append("That is slow. More light, or a USB socket of its own, usually raises the rate.")
    if health.size and max(health.size) < _FEW_PIXELS:
        lines.append("That is few pixels for a whole table. Choose a larger size, if the camera has one.")
    return lines


def _has_settled(feed: Feed) -> bool:
    return bool(feed.newest) and (not isinstance(feed.source, WebcamSource) or feed.source.settled)
