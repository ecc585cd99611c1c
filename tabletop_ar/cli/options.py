"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

ScenarioFile = Annotated[Path, typer.Argument(metavar="SCENARIO", help="A scenario file (TOML).")]
GameFolder = Annotated[Path, typer.Argument(metavar="GAME", help="A recorded game's folder.")]
LensFile = Annotated[Path | None, typer.Option("--lens", metavar="F", help="A lens profile.")]
SideName = Annotated[str | None, typer.Option("--side", metavar="NAME", help="Only what this side knows.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
InCentimetres = Annotated[bool, typer.Option("--cm", help="Word lengths in centimetres.")]
