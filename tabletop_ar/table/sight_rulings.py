"""The house rulings on standing in, on and beside terrain, which every rule system measures by."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from tabletop_ar.table.pieces import Terrain


@dataclass(frozen=True)
class SightRulings:
    """One game's rulings. Each is an option of the same name, described in `rules/sight_options.py`."""

    one_building: bool = True
    on_top_is_outside: bool = True
    close_seams: bool = True
    block_under_bases: bool = True
    wall_hides_middle: bool = True
    own_wall_within: float = 1.0


DEFAULT_RULINGS = SightRulings()


class RuledTerrain(tuple[Terrain, ...]):
    """A game's terrain pieces, carrying its sight rulings.

    Whatever measures `board.terrain` then measures by that game's rulings, other packages' systems included.
    """

    rulings: SightRulings

    def __new__(cls, pieces: Iterable[Terrain], rulings: SightRulings = DEFAULT_RULINGS) -> Self:
        terrain = super().__new__(cls, pieces)
        terrain.rulings = rulings
        return terrain


def rulings_of(terrain: Sequence[Terrain]) -> SightRulings:
    """The rulings of the game that this terrain came from, or the defaults for a plain list of pieces."""
    return terrain.rulings if isinstance(terrain, RuledTerrain) else DEFAULT_RULINGS
