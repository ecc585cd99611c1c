"""The actions of a table-driven system: firing, and the orders that change how a unit observes."""

from collections.abc import Sequence
from dataclasses import replace

from tabletop_ar.rules.audience import knows
from tabletop_ar.rules.contract import Action, Arguments, Situation
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Outcome, Put, Step, refusal
from tabletop_ar.rules.tables.chart import Chart
from tabletop_ar.rules.tables.lookup import Lookup
from tabletop_ar.rules.tables.obstructions import blockers, search_obstacles
from tabletop_ar.rules.tables.search_key import with_search
from tabletop_ar.rules.wording import listed, names
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point
from tabletop_ar.table.ranges import range_between
from tabletop_ar.table.sight import sight_line

FIRE, SEARCH, TARGETING, RESERVE, CANCEL = (
    "fire",
    "location-search",
    "specific-targeting",
    "reserve-movement",
    "cancel-orders",
)


def actions_of(chart: Chart) -> tuple[Action, ...]:
    """The actions that a rules file's sections call for."""
    unit = Field("unit", "unit", "Who does it", required=True)
    point = Field("at", "point", "The point on the table", required=True)
    alone = Field("alone", "flag", "Only this unit, and not the rest of its detachment", False)
    actions = []
    if "fire" in chart.status_for:
        target = Field("target", "unit", "An enemy that its side has spotted", required=True)
        actions.append(Action(FIRE, "Fire", "Fire at a spotted enemy, and be easier to spot", (unit, target)))
    for section, name, help, fields in (
        ("search", SEARCH, "Watch one corridor closely this turn, and nothing else", (unit, point, alone)),
        ("targeting", TARGETING, "Aim at one point this turn, and search there", (unit, point, alone)),
        ("reserve", RESERVE, "Hurry this turn, watching only the way ahead", (unit, alone)),
    ):
        if section in chart.order_names:
            actions.append(Action(name, chart.order_names[section], help, fields))
    if chart.order_names:
        help = f"Take back {listed(chart.order_names.values(), 'or')}"
        actions.append(Action(CANCEL, "Observe normally", help, (unit, alone)))
    return tuple(actions)


def without_orders(lookup: Lookup, unit: Unit) -> Unit:
    """The unit with no search, targeting or reserve order."""
    orders = {lookup.chart.status_for.get(section) for section in ("targeting", "reserve")}
    return replace(with_search(unit, None), status=unit.status - orders)


def act(lookup: Lookup, situation: Situation, action: str, arguments: Arguments) -> Outcome:
    """Rule on one of those actions. An order goes to the unit's whole detachment unless `alone`."""
    unit: Unit = arguments["unit"]
    if unit.is_blind:
        return refusal(f"{unit.name} is only a marker. Choose one of the units that it stands for.")
    if action == FIRE:
        return _fire(lookup, situation, unit, arguments["target"])
    group = [
        other
        for other in situation.board.units
        if other.id != unit.id
        and not other.is_blind
        and (other.side, other.detachment) == (unit.side, unit.detachment)
    ]
    group = [unit, *group] if unit.detachment and not arguments.get("alone") else [unit]
    if action == CANCEL:
        ordered = [other for other in group if without_orders(lookup, other) != other]
        if not ordered:
            return refusal(f"{unit.name} has no order to take back.")
        return _order([without_orders(lookup, other) for other in ordered], "will observe normally")
    phases, observation = situation.phases, lookup.chart.observation_phase
    if observation in phases and situation.phase in phases[phases.index(observation) + 1 :]:
        return refusal(f"This turn's {observation} Phase is over. Give the order next turn.", "house")
    if action == RESERVE:
        status = {lookup.chart.status_for["reserve"]}
        plain = [without_orders(lookup, other) for other in group]
        lane = situation.length(lookup.options["reserve_lane"], 2)
        steps = [Step("house", f"This turn, such a unit sees only {lane} either side of the line ahead.")]
        if "fire" in lookup.chart.status_for and not lookup.options["reserve_may_fire"]:
            steps.append(Step("rule", "It cannot fire this turn."))
        doing = f"will use {lookup.chart.order_names['reserve']}"
        return _order([replace(other, status=other.status | status) for other in plain], doing, steps)
    return _search(lookup, situation, group, arguments["at"], action == TARGETING)


def _order(units: Sequence[Unit], doing: str, steps: Sequence[Step] = ()) -> Outcome:
    """Only the side that gives an order hears of it."""
    text = f"{listed(unit.name for unit in units)} {doing}."
    changes = tuple(Put(unit) for unit in units)
    return Outcome(
        text, (Step("referee", text), *steps), changes, told={units[0].side: text}, lengths_granted=True
    )


def _search(lookup: Lookup, situation: Situation, group: list[Unit], at: Point, targeting: bool) -> Outcome:
    chart, options = lookup.chart, lookup.options
    place = f"({situation.length(at[0])}, {situation.length(at[1])})"
    if not situation.board.holds(at):
        return refusal(f"{place} is off the table. Choose a point on it.", "measurement")
    search = chart.order_names["search"]
    doing = f"will use {chart.order_names['targeting'] if targeting else search} at {place}"
    targets = {chart.status_for["targeting"]} if "targeting" in chart.status_for else set()
    group = [replace(u, status=u.status | targets if targeting else u.status - targets) for u in group]
    if targeting and not options["targeting_forces_search"]:
        return _order(group, doing)

    group = [with_search(unit, at) for unit in group]
    obstacles = search_obstacles(lookup, situation, group)
    failures = [
        f"{u.name} cannot make a {search} there: {obstacles[u.id]}." for u in group if u.id in obstacles
    ]
    if group[0].id in obstacles:
        return refusal(failures[0])
    size = (
        f"{situation.length(options['search_width'], 2)} by {situation.length(options['search_length'], 2)}"
    )
    effect = (
        f"In a corridor {size} about the point, ranges count as {options['search_factor']:.0%} of the truth."
    )
    steps = [Step(lookup.source(False, "search"), effect), *(Step("rule", text) for text in failures)]
    if targeting:
        steps.insert(0, Step("rule", f"It must make a {search} at its target point."))
    return _order([unit for unit in group if unit.id not in obstacles], doing, steps)


def _fire(lookup: Lookup, situation: Situation, unit: Unit, target: Unit) -> Outcome:
    chart, board = lookup.chart, situation.board
    if chart.fire_phase and situation.phase != chart.fire_phase:
        return refusal(
            f"Units fire in the {chart.fire_phase} Phase, and this is the {situation.phase} Phase."
        )
    if not board.enemies(unit.side, target.side):
        return refusal(f"{target.name} is not an enemy of {unit.name}.")
    if lookup.has(unit, "reserve") and not lookup.options["reserve_may_fire"]:
        return refusal(f"{unit.name} used {chart.order_names['reserve']} this turn, so it cannot fire.")
    if target.id not in situation.spotted.get(unit.side, ()):
        return refusal(f"{unit.side} has not spotted {target.name} this turn, so it cannot be targeted.")
    if absent := [piece.name for piece in (unit, target) if not board.on_table(piece)]:
        return refusal(f"{absent[0]} is not on the table. Place it first.", "measurement")

    inches = range_between(unit, target, lookup.centres)
    steps = [
        Step("rule", f"{unit.side} has spotted {target.name}, so it may be targeted."),
        Step("measurement", f"The range is {situation.length(inches)}."),
    ]
    if solid := blockers(lookup, sight_line(board.terrain, unit, target)):
        steps.append(
            Step("measurement", f"{unit.name}'s own line is blocked by {names(solid)}: no direct fire.")
        )
    status = chart.status_for["fire"]
    steps.append(Step("house", f"{unit.name} counts as {status} when it is next observed."))
    text = f"{unit.name} fires at {target.name}."
    told = {
        side.name: text if knows(situation, side.name, unit) else f"{target.name} comes under fire."
        for side in board.sides
        if knows(situation, side.name, target)
    }
    return Outcome(
        text,
        tuple(steps),
        (Put(replace(unit, status=unit.status | {status})),),
        told=told,
        details={"range": round(inches, 3)},
    )
