"""Compare a length as the camera measures it with the same length measured by tape."""

import math
import re
from dataclasses import dataclass

import numpy as np

from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.table.layout import Layout
from tabletop_ar.table.lengths import LengthUnit, show_length
from tabletop_ar.table.pose import Floats, Point
from tabletop_ar.vision.check.findings import Finding
from tabletop_ar.vision.locate import moved_terrain, radius_95, tag_height
from tabletop_ar.vision.survey import Survey

# A tape is read to a sixteenth of an inch, and each end is found in the picture to a pixel.
_READING = 1 / 16
# A shorter length hides a 1% error of scale within that allowance.
_TELLING = 24.0


@dataclass(frozen=True)
class Tape:
    """A length measured by tape, and its two ends."""

    length: float
    ends: tuple[str | Point, str | Point]
    """Each a tag's centre, by its number or its piece's name, or a pixel that shows the table's surface."""


def tape_end(text: str) -> str | Point:
    """Read one end as it was typed: "960,540" is a pixel, and anything else a tag or a name."""
    pixel = re.fullmatch(r"\s*(\d{1,6}(?:\.\d+)?)\s*,\s*(\d{1,6}(?:\.\d+)?)\s*", text)
    return (float(pixel[1]), float(pixel[2])) if pixel else text


def compare(tape: Tape, seen: Survey, layout: Layout, unit: LengthUnit) -> Finding:
    """Judge whether camera and tape agree, within the registration's stated error."""
    ends = np.array([_place(end, seen, layout) for end in tape.ends])
    camera, registration = math.dist(*ends), seen.registration
    # The two ends share most of the registration's error, so only the difference counts.
    apart = np.subtract(*registration.drift(ends))
    allowed = _READING + float(radius_95(apart @ registration.covariance @ apart.T))
    allowed += 1 / float(registration.pixels_per_inch(ends).min())
    miss = abs(camera - tape.length)
    text = f"The tape says {show_length(tape.length, unit, 2)} and the camera {show_length(camera, unit, 2)}"
    if miss > allowed:
        return Finding(
            "Tape",
            "fault" if miss > 3 * allowed else "warning",
            f"{text}: {show_length(miss, unit, 2)} apart, where {show_length(allowed, unit, 2)} is expected "
            "at most.",
            "Measure that length again, then the table and the anchors' places, and correct the scenario.",
        )
    if tape.length < min(_TELLING, max(layout.size) / 3):
        return Finding("Tape", "warning", f"{text}, but that is short.", "Try one right across the table.")
    return Finding("Tape", "good", f"{text}: they agree.")


def _place(end: str | Point, seen: Survey, layout: Layout) -> Floats:
    registration = seen.registration
    if not isinstance(end, str):
        width, height = registration.size
        if not (0 <= end[0] < width and 0 <= end[1] < height and registration.looks_down(end)):
            raise Problem(f"Tape: pixel {end[0]:g},{end[1]:g} is not on the table. Give one that is.")
        return np.append(registration.table_from_image(end), 0.0)
    pieces, sightings = layout.tagged, {each.tag: each for each in seen.sightings}
    names = {str(tag): tag for tag in sightings} | {p.name: t for t, p in pieces.items() if t in sightings}
    tag = {name.casefold(): tag for name, tag in names.items()}.get(end.strip().casefold())
    if tag is None:
        raise Problem(f'Tape: no tag or piece "{end}" is in view. {suggestion(end, names)}')
    terrain = moved_terrain(layout.terrain, seen.fixes)
    z = tag_height(sightings[tag], pieces[tag], registration, terrain) if tag in pieces else 0.0
    return np.append(registration.table_from_image(sightings[tag].centre, z), z)
