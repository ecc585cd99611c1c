"""A game's video: written so that a crash loses a second at most, and read back by time."""

from fractions import Fraction
from pathlib import Path
from typing import cast

import av
import cv2
from av.video.reformatter import VideoReformatter

from tabletop_ar.vision.camera.lens import Size
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.sources.video import upright

RATE = 8
"""Frames a second: enough to follow a hand, and a quarter of a core to encode."""
WIDTH = 1280
# 1.8 megabits a second is 0.81 GB an hour, whatever the picture does.
_CODING = {"preset": "veryfast", "tune": "zerolatency", "crf": "26", "maxrate": "1800k", "bufsize": "1800k"}
# A plain MP4 holds nothing until it is closed; fragments are each complete.
_FRAGMENTED = {"movflags": "frag_keyframe+empty_moov+default_base_moof", "flush_packets": "1"}
_TICK = Fraction(1, 1000)


class VideoWriter:
    """One video file being written. Raises OSError or `av.FFmpegError` if the disk refuses."""

    def __init__(self, path: Path, size: Size) -> None:
        self.size = size
        self._file = av.open(str(path.resolve()), "w", "mp4", options=_FRAGMENTED)
        self._stream = self._file.add_stream("libx264", RATE, _CODING | {"g": str(RATE), "threads": "1"})
        assert isinstance(self._stream, av.VideoStream)
        # The encoder refuses odd sizes.
        codec = self._stream.codec_context
        codec.width, codec.height = self._even = (size[0] // 2 * 2, size[1] // 2 * 2)
        codec.time_base = _TICK
        self._latest = -1

    def add(self, pixels: Pixels, seconds: float) -> None:
        """Append a picture, to be shown so many seconds into the video."""
        planes = cv2.cvtColor(pixels[: self._even[1], : self._even[0]], cv2.COLOR_BGR2YUV_I420)
        frame = av.VideoFrame.from_ndarray(cast(Pixels, planes), format="yuv420p")
        frame.pts = self._latest = max(round(seconds / _TICK), self._latest + 1)
        frame.time_base = _TICK
        self._encode(frame)

    def close(self) -> None:
        try:
            self._encode(None)
        finally:
            self._file.close()

    def _encode(self, frame: av.VideoFrame | None) -> None:
        assert isinstance(self._stream, av.VideoStream)
        self._file.mux(self._stream.encode(frame))


def picture_at(path: Path, seconds: float, patience: float = 2.0) -> Pixels | None:
    """Read the frame shown so many seconds into a video; None if it has none within `patience` seconds.

    The file may still be being written, or have been cut off by a crash.
    """
    shown, shown_at = None, 0.0
    try:
        with av.open(str(path.resolve()), format="mp4") as container:
            container.seek(max(int(seconds * av.time_base), 0))
            for frame in container.decode(video=0):
                at = frame.time or 0.0
                if shown is not None and at > seconds:
                    break
                shown, shown_at = frame, at
    except (av.FFmpegError, OSError, IndexError):
        pass  # what was read before the damage still counts
    return upright(shown, VideoReformatter()) if shown and abs(seconds - shown_at) <= patience else None
