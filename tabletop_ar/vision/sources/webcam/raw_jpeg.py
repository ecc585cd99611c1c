"""A webcam's own JPEG data on Windows, read through FFmpeg, since OpenCV there gives only decoded pixels."""

import contextlib
import time
from collections.abc import Generator
from typing import cast

import av
from av.container import Flags, InputContainer

from tabletop_ar.vision.camera.lens import Size
from tabletop_ar.vision.frames import DamagedFrame, JpegPicture
from tabletop_ar.vision.sources.cameras import Webcam
from tabletop_ar.vision.sources.webcam.capture import SILENT_SECONDS, NoPicture

# PyAV cannot ask DirectShow for a codec, but over USB 2 only compressed modes reach these rates.
_RATES = (30, 25, 20, 15)
# FFmpeg's own 3 MB would drop 4K frames.
_BUFFER_BYTES = 16 * 2**20
_POLL_SECONDS = 0.005


def jpeg_pictures(camera: Webcam, size: Size) -> Generator[JpegPicture, None, None]:
    """Open the camera and yield its pictures. Raises `NoPicture` if it gives no JPEG, or stops."""
    try:
        with _open(camera, size) as container:
            if container.streams.video[0].codec_context.name != "mjpeg":
                raise NoPicture(camera.name)
            # A blocking read from DirectShow ignores timeouts, and would never return from a stall.
            container.flags |= cast(int, Flags.non_block.value)
            last = time.monotonic()
            while time.monotonic() - last < SILENT_SECONDS:
                with contextlib.suppress(BlockingIOError, DamagedFrame):
                    for packet in container.demux():
                        yield JpegPicture(bytes(packet))
                        last = time.monotonic()
                time.sleep(_POLL_SECONDS)
    except (av.FFmpegError, OSError, ValueError) as error:
        raise NoPicture(camera.name) from error
    raise NoPicture(camera.name)


def _open(camera: Webcam, size: Size) -> InputContainer:
    options = {
        "video_size": f"{size[0]}x{size[1]}",
        "video_device_number": str(camera.twins_before),
        "rtbufsize": str(_BUFFER_BYTES),
        "analyzeduration": "1",
        "fpsprobesize": "0",
    }
    for rate in _RATES:
        with contextlib.suppress(av.FFmpegError):
            device = f"video={camera.system_name}"
            return av.open(device, "r", format="dshow", options=options | {"framerate": str(rate)})
    raise NoPicture(camera.name)
