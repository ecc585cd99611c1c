"""Every frame of a file in order, read and decoded ahead of the tracker on other threads."""

import contextlib
import os
import threading
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue

from tabletop_ar.vision.frames import DamagedFrame, Frame, JpegPicture
from tabletop_ar.vision.sources.source import Source

# Enough to keep a core busy through a whole-table search, and small beside the memory allowed.
AHEAD_BYTES = 96 * 2**20
_MOST_THREADS = 4


def read_ahead(source: Source, in_full_every: float) -> Generator[Frame, None, None]:
    """Yield a file's frames with their thumbnails already decoded.

    So is the full grey picture of the first frame in each period of `in_full_every` seconds.
    """
    ready: SimpleQueue[Future[Frame] | None] = SimpleQueue()
    room, closing = threading.Semaphore(0), threading.Event()
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS), "decode")
    reader = ThreadPoolExecutor(1, "read")

    def read() -> None:
        period = 0.0
        with contextlib.closing(source.frames()) as frames:
            for count, frame in enumerate(frames):
                if count == 0:
                    room.release(max(AHEAD_BYTES // _bytes_held(frame), 2))
                # The timeout lets this thread end even if the program exits without closing us.
                while not room.acquire(timeout=0.1) and threading.main_thread().is_alive():
                    pass
                if closing.is_set() or not threading.main_thread().is_alive():
                    return
                before, period = period, frame.time // in_full_every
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
