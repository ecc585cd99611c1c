"""The card for what a player has tapped: its facts, its statuses, whom it sees and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.palette import hex_colour, side_colour
from tabletop_ar.presenters.forms import is_about_units
from tabletop_ar.presenters.order_of_battle import selection_facts
from tabletop_ar.presenters.rows import headline, reasons
from tabletop_ar.presenters.seen_lines import SeenLine, seen_lines
from tabletop_ar.presenters.units import title
from tabletop_ar.rules.contract import Action
from tabletop_ar.table.pieces import Unit

# The page has controls of its own for these.
OWN_CONTROLS = ("move", "status", "note", "ready")


@dataclass(frozen=True)
class StatusSwitch:
    """A status, and whether every selected unit has it."""

    name: str
    help: str
    on: bool


@dataclass(frozen=True)
class SelectionCard:
    """All that is said of the selected units."""

    title: str
    facts: str
    colour: str
    whole: tuple[str, ...]
    """The ids of the next larger detachment that they belong to, if any."""
    statuses: list[StatusSwitch]
    actions: list[str]
    """The names of the orders that suit them."""
    sightings: list[SeenLine]
    why: list[str]
    """For the chosen sighting, its verdict and then its reasons."""


def selection_card(
    view: View, units: Sequence[Unit], pair: tuple[str, str] | None, actions: Sequence[Action]
) -> SelectionCard:
    """The card for one or more units. Only a side's own have statuses to switch."""
    own = all(unit.side == view.side for unit in units)
    statuses = [
        StatusSwitch(status.name, status.help, all(status.name in unit.status for unit in units))
        for status in (view.rules.statuses if own else ())
        if not status.has_action
    ]
    holder = view.board.formations.holding([unit.id for unit in units])
    larger = (each.ids for each in (holder.upwards() if holder else ()) if len(each.ids) > len(units))
    explained = reasons(view, pair)
    return SelectionCard(
        title(view.board, units),
        selection_facts(view, units),
        hex_colour(side_colour(view.board, units[0].side)),
        next(larger, ()),
        statuses,
        [action.name for action in actions if _suits(action, units, own)],
        seen_lines(view, units, pair),
        [headline(view, explained[0]), *map(str, explained[1])] if explained else [],
    )


def _suits(action: Action, units: Sequence[Unit], own: bool) -> bool:
    if action.name in OWN_CONTROLS or not is_about_units(action):
        return False
    kinds = [field.kind for field in action.fields]
    if not own:
        return kinds.count("unit") > 1 or "side" in kinds
    match action.name:
        case "reveal":
            return any(unit.hidden for unit in units)
        case "deploy":
            return all(unit.is_blind for unit in units)
    return "side" not in kinds
