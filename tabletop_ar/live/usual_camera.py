"""The camera that is remembered from one game to the next: what is worth keeping, and when it is used."""

from tabletop_ar.problems import Problem
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.vision.sources.source import find_source, phone_number


def is_camera(source: str) -> bool:
    """Whether a source is live, and so worth remembering.

    A photo or a video belongs to its own game. So does a phone, or every new game would listen for it.
    """
    try:
        return not phone_number(source) and find_source(source).live
    except Problem:
        return False


def camera_for(scenario: Scenario, usual: str) -> str:
    """The scenario's own camera, or else the usual one if it could be of use.

    No webcam is switched on unasked with nothing to find the table by, or no unit to follow.
    """
    findable = scenario.anchors or scenario.camera.corners
    by_hand = scenario.units and not any(unit.mount or unit.follow for unit in scenario.units)
    return scenario.camera.source or (usual if findable and not by_hand else "")
