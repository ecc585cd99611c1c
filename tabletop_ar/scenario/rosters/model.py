"""A roster as its owner typed it, and the user's corrections to how it is understood."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, time
from typing import Literal, NamedTuple

Cell = str | float | bool | date | time
WordKind = Literal["type", "side", "status", "hidden"]
SizeKey = Literal["base", "height"]
Certainty = Literal["sure", "guessed", "unknown", "chosen"]
"""How a column or a word got its meaning. The user is told of every guessed or unknown one."""

_NOTHING = ("", "-", "–", "—", "n/a", "#n/a", "na", "null", "none", "\\n")


def is_blank(cell: Cell) -> bool:
    """Whether a cell is empty, or says that there is nothing, as "-" and "n/a" do."""
    return str(cell).casefold() in _NOTHING


@dataclass(frozen=True)
class RosterColumn:
    """One column. Sheets with the same header share their columns."""

    header: tuple[str, ...]
    index: int
    place: str = field(compare=False)
    """Where its heading stands, for messages."""

    @property
    def heading(self) -> str:
        return self.header[self.index]

    @property
    def title(self) -> str:
        """Its heading, or else its number."""
        return self.heading[:60] or f"Column {self.index + 1}"


class ModelSize(NamedTuple):
    """The base or the height of a squad's models, where an army list does not give it."""

    squad: str
    key: SizeKey
    value: str
    certainty: Certainty


@dataclass(frozen=True)
class RosterRow:
    """One row of units."""

    place: str
    cells: Mapping[RosterColumn, Cell]
    detachments: tuple[str, ...] = ()
    """The lines above it that name the formations that it is in, such as "1st Platoon", smallest first."""
    sizes: tuple[ModelSize, ...] = ()


@dataclass(frozen=True)
class Roster:
    """The columns and rows of a file or of pasted text, before they are given any meaning."""

    name: str
    columns: tuple[RosterColumn, ...]
    rows: tuple[RosterRow, ...]
    warnings: tuple[str, ...] = ()
    mistakes: tuple[str, ...] = ()
    sizes: tuple[ModelSize, ...] = ()
    """All that its rows have."""
    is_army_list: bool = False
    """It comes from an army builder, so it names no side and knows nothing of this game's types."""

    def texts(self, column: RosterColumn) -> list[str]:
        """The cells of a column that say something."""
        return [str(row.cells[column]) for row in self.rows if not is_blank(row.cells.get(column, ""))]


class RosterWord(NamedTuple):
    """A type, side, status or mark for hidden, as the roster spells it but in lower case."""

    kind: WordKind
    text: str


@dataclass(frozen=True)
class Corrections:
    """What the user chose in the preview. Whatever is not here is guessed."""

    columns: Mapping[RosterColumn, str] = field(default_factory=dict)
    """The name of each column's key."""
    length_units: Mapping[RosterColumn, str] = field(default_factory=dict)
    """The unit of each column's plain numbers."""
    words: Mapping[RosterWord, str] = field(default_factory=dict)
    sizes: Mapping[ModelSize, str] = field(default_factory=dict)
    side: str = ""
    """For the units that name none."""
    counts_in_names: bool = True
    """Whether "3x Panther" is three units."""
