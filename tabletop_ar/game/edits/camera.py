"""Changes to a scenario's camera, and to how it finds the table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tabletop_ar.game.files import standard_anchors
from tabletop_ar.game.scenario import Scenario
from tabletop_ar.table.layout import Anchor
from tabletop_ar.table.pose import Point


def set_camera(scenario: Scenario, **values: Any) -> Scenario:
    return replace(scenario, cameras=(replace(scenario.camera, **values), *scenario.cameras[1:]))


def set_source(scenario: Scenario, source: str) -> Scenario:
    """A lens profile and clicked corners belong to the camera that they were made with."""
    if scenario.camera.source in ("", source):
        return set_camera(scenario, source=source)
    return set_camera(scenario, source=source, lens="", corners=())


def use_anchors(scenario: Scenario, anchors: Sequence[Anchor] = ()) -> Scenario:
    """These, or else the standard eight."""
    return replace(
        set_camera(scenario, corners=()), anchors=tuple(anchors or standard_anchors(scenario.size))
    )


def use_corners(scenario: Scenario, corners: Sequence[Point]) -> Scenario:
    return replace(set_camera(scenario, corners=tuple(corners)), anchors=())
