"""True and stated errors on scenes with known answers, as the set-up is made worse step by step.

    python -m tests.benchmarks.accuracy [SCENE_FOLDER ...]

A scene's folder holds photo.jpg, scenario.toml, truth.json and perhaps lens.yml.
"""

import json
import math
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.table.pose import turn_between
from tabletop_ar.vision.lens.files import read_lens
from tabletop_ar.vision.locate import locate_all, radius_95
from tabletop_ar.vision.pictures import read_picture
from tabletop_ar.vision.registration.anchoring import register
from tabletop_ar.vision.survey import survey
from tests.vision import scenes

TRIALS = 20
SAMPLES = Path(__file__).parents[2] / "sample_images"


def set_ups(layout, lens, true_camera):
    """Each set-up's name and lens, and the layouts that it is tried with."""
    rng = np.random.default_rng(0)

    def by_hand():
        turns = rng.uniform(0, math.tau, len(layout.anchors))
        slips = np.column_stack([np.cos(turns), np.sin(turns)]) / 16
        anchors = (replace(a, at=tuple(a.at + slip)) for a, slip in zip(layout.anchors, slips, strict=True))
        return replace(
            layout, anchors=tuple(anchors), camera_height=layout.camera_height + rng.choice([-3, 3])
        )

    def clicked():
        corners = true_camera.image_from_table(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * layout.size)
        corners += 0.5 + rng.normal(0, true_camera.size[0] / 2000, (4, 2))
        return replace(layout, anchors=(), corners=tuple(map(tuple, corners / true_camera.size)))

    yield "anchors as given", None, [layout]
    if lens:
        yield "with a lens profile", lens, [layout]
        yield "anchors 1/16 in out, height 3 in out", None, [by_hand() for _ in range(TRIALS)]
        yield (
            "four anchors, no height",
            None,
            [replace(layout, anchors=layout.anchors[:4], camera_height=None)],
        )
        yield "clicked corners", None, [clicked() for _ in range(TRIALS)]


def with_nothing_printed():
    """Clicks alone, through made-up lenses: the worst error, the median stated, and the share within."""
    rng, table = np.random.default_rng(0), (48, 36)
    places = np.array([(x, y, 0) for x in np.linspace(2, 46, 7) for y in np.linspace(2, 34, 5)])
    for k1, tilt in ((0.05, 3), (-0.06, 15), (-0.15, 30), (-0.25, 3)):
        truth = scenes.camera((1920, 1080), 47, tilt, k1, table)
        for count in (4, 6, 8):
            misses, stated = [], []
            for _ in range(TRIALS):
                a, b, c, d = rng.uniform(0.4, 0.6, 4)
                clicks = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (a, 0), (b, 1), (0, c), (1, d)])[:count]
                pixels = truth.image_from_table(rng.normal(clicks * table, 0.03))
                shares = tuple(map(tuple, rng.normal(pixels + 0.5, 1) / truth.size))
                told = replace(scenes.layout([], table=table), anchors=(), corners=shares)
                found = register([], replace(told, camera_height=rng.normal(47, 1.5)), truth.size)
                measured = found.table_from_image(truth.image_from_table(places))
                misses += [*np.hypot(*(measured - places[:, :2]).T)]
                stated += [*radius_95(found.spread(places))]
            figures = f"{max(misses):.2f} (±{np.median(stated):.2f})"
            print(f"k1 {k1}, tilted {tilt}°, {count} clicks: {figures}, {np.less(misses, stated).mean():.1%}")


def measure(folder):
    layout, picture = read_scenario(folder / "scenario.toml").layout, read_picture(folder / "photo.jpg")
    lens = read_lens(folder / "lens.yml") if (folder / "lens.yml").exists() else None
    answers = json.loads((folder / "truth.json").read_text())
    truth = {piece["name"]: piece for piece in answers["units"] + answers["terrain"]}
    names = {piece.id: piece.name for piece in layout.tagged.values()}
    seen = survey(picture, layout, lens)
    for name, profile, layouts in set_ups(layout, lens, seen.registration):
        rows = []
        for told in layouts:
            camera = register(seen.sightings, told, seen.registration.size, profile)
            for fix in locate_all({each.tag: each for each in seen.sightings}, told, camera):
                true = truth[names[fix.piece]]
                turn = abs(turn_between(fix.pose.heading, true["heading"]))
                rows.append((math.dist(fix.pose.at, (true["x"], true["y"])), fix.error, turn))
        off, stated, turns = np.array(rows).T
        print(
            f"| {folder.name} | {name} | {len(seen.fixes)} of {len(truth)} | {np.median(off):.3f} | "
            f"{off.max():.3f} | {np.percentile(turns, 95):.2f}° | {np.median(stated):.2f} | "
            f"{np.mean(off <= stated):.0%} |"
        )


if __name__ == "__main__":
    print("| Scene | Set-up | Found | Median | Worst | Heading, p95 | Median stated | Within stated |")
    for scene in map(Path, sys.argv[1:] or sorted(path.parent for path in SAMPLES.glob("*/truth.json"))):
        measure(scene)
    with_nothing_printed()
