"""Tags found against their size, beside pupil-apriltags and OpenCV's ArUco detector.

python -m tests.benchmarks.small_tags SCENE...                    each a folder like those in sample_images
python -m tests.benchmarks.small_tags SCENE --shrink-to 8 10 12   its photo shrunk to so many pixels a tag
python -m tests.benchmarks.small_tags --curve tag36h11            made-up tables, 640 tags a size
"""

import argparse
import json
import math
import time
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.table.layout import FAMILIES, FAMILY_SIZES
from tabletop_ar.table.pose import turn_between
from tabletop_ar.vision.lens.files import read_lens
from tabletop_ar.vision.locate import locate_all
from tabletop_ar.vision.pictures import read_picture
from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS
from tabletop_ar.vision.readers.small.blur import measure_blur
from tabletop_ar.vision.readers.small.light import Blur
from tabletop_ar.vision.readers.small.reader import SmallTagReader
from tabletop_ar.vision.readers.stock import TagDetector
from tabletop_ar.vision.survey import survey
from tests.vision import scenes
from tests.vision.readers.small import tables

ELSEWHERE = 0.5
"""Inches. A unit reported further than this from its true place was misread."""


detector_for = cache(TagDetector)


def other_detectors(grey, family):
    """The ids that each finds in the picture enlarged twice, which suits them best."""
    large = cv2.resize(grey, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC) if len(grey) < 1500 else grey
    found = {"pupil": {each.tag for each in detector_for(family).detect(large)}}
    if family == "tag36h11":
        settings = cv2.aruco.DetectorParameters()
        settings.minMarkerPerimeterRate = 0.005
        codes = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)
        ids = cv2.aruco.ArucoDetector(codes, settings).detectMarkers(large)[1]
        found["ArUco"] = set() if ids is None else set(ids.ravel().tolist())
    return found


def open_scene(folder):
    """Every id that is not on the table is added to the roster, so that any false reading shows."""
    layout = read_scenario(folder / "scenario.toml").layout
    used, first = {*layout.tagged, *(anchor.tag for anchor in layout.anchors)}, layout.units[0]
    absent = [
        replace(first, id=f"absent {tag}", mount=replace(first.mount, tag=tag))
        for tag in range(FAMILY_SIZES[layout.family])
        if tag not in used
    ]
    lens = read_lens(folder / "lens.yml") if (folder / "lens.yml").exists() else None
    truth = {unit["tag"]: unit for unit in json.loads((folder / "truth.json").read_text())["units"]}
    return read_picture(folder / "photo.jpg"), replace(layout, units=(*layout.units, *absent)), lens, truth


def report(title, grey, layout, truth, fixes, seconds):
    tags = {unit.id: unit.mount.tag for unit in layout.units}
    poses = {tags[fix.piece]: fix.pose for fix in fixes if fix.piece in tags}
    off = {t: math.dist(p.at, (truth[t]["x"], truth[t]["y"])) for t, p in poses.items() if t in truth}
    right = {tag: inches for tag, inches in off.items() if inches < ELSEWHERE}
    turned = [abs(turn_between(poses[tag].heading, truth[tag]["heading"])) for tag in right]
    print(
        f"{title}: {len(poses) - len(right)} wrong; p95 {np.percentile([*right.values()] or 0, 95):.3f} in "
        f"and {np.percentile(turned or 0, 95):.1f}°; {seconds:.1f} s of processor time"
    )
    sizes = defaultdict(set)
    for tag in (tag for tag, unit in truth.items() if unit["tag_in_full_view"]):
        sizes[round(layout.tagged[tag].mount.size * 25.4)].add(tag)
    readers = {"ours": set(right), **other_detectors(grey, layout.family)}
    for size, there in sorted(sizes.items()):
        print(
            f"  {size} mm, of {len(there)}:", *(f"{k} {len(v & there)}" for k, v in readers.items()), sep="  "
        )


def whole_photo(folder):
    picture, layout, lens, truth = open_scene(folder)
    start = time.process_time()
    fixes = survey(picture, layout, lens).fixes
    seconds = time.process_time() - start
    report(folder.name, cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), layout, truth, fixes, seconds)


def shrunk_photo(folder, sizes):
    """The anchors shrink too, so the camera is taken from the full picture and the blur is not measured."""
    picture, layout, lens, truth = open_scene(folder)
    full = survey(picture, layout, lens)
    side = np.median([each.side for each in full.sightings if each.tag in truth])
    light = (cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) / np.float32(255)) ** 2.2
    for pixels in sizes:
        whole = math.gcd(*full.registration.size)  # a lens profile holds for one exact shape
        size = tuple(n // whole * round(whole * pixels / side) for n in full.registration.size)
        grey = tables.Webcam().develop(cv2.resize(light, size, interpolation=cv2.INTER_AREA))
        camera = replace(full.registration, lens=full.registration.lens.for_size(size))
        start = time.process_time()
        found = SmallTagReader(layout, camera, Blur()).read(grey, layout.tagged)
        seconds = time.process_time() - start
        fixes = locate_all({each.tag: each for each in found}, layout, camera)
        report(f"{folder.name} at {pixels:g} px", grey, layout, truth, fixes, seconds)


def curve(family):
    camera, rng = scenes.camera(), np.random.default_rng(1)
    for pixels in np.array([6, 7, 8, 9, 10, 11, 12, 14, 16, 18, 20]) * SIZE_IN_CELLS[family] / 8:
        count = Counter()
        for seed, (shade, webcam) in enumerate(tables.CONDITIONS):
            tags = rng.choice(np.arange(20, FAMILY_SIZES[family]), 160, replace=False)
            layout = tables.parade(tags, pixels, seed, family=family)
            light = tables.mat(shade, seed)
            true = tables.lay_tags(light, layout)
            grey = webcam.develop(light, seed)
            anchors = [each for each in true if each.tag < 20]
            reader = SmallTagReader(layout, camera, measure_blur(grey, anchors, family))
            found = reader.read(grey, layout.tagged, known=anchors, unknown_tags=True)
            right = len(tables.matches(found, true))
            count.update({"of": len(tags), "ours": right, "wrong": len(found) - right})
            count.update({name: len(ids & {*tags}) for name, ids in other_detectors(grey, family).items()})
        print(f"{pixels:5.1f} px", *(f"{name} {n}" for name, n in count.items()), sep="  ", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("scenes", nargs="*", type=Path)
    parser.add_argument("--shrink-to", nargs="+", type=float)
    parser.add_argument("--curve", choices=FAMILIES)
    options = parser.parse_args()
    for scene in options.scenes:
        if options.shrink_to:
            shrunk_photo(scene, options.shrink_to)
        else:
            whole_photo(scene)
    if options.curve:
        curve(options.curve)
