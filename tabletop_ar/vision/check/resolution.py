"""How many pixels the smallest tag gets across the table, as a finding and as a heat map."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tabletop_ar.table.layout import Family, Layout
from tabletop_ar.table.lengths import MM, LengthUnit
from tabletop_ar.table.pose import Floats
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.check.findings import Finding
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.readers.small.limits import MARGINAL_PIXELS, RELIABLE_PIXELS
from tabletop_ar.vision.wording import show_place

_CELLS_ALONG = 12
_USUAL_BASE = 25 * MM
# The width to which the look stage reduces a base.
_PIXELS_FOR_A_LOOK = 20
_MAP_WIDTH = 1400
_CHARCOAL = 32
# Okabe and Ito's vermilion, yellow, sky blue and blue, as blue, green and red.
_COLOURS = np.array([(0, 94, 213), (66, 228, 240), (233, 180, 86), (178, 114, 0)], float)


@dataclass(frozen=True, eq=False)
class Resolution:
    """The size in pixels that a tag would have in each part of the table."""

    family: Family
    tag_size: float
    places: Floats
    """(rows, columns, 2): the middles of equal cells of the table, the near row first."""
    pixels: Floats
    """Across a tag's shorter side in each cell; 0 where the cell is out of the picture."""
    nothing_printed: bool = False
    """The game has no anchors and no tags, so it is the models' bases that must be large enough."""

    @classmethod
    def of(cls, layout: Layout, registration: Registration, tag_size: float) -> "Resolution":
        counts = [max(2, round(_CELLS_ALONG * side / max(layout.size))) for side in layout.size]
        middles = [(np.arange(n) + 0.5) * side / n for n, side in zip(counts, layout.size, strict=True)]
        places = np.dstack(np.meshgrid(*middles))
        points = np.pad(places.reshape(-1, 2), ((0, 0), (0, 1)))
        pixels = registration.pixels_per_inch(points) * tag_size * registration.shows(points[:, :2])
        return cls(
            layout.family,
            tag_size,
            places,
            pixels.reshape(places.shape[:2]),
            not (layout.anchors or layout.tagged),
        )

    @property
    def least(self) -> float:
        """The fewest pixels across a tag, where the table is in view."""
        return float(self.pixels[self.pixels > 0].min()) if self.pixels.any() else 0.0

    def finding(self, unit: LengthUnit) -> Finding:
        topic, needed = "Tag size", RELIABLE_PIXELS[self.family]
        if not self.least:
            return Finding(topic, "fault", "None of the table is in view.", "Aim the camera at the table.")
        if self.nothing_printed:
            return self._finding_for_bases()
        text = f"A {self.tag_size / MM:.0f} mm tag spans {self.least:.1f} to {self.pixels.max():.1f} px"
        enough = math.ceil(self.tag_size / MM * needed / self.least)
        if self.least >= needed:
            return Finding(topic, "good", f"{text}, and {needed:g} are needed.")
        worst = show_place(self.places[self.pixels == self.least][0], unit)
        return Finding(
            topic,
            "warning" if self.least >= MARGINAL_PIXELS[self.family] else "fault",
            f"{text}, and {needed:g} are needed. The worst place is {worst}.",
            f"Print tags of {enough} mm or more, raise the camera's resolution, or let the table fill more "
            "of the picture.",
        )

    def heat_map(self, picture: Pixels, registration: Registration) -> Pixels:
        """The picture with each cell tinted and numbered, above a key. With nothing printed, it is plain."""
        if self.nothing_printed:
            return picture
        scale = _MAP_WIDTH / max(picture.shape[:2])
        canvas = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        half = self.places[0, 0] * [[-1, -1], [1, -1], [1, 1], [-1, 1]]
        cells = [
            (at, px) for at, px in zip(self.places.reshape(-1, 2), self.pixels.ravel(), strict=True) if px
        ]
        canvas = cv2.cvtColor(cv2.cvtColor(canvas, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        tinted = canvas.copy()
        for at, pixels in cells:
            outline = (registration.image_from_table(at + half) * scale).round().astype(np.int32)
            cv2.fillConvexPoly(tinted, outline, self._colour(pixels))
        canvas = cv2.addWeighted(canvas, 0.45, tinted, 0.55, 0)
        for at, pixels in cells:
            _write(canvas, f"{math.floor(pixels)}", registration.image_from_table(at) * scale)
        return np.vstack([canvas, self._key(canvas.shape[1])]).astype(np.uint8)

    def _finding_for_bases(self) -> Finding:
        least = self.least * _USUAL_BASE / self.tag_size
        text = f"A {_USUAL_BASE / MM:.0f} mm base spans {least:.0f} px or more"
        if least >= _PIXELS_FOR_A_LOOK:
            return Finding("Model size", "good", f"{text}, which is enough to follow it by its look.")
        return Finding(
            "Model size",
            "warning",
            f"{text}, and following by look does best with {_PIXELS_FOR_A_LOOK}.",
            "Raise the camera's resolution, let the table fill more of the picture, or add a camera.",
        )

    def _colour(self, pixels: float) -> list[float]:
        """Steps at the two limits, so that no cell looks better than it is."""
        needed = RELIABLE_PIXELS[self.family]
        if pixels < needed:
            return list(_COLOURS[int(pixels >= MARGINAL_PIXELS[self.family])])
        return list(_COLOURS[2] + (_COLOURS[3] - _COLOURS[2]) * min(1.0, pixels / needed - 1))

    def _key(self, width: int) -> Pixels:
        marginal, needed = MARGINAL_PIXELS[self.family], RELIABLE_PIXELS[self.family]
        words = (f"under {marginal:g}: missed", f"{marginal:g}+: doubtful", f"{needed:g}+: read", "ample")
        key = np.full((88, width, 3), _CHARCOAL, np.uint8)
        _write(key, f"Pixels across a {self.tag_size / MM:.0f} mm tag", np.array([width / 2, 22]))
        for index, (text, colour) in enumerate(zip(words, _COLOURS, strict=True)):
            key[44:, index * width // 4 :] = colour
            _write(key, text, np.array([(index + 0.5) * width / 4, 66]))
        return key


def table_in_view(layout: Layout, registration: Registration) -> Finding:
    """Judge whether the whole table is in the picture."""
    x, y = (np.linspace(0.01, 0.99, 50) * side for side in layout.size)
    seen = registration.shows(np.dstack(np.meshgrid(x, y)).reshape(-1, 2)).reshape(50, 50)
    if seen.all():
        return Finding("View", "good", f"The whole table is in view, {registration.tilt:.0f}° from overhead.")
    edges = {"near": seen[0], "far": seen[-1], "left": seen[:, 0], "right": seen[:, -1]}
    worst, hidden = min(edges, key=lambda name: edges[name].mean()), math.ceil(100 * (1 - seen.mean()))
    return Finding(
        "View",
        "warning",
        f"{hidden}% of the table is out of the picture, most along the {worst} edge.",
        "Turn the camera that way or raise it. Pieces out of the picture must be placed by hand.",
    )


def _write(canvas: cv2.typing.MatLike, text: str, middle: Floats) -> None:
    font, size = cv2.FONT_HERSHEY_SIMPLEX, 0.75
    (width, height), _ = cv2.getTextSize(text, font, size, 2)
    left, bottom = round(middle[0] - width / 2), round(middle[1] + height / 2)
    backing = (left - 5, bottom - height - 3), (left + width + 5, bottom + 5)
    cv2.rectangle(canvas, *backing, (_CHARCOAL,) * 3, cv2.FILLED)
    cv2.putText(canvas, text, (left, bottom), font, size, (255, 255, 255), 2, cv2.LINE_AA)
