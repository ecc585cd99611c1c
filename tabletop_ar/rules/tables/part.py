"""The base class of a rules file's parts, and what a part can ask of the others.

Each part reads its own section, declares its own actions and draws its own shapes. `reading.py` lists them.
`TableSystem` puts every question to each part that the file has, in that order.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self, TypeVar

from tabletop_ar.rules.changed_units import ChangedUnits
from tabletop_ar.rules.contract import Action, Arguments, BaseSystem, Situation, Status
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Notice, Outcome, Source
from tabletop_ar.rules.tables.keys.conditions import Traits
from tabletop_ar.rules.tables.keys.reader import FileReader, option_name
from tabletop_ar.table.figures import Figure
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Pose

if TYPE_CHECKING:
    from tabletop_ar.rules.tables.sight.observation import Observation, SightTest


@dataclass(frozen=True)
class Part:
    """One section of a rules file, and all that follows from it. Methods are as in `Rules`."""

    game: "RulesInPlay" = field(default=None, compare=False, repr=False, kw_only=True)  # type: ignore[assignment]
    """Set on each game's own copy of the part. `read`, `actions` and `unit_fields` do without it."""

    @classmethod
    def read(cls, reader: FileReader) -> Self | None:
        """Read the part's section, noting mistakes and offering options. None if the file has none."""
        raise NotImplementedError

    def actions(self) -> Iterable[Action]:
        return ()

    def unit_fields(self) -> Iterable[Field]:
        return ()

    def sight_test(self, observation: "Observation") -> "SightTest | None":
        """Its share in the verdicts among some units."""
        return None

    def traits(self, everyone: Sequence[Unit]) -> Mapping[str, str]:
        """A further word that conditions may test, for each unit's id that it is true of."""
        return {}

    def pairs_affected(self, change: ChangedUnits) -> Flags | bool:
        """The pairs to judge again, beyond the changed units' own."""
        return False

    def bars_fire(self, unit: Unit) -> str:
        """Why a unit may not fire; empty if it may."""
        return ""

    def act(self, situation: Situation, action: str, arguments: Arguments, dice: Dice) -> Outcome:
        raise NotImplementedError

    def preview(self, situation: Situation, action: str, arguments: Arguments) -> Outcome:
        return self.act(situation, action, arguments, Dice())

    def names_to_offer(self, situation: Situation, action: str) -> Mapping[str, Sequence[str]]:
        return {}

    def lapse(self, situation: Situation, unit: Unit) -> Unit:
        """The unit without the statuses and orders that end as this phase begins."""
        return unit

    def on_phase(self, situation: Situation, dice: Dice) -> Outcome:
        """React to a new phase, once every part's statuses have lapsed."""
        return Outcome()

    def on_move(self, situation: Situation, unit: Unit, before: Pose | None) -> Outcome:
        return Outcome()

    def on_start_here(self, situation: Situation) -> Outcome:
        return Outcome()

    def move_allowance(self, unit: Unit, allowance: float | None) -> float | None:
        return allowance

    def notices(self, situation: Situation) -> Iterable[Notice]:
        return ()

    def figures(self, situation: Situation, selected: Unit | None) -> Iterable[Figure]:
        return ()

    def hides_range_rings(self, situation: Situation, unit: Unit) -> bool:
        """Whether an order has narrowed a unit's sight, so that its usual ranges would mislead."""
        return False

    def remarks(self, situation: Situation, unit: Unit) -> Iterable[str]:
        return ()


PartT = TypeVar("PartT", bound=Part)


@dataclass(frozen=True)
class RulesFile:
    """A rules file once it has been read. Numbers that a scenario may change are in `options`."""

    name: str
    title: str
    metres_per_inch: float
    types: tuple[str, ...]
    statuses: tuple[Status, ...]
    observation_phase: str
    options: tuple[Field, ...]
    parts: tuple[Part, ...]


class RulesInPlay:
    """A rules file under one game's options."""

    def __init__(self, file: RulesFile, system: BaseSystem) -> None:
        self.file, self.system = file, system
        self.options: Mapping[str, Any] = system.options
        self.centres: bool = self.options["range_from"] == "centres"
        self.parts = tuple(replace(part, game=self) for part in file.parts)
        self._by_class = {type(part): part for part in self.parts}
        self._altered = [one.name for one in file.options if self.options[one.name] != one.default]

    def part(self, kind: type[PartT]) -> PartT | None:
        """That part, if the file has it."""
        part = self._by_class.get(kind)
        return part if isinstance(part, kind) else None

    def __getitem__(self, kind: type[PartT]) -> PartT:
        """A part that every file has."""
        if (part := self.part(kind)) is None:
            raise KeyError(kind.__name__)
        return part

    def source(self, house: bool, prefix: str) -> Source:
        """Whether a step rests on a printed rule or a house ruling. A changed option makes it ours."""
        altered = self._altered and any(name.startswith(option_name(prefix)) for name in self._altered)
        return "house" if house or altered else "rule"

    def traits(self, situation: Situation, units: Iterable[Unit]) -> list[Traits]:
        """For each unit, its type, its statuses and any words that the parts add."""
        added = [part.traits(situation.board.standing) for part in self.parts]
        return [
            unit.status | {unit.type, *(words[unit.id] for words in added if unit.id in words)}
            for unit in units
        ]


def is_own(situation: Situation, unit: Unit) -> bool:
    """Whether the viewer may know a unit's orders: the referee always may."""
    return situation.side is None or not situation.board.enemies(situation.side, unit.side)


def own_units(situation: Situation) -> list[Unit]:
    return [unit for unit in situation.board.standing if is_own(situation, unit)]


def starts_turn(situation: Situation) -> bool:
    return situation.phase == situation.phases[0]
