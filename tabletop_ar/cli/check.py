"""The `check` command: judge the set-up from one picture by each camera."""

import itertools
import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tabletop_ar.cli.options import AsJson, InCentimetres, LensFiles, ListenOn, ScenarioFile, open_scenario
from tabletop_ar.problems import Problem
from tabletop_ar.table.lengths import LengthUnit, parse_length

if TYPE_CHECKING:
    from tabletop_ar.vision.check.report import SetupCheck
    from tabletop_ar.vision.check.tape import Tape

_STYLES = {"good": "blue", "warning": "bold yellow", "fault": "bold red"}


def command(
    scenario: ScenarioFile,
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...", help="A photo, video or camera for each camera; by default the scenario's."
        ),
    ] = None,
    lens: LensFiles = None,
    heat_map: Annotated[
        Path | None, typer.Option(metavar="OUT.png", help="Save the pixels per tag across the table.")
    ] = None,
    tape: Annotated[
        tuple[str, str, str] | None,
        typer.Option(
            metavar="FROM TO LENGTH",
            help="A length measured by tape. Each end is a tag's number, a piece's name or a pixel U,V.",
        ),
    ] = None,
    host: ListenOn = None,
    as_json: AsJson = False,
    cm: InCentimetres = False,
) -> None:
    """Check the anchors, focus, light and tags, and say what to put right."""
    from tabletop_ar.cli.phones import invite_phones
    from tabletop_ar.live.setup_check import CameraToCheck, check_cameras
    from tabletop_ar.scenario.cameras import MOST_IN_USE, camera_at, layout_for, one_for_each_camera
    from tabletop_ar.vision.lens.profiles import lens_for
    from tabletop_ar.vision.pictures import write_picture
    from tabletop_ar.vision.sources.one_picture import one_picture
    from tabletop_ar.vision.sources.source import find_source

    unit: LengthUnit = "cm" if cm else "in"
    game, measured = open_scenario(scenario), _tape(tape, unit) if tape else None
    listed = itertools.takewhile(bool, (camera.source for camera in game.cameras[:MOST_IN_USE]))
    if not (sources := sources or list(listed)):
        raise Problem(f"{scenario}: names no camera. Give a camera or a photo after the scenario.")
    cameras, pictures = [find_source(words) for words in sources], {}
    invite_phones(cameras, host, as_json=False)
    for number, (words, lens_file) in enumerate(one_for_each_camera(game, sources, lens or ())):
        picture = one_picture(cameras[number])
        size, named = (picture.shape[1], picture.shape[0]), lens_file or camera_at(game, number).lens
        pictures[number] = CameraToCheck(picture, layout_for(game, number), lens_for(words, size, named))
    check = check_cameras(pictures, game.tag_size, unit)
    if measured:
        check = check.with_tape(measured, game.layout, unit)
    if heat_map:
        write_picture(heat_map, check.picture)
    if as_json:
        print(json.dumps(check.as_json()))
    else:
        _print(check)
    for camera, own in zip(cameras, check.cameras or [check], strict=True):
        if own.survey is None:
            raise Problem(f"{camera.name}: {own.findings[0].text} {own.findings[0].remedy}")


def _tape(typed: tuple[str, str, str], unit: LengthUnit) -> "Tape":
    from tabletop_ar.vision.check.tape import Tape, tape_end

    if (length := parse_length(typed[2], unit)) <= 0:
        raise Problem(f'--tape: "{typed[2]}" is not above zero. Give the length that the tape shows.')
    return Tape(length, (tape_end(typed[0]), tape_end(typed[1])))


def _print(check: "SetupCheck") -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, show_header=False, pad_edge=False)
    for finding in check.findings:
        words = Text(finding.text)
        if finding.remedy:
            words.append(f"\n{finding.remedy}", "bold")
        table.add_row(Text(finding.level, _STYLES[finding.level]), finding.topic, words)
    Console().print(table, Text(f"\n{check.verdict}", "bold"))
