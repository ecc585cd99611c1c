"""The bundled game: a video through the real tracker, with the referee's part played from a script."""

import contextlib
import math
import tomllib
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from tabletop_ar.live.cameras.camera_session import CameraSession
from tabletop_ar.live.cameras.frame_processor import FrameProcessor
from tabletop_ar.live.cameras.headless import HeadlessCamera, follow
from tabletop_ar.live.cameras.shared_table import SharedTable
from tabletop_ar.presenters.demo import DemoCaption
from tabletop_ar.problems import Problem
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Frame, Pixels
from tabletop_ar.vision.sources.source import find_source

SAMPLES = Path(__file__).parents[1] / "samples"


@dataclass(frozen=True)
class Cue:
    """One of the referee's actions in the demo."""

    at: float
    """Seconds into the video."""
    action: str
    arguments: dict[str, str] = field(default_factory=dict)


class Script:
    """Takes the demo's actions, and changes its caption. Call it with each frame, once that is tracked."""

    def __init__(self, session: CameraSession) -> None:
        script = tomllib.loads((SAMPLES / "demo.script.toml").read_text("utf-8"))
        self._session = session
        self._cues = deque(sorted((Cue(**cue) for cue in script["cue"]), key=lambda cue: cue.at))
        self._captions = deque(DemoCaption(**caption) for caption in script["caption"])
        self.caption = self._captions.popleft()
        """The one for this moment. It is replaced whole, so any thread may read it."""

    def __call__(self, frame: Frame) -> None:
        while self._captions and self._captions[0].at <= frame.time:
            self.caption = self._captions.popleft()
        while self._cues and self._cues[0].at <= frame.time:
            cue = self._cues.popleft()
            # Whoever watches may take a hand in the game, so that a cue no longer applies.
            with contextlib.suppress(Problem):
                self._session.act(cue.action, cue.arguments)


def play_demo(session: CameraSession, until: float = math.inf) -> tuple[Pixels, Registration]:
    """Play the demo as fast as it goes, to its end or so many seconds in. Returns the picture there."""
    processor, script = FrameProcessor(SharedTable(session)), Script(session)
    source = find_source(session.position.scenario.camera.source)
    for frame, _ in follow([HeadlessCamera(processor, source)]):
        script(frame)
        if frame.time >= until and processor.report.registration:
            break
    assert processor.report.registration
    return frame.picture.colour(), processor.report.registration
