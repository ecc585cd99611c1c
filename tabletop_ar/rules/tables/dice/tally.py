"""Counts how often each unit has done something this turn, such as fire."""

from dataclasses import dataclass

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.outcomes import Remember
from tabletop_ar.rules.tables.part import starts_turn
from tabletop_ar.table.pieces import Unit


def is_tally(system: str, key: str) -> bool:
    """Whether a key of the memory is a tally, which no verdict rests on."""
    return key.startswith(f"{system}.tally.")


@dataclass(frozen=True)
class Tally:
    """A count, for each unit, of one thing done this turn. A side knows its own units' counts alone."""

    system: str
    what: str

    def count(self, situation: Situation, unit: Unit) -> int:
        return list(situation.memory.get(self._key(unit.side), ())).count(unit.id)

    def add(self, situation: Situation, unit: Unit) -> Remember:
        key = self._key(unit.side)
        return Remember(key, [*situation.memory.get(key, ()), unit.id], (unit.side,))

    def cleared(self, situation: Situation) -> tuple[Remember, ...]:
        """The changes that start the count again, if a turn is beginning."""
        keys = [key for key in situation.memory if key.startswith(self._key(""))]
        return tuple(Remember(key, None) for key in keys if starts_turn(situation))

    def _key(self, side: str) -> str:
        return f"{self.system}.tally.{self.what}.{side}"
