"""`[[command]]`: leaders, and the radius within which their side's units are in command."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from propcache.api import cached_property

from tabletop_ar.rules.changed_units import ChangedUnits
from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.tables.keys.conditions import Condition
from tabletop_ar.rules.tables.keys.reader import LONGEST, FileReader
from tabletop_ar.rules.tables.keys.values import flag_of, numbered, remedy_for, value_of
from tabletop_ar.rules.tables.part import Part, is_own
from tabletop_ar.table.figures import Figure, Ring
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags
from tabletop_ar.table.ranges import SLACK, Bases

IN_COMMAND = "in-command"


@dataclass(frozen=True)
class CommandRadius:
    """One sort of leader."""

    leader: Condition
    radius: float
    leads: Condition
    whole_detachment: bool
    """One model within the radius puts its whole detachment in command."""


@dataclass(frozen=True)
class CommandRadii(Part):
    """Gives conditions the word "in command". A leader is in its own command."""

    radii: tuple[CommandRadius, ...]

    @classmethod
    def read(cls, reader: FileReader) -> Self | None:
        radii = []
        for section in numbered(reader.top, "command", "command"):
            if not section.values.get("leader"):
                section.refuse("leader", f"is missing. {remedy_for('leader')}")
            radius = Field("radius", "length", default=0.0, required=True, least=0, most=LONGEST)
            radii.append(
                CommandRadius(
                    reader.condition_in_play(section, "leader") or Condition(()),
                    value_of(section, radius),
                    reader.condition_in_play(section, "leads") or Condition(),
                    flag_of(section, "whole_detachment", True),
                )
            )
        if not radii:
            return None
        reader.added_traits.append(IN_COMMAND)
        return cls(tuple(radii))

    def leaders(self, everyone: Sequence[Unit]) -> dict[str, Unit]:
        """For the id of each unit that is in command, a leader of its own side that reaches it."""
        # Every unit's remarks ask this of the same board.
        for units, known in tuple(self._recent):
            if units is everyone:
                return known
        self._recent.append((everyone, found := self._find_leaders(everyone)))
        return found

    @cached_property
    def _recent(self) -> deque[tuple[Sequence[Unit], dict[str, Unit]]]:
        return deque(maxlen=6)

    def _find_leaders(self, everyone: Sequence[Unit]) -> dict[str, Unit]:
        found: dict[str, Unit] = {}
        bases, sides = Bases(everyone), np.array([unit.side for unit in everyone], np.str_)
        for rule in self.radii:
            leading, led = (
                np.array([_fits(c, u) for u in everyone], bool) for c in (rule.leader, rule.leads)
            )
            same_side = sides[leading][:, None] == sides
            row, other = np.nonzero(same_side & led)
            leader = np.flatnonzero(leading)[row]
            apart = np.hypot(bases.x[leader] - bases.x[other], bases.y[leader] - bases.y[other])
            ranges = apart if self.game.centres or not len(apart) else bases.gaps(leader, other)
            squads: dict[tuple[str, str], Unit] = {}
            for pair in np.argsort(ranges, kind="stable")[: np.count_nonzero(ranges <= rule.radius + SLACK)]:
                unit = everyone[int(other[pair])]
                found.setdefault(unit.id, everyone[int(leader[pair])])
                if unit.detachment and rule.whole_detachment:
                    squads.setdefault((unit.side, unit.detachment), everyone[int(leader[pair])])
            for unit, may_be_led in zip(everyone, led, strict=True):
                if may_be_led and (squad := (unit.side, unit.detachment)) in squads:
                    found.setdefault(unit.id, squads[squad])
            found |= {unit.id: unit for unit, leads in zip(everyone, leading, strict=True) if leads}
        return found

    def traits(self, everyone: Sequence[Unit]) -> Mapping[str, str]:
        return dict.fromkeys(self.leaders(everyone), IN_COMMAND)

    def pairs_affected(self, change: ChangedUnits) -> Flags:
        swayed = self.leaders(change.before).keys() ^ self.leaders(change.now).keys()
        changed = np.array([unit.id in swayed for unit in change.now], bool)
        return np.asarray(changed[:, None] | changed)

    def figures(self, situation: Situation, selected: Unit | None) -> Iterator[Figure]:
        """A selected leader's radius; for any other unit, that of its leader or else of every leader."""
        if selected is None or selected.is_blind or not is_own(situation, selected):
            return
        standing = situation.board.standing
        leader = self.leaders(standing).get(selected.id)
        for unit in [leader] if leader else (u for u in standing if u.side == selected.side):
            for rule in self.radii:
                if unit.pose and _fits(rule.leader, unit) and (leader or _fits(rule.leads, selected)):
                    ring = Ring(
                        unit.pose.at, rule.radius, "guide", f"command {situation.length(rule.radius)}"
                    )
                    yield ring if self.game.centres else ring.from_edge_of(unit)

    def remarks(self, situation: Situation, unit: Unit) -> Iterator[str]:
        if situation.board.on_table(unit) and not unit.is_blind and is_own(situation, unit):
            leader = self.leaders(situation.board.standing).get(unit.id)
            if leader is None:
                yield "out of command"
            elif leader.id != unit.id:
                yield f"led by {leader.name}"


def _fits(condition: Condition, unit: Unit) -> bool:
    return condition.fits(unit.status | {unit.type}, unit.counters)
