"""Marks for units: bases, facings, names, and the rings that show who is spotted."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import DOTTED, SOLID, Colour, Label, Mark, Pen, Shape, Symbol
from tabletop_ar.overlay.marks.context import (
    MarkContext,
    at_height,
    corner_radius,
    label_clearance,
    ring_round,
)
from tabletop_ar.overlay.marks.formations import (
    DrawnFormation,
    drawn_formations,
    scale_of,
    straggler_marks,
)
from tabletop_ar.overlay.marks.labels import (
    COUNTER,
    STATUS,
    badges_of,
    formation_label,
    model_numbers,
    shortened,
)
from tabletop_ar.overlay.marks.type_symbols import type_marks
from tabletop_ar.overlay.palette import BLACK, ORANGE, WHITE, YELLOW, faded, mixed
from tabletop_ar.overlay.unit_card import short_name
from tabletop_ar.table.pieces import Unit

HALO = 0.3
"""Inches from a base's corner to the ring that says it is spotted."""
_TIGHT_HALO = 0.08
"""The same, among models that stand close together."""
_MOST_IN_FULL = 4
"""With more units selected than this, their labels are not enlarged."""
_SHORT_DASHES = (4.0, 3.0)
# With more units than this, whole names no longer all fit on a laptop's screen.
_CROWD = 40
_LEAST_SCALE_FOR_FRONTS = 8.0
"""Pixels to an inch. Below this, as on a phone, the mark on its front would hide a small base."""
_LOOK_RING = 0.78


def halo_marks(context: MarkContext, focus: Focus) -> Iterator[Mark]:
    """Each detachment's outline, and rings round the spotted, dashed where a close call decides."""
    palette, spotted, doubtful = context.palette, _spotted(context, focus), _doubtful(context, focus)
    glow, gaps = faded(YELLOW, 0.16 if palette.dark else 0.5), dict.fromkeys(context.units, HALO)
    for drawn in drawn_formations(context, focus):
        colour, outline = context.colours[drawn.formation.side], drawn.group.outline
        dashes = DOTTED if all(unit.hidden for unit in drawn.body) else SOLID
        pen, fill = (
            Pen(faded(palette.bright(colour), 0.8 if drawn.closed else 0.45), 1.2, dashes),
            faded(colour, 0.12),
        )
        body = [unit.id for unit in drawn.body]
        if drawn.closed and spotted.issuperset(body) and doubtful.isdisjoint(body):
            pen, fill = palette.pen(palette.spotted, 1.5, dashes), glow
            gaps = {key: gap for key, gap in gaps.items() if key not in body}
        elif drawn.closed or drawn.group.shoulder_to_shoulder:
            gaps |= dict.fromkeys(body, _TIGHT_HALO)
        if drawn.selected and drawn.closed:
            pen = palette.pen(palette.ink, 2.5)
        yield Shape(outline, pen, fill)
    for key, gap in gaps.items():
        if key in doubtful or key in spotted:
            pen = palette.pen(palette.spotted, 1.2, _SHORT_DASHES if key in doubtful else SOLID)
            yield Shape(
                ring_round(context.units[key], context.places[key], gap),
                pen,
                glow if key in spotted else None,
            )
    yield from straggler_marks(context)


def unit_marks(context: MarkContext, focus: Focus, involved: frozenset[str]) -> Iterator[Mark]:
    """Bases, symbols, and the labels of units and detachments. `involved` holds the lines' far ends."""
    spotted, doubtful = _spotted(context, focus), _doubtful(context, focus)
    outlined = () if focus.as_recorded else {unit.id for unit in context.view.awaiting_models}
    formations, scale = drawn_formations(context, focus), scale_of(context, focus)
    closed = {unit.id: drawn for drawn in formations if drawn.closed for unit in drawn.body}
    opened = (d for d in formations if d.closed and (d.pointed_at or any(key in outlined for key in d.ids)))
    numbers = {key: number for drawn in opened for key, number in model_numbers(drawn).items()}
    few, notes, symbols = len(focus.selected) <= _MOST_IN_FULL, dict[str, list[str]](), []
    selected = frozenset(focus.selected)
    pointed_at = frozenset(focus.attended) - selected | {focus.hovered}
    for key, unit in context.units.items():
        if focus.as_recorded and unit.state == "held":
            unit = replace(unit, state="seen", stale=False)
        yield context.once_for(_base, unit)
        yield from _on_base(context, unit, scale)
        if not focus.as_recorded and context.view.found_by(unit) == "look":
            yield _look_ring(context, unit)
        within, place = closed.get(key), context.places[key]
        singled_out = key in selected and not (within and within.selected)
        attended = (singled_out and few) or key in pointed_at
        if singled_out or attended:
            ring = ring_round(unit, place, _TIGHT_HALO if within else HALO + 0.25)
            yield Shape(
                ring, context.palette.pen(context.palette.ink, 2.5 if singled_out else 1.2), solid=True
            )
        notes[key] = _notes(context, focus, unit, key in doubtful)
        if within and key in numbers:
            size = min(max(0.72 * scale * min(unit.base.width, unit.base.depth), 8), 12)
            yield Label(
                place,
                numbers[key],
                context.once_for(_symbol_colour, unit),
                None,
                150,
                size=size,
                bold=True,
                pinned=True,
            )
        elif not unit.is_blind:
            symbols.append((unit, context.once_for(_symbol_colour, unit)))
        if key in outlined and not attended:
            continue  # its outline names it
        if within and not (attended or unit.stale or (within.pointed_at and key not in numbers)):
            yield from _pip(context, unit, within)
        elif focus.names or notes[key] or attended or key in involved:
            yield context.once_for(
                _name, unit, tuple(notes[key]), attended, key in involved, bool(involved), key in spotted
            )
        elif badges := badges_of(context, [unit], brief=True):
            yield Label(place, "", BLACK, clearance=label_clearance(unit) + 0.1, size=10.5, badges=badges)
    yield from type_marks(context, symbols, scale)
    for drawn in formations:
        if focus.names or drawn.selected or drawn.pointed_at:
            # "held 5 s" and "held 9 s" are counted together.
            words = (re.sub(r" \d.*", "", note) for key in drawn.ids for note in notes[key])
            yield formation_label(context, drawn, Counter(words))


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
    if context.view.viewer.is_public:
        return False  # the public spots nobody, so every base would be hollow
    return context.is_enemy(unit) and unit.id not in context.view.spotted and not unit.is_blind


def _is_hollow(context: MarkContext, unit: Unit) -> bool:
    return unit.hidden or _is_unspotted_enemy(context, unit) or unit.state == "held"


def _symbol_colour(context: MarkContext, unit: Unit) -> Colour:
    on_paper = context.palette.ground and _is_hollow(context, unit)
    return context.palette.lettering(context.colours[unit.side]) if on_paper else WHITE


def _pip(context: MarkContext, unit: Unit, within: DrawnFormation) -> Iterator[Mark]:
    """A dot on a model that has a counter, or a status that the rest of its closed detachment lack."""
    if any(unit.counters.values()) or unit.status - within.group.shared_statuses:
        (x, y, z), out = context.places[unit.id], 0.62 * label_clearance(unit)
        yield Symbol(
            (x + out, y - out, z), "dot", COUNTER if any(unit.counters.values()) else STATUS, 3.0, BLACK
        )


def _base(context: MarkContext, unit: Unit) -> Mark:
    palette, colour = context.palette, context.colours[unit.side]
    hollow = _is_hollow(context, unit)
    dashes = DOTTED if unit.hidden else _SHORT_DASHES if unit.state == "held" else SOLID
    # Over a picture the model must show through, unless there is none.
    strength = 0.18 if hollow else 1.0 if palette.ground else 0.7 if unit.state == "placed" else 0.42
    flat = palette.ground and not hollow
    edge = mixed(colour, palette.ink, 0.45) if flat else palette.bright(colour)
    pen = palette.pen(ORANGE if unit.stale else edge, 1.0 if flat else 1.8, dashes)
    return Shape(context.on_base(unit, unit.footprint), pen, faded(colour, strength), solid=True)


def _on_base(context: MarkContext, unit: Unit, scale: float) -> Iterator[Mark]:
    """A Blind's question mark, or the mark on a unit's front and its turret."""
    assert unit.pose is not None
    palette, centre = context.palette, context.places[unit.id]
    if unit.is_blind:
        yield Label(centre, "?", WHITE, priority=200, size=12, bold=True, needed=True, pinned=True)
        return
    front = (unit.base.width if unit.base.round else unit.base.depth) / 2
    rim = palette.casing or palette.ground or BLACK
    if scale >= _LEAST_SCALE_FOR_FRONTS or front * scale >= _LEAST_SCALE_FOR_FRONTS / 2:
        yield context.once_for(_front, unit, front, min(max(0.36 * front * scale, 2.0), 3.0))
    if unit.turret:
        turn, length = math.radians(unit.pose.heading + unit.turret), corner_radius(unit) + HALO
        muzzle = (centre[0] + length * math.cos(turn), centre[1] + length * math.sin(turn))
        yield Shape(at_height([centre[:2], muzzle], centre[2]), Pen(palette.ink, 2, casing=rim), closed=False)
        yield Symbol(centre, "dot", palette.ink, 2.5)


def _front(context: MarkContext, unit: Unit, ahead: float, size: float) -> Mark:
    assert unit.pose is not None
    turn = math.radians(unit.pose.heading)
    at = context.place_on_base(unit, ahead * math.cos(turn), ahead * math.sin(turn))
    edge = mixed(context.colours[unit.side], BLACK, 0.35)
    return Symbol(at, context.glyphs[unit.side], WHITE, size, edge, unit.pose.heading)


def _look_ring(context: MarkContext, unit: Unit) -> Mark:
    """A second line inside the base, which says that the camera follows it by its look."""
    assert unit.pose is not None
    inner = unit.pose.table_from_local(unit.base.outline * _LOOK_RING)
    return Shape(context.on_base(unit, inner), Pen(WHITE, 1.0))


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
    notes: tuple[str, ...],
    attended: bool,
    involved: bool,
    busy: bool,
    ringed: bool,
) -> Label:
    palette, colour = context.palette, context.colours[unit.side]
    unspotted = _is_unspotted_enemy(context, unit)
    badges = badges_of(context, [unit], brief=not attended)
    name = short_name(unit) if len(context.places) > _CROWD and not attended else unit.name
    text = " · ".join([shortened(name), *notes, *["unspotted"] * (unspotted and attended)])
    at, clearance = context.places[unit.id], label_clearance(unit) + (HALO if ringed else 0.1)
    if attended:
        plate = mixed(colour, BLACK, 0.25)
        return Label(
            at, text, WHITE, plate, 100, clearance + 0.4, size=12, bold=True, needed=True, badges=badges
        )
    # With lines on show, the names of bystanders step back. Their plates stay, or a picture would drown them.
    strength = 0.85 if busy and not involved and not notes else 1.0
    priority = 40 * involved + 20 * bool(notes or badges) + 5 * ringed - unspotted
    lettering = faded(palette.lettering(colour), strength)
    return Label(
        at, text, lettering, palette.paper, priority, clearance, size=10.5, needed=unit.stale, badges=badges
    )
