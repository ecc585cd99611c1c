"""A position as tables in the terminal."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tabletop_ar.game.view import View


def print_position(view: View) -> None:
    console, length = Console(), view.situation.length
    units = _table(f"{view.name}: units", "Unit", "Side", "State", "x", "y", "Heading", "±", "Status")
    for unit in view.board.units:
        place = [""] * 4
        if pose := unit.pose:
            place = [length(pose.x, 2), length(pose.y, 2), f"{pose.heading:.0f}°", length(unit.error, 2)]
        notes = [*sorted(unit.status), *["hidden"] * unit.hidden, *view.remarks(unit)]
        units.add_row(*map(Text, (unit.name, unit.side, unit.state, *place, ", ".join(notes))))
    console.print(units)

    shown = {
        (s.observer.id, s.target.id): s for s in (*view.sightings.successful(), *view.sightings.close_calls())
    }
    verb = view.rules.base.verb
    sightings = _table(f"Who {verb} whom", "Observer", "Target", "Range", "Cover", "Verdict")
    for sighting in shown.values():
        span = ("about " if sighting.estimated else "") + length(sighting.range)
        verdict = ("yes" if sighting.spotted else "no") + (", close call" if sighting.close_call else "")
        sightings.add_row(
            *map(Text, (sighting.observer.name, sighting.target.name, span, sighting.cover, verdict))
        )
    console.print(sightings if shown else Text(f"Nobody {verb} anybody."))


def _table(title: str, *columns: str) -> Table:
    table = Table(title=Text(title, style="bold"), title_justify="left", box=None, pad_edge=False)
    for column in columns:
        table.add_column(column, overflow="fold")
    return table
