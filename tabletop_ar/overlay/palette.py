"""The overlay's colours. Hues are Okabe and Ito's, and no meaning rests on colour alone."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from tabletop_ar.overlay.mark_types import SOLID, Colour, Glyph, Pen
from tabletop_ar.table.board import Board
from tabletop_ar.table.figures import Tone
from tabletop_ar.table.pieces import TERRAIN_KINDS, TerrainKind


def rgba(text: str, opacity: float = 1.0) -> Colour:
    """A colour from #rrggbb text."""
    red, green, blue = bytes.fromhex(text.removeprefix("#"))
    return (red, green, blue, round(255 * opacity))


def hex_colour(colour: Colour) -> str:
    """A colour as #rrggbb text."""
    return f"#{bytes(colour[:3]).hex()}"


def faded(colour: Colour, opacity: float) -> Colour:
    """The colour with its opacity multiplied."""
    return (*colour[:3], round(colour[3] * opacity))


@lru_cache(maxsize=1024)
def mixed(colour: Colour, other: Colour, share: float) -> Colour:
    """The colour moved by a share towards another, keeping its opacity."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(colour[:3], other[:3], strict=True))
    return (red, green, blue, colour[3])


WHITE, BLACK = rgba("#ffffff"), rgba("#14171c")
BLUE, VERMILION, GREEN, PURPLE = map(rgba, ("#0072b2", "#d55e00", "#009e73", "#cc79a7"))
SKY, ORANGE, YELLOW = map(rgba, ("#56b4e9", "#e69f00", "#f0e442"))

_SIDE_COLOURS = (BLUE, VERMILION, GREEN, PURPLE, SKY, ORANGE)
_SIDE_GLYPHS: tuple[Glyph, ...] = ("pointer", "dot", "diamond", "square")


@dataclass(frozen=True, eq=False)
class Palette:
    """The colours of one theme: a light map, a dark map, or over a camera's picture."""

    dark: bool
    ground: Colour | None
    """The table on a clean map. None over a picture."""
    surround: Colour
    ink: Colour
    paper: Colour
    """Behind labels."""
    spotted: Colour
    casing: Colour | None
    terrain: Mapping[TerrainKind, tuple[Colour, Colour]]
    """Fill and edge."""

    def pen(self, colour: Colour, width: float = 1.5, dashes: tuple[float, ...] = SOLID) -> Pen:
        return Pen(colour, width, dashes, self.casing)

    def bright(self, colour: Colour) -> Colour:
        """The colour for a thin line, which needs more contrast with the ground than a patch does."""
        return mixed(colour, WHITE, 0.38) if self.dark else colour

    def lettering(self, colour: Colour) -> Colour:
        """The same hue, readable on `paper`."""
        return mixed(colour, WHITE, 0.62) if self.dark else mixed(colour, BLACK, 0.3)

    def tone(self, tone: Tone) -> Colour:
        """The colour for a tone that a rule system asks for."""
        if tone == "guide":
            return faded(self.ink, 0.7)
        hues = {"range": SKY if self.dark else BLUE, "allowed": GREEN, "target": PURPLE, "warning": ORANGE}
        return self.bright(hues[tone])


def _terrain(opacity: float = 1.0, **kinds: str) -> dict[TerrainKind, tuple[Colour, Colour]]:
    from_text = {kind: pair.split() for kind, pair in kinds.items()}
    return {
        kind: (rgba(fill, opacity * (0.75 if kind == "smoke" else 1)), rgba(edge))
        for kind in TERRAIN_KINDS
        for fill, edge in [from_text[kind]]
    }


LIGHT = Palette(
    dark=False,
    ground=rgba("#f1efe2"),
    surround=rgba("#dcdcd6"),
    ink=rgba("#22262c"),
    paper=rgba("#fffef9", 0.86),
    spotted=rgba("#8a6a00"),
    casing=None,
    terrain=_terrain(
        hill="#e6d9b8 #b79f6d",
        woods="#c3d8ae #7c9f68",
        building="#aaa39b #5d5751",
        wall="#8f8981 #5d5751",
        trench="#cdb89c #7d6547",
        river="#b5d6ea #74a9cb",
        ford="#d8e8ee #74a9cb",
        road="#e2d3bd #c4b194",
        smoke="#c9ccd1 #868b93",
    ),
)
DARK = Palette(
    dark=True,
    ground=rgba("#242b2b"),
    surround=rgba("#14171c"),
    ink=rgba("#f2f3f0"),
    paper=rgba("#12151a", 0.78),
    spotted=YELLOW,
    casing=None,
    terrain=_terrain(
        hill="#3d3d30 #807650",
        woods="#26432f #4f8560",
        building="#5d5b5a #aaa5a0",
        wall="#7c7874 #aaa5a0",
        trench="#4a3d30 #9a7f5f",
        river="#22435a #4b86ae",
        ford="#38525f #4b86ae",
        road="#45413a #6b6355",
        smoke="#6a6f76 #b4b9c0",
    ),
)
PHOTO = Palette(
    dark=True,
    ground=None,
    surround=DARK.surround,
    ink=WHITE,
    paper=rgba("#12151a", 0.74),
    spotted=YELLOW,
    casing=rgba("#000000", 0.5),
    terrain=_terrain(
        0.1,
        hill="#f0dca8 #f0dca8",
        woods="#7fe0b4 #9be8c4",
        building="#f2ece6 #f2ece6",
        wall="#f2ece6 #f2ece6",
        trench="#e2bd90 #e2bd90",
        river="#8ccdf5 #8ccdf5",
        ford="#c8e8fa #c8e8fa",
        road="#e6dcc8 #e6dcc8",
        smoke="#ffffff #e8ebf0",
    ),
)


def side_colour(board: Board, side: str) -> Colour:
    """A side's colour: its own choice, or the first hue that no side before it has."""
    chosen = {s.name: rgba(s.colour) for s in board.sides if re.fullmatch(r"#[0-9a-fA-F]{6}", s.colour)}
    if side in chosen:
        return chosen[side]
    free = [colour for colour in _SIDE_COLOURS if colour not in chosen.values()] or _SIDE_COLOURS
    others = [s.name for s in board.sides if s.name not in chosen]
    return free[others.index(side) % len(free)] if side in others else PURPLE


def side_glyph(board: Board, side: str) -> Glyph:
    """The mark on the front of a side's bases, which tells the sides apart without colour."""
    names = [s.name for s in board.sides]
    return _SIDE_GLYPHS[names.index(side) % len(_SIDE_GLYPHS) if side in names else 0]
