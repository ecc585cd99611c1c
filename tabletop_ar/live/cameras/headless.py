"""Tracks sources with no window: every frame of files as fast as they go, or cameras until stopped."""

import contextlib
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from tabletop_ar.live.awake import StayAwake
from tabletop_ar.live.cameras.frame_processor import FrameProcessor
from tabletop_ar.problems import NotYet, Problem
from tabletop_ar.table.fixes import Fix
from tabletop_ar.vision.frames import DamagedFrame, Frame
from tabletop_ar.vision.sources.ahead import read_ahead
from tabletop_ar.vision.sources.feed import Feed
from tabletop_ar.vision.sources.source import Source
from tabletop_ar.vision.tracking.reports import CameraReport
from tabletop_ar.vision.tracking.tracker import CHECK_SECONDS

# A photo is looked at this many times, a second apart: to settle, to turn a mirror back, and to read.
_STILL_LOOKS = 4
_POLL_SECONDS = 0.1
# Frames of different files are of one moment if their times are within this many seconds.
_SAME_MOMENT = 0.005

Warn = Callable[[str], None]


@dataclass(eq=False)
class HeadlessCamera:
    """A source and the processor that tracks it."""

    processor: FrameProcessor
    source: Source
    last: Frame | None = None
    """The frame that was tracked last."""


_Moment = dict[HeadlessCamera, Frame]


def follow(
    cameras: Sequence[HeadlessCamera], warn: Warn = lambda text: None
) -> Iterator[tuple[Frame, list[Fix]]]:
    """Track the cameras of one table, yielding a frame of each moment once what it showed is in the game.

    The frame is that of the first camera to have one then. Each warning is given once, when it arises.
    """
    table, said = cameras[0].processor.table, set[str]()
    live = any(camera.source.live for camera in cameras)
    with (
        contextlib.closing(_newest(cameras, warn) if live else _in_step(cameras)) as moments,
        ThreadPoolExecutor(len(cameras), "tracking") as pool,
    ):
        for moment in moments:
            tracked = (pool.map if len(moment) > 1 else map)(_track, moment.keys(), moment.values())
            reports = {camera: report for camera, report in zip(moment, tracked, strict=True) if report}
            news = table.take(list(reports.values()))
            yield next(iter(moment.values())), news
            for camera in reports:
                with contextlib.suppress(DamagedFrame):
                    camera.processor.record_pictures(moment[camera], moved=bool(news))
            said = _warn_of_new(cameras, said, warn)
    _warn_of_new(cameras, said, warn)
    _check_registered(cameras, warn)


def _track(camera: HeadlessCamera, frame: Frame) -> CameraReport | None:
    camera.last = frame
    try:
        return camera.processor.track(frame)
    except DamagedFrame:
        return None
    finally:
        camera.processor.guide(camera.source, frame)


def _warn_of_new(cameras: Sequence[HeadlessCamera], said: set[str], warn: Warn) -> set[str]:
    current = list(cameras[0].processor.table.fusion.warnings)
    for camera in cameras:
        current += camera.source.warnings
        report, prefix = camera.processor.report, f"{camera.processor.name}: " * (len(cameras) > 1)
        # A file that never registers has its warnings given at the end.
        if camera.source.live or report.registration:
            current += (prefix + text for text in report.warnings)
    for text in current:
        if text not in said:
            warn(text)
    return set(current)


def _check_registered(cameras: Sequence[HeadlessCamera], warn: Warn) -> None:
    """Say why any file never showed the table: as a Problem if none did."""
    lost = [camera for camera in cameras if camera.processor.report.registration is None]
    lines = [f"{camera.source.name}: {text}" for camera in lost for text in camera.processor.report.warnings]
    if len(lost) == len(cameras):
        raise Problem(*lines)
    for line in lines:
        warn(line)


def _in_step(cameras: Sequence[HeadlessCamera]) -> Generator[_Moment, None, None]:
    """Every frame of every file, in the order of their times. A photo stays in view throughout."""
    with contextlib.ExitStack() as stack:
        files = {
            camera: _holding_last_frame(
                stack.enter_context(contextlib.closing(read_ahead(camera.source, CHECK_SECONDS))), camera
            )
            for camera in cameras
        }
        waiting = {camera: next(frames) for camera, frames in files.items()}
        while waiting:
            now = min(frame.time for frame in waiting.values())
            moment = {camera: frame for camera, frame in waiting.items() if frame.time <= now + _SAME_MOMENT}
            yield moment | _photos([camera for camera in cameras if camera not in waiting], now)
            for camera in moment:
                if following := next(files[camera], None):
                    waiting[camera] = following
                else:
                    del waiting[camera]


def _holding_last_frame(frames: Iterator[Frame], camera: HeadlessCamera) -> Iterator[Frame]:
    """The frames, then the last again if it is still unread, as a photo or a very short video is."""
    frame = None
    for frame in frames:
        yield frame
    if frame is None:
        raise Problem(f"{camera.source.name}: none of its frames can be read. Copy it from the camera again.")
    if camera.processor.report.registration is None:
        for second in range(1, _STILL_LOOKS + 1):
            yield replace(frame, time=frame.time + second, spare=False)


def _photos(ended: Sequence[HeadlessCamera], now: float) -> _Moment:
    """The pictures of those cameras that were photos, again, often enough for them to count as watching."""
    return {
        camera: replace(camera.last, time=now)
        for camera in ended
        if camera.last and camera.last.index == 0 and now - camera.last.time >= CHECK_SECONDS
    }


def _newest(cameras: Sequence[HeadlessCamera], warn: Warn) -> Generator[_Moment, None, None]:
    """Live frames, skipping any that arrive while the last are tracked. A file plays at its own pace."""
    arrived = threading.Event()
    feeds = {camera: Feed(camera.source, on_frame=arrived.set) for camera in cameras}
    taken: dict[HeadlessCamera, Frame] = {}
    failing = dict.fromkeys(cameras, False)
    with StayAwake(screen=False), contextlib.ExitStack() as stack:
        for feed in feeds.values():
            feed.start()
            stack.callback(feed.close)
        while True:
            arrived.wait(_POLL_SECONDS)
            arrived.clear()
            moment = {}
            for camera, feed in feeds.items():
                if (problem := feed.problem) and feed.newest is None and not isinstance(problem, NotYet):
                    raise problem
                if (health := feed.health).failing != failing[camera]:
                    failing[camera] = health.failing
                    warn(health.text if health.failing else f"{camera.source.name} is back.")
                if (frame := feed.newest) and frame is not taken.get(camera):
                    moment[camera] = taken[camera] = frame
            if moment:
                now = max(frame.time for frame in moment.values())
                yield moment | _photos([camera for camera in cameras if feeds[camera].ended], now)
