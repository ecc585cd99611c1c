"""Aids laid on the table: trails, ghosts, markers and outlines."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tabletop_ar.game.views.view import LastSeen
from tabletop_ar.game.wording.lines import FEWEST
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import DASHED, DOTTED, SOLID, Colour, Label, Mark, Pen, Shape, Symbol
from tabletop_ar.overlay.marks.context import MarkContext, as_place, at_height, circle, corner_radius
from tabletop_ar.overlay.marks.formations import drawn_formations, outline_round
from tabletop_ar.overlay.marks.terrain import drawn_height
from tabletop_ar.overlay.palette import BLACK, GREEN, ORANGE, WHITE, faded
from tabletop_ar.overlay.tape_words import distance_words
from tabletop_ar.rules.moving import path_length
from tabletop_ar.table.pieces import Terrain, Unit
from tabletop_ar.table.pose import Pose

SHORTEST_MOVE = 0.25
"""Less is a nudge, and its arrow would be hidden by the base."""


def trail_marks(context: MarkContext, focus: Focus) -> Iterator[Mark]:
    """Arrows for this turn's moves. In a game without turns, only for the units in focus."""
    view, attended = context.view, focus.attended
    every = focus.trails and view.keeping_turns
    starts = {key: start for key, start in view.situation.turn_start.items() if every or key in attended}
    starts = {key: start for key, start in (starts | dict(focus.moved_from)).items() if key in context.units}

    def length(key: str) -> tuple[bool, float]:
        move = view.movements.get(key)
        straight = math.dist(starts[key].at, context.places[key][:2])
        return (bool(move and move.too_far), max(move.inches if move else 0.0, straight))

    for drawn in drawn_formations(context, focus) if starts else ():
        # One arrow stands for a closed detachment: that of whoever went too far, or else furthest.
        movers = sorted((key for key in drawn.ids if key in starts and drawn.closed), key=length)
        for key in movers[:-1]:
            if key != focus.hovered and focus.selected != (key,):
                moved = length(key)[1] >= SHORTEST_MOVE
                start = starts.pop(key)
                yield from [_where_it_was(context, context.board.by_id[key], start)] * moved
    for key, start in starts.items():
        yield from move_marks(context, context.board.by_id[key], start)


def _where_it_was(context: MarkContext, unit: Unit, start: Pose, colour: Colour | None = None) -> Shape:
    colour = colour or context.palette.bright(context.colours[unit.side])
    was = at_height(start.table_from_local(unit.base.outline), context.place(start.at)[2])
    return Shape(was, Pen(faded(colour, 0.55), 1, (2.0, 2.0)), faded(colour, 0.1))


def move_marks(context: MarkContext, unit: Unit, start: Pose, labelled: bool = True) -> Iterator[Mark]:
    """One unit's move: an outline where it was, an arrow along its path, and the distance."""
    view = context.view
    this_turn = start == view.situation.turn_start.get(unit.id)
    stops = view.situation.stops.get(unit.id, ()) if this_turn else ()
    if unit.pose is None or (inches := path_length((start.at, *stops, unit.pose.at))) < SHORTEST_MOVE:
        return
    move = view.movements.get(unit.id) if this_turn else None
    too_far, hue = bool(move and move.too_far), context.colours[unit.side]
    palette, colour = context.palette, ORANGE if too_far else context.palette.bright(hue)
    path = np.array(
        [*map(context.place, (start.at, *stops)), context.places.get(unit.id) or (*unit.pose.at, 0)]
    )
    yield _where_it_was(context, unit, start, colour)
    first, last = path[-2:]
    pen = Pen(faded(colour, 0.7 if palette.dark else 0.55), 4)
    if (length := math.dist(first[:2], last[:2])) > corner_radius(unit) + SHORTEST_MOVE:
        tip = last + (first - last) * corner_radius(unit) / length
        yield Shape(np.array([*path[:-1], tip]), pen, closed=False, arrows="end")
    elif stops:
        yield Shape(path, pen, closed=False)
    if labelled and view.may_measure and not (move and not move.inches):
        legs = list(pairwise(path))[::-1]
        at, *others = (as_place(a + (b - a) * share) for a, b in legs for share in (0.4, 0.2, 0.0))
        text = distance_words(view, unit) if move else context.length(inches)
        ink, plate = (BLACK, ORANGE) if too_far else (palette.lettering(hue), palette.paper)
        yield Label(at, text, ink, plate, 60 if too_far else 3, size=9.5, others=tuple(others))


def ghost_marks(context: MarkContext, focus: Focus) -> Iterator[Mark]:
    """For a unit being tried elsewhere: its real place, and a line from there."""
    if focus.ghost is None or (unit := context.board.by_id.get(focus.ghost[0])) is None or unit.pose is None:
        return
    real, palette = focus.ghost[1], context.palette
    here, there = context.place(real.at), context.places[unit.id]
    yield Shape(at_height(replace(unit, pose=real).footprint, here[2]), palette.pen(palette.ink), solid=True)
    yield Shape(np.array([here, there]), palette.pen(palette.ink, 1.5, DOTTED), closed=False)
    text = "What if" + f": {context.length(math.dist(real.at, unit.pose.at))}" * context.view.may_measure
    yield Label(there, text, BLACK, ORANGE, 99, corner_radius(unit) + 0.7, bold=True, needed=True)


def last_seen_marks(context: MarkContext, focus: Focus) -> Iterator[Mark]:
    """Markers where enemies were last seen. The referee gets them only for units in focus."""
    view, palette = context.view, context.palette
    groups: dict[object, list[LastSeen]] = {}
    for marker in sorted(view.last_seen, key=lambda marker: (marker.name, marker.by)):
        if marker.unit in focus.attended if view.side is None else not _still_there(context, marker):
            whose = (marker.by, marker.side, marker.turn, marker.detachment) if marker.detachment else marker
            groups.setdefault(whose, []).append(marker)
    for markers in groups.values():
        first, places = markers[0], [context.place(marker.pose.at) for marker in markers]
        colour, rings = context.colours.get(first.side, palette.ink), [circle(at, 0.7) for at in places]
        for at, ring in zip(places, rings, strict=True):
            yield Shape(ring, palette.pen(palette.bright(colour), 1.3, DOTTED), solid=True)
            yield Symbol(at, "diamond", faded(palette.bright(colour), 0.7), 3.5)
        name = f"{len(markers)} of {first.detachment}" if markers[1:] else first.name
        who = f"{first.by} last saw it" if view.side is None else f"{name} · last seen"
        text = f"{who} turn {first.turn}" if view.keeping_turns else who
        label = Label(
            places[0], text, faded(palette.lettering(colour), 0.85), palette.paper, 2, 0.8, size=9.5
        )
        yield replace(label, clearance=None, beside=np.vstack(rings), priority=30) if markers[1:] else label


def outline_marks(context: MarkContext, focus: Focus) -> Iterator[Mark]:
    """Outlines where models should be put: for a sprung ambush, or a game being set out again."""
    palette = context.palette
    awaited = {} if focus.as_recorded else {unit.id: unit for unit in context.view.awaiting_models}
    for drawn in drawn_formations(context, focus) if awaited else ():
        if len(together := [key for key in drawn.ids if key in awaited]) >= FEWEST:
            outline = outline_round(context, [context.units[key] for key in together])
            text = f"Put {len(together)} of {drawn.formation.name} here"
            yield Shape(outline, palette.pen(ORANGE, 3, DASHED), faded(ORANGE, 0.2))
            for key in together:
                yield Shape(
                    context.on_base(awaited[key], awaited.pop(key).footprint), palette.pen(palette.ink)
                )
            at = as_place(outline[0])
            yield Label(at, text, BLACK, ORANGE, 89, size=13, bold=True, needed=True, beside=outline)
    for unit in awaited.values():
        if unit.id in context.units:
            at = context.places[unit.id]
            yield Shape(
                circle(at, corner_radius(unit) + 1),
                palette.pen(ORANGE, 3, DASHED),
                faded(ORANGE, 0.2),
                solid=True,
            )
            yield Shape(at_height(unit.footprint, at[2]), palette.pen(palette.ink, 2.5))
            text = f"Put {unit.name} here"
            yield Label(
                at, text, BLACK, ORANGE, 110, corner_radius(unit) + 1.2, size=13, bold=True, needed=True
            )
    if focus.back_in_place is None:
        return
    pieces: list[Unit | Terrain] = [*context.board.terrain, *context.board.units]
    for piece in pieces:
        if piece.pose and piece.state in ("seen", "held"):
            z = drawn_height(context, piece) if isinstance(piece, Terrain) else context.places[piece.id][2]
            back = piece.id in focus.back_in_place
            colour = palette.bright(GREEN) if back else ORANGE
            pen = palette.pen(colour, 2.5, SOLID if back else (5.0, 3.0))
            yield Shape(
                at_height(piece.footprint, z), pen, faded(colour, 0.3 if isinstance(piece, Unit) else 0.1)
            )
            if back:
                yield Symbol((*piece.pose.at, z), "tick", WHITE, 5, BLACK)


def _still_there(context: MarkContext, marker: LastSeen) -> bool:
    unit = context.board.by_id.get(marker.unit)
    return bool(unit and unit.pose and math.dist(unit.pose.at, marker.pose.at) < 2 * corner_radius(unit))
