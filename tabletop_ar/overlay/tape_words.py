"""Moves, weapons, facings and objectives in a few words, for cards, lists and the map."""

from tabletop_ar.game.views.shots import facing_of, reaches
from tabletop_ar.game.views.sightings import Sighting
from tabletop_ar.game.views.view import View
from tabletop_ar.table.facings import facing_in_doubt
from tabletop_ar.table.objectives import ObjectiveStanding
from tabletop_ar.table.pieces import Unit


def move_words(view: View, unit: Unit) -> str:
    """As "moved 4 in of 6 in", or "move 6 in" before it has. Empty if there is nothing to tell."""
    length = view.situation.granted_length
    if (move := view.movements.get(unit.id)) is None:
        # Its allowance is the side's own to know, even while it may not measure.
        allowance = None if _is_enemy(view, unit) else view.rules.move_allowance(view.situation, unit)
        return "" if allowance is None else f"move {length(allowance)}"
    if not move.inches:
        return "" if move.allowance is None else f"move {length(move.allowance)}"
    return f"moved {distance_words(view, unit)}"


def distance_words(view: View, unit: Unit) -> str:
    """A known move against its allowance, such as "7.2 in of 6 in, too far"."""
    move, length = view.movements[unit.id], view.situation.length
    limit = "" if move.allowance is None else f" of {length(move.allowance)}"
    return length(move.inches) + limit + ", too far" * move.too_far + ", allowed" * move.allowed


def weapon_words(view: View, unit: Unit) -> str:
    """A unit's weapons and their longest ranges, as "Rifle 24 in, Pistol 6 in"."""
    weapons = () if _is_enemy(view, unit) else view.situation.weapons_of(unit)
    return ", ".join(f"{weapon.name} {view.situation.granted_length(weapon.range)}" for weapon in weapons)


def reach_words(view: View, sighting: Sighting) -> str:
    """The weapons that reach, as "Rifle long, Pistol?", with "?" for a close call. Empty if it has none."""
    found = reaches(view.situation, sighting)
    words = [
        f"{reach.weapon.name} {reach.band.name if reach.band else 'just out'}".strip()
        + "?" * reach.close_call
        for reach in found
        if reach.band or reach.close_call
    ]
    return ", ".join(words) or ("out of range" if found else "")


def facing_words(view: View, sighting: Sighting) -> str:
    """The facing that a shot would strike, as "side" or "side or rear?". Empty if the target has none."""
    facing = facing_of(view.rules, sighting)
    other = facing_in_doubt(sighting.observer, sighting.target) if facing else None
    return f"{facing} or {other}?" if other else facing or ""


def strike_words(view: View, sighting: Sighting) -> str:
    """What reaches a spotted target and where it strikes, as "Gun long · side"."""
    words = (reach_words(view, sighting), facing_words(view, sighting)) if sighting.spotted else ()
    return " · ".join(filter(None, words))


def objective_words(standing: ObjectiveStanding) -> str:
    """As "Bridge: Red 3–1", "Bridge: contested 2–2" or, with nobody there, "Bridge"."""
    counts = "–".join(str(count) for count in sorted(standing.within.values(), reverse=True) if count)
    state = f": {standing.held_by or 'contested'} {counts}" if counts else ""
    return standing.objective.name + state + " · close call" * standing.close_call


def _is_enemy(view: View, unit: Unit) -> bool:
    return view.side is not None and view.board.enemies(view.side, unit.side)
