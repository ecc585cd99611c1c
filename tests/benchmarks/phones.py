"""The delay until a move is on 12 phones, with 200 units. Run: python -m tests.benchmarks.phones [alike]

Each phone is a thread that asks as the page does, with its own size and zoom, and half of them have a
company selected. With "alike", all show the whole table at their own sizes, with nothing selected.
"""

import re
import statistics
import sys
import tempfile
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tabletop_ar.game.record.actor import REFEREE
from tabletop_ar.gui.app import keep_responsive
from tabletop_ar.live.host.requests import Command
from tests.web.crowded import crowded
from tests.web.phones import seated, served

PHONES, MOVES = 12, 11
DIGESTS = re.compile(r'"(\w+)":\["([0-9a-f]{16})",')


class Watcher:
    def __init__(self, server, number, units, alike):
        side = ("German", "Soviet")[number % 2]
        own, place = [unit.id for unit in units if unit.side == side], 0 if alike else number // 2
        viewport = {
            "width": 360 + 6 * number,
            "height": 340 + 4 * number,
            "centre": [36, 24],
            "scale": (5.2, 5.2, 5.2, 8, 12, 20)[place],
            "turns": 2 * (number % 2),
        }
        selected = own[10 * place : 10 * place + 10] if place % 2 else []
        self.phone, self.have = seated(server, side), {}
        self.asked = {"viewport": viewport, "attention": {"selected": selected}, "wait": True}

    def next_map(self):
        """When it came, its bytes, and this thread's own processor time.

        Only the digests are read: parsing the rest would hold up the server, which shares this process.
        """
        began, parts = time.thread_time(), {}
        while "map" not in parts:
            asked = self.asked | {"have": self.have}
            body = self.phone.ask("/api/watch", asked, **{"Accept-Encoding": "deflate"}).body
            arrived, text = time.perf_counter(), body if body[:1] == b"{" else zlib.decompress(body)
            parts = dict(DIGESTS.findall(text.decode()))
            self.have |= parts
        return arrived, len(body), time.thread_time() - began


def main(alike):
    keep_responsive()  # as in the window, where threads take shorter turns
    game = crowded(10)
    delays, costs, sizes, recorded = [], [], [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        served(game, Path(folder) / "game") as (host, server),
        ThreadPoolExecutor(PHONES) as pool,
    ):
        watchers = [Watcher(server, number, game.units, alike) for number in range(PHONES)]
        list(pool.map(Watcher.next_map, watchers))
        for unit in game.units[:MOVES]:
            waiting = [pool.submit(watcher.next_map) for watcher in watchers]
            time.sleep(0.3)
            began, used = time.perf_counter(), time.process_time()
            host.submit(
                REFEREE, Command("move", {"unit": unit.id, "to": (unit.pose.x, unit.pose.y + 4)})
            ).result()
            recorded.append(time.perf_counter() - began)
            arrivals, lengths, phones_own = zip(*(each.result() for each in waiting), strict=True)
            costs.append(time.process_time() - used - sum(phones_own))
            delays.append(max(arrivals) - began)
            sizes += lengths
    for name, seconds in (("Recorded", recorded), ("On the last phone", delays), ("Processor time", costs)):
        print(
            f"{name}: median {statistics.median(seconds) * 1000:.0f} ms, worst {max(seconds) * 1000:.0f} ms"
        )
    print(f"{len(game.units)} units; an update is at most {max(sizes) / 1000:.0f} kB")


if __name__ == "__main__":
    main("alike" in sys.argv)
