"""What watching a table costs in the window, how soon a move shows, and whether three cameras keep up.

    python -m tests.benchmarks.cameras [1080p] [4k] [three] [SCENE...]

With no arguments it runs the first three. A SCENE is a folder with scenario.toml and photo.jpg, and is
watched at rest only. Each camera is Motion-JPEG with sensor noise, 30 frames a second, served on 127.0.0.1
by another process. The window runs off screen. Costs are processor time, which other programs hardly
affect; the delays and the rates of tracking need a quiet machine.
"""

import itertools
import math
import multiprocessing
import os
import statistics
import sys
import tempfile
import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import cv2
import numpy as np
import psutil

from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.scenario.model import Camera, Scenario
from tabletop_ar.table.board import Side
from tests.vision import scenes

RATE, NOISY_FRAMES, HAND_FRAMES = 30, 8, 24
SETTLING_SECONDS, REST_SECONDS, MOVES = 6, 15, 8
TABLE = (72.0, 48.0)
PLACES = ((33.0, 22.0), (39.0, 27.0))
"""Between which one unit is moved."""
SIZES = {"1080p": (1920, 1080), "4k": (3840, 2160)}
_HEAD = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n"


def table(place):
    """Sixty units with 16 mm tags, one of them at this place."""
    others = itertools.islice(itertools.product(range(6, 70, 6), (7, 13, 18, 31, 36, 41)), 59)
    units = [
        scenes.unit(100 + n, *at, 7 * n, size=0.63, side=("Red", "Blue")[n % 2])
        for n, at in enumerate((place, *others))
    ]
    return scenes.layout(units, table=TABLE)


def jpeg(pixels, seed):
    cv2.setRNGSeed(seed)
    grain = cv2.GaussianBlur(cv2.randn(np.empty_like(pixels), (128,) * 3, (4,) * 3), (0, 0), 0.6)
    noisy = cv2.addWeighted(pixels, 1 + 0.008 * math.sin(2.1 * seed), grain, 1, -128)
    return cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


def at_rest(pixels):
    return [jpeg(pixels, seed) for seed in range(NOISY_FRAMES)]


def with_a_hand(before, after, camera, start, end):
    """An arm carries the unit across, and is over its new place until the very last frame."""
    frames, inch = [], camera.size[0] / 100
    for step, share in enumerate(np.linspace(0, 1, HAND_FRAMES)):
        pixels = (before if step == 0 else after).copy()
        hand = camera.image_from_table(np.add(start, np.subtract(end, start) * share)).astype(int).tolist()
        cv2.line(pixels, (hand[0], camera.size[1]), hand, (70, 50, 40), int(3.6 * inch))
        cv2.circle(pixels, hand, int(2.7 * inch), (125, 155, 205), -1)
        frames.append(jpeg(pixels, step))
    return frames


def films(source):
    """For a photo, or a camera over the made-up table: frames at rest, and of each way's move."""
    if isinstance(source, Path):
        return [at_rest(cv2.imread(str(source)))], []
    photos = [scenes.photograph(table(place), source, noise=0) for place in PLACES]
    moves = [with_a_hand(photos[n], photos[1 - n], source, PLACES[n], PLACES[1 - n]) for n in (0, 1)]
    return [at_rest(photo) for photo in photos], moves


def serve(sources, ready, move_at, moves_made):
    """Runs in its own process. The latest move began at the time `move_at`."""
    made = [films(source) for source in sources]

    class Stream(BaseHTTPRequestHandler):
        def do_GET(self):
            rests, moves = made[int(self.path[1:])]
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            for tick in itertools.count(math.ceil(time.monotonic() * RATE)):
                time.sleep(max(tick / RATE - time.monotonic(), 0))
                count, step = moves_made.value, tick - round(move_at.value * RATE)
                if count and 0 <= step < HAND_FRAMES:
                    data = moves[(count - 1) % 2][step]
                else:
                    data = rests[(count - (step < 0)) % len(rests)][tick % NOISY_FRAMES]
                try:
                    self.wfile.write(_HEAD % len(data) + data + b"\r\n")
                except OSError:
                    return

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Stream)
    ready.put((server.server_port, made[0][0][0]))
    server.serve_forever()


class Evening:
    """The real window on a recorded game, with its cameras served by another process."""

    def __init__(self, scenario, sources):
        from tabletop_ar.gui.start.window import StartWindow
        from tabletop_ar.live.opening import open_new_game

        spawning = multiprocessing.get_context("spawn")
        ready, self.move_at, self.moves = spawning.Queue(), spawning.Value("d"), spawning.Value("i")
        self.server = spawning.Process(target=serve, args=(sources, ready, self.move_at, self.moves))
        self.server.daemon = True
        self.server.start()
        port, self.frames = ready.get()
        first, *more = (f"http://127.0.0.1:{port}/{number}" for number in range(len(sources)))
        self.start_window = StartWindow()
        opening = replace(open_new_game(scenario), source=first, more_sources=tuple(more))
        self.window = self.start_window.play(opening)
        self.window.resize(1366, 768)
        self.client = self.window.client
        self.run(120, lambda: len(self.client.view.board.standing) >= 0.9 * len(scenario.units))
        self.run(SETTLING_SECONDS)

    def run(self, seconds, until=None):
        """Let the window run, and return the cores that it used."""
        from PyQt6.QtCore import QEventLoop, QTimer

        loop, limit, check = QEventLoop(), QTimer(), QTimer()
        limit.timeout.connect(loop.quit)
        limit.start(round(1000 * seconds))
        if until:
            check.timeout.connect(lambda: until() and loop.quit())
            check.start(5)
        began, used = time.monotonic(), time.process_time()
        loop.exec()
        return (time.process_time() - used) / (time.monotonic() - began)

    def decoding_cost(self):
        """The cores that it takes to decode every frame, and do nothing else."""
        used = time.thread_time()
        for data in self.frames * 4:
            cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
        return (time.thread_time() - used) / (4 * len(self.frames)) * RATE

    def move(self):
        """Move the unit, and return the seconds from the first frame with no hand until that is drawn."""
        self.move_at.value = math.ceil((time.monotonic() + 0.1) * RATE) / RATE
        self.moves.value += 1
        place, canvas = PLACES[self.moves.value % 2], self.window.canvas
        self.run(10, lambda: math.dist(canvas.view.board.by_id["u100"].pose.at, place) < 0.2)
        self.run(1, lambda: not canvas._marks.busy)
        return time.monotonic() - self.move_at.value - HAND_FRAMES / RATE

    def delays(self, pause):
        found = []
        for _ in range(MOVES):
            found.append(self.move())
            self.run(pause)
        return in_words(found)

    def close(self):
        self.window.close()
        self.start_window.close()
        self.server.terminate()


def made_up(cameras):
    told = scenes.unseen(table(PLACES[0]))
    return Scenario(
        rules=("lightning-war",),
        size=TABLE,
        sides=(Side("Red"), Side("Blue")),
        cameras=tuple(Camera(height=float(each.position[2])) for each in cameras),
        anchors=told.anchors,
        units=told.units,
    )


def in_words(delays):
    return (
        f"a move shows {statistics.median(delays):.2f} s after the hand leaves, {max(delays):.2f} s at worst"
    )


def one_camera(name):
    if name in SIZES:
        camera = scenes.camera(SIZES[name], height=65, table=TABLE)
        evening = Evening(made_up([camera]), [camera])
    else:
        evening = Evening(read_scenario(Path(name, "scenario.toml")), [Path(name, "photo.jpg")])
    cores, decoding = evening.run(REST_SECONDS), evening.decoding_cost()
    print(
        f"{name}: {cores:.3f} cores at rest, {cores / decoding:.2f} of the {decoding:.3f} that decoding takes"
    )
    if name in SIZES:
        print(f"{name}: {evening.delays(pause=2.5)}")
    evening.close()


def three_cameras():
    cameras = [scenes.camera(SIZES["1080p"], 66, tilt, table=TABLE) for tilt in (3, 12, -12)]
    evening, peak, ages = Evening(made_up(cameras), cameras), [0], []
    resting, over = evening.run(REST_SECONDS), threading.Event()
    runners = evening.client.host.cameras.runners.values()

    def watch():
        while not over.wait(0.1):
            peak[0] = max(peak[0], psutil.Process().memory_info().rss)
            ages.extend(each.processor.table.clock() - each.processor.report.time for each in runners)

    threading.Thread(target=watch).start()
    began, used = time.monotonic(), time.process_time()
    delays = evening.delays(pause=0.5)
    playing = (time.process_time() - used) / (time.monotonic() - began)
    over.set()
    print(
        f"three: {resting:.2f} cores at rest, {playing:.2f} with hands always moving, {peak[0] / 1e6:.0f} MB"
    )
    print(f"three: {delays}; no camera's last report was ever older than {max(ages):.1f} s")
    evening.close()


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"TABLETOP_AR_HOME": folder, "QT_QPA_PLATFORM": "offscreen"}
        from PyQt6.QtWidgets import QApplication

        from tabletop_ar.gui.app import keep_responsive
        from tabletop_ar.gui.common.theme import apply_theme

        _application = QApplication([])
        apply_theme(True)
        keep_responsive()
        # The three come first, so that their memory is not that of an earlier game.
        for name in sorted(sys.argv[1:] or [*SIZES, "three"], key=lambda name: name != "three"):
            three_cameras() if name == "three" else one_camera(name)


if __name__ == "__main__":
    main()
