"""Arguments that several commands take."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tabletop_ar.scenario.model import Scenario

ScenarioFile = Annotated[Path, typer.Argument(metavar="SCENARIO", help="A scenario file (TOML).")]
GameFolder = Annotated[Path, typer.Argument(metavar="GAME", help="A recorded game's folder.")]
LensFile = Annotated[Path | None, typer.Option("--lens", metavar="F", help="A lens profile.")]
LensFiles = Annotated[
    list[Path] | None, typer.Option("--lens", metavar="F", help="A lens profile. Repeat it for each camera.")
]
SideName = Annotated[str | None, typer.Option("--side", metavar="NAME", help="Only what this side knows.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
ListenOn = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Listen for phones here only, not on every network.")
]
InCentimetres = Annotated[bool, typer.Option("--cm", help="Word lengths in centimetres.")]


def open_scenario(path: Path) -> "Scenario":
    """Read the SCENARIO argument, and print its warnings on standard error."""
    from tabletop_ar.scenario.files.reading import read_scenario_file

    file = read_scenario_file(path)
    for warning in file.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    return file.scenario
