"""The `track` command: follow the pieces through a camera or a file, with no window."""

import contextlib
import json
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tabletop_ar.cli.options import AsJson, InCentimetres, LensFiles, ListenOn, ScenarioFile, open_scenario

if TYPE_CHECKING:
    from tabletop_ar.game.state.position import Position
    from tabletop_ar.table.lengths import LengthUnit
    from tabletop_ar.table.pieces import Terrain, Unit
    from tabletop_ar.vision.frames import Frame


def command(
    scenario: ScenarioFile,
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...",
            help="A camera's name or index, `phone`, a stream, video or photo: one for each camera.",
        ),
    ],
    lens: LensFiles = None,
    record: Annotated[Path | None, typer.Option(metavar="GAME", help="Record in this new folder.")] = None,
    host: ListenOn = None,
    as_json: AsJson = False,
    cm: InCentimetres = False,
) -> None:
    """Follow the pieces with no window, printing each as it settles. Ctrl+C stops a camera."""
    from tabletop_ar.cli.phones import invite_phones
    from tabletop_ar.live.cameras.frame_processor import FrameProcessor
    from tabletop_ar.live.cameras.headless import HeadlessCamera, follow
    from tabletop_ar.live.host.host import Host
    from tabletop_ar.scenario.cameras import one_for_each_camera
    from tabletop_ar.vision.lens.files import read_lens
    from tabletop_ar.vision.sources.source import find_source

    given = open_scenario(scenario)
    chosen = [
        (words, find_source(words), read_lens(path) if path else None)
        for words, path in one_for_each_camera(given, sources, lens or ())
    ]
    if any(source.live for _, source, _ in chosen):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    invite_phones([source for _, source, _ in chosen], host, as_json)
    frames = 0
    unit: LengthUnit = "cm" if cm else "in"
    with Host.start(given) as game, contextlib.suppress(KeyboardInterrupt):
        game.set_length_unit(unit).result()
        table = game.cameras.new_table()
        cameras = [
            HeadlessCamera(FrameProcessor(table, profile, words, number), source)
            for number, (words, source, profile) in enumerate(chosen)
        ]
        for frame, fixes in follow(cameras, _warn):
            # Only now, so that a source which cannot be read leaves no empty game in the way.
            if record and game.folder is None and any(each.processor.report.registration for each in cameras):
                game.record_in(record).result()
            frames = max(each.last.index + 1 for each in cameras if each.last)
            pieces = [game.position.pieces[fix.piece] for fix in fixes]
            if pieces:
                print(
                    _json(frame, pieces, game.position) if as_json else _words(frame, pieces, unit),
                    flush=True,
                )
    print(json.dumps({"frames": frames}) if as_json else f"Frames read: {frames}.", flush=True)


def _warn(text: str) -> None:
    print(f"Warning: {text}", file=sys.stderr, flush=True)


def _json(frame: "Frame", pieces: Sequence["Unit | Terrain"], position: "Position") -> str:
    from tabletop_ar.game.views.view import View
    from tabletop_ar.game.views.view_json import terrain_json, unit_json
    from tabletop_ar.table.pieces import Terrain, Unit

    view = View(position)
    units = [
        unit_json(piece) | {"found_by": view.found_by(piece)} for piece in pieces if isinstance(piece, Unit)
    ]
    terrain = [terrain_json(piece) for piece in pieces if isinstance(piece, Terrain)]
    return json.dumps(
        {"frame": frame.index, "time": round(frame.time, 3), "units": units, "terrain": terrain}
    )


def _words(frame: "Frame", pieces: Sequence["Unit | Terrain"], unit: "LengthUnit") -> str:
    from tabletop_ar.table.lengths import show_length

    lines, (minutes, seconds) = [], divmod(round(frame.time, 1), 60)
    for piece, pose in ((piece, piece.pose) for piece in pieces if piece.pose):
        state = "long out of sight, last" if piece.stale else piece.state
        place = f"{show_length(pose.x, unit, 2)}, {show_length(pose.y, unit, 2)}"
        lines.append(
            f"{minutes:3.0f}:{seconds:04.1f}  {piece.name}: {state} at {place}, facing {pose.heading:.0f}°"
        )
    return "\n".join(lines)
