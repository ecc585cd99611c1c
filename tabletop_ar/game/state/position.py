"""The game at one moment, as the referee knows it. It never changes, so any thread may read it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from propcache.api import cached_property

from tabletop_ar.game.state.facts import Facts, changed, pair_from
from tabletop_ar.game.state.stored import head_from, piece_from
from tabletop_ar.game.state.verdict_table import VerdictTable, judge_board
from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.registry import load_rules
from tabletop_ar.rules.rulebook import Rulebook
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Board
from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pieces import PieceT, Terrain, Unit
from tabletop_ar.table.pose import Pose


@dataclass
class PositionCache:
    """The latest results, which the next position mostly shares. Each is checked against its source."""

    head: tuple[Any, Scenario, Rulebook] | None = None
    pieces: dict[str, tuple[Any, Any, Any]] = field(default_factory=dict)
    tables: dict[str | None, VerdictTable] = field(default_factory=dict)


class Position:
    def __init__(self, facts: Facts, cache: PositionCache | None = None) -> None:
        self.facts = facts
        self._cache = cache or PositionCache()

    def after(self, changes: Facts) -> "Position":
        return Position(changed(self.facts, changes), self._cache)

    def section(self, name: str) -> Mapping[str, Any]:
        return self.facts.get(name, {})

    @property
    def turn(self) -> int:
        return int(self.section("game")["clock"]["turn"])

    @property
    def phase(self) -> str:
        return str(self.section("game")["clock"]["phase"])

    @property
    def keeping_turns(self) -> bool:
        """False until the referee first advances the phase."""
        return bool(self.section("game")["clock"]["running"])

    @property
    def being_built(self) -> bool:
        """The game began with no units, and play has not started."""
        return bool(self.section("game").get("building"))

    @property
    def has_observed(self) -> bool:
        """This turn's observation phase has come, so who may be targeted is fixed."""
        phases, observation = self.rules.base.phases, self.rules.base.observation_phase
        if not (observation and self.keeping_turns):
            return False
        return phases.index(self.phase) >= phases.index(observation)

    @property
    def rules(self) -> Rulebook:
        return self._head[1]

    @cached_property
    def scenario(self) -> Scenario:
        """With every piece where it is now, casualties included."""
        units, terrain = self._pieces(Unit, "unit"), self._pieces(Terrain, "terrain")
        return replace(self._head[0], units=units, terrain=terrain)

    @cached_property
    def layout(self) -> Layout:
        return self.scenario.layout

    @cached_property
    def pieces(self) -> dict[str, Unit | Terrain]:
        every: tuple[Unit | Terrain, ...] = (*self.scenario.units, *self.scenario.terrain)
        return {piece.id: piece for piece in every}

    @cached_property
    def casualties(self) -> tuple[Unit, ...]:
        return tuple(unit for unit in self.scenario.units if unit.id in self.section("casualty"))

    @cached_property
    def board(self) -> Board:
        scenario, lost = self.scenario, self.section("casualty")
        units = tuple(unit for unit in scenario.units if unit.id not in lost)
        grid = scenario.grid or self.rules.base.default_grid
        return Board(scenario.size, scenario.sides, units, scenario.terrain, grid)

    @cached_property
    def situation(self) -> Situation:
        return Situation(
            self.board,
            self.turn,
            self.phase,
            self.rules.base.phases,
            memory={key: kept["value"] for key, kept in self.section("memory").items()},
            turn_start={unit: Pose(*start["pose"]) for unit, start in self.section("start").items()},
            spotted={side.name: self.spotted_by(side.name) for side in self.board.sides},
            called={unit: frozenset(statuses) for unit, statuses in self.section("called").items()},
            luck=_standing_roll,
            metres_per_inch=self.rules.base.metres_per_inch,
        )

    def spotted_by(self, side: str) -> frozenset[str]:
        """The ids of the enemies that a side knows it has spotted."""
        return frozenset(self.section("spotted").get(side, ()))

    @cached_property
    def spotted_by_anyone(self) -> frozenset[str]:
        return frozenset[str]().union(*self.section("spotted").values())

    def knows_of(self, side: str, unit: Unit) -> bool:
        """Whether a side may be shown this unit at all."""
        if not self.board.enemies(side, unit.side):
            return True
        return unit.pose is not None and (not unit.hidden or unit.id in self.section("spotted").get(side, ()))

    @cached_property
    def calls(self) -> dict[tuple[str, str], bool]:
        """The referee's own verdicts, by observer and target."""
        return {pair_from(key): bool(spotted) for key, spotted in self.section("call").items()}

    @cached_property
    def table(self) -> VerdictTable:
        return self.judge(self.situation)

    def judge(self, situation: Situation) -> VerdictTable:
        """The rules' verdicts, with the referee's calls laid over them."""
        tables = self._cache.tables
        table = tables[situation.side] = judge_board(self.rules.base, situation, tables.get(situation.side))
        if not self.calls:
            return table
        rows = {unit.id: row for row, unit in enumerate(situation.board.standing)}
        called, value = np.zeros_like(table.ruled), np.zeros_like(table.ruled)
        for (observer, target), spotted in self.calls.items():
            if observer in rows and target in rows:
                called[rows[observer], rows[target]], value[rows[observer], rows[target]] = True, spotted
        found = table.verdicts
        overruled = replace(
            found,
            spotted=np.where(called, value, found.spotted),
            in_sight=np.where(called, value, found.in_sight),
            close_call=found.close_call & ~called,
        )
        return replace(table, verdicts=overruled)

    @cached_property
    def _head(self) -> tuple[Scenario, Rulebook]:
        data, known = self.section("game")["scenario"], self._cache.head
        if known is None or known[0] is not data:
            head = head_from(data)
            rules = load_rules(head.rules, head.options, head.rules_text, recorded=True)
            # Edits start from this scenario, so an older game's rulings must be written out in it.
            known = self._cache.head = (data, replace(head, options=head.options | rules.options), rules)
        return known[1], known[2]

    def _pieces(self, kind: type[PieceT], section: str) -> tuple[PieceT, ...]:
        stored, places, known = self.section(section), self.section("place"), self._cache.pieces
        pieces = []
        for key in dict.fromkeys((*self.section("game").get("order", ()), *stored)):
            if (data := stored.get(key)) is None:
                continue
            place, last = places.get(key), known.get(key)
            if last is None or last[0] is not data or last[1] is not place:
                last = known[key] = (data, place, piece_from(kind, data, place))
            pieces.append(last[2])
        return tuple(pieces)


def _standing_roll(key: str, sides: int) -> int:
    return int.from_bytes(hashlib.blake2b(key.encode(errors="replace"), digest_size=8).digest()) % sides + 1
