"""Counters, and statuses of the referee's own, under any rules."""

from dataclasses import replace

from tabletop_ar.game.actions.handlers import action
from tabletop_ar.game.draft import Draft
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.stored import settings_data
from tabletop_ar.problems import Problem
from tabletop_ar.rules.contract import Arguments
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.fields import Field, plain_word
from tabletop_ar.scenario.keys.game_keys import statuses_fault
from tabletop_ar.scenario.keys.values import counters_fault, parse_text
from tabletop_ar.scenario.limits import LARGEST_COUNT


@action(
    "counter",
    "Change a counter",
    "Count pins, hits, ammunition or anything else. A new name starts a new counter.",
    Field("unit", "units", "One unit, several, or a detachment", required=True),
    Field("counter", "text", "Its name, such as pins", required=True),
    Field(
        "by", "integer", "Added to it; less than 0 takes away", 1, least=-LARGEST_COUNT, most=LARGEST_COUNT
    ),
    Field("to", "integer", "Sets it to this instead", least=-LARGEST_COUNT, most=LARGEST_COUNT),
    keeps_spotted=True,
)
def _counter(draft: Draft, arguments: Arguments, _dice: Dice) -> None:
    for unit in arguments["unit"]:
        add_to_counter(draft, unit.id, parse_text(arguments["counter"]), arguments["by"], arguments["to"])


def add_to_counter(draft: Draft, key: str, name: str, by: int, to: int | None = None) -> None:
    """Change a unit's counter, or with `to` set it. Taking away stops at nought."""
    position = draft.position
    unit = position.board.by_id[key]
    # One spelling for a side. Its enemy's spelling would tell of a counter that it may not know of.
    spellings = (each for other in position.board.units if other.side == unit.side for each in other.counters)
    name = next((each for each in (*unit.counters, *spellings) if each.casefold() == name.casefold()), name)
    former = unit.counters.get(name, 0)
    count = max(former + by, min(former, 0)) if to is None else to
    if fault := counters_fault(counters := unit.counters | {name: count}):
        raise Problem(f"{unit.name}: {fault}")
    draft.put(replace(unit, counters=counters))
    spotters = (side.name for side in position.board.sides if key in position.spotted_by(side.name))
    draft.say(f"{unit.name}: {name} {count}.", [unit.side, *spotters])


@action(
    "add-status",
    "Add a status",
    "Add a status of your own to this game, such as pinned. It does not affect spotting.",
    Field("status", "text", "Its name", required=True),
    Field("unit", "units", "Units that have it at once"),
    keeps_spotted=True,
)
def _add_status(draft: Draft, arguments: Arguments, _dice: Dice) -> str | None:
    position, status = draft.position, plain_word(parse_text(arguments["status"]))
    if any(plain_word(each.name) == status for each in position.rules.statuses):
        return f'This game already has the status "{status}".'
    scenario = replace(position.scenario, statuses=(*position.scenario.statuses, status))
    if fault := statuses_fault(scenario.statuses):
        raise Problem(f"add-status, status: {fault}")
    draft.set(*sections.SCENARIO, settings_data(scenario))
    draft.say(f"New status: {status}.")
    for unit in arguments["unit"] or ():
        draft.put(replace(unit, status=unit.status | {status}))
        draft.say(f"{unit.name}: {status}.", [unit.side])
    return None
