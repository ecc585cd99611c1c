"""Video files and network streams, both read by FFmpeg."""

import contextlib
import sys
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import cast

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import ColorRange, VideoReformatter

from tabletop_ar.problems import Problem
from tabletop_ar.vision.frames import DamagedFrame, Frame, JpegPicture, Picture, Pixels, VideoPicture
from tabletop_ar.vision.sources.addresses import addresses_to_try, is_private, without_password

# Seconds to open a stream, then to wait for each frame. Left to itself FFmpeg waits for half a minute.
STREAM_TIMEOUTS = (5.0, 3.0)
STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "tcp", "udp")
# Studying a stream's first seconds, as FFmpeg would, leaves them queued ahead of the newest frame.
# A camera is on the local network, so its picture has no business going through a proxy.
_STREAM_OPTIONS = {"analyzeduration": "1", "fpsprobesize": "0", "rtsp_transport": "tcp", "http_proxy": ""}
_USUAL_RATE = 30
# In these, the first plane is 8-bit brightness.
_LUMA_FIRST = ("yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p", "nv12")
# The bit rate is averaged over this many frames, which takes in a keyframe or two.
_RECENT_FRAMES = 120


class VideoFile:
    """A video file as a source. Damaged frames are passed over, with a warning."""

    live = False

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.name
        self.warnings: tuple[str, ...] = ()

    def frames(self) -> Generator[Frame, None, None]:
        count, start, latest = 0, None, 0.0
        try:
            with av.open(str(self.path.resolve())) as container:
                for stamp, picture in _pictures(container, self.name):
                    stamp = count / _USUAL_RATE if stamp is None else stamp
                    start = stamp if start is None else start
                    latest = max(latest, stamp - start)
                    if picture:
                        yield Frame(count, latest, picture)
                    else:
                        self.warnings = (f"{self.name} has damaged frames, which were passed over.",)
                    count += 1
        except (av.FFmpegError, OSError) as error:
            if not count:
                raise Problem(
                    f"{self.path}: cannot be read as a video ({error.strerror}). "
                    "Copy it from the camera again, or save it as MP4."
                ) from error
            self.warnings = (f"{self.name} is damaged after {latest:.1f} s, so it ends there.",)
        if not count:
            raise Problem(f"{self.path}: holds no frames. Copy it from the camera again.")


class Stream:
    """A camera on the network as a source."""

    live = True
    warnings: tuple[str, ...] = ()

    def __init__(self, address: str) -> None:
        scheme, rest = address.split("://", 1)
        self.address = f"{scheme.lower()}://{rest}"
        self.name = without_password(self.address).partition("?")[0]
        if scheme.lower() not in STREAM_SCHEMES:
            raise Problem(f"{self.name}: is not a stream's address. Most begin with http:// or rtsp://.")

    def frames(self) -> Generator[Frame, None, None]:
        start = time.monotonic()
        try:
            with self._open() as container:
                for index, (_, picture) in enumerate(_pictures(container, self.name)):
                    if picture:
                        yield Frame(index, time.monotonic() - start, picture)
        except (av.FFmpegError, OSError) as error:
            raise self._problem(error) from error

    def _open(self) -> InputContainer:
        options = _STREAM_OPTIONS | ({"tls_verify": "0"} if is_private(self.address) else {})
        *earlier, last = addresses_to_try(self.address)
        for address in earlier:
            # These mean that something answered, but not with video.
            with contextlib.suppress(av.InvalidDataError, EOFError, av.HTTPClientError, av.HTTPError):
                container = av.open(address, "r", options=options, timeout=STREAM_TIMEOUTS)
                if container.streams.video:
                    return container
                container.close()
        return av.open(last, "r", options=options, timeout=STREAM_TIMEOUTS)

    def _problem(self, error: av.FFmpegError | OSError) -> Problem:
        if isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError):
            example = self.name.replace("://", "://NAME:PASSWORD@", 1)
            return Problem(f"{self.name}: needs the right name and password. Give them as {example}")
        cause = "no answer" if isinstance(error, av.ExitError) else error.strerror
        text = (
            f"{self.name}: no picture ({cause}). Check that the camera is on and on this network, "
            "and that this is the address of its video, not of its web page."
        )
        if sys.platform == "darwin":
            text += (
                " In System Settings > Privacy & Security > Local Network, "
                "allow this program, or the terminal that started it."
            )
        return Problem(text)


def upright(frame: av.VideoFrame, converter: VideoReformatter) -> Pixels:
    """A frame's pixels, turned upright: phones store portrait video on its side, with a note of the turn."""
    pixels = converter.reformat(frame, format="bgr24").to_ndarray()
    return cast(Pixels, np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90))))


class _SharedConverter:
    """Turns one video's frames into colour pixels, for whichever thread asks."""

    def __init__(self) -> None:
        self._converter, self._turn = VideoReformatter(), threading.Lock()

    def colour(self, frame: av.VideoFrame) -> Pixels:
        with self._turn:
            return upright(frame, self._converter)


def _video_picture(
    frame: av.VideoFrame, converter: _SharedConverter, bits: float, keyframe: bytes | None
) -> VideoPicture:
    if frame.format.name not in _LUMA_FIRST:
        pixels = converter.colour(frame)
        grey = cast(Pixels, cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY))
        return VideoPicture(grey, True, lambda: pixels, bits, keyframe)
    plane = frame.planes[0]
    luma = np.frombuffer(cast(bytes, plane), np.uint8).reshape(-1, plane.line_size)[
        : frame.height, : frame.width
    ]
    full_range = frame.color_range == ColorRange.JPEG or frame.format.name.startswith("yuvj")
    luma = np.rot90(luma, round(frame.rotation / 90))
    return VideoPicture(luma, full_range, lambda: converter.colour(frame), bits, keyframe)


def _pictures(container: InputContainer, name: str) -> Iterator[tuple[float | None, Picture | None]]:
    """Each frame's time stamp, and its picture unless it is damaged."""
    if not container.streams.video:
        raise Problem(f"{name}: holds no video. Choose a video, a photo or a camera.")
    stream = container.streams.video[0]
    # QuickTime files may carry a turn, which only the decoder reports.
    if stream.codec_context.name == "mjpeg" and "mov" not in container.format.name:
        for packet in container.demux(stream):
            if packet.size:
                stamp = None if packet.pts is None else float(packet.pts * packet.time_base)
                try:
                    yield stamp, JpegPicture(bytes(packet))
                except DamagedFrame:
                    yield stamp, None
        return
    stream.codec_context.thread_type = "AUTO"
    converter, sizes = _SharedConverter(), deque[int](maxlen=_RECENT_FRAMES)
    for packet in container.demux(stream):
        sizes.append(packet.size)
        bits, keyframe = 8 * sum(sizes) / len(sizes), bytes(packet) if packet.is_keyframe else None
        try:
            for frame in packet.decode():
                if isinstance(frame, av.VideoFrame):
                    yield frame.time, _video_picture(frame, converter, bits, keyframe)
        except av.InvalidDataError:
            yield None, None
