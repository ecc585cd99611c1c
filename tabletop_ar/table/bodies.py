"""Build the bodies that sight lines meet: set terrain on the ground, part the houses and close the seams."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from tabletop_ar.table.obstacles import (
    SKIN,
    TOUCHING,
    Body,
    Layer,
    Seam,
    Solid,
    gap_fillers,
    join,
    shape_of,
    touching_pairs,
)
from tabletop_ar.table.pieces import TERRAIN_KINDS, Terrain
from tabletop_ar.table.sight_rulings import SightRulings
from tabletop_ar.table.surface import Surface

_SOLIDITY = {"wall": 1, "woods": 2, "smoke": 3, "building": 4, "hill": 5}
"""A seam counts as the less solid of its two sides, so it never blocks what either side would let by."""


def bodies_of(terrain: Sequence[Terrain], surface: Surface, rulings: SightRulings) -> list[Body]:
    """Every body on the table, hills first. `surface` is the ground that those hills make."""
    placed = [piece for piece in terrain if len(piece.footprint)]
    solids = [_set_on_ground(piece, surface) for piece in placed if piece.kind != "hill"]
    if rulings.one_building:
        houses = _without_overlaps([solid for solid in solids if solid.piece.kind == "building"])
        solids = [solid for solid in solids if solid.piece.kind != "building"] + houses
    solids.sort(key=lambda solid: _SOLIDITY.get(solid.piece.kind, 0))
    solids = _with_seams(solids, surface, rulings)

    bodies = [*surface.sheer, *surface.sloped]
    for kind in TERRAIN_KINDS:
        alike = [solid for solid in solids if solid.piece.kind == kind]
        if kind == "building" and rulings.one_building:
            bodies += [body for house in alike for body in join([house])]
        else:
            for own_kind in dict.fromkeys(solid.piece.own_kind for solid in alike):
                joined = join([solid for solid in alike if solid.piece.own_kind == own_kind])
                bodies += [_following_slopes(body, surface) for body in joined]
    return bodies


def follows_ground(piece: Terrain) -> bool:
    """Whether a piece climbs a slope, as trees, walls and smoke do. A building stands level."""
    return piece.kind != "building" and piece.elevation is None


def _set_on_ground(piece: Terrain, surface: Surface) -> Solid:
    shape, centre = shape_of(piece), piece.centre or (0.0, 0.0)
    if piece.elevation is not None:
        ground = piece.elevation
    elif follows_ground(piece):
        ground = surface.level_under(shape, centre)
    else:
        ground = float(surface.height(centre)[0])
    return Solid(piece, shape, ground + piece.height)


def _without_overlaps(houses: Sequence[Solid]) -> list[Solid]:
    """Give the ground that two outlines share to the taller, or else the smaller. That one comes first."""
    ranked = sorted(houses, key=lambda house: (-round(house.top, 6), round(house.shape.area, 6)))
    shapes = [house.shape for house in ranked]
    for first, second in touching_pairs(ranked):
        shapes[second] = shapes[second].difference(ranked[first].shape)
    return [replace(house, shape=own) for house, own in zip(ranked, shapes, strict=True) if own.area > SKIN]


def _with_seams(solids: Sequence[Solid], surface: Surface, rulings: SightRulings) -> list[Solid]:
    """Give each solid its seams with the later solids and sheer hills that it touches but does not join."""
    hills = [Solid(*hill) for b in surface.sheer for hill in zip(b.pieces, b.shapes, b.tops, strict=True)]
    every, sealed = [*solids, *hills], list(solids)
    for first, second in touching_pairs(every):
        one, other = every[first], every[second]
        if one.piece.kind_name == other.piece.kind_name:
            wanted = one.piece.kind == "building" and rulings.one_building
        else:
            wanted = rulings.close_seams
        if wanted and one.piece.height > 0 and other.piece.height > 0:
            top = min(one.top, other.top)
            seams = (Seam(shape, top, other.piece) for shape in _seam_shapes(one.shape, other.shape))
            sealed[first] = replace(sealed[first], seams=(*sealed[first].seams, *seams))
    return sealed


def _seam_shapes(own: BaseGeometry, neighbour: BaseGeometry) -> Iterator[BaseGeometry]:
    """The fillers of a crack, reaching just far enough into the neighbour to stop a line along its face."""
    for filler in gap_fillers(own, neighbour):
        # Where two pieces overlap well there is no crack.
        if filler.intersection(own).intersection(neighbour).buffer(-TOUCHING / 2).is_empty:
            # Shrinking it first drops the slivers that rounding leaves along the neighbour's other faces.
            near_side = filler.difference(neighbour).buffer(-SKIN, join_style="mitre")
            seam = near_side.buffer(11 * SKIN, join_style="mitre").intersection(filler)
            yield from (part for part in shapely.get_parts(seam) if part.area > 0)


def _following_slopes(body: Body, surface: Surface) -> Body:
    """Add a layer for each sloped hill that a body climbs: that slope, raised by the body's height."""
    pieces = [Solid(*each) for each in zip(body.pieces, body.shapes, body.tops, strict=True)]
    climbing = [solid for solid in pieces if follows_ground(solid.piece) and solid.piece.height > 0]
    layers = list(body.layers)
    for hill in surface.sloped if climbing else ():
        slope = hill.layers[0].slope
        if slope is None or not slope.shape.intersects(body.shape):
            continue
        error = max(hill.layers[0].error, layers[0].error)
        for height in sorted({solid.piece.height for solid in climbing}):
            tall = [solid for solid in climbing if solid.piece.height >= height]
            if all(solid.top >= slope.top + height for solid in tall):
                continue
            outlines = [body.shape] if len(tall) == len(pieces) else [part.shape for part in join(tall)]
            shared = shapely.get_parts(shapely.union_all(outlines).intersection(slope.shape))
            if areas := [part for part in shared if part.area > SKIN]:
                raised = replace(slope, foot=slope.foot + height, top=slope.top + height)
                level = min(solid.top for solid in tall)  # below this, the level layers have it all
                layers.append(Layer(shapely.union_all(areas), level, raised.top, error, raised))
    return replace(body, layers=tuple(layers))
