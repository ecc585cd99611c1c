"""The referee's actions for victory points, ending the game and bringing on reserves."""

from dataclasses import replace

from tabletop_ar.game.actions import victory
from tabletop_ar.game.actions.handlers import action
from tabletop_ar.game.actions.turns import bring_on
from tabletop_ar.game.draft import Draft
from tabletop_ar.problems import suggestion
from tabletop_ar.rules.contract import Arguments
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.fields import Field
from tabletop_ar.scenario.keys.values import parse_text
from tabletop_ar.scenario.limits import LARGEST_COUNT, LONGEST_NAME


@action(
    "points",
    "Award victory points",
    "Give a side victory points. Every side is told, and hears the reason.",
    Field("side", "side", required=True),
    Field("points", "integer", "Less than 0 takes them away", 1, least=-LARGEST_COUNT, most=LARGEST_COUNT),
    Field("reason", "text", "What they are for"),
    keeps_spotted=True,
)
def _points(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    if draft.position.is_over:
        return victory.GAME_IS_OVER
    if not arguments["points"]:
        return "0 points change nothing. Give another number."
    reason = parse_text(arguments["reason"] or "")[:LONGEST_NAME].rstrip(".")
    victory.award(draft, arguments["side"], arguments["points"], reason)
    return None


@action(
    "end-game",
    "End game",
    "Score the objectives and declare the result. Most victory points wins, unless you say otherwise.",
    Field("winner", "side", "Left out, the points decide"),
    Field("draw", "flag", "It is a draw, whatever the points", default=False),
    Field("summary", "text", "A few words on how it ended, for every side and the report"),
    keeps_spotted=True,
)
def _end_game(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    if draft.position.is_over:
        return victory.GAME_IS_OVER
    if draft.position.being_built:
        return "The game has not begun. Press Play first."
    if arguments["winner"] and arguments["draw"]:
        return "A draw has no winner. Choose one or the other."
    victory.end_game(draft, arguments["winner"], arguments["draw"], parse_text(arguments["summary"] or ""))
    return None


@action("play-on", "Play on", "Go on with a game that has ended.", keeps_spotted=True)
def _play_on(draft: Draft, _arguments: Arguments, _dice: Dice) -> str | None:
    if not draft.position.is_over:
        return "The game has not ended."
    victory.play_on(draft)
    return None


@action(
    "arrive",
    "Bring on reserves",
    "Let reserves arrive before their turn.",
    Field("unit", "text", "A reserve's name or detachment, or several with commas", required=True),
)
def _arrive(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    position = draft.position
    text = arguments["unit"].casefold()
    names = {text, *(part.strip() for part in text.split(","))} - {""}
    reserves = position.reserves.values()
    waiting = [u for u in reserves if names & {each.casefold() for each in (u.id, u.name, u.detachment)}]
    if not waiting:
        return f'No reserve is called "{arguments["unit"]}". {suggestion(text, (u.name for u in reserves))}'
    for unit in waiting:
        draft.put(replace(unit, arrives=position.turn))
    bring_on(draft, waiting)
    return None
