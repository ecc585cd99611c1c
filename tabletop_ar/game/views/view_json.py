"""Views and outcomes as the JSON of `analyse`, `replay`, `track` and `act`. See docs/commands.md."""

from collections.abc import Sequence
from typing import Any, TypeVar

from tabletop_ar.game.record.history import History
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.viewer import Who
from tabletop_ar.game.views.formation_sightings import GroupSighting
from tabletop_ar.game.views.movement import Movement
from tabletop_ar.game.views.shots import facing_of, reaches
from tabletop_ar.game.views.sightings import Sighting
from tabletop_ar.game.views.view import View
from tabletop_ar.rules.outcomes import Explanation, Outcome
from tabletop_ar.table.detachments import Formation
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.markings import Template
from tabletop_ar.table.occupancy import Occupancy
from tabletop_ar.table.pieces import Terrain, Unit
from tabletop_ar.table.pose import Pose

T = TypeVar("T")
_MOST_BY_MODEL = 8


def view_json(view: View, *, streamed: bool = False) -> dict[str, Any]:
    """All of a view. If `streamed`, the sightings are an iterator, each made only when it is read."""
    sightings = (
        _sighting_json(sighting, why) | _shot_json(view, sighting) for sighting, why in view.explained()
    )
    notices = _as_released_if_short(view, view.notices_by_model, view.notices)
    return {
        "units": [unit_json(unit) | _in_play_json(view, unit) for unit in view.board.units],
        "terrain": [terrain_json(piece) for piece in view.board.terrain],
        "sightings": sightings if streamed else list(sightings),
        "detachments": [_formation_json(formation) for formation in view.board.formations],
        "detachment_sightings": [_group_sighting_json(each) for each in view.formation_sightings],
        "objectives": [
            {
                "name": each.objective.name,
                "within": dict(each.within),
                "held_by": each.held_by,
                "close_call": each.close_call,
            }
            for each in view.objectives
        ],
        "zones": [
            {"name": zone.name, "side": zone.side, "outline": [list(corner) for corner in zone.outline]}
            for zone in view.board.zones
        ],
        "templates": [_template_json(template, under) for template, under in view.templates],
        "last_seen": [
            {"name": marker.name, "side": marker.side, "by": marker.by, "turn": marker.turn}
            | _pose(marker.pose)
            for marker in view.last_seen
        ],
        "casualties": [{"name": unit.name, "side": unit.side} for unit in view.casualties],
        "reserves": [{"name": u.name, "side": u.side, "arrives": u.arrives} for u in view.reserves],
        "shots": [shot.json() for shot in view.shots],
        **view.score.json(),
        "points": [],
        "warnings": [notice.text for notice in notices if notice.warning],
        "prompts": [notice.text for notice in notices if not notice.warning],
    }


def last_position_json(
    history: History, who: Who, length_unit: LengthUnit = "in", *, streamed: bool = False
) -> dict[str, Any]:
    """A game as it stands, with its turn and phase."""
    view = View(last := history.last, who, length_unit)
    by_model = [line for _, lines in view.announcements for line in lines]
    answer = {
        "turn": view.turn,
        "phase": view.phase,
        "pre_measuring": last.pre_measuring,
        "read_aloud": list(_as_released_if_short(view, by_model, view.read_aloud)),
        **view_json(view, streamed=streamed),
    }
    if history.damage:
        # Line numbers would tell a side how much has happened out of its sight.
        answer["warnings"] += history.damage if view.side is None else ["The record is damaged in places."]
    return answer


def unit_json(unit: Unit) -> dict[str, Any]:
    """A unit's names and place."""
    named = {"name": unit.name, "id": unit.id, "side": unit.side, "type": unit.type, "state": unit.state}
    error = round(unit.error, 3) if unit.pose else None
    return named | _pose(unit.pose) | {"error": error, "stale": unit.stale}


def outcome_json(outcome: Outcome, position: Position) -> dict[str, Any]:
    """The answer to an action."""
    return {
        "accepted": outcome.accepted,
        "success": outcome.success,
        "chance": None if outcome.chance is None else round(float(outcome.chance), 6),
        "why": outcome_lines(outcome),
        "turn": position.turn,
        "phase": position.phase,
        **outcome.details,
    }


def outcome_lines(outcome: Outcome) -> list[str]:
    """An outcome's text and reasons, with nothing said twice."""
    steps = [str(step) for step in outcome.steps]
    repeated = not outcome.text or any(step.startswith(outcome.text) for step in steps)
    return steps if repeated else [outcome.text, *steps]


def _sighting_json(sighting: Sighting, why: Explanation) -> dict[str, Any]:
    return {
        "observer": sighting.observer.name,
        "target": sighting.target.name,
        "observer_id": sighting.observer.id,
        "target_id": sighting.target.id,
        "range": None if sighting.range is None else round(sighting.range, 3),
        "estimated": sighting.estimated,
        "spotted": sighting.spotted,
        "cover": sighting.cover,
        **sighting.details,
        "close_call": sighting.close_call,
        "stale": sighting.stale,
        "why": [str(step) for step in why.steps],
    }


def _shot_json(view: View, sighting: Sighting) -> dict[str, Any]:
    weapons = [
        {"name": reach.weapon.name, "band": reach.band.name or None}
        for reach in reaches(view.situation, sighting)
        if reach.band
    ]
    return {"weapons": None if sighting.range is None else weapons, "facing": facing_of(view.rules, sighting)}


def _template_json(template: Template, under: Occupancy) -> dict[str, Any]:
    shape = (
        {"to": list(template.to), "width": template.width} if template.to else {"radius": template.width / 2}
    )
    groups = {"under": under.units, "partly": under.partly, "close_calls": under.close}
    named = {key: [unit.name for unit in units] for key, units in groups.items()}
    return {"name": template.name, "at": list(template.at), **shape, **named}


def _move_json(move: Movement | None) -> dict[str, Any]:
    if move is None:
        return dict.fromkeys(("moved", "move", "too_far"))
    return {"moved": round(move.inches, 3), "move": move.allowance, "too_far": move.too_far}


def _as_released_if_short(view: View, by_model: Sequence[T], by_detachment: Sequence[T]) -> Sequence[T]:
    """A list by model, as the first release gave it, unless it is long or the game declares detachments."""
    return by_detachment if view.board.detachments or len(by_model) > _MOST_BY_MODEL else by_model


def _formation_json(formation: Formation) -> dict[str, Any]:
    return {
        "name": formation.name,
        "side": formation.side,
        "part_of": formation.parent.name if formation.parent else None,
        "units": [unit.name for unit in formation.units],
        "stragglers": [unit.name for unit in formation.stragglers],
    }


def _group_sighting_json(seen: GroupSighting) -> dict[str, Any]:
    inches = seen.nearest.range
    return {
        "observer": seen.observer.name,
        "target": seen.target.name,
        "observer_side": seen.observer.side,
        "target_side": seen.target.side,
        "observers": seen.observers,
        "targets": seen.targets,
        "in_cover": seen.in_cover,
        "range": None if inches is None else round(inches, 3),
        "estimated": seen.nearest.estimated,
    }


def _in_play_json(view: View, unit: Unit) -> dict[str, Any]:
    return {
        "status": sorted(unit.status),
        "counters": dict(unit.counters),
        "hidden": unit.hidden,
        "detachment": unit.detachment or None,
        "off_table": view.board.off_table(unit),
        **_move_json(view.movements.get(unit.id)),
        "found_by": view.found_by(unit),
        "spotted": unit.id in view.spotted,
        "remarks": view.remarks(unit),
    }


def terrain_json(piece: Terrain) -> dict[str, Any]:
    centre = piece.centre
    pose = Pose(*centre, piece.pose.heading) if piece.pose and centre else None
    named = {"name": piece.name, "kind": piece.kind_name, "state": piece.state}
    named |= {"like": piece.kind} if piece.own_kind else {}
    return named | _pose(pose) | {"outline": piece.footprint.round(3).tolist()}


def _pose(pose: Pose | None) -> dict[str, float | None]:
    if pose is None:
        return dict.fromkeys(("x", "y", "heading"))
    return {"x": round(pose.x, 4), "y": round(pose.y, 4), "heading": round(pose.heading % 360, 2)}
