"""A scenario's cameras by number, counted from 0."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from tabletop_ar.problems import Problem
from tabletop_ar.scenario.model import Camera, Scenario
from tabletop_ar.table.layout import Layout

MOST_IN_USE = 4
"""Cameras that can watch a table at once. A scenario may list more."""

_Source = TypeVar("_Source", str, Path)


def camera_name(number: int) -> str:
    """What the referee calls a camera."""
    return f"Camera {number + 1}"


def camera_at(scenario: Scenario, number: int) -> Camera:
    """One of the cameras, or one with no settings if the scenario lists too few."""
    return scenario.cameras[number] if number < len(scenario.cameras) else Camera()


def layout_for(scenario: Scenario, number: int) -> Layout:
    """The scenario's layout, with one camera's height and clicked corners."""
    camera = camera_at(scenario, number)
    return replace(scenario.layout, camera_height=camera.height, corners=camera.corners)


def one_for_each_camera(
    scenario: Scenario, sources: Sequence[_Source], lenses: Sequence[Path]
) -> list[tuple[_Source, Path | None]]:
    """Pair pictures or sources with lens profiles, in the cameras' order. Raises a Problem for too many."""
    if len(sources) > MOST_IN_USE:
        raise Problem(f"{len(sources)} cameras were given. Use {MOST_IN_USE} at most.")
    if len(sources) > max(len(scenario.cameras), 1):
        raise Problem(
            f"{len(sources)} cameras were given, but the scenario has {len(scenario.cameras) or 'no'} "
            "[[camera]]. Give it a [[camera]] section for each, or put quotes round a name with spaces in it."
        )
    if len(lenses) > len(sources):
        raise Problem("There are more lens profiles than cameras. Give one for each camera, in order.")
    return [(each, lenses[number] if number < len(lenses) else None) for number, each in enumerate(sources)]
