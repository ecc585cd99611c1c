"""The `print` command: a PDF of tags, anchor cards and the calibration board."""

from pathlib import Path
from typing import Annotated

import typer

from tabletop_ar.cli.options import InCentimetres, open_scenario
from tabletop_ar.problems import Problem


def command(
    out: Annotated[Path, typer.Option(metavar="FILE.pdf", help="The file to write.")],
    scenario: Annotated[
        Path | None, typer.Argument(metavar="SCENARIO", help="Left out, the standard anchors are printed.")
    ] = None,
    paper: Annotated[str, typer.Option(metavar="A4|Letter", help="The paper's size.")] = "A4",
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A piece, a tag's number, a detachment, a side, units, terrain or anchors. May be repeated.",
        ),
    ] = None,
    ruler: Annotated[
        str, typer.Option(metavar="LENGTH", help="What the ruler measured on a print of the wrong size.")
    ] = "",
    board: Annotated[
        bool, typer.Option("--board", help="The ChArUco board, for calibrating a lens.")
    ] = False,
    cameras: Annotated[
        int, typer.Option(metavar="N", min=1, max=4, help="With --table: the anchors for so many cameras.")
    ] = 1,
    table: Annotated[str, typer.Option(metavar="SIZE", help="With no scenario: such as 10x4ft.")] = "",
    cm: InCentimetres = False,
) -> None:
    """Make a PDF of tags and anchor cards at true size."""
    from tabletop_ar.documents.sheets import pages as booklet
    from tabletop_ar.documents.sheets.paper import RULER, Paper
    from tabletop_ar.documents.sheets.saving import save_pages
    from tabletop_ar.rules.plurals import counted
    from tabletop_ar.scenario.keys.values import parse_pair
    from tabletop_ar.vision.planning.options import Room

    sheet = Paper.named(paper, ruler)
    if scenario and (table or cameras > 1):
        raise Problem(
            "A scenario has its own table and anchors. Leave out either it, or --table and --cameras."
        )
    if cameras > 1 and not table:
        raise Problem("Several cameras' anchors depend on the table's size. Add it, as in --table 10x4ft.")
    if scenario is None:
        if only:
            raise Problem("--only chooses among a scenario's tags. Name the scenario too.")
        title, pages = ("ChArUco board", []) if board else ("Anchors", booklet.standard_anchor_pages(sheet))
        if table:
            size = Room(parse_pair(table, "cm" if cm else "in")).table  # which refuses an absurd one
            title, pages = "Anchors", booklet.table_anchor_pages(sheet, size, cameras, "cm" if cm else "in")
    else:
        game = open_scenario(scenario)
        try:
            tags = booklet.tags_named(game, only) if only else None
            title, pages = game.name, booklet.scenario_pages(game, sheet, tags, "cm" if cm else "in")
        except Problem as problem:
            raise Problem(*(f"{scenario}: {line}" for line in problem.lines)) from problem
    pages += [booklet.board_page(sheet)] if board else []
    if not pages:
        raise Problem(f"{scenario}: nothing has a tag, so there is nothing to print. Give a unit a `tag`.")
    save_pages(pages, out, title)
    print(f"{out}: {counted(len(pages), 'page')}. Print at 100%; its ruler must be {RULER:g} mm (5 in).")
