"""Fire under rules that have none of their own, and what is kept of any system's shots and their results."""

from collections.abc import Iterable

from tabletop_ar.game.actions.handlers import HANDLERS, ActionHandler, action
from tabletop_ar.game.actions.markers import add_to_counter
from tabletop_ar.game.draft import Draft
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.state.sections import ShotEnd, StoredShot
from tabletop_ar.rules.contract import Arguments
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Step
from tabletop_ar.rules.plurals import counted
from tabletop_ar.rules.rulebook import PLAIN_FIRE
from tabletop_ar.scenario.keys.values import parse_counters
from tabletop_ar.scenario.limits import LARGEST_COUNT
from tabletop_ar.table.pieces import Unit

FIRE_RESULT = "fire-result"
# Any other way of losing a unit, such as a close combat, is nobody's shot.
_AFTER_FIRE = (PLAIN_FIRE.name, FIRE_RESULT, "casualty", "next-phase")


def _fire(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    unit, target, position = arguments["unit"], arguments["target"], draft.position
    if unit.is_blind:
        return f"{unit.name} is only a marker. Choose one of the units that it stands for."
    if not position.board.enemies(unit.side, target.side):
        return f"{target.name} is not an enemy of {unit.name}."
    if absent := [each.name for each in (unit, target) if not position.board.on_table(each)]:
        return f"{absent[0]} is not on the table. Place it first."
    if not position.knows_of(unit.side, target):
        return f"{unit.side} has not spotted {target.name}, so it cannot be targeted."
    table = position.verdict_table
    rows = {each.id: row for row, each in enumerate(table.situation.board.standing)}
    pair = (rows[unit.id], rows[target.id]) if target.id in rows else None
    if pair and not (table.verdicts.spotted[pair] or arguments["indirect"]):
        return f"{unit.name} has no shot at {target.name}. Overrule that, or make it indirect fire."
    if pair:
        inches = float(table.verdicts.range[pair])
        situation = draft.situation
        draft.steps.append(
            Step("measurement", f"{unit.name} is {situation.length(inches)} from {target.name}.")
        )
        # Not refused: in most games, fire that was declared and falls short is simply a miss.
        if (weapons := situation.weapons_of(unit)) and not any(each.band_at(inches) for each in weapons):
            draft.steps.append(Step("measurement", f"{unit.name} is out of range of {target.name}."))
    draft.say(line := f"{unit.name} fires at {target.name}.")
    for side in draft.sides_watching(target):
        draft.tell_only(side, line if position.knows_of(side, unit) else f"{target.name} comes under fire.")
    return None


HANDLERS[PLAIN_FIRE.name] = ActionHandler(PLAIN_FIRE, _fire, keeps_spotted=True)


@action(
    FIRE_RESULT,
    "Record the result",
    "Say what the latest fire did.",
    Field("hits", "integer", "How many hits it scored", least=0, most=LARGEST_COUNT),
    Field("counters", "text", "Added to each target, such as: pins 1"),
    Field("casualties", "units", "The models that it destroyed"),
    Field("destroyed", "flag", "It destroyed every model that it was aimed at", default=False),
    Field("target", "units", "For earlier fire in this turn: what it was aimed at"),
    keeps_spotted=True,
)
def _fire_result(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    position, hits = draft.position, arguments["hits"]
    if not (volley := latest_volley(position, arguments["target"])):
        at = f" at {arguments['target'][0].name}" if arguments["target"] else ""
        return f"Nobody has fired{at} this turn. Use Fire first."
    counters = parse_counters(arguments["counters"]) if arguments["counters"] else {}
    aimed = dict.fromkeys(shot["target"]["unit"] for shot in volley.values())
    targets = arguments["target"] or [position.board.by_id[k] for k in aimed if k in position.board.by_id]
    # A detachment's fire falls on the whole of its target, whichever models were nearest.
    whole = len(volley) > 1 and not arguments["target"]
    marked = dict.fromkeys(
        key for unit in targets for key in (_squad_of(position, unit) if whole else (unit.id,))
    )
    fallen = {unit.id: unit for unit in (*(arguments["casualties"] or ()), *targets * arguments["destroyed"])}
    if hits is None and not (counters or fallen):
        return "Give the hits, counters or casualties. For a miss, give 0 hits."
    key, first = next(iter(volley.items()))
    if hits is not None:
        draft.set(sections.SHOT, key, first | {"hits": hits})
        words = f"The fire scores {counted(hits, 'hit')}." if hits else "The fire misses."
        draft.say(words)
        for side in first["target"]["known_to"]:
            draft.tell_only(side, words)
    draft.set(sections.SHOT, key, (draft.get(sections.SHOT, key) or first) | {"settled": True})
    for each in (each for each in marked if each in position.board.by_id and each not in fallen):
        for name, count in counters.items():
            add_to_counter(draft, each, name, count)
    for unit in fallen.values():
        draft.say(f"{unit.name} is a casualty.", draft.sides_watching(unit))
        draft.remove_casualty(unit)
        _credit(draft, unit, next((k for k, s in volley.items() if s["target"]["unit"] == unit.id), key))
    return None


def latest_volley(position: Position, at: Iterable[Unit] | None = None) -> dict[str, StoredShot]:
    """The shots of this turn's last Fire action, or of the last at one of those units or their squads."""
    shots = {key: s for key, s in position.section(sections.SHOT).items() if s["turn"] == position.turn}
    wanted = None if at is None else {key for unit in at for key in _squad_of(position, unit)}
    last = max(
        (s["volley"] for s in shots.values() if wanted is None or s["target"]["unit"] in wanted), default=0
    )
    return {key: shot for key, shot in shots.items() if shot["volley"] == last}


def note_shot(draft: Draft, name: str, arguments: Arguments, hits: int | None = None) -> None:
    """Keep a shot, if the action that has just been accepted is any system's Fire.

    `hits` is given by rules that have rolled for them.
    """
    firer, target, before = arguments.get("unit"), arguments.get("target"), draft.before
    if name == PLAIN_FIRE.name and isinstance(firer, Unit) and isinstance(target, Unit):
        shot = StoredShot(
            volley=draft.number,
            turn=before.turn,
            phase=before.phase,
            firer=_end(draft, firer),
            target=_end(draft, target),
            destroyed=[],
        )
        if "destroyed" in arguments:  # these rules take the result with the fire, and say when it counts
            shot["settled"] = True
        if hits is not None:
            shot["hits"], shot["settled"] = hits, True
        draft.set(sections.SHOT, f"{draft.number} {len(draft.changes.get(sections.SHOT, ()))}", shot)


def credit_casualties(draft: Draft, name: str) -> None:
    """Put the units that an action removed down to the last shot at them or their squad in this phase."""
    before = draft.before
    if name not in _AFTER_FIRE or name == FIRE_RESULT:
        return
    for key, fallen in list(draft.changes.get(sections.CASUALTY, {}).items()):
        if fallen and (unit := before.board.by_id.get(key)):
            squad = _squad_of(before, unit)
            shots = [
                (shot["volley"], shot["target"]["unit"] == key, shot_key)
                for shot_key, shot in draft.position.section(sections.SHOT).items()
                if (shot["turn"], shot["phase"]) == (before.turn, before.phase)
                and shot["target"]["unit"] in squad
            ]
            if shots:
                _credit(draft, unit, max(shots)[2])


def _credit(draft: Draft, unit: Unit, key: str) -> None:
    if (shot := draft.get(sections.SHOT, key)) and (fallen := draft.get(sections.CASUALTY, unit.id)):
        draft.set(sections.CASUALTY, unit.id, fallen | {"shot": key})
        destroyed = [*(end for end in shot["destroyed"] if end["unit"] != unit.id), _end(draft, unit)]
        draft.set(sections.SHOT, key, shot | {"destroyed": destroyed, "settled": True})


def _squad_of(position: Position, unit: Unit) -> tuple[str, ...]:
    formation = position.board.formations.of(unit.id)
    fallen = (u.id for u in position.casualties if (u.side, u.detachment) == (unit.side, unit.detachment))
    return (*formation.ids, *fallen) if formation else (unit.id,)


def _end(draft: Draft, unit: Unit) -> ShotEnd:
    at = list(unit.pose.at) if unit.pose else None
    return ShotEnd(unit=unit.id, name=unit.name, side=unit.side, at=at, known_to=draft.sides_watching(unit))
