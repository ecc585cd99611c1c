"""Changes to a scenario's camera, and to how it finds the table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tabletop_ar.scenario.anchors import standard_anchors
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.layout import Anchor
from tabletop_ar.table.pose import Point


def set_camera(scenario: Scenario, **values: Any) -> Scenario:
    """Change the first camera's settings."""
    return replace(scenario, cameras=(replace(scenario.camera, **values), *scenario.cameras[1:]))


def without_camera_settings(scenario: Scenario) -> Scenario:
    """Forget the camera's source, lens and corners, which would mislead another camera."""
    return set_camera(scenario, source="", lens="", corners=()) if scenario.cameras else scenario


def use_anchors(scenario: Scenario, anchors: Sequence[Anchor] = ()) -> Scenario:
    """Find the table by these anchors, or else by the standard eight."""
    return replace(
        set_camera(scenario, corners=()), anchors=tuple(anchors or standard_anchors(scenario.size))
    )


def use_corners(scenario: Scenario, corners: Sequence[Point]) -> Scenario:
    """Find the table by its corners as clicked in the picture, with no anchors."""
    return replace(set_camera(scenario, corners=tuple(corners)), anchors=())
