"""Says where a place is by the terrain near it, as players do."""

from collections.abc import Iterable

import shapely

from tabletop_ar.table.pieces import Terrain
from tabletop_ar.table.pose import Point

_NEAR = 6.0
"""Inches. Further than this from any terrain, a place has no landmark."""
_WITHIN = {"hill": "on", "road": "on", "wall": "by", "ford": "at"}


class Landmarks:
    """The terrain that a place can be named after: all that is on the table, except smoke."""

    def __init__(self, terrain: Iterable[Terrain]) -> None:
        pieces = ((piece, shapely.Polygon(piece.footprint)) for piece in terrain if piece.pose)
        # Smallest first, so that a farm on a hill is preferred to the hill.
        self._pieces = sorted(
            (each for each in pieces if each[0].kind != "smoke"), key=lambda each: each[1].area
        )

    def words_for(self, point: Point) -> str:
        """As "by Long Wood" or "on Hill 112"; empty in open country."""
        if not self._pieces:
            return ""
        distances = shapely.distance([shape for _, shape in self._pieces], shapely.Point(point))
        piece, least = self._pieces[int(distances.argmin())][0], distances.min()
        return "" if least > _NEAR else f"{'by' if least else _WITHIN.get(piece.kind, 'in')} {piece.name}"
