"""The `report` command: a recorded game as a web page, a film or a spreadsheet."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tabletop_ar.cli.options import GameFolder, InCentimetres, SideName
from tabletop_ar.problems import Problem

_OUT = "FILE.html for the report, FILE.mp4 for a time-lapse, FILE.csv for positions and sightings."
_BRIEFING = "Write that side's briefing and map, as FILE.html, in place of the report."


def command(
    game: GameFolder,
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help=_OUT)],
    side: SideName = None,
    briefing: Annotated[bool, typer.Option("--briefing", help=_BRIEFING)] = False,
    cm: InCentimetres = False,
) -> None:
    """Write the battle report, a time-lapse or a spreadsheet of a recorded game."""
    from rich.console import Console
    from rich.progress import Progress

    from tabletop_ar.documents.exports import BRIEFING, export_for
    from tabletop_ar.game.record.history import History

    if briefing and out.suffix.lower() not in BRIEFING.suffixes:
        raise Problem(f"{out}: a briefing is a web page. End its name with .html.")
    export, history = BRIEFING if briefing else export_for(out), History.open(game)
    for damage in history.damage:
        print(damage, file=sys.stderr)
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(f"{export.title} (Ctrl+C cancels)", total=1)
        export.write(
            history, out, side, "cm" if cm else "in", lambda share: bar.update(task, completed=share)
        )
    print(f"{export.title} saved as {out}")
