"""Tracking a video, beside searching every whole frame with pupil-apriltags and with OpenCV's ArUco.

    python -m tests.benchmarks.tracking [SCENE CLIP]

SCENE is a folder with scenario.toml and perhaps lens.yml. If it has truth.json, and the clip has a .json
beside it that lists its moves, the answers are checked too. With no arguments, the demo's video is used.
A Motion-JPEG clip is also tracked with every frame decoded in full colour first, as macOS delivers a webcam.
"""

import argparse
import json
import math
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import psutil

from tabletop_ar.live.demo import SAMPLES
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.vision.frames import DecodedPicture, JpegPicture
from tabletop_ar.vision.readers.stock import TagDetector

# Whole-frame searches take the same time on every frame, so only one in so many is searched.
EVERY = 30
ASTRAY = 0.1


def measured(command):
    """Its output, seconds on the clock, seconds of processor time and peak megabytes."""
    with tempfile.TemporaryFile() as output:
        start, process = time.perf_counter(), psutil.Popen(command, stdout=output)
        peak = busy = 0
        while process.poll() is None:
            try:
                peak, busy = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
            except psutil.Error:
                break
            time.sleep(0.01)
        if process.wait():
            sys.exit(f"{' '.join(map(str, command))} failed.")
        output.seek(0)
        return output.read().decode(), time.perf_counter() - start, busy, peak / 1e6


def whole_frames(kind, clip):
    """Runs in a process of its own. Prints milliseconds a frame on the clock and of processor, and ids."""
    if kind == "aruco":
        settings = cv2.aruco.DetectorParameters()
        settings.minMarkerPerimeterRate = 0.015  # by default it passes over tags under 29 pixels at 4K
        aruco = cv2.aruco.ArucoDetector(
            cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11), settings
        )

        def search(grey):
            ids = aruco.detectMarkers(grey)[1]
            return [] if ids is None else ids.ravel().tolist()
    else:
        pupil = TagDetector()
        pupil._settings.nthreads = 2

        def search(grey):
            return [each.tag for each in pupil.detect(grey)]

    def timed(job, *given):
        wall, busy = time.perf_counter(), time.process_time()
        return job(*given), (time.perf_counter() - wall, time.process_time() - busy)

    video, decoding, searching, first = cv2.VideoCapture(str(clip)), [], [], None
    while (read := timed(video.read))[0][0]:
        if len(decoding) % EVERY == 0:
            ids, cost = timed(lambda frame: search(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)), read[0][1])
            searching.append(cost)
            first = ids if first is None else first
        decoding.append(read[1])
    costs = [
        sum(1000 * sum(c[i] for c in part) / len(part) for part in (decoding, searching)) for i in (0, 1)
    ]
    print(json.dumps([*costs, first]))


def track_decoded(arguments):
    """Runs in a process of its own: `track`, but given pixels in place of each JPEG."""
    from tabletop_ar.cli.main import main as command
    from tabletop_ar.vision.sources import video

    video.JpegPicture = lambda data: DecodedPicture(
        cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    )
    sys.argv[1:] = ["track", *arguments]
    command()


def is_motion_jpeg(clip):
    from tabletop_ar.vision.sources.video import VideoFile

    return isinstance(next(VideoFile(clip).frames()).picture, JpegPicture)


def check(lines, truth, script):
    reports = [(line["frame"], unit) for line in lines[:-1] for unit in line["units"]]
    homes = {unit["name"]: (unit["x"], unit["y"]) for unit in truth["units"]}
    goals = {move["name"]: move for move in script["moves"] if move["to"]}
    lags, astray = {}, set()
    for frame, unit in reports:
        name, at = unit["name"], (unit["x"], unit["y"])
        if name in goals and math.dist(at, goals[name]["to"]) <= ASTRAY:
            lags.setdefault(name, frame - goals[name]["hand_gone"])
        elif name in lags or math.dist(at, homes.get(name, (math.inf, 0))) > ASTRAY:
            astray.add(name)
    firsts = {unit["name"]: frame for frame, unit in reversed(reports)}
    held = [name for name, state in {u["name"]: u["state"] for _, u in reports}.items() if state == "held"]
    print(
        f"{len(firsts)} of {len(homes)} units found by frame {max(firsts.values())}; {len(lags)} of "
        f"{len(goals)} moves followed, at worst {max(lags.values())} frames after the hand left the picture; "
        f"{len(astray)} astray; held at the end: {', '.join(held) or 'none'}"
    )


def main(scene, clip):
    scenario, options = scene / "scenario.toml" if scene else SAMPLES / "demo.toml", ["--json"]
    if scene and (scene / "lens.yml").exists():
        options += ["--lens", scene / "lens.yml"]
    output, wall, busy, memory = measured(
        [sys.executable, "-m", "tabletop_ar", "track", scenario, clip, *options]
    )
    lines = [json.loads(line) for line in output.splitlines()]
    frames, units = lines[-1]["frames"], {u.mount.tag for u in read_scenario(scenario).units if u.mount}
    found = {unit["id"] for line in lines[:-1] for unit in line["units"]}
    rows = [("track, start-up included", 1000 * wall / frames, 1000 * busy / frames, memory, len(found))]
    if is_motion_jpeg(clip):
        decoded = [sys.executable, "-m", __spec__.name, "--track-decoded", scenario, clip, *options]
        output, wall, busy, memory = measured(decoded)
        found = {unit["id"] for line in output.splitlines()[:-1] for unit in json.loads(line)["units"]}
        rows.append(
            ("track, every frame decoded", 1000 * wall / frames, 1000 * busy / frames, memory, len(found))
        )
    for kind, title in (("pupil", "pupil-apriltags"), ("aruco", "OpenCV ArUco")):
        output, *_, memory = measured([sys.executable, "-m", __spec__.name, "--whole-frames", kind, clip])
        clock, processor, ids = json.loads(output)
        rows.append((f"{title}, whole frames", clock, processor, memory, len(units.intersection(ids))))
    print(f"{clip.name}: {frames} frames, {len(units)} tagged units")
    print(f"{'':32}{'ms a frame':>11}{'CPU ms':>8}{'peak MB':>9}{'units':>7}{'times track':>13}")
    for title, clock, processor, memory, count in rows:
        print(f"{title:32}{clock:11.1f}{processor:8.1f}{memory:9.0f}{count:7}{clock / rows[0][1]:13.1f}")
    if (
        scene
        and (answers := [scene / "truth.json", clip.with_suffix(".json")])
        and all(map(Path.exists, answers))
    ):
        check(lines, *(json.loads(path.read_text()) for path in answers))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--whole-frames"]:
        whole_frames(*sys.argv[2:])
    elif sys.argv[1:2] == ["--track-decoded"]:
        track_decoded(sys.argv[2:])
    else:
        parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
        parser.add_argument("scene", type=Path, nargs="?")
        parser.add_argument("clip", type=Path, nargs="?", default=SAMPLES / "demo.mp4")
        main(**vars(parser.parse_args()))
