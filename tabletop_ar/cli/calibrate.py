"""The `calibrate` command: a lens profile from photos of a board."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from tabletop_ar.cli.options import AsJson
from tabletop_ar.problems import Problem
from tabletop_ar.table.lengths import parse_length


def command(
    photos: Annotated[
        list[Path], typer.Argument(metavar="PHOTO…", help="Pictures of the board, or a folder.")
    ],
    out: Annotated[Path, typer.Option(metavar="LENS.yml", help="Where to write the profile.")],
    chessboard: Annotated[
        str | None, typer.Option(metavar="9x6", help="A plain chessboard's inner corners, not our ChArUco.")
    ] = None,
    square: Annotated[str, typer.Option(metavar="LENGTH", help="The side of a square.")] = "25mm",
    camera: Annotated[
        str | None, typer.Option(metavar="NAME", help="Also remember the profile for this camera.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make a lens profile from photos of a calibration board. Optional: anchors alone will do."""
    from rich.console import Console
    from rich.progress import track

    from tabletop_ar.vision.lens.board_views import BoardViews
    from tabletop_ar.vision.lens.boards import CalibrationBoard, parse_chessboard
    from tabletop_ar.vision.lens.calibration import calibrate
    from tabletop_ar.vision.lens.files import write_lens
    from tabletop_ar.vision.lens.profiles import remember_lens
    from tabletop_ar.vision.pictures import PICTURE_SUFFIXES, pictures_among, read_picture

    if (suffix := out.suffix.casefold()) in PICTURE_SUFFIXES:
        raise Problem(f"--out: {out} is a picture's name. Give one that ends in .yml.")
    if suffix not in (".yml", ".yaml") and os.path.isfile(out):  # noqa: PTH113 (Path's can raise)
        raise Problem(f"--out: {out} is another kind of file, and would be lost. End the name with .yml.")
    if not 0.01 < (side := parse_length(square)) < 100:
        raise Problem(f'--square: "{square}" is not the side of a square. Give one such as 25mm.')
    board = CalibrationBoard(parse_chessboard(chessboard) if chessboard else None, side)
    paths, console = pictures_among(photos), Console(stderr=True)
    counted = track(
        paths, "Finding the board", console=console, transient=True, disable=not console.is_terminal
    )
    collected, offers = BoardViews.from_photos(board, map(read_picture, counted))
    refusals = [(path, offer.refusal) for path, offer in zip(paths, offers, strict=True)]
    kept = [path for path, refusal in refusals if not refusal]
    left_out = {str(path): refusal for path, refusal in refusals if refusal}
    try:
        result = calibrate(collected)
    except Problem as problem:
        hint = (
            []
            if kept or chessboard
            else ["For a plain chessboard, count its inner corners: --chessboard 9x6."]
        )
        raise Problem(*(f"{path}: {why}." for path, why in left_out.items()), *problem.lines, *hint) from None
    left_out |= {str(kept[index]): "it disagrees with the others" for index in result.strays}
    write_lens(out, result.lens, result.notes)
    if camera:
        remember_lens(camera, result)
    if as_json:
        answer = {
            "quality": result.quality,
            "focal_length": round(result.lens.focal_length, 2),
            **result.notes,
        }
        print(json.dumps(answer | {"left_out": left_out, "advice": result.advice}))
        return
    for name, why in left_out.items():
        print(f"Left out {name}: {why}.", file=sys.stderr)
    print(result.summary, *(f"To do better: {line}" for line in result.advice), f"Wrote {out}.", sep="\n")
