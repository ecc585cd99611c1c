"""The base classes of a rule system, and what a system declares and is told."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

from tabletop_ar.rules.changed_units import ChangedUnits
from tabletop_ar.rules.dice import Dice, DiceWanted
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Explanation, Notice, Outcome, Verdicts
from tabletop_ar.rules.profiles.defaults import TypeDefaults
from tabletop_ar.rules.sight_options import sight_rulings_from, with_sight_options
from tabletop_ar.table.board import Board
from tabletop_ar.table.figures import Figure
from tabletop_ar.table.lengths import LengthUnit, show_length
from tabletop_ar.table.markings import Template
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Indices, Point, Pose
from tabletop_ar.table.sight_rulings import SightRulings
from tabletop_ar.table.terrain_kinds import KindOfTerrain
from tabletop_ar.table.true_sight.eye_view import EyeView
from tabletop_ar.table.weapons import Weapon

Arguments = Mapping[str, Any]

_VEHICLE_WORDS = frozenset(
    ("vehicle", "tank", "afv", "apc", "car", "truck", "halftrack", "track", "carrier", "transport", "walker")
)

ASK_FIRST = Field(
    "ask_first",
    "flag",
    "Ask before leaving a phase with something unanswered, and log it.",
    True,
    formerly=False,
)
"""The option that a system offers if it marks notices with `lapses`."""


@dataclass(frozen=True)
class Status:
    """A state that a unit can be in, such as "moving"."""

    name: str
    help: str = ""
    key: str = ""
    """A letter that toggles it in the window."""
    secret: bool = False
    """An order rather than something to be seen: the enemy never learns it."""
    has_action: bool = False
    """An action gives it, so it needs no button of its own."""


@dataclass(frozen=True)
class Action:
    """Something that the referee or a player can do, with the arguments that it takes."""

    name: str
    label: str
    help: str = ""
    fields: tuple[Field, ...] = ()
    referee_only: bool = False
    """A ruling or a correction, which a player may not make from a seat."""


@dataclass(frozen=True)
class TerrainField(Field):
    """A key that terrain may have in a scenario."""

    kinds: tuple[str, ...] = ()
    """The kinds of terrain that the window offers it for. Empty means all."""

    def suits(self, kind: str) -> bool:
        return not self.kinds or kind in self.kinds


@dataclass(frozen=True)
class Situation:
    """The game as the referee knows it, or with `side` set, only as that side does."""

    board: Board
    turn: int = 1
    phase: str = ""
    phases: tuple[str, ...] = ()
    """The base system's, in order."""
    memory: Mapping[str, Any] = field(default_factory=dict)
    turn_start: Mapping[str, Pose] = field(default_factory=dict)
    """Where each unit began the turn."""
    spotted: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """For each side, the ids of the enemies that it has spotted and so may target."""
    called: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """For each unit, the statuses that the referee set or cleared this turn. Rules leave those alone."""
    side: str | None = None
    length_unit: LengthUnit = "in"
    luck: Callable[[str, int], int] = lambda _key, _sides: 1
    """A standing roll: always the same face for the same key and die, so it needs no place in the record."""
    metres_per_inch: float = 0.0
    """The base system's ground scale, if it has one."""
    may_measure: bool = True
    """False for a side while pre-measuring is off."""
    stops: Mapping[str, tuple[Point, ...]] = field(default_factory=dict)
    """Where each unit settled this turn, between `turn_start` and where it is."""
    moves_allowed: Mapping[str, float] = field(default_factory=dict)
    """For each unit that went too far this turn, the distance that the referee has let stand."""
    weapons_of: Callable[[Unit], tuple[Weapon, ...]] = field(default=lambda unit: unit.weapons, compare=False)
    """A unit's weapons, with any that the rules in play give it."""
    calls: Mapping[tuple[str, str], bool] = field(default_factory=dict)
    """The referee's own verdicts, by the ids of observer and target. Given to actions only."""

    @property
    def in_last_phase(self) -> bool:
        return self.phase in self.phases[-1:]

    def length(self, inches: float, places: int = 1) -> str:
        """A length in words, which gives no number to a side that may not measure."""
        return self.granted_length(inches, places) if self.may_measure else "some distance"

    def granted_length(self, inches: float, places: int = 1) -> str:
        """A length that the rules themselves give a side, such as a range that it has found."""
        return show_length(inches, self.length_unit, places)


class Rules:
    """The base class of an add-on and of `BaseSystem`. Each method is a pure function of its arguments."""

    name: str
    title: str
    unit_types: tuple[str, ...] = ()
    """Empty in a base system means any type."""
    statuses: tuple[Status, ...] = ()
    option_fields: tuple[Field, ...] = ()
    unit_fields: tuple[Field, ...] = ()
    """Keys that a unit may have in a scenario; their values are in `Unit.keys`."""
    side_fields: tuple[Field, ...] = ()
    """The same for a side, in `Side.keys`."""
    terrain_fields: tuple[TerrainField, ...] = ()
    """The same for terrain, in `Terrain.keys`."""
    actions: tuple[Action, ...] = ()

    def __init__(self, options: Mapping[str, Any] | None = None) -> None:
        self.options = {option.name: option.default for option in self.option_fields} | dict(options or {})

    def act(self, situation: Situation, action: str, arguments: Arguments, dice: Dice) -> Outcome:
        """Rule on one of `actions`. Every field has a value in `arguments`, or None."""
        raise NotImplementedError

    def preview(self, situation: Situation, action: str, arguments: Arguments) -> Outcome:
        """What would happen. An action with dice gives its chance here, even if it is not available now."""
        try:
            return self.act(situation, action, arguments, Dice())
        except DiceWanted as wanted:
            return Outcome(f"Needs {wanted}.")

    def names_to_offer(self, situation: Situation, action: str) -> Mapping[str, Sequence[str]]:
        """The names that a form should offer for an action's text fields, by field."""
        return {}

    def on_phase(self, situation: Situation, dice: Dice) -> Outcome:
        """React to a new phase, other than the game's first. In a turn's first, `turn_start` is new."""
        return Outcome()

    def on_move(self, situation: Situation, unit: Unit, before: Pose | None) -> Outcome:
        """React to a unit's move, which cannot be refused. `text`, if any, words it for the log."""
        return Outcome()

    def on_start_here(self, situation: Situation) -> Outcome:
        """React to the referee's word that this turn's moves were deployment. `turn_start` is new."""
        return Outcome()

    def notices(self, situation: Situation) -> Sequence[Notice]:
        """The warnings and questions that stand now."""
        return ()

    def figures(self, situation: Situation, selected: Unit | None) -> Sequence[Figure]:
        """Shapes for the map: with None, those always drawn; with a unit, those that selecting it adds."""
        return ()

    def remarks(self, situation: Situation, unit: Unit) -> Sequence[str]:
        """A few words each on a unit's standing, such as its square."""
        return ()

    def templates(self, situation: Situation) -> Sequence[Template]:
        """The templates that these rules have on the table, such as where artillery has fallen."""
        return ()

    def move_allowance(self, situation: Situation, unit: Unit, allowance: float | None) -> float | None:
        """How far a unit may move this turn, or None for no limit.

        `allowance` is the unit's own `move`, as the systems before this one have changed it.
        """
        return allowance

    def weapons_of(self, unit: Unit, weapons: tuple[Weapon, ...]) -> tuple[Weapon, ...]:
        """A unit's weapons. `weapons` are its own, as the systems before this one have changed them."""
        return weapons

    def scale_for_ranges(self, base_scale: float) -> float:
        """The metres to an inch that an add-on gives ranges in, if any. `base_scale` may be 0."""
        return 0.0

    def estimate(self, situation: Situation, observer: Unit, target: Unit, inches: float) -> float | None:
        """The range that the observer's side believes, if it may not be told the true one."""
        return None


class BaseSystem(Rules):
    """A game's own rules: exactly one is in play."""

    phases: tuple[str, ...] = ("Play",)
    observation_phase: str | None = None
    """Where spotting is fixed for the turn. With None, the sides' knowledge follows every verdict."""
    verb: str = "spots"
    """As in "A spots B"."""
    default_grid: float | None = None
    """Set by a system that is played on squares."""
    metres_per_inch: float = 0.0
    """Its ground scale; nought if it has none."""
    source_text: str = ""
    """The file that defines a table-driven system. A record keeps it, so old games rule as they did."""
    terrain_kinds: tuple[KindOfTerrain, ...] = ()
    """Its own kinds of terrain, and any stock kinds that it gives another height or colour."""
    type_defaults: Mapping[str, TypeDefaults] = MappingProxyType({})
    """The height and counters that a unit of each type starts with."""

    def __init_subclass__(cls, **named: Any) -> None:
        super().__init_subclass__(**named)
        cls.option_fields = with_sight_options(tuple(cls.option_fields), bool(cls.default_grid))

    @property
    def sight_rulings(self) -> SightRulings:
        """The rulings on terrain that its options give. A game's board carries them."""
        return sight_rulings_from(self.options)

    def judge(self, situation: Situation, observers: Indices, targets: Indices) -> Verdicts:
        """Rule on pairs of `board.standing`, all at once.

        A verdict may rest on its two units, the terrain, the phase and `memory`. A system in which it
        also rests on other units must say so in `pairs_affected`.
        """
        raise NotImplementedError

    def pairs_affected(self, change: ChangedUnits) -> Flags:
        """The pairs to judge again after some units have changed. By default, those units' own pairs.

        Where units block sight, add `change.pairs_looking_past()`, and let only those that `may_block` do so.
        """
        return change.own_pairs()

    def units_swayed(self, keys: Collection[str]) -> Collection[str] | None:
        """The ids of the units whose verdicts may rest on these keys of `memory`. None means any unit."""
        return None

    def explain(self, situation: Situation, observer: Unit, target: Unit) -> Explanation:
        """The reasons for one pair's verdict."""
        raise NotImplementedError

    def explain_all(self, situation: Situation, observers: Indices, targets: Indices) -> list[Explanation]:
        """The reasons for many pairs. JSON asks for thousands, so override it to share the measuring."""
        units = situation.board.standing
        return [self.explain(situation, units[a], units[b]) for a, b in zip(observers, targets, strict=True)]

    def eye_view(self, situation: Situation, observer: Unit, target: Unit) -> EyeView | None:
        """A model's-eye picture of the target, under rules that measure how much of it is seen."""
        return None

    def game_range(self, inches: float) -> str:
        """A length in the game's own measure, such as "1070 m"; empty if it has none."""
        return ""

    def brief_range(self, inches: float, details: Mapping[str, Any]) -> str:
        """A sighting's range as the players count it, for lists and maps; empty to show the length."""
        return ""

    def shot_modifier(self, details: Mapping[str, Any]) -> int | None:
        """What is added to the roll for a shot with these `Verdicts.details`, if the rules say."""
        return None

    def has_facings(self, unit: Unit) -> bool:
        """Whether a shot at a unit strikes its front, side or rear. By default, if its type is a vehicle."""
        return not _VEHICLE_WORDS.isdisjoint(re.split(r"[\W_]+", unit.type.casefold().removesuffix("s")))

    def drawn_pose(self, situation: Situation, unit: Unit) -> Pose | None:
        """Where a map shows the unit: a system played on squares snaps it."""
        return unit.pose
