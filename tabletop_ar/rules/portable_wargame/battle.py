"""The situation read as a game on squares: where each unit is, whose go it is, and who has done what."""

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
_CONDUCT = f"{NAME}.unit."


@dataclass(frozen=True)
class Conduct:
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
        """Only a unit that has strayed just over a line needs its square remembered."""
        assert unit.pose is not None
        key = SQUARE + unit.id
        value = None if self.field.grid.square_at(unit.pose.at) == square else list(square)
        if value == self.situation.memory.get(key):
            return ()
        return (Remember(key, value, audience(self.situation, unit)),)

    def contours(self, unit: Unit) -> int:
        if unit.elevation is not None:
            return in_contours(unit.elevation, self.options["contour_height"])
        return int(self.field.contours[self.square(unit)])

    def allowance(self, unit: Unit) -> int:
        return int(self.options.get(option_for(unit.type, "move"), 1))

    def weapon_range(self, unit: Unit) -> int:
        own = unit.keys.get("weapon_range")
        if own is not None:
            return int(own)
        return int(self.options[option_for(unit.type, "range")]) if unit.type in UNIT_TYPES else 0

    def conduct(self, unit: Unit, turn: int | None = None) -> Conduct:
        """What a unit has done in this turn, or in the turn given."""
        stored = self.situation.memory.get(_CONDUCT + unit.id, {})
        if stored.get("turn") != (turn or self.situation.turn):
            return Conduct(self.situation.turn, unit.side, ford_turn=stored.get("ford_turn"))
        conduct = Conduct(**stored)
        if conduct.origin and not self.field.grid.holds(Square(*conduct.origin)):
            conduct = replace(conduct, origin=(), fault="")  # the table or its grid has been changed
        return replace(conduct, origin=tuple(conduct.origin), fought=tuple(conduct.fought))

    def record(self, unit: Unit, conduct: Conduct) -> Remember:
        stored = asdict(conduct) | {"origin": list(conduct.origin), "fought": list(conduct.fought)}
        return Remember(_CONDUCT + unit.id, stored, (unit.side,))

    def recall(self, what: str) -> Any:
        """Something noted this turn, or None."""
        noted = self.situation.memory.get(f"{NAME}.{what}")
        return noted["value"] if noted and noted["turn"] == self.situation.turn else None

    def note(self, what: str, value: object) -> Remember:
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
        """Casualties count too, so this reads the memory and not the board."""
        turn, memory = turn or self.situation.turn, self.situation.memory
        thrown = memory.get(f"{NAME}.activations.{side}")
        if not thrown or thrown["turn"] != turn:
            return 0
        conducts = (value for key, value in memory.items() if key.startswith(_CONDUCT))
        spent = sum(each["activated"] for each in conducts if (each["turn"], each["side"]) == (turn, side))
        return max(int(thrown["value"] - spent), 0)

    def why_not_activated(self, unit: Unit, by_name: bool = False) -> str:
        """What keeps a unit from being, or having been, activated in this phase; empty if nothing does."""
        conduct, phase = self.conduct(unit), self.situation.phase
        if phase not in ACTIVATION_PHASES:
            return f"it is not activated: this is the {phase} phase. Go on to {unit.side}'s activation first"
        if unit.side not in self.acting:
            return f"it is not activated: it is {' and '.join(self.acting)}'s go"
        if conduct.activated:
            return ""
        if conduct.fired:
            return "it fired in the Artillery phase, so it cannot be activated this turn"
        if not self.activations_left(unit.side):
            return f"it is not activated: {unit.side} has no activations left"
        if not by_name and not self.options["moving_activates"]:
            return "it is not activated: choose it with Activate first"
        return ""
