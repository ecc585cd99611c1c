"""The ground surface: its height and tilt at any point, for cameras and sight lines alike.

A hill with a `slope` rises evenly from its outline and is flat from that far in. One without has sheer
sides. Where hills overlap, the highest is the ground.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from tabletop_ar.table.obstacles import BEDROCK, SKIN, TOUCHING, Body, Rise, Solid, join, shape_of
from tabletop_ar.table.pieces import Terrain
from tabletop_ar.table.pose import Floats, Point


class Surface:
    """The ground that hills make. Get one from `ground.surface_of`."""

    def __init__(self, terrain: Sequence[Terrain]) -> None:
        placed = [piece for piece in terrain if piece.kind == "hill" and len(piece.footprint)]
        hills = [Solid(piece, shape_of(piece), piece.height) for piece in placed]
        self.sheer: list[Body] = join([hill for hill in hills if not _is_sloped(hill.piece)])
        self.sloped: list[Body] = []
        """Each has one layer, with its `slope`."""
        self.rises = [Rise(layer.shape, 0.0, layer.top, 0.0) for body in self.sheer for layer in body.layers]
        for height, run in sorted({(piece.height, piece.slope) for piece in placed if _is_sloped(piece)}):
            for body in _join_sections([h for h in hills if (h.top, h.piece.slope) == (height, run)]):
                # A hill set on a lower one rises from that one's top, not from the table.
                under = float(self.height(shapely.get_coordinates(body.shape.segmentize(0.5))).min())
                rise = Rise(body.shape, under if under < height else 0.0, height, run)
                layer = replace(body.layers[0], bottom=rise.foot or BEDROCK, slope=rise)
                self.sloped.append(replace(body, layers=(layer,)))
                self.rises.append(rise)

    def height(self, points: ArrayLike) -> Floats:
        """Inches above the table at each [x, y]."""
        return self.height_and_gradient(points)[0]

    def normal(self, points: ArrayLike) -> Floats:
        """The unit vector [x, y, z] that stands square to the ground at each [x, y]."""
        gradient = self.height_and_gradient(points)[1]
        upward = np.column_stack([-gradient, np.ones(len(gradient))])
        return np.asarray(upward / np.linalg.norm(upward, axis=1, keepdims=True))

    def height_and_gradient(self, points: ArrayLike) -> tuple[Floats, Floats]:
        """At each [x, y]: the height, and how fast it grows along x and along y."""
        at = np.asarray(points, float).reshape(-1, 2)
        height, gradient = np.zeros(len(at)), np.zeros_like(at)
        for rise in self.rises:
            west, south, east, north = rise.shape.bounds
            boxed = (at >= (west - SKIN, south - SKIN)) & (at <= (east + SKIN, north + SKIN))
            near = np.flatnonzero(boxed.all(axis=1))
            if not len(near):
                continue
            places = np.asarray(shapely.points(at[near]))
            shapely.prepare(rise.shape)
            inside = shapely.dwithin(rise.shape, places, SKIN)
            near, places = near[inside], places[inside]
            own, tilt = np.full(len(near), rise.top), np.zeros((len(near), 2))
            if rise.run:
                inward = at[near] - shapely.get_coordinates(shapely.shortest_line(rise.edge, places))[::2]
                depth = np.hypot(*inward.T)
                own = np.minimum(rise.foot + depth * rise.steepness, rise.top)
                tilt = inward * ((depth < rise.run) * rise.steepness / np.maximum(depth, SKIN))[:, None]
            higher = own > height[near]
            height[near[higher]], gradient[near[higher]] = own[higher], tilt[higher]
        return height, gradient

    def level_under(self, shape: BaseGeometry, centre: Point) -> float:
        """The level ground under a piece: a sheer hill under its centre, or a flat top under all of it."""
        point, level = shapely.Point(centre), 0.0
        for rise in self.rises:
            if rise.run:
                holds = rise.shape.covers(shape) and rise.edge.distance(shape) >= rise.run
            else:
                holds = bool(shapely.dwithin(rise.shape, point, SKIN))
            level = max(level, rise.top * holds)
        return level


def _is_sloped(hill: Terrain) -> bool:
    return hill.slope > 0 and hill.height > 0


def _join_sections(hills: Sequence[Solid]) -> list[Body]:
    """Join like hills that are laid edge to edge. Hills that overlap each keep their own slopes."""
    bodies = []
    for body in join(hills):
        cores = shapely.buffer(np.array(body.shapes), -TOUCHING / 2)
        if len(cores) == 1 or shapely.area(cores).sum() <= shapely.union_all(cores).area + SKIN:
            bodies.append(body)
        else:
            bodies += [join([hill])[0] for hill in hills if hill.piece in body.pieces]
    return bodies
