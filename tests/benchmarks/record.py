"""How long a long game takes to open and seek in: python -m tests.benchmarks.record [ENTRIES...]"""

import random
import sys
import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import psutil

from tabletop_ar.game.record.folder import LOG
from tabletop_ar.game.record.history import History
from tabletop_ar.game.record.log_format import line_of
from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tests.game.games import scenario, see, unit

# Played for real. The rest of a longer log repeats them, which costs the reader the same.
PLAYED = 2000


def played(folder, chance):
    kinds = ("vehicle", "gun", "infantry")
    units = [unit(f"Unit {n}", ("Red", "Blue")[n % 2], kind=kinds[n % 3], tag=100 + n) for n in range(60)]
    with Session.start(scenario(*units), folder) as session:
        start = time.perf_counter()
        while len(session.history.entries) < PLAYED:
            if chance.random() < 0.01:
                session.act("next-phase")
            see(session, chance.choice(units).id, chance.uniform(1, 71), chance.uniform(1, 47))
        print(f"Ruling on a move and recording it: {1000 * (time.perf_counter() - start) / PLAYED:.1f} ms")
    return session.history.entries


def measure(folder, entries, count, chance):
    with (folder / LOG).open("wb") as log:
        log.write(line_of(entries[0]))
        for number, entry in enumerate(islice(cycle(entries[1:]), count - 1), 2):
            log.write(line_of(replace(entry, number=number)))
    start = time.perf_counter()
    history = History.open(folder)
    history.timeline()
    View(history.last).spotted  # noqa: B018
    opened, seeks = time.perf_counter() - start, []
    for _ in range(100):
        start = time.perf_counter()
        View(history.position_at(chance.randrange(count))).spotted  # noqa: B018
        seeks.append(1000 * (time.perf_counter() - start))
    size, memory = (folder / LOG).stat().st_size / 1e6, psutil.Process().memory_info().rss / 1e6
    print(
        f"{count} entries, {size:.0f} MB: opens in {opened:.2f} s, "
        f"slowest of 100 seeks {max(seeks):.0f} ms, memory {memory:.0f} MB"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        chance = random.Random(1)
        entries = played(Path(scratch), chance)
        for count in map(int, sys.argv[1:] or (20_000, 200_000)):
            measure(Path(scratch), entries, count, chance)
