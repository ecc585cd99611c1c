"""How many tilted, covered and shadowed tags are read, and how near the partial-tag reader comes to a ghost.

python -m tests.benchmarks.partial_tags found                      made-up tables, 96 tags a row
python -m tests.benchmarks.partial_tags ghosts PHOTO_WITHOUT_TAGS...
"""

import argparse
import math
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from tabletop_ar.vision.readers.partial.identify import LEAST_LEAD
from tabletop_ar.vision.readers.small.reader import SmallTagReader
from tests.benchmarks.small_tags_clutter import drawings, photos, random_cells
from tests.vision.readers.partial.awkward import ABSENT, BLUR, AwkwardTable
from tests.vision.readers.small import tables

TROUBLES = {
    "Tilted 25°": lambda **keys: AwkwardTable(tilt=25, **keys),
    "Tilted 35°": lambda **keys: AwkwardTable(tilt=35, **keys),
    "Printed at 88%": lambda **keys: AwkwardTable(scale=0.88, **keys),
    "A hard shadow across it, of half the light": lambda **keys: AwkwardTable(tilt=12, **keys).shadow(0.5),
    "A quarter covered": lambda **keys: AwkwardTable(tilt=12, **keys).cover(0.25),
    "Two fifths covered": lambda **keys: AwkwardTable(tilt=12, **keys).cover(0.4),
    "Half covered": lambda **keys: AwkwardTable(tilt=12, **keys).cover(0.5),
}


def found(pixels):
    print("Read by the small-tag reader alone; with the partial-tag reader; and when just lifted")
    for title, make in TROUBLES.items():
        level, cold, lifted, wrong, within = set(), set(), set(), 0, []
        for seed, (shade, webcam) in enumerate(tables.CONDITIONS):
            table = make(tags=range(100 + 24 * seed, 124 + 24 * seed), pixels=pixels, shade=shade, seed=seed)
            grey, reader, wanted = (
                webcam.develop(table.light, seed),
                table.reader(),
                {*table.layout.tagged, *ABSENT},
            )
            easy = SmallTagReader(table.layout, tables.CAMERA, BLUR).read(grey, table.layout.tagged)
            known, true = [*table.anchors, *easy], {each.tag: each for each in table.true}
            wanted -= {each.tag for each in easy}
            hard = reader.read(grey, wanted, known=known)
            moved = [
                each
                for tag in true.keys() & wanted
                for each in reader.read(grey, {tag, *ABSENT}, [table.around(true[tag])], known, {tag})
            ]
            for tally, read in ((level, easy), (cold, easy + hard), (lifted, easy + moved)):
                tally |= {each.tag for each in read if _right(each, true)}
            wrong += sum(not _right(each, true) for each in hard + moved)
            within += [_corner_error(each, true) / each.noise for each in moved if _right(each, true)]
        errors = f"corner error {np.sqrt(np.mean(np.square(within or [0]))):.1f} × that stated"
        print(f"{title}: {len(level)}, {len(cold)}, {len(lifted)} of 96; {wrong} wrong; {errors}", flush=True)


def _corner_error(sighting, true):
    return math.sqrt(np.mean((sighting.corners - true[sighting.tag].corners) ** 2))


def _right(sighting, true):
    return sighting.tag in true and _corner_error(sighting, true) < sighting.side / 6


def ghosts(title, pictures):
    """Each picture is searched for forty absent tags, of which three are said to have just been lifted."""
    odds = []
    for grey, pixels, known in pictures:
        reader = AwkwardTable([], pixels).reader()
        readings = reader.readings(grey, ABSENT, known=known, lifted=ABSENT[:3])
        odds += [min(each.lead, each.presence) for each in readings if each.sighting.tag in ABSENT]
    most = ", ".join(f"{each:.1f}" for each in sorted(odds)[:-4:-1])
    print(f"{title}: {sum(each >= LEAST_LEAD for each in odds)} named; highest log odds {most}", flush=True)


def other_tags(covered, **keys):
    """Tables of 40 tags that are not in the roster: 960 in all."""
    rng = np.random.default_rng(5)
    for seed, (pixels, (shade, webcam)) in enumerate(product((10, 12, 15), tables.CONDITIONS * 2)):
        table = AwkwardTable(
            rng.choice(np.arange(20, 400), 40, replace=False), pixels, 15, 1, shade, seed, **keys
        )
        table = table.cover(rng.uniform(*covered)) if covered else table
        yield webcam.develop(table.light, seed), pixels, table.anchors


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=("found", "ghosts"))
    parser.add_argument("photos", nargs="*", type=Path)
    parser.add_argument("--pixels", type=int, default=12, help="across a tag's black square")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    if options.what == "found":
        found(options.pixels)
    else:
        print(f"A tag is named at log odds of {LEAST_LEAD}.")
        sizes = (10, 13)
        ghosts("Photos without tags", ((*each, ()) for each in photos(options.photos, (0.5, 1.0), sizes)))
        ghosts("Drawn edges, dice and lettering", ((*each, ()) for each in drawings(sizes)))
        ghosts("Other tags, 30% to 70% covered", other_tags((0.3, 0.7)))
        ghosts("Random patterns in a tag's border", other_tags(None, cells_of=random_cells))
