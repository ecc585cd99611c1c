"""Run every set-up check on one picture of the table, and gather the findings."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

import cv2
import numpy as np

from tabletop_ar.table.layout import Layout
from tabletop_ar.table.lengths import LengthUnit, show_length
from tabletop_ar.table.pieces import Unit
from tabletop_ar.vision.camera.lens import Lens
from tabletop_ar.vision.check import light
from tabletop_ar.vision.check.findings import Finding, Level, from_message
from tabletop_ar.vision.check.resolution import Resolution, table_in_view
from tabletop_ar.vision.check.table_finder import find_table
from tabletop_ar.vision.check.tape import Tape, compare
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.locate import radius_95
from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS
from tabletop_ar.vision.readers.small.blur import measure_blur
from tabletop_ar.vision.survey import Survey, survey_registered
from tabletop_ar.vision.wording import first_few, show_place

# Rules turn on an inch; past this, close calls become a nuisance.
_LOOSE = 0.15
# Clicks on the corners and edges do no better than about 0.2 in.
_LOOSE_FOR_CLICKS = 0.25


@dataclass(frozen=True, eq=False)
class SetupCheck:
    """The findings of a set-up check, with the picture to show beside them."""

    findings: tuple[Finding, ...]
    picture: Pixels
    """With the heat map over it, if the table could be registered."""
    survey: Survey | None = None
    resolution: Resolution | None = None
    cameras: "tuple[SetupCheck, ...]" = ()
    """In a check of several cameras together, each one's own."""

    @property
    def ready(self) -> bool:
        return all(finding.level != "fault" for finding in self.findings)

    @property
    def verdict(self) -> str:
        if not self.ready:
            return "Not ready to play: put the faults right first."
        warned = any(finding.level == "warning" for finding in self.findings)
        return "Ready to play, though the warnings are worth a look." if warned else "Ready to play."

    def with_tape(self, tape: Tape, layout: Layout, unit: LengthUnit = "in") -> "SetupCheck":
        """The same check, with a finding on a length that was measured by tape."""
        if self.survey is None:
            return self
        others = (finding for finding in self.findings if finding.topic != "Tape")
        return replace(self, findings=(*others, compare(tape, self.survey, layout, unit)))

    def as_json(self) -> dict[str, Any]:
        answer: dict[str, Any] = {"ready": self.ready, "findings": [asdict(each) for each in self.findings]}
        if self.survey and self.resolution:
            registration = self.survey.registration
            answer["anchors"] = list(registration.anchors)
            answer["camera"] = registration.position.round(2).tolist()
            answer["unknown_tags"] = [each.tag for each in self.survey.unknown_tags]
            answer["pixels_per_tag"] = self.resolution.pixels.round(1).tolist()
        if self.cameras:
            answer["cameras"] = [each.as_json() for each in self.cameras]
        return answer


def check_setup(
    picture: Pixels,
    layout: Layout,
    lens: Lens | None,
    usual_tag: float,
    unit: LengthUnit = "in",
    shared: bool = False,
) -> SetupCheck:
    """Check one picture. `usual_tag` is the size to judge by while no piece has a tag.

    If the table is `shared`, whatever another camera could make up for is left to be judged for them all.
    """
    found = find_table(picture, layout, lens, unit, shared)
    picture, sightings, registration = found.picture, found.sightings, found.registration
    grey = np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8)
    blur, exposure = measure_blur(grey, sightings, layout.family), light.exposure(grey, sightings)
    if registration is None:
        focus = [light.focus(blur, 0)] if sightings else []
        return SetupCheck((*found.findings, *focus, exposure), picture)
    seen = survey_registered(picture, found.mirrored, sightings, layout, registration, lens, unit)
    smallest = min((piece.mount.size for piece in layout.tagged.values() if piece.mount), default=usual_tag)
    resolution = Resolution.of(layout, registration, smallest)
    findings = list(found.findings)
    findings += [] if shared else [table_in_view(layout, registration), resolution.finding(unit)]
    findings += [light.focus(blur, resolution.least / SIZE_IN_CELLS[layout.family])] if sightings else []
    findings.append(exposure)
    if seen.sightings:
        findings.append(light.glare(grey, seen.sightings, layout.family, blur, registration, unit))
    findings += [
        *_tags(seen, layout, unit, shared),
        _accuracy(seen, resolution, unit),
    ]
    return SetupCheck(tuple(findings), resolution.heat_map(picture, registration), seen, resolution)


def pieces_found(found: Collection[str], layout: Layout) -> Iterator[Finding]:
    """The finding on which tagged pieces are among those `found`, by id; none if there are no tags."""
    expected = [p for p in layout.tagged.values() if p.id in found or not (isinstance(p, Unit) and p.hidden)]
    if missing := [piece.name for piece in expected if piece.id not in found]:
        yield Finding(
            "Tags",
            "warning",
            f"{len(found)} of {len(expected)} pieces found. Not seen: {first_few(missing)}.",
            "If they are on the table, clear whatever overhangs their tags and check the tags' numbers. "
            "Reserves need nothing.",
        )
    elif expected:
        yield Finding("Tags", "good", f"All {len(expected)} tagged pieces found.")


def _tags(seen: Survey, layout: Layout, unit: LengthUnit, shared: bool) -> Iterator[Finding]:
    others = (warning for warning in seen.warnings if warning not in seen.registration.warnings)
    yield from (from_message("Tags", "warning", warning) for warning in others)
    if not shared:
        yield from pieces_found({fix.piece for fix in seen.fixes}, layout)
    if seen.unknown_tags:
        unknown_tags = first_few([f"{each.tag} at {show_place(each.at, unit)}" for each in seen.unknown_tags])
        remedy = "Give each to a piece, or take it off the table. Until then it is ignored."
        yield Finding("Tags", "warning", f"Tags that belong to no piece: {unknown_tags}.", remedy)


def _accuracy(seen: Survey, resolution: Resolution, unit: LengthUnit) -> Finding:
    errors = [fix.error for fix in seen.fixes]
    if not errors:
        errors = radius_95(
            seen.registration.spread(np.pad(resolution.places.reshape(-1, 2), ((0, 0), (0, 1))))
        ).tolist()
    usual, advice = float(np.median(errors)), " ".join(seen.registration.advice)
    text = f"Positions are good to about ±{show_length(usual, unit, 2)}."
    if not seen.registration.anchors:
        level: Level = "good" if usual <= _LOOSE_FOR_CLICKS else "warning"
        return Finding("Accuracy", level, text, advice or "Anchor cards would make them tighter.")
    if usual <= _LOOSE:
        return Finding("Accuracy", "good", text, advice)
    return Finding("Accuracy", "warning", text, advice or "Spread the anchors out to the table's corners.")
