"""The referee's actions for what a tape and templates do: allowing a long move, and laying a template."""

import math

from tabletop_ar.game.actions.handlers import action
from tabletop_ar.game.draft import Draft
from tabletop_ar.game.log_line import LogLine
from tabletop_ar.game.state import sections
from tabletop_ar.game.views.movement import movements
from tabletop_ar.problems import suggestion
from tabletop_ar.rules.audience import audience
from tabletop_ar.rules.contract import Arguments
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import EVERYONE
from tabletop_ar.rules.templates import heard_under, who_is_under
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.keys.values import parse_text
from tabletop_ar.table.markings import LARGEST_TEMPLATE, USUAL_TEMPLATE_NAME, Template
from tabletop_ar.table.occupancy import line_template, under_template

_MOST_TEMPLATES = 100
_MOVERS = Field("unit", "units", "One unit, several, or a detachment. Left out, all that have moved too far")


@action(
    "allow-distance", "Allow the distance", "Let a move that is too long stand.", _MOVERS, keeps_spotted=True
)
def _allow_distance(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    moves = movements(draft.position.rules, draft.situation)
    if not (units := [u for u in arguments["unit"] or draft.position.board.units if moves[u.id].too_far]):
        return "No such move is too far, so there is nothing to allow."
    for unit in units:
        if start := draft.get(sections.TURN_START, unit.id):
            draft.set(sections.TURN_START, unit.id, start | {"allowed": round(moves[unit.id].inches, 4)})
        # That a move was too long is a measurement too.
        draft.say(f"{unit.name} has its move allowed.", [unit.side] * draft.position.pre_measuring)
    return None


@action(
    "measure-straight",
    "Measure straight",
    "Count a move straight from where it began: the places on the way were only tried.",
    _MOVERS,
    keeps_spotted=True,
)
def _measure_straight(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    situation = draft.situation
    moves = movements(draft.position.rules, situation)
    meant = arguments["unit"] or [unit for unit in situation.board.units if moves[unit.id].too_far]
    if not (units := [unit for unit in meant if unit.id in situation.stops]):
        return "No such move has stopped on the way, so it is measured straight already."
    for unit in units:
        if start := draft.get(sections.TURN_START, unit.id):
            draft.set(sections.TURN_START, unit.id, start | {"stops": []})
        draft.say(f"{unit.name} has its move measured straight.", [unit.side])
    return None


def _length(name: str, help: str) -> Field:
    return Field(name, "length", help, least=0, most=LARGEST_TEMPLATE)


@action(
    "template",
    "Lay a template",
    "Lay a round or a line template until the turn ends, and name who is under it.",
    Field("at", "point", "A round template's centre, or where a line starts"),
    _length("radius", "Of a round template"),
    Field("to", "point", "Where a line ends, or with a length, where it points"),
    _length("width", "Of a line. Left out, it has none"),
    _length("length", "Of a line. Left out, it ends at its point"),
    Field("firer", "unit", "In place of a point, the unit from whose base a line starts"),
    Field("name", "text", "It replaces a template of the same name", default=USUAL_TEMPLATE_NAME),
    Field("side", "side", "Only this side is shown it. Left out, all are"),
    keeps_spotted=True,
)
def _template(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    name, firer, at, to = parse_text(arguments["name"]), arguments["firer"], arguments["at"], arguments["to"]
    if reason := _why_no_template(draft, name, arguments):
        return reason
    if to is None:
        template = Template(name, at, 2 * arguments["radius"])
    else:
        template = line_template(name, firer or at, to, arguments["width"] or 0.0, arguments["length"])
    situation, board = draft.situation, draft.position.board
    # A line from a hidden unit would point it out.
    shown = [arguments["side"]] if arguments["side"] else audience(situation, firer) if firer else EVERYONE
    stored = sections.StoredTemplate(
        at=list(template.at),
        to=list(template.to) if template.to else None,
        width=template.width,
        unit=template.firer,
        sides=list(shown),
    )
    draft.set(sections.TEMPLATE, name, stored)
    under = under_template(template, board.on_the_table)
    opening = f"{name} is laid. Under it:"
    draft.lines.append(f"{opening} {who_is_under(under)}.")
    for side, text in heard_under(situation, opening, under, draft.audience(shown)).items():
        draft.told.setdefault(side, []).append(LogLine(text))
    return None


def _why_no_template(draft: Draft, name: str, arguments: Arguments) -> str:
    board, firer, at, to = draft.position.board, arguments["firer"], arguments["at"], arguments["to"]
    laid = draft.position.section(sections.TEMPLATE)
    if not 0 < len(name) <= limits.LONGEST_NAME:
        return f"Give the template a name of up to {limits.LONGEST_NAME} letters."
    if name not in laid and len(laid) >= _MOST_TEMPLATES:
        return f"{_MOST_TEMPLATES} templates are on the table. Lift some first."
    is_round = at and arguments["radius"] is not None and not (to or firer)
    is_line = to and bool(at) != bool(firer) and arguments["radius"] is None
    if not (is_round or is_line):
        return "For a round template, give at and radius. For a line, give to, and either at or firer."
    if firer and not board.on_table(firer):
        return f"{firer.name} is not on the table. Give the point where the line starts."
    if to and math.dist(to, firer.pose.at if firer else at) < 0.01:
        return "The line has no direction. Give a point further from its start."
    if any(abs(along) > limits.LONGEST_LENGTH for point in (at, to) if point for along in point):
        return "That is far off the table. Check the numbers."
    return ""


@action(
    "lift-template",
    "Lift templates",
    "Take a template off the table.",
    Field("name", "text", "Left out, all that the referee has laid"),
    keeps_spotted=True,
)
def _lift_template(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    laid, name = draft.position.section(sections.TEMPLATE), arguments["name"]
    if not laid:
        return "No template has been laid."
    if not (names := [each for each in laid if name is None or each.casefold() == name.casefold()]):
        return f'No template is called "{name[:60]}". {suggestion(name[:60], laid)}'
    for each in names:
        draft.say(f"{each} is lifted.", laid[each]["sides"])
        draft.set(sections.TEMPLATE, each, None)
    return None
