"""The time and memory of the commands and the window, on a very large game.

    python -m tests.benchmarks.large_game [UNITS [OUTLINES POINTS [SLOPE]]]

The default is 600 90 500, and 2000 1000 50 is at the limits. Each step runs in a process of its own.
"""

import itertools
import math
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from tabletop_ar.scenario.files.saving import save_scenario
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.pieces import DEFAULT_HEIGHTS, Terrain, Unit
from tabletop_ar.table.pose import Pose

SIZE = (144, 72)
KINDS = ["hill", "woods", "woods", "building", "smoke"]
WINDOW = """
import sys
from pathlib import Path
from PyQt6.QtWidgets import QApplication
from tabletop_ar.gui.start.window import StartWindow
from tabletop_ar.live.host.host import Host
from tabletop_ar.live.opening import Opening

def settle():
    while window.client.busy or not window.canvas.settled:
        application.processEvents()
        application.thread().msleep(20)

application = QApplication([])
window = StartWindow().play(Opening(Host.resume(Path(sys.argv[1]))))
settle()
for step in range(5):
    window.client.select([window.client.view.board.units[step].id])
    window.client.act("move", {"unit": f"Unit {step}", "to": (20 + step, 20)})
    window.client.act("next-phase")
    settle()
window.close()
"""


def large_game(count=600, outlines=90, points=500, slope=0):
    chance = random.Random(1)

    def anywhere():
        return Pose(chance.uniform(1, SIZE[0] - 1), chance.uniform(1, SIZE[1] - 1), chance.uniform(0, 360))

    def outline():
        # However many there are, they cover about a third of the table.
        radius = chance.uniform(2, 5) * math.sqrt(90 / outlines)
        turns = [k * math.tau / points for k in range(points)]
        radii = [radius * (1 + 0.15 * math.sin(3 * turn)) + chance.uniform(-0.02, 0.02) for turn in turns]
        return tuple((r * math.cos(turn), r * math.sin(turn)) for r, turn in zip(radii, turns, strict=True))

    terrain = tuple(
        Terrain(
            id=f"t{n}",
            name=f"{kind} {n}",
            kind=kind,
            outline=outline(),
            height=DEFAULT_HEIGHTS[kind],
            pose=anywhere(),
            state="placed",
            **({"slope": slope} if slope and kind == "hill" else {}),
        )
        for n, kind in zip(range(outlines), itertools.cycle(KINDS))
    )
    sides = Side("Red"), Side("Blue")
    units = tuple(
        Unit(
            id=f"u{n}",
            name=f"Unit {n}",
            side=sides[n % 2].name,
            type="vehicle",
            pose=anywhere(),
            state="placed",
        )
        for n in range(count)
    )
    return Scenario(rules=("lightning-war",), size=SIZE, sides=sides, units=units, terrain=terrain)


def run(name, *words):
    process = subprocess.Popen([sys.executable, *map(str, words)], stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0, name
    print(f"{name}: {usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1024:.0f} MB", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"TABLETOP_AR_HOME": folder, "QT_QPA_PLATFORM": "offscreen"}
        scenario, game = Path(folder, "large.toml"), Path(folder, "game")
        save_scenario(large_game(*map(int, sys.argv[1:])), scenario)
        for name, *words in (
            ("analyse", "analyse", scenario),
            ("new", "new", scenario, game),
            ("act move", "act", game, "move", "unit=Unit 7", "to=30,30"),
            ("act next-phase", "act", game, "next-phase"),
            ("report", "report", game, "--out", Path(folder, "report.html")),
        ):
            run(name, "-m", "tabletop_ar", *words)
        run("The window: opening, five moves and five phases", "-c", WINDOW, game)
