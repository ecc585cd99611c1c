"""A long evening in the real window: four hours' events, then two cameras, four phones and video recording.

    xvfb-run -a python -m tests.benchmarks.soak [--events 20000] [--minutes 30]

The streams come from 127.0.0.1 and stall, die, repeat themselves and are knocked, alone or together. The
status is 1 if a move is lost, a unit goes astray, a phone falls behind, a fault is not shown in 2 s, anything
raises, or memory, threads or files grow.
"""

import argparse
import itertools
import math
import os
import random
import statistics
import sys
import tempfile
import threading
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import psutil
from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QApplication

from tabletop_ar.game.record.history import History
from tabletop_ar.game.session import Session
from tabletop_ar.gui.app import keep_responsive
from tabletop_ar.gui.common.theme import apply_theme
from tabletop_ar.gui.start.window import StartWindow
from tabletop_ar.live.host.host import Host
from tabletop_ar.live.opening import Opening
from tabletop_ar.web.server import PlayerServer
from tests.game.games import see
from tests.vision import scenes
from tests.vision.stream_server import StreamServer
from tests.vision.tracking.rig import Stage, knocked, scenario, wait_for
from tests.web.phones import seated

TABLE = (72.0, 48.0)
PLACES = list(itertools.product(range(7, 68, 5), range(7, 43, 5)))
UNITS, PHONES = 60, 4
FAULTS = ("stall", "knock", "die", "knock", "repeat")
MOVES_BETWEEN_FAULTS = 5
# With the memory in use level, the allocator still takes and gives back some 30 MB at a time.
MOST_GROWTH_MB = 40


class Player:
    """A phone that asks for its map as the page does, and now and then sleeps, zooms or sends a note."""

    def __init__(self, server, side, seed):
        self.side, self.phone, self.chance = side, seated(server, side), random.Random(seed)
        self.places, self.updates, self.stopped = {}, 0, False
        threading.Thread(target=self.watch, daemon=True).start()

    def watch(self):
        have, viewport = {}, {"width": 390, "height": 400, "centre": [36, 24], "scale": 5.2}
        while not self.stopped:
            answer = self.phone.ask("/api/watch", {"viewport": viewport, "have": have, "wait": True})
            assert answer.status == 200 or self.stopped, answer.error
            parts = answer.json if answer.status == 200 else {}
            have |= {name: digest for name, (digest, _) in parts.items()}
            if "map" in parts:
                self.places = {key: (x, y) for key, x, y, _ in parts["map"][1]["targets"]}
                self.updates += 1
            if (roll := self.chance.random()) < 0.02:
                time.sleep(5)
                have = {}
            elif roll < 0.1:
                viewport["scale"] = self.chance.uniform(4, 30)
            elif roll < 0.12 and not self.stopped:
                assert self.phone.act("note", text="Is that hedge cover?").status == 200


class Evening:
    """The players and the cameras. Runs on its own thread, while the window has the main one."""

    def __init__(self, folder):
        self.chance, self.failures, self.usage, self.delays, self.moves = random.Random(1), [], [], [], 0
        places = self.chance.sample(PLACES, UNITS)
        units = [scenes.unit(100 + n, *at, 7 * n, size=0.63) for n, at in enumerate(places)]
        self.stage = Stage(scenes.layout(units, [scenes.hill(29.5, 19.5, 44.5, 29.5)], TABLE))
        self.stages = [self.stage, Stage(self.stage.truth)]
        self.mounted = [scenes.camera((1920, 1080), 66, tilt, table=TABLE) for tilt in (3, -12)]
        for stage, camera in zip(self.stages, self.mounted, strict=True):
            stage.camera = camera
        game = replace(scenario(self.stage.truth), rules=("lightning-war",), terrain=self.stage.truth.terrain)
        self.session = Session.start(game, folder)
        self.window = StartWindow().play(Opening(Host(self.session)))
        self.client = self.window.client

    def events(self, count):
        """As fast as the window takes them."""
        keys, before = [unit.id for unit in self.stage.truth.units], self.measure()
        while (done := len(self.session.history.entries)) < count:
            key, roll = self.chance.choice(keys), self.chance.random()
            if roll < 0.005:
                self.session.act("next-phase")
            elif roll < 0.05:
                self.session.act("status", {"unit": key, "status": "camouflaged"})
            else:
                see(self.session, key, *self.chance.choice(PLACES), state="held" if roll < 0.4 else "seen")
            if done % 20 == 0:
                wait_for(lambda: not self.client.busy)
        print(f"{count} events: {before[0]:.0f} MB before, {self.measure()[0]:.0f} MB after", flush=True)

    def stream(self, minutes):
        with ExitStack() as stack:
            self.cameras = [stack.enter_context(StreamServer(each.pixels(), rate=30)) for each in self.stages]
            server = stack.enter_context(PlayerServer(self.client.host, "127.0.0.1", 0, admits_all=True))
            self.players = [Player(server, ("Red", "Blue")[n % 2], n) for n in range(PHONES)]
            self.client.host.cameras.start([each.address for each in self.cameras]).result()
            self.client.host.cameras.record_video(True).result()
            wait_for(lambda: not self.misplaced(), 60)
            began, faults = time.monotonic(), itertools.cycle(FAULTS)
            while time.monotonic() - began < 60 * minutes:
                for _ in range(MOVES_BETWEEN_FAULTS):
                    self.follow(self.move())
                self.usage.append(self.measure())
                self.suffer(next(faults))
                self.session.act("next-phase")
            self.seconds = time.monotonic() - began
            if not (snapshot := self.client.host.cameras.status).video or snapshot.warnings:
                self.failures.append(f"at the end, video is {snapshot.video}; {snapshot.warnings}")
            for player in self.players:
                player.stopped = True
            time.sleep(6)

    def show(self, seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            for stage, camera in zip(self.stages, self.cameras, strict=True):
                stage.truth, stage.covers = self.stage.truth, self.stage.covers
                camera.show(stage.pixels())
            time.sleep(0.1)

    def move(self):
        unit = self.chance.choice(self.stage.truth.units)
        goal = self.chance.choice(sorted(set(PLACES) - {each.pose.at for each in self.stage.truth.units}))
        self.stage.cover(unit.pose.at, radius=3)
        self.show(0.3)
        self.stage.move(unit.mount.tag, *goal, self.chance.uniform(0, 360))
        self.stage.cover(goal, radius=3)
        self.show(0.3)
        self.stage.cover()
        self.show(0.1)
        self.moves += 1
        return unit.id

    def follow(self, key):
        give_up = time.monotonic() + 20
        while (wrong := self.misplaced()) == {key} and time.monotonic() < give_up:
            self.show(0.1)
        if wrong:
            self.failures.append(f"move {self.moves}, of {key}: {sorted(wrong)} lost or astray")
        while (behind := self.phones_behind(key)) and time.monotonic() < give_up:
            self.show(0.1)
        self.failures += [f"move {self.moves}, of {key}: a phone of {side} fell behind" for side in behind]

    def phones_behind(self, key):
        unit = self.session.position.pieces[key]
        shown = [each.places.get(key, (0, 0)) for each in self.players if each.side == unit.side]
        return [unit.side for place in shown if math.dist(place, unit.pose.at) > 0.1]

    def suffer(self, fault):
        hit = self.chance.choice([(0,), (1,), (0, 1)])
        if fault == "knock":
            turns = [self.chance.uniform(-0.6, 0.6) for _ in range(3)]
            for number in hit:
                self.stages[number].camera = knocked(self.mounted[number], turns)
            self.follow(self.move())
            return
        for number in hit:
            getattr(self.cameras[number], fault)()
        began = time.monotonic()
        wait_for(lambda: self.failing() >= set(hit))
        self.delays.append(time.monotonic() - began)
        time.sleep(self.chance.uniform(0, 4))
        key = self.move()
        if len(hit) == 1:
            self.follow(key)  # the other camera is enough
        for number in hit:
            self.cameras[number].recover()
        self.follow(key)
        wait_for(lambda: not self.failing())

    def failing(self):
        """The cameras that the window shows as failing."""
        return {each.number for each in self.client.camera.snapshot.cameras if each.health.failing}

    def misplaced(self, position=None):
        poses = {key: piece.pose for key, piece in (position or self.session.position).pieces.items()}
        units = self.stage.truth.units
        return {u.id for u in units if not poses[u.id] or math.dist(poses[u.id].at, u.pose.at) > 0.1}

    @staticmethod
    def measure():
        me = psutil.Process()
        return (
            me.memory_info().rss / 1e6,
            me.num_threads(),
            getattr(me, "num_fds", lambda: me.num_handles())(),
        )

    def report(self):
        # The first quarter is left out: caches fill in it.
        quarter = max(len(self.usage) // 4, 1)
        for column, (name, slack) in enumerate((("MB", MOST_GROWTH_MB), ("threads", 1), ("open files", 1))):
            parts = (self.usage[quarter : 2 * quarter] or self.usage, self.usage[-quarter:])
            early, late = (statistics.median(row[column] for row in part) for part in parts)
            print(f"{name}: {early:.0f} in the second quarter, {late:.0f} in the last")
            self.failures += [f"{name} grew"] * (late > early + slack)
        video = sum(path.stat().st_size for path in self.session.folder.glob("video/*"))
        print(f"{self.seconds / 60:.1f} minutes, {self.moves} moves, {len(self.usage)} faults and knocks")
        print(f"Maps sent to the phones: {sum(player.updates for player in self.players)}")
        print(f"Slowest fault to show: {max(self.delays):.2f} s")
        print(f"Video: {video * 3.6e-6 / self.seconds:.2f} GB an hour")
        self.failures += ["a fault took over 2 s to show"] * (max(self.delays) > 2)
        self.failures += ["the record differs"] * bool(self.misplaced(History.open(self.session.folder).last))


def main(events, minutes, folder):
    os.environ["TABLETOP_AR_HOME"] = str(folder / "home")
    application = QApplication(["soak"])
    application.setQuitOnLastWindowClosed(False)
    apply_theme(True)
    evening = Evening(folder / "game")
    keep_responsive()

    def raised(kind, error, trace):
        evening.failures.append(repr(error))
        sys.__excepthook__(kind, error, trace)

    sys.excepthook, threading.excepthook = raised, lambda details: raised(*details[:3])
    players = threading.Thread(target=lambda: (evening.events(events), evening.stream(minutes)), daemon=True)
    players.start()
    timer = QTimer(interval=200, timeout=lambda: players.is_alive() or application.exit())
    timer.start()
    application.exec()
    began = time.monotonic()
    evening.window.close()
    print(f"The window closed in {time.monotonic() - began:.2f} s")
    if hasattr(evening, "seconds"):
        evening.report()
    print("\n".join(f"FAILED: {failure}" for failure in evening.failures) or "Passed.")
    return int(bool(evening.failures))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--events", type=int, default=20_000)
    parser.add_argument("--minutes", type=float, default=30)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(**vars(parser.parse_args()), folder=Path(scratch)))
