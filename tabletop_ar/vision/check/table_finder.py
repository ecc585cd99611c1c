"""A quick look at whether the table can be found, repeated while the anchors are being laid."""

from dataclasses import dataclass

import numpy as np

from tabletop_ar.problems import Problem
from tabletop_ar.table.layout import MOST_CLICKED, Anchor, Layout
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pose import Floats, Point
from tabletop_ar.vision.camera.lens import Lens
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.check.findings import Finding, from_message
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.readers.stock import SQUARE, TagSighting
from tabletop_ar.vision.registration.anchoring import register
from tabletop_ar.vision.survey import sight_tags, with_all_anchors
from tabletop_ar.vision.wording import first_few

# An anchor's card, against its tag, whichever way it is turned.
_WITH_MARGIN = 1.5
# Six inches, or twenty centimetres.
_GRID_STEPS: dict[LengthUnit, float] = {"in": 6.0, "cm": 20 / 2.54}


@dataclass(frozen=True, eq=False)
class FoundTable:
    """The result of looking for the table in a picture: the registration, if any, and findings."""

    picture: Pixels
    """The right way round."""
    mirrored: bool
    sightings: list[TagSighting]
    registration: Registration | None
    findings: tuple[Finding, ...]

    def grid(self, table: Point, unit: LengthUnit) -> list[Floats]:
        """The table's edges and a grid, as lines of pixels, to be held against the real edges."""
        if self.registration is None:
            return []
        x, y = (np.append(np.arange(0, side, _GRID_STEPS[unit]), side) for side in table)
        pixels = self.registration.image_from_table(np.dstack(np.meshgrid(x, y)))
        return [*pixels, *pixels.transpose(1, 0, 2)]


def find_table(
    picture: Pixels, layout: Layout, lens: Lens | None, unit: LengthUnit, shared: bool = False
) -> FoundTable:
    """Read the anchors and register the table. A failure becomes a finding, not an error.

    If the table is `shared` with other cameras, anchors outside this picture are not missed.
    """
    picture, mirrored, sightings = sight_tags(picture, layout)
    try:
        registration = register(sightings, layout, (picture.shape[1], picture.shape[0]), lens, unit)
        if len(every := with_all_anchors(picture, sightings, layout, registration)) > len(sightings):
            sightings, registration = every, register(every, layout, registration.size, lens, unit)
    except Problem as problem:
        return FoundTable(
            picture, mirrored, sightings, None, (from_message("Anchors", "fault", str(problem)),)
        )
    findings = [from_message("Anchors", "warning", warning) for warning in registration.warnings]
    in_view, expected = {each.tag for each in sightings}, layout.anchors
    if shared:
        expected = tuple(each for each in expected if each.tag in in_view or _shows_whole(registration, each))
    total, where = len(expected), " in this picture" * shared
    if hidden := [anchor.tag for anchor in expected if anchor.tag not in in_view]:
        text = f"{total - len(hidden)} of {total}{where} found. Not seen: {first_few(hidden)}."
        remedy = "Uncover them, and see that they lie flat, inside the picture and out of glare."
        findings.append(Finding("Anchors", "warning", text, remedy))
    if not findings and registration.anchors:
        findings.append(Finding("Anchors", "good", f"All {total}{where} found, and in their places."))
    elif not findings:
        remedy = "Click them again whenever the camera or the table is set up afresh."
        if len(layout.corners) < MOST_CLICKED and not lens:
            remedy = f"For tighter positions, click the middle of each straight edge too. {remedy}"
        findings.append(Finding("Anchors", "good", "The table is measured from its clicked corners.", remedy))
    return FoundTable(picture, mirrored, sightings, registration, tuple(findings))


def _shows_whole(camera: Registration, anchor: Anchor) -> bool:
    return bool(camera.shows(SQUARE * anchor.size * _WITH_MARGIN + anchor.at).all())
