"""Marks for units: bases, facings, names, and the rings that show who is spotted."""

import math
from collections.abc import Iterator
from dataclasses import replace

from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.marks.context import (
    MarkContext,
    as_place,
    at_height,
    corner_radius,
    label_clearance,
    ring_round,
)
from tabletop_ar.overlay.marks.model import DOTTED, SOLID, Label, Mark, Pen, Shape, Symbol
from tabletop_ar.overlay.palette import BLACK, ORANGE, WHITE, YELLOW, faded, mixed
from tabletop_ar.overlay.unit_card import short_name
from tabletop_ar.table.pieces import Unit

HALO = 0.3
"""Inches from a base's corner to the ring that says it is spotted."""
_SHORT_DASHES = (4.0, 3.0)
# With more units than this, whole names no longer all fit on a laptop's screen.
_CROWD = 40


def halo_marks(context: MarkContext, focus: Focus) -> Iterator[Mark]:
    """Rings round the units that are spotted, dashed where a close call decides it."""
    palette, spotted, doubtful = context.palette, _spotted(context, focus), _doubtful(context, focus)
    for key, unit in context.units.items():
        if key in doubtful or key in spotted:
            pen = palette.pen(palette.spotted, 1.2, _SHORT_DASHES if key in doubtful else SOLID)
            glow = faded(YELLOW, 0.16 if palette.dark else 0.5) if key in spotted else None
            yield Shape(ring_round(unit, context.places[key], HALO), pen, glow)


def unit_marks(context: MarkContext, focus: Focus, involved: frozenset[str]) -> Iterator[Mark]:
    """Each unit's base and name. `involved` holds the units at the far ends of the lines drawn."""
    attended, spotted, doubtful = focus.attended, _spotted(context, focus), _doubtful(context, focus)
    outlined = () if focus.as_recorded else {unit.id for unit in context.view.awaiting_models}
    for key, unit in context.units.items():
        if focus.as_recorded and unit.state == "held":
            unit = replace(unit, state="seen", stale=False)
        yield from _base(context, unit)
        if key in attended:
            width = 2.5 if key in focus.selected else 1.2
            ring = ring_round(unit, context.places[key], HALO + 0.25)
            yield Shape(ring, context.palette.pen(context.palette.ink, width), solid=True)
        notes = _notes(context, focus, unit, key in doubtful)
        if key in outlined and key not in attended:
            continue  # its outline names it
        if focus.names or notes or key in attended or key in involved:
            yield _name(
                context, unit, notes, key in attended, key in involved, bool(involved), key in spotted
            )


def age(seconds: float) -> str:
    """A span of time in round words, such as "3 min"."""
    if seconds < 60:
        return f"{max(seconds, 0):.0f} s"
    if seconds < 7200:
        return f"{seconds // 60:.0f} min"
    return f"{seconds // 3600:.0f} h" if seconds < 172800 else f"{seconds // 86400:.0f} days"


def _spotted(context: MarkContext, focus: Focus) -> frozenset[str]:
    return _announced(context) if focus.as_recorded else context.view.spotted


def _announced(context: MarkContext) -> frozenset[str]:
    """Those that some side has been told it spots."""
    return frozenset[str]().union(*context.view.situation.spotted.values())


def _doubtful(context: MarkContext, focus: Focus) -> frozenset[str]:
    return frozenset() if context.view.side or focus.as_recorded else context.view.sightings.doubtful_targets


def _is_unspotted_enemy(context: MarkContext, unit: Unit) -> bool:
    return context.is_enemy(unit) and unit.id not in context.view.spotted and not unit.is_blind


def _base(context: MarkContext, unit: Unit) -> Iterator[Mark]:
    assert unit.pose is not None
    palette, colour, centre = context.palette, context.colours[unit.side], context.places[unit.id]
    hollow = unit.hidden or _is_unspotted_enemy(context, unit) or unit.state == "held"
    dashes = DOTTED if unit.hidden else _SHORT_DASHES if unit.state == "held" else SOLID
    # Over a picture the model must show through, unless there is none.
    strength = 0.18 if hollow else 1.0 if palette.ground else 0.7 if unit.state == "placed" else 0.42
    flat = palette.ground and not hollow
    edge = mixed(colour, palette.ink, 0.45) if flat else palette.bright(colour)
    pen = palette.pen(ORANGE if unit.stale else edge, 1.0 if flat else 1.8, dashes)
    yield Shape(context.on_base(unit, unit.footprint), pen, faded(colour, strength), solid=True)
    if unit.is_blind:
        yield Label(centre, "?", WHITE, priority=200, size=12, bold=True, needed=True, pinned=True)
        return
    front = (unit.base.width if unit.base.round else unit.base.depth) / 2
    nose = as_place(context.on_base(unit, unit.pose.table_from_local((0, front))))
    rim = palette.casing or palette.ground or BLACK
    yield Symbol(nose, context.glyphs[unit.side], WHITE, 3.0, mixed(colour, BLACK, 0.35), unit.pose.heading)
    if unit.turret:
        turn, length = math.radians(unit.pose.heading + unit.turret), corner_radius(unit) + HALO
        muzzle = (centre[0] + length * math.cos(turn), centre[1] + length * math.sin(turn))
        yield Shape(at_height([centre[:2], muzzle], centre[2]), Pen(palette.ink, 2, casing=rim), closed=False)
        yield Symbol(centre, "dot", palette.ink, 2.5)


def _notes(context: MarkContext, focus: Focus, unit: Unit, doubtful: bool) -> list[str]:
    view, notes = context.view, []
    if unit.hidden:
        notes.append("hidden")
        if unit.id in _spotted(context, focus) - _announced(context):
            # The ring alone would tempt the referee to put the model down before the rules give it away.
            notes.append("not announced")
    if unit.state == "held" and focus.back_in_place is None:
        since = view.held_since.get(unit.id)
        word = "stale" if unit.stale else "held"
        notes.append(word if since is None or focus.now is None else f"{word} {age(focus.now - since)}")
    if doubtful:
        notes.append("close call")
    return notes


def _name(
    context: MarkContext,
    unit: Unit,
    notes: list[str],
    attended: bool,
    involved: bool,
    busy: bool,
    ringed: bool,
) -> Label:
    palette, colour = context.palette, context.colours[unit.side]
    unspotted = _is_unspotted_enemy(context, unit)
    statuses = sorted(unit.status) if attended else []
    name = short_name(unit) if len(context.places) > _CROWD and not attended else unit.name
    text = " · ".join([_shortened(name), *statuses, *notes, *["unspotted"] * (unspotted and attended)])
    at, clearance = context.places[unit.id], label_clearance(unit) + (HALO if ringed else 0.1)
    if attended:
        plate = mixed(colour, BLACK, 0.25)
        return Label(at, text, WHITE, plate, 100, clearance + 0.4, size=12, bold=True, needed=True)
    # With lines on show, the names of bystanders step back. Their plates stay, or a picture would drown them.
    strength = 0.85 if busy and not involved and not notes else 1.0
    priority = 40 * involved + 20 * bool(notes) + 5 * ringed - unspotted
    lettering = faded(palette.lettering(colour), strength)
    return Label(at, text, lettering, palette.paper, priority, clearance, size=10.5, needed=unit.stale)


def _shortened(name: str, longest: int = 28) -> str:
    """A long name with its middle cut out, since a unit's number comes last."""
    return name if len(name) <= longest else f"{name[: longest - 9]}…{name[-8:]}"
