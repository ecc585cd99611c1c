"""A symbol on each base for its unit's type, after those of military maps."""

import zlib
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from tabletop_ar.overlay.mark_types import Colour, Mark, Pen, Shape
from tabletop_ar.overlay.marks.context import MarkContext
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Floats

_SHARE_OF_BASE = 0.3
_SMALLEST, _LARGEST = 2.0, 9.0
"""Pixels from a symbol's middle to its edge. A smaller one is left out."""

Stroke = Sequence[tuple[float, float]] | Floats


def _oval(across: float, high: float, y: float = 0.0) -> Floats:
    turn = np.linspace(0, 2 * np.pi, 13)
    return np.column_stack([across * np.cos(turn), high * np.sin(turn) + y])


_RISING, _FALLING = ((-0.8, -0.8), (0.8, 0.8)), ((-0.8, 0.8), (0.8, -0.8))
_STEM, _ARROW = ((0, -1), (0, 1)), ((-0.6, 0.3), (0, 1), (0.6, 0.3))
_DOT, _TRACK = (_oval(0.45, 0.45), _oval(0.18, 0.18)), _oval(1.1, 0.6)
# By words that a type may hold. The first that fits is taken, so the more particular come first.
_SYMBOLS: dict[str, tuple[Stroke, ...]] = {
    "anti-tank": (((-0.9, -0.8), (0, 0.9), (0.9, -0.8)),),
    "machine": (_STEM, _ARROW, ((-0.5, -0.4), (0.5, -0.4))),
    "mortar": (((0, -0.3), (0, 1)), _ARROW, _oval(0.35, 0.35, -0.65)),
    "infantry-gun": (((0, 0), (0, 1.1)), _oval(0.5, 0.5, -0.45)),
    "armoured-car armored-car recon scout": (_TRACK, _RISING),
    "tank vehicle armour armor walker": (_TRACK,),
    "gun artillery cannon howitzer battery": _DOT,
    "cavalry horse mounted bike": (_RISING,),
    "command officer leader hq general hero": (((-0.6, -1), (-0.6, 1), (0.9, 0.5), (-0.6, 0)),),
    "aircraft plane flyer": (_STEM, ((-1, 0.25), (1, 0.25)), ((-0.4, -0.9), (0.4, -0.9))),
    "infantry soldier figure foot rifle troop": (_RISING, _FALLING),
}
_SPARE: tuple[tuple[Stroke, ...], ...] = (
    (((-0.7, -0.7), (0.7, -0.7), (0.7, 0.7), (-0.7, 0.7), (-0.7, -0.7)),),
    (((0, -1), (1, 0), (0, 1), (-1, 0), (0, -1)),),
    (((-0.9, 0.7), (0.9, 0.7), (0, -0.9), (-0.9, 0.7)),),
    (_STEM, ((-1, 0), (1, 0))),
    (((-0.9, 0.4), (0.9, 0.4)), ((-0.9, -0.4), (0.9, -0.4))),
    (((-0.8, 0.8), (0.8, 0.8), (-0.8, -0.8), (0.8, -0.8)),),
    (((-0.9, 0.8), (0.9, 0.8)), ((0, 0.8), (0, -1))),
    (((-0.7, 0.9), (-0.7, -0.8), (0.7, -0.8), (0.7, 0.9)),),
    (_oval(0.85, 0.85),),
)


def symbols_for(types: Sequence[str]) -> dict[str, tuple[Floats, ...]]:
    """Each type's strokes. No two types share a symbol while there are spare ones."""
    return _symbols_for(tuple(dict.fromkeys(types)))


def type_marks(context: MarkContext, units: Sequence[tuple[Unit, Colour]], scale: float) -> Iterator[Mark]:
    """The symbols for these units, each in its colour, at `scale` pixels to the inch."""
    symbols = symbols_for(
        [*context.view.rules.unit_types, *sorted({unit.type for unit in context.board.units})]
    )
    batches: dict[tuple[str, Colour], list[tuple[float, ...]]] = {}
    for unit, colour in units:
        size = min(_SHARE_OF_BASE * min(unit.base.width, unit.base.depth), _LARGEST / scale)
        if size * scale >= _SMALLEST:
            batches.setdefault((unit.type, colour), []).append((*context.places[unit.id], size))
    for (kind, colour), rows in batches.items():
        places = np.array(rows)[:, None, :]
        for stroke in symbols[kind]:
            yield Shape(places[..., :3] + stroke * places[..., 3:], Pen(colour, 1.25), closed=False)


@cache
def _symbols_for(types: tuple[str, ...]) -> dict[str, tuple[Floats, ...]]:
    taken: list[object] = []
    found = {}
    for kind in types:
        plain = kind.casefold().replace(" ", "-")
        usual = [strokes for words, strokes in _SYMBOLS.items() if any(w in plain for w in words.split())][:1]
        # From the name, so that a type keeps its symbol as others come and go.
        first = zlib.crc32(plain.encode(errors="replace")) % len(_SPARE)
        choices = [*usual, *_SPARE[first:], *_SPARE[:first]]
        strokes = next((each for each in choices if id(each) not in taken), choices[0])
        taken.append(id(strokes))
        found[kind] = tuple(np.column_stack([stroke, np.zeros(len(stroke))]) for stroke in strokes)
    return found
