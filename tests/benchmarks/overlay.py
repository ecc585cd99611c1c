"""How long drawing, shading, the replay window and exports take: python -m tests.benchmarks.overlay"""

import os
import random
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from PyQt6.QtWidgets import QApplication

from tabletop_ar.documents.exports import REPORT, SPREADSHEET, TIME_LAPSE
from tabletop_ar.documents.progress import no_progress
from tabletop_ar.game.record.history import History
from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.gui.replay.window import ReplayWindow
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.marks.compose import marks_for
from tabletop_ar.overlay.marks.visibility import seen_from
from tabletop_ar.overlay.palette import DARK
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.overlay.render.drawing import draw
from tabletop_ar.overlay.render.fonts import text_width
from tabletop_ar.rules.registry import DEFAULT_SYSTEM, load_rules
from tests.benchmarks.record import measure, played
from tests.benchmarks.rulings import crowded_table
from tests.game.games import scenario


def milliseconds(work, runs=5):
    """The median processor time."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(1000 * (time.process_time() - start))
    return round(statistics.median(times))


def drawing(each_side):
    board = crowded_table(load_rules((DEFAULT_SYSTEM,)).base, random.Random(1))
    red, blue = board.units[:each_side], board.units[100 : 100 + each_side]
    view = View(Session.start(replace(scenario(*red, *blue), terrain=board.terrain)).position)
    plan = Projection("map", board.size).fitted((1400, 900))

    def inked(focus):
        return draw(marks_for(view, focus, DARK), plan, (1400, 900), text_width)

    print(
        f"{each_side} a side, 40 terrain pieces: overlay {milliseconds(lambda: inked(Focus()))} ms, "
        f"with a unit selected {milliseconds(lambda: inked(Focus((red[0].id,))))} ms; "
        f"shading for one unit {milliseconds(lambda: seen_from(view, red[:1], 'vehicle'))} ms, "
        f"for a side {milliseconds(lambda: seen_from(view, red, 'vehicle'))} ms, "
        f"of infantry {milliseconds(lambda: seen_from(view, red, 'infantry'))} ms"
    )


def replaying(application, history, chance):
    def settle():
        while not window.settled:
            application.processEvents()
            time.sleep(0.002)

    def seek():
        window.transport.slider.setValue(chance.randrange(window.transport.slider.maximum()))
        settle()

    start = time.process_time()
    window = ReplayWindow(history)
    window.show()
    settle()
    opened = time.process_time() - start
    print(f"  the window is then ready in {opened:.2f} s; a seek is drawn in {milliseconds(seek, 21)} ms")
    window.close()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    drawing(30)
    drawing(100)
    with tempfile.TemporaryDirectory() as scratch:
        folder, chance, application = Path(scratch), random.Random(1), QApplication([])
        entries = played(folder, chance)
        for count in (200_000, 20_000):
            measure(folder, entries, count, chance)
            replaying(application, history := History.open(folder), chance)
        for export in (REPORT, SPREADSHEET, TIME_LAPSE):
            start, out = time.process_time(), folder / f"out{export.suffixes[0]}"
            export.write(history, out, None, "in", no_progress)
            print(f"{export.title}: {time.process_time() - start:.1f} s, {out.stat().st_size / 1e6:.1f} MB")
