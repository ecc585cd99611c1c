"""Every frame of a file in order, read and decoded ahead of the tracker on other threads."""

import contextlib
import math
import os
import threading
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from queue import SimpleQueue

from tabletop_ar.vision.frames import DamagedFrame, Frame, JpegPicture
from tabletop_ar.vision.sources.source import Source

# Enough to keep a core busy through a whole-table search, and small beside the memory allowed.
AHEAD_BYTES = 96 * 2**20
_MOST_THREADS = 4
# Nobody waits for a file's moves as they happen, so about fifteen looks a second are plenty.
_LEAST_GAP_SECONDS = 0.055


def read_ahead(source: Source, in_full_every: float) -> Generator[Frame, None, None]:
    """Yield a file's frames. Some are marked as spare, and the others' thumbnails are already decoded.

    So is the full grey picture of the first of those in each period of `in_full_every` seconds.
    """
    ready: SimpleQueue[Future[Frame] | None] = SimpleQueue()
    room, closing = threading.Semaphore(0), threading.Event()
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS), "decode")
    reader = ThreadPoolExecutor(1, "read")

    def read() -> None:
        period, looked_at = 0.0, -math.inf
        with contextlib.closing(source.frames()) as frames:
            for count, frame in enumerate(frames):
                if count == 0:
                    room.release(max(AHEAD_BYTES // _bytes_held(frame), 2))
                # The timeout lets this thread end even if the program exits without closing us.
                while not room.acquire(timeout=0.1) and threading.main_thread().is_alive():
                    pass
                if closing.is_set() or not threading.main_thread().is_alive():
                    return
                if frame.time - looked_at < _LEAST_GAP_SECONDS:
                    spare: Future[Frame] = Future()
                    spare.set_result(replace(frame, spare=True))
                    ready.put(spare)
                    continue
                before, period, looked_at = period, frame.time // in_full_every, frame.time
                ready.put(pool.submit(_decoded, frame, in_full=period != before))

    reading = reader.submit(read)
    reading.add_done_callback(lambda _: ready.put(None))
    try:
        while decoding := ready.get():
            room.release()
            with contextlib.suppress(DamagedFrame):
                yield decoding.result()
        reading.result()
    finally:
        closing.set()
        room.release()
        reader.shutdown()
        pool.shutdown(cancel_futures=True)


def _decoded(frame: Frame, in_full: bool) -> Frame:
    frame.picture.thumbnail()
    if in_full:
        frame.picture.grey()
    return frame


def _bytes_held(frame: Frame) -> int:
    """The memory that a waiting frame takes, with a JPEG's share of the frames decoded in full."""
    picture, pixels = frame.picture, frame.picture.size[0] * frame.picture.size[1]
    return len(picture.data) + pixels // 10 if isinstance(picture, JpegPicture) else 3 * pixels
