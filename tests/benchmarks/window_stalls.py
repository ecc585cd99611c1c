"""How long the window's thread is ever kept from the mouse, with 200 units on a live 1080p stream.

    xvfb-run -s "-screen 0 1920x1080x24" python -m tests.benchmarks.window_stalls [UNITS [WORD...]]

A timer is due every 2 ms. A stall is the time between two of its beats.
Words choose the rows whose names hold them.
"""

import itertools
import os
import random
import sys
import tempfile
import time
from dataclasses import replace

import numpy as np
import psutil
from PyQt6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PyQt6.QtWidgets import QApplication, QComboBox

from tabletop_ar.gui.app import keep_responsive
from tabletop_ar.gui.build.forces.roster_preview import RosterPreview
from tabletop_ar.gui.common.theme import apply_theme
from tabletop_ar.live.opening import open_new_game
from tabletop_ar.scenario.model import Camera, Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.pieces import Terrain
from tabletop_ar.table.pose import TABLE_FRAME, Pose
from tests.gui.referee.user import RIGHT, User
from tests.vision import scenes
from tests.vision.stream_server import StreamServer, jpeg

TABLE = (72.0, 48.0)


class Waiter:
    """What `User` needs of pytest-qt."""

    def wait(self, ms):
        loop = QEventLoop()
        QTimer.singleShot(ms, loop.quit)
        loop.exec()

    def waitUntil(self, test, timeout):
        deadline = time.monotonic() + timeout / 1000
        while not test():
            assert time.monotonic() < deadline
            self.wait(10)


class Pulse:
    def __init__(self, words):
        self.beats, self._words = [], words
        self._timer = QTimer()
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)
        self._timer.start(2)

    def report(self, name, doing):
        if self._words and not any(word in name for word in self._words):
            return
        self.beats.clear()
        self._beat()
        doing()
        self._beat()
        wall, own = np.diff(self.beats, axis=0).T * 1000
        print(f"{name:34}{wall.max():9.0f}{np.percentile(wall, 99):9.0f}{own.max():9.0f}", flush=True)

    def _beat(self):
        self.beats.append((time.perf_counter(), time.thread_time()))


def crowded_table(count):
    dice = random.Random(1)
    places = dice.sample(list(itertools.product(np.arange(6, 67, 3.0), np.arange(5, 44, 2.7))), count)
    kinds, sides = ("vehicle", "infantry", "gun"), ("Red", "Blue")
    units = [
        scenes.unit(
            100 + n,
            x,
            y,
            dice.uniform(0, 360),
            side=sides[int(x > 36)],
            type=kinds[n % 3],
            detachment=f"Company {x // 12:.0f}{'ABCD'[int(y // 12)]}",
        )
        for n, (x, y) in enumerate(places)
    ]
    terrain = []
    for n in range(40):
        outline = np.add([(0, 0), (4, 0), (5, 3), (1, 4)], (dice.uniform(4, 62), dice.uniform(4, 40)))
        kind, points = ("woods", "building")[n % 2], tuple(map(tuple, outline.tolist()))
        keys = {"id": f"t{n}", "name": f"Piece {n}", "height": 2, "pose": TABLE_FRAME, "state": "placed"}
        terrain.append(Terrain(kind=kind, outline=points, **keys))
    return scenes.layout(units, terrain, TABLE)


def main(count=200, *words):
    truth, lens = crowded_table(count), scenes.camera((1920, 1080), 66, table=TABLE)
    nudged = [replace(u, pose=Pose(u.pose.x + 0.6, u.pose.y, u.pose.heading)) for u in truth.units[:10]]
    after = replace(truth, units=(*nudged, *truth.units[10:]))
    pictures = [jpeg(scenes.photograph(each, lens)) for each in (after, truth)]
    game = Scenario(
        rules=("lightning-war",),
        sides=(Side("Red"), Side("Blue")),
        cameras=(Camera(height=66),),
        anchors=truth.anchors,
        terrain=truth.terrain,
        units=scenes.unseen(truth).units,
    )
    application, waiter = QApplication([]), Waiter()
    apply_theme()
    user, names = User(waiter), [unit.name for unit in truth.units]
    with StreamServer(pictures[1], rate=30) as camera:
        user.play(open_new_game(game, camera.address))
        user.window.setGeometry(application.primaryScreen().geometry())
        keep_responsive()
        user.until(lambda: len(user.client.view.board.standing) == count)
        user.settle()

        def move_models():
            for picture in pictures * 2:
                camera.show(picture)
                waiter.wait(2000)

        def zoom():
            for key in "+++-0":
                user.press(key)
                user.drag(QPoint(500, 400), QPoint(600, 450), RIGHT)

        def order_of_battle():
            user.turn_to("Forces")
            user.press("Ctrl+A", "A", "Ctrl+Z", "Esc")
            user.turn_to("Sightings")

        def open_preview():
            rows = (f"Tank {n}\t1\tTank\t{n // 10 + 1}\tGermany\t25\t{n}" for n in range(count))
            header = "Unit\tQty\tType\tCompany\tNationality\tBase\tPoints"
            user.window.workspace.build.forces.armies.preview("\n".join((header, *rows)))
            user.until(lambda: not user.dialog(RosterPreview).busy)
            waiter.wait(300)

        def correct_preview():
            preview = user.dialog(RosterPreview)
            box = next(each for each in preview.findChildren(QComboBox) if each.accessibleName() == "Company")
            for key in ("Down", "Up", "Down", "Up"):
                box.setFocus()
                user.press(key, on=box)
                user.until(lambda: not preview.busy)
            preview.reject()

        pulse, process = Pulse(words), psutil.Process()
        psutil.cpu_percent(), process.cpu_percent()
        print(f"{'Milliseconds':34}{'longest':>9}{'99%':>9}{'own CPU':>9}")
        pulse.report("Watching", lambda: waiter.wait(4000))
        pulse.report("Ten models moved, four times", move_models)
        pulse.report("Pointing at 20 units", lambda: [user.hover(name) for name in names[:20]])
        pulse.report(
            "Selecting, setting a status", lambda: [(user.click_table(n), user.press("C")) for n in names[:8]]
        )
        pulse.report("A status for a whole side", lambda: user.press("Ctrl+A", "A", "Ctrl+Z", "Esc"))
        pulse.report("A whole turn", lambda: user.press(*["Space"] * 6))
        pulse.report("Zooming and panning", zoom)
        pulse.report("Top-down, map, every line", lambda: user.press(*"23199"))
        pulse.report(
            "Ghost, with shading", lambda: (user.press("7"), user.drag(names[0], (36, 24)), user.press("7"))
        )
        pulse.report("The log", lambda: (user.turn_to("Log"), user.turn_to("Sightings")))
        pulse.report("The order of battle", order_of_battle)
        pulse.report("Opening and closing Build", lambda: user.press("Ctrl+B", "Ctrl+B"))
        pulse.report("Opening a roster's preview", open_preview)
        pulse.report("Correcting the preview", correct_preview)
        others = (psutil.cpu_percent() * os.cpu_count() - process.cpu_percent()) / 100
        print(f"Other programs, the X server among them, used {others:.1f} of {os.cpu_count()} cores.")
        user.leave()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["TABLETOP_AR_HOME"] = home
        main(*map(int, sys.argv[1:2]), *sys.argv[2:])
