"""Every frame of a file in order, decoded ahead of the reader on other threads."""

import contextlib
import os
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor

from tabletop_ar.vision.frames import DamagedFrame, Frame, JpegPicture
from tabletop_ar.vision.sources.source import Source

# Enough to keep a core busy through a whole-table search, and small beside the memory allowed.
AHEAD_BYTES = 128 * 2**20
AHEAD_FRAMES = 256
_MOST_THREADS = 4


def read_ahead(source: Source) -> Generator[Frame, None, None]:
    waiting: deque[Future[Frame]] = deque()
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS), "decode")
    try:
        with contextlib.closing(source.frames()) as frames:
            for frame in frames:
                waiting.append(pool.submit(_decoded, frame))
                if len(waiting) >= min(AHEAD_BYTES // _weight(frame), AHEAD_FRAMES):
                    with contextlib.suppress(DamagedFrame):
                        yield waiting.popleft().result()
        while waiting:
            with contextlib.suppress(DamagedFrame):
                yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _decoded(frame: Frame) -> Frame:
    _ = frame.picture.thumbnail
    return frame


def _weight(frame: Frame) -> int:
    picture = frame.picture
    return len(picture.data) if isinstance(picture, JpegPicture) else 3 * picture.size[0] * picture.size[1]
