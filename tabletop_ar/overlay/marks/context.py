"""What every part of the overlay needs to know: the view, its look, and where each unit is drawn."""

import math
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.mark_types import Place
from tabletop_ar.overlay.palette import Palette, side_colour, side_glyph
from tabletop_ar.table.ground import ground_of, surface_of
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Floats, Point

Result = TypeVar("Result")

_CIRCLE_SIDES = 40
_LARGEST_SINGLE_BASE = 1.75


class MarkContext:
    """A view with its palette, its ground, and the place at which each unit is drawn."""

    def __init__(self, view: View, palette: Palette) -> None:
        self.view, self.palette, self.board = view, palette, view.board
        self._friends = None if view.side is None else view.board.friends(view.side)
        self._made: dict[Hashable, object] = {}
        self.ground = ground_of(view.board.terrain)
        self.surface = surface_of(view.board.terrain)
        self.colours = {side.name: side_colour(view.board, side.name) for side in view.board.sides}
        self.glyphs = {side.name: side_glyph(view.board, side.name) for side in view.board.sides}
        self.units = {unit.id: self._as_drawn(unit) for unit in view.board.units if unit.pose}
        """Over a picture, where they stand; on a map, where the rules count them as standing."""
        centres = np.reshape([unit.pose.at for unit in self.units.values() if unit.pose], (-1, 2))
        heights, gradients = self.surface.height_and_gradient(centres)
        self._gradients = dict(zip(self.units, gradients.tolist(), strict=True))
        self.places: dict[str, Place] = {
            unit.id: (x, y, level if unit.elevation is None else unit.elevation)
            for unit, (x, y), level in zip(
                self.units.values(), centres.tolist(), heights.tolist(), strict=True
            )
        }

    def once(self, make: Callable[..., Result], *arguments: Hashable) -> Result:
        """`make(self, *arguments)`, worked out once for all the drawings that share this context."""
        if (key := (make, *arguments)) not in self._made:
            self._made[key] = make(self, *arguments)
        return cast(Result, self._made[key])

    def once_for(self, make: Callable[..., Result], unit: Unit, *more: Hashable) -> Result:
        """`once` for a unit, which is told from others by its id and state."""
        if (key := (make, unit.id, unit.state, *more)) not in self._made:
            self._made[key] = make(self, unit, *more)
        return cast(Result, self._made[key])

    def on_ground(self, points: ArrayLike) -> Floats:
        """Points with the height of the hill under each."""
        flat = np.asarray(points, float).reshape(-1, 2)
        return np.column_stack([flat, self.surface.height(flat)])

    def on_base(self, unit: Unit, points: ArrayLike) -> Floats:
        """Points with the height of a unit's base, which tilts with the slope that it stands on."""
        x, y, z = self.places[unit.id]
        raised = at_height(points, z)
        if unit.elevation is None and self.surface.sloped:
            raised[..., 2] += (raised[..., :2] - (x, y)) @ self._gradients[unit.id]
        return raised

    def place_on_base(self, unit: Unit, across: float, up: float) -> Place:
        """`on_base` for one point, given from the base's centre along the table's axes."""
        (x, y, z), (rise_x, rise_y) = self.places[unit.id], self._gradients[unit.id]
        return (x + across, y + up, z + across * rise_x + up * rise_y if unit.elevation is None else z)

    def place(self, point: Point) -> Place:
        """One point with the height of the ground under it."""
        return as_place(self.on_ground(point)[0])

    def is_enemy(self, unit: Unit) -> bool:
        return self._friends is not None and unit.side not in self._friends

    def length(self, inches: float) -> str:
        return self.view.situation.length(inches)

    def _as_drawn(self, unit: Unit) -> Unit:
        pose = unit.pose if self.palette.ground is None else self.view.drawn_pose(unit)
        return unit if pose is None or pose is unit.pose else replace(unit, pose=pose)


def at_height(points: ArrayLike, z: float) -> Floats:
    """Points (..., 2) as points (..., 3) at one height."""
    flat = np.asarray(points, float)
    raised = np.empty((*flat.shape[:-1], 3))
    raised[..., :2], raised[..., 2] = flat, z
    return raised


def as_place(point: Floats) -> Place:
    x, y, z = point.tolist()
    return (x, y, z)


def corner_radius(unit: Unit) -> float:
    """The distance from a base's centre to its furthest corner."""
    if unit.base.oval:
        return max(unit.base.width, unit.base.depth) / 2
    return unit.base.width / 2 if unit.base.round else math.hypot(unit.base.width, unit.base.depth) / 2


_TURN = np.linspace(0, 2 * np.pi, _CIRCLE_SIDES, endpoint=False)
UNIT_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def ring_round(unit: Unit, centre: Place, gap: float) -> Floats:
    """A circle round a base, or its own shape round a large oblong one, whose circle would be huge."""
    if unit.pose is None or not _is_large_oblong(unit):
        return circle(centre, corner_radius(unit) + gap)
    corners = (UNIT_CIRCLE if unit.base.oval else np.sign(UNIT_CIRCLE + 1e-9)) * (
        unit.base.width / 2,
        unit.base.depth / 2,
    )
    return at_height(unit.pose.table_from_local(corners + UNIT_CIRCLE * gap), centre[2])


def ring_radius_towards(unit: Unit, point: Point) -> float:
    """The distance from a base's centre to its `ring_round` with no gap, towards a point."""
    if unit.pose is None or not _is_large_oblong(unit):
        return corner_radius(unit)
    turn = math.radians(unit.pose.bearing_of(point))
    sideways, forwards = abs(math.sin(turn)) + 1e-9, abs(math.cos(turn)) + 1e-9
    if unit.base.oval:
        return 0.5 / math.hypot(sideways / unit.base.width, forwards / unit.base.depth)
    return min(unit.base.width / sideways, unit.base.depth / forwards) / 2


def label_clearance(unit: Unit) -> float:
    """The least distance from a base's centre at which a label can stand."""
    return float(np.ptp(unit.footprint, axis=0).min()) / 2 if _is_large_oblong(unit) else corner_radius(unit)


def _is_large_oblong(unit: Unit) -> bool:
    return not unit.base.round and max(unit.base.width, unit.base.depth) > _LARGEST_SINGLE_BASE


def circle(centre: Place, radius: float) -> Floats:
    return at_height(UNIT_CIRCLE * radius + centre[:2], centre[2])
