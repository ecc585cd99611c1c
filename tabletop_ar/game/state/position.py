"""The game at one moment, as the referee knows it. It never changes, so any thread may read it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from propcache.api import cached_property

from tabletop_ar.game.state import sections
from tabletop_ar.game.state.blinds import sighted_blinds, with_stand_ins
from tabletop_ar.game.state.facts import Facts, changed, pair_from
from tabletop_ar.game.state.sections import StateSection, T
from tabletop_ar.game.state.stored import piece_from, settings_from, stops_from, template_from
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
    """Decoded pieces, rules and verdicts, kept for the next position. Each is checked against its source."""

    settings: tuple[Any, Scenario, Rulebook] | None = None
    pieces: dict[str, tuple[Any, Any, Any]] = field(default_factory=dict)
    tables: dict[str | None, VerdictTable] = field(default_factory=dict)
    by_side: dict[str, "PositionCache"] = field(default_factory=dict)
    """For the copies in which private names are replaced: see `knowledge/private_names.py`."""
    is_renamed: bool = False
    renamed_sections: dict[str, tuple[Any, Any, Mapping[str, Any]]] = field(default_factory=dict)


class Position:
    """A game's stored facts, and the board, rules and verdicts that are worked out from them on demand."""

    def __init__(self, facts: Facts, cache: PositionCache | None = None) -> None:
        self.facts = facts
        self._cache = cache or PositionCache()
        self.renamed: dict[str, Position] = {}
        """Those copies of this position, by side."""

    def after(self, changes: Facts) -> "Position":
        """The position that these changes lead to."""
        return Position(changed(self.facts, changes), self._cache)

    def section(self, section: StateSection[T]) -> Mapping[str, T]:
        return self.facts.get(section, {})

    def get(self, section: StateSection[T], key: str) -> T | None:
        return self.section(section).get(key)

    @property
    def turn(self) -> int:
        return int(self._clock["turn"])

    @property
    def phase(self) -> str:
        return str(self._clock["phase"])

    @property
    def keeping_turns(self) -> bool:
        """Whether the referee has advanced the phase at least once."""
        return bool(self._clock["running"])

    @property
    def being_built(self) -> bool:
        """Whether the game began with no units, and play has not started."""
        return bool(self.get(*sections.BUILDING))

    @property
    def is_over(self) -> bool:
        return self.get(*sections.RESULT) is not None

    @cached_property
    def has_private_names(self) -> bool:
        """Whether it holds a name that some side may not know."""
        named = self.section(sections.ALIAS) or any(
            u.get("known_as") for u in self.section(sections.UNIT).values()
        )
        return bool(named) and not self._cache.is_renamed

    def cache_for(self, side: str) -> PositionCache:
        """The cache for a side's renamed copies of this game."""
        return self._cache.by_side.setdefault(side, PositionCache(self._cache.settings, is_renamed=True))

    @property
    def pre_measuring(self) -> bool:
        """Whether the sides may be told true lengths."""
        return self.get(*sections.PRE_MEASURING) is not False

    @property
    def spots_by_phase(self) -> bool:
        """Whether the sides learn only in an observation phase, and not from moment to moment."""
        return self.keeping_turns and self.rules.base.observation_phase is not None

    @property
    def has_observed(self) -> bool:
        """Whether this turn's observation phase has come, which fixes who may be targeted."""
        phases, observation = self.rules.base.phases, self.rules.base.observation_phase
        if not (observation and self.keeping_turns):
            return False
        return phases.index(self.phase) >= phases.index(observation)

    @property
    def rules(self) -> Rulebook:
        return self._settings[1]

    @cached_property
    def scenario(self) -> Scenario:
        """The game's scenario, with every piece where it is now, casualties included."""
        units, terrain = self._pieces(Unit, sections.UNIT), self._pieces(Terrain, sections.TERRAIN)
        return replace(self._settings[0], units=units, terrain=terrain)

    @cached_property
    def layout(self) -> Layout:
        lost, awaited = (
            frozenset(self.section(sections.CASUALTY)),
            frozenset(unit.id for unit in self.awaited),
        )
        return replace(self.scenario.layout, lost=lost, awaited=awaited)

    @cached_property
    def awaited(self) -> tuple[Unit, ...]:
        """The untagged units to be put down next: one sort at a time, since their look is not yet known."""
        asked = self.section(sections.AWAITED)
        left = [
            unit for unit in self.scenario.units if unit.id in asked and unit.follow and unit.pose is None
        ]
        sorts = [(unit.side, unit.type, unit.detachment, unit.base, unit.height) for unit in left]
        return tuple(unit for unit, sort in zip(left, sorts, strict=True) if sort == sorts[0])

    @cached_property
    def pieces(self) -> dict[str, Unit | Terrain]:
        every: tuple[Unit | Terrain, ...] = (*self.scenario.units, *self.scenario.terrain)
        return {piece.id: piece for piece in every}

    @cached_property
    def casualties(self) -> tuple[Unit, ...]:
        return tuple(unit for unit in self.scenario.units if unit.id in self.section(sections.CASUALTY))

    @cached_property
    def reserves(self) -> dict[str, Unit]:
        """The units that wait for a later turn, by id. They are not on the board."""
        waiting = (unit for unit in self.scenario.units if unit.arrives and unit.arrives > self.turn)
        return {unit.id: unit for unit in waiting if unit.id not in self.section(sections.CASUALTY)}

    @cached_property
    def board(self) -> Board:
        """The table as it stands, without casualties and reserves."""
        scenario, lost = self.scenario, self.section(sections.CASUALTY)
        units = tuple(unit for unit in scenario.units if unit.id not in lost and unit.id not in self.reserves)
        grid = scenario.grid or self.rules.base.default_grid
        return Board(
            scenario.size,
            scenario.sides,
            units,
            scenario.terrain,
            grid,
            self.rules.base.sight_rulings,
            scenario.detachments,
            scenario.objectives,
            scenario.zones,
            tuple(template_from(name, laid) for name, laid in self.section(sections.TEMPLATE).items()),
        )

    @cached_property
    def situation(self) -> Situation:
        """What the rules are told when they answer for the referee."""
        starts = self.section(sections.TURN_START)
        return Situation(
            self.board,
            self.turn,
            self.phase,
            self.rules.base.phases,
            memory={key: kept["value"] for key, kept in self.section(sections.MEMORY).items()},
            turn_start={unit: Pose(*map(float, start["pose"])) for unit, start in starts.items()},
            spotted={side.name: self.targets_of(side.name) for side in self.board.sides},
            called={
                unit: frozenset(statuses) for unit, statuses in self.section(sections.CALLED_STATUSES).items()
            },
            luck=_standing_roll,
            metres_per_inch=self.rules.base.metres_per_inch,
            stops={unit: stops for unit, start in starts.items() if (stops := stops_from(start))},
            moves_allowed={
                unit: float(start["allowed"]) for unit, start in starts.items() if "allowed" in start
            },
            weapons_of=self.rules.weapons_of,
        )

    def spotted_by(self, side: str) -> frozenset[str]:
        """The ids of the enemies that a side knows it has spotted."""
        return frozenset(self.section(sections.SPOTTED).get(side, ()))

    def targets_of(self, side: str) -> frozenset[str]:
        """Those of `spotted_by` that have not been taken off the table since."""
        return self.spotted_by(side) - self.off_table

    @cached_property
    def off_table(self) -> frozenset[str]:
        """The ids of the units that stand beside the table."""
        return frozenset(unit.id for unit in self.board.units if self.board.off_table(unit))

    @cached_property
    def spotted_by_anyone(self) -> frozenset[str]:
        return frozenset[str]().union(*self.section(sections.SPOTTED).values())

    def knows_of(self, side: str, unit: Unit) -> bool:
        """Whether a side may be shown this unit at all."""
        if not self.board.enemies(side, unit.side):
            return True
        if unit.id in self.reserves:
            return False
        return unit.pose is not None and (
            not unit.hidden or unit.id in self.section(sections.SPOTTED).get(side, ())
        )

    def is_unannounced(self, unit: Unit) -> bool:
        """Whether a hidden unit is kept from the enemy for now, whatever the verdicts say."""
        return self.being_built or unit.id in self.section(sections.UNANNOUNCED)

    def shown_as(self, unit: str) -> str:
        """The id of what stands for a unit on the table: itself, or its Blind if it has no place."""
        return self.given_away_with(unit)[0]

    def given_away_with(self, unit: str) -> tuple[str, ...]:
        """What is spotted when a unit is: itself if it has a place, and the Blind that holds it."""
        if (blind := self._blind_of.get(unit)) is None:
            return (unit,)
        return (unit, blind) if self.board.by_id[unit].pose else (blind,)

    @cached_property
    def calls(self) -> dict[tuple[str, str], bool]:
        """The referee's own verdicts, by observer and target."""
        return {pair_from(key): bool(spotted) for key, spotted in self.section(sections.CALL).items()}

    @cached_property
    def verdict_table(self) -> VerdictTable:
        """The referee's verdicts, calls included."""
        return self._with_calls(self.table_without_calls)

    @cached_property
    def table_without_calls(self) -> VerdictTable:
        """The referee's verdicts as the rules alone give them."""
        return self._judge_by_rules(self.situation)

    def judge(self, situation: Situation) -> VerdictTable:
        """The rules' verdicts, with the referee's calls laid over them."""
        return self._with_calls(self._judge_by_rules(situation))

    def _judge_by_rules(self, situation: Situation) -> VerdictTable:
        tables, base = self._cache.tables, self.rules.base
        situation, empty_blinds = with_stand_ins(situation, base)
        table = tables[situation.side] = judge_board(base, situation, tables.get(situation.side))
        if not empty_blinds:
            return table
        observes = np.array([unit.id not in empty_blinds for unit in situation.board.standing], bool)
        return replace(table, ruled=table.ruled & observes[:, None])

    def _with_calls(self, table: VerdictTable) -> VerdictTable:
        if not self.calls:
            return table
        rows = {unit.id: row for row, unit in enumerate(table.situation.board.standing)}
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

    @property
    def _clock(self) -> sections.Clock:
        if (clock := self.get(*sections.CLOCK)) is None:
            raise KeyError("clock")
        return clock

    @cached_property
    def _blind_of(self) -> dict[str, str]:
        blinds = sighted_blinds(self.board, self.rules.base)
        return {key: blind.id for blind in blinds for key in blind.holds if key in self.board.by_id}

    @cached_property
    def _settings(self) -> tuple[Scenario, Rulebook]:
        data, known = self.section(sections.GAME)[sections.SCENARIO[1]], self._cache.settings
        if known is None or known[0] is not data:
            head = settings_from(data)
            rules = load_rules(head.rules, head.options, head.rules_text, recorded=True)
            rules = rules.with_statuses(head.statuses)
            # Edits start from this scenario, so an older game's rulings must be written out in it.
            known = self._cache.settings = (data, replace(head, options=head.options | rules.options), rules)
        return known[1], known[2]

    def _pieces(self, kind: type[PieceT], section: StateSection[dict[str, Any]]) -> tuple[PieceT, ...]:
        stored, places, known = self.section(section), self.section(sections.PLACE), self._cache.pieces
        pieces = []
        for key in dict.fromkeys((*(self.get(*sections.PIECE_ORDER) or ()), *stored)):
            if (data := stored.get(key)) is None:
                continue
            place, last = places.get(key), known.get(key)
            if last is None or last[0] is not data or last[1] is not place:
                last = known[key] = (data, place, piece_from(kind, data, place))
            pieces.append(last[2])
        return tuple(pieces)


def _standing_roll(key: str, sides: int) -> int:
    return int.from_bytes(hashlib.blake2b(key.encode(errors="replace"), digest_size=8).digest()) % sides + 1
