"""A stand-in for a Logitech C920 under DirectShow, as seen through OpenCV and through PyAV.

Its behaviour is taken from OpenCV's cap_dshow.cpp, opencv#19458 and #5516, and FFmpeg's dshow.c. It has
never been compared with a real camera. Time is simulated, so nothing waits.
"""

import errno
import itertools
from collections import defaultdict
from functools import lru_cache
from types import SimpleNamespace

import av
import cv2
import numpy as np
from av.container import Flags

from tabletop_ar.vision.sources import cameras
from tabletop_ar.vision.sources.webcam import capture, raw_jpeg, source
from tests.vision.stream_server import jpeg

NAME = "HD Pro Webcam C920"
MODES = {
    "YUY2": {(640, 480): 30, (1280, 720): 10, (1920, 1080): 5, (2304, 1296): 2, (2304, 1536): 2},
    "MJPG": {(640, 480): 30, (1280, 720): 30, (1920, 1080): 30},
}
GREY = 120
"""The mean level of a picture that is rightly exposed."""
RUBBISH = 7
"""The level of the uninitialised memory that `read` returns in a stall."""
EXPOSURE, FOCUS = cv2.CAP_PROP_EXPOSURE, cv2.CAP_PROP_FOCUS
_SWITCHES = {cv2.CAP_PROP_AUTO_EXPOSURE: EXPOSURE, cv2.CAP_PROP_AUTOFOCUS: FOCUS}


class C920:
    """The camera itself, which keeps its settings from one opening to the next."""

    def __init__(self, monkeypatch, backend=cv2.CAP_DSHOW, names=((0, NAME),)):
        self.backend, self.modes, self.now = backend, MODES, 0.0
        self.right = {EXPOSURE: -5, FOCUS: 0}
        """What this table needs. On automatic the camera reports its defaults, -5 and 0, regardless."""
        self.reported = {EXPOSURE: -5, FOCUS: 0}
        self.manual, self.refuses = set(), set()
        self.busy = self.stalled = self.without_ffmpeg = False
        self.most_rate, self.most_pixels = 30, np.inf
        self.users = self.most_users = self.restarts = 0
        self.after_ffmpeg_opens = lambda: None
        self._serial = itertools.count()
        clock = SimpleNamespace(monotonic=lambda: self.now, sleep=self.wait)
        found = [SimpleNamespace(index=index, name=name) for index, name in names]
        monkeypatch.setattr(cameras, "enumerate_cameras", lambda backend: found)
        monkeypatch.setattr(cv2, "VideoCapture", lambda index, backend: _OpenCV(self, index))
        monkeypatch.setattr(av, "open", lambda name, mode, format, options: _FFmpeg(self, name, options))
        monkeypatch.setattr(capture, "time", clock)
        monkeypatch.setattr(raw_jpeg, "time", clock)
        monkeypatch.setattr(source, "BACKEND", backend)
        monkeypatch.setattr(source, "_fast_sizes", {})
        monkeypatch.setattr(source, "_without_raw_jpeg", set())

    def wait(self, seconds):
        self.now += seconds

    def take(self):
        self.users += 1
        self.most_users = max(self.most_users, self.users)

    def expose(self, format, size, as_jpeg):
        self.wait(1 / min(self.modes[format][size], self.most_rate))
        error = {key: (self.reported[key] - self.right[key]) * (key in self.manual) for key in self.right}
        pixels, data = _picture(size, error[EXPOSURE], error[FOCUS])
        return data[:2] + b"\xff\xfe\x00\x0c%010d" % next(self._serial) + data[2:] if as_jpeg else pixels


@lru_cache(maxsize=8)
def _picture(size, stops, defocus):
    squares = np.random.default_rng(0).integers(GREY - 60, GREY + 61, (size[1] // 8, size[0] // 8), np.uint8)
    grey = cv2.resize(cv2.convertScaleAbs(squares, alpha=2 ** (stops / 2.2)), size, interpolation=0)
    pixels = cv2.cvtColor(cv2.blur(grey, (7, 7)) if defocus else grey, cv2.COLOR_GRAY2BGR)
    return pixels, jpeg(pixels)


class _OpenCV:
    """cv2.VideoCapture. With another backend than DirectShow, it keeps a format that was asked for."""

    def __init__(self, camera, index):
        self.camera, camera.index, self.open = camera, index, not camera.busy
        self.format, self.size, self.asked, self.raw = "YUY2", (640, 480), {}, False
        if self.open:
            camera.take()

    def isOpened(self):
        return self.open

    def release(self):
        self.camera.users -= self.open
        self.open = False

    def get(self, key):
        if key == cv2.CAP_PROP_FOURCC:
            return 0 if self.camera.backend == cv2.CAP_AVFOUNDATION else cv2.VideoWriter.fourcc(*self.format)
        return self.camera.reported[key]

    def set(self, key, value):
        camera = self.camera
        if key in camera.refuses:
            return False
        kept = {cv2.CAP_DSHOW: None, cv2.CAP_AVFOUNDATION: "MJPG"}.get(camera.backend, self.format)
        if key in _SWITCHES:
            linux = camera.backend == cv2.CAP_V4L2 and key == cv2.CAP_PROP_AUTO_EXPOSURE
            (camera.manual.discard if value == (3 if linux else 1) else camera.manual.add)(_SWITCHES[key])
        elif key in camera.reported:
            camera.reported[key] = value
        elif key == cv2.CAP_PROP_CONVERT_RGB:
            self.raw = not value and camera.backend == cv2.CAP_V4L2
        elif key == cv2.CAP_PROP_FOURCC:
            self._restart(self.size, "MJPG")
        elif key == cv2.CAP_PROP_FPS:
            self._restart(self.size, kept)
        else:
            self.asked[key] = value
            if len(self.asked) == 2:
                self._restart(tuple(self.asked.pop(side) for side in sorted(self.asked)), kept)
        return True

    def _restart(self, size, format):
        """DirectShow takes the nearest size in any format, and only then looks at the format."""
        camera, formats = self.camera, defaultdict(list)
        for name, sizes in camera.modes.items():
            if camera.backend != cv2.CAP_V4L2 or name == format or format not in camera.modes:
                for each in sizes:
                    formats[each].append(name)
        self.size = min(formats, key=lambda each: abs(each[0] - size[0]) + abs(each[1] - size[1]))
        self.format = format if format in formats[self.size] else formats[self.size][0]
        camera.restarts += 1

    def grab(self):
        return True

    def retrieve(self):
        if self.camera.stalled or np.prod(self.size) > self.camera.most_pixels:
            self.camera.wait(1)
            return False, np.full((*self.size[::-1], 3), RUBBISH, np.uint8)
        picture = self.camera.expose(self.format, self.size, self.raw)
        return True, np.frombuffer(picture, np.uint8)[None] if self.raw else picture

    def read(self):
        return True, self.retrieve()[1]


class _FFmpeg:
    """av.open(format="dshow"): the first mode of that size and rate, whatever `vcodec` says."""

    def __init__(self, camera, name, options):
        self.camera, self.flags = camera, 0
        self.size = tuple(map(int, options["video_size"].split("x")))
        fitting = [
            f for f, sizes in camera.modes.items() if sizes.get(self.size, 0) >= int(options["framerate"])
        ]
        if camera.users or camera.without_ffmpeg or name != f"video={NAME}" or not fitting:
            raise av.error.FFmpegError(errno.EIO, "I/O error")
        self.format, camera.device_number = fitting[0], options["video_device_number"]
        codec = SimpleNamespace(name="mjpeg" if self.format == "MJPG" else "rawvideo")
        self.streams = SimpleNamespace(video=[SimpleNamespace(codec_context=codec)])
        camera.take()
        camera.after_ffmpeg_opens()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.camera.users -= 1

    def demux(self):
        if not self.camera.stalled:
            yield self.camera.expose(self.format, self.size, as_jpeg=True)
        assert self.flags & Flags.non_block.value, "this read would never return from a stall"
        raise av.error.BlockingIOError(errno.EAGAIN, "Resource temporarily unavailable")
