"""Tracks a source with no window: every frame of a file as fast as it goes, or a camera until stopped."""

import contextlib
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace

from tabletop_ar.live.frame_processor import FrameProcessor
from tabletop_ar.problems import NotYet, Problem
from tabletop_ar.table.fixes import Fix
from tabletop_ar.vision.frames import DamagedFrame, Frame
from tabletop_ar.vision.sources.ahead import read_ahead
from tabletop_ar.vision.sources.feed import Feed
from tabletop_ar.vision.sources.source import Source
from tabletop_ar.vision.tracking.tracker import CHECK_SECONDS

# A photo is looked at this many times, a second apart: to settle, to turn a mirror back, and to read.
_STILL_LOOKS = 4
_POLL_SECONDS = 0.1


def follow(
    processor: FrameProcessor, source: Source, warn: Callable[[str], None] = lambda text: None
) -> Iterator[tuple[Frame, list[Fix]]]:
    """Track a source, yielding each frame once what it showed is in the game.

    Each warning is given once, when it arises.
    """
    last = None
    said: tuple[str, ...] = ()
    with contextlib.closing(
        _newest(source, warn) if source.live else read_ahead(source, CHECK_SECONDS)
    ) as frames:
        for frame in _holding_last_frame(frames, lambda: processor.report.registration is None):
            with contextlib.suppress(DamagedFrame):
                yield frame, processor.step(frame)
            processor.guide(source, frame)
            # A file that never registers ends with those warnings as its error.
            report = processor.report
            current = (*source.warnings, *(report.warnings if source.live or report.registration else ()))
            for text in current:
                if text not in said:
                    warn(text)
            said, last = current, frame
    for text in source.warnings:
        if text not in said:
            warn(text)
    if last is None:
        raise Problem(f"{source.name}: none of its frames can be read. Copy it from the camera again.")
    if processor.report.registration is None:
        raise Problem(*(f"{source.name}: {text}" for text in processor.report.warnings))


def _holding_last_frame(frames: Iterator[Frame], unread: Callable[[], bool]) -> Iterator[Frame]:
    """The frames, then the last again if it is `unread`, as a photo or a very short video is."""
    frame = None
    for frame in frames:
        yield frame
    if frame and unread():
        for second in range(1, _STILL_LOOKS + 1):
            yield replace(frame, time=frame.time + second)


def _newest(source: Source, warn: Callable[[str], None]) -> Generator[Frame, None, None]:
    """A live source's frames, skipping any that arrive while the last is being tracked."""
    feed, last, failing = Feed(source), None, False
    feed.start()
    try:
        while True:
            frame = feed.frame_after(last, _POLL_SECONDS)
            if (problem := feed.problem) and feed.newest is None and not isinstance(problem, NotYet):
                raise problem
            if (health := feed.health).failing != failing:
                failing = health.failing
                warn(health.text if failing else f"{source.name} is back.")
            if frame:
                last = frame
                yield frame
    finally:
        feed.close()
