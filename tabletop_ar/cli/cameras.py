"""The `cameras` command: list this computer's webcams."""

import json
from pathlib import Path
from typing import Annotated

import typer

from tabletop_ar.cli.options import AsJson


def command(
    sources: Annotated[
        list[str] | None, typer.Argument(help="Cameras or streams to try. Without any, every webcam.")
    ] = None,
    as_json: AsJson = False,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE.zip", help="Also save the modes, rates, versions and a few frames."),
    ] = None,
) -> None:
    """List the cameras by name, with the size and rate that each really delivers."""
    from tabletop_ar.problems import Problem
    from tabletop_ar.vision.sources.cameras import NO_CAMERAS, list_cameras
    from tabletop_ar.vision.sources.report import sample_camera, write_camera_report
    from tabletop_ar.vision.sources.source import find_source
    from tabletop_ar.vision.sources.trial import advice, on_trial, trial_result

    indices = {camera.name: camera.index for camera in list_cameras()}
    rows, failures, samples = [], [], []
    for words in sources or indices:
        source = find_source(words)
        with on_trial(source) as feed:
            health = trial_result(feed)
            if report:
                samples.append(sample_camera(feed))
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
    if report:
        write_camera_report(report, samples)
    if sources and failures:
        raise Problem(*failures)
