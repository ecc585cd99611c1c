"""The set-up check of however many cameras share a table."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from tabletop_ar.live.fusion.photos import fuse_photos
from tabletop_ar.overlay.render.stitching import RegisteredPicture, stitch
from tabletop_ar.scenario.cameras import camera_name
from tabletop_ar.table.layout import Layout
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.vision.camera.lens import Lens
from tabletop_ar.vision.check.coverage import unseen_ground
from tabletop_ar.vision.check.findings import Finding, from_message
from tabletop_ar.vision.check.report import SetupCheck, check_setup, pieces_found
from tabletop_ar.vision.frames import Pixels

_MAP_WIDTH = 1920


@dataclass(frozen=True, eq=False)
class CameraToCheck:
    """One camera's picture, with the layout as that camera has it."""

    picture: Pixels
    layout: Layout
    lens: Lens | None


def check_cameras(cameras: Mapping[int, CameraToCheck], usual_tag: float, unit: LengthUnit) -> SetupCheck:
    """Check each numbered camera, and then all together. A tape is compared in the first given."""
    shared = len(cameras) > 1
    checks = {
        camera_name(number): check_setup(each.picture, each.layout, each.lens, usual_tag, unit, shared)
        for number, each in cameras.items()
    }
    first, layout = next(iter(checks.values())), next(iter(cameras.values())).layout
    if not shared:
        return first
    checks = dict(sorted(checks.items()))
    own = [
        replace(finding, topic=f"{name}: {finding.topic}")
        for name, check in checks.items()
        for finding in check.findings
    ]
    surveys = {name: check.survey for name, check in checks.items() if check.survey}
    resolutions = [check.resolution for check in checks.values() if check.resolution]
    if not surveys:
        return replace(first, findings=tuple(own), cameras=tuple(checks.values()))
    best = replace(resolutions[0], pixels=np.max([each.pixels for each in resolutions], axis=0))
    fixes, disagreements = fuse_photos({name: each.fixes for name, each in surveys.items()}, layout)
    view = Finding("View", "good", "Between them, the cameras see the whole table.")
    if unseen := unseen_ground(layout.size, [each.registration for each in surveys.values()]):
        remedy = "Raise or turn a camera, or add one. Pieces there must be placed by hand."
        view = Finding("View", "warning", unseen.words(unit), remedy)
    findings = (
        view,
        best.finding(unit),
        *pieces_found({fix.piece for fix in fixes}, layout),
        *(from_message("Agreement", "warning", text) for text in disagreements),
        *own,
    )
    photos = [RegisteredPicture(each.picture, each.registration) for each in surveys.values()]
    whole = stitch(photos, layout.size, layout.terrain, _MAP_WIDTH)
    heat_map = best.heat_map(whole.pixels, whole.registration)
    return SetupCheck(findings, heat_map, first.survey, best, tuple(checks.values()))
