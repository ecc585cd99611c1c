"""Time and memory of reading, checking and saving scenarios, and of refusing files past the limits.

python -m tests.benchmarks.files
"""

import tempfile
import time
import tracemalloc
import zipfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import openpyxl

from tabletop_ar.problems import Problem
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.anchors import standard_anchors
from tabletop_ar.scenario.checks import check_scenario
from tabletop_ar.scenario.edits import forces, pieces, terrain
from tabletop_ar.scenario.edits.roster_import import plan_import
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.scenario.files.saving import save_scenario
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.scenario.rosters.model import Corrections
from tabletop_ar.scenario.rosters.reading import read_roster
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Pose

EMPTY = Scenario(rules=("lightning-war",), family="tagStandard41h12", anchors=standard_anchors((72, 48)))


def game_of(units):
    game = EMPTY
    for side in ("Blue", "Red"):
        game = forces.add_units(game, Unit(id="", name=side, side=side, type="gun"), units // 2, "behind")
    for number in range(units // 3):
        game = terrain.add_terrain(
            game, "woods", terrain.stock_outline("Oval", (4, 3), Pose(number % 70, 20))
        )
    return game


def measure(job):
    """Processor time; then, run again, the most that Python allocated."""
    start = time.process_time()
    job()
    seconds = time.process_time() - start
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{seconds * 1000:.0f} ms, {peak / 1e6:.0f} MB"


def refused(read, path):
    try:
        read(path)
    except Problem:
        return
    raise AssertionError(f"{path.name} was accepted")


def workbook(path, rows):
    book = openpyxl.Workbook()
    for row in [("name", "type", "tag"), *((f"Gun {number}", "gun", number) for number in range(rows))]:
        book.active.append(row)
    book.save(path)
    return path


def roster(path):
    return plan_import(read_roster(path), EMPTY, Corrections(side="Blue"), "none")


def main(folder):
    for units in (60, 600, limits.MOST_UNITS):
        game, path = game_of(units), folder / f"{units}.toml"
        save_scenario(game, path)
        edited = pieces.change(replace(game, name="Edited"), ["Blue 1"], hidden=True)
        jobs = {
            "read": partial(read_scenario, path),
            "check": partial(check_scenario, game),
            "save": partial(save_scenario, edited, folder / "copy.toml", path),
            "xlsx": partial(roster, workbook(folder / "army.xlsx", units)),
        }
        print(f"{units} units:", *(f"{name} {measure(job)};" for name, job in jobs.items()))

    with zipfile.ZipFile(workbook(folder / "packed.xlsx", 1), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/large", bytes(500_000_000))
    workbook(folder / "rows.xlsx", 45_000)
    with (folder / "large.toml").open("wb") as file:
        file.truncate(10**9)
    (folder / "units.toml").write_text('[[unit]]\nname = "Gun"\nside = "Blue"\ntype = "gun"\n' * 38_000)
    (folder / "rows.csv").write_text("name,type\n" + "Gun,gun\n" * 240_000)
    for name in ("large.toml", "units.toml", "rows.csv", "rows.xlsx", "packed.xlsx"):
        read = read_scenario if name.endswith(".toml") else roster
        print(f"refusing {name}: {measure(partial(refused, read, folder / name))}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
