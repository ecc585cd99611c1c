"""What can be submitted to the host."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

from tabletop_ar.game.record.actor import Actor
from tabletop_ar.rules.outcomes import Outcome
from tabletop_ar.scenario.model import Scenario


@dataclass(frozen=True)
class Command:
    """One of the game's actions, by name, with its arguments as typed or clicked."""

    name: str
    arguments: Mapping[str, object] = field(default_factory=dict)
    dice: Sequence[int] = ()
    """Faces that were rolled at the table."""
    roll: bool = True
    """Whether the program rolls any further dice. If not, the answer is a `DiceWanted` exception."""


@dataclass(frozen=True)
class Edit:
    """A change to the game's set-up. Only the referee may make one."""

    change: Callable[[Scenario], Scenario]
    """It is given the very latest scenario, so it cannot undo a move."""
    text: str
    """The line for the log."""


@dataclass(frozen=True, eq=False)
class WaitingOrder:
    """A player's command that waits for the referee's approval."""

    actor: Actor
    command: Command
    answer: Future[Outcome] = field(default_factory=Future)
    """What the player is told once the referee has decided."""
