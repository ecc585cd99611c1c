"""The `cameras` command: list this computer's webcams."""

import json
from typing import Annotated

import typer

from tabletop_ar.cli.options import AsJson


def command(
    sources: Annotated[
        list[str] | None, typer.Argument(help="Cameras or streams to try. Without any, every webcam.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the cameras by name, with the size and rate that each really delivers."""
    from tabletop_ar.problems import Problem
    from tabletop_ar.vision.sources.cameras import NO_CAMERAS, list_cameras
    from tabletop_ar.vision.sources.source import find_source
    from tabletop_ar.vision.sources.trial import advice, try_source

    indices = {camera.name: camera.index for camera in list_cameras()}
    rows, failures = [], []
    for words in sources or indices:
        source = find_source(words)
        health = try_source(source)
        notes = [*health.warnings, *advice(health)]
        failures += [health.text] * health.failing
        rows.append(
            {
                "name": source.name,
                "index": indices.get(source.name),
                "working": not health.failing,
                "size": health.size,
                "rate": round(health.rate, 1),
                "warnings": [health.text] * health.failing + notes,
            }
        )
        if not as_json and not (sources and health.failing):
            number = f"{indices[source.name]}  " if source.name in indices else ""
            print("\n   ".join([number + health.text, *notes]), flush=True)
    if as_json:
        print(json.dumps({"cameras": rows}))
    elif not rows:
        print(NO_CAMERAS)
    if sources and failures:
        raise Problem(*failures)
