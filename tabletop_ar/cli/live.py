"""The `live` command: open the referee's window."""

from pathlib import Path
from typing import Annotated

import typer

from tabletop_ar.cli.options import LensFile


def command(
    scenario: Annotated[
        Path,
        typer.Argument(metavar="SCENARIO", help="A scenario file, or a recorded game's folder to resume."),
    ],
    source: Annotated[
        list[str] | None,
        typer.Option(
            metavar="S",
            help="A camera's name or index, `phone`, a stream, video or photo. Repeat it for each camera.",
        ),
    ] = None,
    lens: LensFile = None,
    record: Annotated[
        Path | None, typer.Option(metavar="GAME", help="Record in this new folder, not in your data folder.")
    ] = None,
) -> None:
    """Open the referee's window on a camera, stream, video or photo. The game is recorded."""
    from tabletop_ar.gui.launch import open_window
    from tabletop_ar.live.opening import check_game

    first, *more = source or [""]
    files = check_game(scenario, first, lens, more)
    open_window(lambda usual_camera: files.open(first, record, usual_camera, more))
