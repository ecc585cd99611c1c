"""The state of a game on squares: where each unit is, whose go it is, and who has done what."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from propcache.api import cached_property

from tabletop_ar.rules.audience import audience
from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.outcomes import EVERYONE, Remember
from tabletop_ar.rules.portable_wargame.battlefield import Battlefield, battlefield, in_contours
from tabletop_ar.rules.portable_wargame.declarations import (
    ACTIVATION_PHASES,
    COMBAT_PHASES,
    NAME,
    UNIT_TYPES,
    option_for,
)
from tabletop_ar.table.grid import Square
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Pose

SQUARE = f"{NAME}.square."
"""How the key of a unit's remembered square begins."""
_ACTIVITY = f"{NAME}.unit."


@dataclass(frozen=True)
class Activity:
    """What a unit has done this turn. Field names are stored in game records."""

    turn: int
    side: str
    origin: tuple[int, ...] = ()
    """The square that its move is measured from."""
    origin_phase: str = ""
    fault: str = ""
    """Why its move is illegal."""
    activated: bool = False
    chosen: bool = False
    """Activated by name, so that putting it back does not return the activation."""
    moved: bool = False
    fired: bool = False
    doomed: bool = False
    """Destroyed by artillery, and still there until all of it has fired."""
    fought: tuple[str, ...] = ()
    withdrawing: bool = False
    ford_turn: int | None = None
    """When it entered the ford that it stands in. This alone outlasts the turn."""
    origin_ford_turn: int | None = None


@dataclass(frozen=True)
class Battle:
    """Reads a situation as The Portable Wargame, and makes the changes that it remembers."""

    situation: Situation
    options: Mapping[str, Any]

    @cached_property
    def field(self) -> Battlefield:
        return battlefield(self.situation.board, self.options)

    def square(self, unit: Unit, pose: Pose | None = None) -> Square:
        """Where a unit that has a position stands, or would at `pose`."""
        pose = pose or unit.pose
        assert pose is not None
        if (key := (unit.id, pose.x, pose.y)) not in self._squares:
            kept = self.situation.memory.get(SQUARE + unit.id)
            self._squares[key] = self.field.grid.square_at(pose.at, Square(*kept) if kept else None)
        return self._squares[key]

    @cached_property
    def _squares(self) -> dict[tuple[str, float, float], Square]:
        return {}

    def keep_square(self, unit: Unit, square: Square) -> tuple[Remember, ...]:
        """The change that remembers a unit's square. Only one just over a line needs any."""
        assert unit.pose is not None
        key = SQUARE + unit.id
        value = None if self.field.grid.square_at(unit.pose.at) == square else list(square)
        if value == self.situation.memory.get(key):
            return ()
        return (Remember(key, value, audience(self.situation, unit)),)

    def contours(self, unit: Unit) -> int:
        """How many contours up a unit stands."""
        if unit.elevation is not None:
            return in_contours(unit.elevation, self.options["contour_height"])
        return int(self.field.contours[self.square(unit)])

    def allowance(self, unit: Unit) -> int:
        """A unit's move, in squares."""
        return int(self.options.get(option_for(unit.type, "move"), 1))

    def weapon_range(self, unit: Unit) -> int:
        own = unit.keys.get("weapon_range")
        if own is not None:
            return int(own)
        return int(self.options[option_for(unit.type, "range")]) if unit.type in UNIT_TYPES else 0

    def activity(self, unit: Unit, turn: int | None = None) -> Activity:
        """What a unit has done in this turn, or in the turn given."""
        stored = self.situation.memory.get(_ACTIVITY + unit.id, {})
        if stored.get("turn") != (turn or self.situation.turn):
            return Activity(self.situation.turn, unit.side, ford_turn=stored.get("ford_turn"))
        activity = Activity(**stored)
        if activity.origin and not self.field.grid.holds(Square(*activity.origin)):
            activity = replace(activity, origin=(), fault="")  # the table or its grid has been changed
        return replace(activity, origin=tuple(activity.origin), fought=tuple(activity.fought))

    def record(self, unit: Unit, activity: Activity) -> Remember:
        """The change that keeps what a unit has done. Only its own side learns it."""
        stored = asdict(activity) | {"origin": list(activity.origin), "fought": list(activity.fought)}
        return Remember(_ACTIVITY + unit.id, stored, (unit.side,))

    def recall(self, what: str) -> Any:
        """Something noted this turn, or None."""
        noted = self.situation.memory.get(f"{NAME}.{what}")
        return noted["value"] if noted and noted["turn"] == self.situation.turn else None

    def note(self, what: str, value: object) -> Remember:
        """The change that keeps a value for this turn, known to every side."""
        return Remember(f"{NAME}.{what}", {"turn": self.situation.turn, "value": value}, EVERYONE)

    @cached_property
    def acting(self) -> tuple[str, ...]:
        """The sides whose activations or close combats these are; none in the other phases."""
        phase, sides = self.situation.phase, [side.name for side in self.situation.board.sides]
        if phase not in ACTIVATION_PHASES + COMBAT_PHASES or not sides:
            return ()
        first = self.situation.board.friends(self.recall("first") or sides[0])
        wanted = phase in (ACTIVATION_PHASES[0], COMBAT_PHASES[0])
        return tuple(side for side in sides if (side in first) == wanted)

    def activations_left(self, side: str, turn: int | None = None) -> int:
        """A side's unspent activations. Those spent on units since lost stay spent."""
        turn, memory = turn or self.situation.turn, self.situation.memory
        thrown = memory.get(f"{NAME}.activations.{side}")
        if not thrown or thrown["turn"] != turn:
            return 0
        activities = (value for key, value in memory.items() if key.startswith(_ACTIVITY))
        spent = sum(each["activated"] for each in activities if (each["turn"], each["side"]) == (turn, side))
        return max(int(thrown["value"] - spent), 0)

    def why_not_activated(self, unit: Unit, by_name: bool = False) -> str:
        """What keeps a unit from being, or having been, activated in this phase; empty if nothing does."""
        activity, phase = self.activity(unit), self.situation.phase
        if phase not in ACTIVATION_PHASES:
            return f"it is not activated: this is the {phase} phase. Go on to {unit.side}'s activation first"
        if unit.side not in self.acting:
            return f"it is not activated: it is {' and '.join(self.acting)}'s go"
        if activity.activated:
            return ""
        if activity.fired:
            return "it fired in the Artillery phase, so it cannot be activated this turn"
        if not self.activations_left(unit.side):
            return f"it is not activated: {unit.side} has no activations left"
        if not by_name and not self.options["moving_activates"]:
            return "it is not activated: choose it with Activate first"
        return ""

    def why_not_opponents(self, one: Unit, other: Unit) -> str:
        """Why two units cannot fire at or fight each other; empty if they can."""
        for unit in (one, other):
            if unit.is_blind:
                return f"{unit.name} is a Blind. Deploy its units first."
            if not self.situation.board.on_table(unit):
                return f"{unit.name} is not on the table. Place it first."
        if not self.situation.board.enemies(one.side, other.side):
            return f"{other.name} is not an enemy of {one.name}. Choose another target."
        return ""
