"""Describes units in a few words, and finds them by a few letters."""

from collections.abc import Sequence

from tabletop_ar.game.views.view import View
from tabletop_ar.game.wording.lines import some_of
from tabletop_ar.game.wording.models import counted_kinds, kind_of
from tabletop_ar.overlay.badges import counter_badges
from tabletop_ar.overlay.marks.units import age
from tabletop_ar.overlay.tape_words import move_words, weapon_words
from tabletop_ar.presenters.order_of_battle import state_words
from tabletop_ar.rules.plurals import counted
from tabletop_ar.scenario.rosters.own_columns import own_column_words
from tabletop_ar.table.board import Board
from tabletop_ar.table.pieces import Unit


def tally(view: View, side: str) -> str:
    """A side's strength, as "12 units, 3 spotted, 1 lost"."""
    units = [unit for unit in view.board.units if unit.side == side]
    counts = {
        "spotted": sum(unit.id in view.spotted for unit in units),
        "hidden": sum(unit.hidden for unit in units),
        "in reserve": sum(unit.side == side for unit in view.reserves),
        "lost": sum(unit.side == side for unit in view.casualties),
    }
    more = (f"{count} {word}" for word, count in counts.items() if count)
    return ", ".join((counted(len(units), "unit"), *more))


def title(board: Board, units: Sequence[Unit]) -> str:
    """A heading for a selection: a unit's or a detachment's name, "4 of 1st Troop" or "4 units"."""
    if len(units) == 1:
        return units[0].name
    formation = board.formations.holding([unit.id for unit in units])
    return some_of(units, formation) if formation else f"{len(units)} units"


def describe(view: View, units: Sequence[Unit], now: float) -> str:
    """One unit's facts in a line, a detachment's, or the names of several."""
    if len(units) > 1:
        if formation := view.board.formations.made_of([unit.id for unit in units]):
            part_of = f"part of {formation.parent.name}" if formation.parent else ""
            kinds = counted_kinds(map(kind_of, units))
            facts = (formation.side, kinds, part_of, state_words(view, units), *own_column_words(units))
            return " · ".join(filter(None, facts))
        return ", ".join(unit.name for unit in units)
    (unit,) = units
    words = [unit.side, unit.type.replace("-", " "), unit.detachment, "hidden" * unit.hidden]
    words += [*counter_badges([unit]), move_words(view, unit), weapon_words(view, unit)]
    words += [*own_column_words([unit]), f"known as {unit.known_as}" * bool(unit.known_as)]
    words += [*view.remarks(unit), _whereabouts(view, unit, now)]
    if unit.holds:
        words.append(
            "holds " + ", ".join(view.board.by_id[k].name for k in unit.holds if k in view.board.by_id)
        )
    return " · ".join(word for word in words if word)


def find(board: Board, typed: str) -> list[Unit]:
    """The units that some typed words pick out.

    A unit, a detachment or a side by its name; else all whose names have every word. Commas add more.
    """
    if (found := _find_one(board, typed)) or "," not in typed:
        return found
    parts = (unit for part in typed.split(",") for unit in _find_one(board, part))
    return list({unit.id: unit for unit in parts}.values())


def with_detachments(board: Board, units: Sequence[Unit]) -> list[Unit]:
    """The units, followed by the rest of their detachments. A whole one gives the one that it is part of."""
    ids = {unit.id for unit in units}
    wider = (
        next((each for each in own.upwards() if not ids.issuperset(each.ids)), own)
        for own in dict.fromkeys(board.formations.of(unit.id) for unit in units)
        if own
    )
    return list({unit.id: unit for unit in (*units, *(u for each in wider for u in each.units))}.values())


def by_hand(unit: Unit) -> bool:
    """Whether dragging a unit moves it, as when the camera knows its place no better than the referee."""
    return unit.state == "placed" or unit.stale


def pair_of(board: Board, selection: Sequence[str]) -> tuple[str, str] | None:
    """The observer and target that a selection of a unit and then one enemy asks about."""
    sides = [board.by_id[key].side for key in selection if key in board.by_id]
    if len(selection) == len(sides) == 2 and board.enemies(*sides):
        return (selection[0], selection[1])
    return None


def _find_one(board: Board, typed: str) -> list[Unit]:
    if not (words := typed.casefold().split()):
        return []
    if formations := board.formations.called(" ".join(words)):
        named = [unit for unit in board.units if unit.name.casefold().split() == words]
        return named or [unit for formation in formations for unit in formation.units]
    for key in ("name", "detachment", "side"):
        if exact := [unit for unit in board.units if getattr(unit, key).casefold().split() == words]:
            return exact
    return [u for u in board.units if all(word in u.name.casefold() for word in words)] or [
        u
        for u in board.units
        if all(word in f"{u.side} {u.detachment} {u.type}".casefold() for word in words)
    ]


def _whereabouts(view: View, unit: Unit, now: float) -> str:
    if view.board.off_table(unit):
        return "off the table"
    match unit.state:
        case "seen":
            how = "followed by its look, to" if view.found_by(unit) == "look" else "measured to"
            return f"{how} ±{view.situation.length(unit.error, 2)}"
        case "held":
            since = view.held_since.get(unit.id)
            return "held" if since is None else f"held, unseen for {age(now - since)}"
        case "placed":
            return "placed by hand"
        case _:
            return "not on the table"
