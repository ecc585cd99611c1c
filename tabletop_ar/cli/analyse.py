"""The `analyse` command: print one position and its rulings, from a scenario and any photos."""

import contextlib
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tabletop_ar.cli.long_json import print_json
from tabletop_ar.cli.options import AsJson, InCentimetres, LensFiles, ScenarioFile, SideName
from tabletop_ar.problems import Problem
from tabletop_ar.table.lengths import LengthUnit

if TYPE_CHECKING:
    from tabletop_ar.game.views.view import View
    from tabletop_ar.live.still import Still


def command(
    scenario: ScenarioFile,
    photos: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PHOTO]...", help="One for each camera. None if all is placed by hand."),
    ] = None,
    lens: LensFiles = None,
    side: SideName = None,
    point: Annotated[
        list[str] | None, typer.Option(metavar="U,V", help="A pixel of the first photo to find on the table.")
    ] = None,
    overlay: Annotated[Path | None, typer.Option(metavar="OUT.png", help="Save the overlay.")] = None,
    as_json: AsJson = False,
    cm: InCentimetres = False,
) -> None:
    """Find the pieces in a photo from each camera, and rule on who spots whom."""
    from tabletop_ar.game.views.view import View
    from tabletop_ar.live.still import still_of
    from tabletop_ar.scenario.files.reading import read_scenario_file

    pixels = [_pixel(text) for text in point or ()]
    if overlay:
        _check_overlay(overlay, photos or [])
    unit: LengthUnit = "cm" if cm else "in"
    file = read_scenario_file(scenario)
    still = still_of(file.scenario, photos or (), lens or (), unit, file.warnings)
    view = View(still.position, side, unit)
    if overlay:
        _save_overlay(overlay, still, view)
    if as_json:
        print_json(still.as_json(view, pixels, streamed=True))
        return

    from tabletop_ar.cli.position_table import print_position

    points = [still.surface_point(pixel) for pixel in pixels]
    print_position(view)
    for (u, v), (x, y) in zip(pixels, points, strict=True):
        print(f"Pixel {u:g},{v:g} is at {view.situation.length(x, 2)}, {view.situation.length(y, 2)}.")
    for warning in still.warnings(view):
        print(f"Warning: {warning}", file=sys.stderr)


def _pixel(text: str) -> tuple[float, float]:
    try:
        u, v = map(float, text.split(","))
    except ValueError:
        u = v = math.nan
    if not math.isfinite(u + v):
        raise Problem(f'--point: "{text}" is not a pixel. Write it as across,down, such as 960,540.')
    return (u, v)


def _check_overlay(path: Path, photos: list[Path]) -> None:
    """A slip of the keys must not overwrite the scenario or the photo."""
    if path.suffix.casefold() not in (".png", ".jpg", ".jpeg"):
        raise Problem(f"{path}: the overlay is a picture. End its name with .png or .jpg.")
    with contextlib.suppress(OSError):
        if any(map(path.samefile, photos)):
            raise Problem(f"{path}: this is the photo itself. Give the overlay another name.")


def _save_overlay(path: Path, still: "Still", view: "View") -> None:
    from tabletop_ar.overlay.picture import overlay_picture
    from tabletop_ar.vision.pictures import write_picture

    # A side gets the clean map: the photo could show it a hidden unit.
    if view.side is None and (picture := still.picture()):
        write_picture(path, overlay_picture(view, picture.pixels, picture.registration))
    else:
        write_picture(path, overlay_picture(view))
