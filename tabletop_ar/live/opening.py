"""Getting a game ready for the window, with its record started or reopened."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from tabletop_ar.game.record.folder import is_record, new_record_folder
from tabletop_ar.game.record.recent import remember
from tabletop_ar.live.demo import SAMPLES
from tabletop_ar.live.host.host import Host
from tabletop_ar.live.usual_camera import camera_for
from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.rules.fields import plain_word
from tabletop_ar.scenario.cameras import MOST_IN_USE
from tabletop_ar.scenario.edits.camera import with_sources
from tabletop_ar.scenario.files.reading import ScenarioFile, read_scenario, read_scenario_file
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.vision.camera.lens import Lens
from tabletop_ar.vision.lens.files import read_lens
from tabletop_ar.vision.sources.addresses import unquoted
from tabletop_ar.vision.sources.cameras import find_camera
from tabletop_ar.vision.sources.source import find_source, phone_number, without_password
from tabletop_ar.vision.sources.webcam.source import WebcamSource

DEMO = "demo"


@dataclass(frozen=True)
class Opening:
    """A game that is ready for its window, and the camera to start."""

    host: Host
    source: str = ""
    lens: Lens | None = None
    resumed: bool = False
    scenario_path: Path | None = None
    demo: bool = False
    """The demo plays its own video, in place of `source`."""
    scenario_warnings: tuple[str, ...] = ()
    """What was guessed, not understood or unlikely in the scenario's file and its rosters."""
    more_sources: tuple[str, ...] = ()
    """For the cameras after the first, in place of the scenario's own."""


@dataclass(frozen=True)
class GameFiles:
    """What has been read from the files named for a game, before any record is made or locked."""

    path: Path
    scenario: ScenarioFile | None
    """None if `path` is a recorded game."""
    lens: Lens | None

    @classmethod
    def read(cls, path: Path, lens: Path | None = None) -> Self:
        recorded = path.is_dir() or is_record(path)
        return cls(path, None if recorded else read_scenario_file(path), read_lens(lens) if lens else None)

    def open(
        self,
        source: str | None = None,
        record: Path | None = None,
        usual_camera: str = "",
        more_sources: Sequence[str] = (),
    ) -> Opening:
        """Start the scenario, or resume the recorded game."""
        if self.scenario:
            # Several cameras, or a phone, are the game's own, and come back when it is resumed.
            own = [source or "", *more_sources] if more_sources or phone_number(source or "") else []
            host = _start(with_sources(self.scenario.scenario, [*map(without_password, own)]), record)
            remember(self.path)
            opening = Opening(host, scenario_path=self.path, scenario_warnings=self.scenario.warnings)
        elif record:
            raise Problem(f"{self.path}: a recorded game goes on in its own folder. Leave out --record.")
        else:
            opening = Opening(host := _judged(Host.resume(self.path)), resumed=True)
        remember(host.folder or self.path)
        source = source or camera_for(host.position.scenario, usual_camera)
        return replace(opening, source=source, lens=self.lens, more_sources=tuple(more_sources))


def check_game(
    path: Path, source: str | None, lens: Path | None, more_sources: Sequence[str] = ()
) -> GameFiles:
    """Read a game's files and look for its camera, to name any mistake before a window is opened."""
    files = GameFiles.read(path, lens)
    if len(more_sources) >= MOST_IN_USE:
        raise Problem(f"{len(more_sources) + 1} cameras were given. Use {MOST_IN_USE} at most.")
    for words in filter(None, (source, *more_sources)):
        if isinstance(find_source(words), WebcamSource):
            find_camera(unquoted(words))
    return files


def open_game(path: Path, source: str | None = None, usual_camera: str = "") -> Opening:
    """Start a game from a scenario, or resume one from its record."""
    return GameFiles.read(path).open(source, usual_camera=usual_camera)


def open_new_game(scenario: Scenario, usual_camera: str = "") -> Opening:
    """Start a game that was made in the window."""
    return Opening(_start(scenario), camera_for(scenario, usual_camera))


def open_sample(name: str = DEMO) -> Opening:
    """Start the demo, or one of the sample scenarios."""
    path = sample_file(name)
    scenario = read_scenario(path)
    if path.stem == DEMO:
        return Opening(_start(scenario), demo=True)
    return Opening(_start(scenario), scenario.camera.source, scenario_path=path)


def sample_file(name: str) -> Path:
    """The file of the sample with this name."""
    samples = {path.stem: path for path in sorted(SAMPLES.glob("*.toml")) if "." not in path.stem}
    if (path := samples.get(plain_word(name))) is None:
        raise Problem(f'There is no sample "{name}". {suggestion(name, samples)}')
    return path


def _start(scenario: Scenario, record: Path | None = None) -> Host:
    return _judged(Host.start(scenario, record or new_record_folder(scenario.name), ambushes_wait=True))


def _judged(host: Host) -> Host:
    host.position.verdict_table  # noqa: B018 - worked out here, so that the window's thread need not
    return host
