import sys
from pathlib import Path
from typing import Annotated

import typer

from tabletop_ar.cli.options import GameFolder, InCentimetres, SideName

_OUT = "FILE.html for the report, FILE.mp4 for a time-lapse, FILE.csv for positions and sightings."


def command(
    game: GameFolder,
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help=_OUT)],
    side: SideName = None,
    cm: InCentimetres = False,
) -> None:
    """Write the battle report, a time-lapse or a spreadsheet of a recorded game."""
    from rich.console import Console
    from rich.progress import Progress

    from tabletop_ar.documents.exports import export_for
    from tabletop_ar.game.record.history import History

    export, history = export_for(out), History.open(game)
    for damage in history.damage:
        print(damage, file=sys.stderr)
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(f"{export.title} (Ctrl+C cancels)", total=1)
        export.write(
            history, out, side, "cm" if cm else "in", lambda share: bar.update(task, completed=share)
        )
    print(f"{export.title} saved as {out}")
