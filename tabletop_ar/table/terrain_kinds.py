"""The kinds of terrain that a game offers: the nine that every game has, and any that its rules add."""

from dataclasses import dataclass

from tabletop_ar.table.pieces import DEFAULT_HEIGHTS, TERRAIN_KINDS, TerrainKind


@dataclass(frozen=True)
class KindOfTerrain:
    """A kind of terrain, such as a hedge, and the stock kind that it is like, such as a wall."""

    name: str
    like: TerrainKind
    """It is traced, drawn and measured as this is, and counts as this under rules that do not know it."""
    height: float
    """Of a piece that gives none."""
    colour: str = ""
    """As #rrggbb; empty for the colour of the kind that it is like."""

    @property
    def own_kind(self) -> str:
        """The value of `Terrain.own_kind` for a piece of this kind."""
        return "" if self.name == self.like else self.name


STOCK_KINDS: dict[str, KindOfTerrain] = {
    kind: KindOfTerrain(kind, kind, DEFAULT_HEIGHTS[kind]) for kind in TERRAIN_KINDS
}
