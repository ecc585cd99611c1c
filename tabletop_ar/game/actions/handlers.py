"""The register of the actions that every game has, whatever its rules."""

from collections.abc import Callable
from dataclasses import dataclass

from tabletop_ar.game.draft import Draft
from tabletop_ar.rules.contract import Action, Arguments
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.fields import Field

Apply = Callable[[Draft, Arguments, Dice], str | None]


@dataclass(frozen=True)
class ActionHandler:
    """An action, and the function that drafts it or gives the reason for refusing it."""

    action: Action
    apply: Apply
    keeps_spotted: bool
    """In the observation phase, it cannot take away what has been spotted this turn."""
    takes_groups: bool = False
    """It is given a `UnitGroup` whole, and is not repeated for each model."""


HANDLERS: dict[str, ActionHandler] = {}


def action(
    name: str, label: str, help: str, *fields: Field, keeps_spotted: bool = False, takes_groups: bool = False
) -> Callable[[Apply], Apply]:
    """Register the decorated function as the handler of an action."""

    def register(apply: Apply) -> Apply:
        HANDLERS[name] = ActionHandler(Action(name, label, help, fields), apply, keeps_spotted, takes_groups)
        return apply

    return register
