"""Getting a game ready for the window: its record started or reopened, and its camera chosen."""

import re
from dataclasses import dataclass
from pathlib import Path

from tabletop_ar.game.record.folder import is_record, new_record_folder
from tabletop_ar.game.record.recent import remember
from tabletop_ar.live.demo import SAMPLES
from tabletop_ar.live.host.host import Host
from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.rules.fields import plain_word
from tabletop_ar.scenario.files.reading import read_scenario, read_scenario_file
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.vision.lens.files import read_lens
from tabletop_ar.vision.lens.model import Lens
from tabletop_ar.vision.sources.cameras import find_camera
from tabletop_ar.vision.sources.source import find_source
from tabletop_ar.vision.sources.webcam import WebcamSource

DEMO = "demo"
# Cameras take a password before an @, or as a parameter such as `pwd=`.
_SECRETS = re.compile(r"(?<=://)[^?]*@|(?:pass\w*|pwd?|pas|token|key|secret|auth\w*)=[^&]*&?", re.IGNORECASE)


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


def check_game(path: Path, source: str | None, lens: Path | None) -> None:
    """Name the mistakes in what was typed, before a window is opened or a record made."""
    if not (path.is_dir() or is_record(path)):
        read_scenario(path)
    if lens:
        read_lens(lens)
    if source and isinstance(find_source(source), WebcamSource):
        find_camera(source)


def open_game(
    path: Path,
    source: str | None = None,
    lens: Path | None = None,
    record: Path | None = None,
    usual_camera: str = "",
) -> Opening:
    """Start a game from a scenario, or resume one from its record."""
    profile = read_lens(lens) if lens else None
    warnings: tuple[str, ...] = ()
    if path.is_dir() or is_record(path):
        if record:
            raise Problem(f"{path}: a recorded game goes on in its own folder. Leave out --record.")
        host, scenario_path = Host.resume(path), None
    else:
        file = read_scenario_file(path)
        scenario, warnings = file.scenario, file.warnings
        host, scenario_path = (
            Host.start(scenario, record or new_record_folder(scenario.name), ambushes_wait=True),
            path,
        )
        remember(path)
    remember(host.folder or path)
    source = source or _camera_for(host.position.scenario, usual_camera)
    return Opening(
        _judged(host), source, profile, scenario_path is None, scenario_path, scenario_warnings=warnings
    )


def open_new_game(scenario: Scenario, usual_camera: str = "") -> Opening:
    """Start a game that was made in the window."""
    host = Host.start(scenario, new_record_folder(scenario.name), ambushes_wait=True)
    return Opening(_judged(host), _camera_for(scenario, usual_camera))


def open_sample(name: str = DEMO) -> Opening:
    """Start the demo, or one of the sample scenarios."""
    path = sample_file(name)
    scenario = read_scenario(path)
    host = _judged(Host.start(scenario, new_record_folder(scenario.name), ambushes_wait=True))
    if path.stem == DEMO:
        return Opening(host, demo=True)
    return Opening(host, scenario.camera.source, scenario_path=path)


def sample_file(name: str) -> Path:
    samples = {path.stem: path for path in sorted(SAMPLES.glob("*.toml")) if "." not in path.stem}
    if (path := samples.get(plain_word(name))) is None:
        raise Problem(f'There is no sample "{name}". {suggestion(name, samples)}')
    return path


def is_camera(source: str) -> bool:
    """Whether a source is live, and so worth remembering. A photo or a video belongs to its own game."""
    try:
        return find_source(source).live
    except Problem:
        return False


def without_password(source: str) -> str:
    return _SECRETS.sub("", source).rstrip("?&") if "://" in source else source


def _camera_for(scenario: Scenario, usual: str) -> str:
    """The scenario's own camera, or else the usual one if it could be of use.

    No webcam is switched on unasked with nothing to find the table by, or no unit to follow.
    """
    findable = scenario.anchors or scenario.camera.corners
    by_hand = scenario.units and not any(unit.mount or unit.follow for unit in scenario.units)
    return scenario.camera.source or (usual if findable and not by_hand else "")


def _judged(host: Host) -> Host:
    host.position.verdict_table  # noqa: B018 - worked out here, so that the window's thread need not
    return host
