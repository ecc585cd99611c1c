"""Which aircraft are overhead, and what each side has left to spend."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tabletop_ar.rules.air_recon.declarations import BATTERIES, NAME, STAFF_ORDERS
from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.fields import Field, words_in
from tabletop_ar.rules.outcomes import Remember
from tabletop_ar.rules.plurals import counted


@dataclass(frozen=True)
class ReconState:
    """Reads and writes what the add-on remembers. Each note is about a subject and a side or Blind."""

    situation: Situation
    options: Mapping[str, Any]

    def recall(self, what: str, whose: str) -> Any:
        """A note from any turn, or None."""
        return self.situation.memory.get(f"{NAME}.{what}.{whose}")

    def this_turn(self, what: str, whose: str) -> Any:
        kept = self.recall(what, whose)
        return kept if kept and kept["turn"] == self.situation.turn else None

    def this_phase(self, what: str, whose: str) -> Any:
        kept = self.this_turn(what, whose)
        return kept if kept and kept["phase"] == self.situation.phase else None

    def note(self, what: str, whose: str, value: Mapping[str, Any], known_to: tuple[str, ...]) -> Remember:
        """The change that keeps a note, stamped with the turn and phase."""
        stamp = {"turn": self.situation.turn, "phase": self.situation.phase}
        return Remember(f"{NAME}.{what}.{whose}", {**value, **stamp}, known_to)

    def forget(self, what: str, whose: str) -> Remember:
        return Remember(f"{NAME}.{what}.{whose}", None)

    @property
    def sides(self) -> list[str]:
        return [side.name for side in self.situation.board.sides]

    @property
    def flying(self) -> list[str]:
        """The sides with an aircraft overhead."""
        return [side for side in self.sides if self.this_turn("flight", side)]

    @property
    def arrival_phase(self) -> str:
        """The base system's Logistics phase, or else its first."""
        phases = self.situation.phases or (self.situation.phase,)
        return next((phase for phase in phases if "logistics" in phase.casefold()), phases[0])

    def staff_orders(self, side: str) -> int:
        if kept := self.recall("orders", side):
            return int(kept["count"])
        return int(self._side_key(side, STAFF_ORDERS))

    def batteries(self, side: str) -> tuple[str, ...]:
        """The names that the side lists; none if it may use any."""
        return words_in(self._side_key(side, BATTERIES))

    def _side_key(self, side: str, key: Field) -> Any:
        keys = next((each.keys for each in self.situation.board.sides if each.name == side), {})
        return keys.get(key.name, key.default)

    def set_staff_orders(self, side: str, count: int) -> Remember:
        return self.note("orders", side, {"count": count}, (side,))

    def missions(self, side: str) -> int:
        """How many Special Air Mission dice the side has left."""
        kept = self.recall("missions", side)
        return int(kept["count"] if kept else self.options["special_air_missions"])

    def set_missions(self, side: str, count: int) -> Remember:
        return self.note("missions", side, {"count": count}, (side,))

    def free_attempts(self, side: str) -> int:
        """How many spotting attempts the side's aircraft may still make without a Staff Order."""
        return int(flight["free"]) if (flight := self.this_turn("flight", side)) else 0

    def why_no_aircraft(self, side: str | None) -> str:
        """What to do first if the side has no aircraft overhead; empty if it has one."""
        if side in self.flying:
            return ""
        if side and self.recall("due", side):
            return f"{side}'s aircraft has not arrived. Go on to the next {self.arrival_phase} phase first."
        who = f"{side} has no aircraft" if side else "No aircraft is"
        return f"{who} overhead. Assign a recon aircraft first (air-assign)."


def mission_dice(count: int) -> str:
    return counted(count, "Special Air Mission die", "Special Air Mission dice")


def no_staff_orders(side: str) -> str:
    return f"{side} has no Staff Orders left. Set Staff Orders (staff-orders) to give it more"
