"""The ground surface: its height and tilt at any point, for cameras and sight lines alike.

A hill with a `slope` rises evenly from its outline and is flat from that far in. One without has sheer
sides. Where hills overlap, the highest is the ground.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike
from propcache.api import cached_property
from shapely.geometry.base import BaseGeometry

from tabletop_ar.table.obstacles import SKIN, TOUCHING, Body, join
from tabletop_ar.table.pieces import Terrain
from tabletop_ar.table.pose import Floats


@dataclass(frozen=True)
class Rise:
    """One rise in the ground, from `foot` at its outline to `top` at `run` inches in."""

    shape: BaseGeometry
    foot: float
    top: float
    run: float
    """Nought for sheer sides."""

    @cached_property
    def edge(self) -> BaseGeometry:
        return self.shape.boundary

    @property
    def steepness(self) -> float:
        """Inches up for each inch in, on a sloped side."""
        return (self.top - self.foot) / self.run


class Surface:
    """The ground that hills make. Get one from `ground.surface_of`."""

    def __init__(self, terrain: Sequence[Terrain]) -> None:
        hills = [piece for piece in terrain if piece.kind == "hill" and len(piece.footprint)]
        sheer = [hill for hill in hills if not (hill.slope and hill.height > 0)]
        self.sheer: list[Body] = join(sheer, [hill.height for hill in sheer])
        self.rises = [Rise(layer.shape, 0.0, layer.top, 0.0) for body in self.sheer for layer in body.layers]
        self.sloped: list[tuple[Body, Rise]] = []
        for height, slope in sorted({(hill.height, hill.slope) for hill in hills if hill not in sheer}):
            alike = [hill for hill in hills if (hill.height, hill.slope) == (height, slope)]
            for body in _join_sections(alike):
                # A hill set on a lower one rises from that one's top, not from the table.
                under = self.height(shapely.get_coordinates(body.shape.segmentize(0.5))).min()
                rise = Rise(body.shape, float(under) if under < height else 0.0, height, slope)
                self.sloped.append((body, rise))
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
            places = shapely.points(at[near])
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


def _join_sections(hills: Sequence[Terrain]) -> list[Body]:
    """Like hills laid edge to edge are sections of one. Hills that overlap each keep their own slopes."""
    bodies = []
    for body in join(hills, [hill.height for hill in hills]):
        cores = shapely.buffer(np.array(body.shapes), -TOUCHING / 2)
        if shapely.area(cores).sum() <= shapely.union_all(cores).area + SKIN:
            bodies.append(body)
        else:
            bodies += [join([hill], [hill.height])[0] for hill in body.pieces]
    return bodies
