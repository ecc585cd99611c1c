"""Print a position's units and sightings as tables in the terminal."""

from itertools import chain, islice

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.unit_card import modifier_words

MOST_ROWS = 2000
"""All that a usual game can have. Laying out a table takes a second for each thousand rows."""


def print_position(view: View) -> None:
    console, length = Console(), view.situation.granted_length
    units = _table(f"{view.name}: units", "Unit", "Side", "State", "x", "y", "Heading", "±", "Status")
    for unit in view.board.units:
        place = [""] * 4
        if pose := unit.pose:
            place = [length(pose.x, 2), length(pose.y, 2), f"{pose.heading:.0f}°", length(unit.error, 2)]
        notes = [*sorted(unit.status), *["hidden"] * unit.hidden, *view.remarks(unit)]
        units.add_row(*map(Text, (unit.name, unit.side, unit.state, *place, ", ".join(notes))))
    console.print(units)

    listed = chain(view.sightings.successful(), (s for s in view.sightings.close_calls() if not s.spotted))
    shown = list(islice(listed, MOST_ROWS))
    verb = view.rules.base.verb
    sightings = _table(f"Who {verb} whom", "Observer", "Target", "Range", "Cover", "Verdict")
    for sighting in shown:
        span = ""
        if sighting.range is not None:
            span = ("about " if sighting.estimated else "") + length(sighting.range)
            span += f" ({in_game})" if (in_game := view.rules.game_range(sighting.range)) else ""
        verdict = ("yes" if sighting.spotted else "no") + (", close call" if sighting.close_call else "")
        if (modifier := modifier_words(view, sighting)) not in ("", "0"):
            verdict += f", {modifier}"
        sightings.add_row(
            *map(Text, (sighting.observer.name, sighting.target.name, span, sighting.cover, verdict))
        )
    console.print(sightings if shown else Text(f"Nobody {verb} anybody."))
    if next(listed, None):
        console.print(Text(f"These are the first {MOST_ROWS:,}. Add --json for all of them."))


def _table(title: str, *columns: str) -> Table:
    table = Table(title=Text(title, style="bold"), title_justify="left", box=None, pad_edge=False)
    for column in columns:
        table.add_column(column, overflow="fold")
    return table
