"""A webcam as a source: in its largest fast mode, with focus and exposure locked where that does no harm."""

import contextlib
import itertools
import time
from collections import deque
from collections.abc import Generator, Iterator

import cv2

from tabletop_ar.problems import Problem
from tabletop_ar.vision.camera.lens import Size
from tabletop_ar.vision.frames import Frame, JpegPicture, Picture
from tabletop_ar.vision.sources.cameras import BACKEND, Webcam, WebcamChoice, find_camera
from tabletop_ar.vision.sources.webcam.capture import Capture, NoPicture
from tabletop_ar.vision.sources.webcam.exclusive import exclusive_use
from tabletop_ar.vision.sources.webcam.locks import Quality, lock_controls, quality_after
from tabletop_ar.vision.sources.webcam.modes import FAST_RATE, Mode, choose_mode, try_size
from tabletop_ar.vision.sources.webcam.raw_jpeg import jpeg_pictures

# The camera finds its own focus and exposure for this long before they are locked.
WARM_UP_SECONDS = 3.0
# Enough for an automatic exposure to settle again once FFmpeg has opened the camera.
_RAW_TRIAL_FRAMES = 45
_LOG_LINES = 60

# Each mode tried restarts the camera, so what the chooser's preview learnt is kept for the game.
_fast_sizes: dict[str, Size] = {}
_without_raw_jpeg: set[str] = set()


class WebcamSource:
    """A webcam as a source, found by name each time that it is opened."""

    live = True

    def __init__(self, words: str, preview: bool = False) -> None:
        """A `preview` leaves focus and exposure alone, so it never pauses and is quick to close."""
        self._choice, self._preview = WebcamChoice.parse(words), preview
        self.name = self._choice.name
        self.warnings: tuple[str, ...] = ()
        self.log: deque[str] = deque(maxlen=_LOG_LINES)
        """What was tried and what came of it, for a camera report."""
        self.adjusting = False
        """Pictures are being held back while a lock is tried."""
        self.settled = False
        """The mode and the locks are final."""
        self._left_locked = False

    def frames(self) -> Generator[Frame, None, None]:
        camera = find_camera(self.name)
        # After replugging it may have another index, and its old one may be another camera's.
        self.name, self.settled, start = camera.name, False, time.monotonic()
        with exclusive_use(camera), contextlib.closing(self._pictures(camera)) as pictures:
            for index, picture in enumerate(pictures):
                self.adjusting = False
                yield Frame(index, time.monotonic() - start, picture)

    def _pictures(self, camera: Webcam) -> Generator[Picture, None, None]:
        try:
            # OpenCV alone can set focus and exposure, and FFmpeg alone gives raw JPEG on Windows.
            size, quality = yield from self._through_opencv(camera)
            yield from self._through_ffmpeg(camera, size, quality)
            _without_raw_jpeg.add(camera.name)
            yield from self._through_opencv(camera)
        except NoPicture:
            _fast_sizes.pop(camera.name, None)
            raise
        finally:
            self.adjusting = False
            # Cameras keep their settings, and the next video call should not inherit ours.
            with contextlib.suppress(Problem):
                if self._left_locked and find_camera(camera.name) == camera:
                    with contextlib.closing(Capture(camera, BACKEND)) as capture:
                        capture.unlock()

    def _through_opencv(self, camera: Webcam) -> Generator[Picture, None, tuple[Size, Quality]]:
        """Set the camera up and read it. Returns, leaving it locked, only if FFmpeg should take over."""
        with contextlib.closing(Capture(camera, BACKEND)) as capture:
            self._left_locked = False
            try:
                capture.unlock()
                mode = self._choose_mode(capture)
                yield from capture.pictures_for(WARM_UP_SECONDS)
                automatic = [] if self._preview else self._lock(capture)
                if self._may_give_raw_jpeg(mode):
                    quality = quality_after(capture.pictures_for(0))
                    self._left_locked = len(automatic) < 2
                    return mode.size, quality
                picture = self._settle(capture.read())
                while True:
                    yield picture
                    picture = capture.read()
            finally:
                if not self._left_locked:
                    capture.unlock()

    def _through_ffmpeg(self, camera: Webcam, size: Size, before: Quality) -> Iterator[Picture]:
        """Read raw JPEG. Returns only if that cannot be had, or is worse than the picture was `before`."""
        with contextlib.closing(jpeg_pictures(camera, size)) as pictures:
            try:
                harm = quality_after(itertools.islice(pictures, _RAW_TRIAL_FRAMES)).spoilt_since(before)
            except NoPicture as problem:
                self.log.append(f"Raw JPEG: not given ({problem.__cause__ or 'no such mode'})")
                return
            if harm:
                self.log.append(f"Raw JPEG: given up, as the picture became {harm}")
                return
            yield self._settle(next(pictures))
            yield from pictures

    def _choose_mode(self, capture: Capture) -> Mode:
        wanted, self.warnings = self._choice.size, ()
        if size := wanted or _fast_sizes.get(self.name):
            mode = try_size(capture, size, self.log.append)
        else:
            mode = choose_mode(capture, self.log.append)
            if mode.rate >= FAST_RATE:
                _fast_sizes[self.name] = mode.size
        if wanted and mode.size != wanted:
            self.warnings = (f"{self.name} has no {wanted[0]} × {wanted[1]} mode, so the nearest is used.",)
        return mode

    def _lock(self, capture: Capture) -> list[str]:
        self.adjusting = True
        if automatic := lock_controls(capture, self.log.append):
            self.warnings += (
                f"{self.name}: its {' and '.join(automatic)} could not be locked. If the picture pulses or "
                "blurs when hands come in, turn the automatic setting off in the camera's own program.",
            )
        return automatic

    def _may_give_raw_jpeg(self, mode: Mode) -> bool:
        declined = self._preview or self._choice.decoded or self.name in _without_raw_jpeg
        return BACKEND == cv2.CAP_DSHOW and mode.format == "MJPG" and not declined

    def _settle(self, picture: Picture) -> Picture:
        self.log.append(f"Pictures come {'as raw JPEG' if isinstance(picture, JpegPicture) else 'decoded'}")
        self.settled = True
        return picture
