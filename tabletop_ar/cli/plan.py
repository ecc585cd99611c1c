"""The `plan` command: where to mount a camera, and what size of tag it needs."""

import json
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from tabletop_ar.cli.options import AsJson, InCentimetres


def command(
    table: Annotated[str, typer.Option(metavar="SIZE", help='Such as 6x4ft or "180 x 120 cm".')] = "6x4ft",
    camera: Annotated[str, typer.Option(metavar="NAME", help="Such as C920, Brio or iPhone.")] = "",
    pixels: Annotated[str, typer.Option(metavar="SIZE", help="Such as 1920x1080 or 4K.")] = "",
    fov: Annotated[float | None, typer.Option(metavar="DEGREES", help="The diagonal field of view.")] = None,
    ceiling: Annotated[str, typer.Option(metavar="LENGTH", help="Above the floor.")] = "8ft",
    table_height: Annotated[str, typer.Option(metavar="LENGTH", help="Above the floor.")] = "30in",
    cameras: Annotated[
        int | None,
        typer.Option(metavar="N", help="How many share the table. By default, as many as it needs."),
    ] = None,
    family: Annotated[str, typer.Option(metavar="NAME", help="Or tagStandard41h12.")] = "tag36h11",
    drawing: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a drawing, as SVG or PDF.")
    ] = None,
    list_cameras: Annotated[bool, typer.Option("--list", help="List the cameras known by name.")] = False,
    cm: InCentimetres = False,
    as_json: AsJson = False,
) -> None:
    """Work out how many cameras a table needs and where, the smallest tag, and the accuracy."""
    from dataclasses import asdict

    from tabletop_ar.documents.plan_drawing import plan_drawing
    from tabletop_ar.scenario.anchors import standard_anchors
    from tabletop_ar.scenario.keys.values import one_of, parse_pair
    from tabletop_ar.table.layout import FAMILIES
    from tabletop_ar.table.lengths import LengthUnit, parse_length
    from tabletop_ar.vision.planning.advice import advice, headline, plan_json
    from tabletop_ar.vision.planning.models import MODELS, choose_model
    from tabletop_ar.vision.planning.options import Room
    from tabletop_ar.vision.planning.plan import plan

    if list_cameras:
        rows = (f"{m.name:<46}{m.pixels[0]:>5} × {m.pixels[1]:<6}{m.field_of_view:.0f}°" for m in MODELS)
        print(json.dumps([asdict(model) for model in MODELS]) if as_json else "\n".join(rows))
        return
    unit: LengthUnit = "cm" if cm else "in"
    room = Room.of(parse_pair(table, unit), parse_length(ceiling, unit), parse_length(table_height, unit))
    tags = one_of(FAMILIES, "a tag family")(family)
    planned = plan(room, choose_model(camera, pixels, fov), standard_anchors, tags, cameras)
    if drawing:
        from tabletop_ar.documents.sheets.saving import save_drawing

        save_drawing(plan_drawing(planned, unit), drawing, headline(planned, unit))
    if as_json:
        print(json.dumps(plan_json(planned)))
        return
    print(headline(planned, unit))
    for section in advice(planned, unit):
        print(f"\n{section.heading}")
        for line in section.lines:
            print(textwrap.fill(line, 100, initial_indent="  ", subsequent_indent="  "))
    print(f"\nThe drawing is in {drawing}." if drawing else "\nFor a drawing, add --drawing plan.svg.")
