"""The `demo` command: play the bundled game, or open a sample."""

from pathlib import Path
from typing import Annotated

import typer

# The ambush has just been sprung, and no hand is over the table.
_BEST_MOMENT = 47.8


def command(
    name: Annotated[
        str,
        typer.Argument(metavar="[NAME]", help="A sample, named after its rule system.", show_default=False),
    ] = "demo",
    out: Annotated[
        Path | None, typer.Option(metavar="OUT.png", help="Save the overlay here and open no window.")
    ] = None,
) -> None:
    """Play the bundled game, or open a sample. With no screen, save its overlay as a PNG."""
    from tabletop_ar.gui.app import has_screen
    from tabletop_ar.gui.launch import open_window
    from tabletop_ar.live.opening import open_sample, sample_file

    path = sample_file(name)
    if out is None and has_screen():
        open_window(lambda _usual_camera: open_sample(name))
        return
    picture = out or Path(f"tabletop-ar-{path.stem}.png")
    _save_overlay(path, picture)
    reason = "The overlay is" if out else "There is no screen for the window, so the overlay is"
    print(f"{reason} saved as {picture.absolute()}")


def _save_overlay(sample: Path, out: Path) -> None:
    from tabletop_ar.game.session import Session
    from tabletop_ar.game.views.view import View
    from tabletop_ar.live.demo import play_demo
    from tabletop_ar.live.opening import DEMO
    from tabletop_ar.overlay.picture import overlay_picture
    from tabletop_ar.scenario.files.reading import read_scenario
    from tabletop_ar.vision.pictures import write_picture

    with Session.start(read_scenario(sample)) as session:
        picture, registration = play_demo(session, _BEST_MOMENT) if sample.stem == DEMO else (None, None)
        write_picture(out, overlay_picture(View(session.position), picture, registration))
