"""The referee's actions under every rule system. Each gives a refusal, or None once it is drafted."""

from collections.abc import Callable
from dataclasses import replace

from tabletop_ar.game import knowledge
from tabletop_ar.game.actions import turns
from tabletop_ar.game.actions.moves import arrive
from tabletop_ar.game.draft import Draft
from tabletop_ar.game.state.facts import pair_key
from tabletop_ar.rules.blinds import deployment
from tabletop_ar.rules.contract import Action, Arguments
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import EVERYONE, Outcome, Step
from tabletop_ar.table.pieces import Terrain, Unit, placed_by_hand
from tabletop_ar.table.pose import TABLE_FRAME, Point, Pose

Handler = Callable[[Draft, Arguments, Dice], str | None]
HANDLERS: dict[str, tuple[Action, Handler]] = {}

# Room for reserves and off-table batteries; anything further is a slip of the keys.
_FURTHEST_OFF_TABLE = 24.0
_UNITS = Field("unit", "units", "One unit, several, or a detachment", required=True)


def _action(name: str, label: str, help: str, *fields: Field) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS[name] = (Action(name, label, help, fields), handler)
        return handler

    return register


@_action("next-phase", "Next phase", "Advance the turn.")
def _next_phase(draft: Draft, _arguments: Arguments, dice: Dice) -> None:
    turns.next_phase(draft, dice)


@_action("start-here", "Count moves from here", "Take every unit's place as where it began the turn.")
def _start_here(draft: Draft, _arguments: Arguments, _dice: Dice) -> None:
    turns.start_from_here(draft)


@_action(
    "move",
    "Place by hand",
    "Put a piece somewhere, or turn it. With neither, confirm that it is where it is shown.",
    Field("unit", "piece", required=True),
    Field("to", "point"),
    Field("heading", "number", "Degrees anticlockwise from the table's near edge"),
)
def _move(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    piece: Unit | Terrain = arguments["unit"]
    if draft.get("casualty", piece.id):
        return f"{piece.name} is a casualty. Restore it first."
    here = piece.centre if isinstance(piece, Terrain) else piece.pose.at if piece.pose else None
    to: Point | None = arguments["to"] or here
    if to is None:
        return f"{piece.name} is not on the table. Say where it goes, with to=X,Y."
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
    arrive(draft, placed_by_hand(piece, pose))
    if not draft.lines:
        draft.say(f"{piece.name} is placed by hand.", [piece.side] if isinstance(piece, Unit) else EVERYONE)
    return None


@_action(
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
        return "These rules have no statuses."
    status = Field("status", "choice", choices=names).parse(arguments["status"])
    on = any(status not in unit.status for unit in units) if arguments["on"] is None else arguments["on"]
    for unit in units:
        draft.put(replace(unit, status=unit.status | {status} if on else unit.status - {status}))
        draft.set("called", unit.id, sorted({status, *(draft.get("called", unit.id) or ())}))
        draft.say(f"{unit.name}: {'' if on else 'not '}{status}.", [unit.side])
    return None


@_action(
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


@_action("casualty", "Remove as casualty", "Take units out of the game.", _UNITS)
def _casualty(draft: Draft, arguments: Arguments, _dice: Dice) -> None:
    for unit in arguments["unit"]:
        draft.say(f"{unit.name} is a casualty.", draft.sides_watching(unit))
        draft.remove_casualty(unit)


@_action("restore", "Restore casualty", "Bring a casualty back.", Field("unit", "piece", required=True))
def _restore(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    unit = arguments["unit"]
    if not draft.get("casualty", unit.id):
        return f"{unit.name} is not a casualty."
    draft.set("casualty", unit.id, None)
    draft.start_from(unit)
    draft.say(f"{unit.name} is back in the game.", draft.sides_watching(unit))
    return None


@_action(
    "overrule",
    "Overrule",
    "Settle a verdict yourself. The call stands until either unit moves.",
    Field("observer", "unit", required=True),
    Field("target", "unit", required=True),
    Field("spotted", "flag", "Left out, an earlier call is lifted"),
)
def _overrule(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    observer, target, spotted = arguments["observer"], arguments["target"], arguments["spotted"]
    board = draft.position.board
    if not board.enemies(observer.side, target.side):
        return f"{observer.name} and {target.name} are not enemies, so there is no verdict to overrule."
    if absent := [unit.name for unit in (observer, target) if unit not in board.standing]:
        return f"{absent[0]} has no verdicts, being a Blind or off the table."
    key = pair_key(observer.id, target.id)
    if spotted is None and draft.get("call", key) is None:
        return "There is no call to lift. Give spotted=true or spotted=false to make one."
    draft.set("call", key, spotted)
    verdict = "the rules decide again" if spotted is None else "yes" if spotted else "no"
    verb = draft.position.rules.base.verb
    line = f"Referee's call on whether {observer.name} {verb} {target.name}: {verdict}."
    draft.say(line)
    draft.steps.append(Step("referee", line))
    if draft.position.has_observed:
        knowledge.learn(draft, only={target.id})
    return None


@_action("reveal", "Reveal", "A hidden unit's model is on the table for all to see.", _UNITS)
def _reveal(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    if not (hidden := [unit for unit in arguments["unit"] if unit.hidden]):
        return "Only a hidden unit can be revealed."
    for unit in hidden:
        knowledge.bring_into_the_open(draft, unit)
    return None


@_action("hide", "Hide", "The enemy knows nothing of these units until it spots them.", _UNITS)
def _hide(draft: Draft, arguments: Arguments, _dice: Dice) -> None:
    for unit in arguments["unit"]:
        draft.put(placed_by_hand(replace(unit, hidden=True), unit.pose))
        draft.say(f"{unit.name} is hidden.", [unit.side])


@_action("deploy", "Deploy Blind", "Replace a Blind with its units.", Field("blind", "unit", required=True))
def _deploy(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    blind, board = arguments["blind"], draft.position.board
    if not blind.is_blind or blind.pose is None:
        return f"{blind.name} is not a Blind on the table."
    names = ", ".join(board.by_id[key].name for key in blind.holds if key in board.by_id)
    draft.apply(Outcome(changes=deployment(board, blind)))
    draft.say(f"{blind.name} deploys: {names}." if names else f"{blind.name} was a dummy.", EVERYONE)
    return None


@_action(
    "note",
    "Add a note",
    "Write in the record, for the battle report.",
    Field("text", "text", required=True),
    Field("public", "flag", "The sides' reports show it too", default=False),
)
def _note(draft: Draft, arguments: Arguments, _dice: Dice) -> None:
    draft.say(arguments["text"], EVERYONE if arguments["public"] else ())


@_action(
    "roll",
    "Roll dice",
    "Roll and record dice for anything that these rules leave to the players.",
    Field("count", "integer", default=1, least=1, most=100),
    Field("sides", "integer", default=6, least=2, most=100),
)
def _roll(draft: Draft, arguments: Arguments, dice: Dice) -> None:
    count, sides = arguments["count"], arguments["sides"]
    faces = dice.roll(count, sides, "the referee's roll")
    draft.say(f"Rolled {count}d{sides}: {', '.join(map(str, faces))}.")
