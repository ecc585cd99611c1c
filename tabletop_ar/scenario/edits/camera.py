"""Changes to a scenario's cameras, and to how they find the table."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tabletop_ar.scenario.anchors import standard_anchors
from tabletop_ar.scenario.cameras import camera_at
from tabletop_ar.scenario.edits.tags import taken_tags
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.layout import Anchor
from tabletop_ar.table.pose import Point

# An anchor within this many inches of a standard place does as well as one on it.
_NEAR_ENOUGH = 4.0


def set_camera(scenario: Scenario, number: int = 0, **values: Any) -> Scenario:
    """Change one camera's settings. If the scenario lists too few cameras, it gains some."""
    cameras = [camera_at(scenario, each) for each in range(max(len(scenario.cameras), number + 1))]
    cameras[number] = replace(cameras[number], **values)
    return replace(scenario, cameras=tuple(cameras))


def with_sources(scenario: Scenario, sources: Sequence[str]) -> Scenario:
    """Give the cameras these sources, in order. An empty one leaves its camera as it is."""
    for number, source in enumerate(sources):
        scenario = set_camera(scenario, number, source=source) if source else scenario
    return scenario


def remove_camera(scenario: Scenario, number: int) -> Scenario:
    return replace(scenario, cameras=scenario.cameras[:number] + scenario.cameras[number + 1 :])


def use_anchors(scenario: Scenario, anchors: Sequence[Anchor] = ()) -> Scenario:
    """Find the table by these anchors, or else by the standard eight."""
    cameras = tuple(replace(camera, corners=()) for camera in scenario.cameras or (scenario.camera,))
    return replace(scenario, cameras=cameras, anchors=tuple(anchors or standard_anchors(scenario.size)))


def add_anchors_for(scenario: Scenario, cameras: int) -> Scenario:
    """Add those standard anchors for so many cameras that the table lacks. Those that it has stay."""
    standard, taken = standard_anchors(scenario.size, cameras), taken_tags(scenario)
    lacking = [
        new for new in standard if all(math.dist(new.at, old.at) > _NEAR_ENOUGH for old in scenario.anchors)
    ]
    spare = (tag for tag in itertools.count(len(standard)) if tag not in taken)
    added = (replace(each, tag=next(spare)) if each.tag in taken else each for each in lacking)
    return replace(scenario, anchors=(*scenario.anchors, *added))


def use_corners(scenario: Scenario, corners: Sequence[Point], number: int = 0) -> Scenario:
    """Find the table by its corners as clicked in one camera's picture.

    The anchors go, unless another camera may need them.
    """
    needed = any(not camera.corners for index, camera in enumerate(scenario.cameras) if index != number)
    anchors = scenario.anchors if needed else ()
    return replace(set_camera(scenario, number, corners=tuple(corners)), anchors=anchors)
