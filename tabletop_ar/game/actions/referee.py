"""The referee's actions under every rule system."""

from dataclasses import replace
from itertools import product

import numpy as np

from tabletop_ar.game.actions import turns
from tabletop_ar.game.actions.groups import UnitGroup, formation_poses, members
from tabletop_ar.game.actions.handlers import action
from tabletop_ar.game.actions.moves import follow_fix, move_piece
from tabletop_ar.game.actions.victory import GAME_IS_OVER
from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge import spotting
from tabletop_ar.game.knowledge.calls import close_pairs, make_calls
from tabletop_ar.game.state import sections
from tabletop_ar.rules.blinds import deployment
from tabletop_ar.rules.contract import Arguments
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import EVERYONE, Outcome, Step
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.pieces import Terrain, Unit, placed_by_hand
from tabletop_ar.table.pose import TABLE_FRAME, Point, Pose

# Room for reserves and off-table batteries; anything further is a slip of the keys.
_FURTHEST_OFF_TABLE = 24.0
_UNITS = Field("unit", "units", "One unit, several, or a detachment", required=True)


@action(
    "next-phase",
    "Next phase",
    "Advance the turn.",
    Field("ask", "flag", "Stay in this phase, and say why, if something in it is unanswered"),
    keeps_spotted=True,
)
def _next_phase(draft: Draft, arguments: Arguments, dice: Dice) -> str | None:
    if draft.position.is_over:
        return GAME_IS_OVER
    unanswered = turns.left_unanswered(draft)
    if unanswered and arguments["ask"]:
        return f"The {draft.position.phase} phase is not finished. {unanswered}"
    if unanswered:
        draft.say(f"Left unanswered: {unanswered}")
    turns.next_phase(draft, dice)
    return None


@action(
    "ready",
    "Ready",
    "A side has finished this phase.",
    Field("side", "side", required=True),
    Field("on", "flag", "False takes it back", default=True),
    keeps_spotted=True,
)
def _ready(draft: Draft, arguments: Arguments, _dice: Dice) -> None:
    turns.say_ready(draft, arguments["side"], arguments["on"])


@action("start-here", "Count moves from here", "Take every unit's place as where it began the turn.")
def _start_here(draft: Draft, _arguments: Arguments, _dice: Dice) -> None:
    turns.start_from_here(draft)


@action(
    "move",
    "Place by hand",
    "Put a piece somewhere, or turn it. With neither, confirm that it is where it is shown.",
    Field("unit", "piece", required=True),
    Field("to", "point"),
    Field("heading", "number", "Degrees anticlockwise from the table's near edge"),
    keeps_spotted=True,
    takes_groups=True,
)
def _move(draft: Draft, arguments: Arguments, dice: Dice) -> str | None:
    if isinstance(group := arguments["unit"], UnitGroup):
        return _move_group(draft, group, arguments, dice)
    piece: Unit | Terrain = arguments["unit"]
    if draft.get(sections.CASUALTY, piece.id):
        return f"{piece.name} is a casualty. Restore it first."
    here = piece.centre if isinstance(piece, Terrain) else piece.pose.at if piece.pose else None
    to: Point | None = arguments["to"] or here
    if to is None:
        return f"{piece.name} is not on the table. Say where it goes to."
    width, depth = size = draft.position.board.size
    if any(
        not -_FURTHEST_OFF_TABLE <= at <= edge + _FURTHEST_OFF_TABLE
        for at, edge in zip(to, size, strict=True)
    ):
        return f"{to[0]:g},{to[1]:g} is far off the {width:g} × {depth:g} in table. Check the numbers."
    facing = piece.pose.heading if piece.pose else TABLE_FRAME.heading
    pose = Pose(*to, facing if arguments["heading"] is None else arguments["heading"] % 360)
    if isinstance(piece, Terrain) and piece.mount is None and piece.pose == TABLE_FRAME and here:
        outline = pose.table_from_local(piece.footprint - here).round(4).tolist()
        draft.put(replace(piece, outline=tuple((x, y) for x, y in outline)))
        draft.say(f"{piece.name} is moved.", EVERYONE)
        return None
    draft.set(sections.LEFT_TABLE, piece.id, None)  # confirming its place answers whether it is a casualty
    said = len(draft.lines)
    move_piece(draft, placed_by_hand(piece, pose))
    if len(draft.lines) == said:
        draft.say(f"{piece.name} is placed by hand.", [piece.side] if isinstance(piece, Unit) else EVERYONE)
    return None


def _move_group(draft: Draft, group: UnitGroup, arguments: Arguments, dice: Dice) -> str | None:
    """Move a formation as a whole. With no place or heading, confirm that each model is where it is shown."""
    if arguments["to"] is None and not all(unit.pose for unit in group.units):
        return f"{group.name} is not all on the table. Say where it goes, with to=X,Y."
    for key, pose in formation_poses(group.units, arguments["to"], arguments["heading"]).items():
        unit = draft.position.pieces[key]
        if reason := _move(draft, {**arguments, "unit": unit, "to": pose.at, "heading": pose.heading}, dice):
            return reason
    return None


@action(
    "put-down",
    "Put models down",
    "Have the camera find untagged units as their models are put down, and follow them by their look.",
    Field("unit", "units", "One unit, several, or a detachment. Left out, it stops waiting for any"),
    keeps_spotted=True,
)
def _put_down(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    units: tuple[Unit, ...] = arguments["unit"] or ()
    if tagged := [unit.name for unit in units if unit.mount]:
        return f"{tagged[0]} has a tag, so the camera finds it by that. Just put it on the table."
    if hidden := [unit.name for unit in units if unit.hidden]:
        return f"{hidden[0]} is hidden, so it has no model to put down. Reveal it first."
    for key in draft.before.section(sections.AWAITED):
        draft.set(sections.AWAITED, key, None)
    for unit in units:
        draft.put(placed_by_hand(replace(unit, follow=True), None))
        draft.set(sections.AWAITED, unit.id, True)
    names = ", ".join(unit.name for unit in units)
    draft.say(f"Waiting for the models of {names}." if units else "No models are waited for.")
    return None


@action(
    "status",
    "Set status",
    "Give units a status or take it away.",
    _UNITS,
    Field("status", "text", required=True),
    Field("on", "flag", "Left out, it is given unless all of them have it"),
)
def _status(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    units: tuple[Unit, ...] = arguments["unit"]
    if not (names := tuple(status.name for status in draft.position.rules.statuses)):
        return "These rules have no statuses. Add one of your own first."
    status = Field("status", "choice", choices=names).parse(arguments["status"])
    on = any(status not in unit.status for unit in units) if arguments["on"] is None else arguments["on"]
    for unit in units:
        draft.put(replace(unit, status=unit.status | {status} if on else unit.status - {status}))
        draft.set(
            sections.CALLED_STATUSES,
            unit.id,
            sorted({status, *(draft.get(sections.CALLED_STATUSES, unit.id) or ())}),
        )
        draft.say(f"{unit.name}: {'' if on else 'not '}{status}.", [unit.side])
    return None


@action(
    "turret",
    "Turn turret",
    "Point turrets by angle or at a place.",
    _UNITS,
    Field("angle", "number", "Degrees anticlockwise from the heading", default=0.0),
    Field("at", "point", "A place to point at, in place of an angle"),
)
def _turret(draft: Draft, arguments: Arguments, _dice: Dice) -> None:
    for unit in arguments["unit"]:
        angle = arguments["angle"]
        if arguments["at"] and unit.pose:
            angle = unit.pose.bearing_of(arguments["at"])
        angle = round((angle + 180) % 360 - 180, 2)
        draft.put(replace(unit, turret=angle))
        way = f"{abs(angle):.0f}° {'left' if angle > 0 else 'right'}" if round(angle) else "ahead"
        draft.say(f"{unit.name}: turret {way}.", [unit.side])


@action("casualty", "Remove as casualty", "Take units out of the game.", _UNITS, keeps_spotted=True)
def _casualty(draft: Draft, arguments: Arguments, _dice: Dice) -> None:
    for unit in arguments["unit"]:
        draft.say(f"{unit.name} is a casualty.", draft.sides_watching(unit))
        draft.remove_casualty(unit)


@action("restore", "Restore casualty", "Bring a casualty back.", Field("unit", "piece", required=True))
def _restore(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    unit = arguments["unit"]
    if not draft.get(sections.CASUALTY, unit.id):
        return f"{unit.name} is not a casualty."
    draft.set(sections.CASUALTY, unit.id, None)
    draft.start_from(unit)
    draft.say(f"{unit.name} is back in the game.", draft.sides_watching(unit))
    return None


@action(
    "overrule",
    "Overrule",
    "Settle a verdict yourself. The call stands until either unit moves, or a close call is close no longer.",
    Field("observer", "unit", required=True),
    Field("target", "unit", required=True, enemy=True),
    Field("spotted", "flag", "Left out, an earlier call is lifted"),
    Field("close_only", "flag", "Between detachments, settle only the pairs that are close calls"),
    keeps_spotted=True,
    takes_groups=True,
)
def _overrule(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    observer, target, spotted = arguments["observer"], arguments["target"], arguments["spotted"]
    board = draft.position.board
    if not all(board.enemies(a.side, b.side) for a, b in product(members(observer), members(target))):
        return f"{observer.name} and {target.name} are not enemies, so there is no verdict to overrule."
    judged = draft.position.verdict_table.situation.board.standing
    # A Blind stands for its units.
    meant = [{key for unit in members(end) for key in (unit.id, *unit.holds)} for end in (observer, target)]
    ends = [[each.id for each in judged if each.id in keys] for keys in meant]
    if absent := [unit.name for unit, keys in zip((observer, target), ends, strict=True) if not keys]:
        return f"{absent[0]} has no verdicts, being a Blind or off the table."
    pairs = list(product(ends[0], ends[1]))
    if arguments["close_only"] and not (pairs := sorted(close_pairs(draft.position, pairs))):
        return "None of those verdicts is a close call."
    if spotted is None and not any(pair in draft.position.calls for pair in pairs):
        return "There is no call to lift. To make one, say whether it is spotted."
    verdict = "the rules decide again" if spotted is None else "yes" if spotted else "no"
    verb = draft.position.rules.base.verb
    line = f"Referee's call on whether {observer.name} {verb} {target.name}: {verdict}."
    draft.say(line)
    draft.steps.append(Step("referee", line))
    make_calls(draft, pairs, spotted)
    return None


@action(
    "keep-hidden",
    "Keep hidden",
    "Rule that no enemy spots these hidden units from where it stands.",
    _UNITS,
    keeps_spotted=True,
)
def _keep_hidden(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    hidden = [unit for unit in arguments["unit"] if unit.hidden or unit.is_blind]
    keys, table = {key for unit in hidden for key in (unit.id, *unit.holds)}, draft.position.verdict_table
    judged = table.situation.board.standing
    seen = np.argwhere(table.ruled & (table.verdicts.in_sight | table.verdicts.close_call))
    if not (pairs := [(judged[a].id, judged[b].id) for a, b in seen if judged[b].id in keys]):
        return "No enemy spots them." if hidden else "Only a hidden unit can be kept hidden."
    for unit in hidden:
        draft.say(f"{unit.name} stays hidden, by the referee's call.")
    make_calls(draft, pairs, False)
    return None


@action(
    "pre-measuring",
    "Allow pre-measuring",
    "Let the sides be told true lengths, or keep those from their windows, reports and JSON.",
    Field("allowed", "flag", "Left out, it is switched"),
    keeps_spotted=True,
)
def _pre_measuring(draft: Draft, arguments: Arguments, _dice: Dice) -> None:
    allowed = not draft.position.pre_measuring if arguments["allowed"] is None else arguments["allowed"]
    draft.set(*sections.PRE_MEASURING, allowed)
    draft.say(f"Pre-measuring is {'allowed' if allowed else 'off'}.", EVERYONE)


@action(
    "stray-model",
    "Settle a stray model",
    "Say whether a hidden unit goes to its model, which the camera sees away from its secret place.",
    Field("unit", "unit", required=True),
    Field("follow", "flag", "The unit moves to its model", required=True),
    keeps_spotted=True,
)
def _stray_model(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    unit = arguments["unit"]
    if (model := draft.get(sections.STRAY_MODEL, unit.id)) is None:
        return f"The camera has not seen the model of {unit.name} away from its place."
    if arguments["follow"]:
        follow_fix(draft, unit, Fix(unit.id, Pose(*model["pose"]), model["error"]))
    else:
        draft.set(
            sections.STRAY_MODEL,
            unit.id,
            sections.StrayModel(pose=model["pose"], error=model["error"], ignored=True),
        )
        draft.say(f"{unit.name} stays at its secret place.")
    return None


@action("reveal", "Reveal", "A hidden unit's model is on the table for all to see.", _UNITS)
def _reveal(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    if not (hidden := [unit for unit in arguments["unit"] if unit.hidden]):
        return "Only a hidden unit can be revealed."
    for unit in hidden:
        spotting.reveal(draft, unit)
        if (model := draft.get(sections.STRAY_MODEL, unit.id)) and not model["ignored"]:
            follow_fix(draft, replace(unit, hidden=False), Fix(unit.id, Pose(*model["pose"]), model["error"]))
    return None


@action("hide", "Hide", "The enemy knows nothing of these units until it spots them.", _UNITS)
def _hide(draft: Draft, arguments: Arguments, _dice: Dice) -> None:
    for unit in arguments["unit"]:
        draft.put(placed_by_hand(replace(unit, hidden=True), unit.pose))
        draft.say(f"{unit.name} is hidden.", [unit.side])
        if unit.id in draft.position.spotted_by_anyone:
            spotting.keep_unannounced(draft, unit)


@action("deploy", "Deploy Blind", "Replace a Blind with its units.", Field("blind", "unit", required=True))
def _deploy(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    blind, board = arguments["blind"], draft.position.board
    if not blind.is_blind or blind.pose is None:
        return f"{blind.name} is not a Blind on the table."
    names = ", ".join(board.by_id[key].name for key in blind.holds if key in board.by_id)
    draft.apply(Outcome(changes=deployment(board, blind)))
    draft.say(f"{blind.name} deploys: {names}." if names else f"{blind.name} was a dummy.", EVERYONE)
    if draft.before.has_observed and blind.id in draft.before.spotted_by_anyone:
        spotting.learn(draft, keep=True, only=blind.holds)  # they may be fired at this turn, as it could
    return None


@action(
    "note",
    "Add a note",
    "Write in the record, for the battle report.",
    Field("text", "text", required=True),
    Field("public", "flag", "The sides' reports show it too", default=False),
    keeps_spotted=True,
)
def _note(draft: Draft, arguments: Arguments, _dice: Dice) -> None:
    draft.verbatim = True
    draft.say(arguments["text"], EVERYONE if arguments["public"] else ())


@action(
    "roll",
    "Roll dice",
    "Roll and record dice for anything that these rules leave to the players.",
    Field("count", "integer", default=1, least=1, most=100),
    Field("sides", "integer", default=6, least=2, most=100),
    keeps_spotted=True,
)
def _roll(draft: Draft, arguments: Arguments, dice: Dice) -> None:
    count, sides = arguments["count"], arguments["sides"]
    faces = dice.roll(count, sides, "the referee's roll")
    draft.say(f"Rolled {count}d{sides}: {', '.join(map(str, faces))}.")
