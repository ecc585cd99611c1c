"""Draws this turn's shots, and a marker where each casualty fell."""

import math
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

import numpy as np

from tabletop_ar.game.views.fire import Combatant, KnownShot
from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.mark_types import DOTTED, Label, Mark, Pen, Shape, Symbol
from tabletop_ar.overlay.marks.context import MarkContext, as_place, at_height, circle, corner_radius
from tabletop_ar.overlay.palette import BLACK, WHITE, faded
from tabletop_ar.rules.plurals import counted
from tabletop_ar.table.pose import Point

FIRE_COLOUR = (226, 60, 44, 255)
_CLEAR_OF_BASE, _CLEAR_OF_DETACHMENT = 0.8, 1.4
_LONG_DASHES = (11.0, 4.0)


def recent_shots(view: View) -> list[KnownShot]:
    """This turn's shots. If turns are not kept, those of the latest Fire."""
    shots = [shot for shot in view.shots if shot.turn == view.turn]
    return [shot for shot in shots if view.keeping_turns or shot.volley == shots[-1].volley]


def shot_marks(context: MarkContext, shots: Iterable[KnownShot]) -> Iterator[Mark]:
    """One arrow for each volley, or a ring where the viewer did not see who fired."""
    for _, grouped in groupby(shots, lambda shot: shot.volley):
        volley = list(grouped)
        if (aim := _middle(shot.target for shot in volley)) is None:
            continue
        end = np.array(context.place(aim))
        places = [as_place(end)]
        origin = _middle(shot.firer for shot in volley if shot.firer)
        gap = _CLEAR_OF_DETACHMENT if volley[1:] else _CLEAR_OF_BASE
        if origin and (length := math.dist(origin, aim)) > 2 * gap:
            start = np.array(context.place(origin))
            step = (end - start) * gap / length
            pen = context.palette.pen(FIRE_COLOUR, 2.2, _LONG_DASHES)
            yield Shape(np.array([start + step, end - step]), pen, closed=False, arrows="end")
            places = [as_place(start + (end - start) * share) for share in (0.7, 0.5, 0.3)]
        else:
            yield Shape(circle(places[0], gap), context.palette.pen(FIRE_COLOUR, 2, DOTTED))
        if words := _result_words(volley) or ("" if origin else "under fire"):
            clearance = None if places[1:] else gap
            yield Label(places[0], words, WHITE, FIRE_COLOUR, 4, clearance, 9.5, others=tuple(places[1:]))


def casualty_marks(context: MarkContext, named: Collection[str] = ()) -> Iterator[Mark]:
    """A faint base with a cross for each casualty. Those in `named` stand out, and are labelled."""
    for unit in context.view.fallen:
        if unit.pose:
            at, new = context.place(unit.pose.at), unit.id in named
            colour = context.palette.bright(context.colours.get(unit.side, context.palette.ink))
            fill = faded(colour, 0.3 if new else 0.15)
            yield Shape(at_height(unit.footprint, at[2]), Pen(faded(colour, 0.6), 1), fill, solid=new)
            yield Symbol(at, "cross", faded(context.palette.ink, 1.0 if new else 0.6), 6.5 if new else 4.5)
            if new:
                yield Label(
                    at, f"{unit.name} lost", WHITE, BLACK, 80, corner_radius(unit), size=10.5, bold=True
                )


def _middle(units: Iterable[Combatant]) -> Point | None:
    places = list({unit.id: unit.at for unit in units if unit.at}.values())
    return (
        (sum(x for x, _ in places) / len(places), sum(y for _, y in places) / len(places)) if places else None
    )


def _result_words(volley: list[KnownShot]) -> str:
    hits, destroyed = volley[0].hits, sum(len(shot.destroyed) for shot in volley)
    words = [] if hits is None else [counted(hits, "hit") if hits else "miss"]
    return ", ".join(words + [f"{destroyed} destroyed"] * bool(destroyed))
