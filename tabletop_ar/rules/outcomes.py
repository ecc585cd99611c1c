"""What a rule system answers with: verdicts, explanations, and changes for the session to make."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Floats, Point

Source = Literal["measurement", "rule", "house", "roll", "referee"]
COVERS = ("open", "cover", "woods", "blocked")
OPEN, COVER, WOODS, BLOCKED = range(4)
EVERYONE = ("*",)
"""In place of a list of sides."""


@dataclass(frozen=True)
class Step:
    """One sentence of an explanation, marked with what it rests on."""

    source: Source
    text: str

    def __str__(self) -> str:
        return f"{self.text} (house ruling)" if self.source == "house" else self.text


@dataclass(frozen=True)
class Explanation:
    """The reasons for one verdict."""

    steps: tuple[Step, ...]
    cut: Point | None = None
    """Where a blocked line is cut."""


@dataclass(frozen=True)
class Verdicts:
    """A system's rulings on many pairs, as arrays with an element for each pair."""

    range: Floats
    spotted: Flags
    """Sees, or may shoot."""
    cover: NDArray[np.int8]
    """An index into `COVERS`."""
    close_call: Flags
    """The stated position errors could change `spotted`."""
    in_sight: Flags
    """Gives the target away. It differs from `spotted` where a unit may shoot at what it cannot see."""
    details: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """The system's own keys for a sighting's JSON. Every call gives the same keys and types."""
    screened_by: NDArray[np.int32] | None = None
    """Where units block sight: what surely hides each target all by itself, if that is known.

    0 is nothing, -1 is terrain, and from 1 up it counts the standing units.
    """


@dataclass(frozen=True)
class Remember:
    """Keep JSON data under a key that starts with the system's name. None forgets it."""

    key: str
    value: Any
    sides: tuple[str, ...] = ()
    """Who knows it besides the referee. Allies share what they know."""


@dataclass(frozen=True)
class Put:
    """Add a unit, or replace the one with its id. A changed pose counts as placed by hand."""

    unit: Unit


@dataclass(frozen=True)
class Remove:
    """Take a unit off the table."""

    unit: str
    casualty: bool = True
    """False for a marker that is simply taken away."""


Change = Remember | Put | Remove


@dataclass(frozen=True)
class Outcome:
    """The result of an action, a move or a new phase: what to say, and what to change."""

    text: str = ""
    """One line for the referee's log."""
    steps: tuple[Step, ...] = ()
    changes: tuple[Change, ...] = ()
    accepted: bool = True
    success: bool | None = None
    chance: Fraction | None = None
    told: Mapping[str, str] = field(default_factory=dict)
    """The line that each side hears, or under "*" every side. It holds nothing that they may not know."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """More keys for the action's JSON."""
    lengths_granted: bool = False
    """The rules give the sides the lengths in `told`, even while pre-measuring is off."""
    tells_range: bool = False
    """As a preview it gives away a range band, so a side that may not measure is not shown it."""
    summary: str = ""
    """`text` told by detachment, where that is shorter. The game fills it in."""


def refusal(reason: str, source: Source = "rule", chance: Fraction | None = None) -> Outcome:
    """The outcome of an action that the rules do not allow."""
    return Outcome(reason, (Step(source, reason),), accepted=False, chance=chance)


@dataclass(frozen=True)
class Choice:
    """A button that takes an action, with its arguments written as on the command line."""

    label: str
    action: str
    arguments: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Notice:
    """A warning or a question. It stands for as long as its cause does."""

    text: str
    unit: str | None = None
    choices: tuple[Choice, ...] = ()
    warning: bool = True
    lapses: bool = False
    """It would go unanswered if the phase ended now, so the referee is asked before going on."""
    reported: bool = False
    """The battle report marks it if it still stands when the turn ends, or when its unit is lost."""
    units: tuple[str, ...] = ()
    """All the models that it is about, if they are several. `unit` is then the first."""
