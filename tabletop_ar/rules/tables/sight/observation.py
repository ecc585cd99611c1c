"""The verdicts of a rules file, for many pairs at once. Each part that has a say adds a `SightTest`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.outcomes import BLOCKED, Explanation, Step, Verdicts
from tabletop_ar.rules.tables.part import RulesInPlay
from tabletop_ar.rules.tables.sight.terrain import TerrainRules
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Floats, Indices
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.sight import SightLine, SightLines
from tabletop_ar.table.stands import Stands

T = TypeVar("T")


class Terms:
    """How the verdicts on some lines were reached. Explanations are read from this, so they agree with it."""

    def __init__(self, lines: SightLines, centres: bool) -> None:
        count = len(lines.observers)
        self.lines = lines
        self.measured: Floats = lines.range(centres)
        self.counted: Floats = self.measured
        """The range that is held against `entry`."""
        self.entry: Floats = np.full(count, np.inf)
        """The furthest that the target can be spotted, by a table."""
        self.cap: Floats = np.full(count, np.inf)
        """A further limit, which is held against the true range."""
        self.contact: Flags = np.zeros(count, bool)
        self.blocked: Flags = np.zeros(count, bool)
        self.screened_by: NDArray[np.int32] | None = None
        """As in `Verdicts`."""
        self.ruled_out: Flags = np.zeros(count, bool)
        """Not spotted at any range but Contact, as when the observer is looking elsewhere."""
        self.rolled: Flags = np.zeros(count, bool)
        """A die has decided it in place of the range, with the result in `passed`."""
        self.passed: Flags = np.zeros(count, bool)
        self.noted: dict[str, Any] = {}
        """What each test keeps for its own explanations."""

    @property
    def limit(self) -> Floats:
        return np.minimum(self.entry, self.cap)

    @property
    def spotted(self) -> Flags:
        within = (self.counted <= self.entry + SLACK) & (self.measured <= self.cap + SLACK)
        return self.contact | (~self.blocked & ~self.ruled_out & np.where(self.rolled, self.passed, within))

    def overrule(self, spotted: bool) -> None:
        """Make every verdict the referee's."""
        self.contact = np.full(len(self.contact), spotted)
        self.ruled_out = ~self.contact

    def once(self, name: str, work_out: Callable[[], T]) -> T:
        """Something about all the pairs that is worked out only if it is asked for."""
        if name not in self.noted:
            self.noted[name] = work_out()
        found: T = self.noted[name]
        return found


@dataclass(frozen=True)
class Pair:
    """The one pair that is being explained."""

    index: int
    observer: Unit
    target: Unit
    line: SightLine
    terms: Terms
    spotted: bool

    def noted(self, name: str) -> Any:
        return self.terms.noted[name][self.index]


class SightTest:
    """One part's share in the verdicts among some units."""

    def __init__(self, observation: "Observation") -> None:
        self.observation = observation
        self.game, self.situation = observation.game, observation.situation
        self.options = self.game.options

    def prepare(self) -> None:
        """Do what has to wait until every test, and `observation.stands`, exists."""

    def apply(self, terms: Terms) -> None:
        """Change the terms. The lines may have been nudged, to look for close calls."""

    def hides_point(self, lines: SightLines) -> Flags | bool:
        """Whether each observer is kept from watching a point on the table."""
        return False

    def close_calls(self, terms: Terms, close: Flags) -> Flags:
        """`close`, with any doubts that nudging the lines does not find."""
        return close

    def shown_cover(self, terms: Terms) -> NDArray[np.int8] | None:
        """An index into `COVERS` for each pair, for the map and JSON."""
        return None

    def details(self, terms: Terms) -> Mapping[str, NDArray[Any]]:
        """Keys for a sighting's JSON."""
        return {}

    def opening(self, pair: Pair) -> Explanation | None:
        """What is in the way, which is told even of a blocked line."""
        return None

    def steps(self, pair: Pair) -> Iterable[Step]:
        """The reasons that come before the verdict, for a pair that is neither in Contact nor blocked."""
        return ()

    def closing_steps(self, pair: Pair) -> Iterable[Step]:
        """What follows from the verdict, such as the score that a shot needs."""
        return ()

    def doubts(self, terms: Terms) -> Mapping[str, Flags]:
        """What to check on the table in a close call, with the pairs that each is doubtful for."""
        return {}


TestT = TypeVar("TestT", bound=SightTest)


class Observation:
    """Judges sight among some units, by every part of a rules file."""

    def __init__(self, game: RulesInPlay, situation: Situation, units: Sequence[Unit]) -> None:
        self.game, self.situation, self.units = game, situation, units
        self._marks: list[Unit] = []
        self.tests = [test for part in game.parts if (test := part.sight_test(self))]
        own_kinds = game[TerrainRules].own_kinds
        self.stands = Stands((*units, *self._marks), situation.board.terrain, own_kinds=own_kinds)
        for test in self.tests:
            test.prepare()

    def add_mark(self, mark: Unit) -> int:
        """Put a shape, such as a corridor, after the units in `stands`. Returns its index there."""
        self._marks.append(mark)
        return len(self.units) + len(self._marks) - 1

    def test(self, kind: type[TestT]) -> TestT | None:
        return next((test for test in self.tests if isinstance(test, kind)), None)

    def lines(self, observers: Indices, targets: Indices) -> SightLines:
        return SightLines(self.stands, observers, targets)

    def terms_for(self, lines: SightLines, tests: Iterable[SightTest] | None = None) -> Terms:
        """Every quantity that the verdicts on these lines rest on."""
        terms = Terms(lines, self.game.centres)
        for test in tests or self.tests:
            test.apply(terms)
        return terms

    def verdicts(self, terms: Terms) -> Verdicts:
        spotted = terms.spotted
        close = terms.lines.close_calls(lambda moved: self.terms_for(moved).spotted, spotted)
        details: dict[str, NDArray[Any]] = {}
        for test in self.tests:
            close = test.close_calls(terms, close)
            details |= test.details(terms)
        # A table's word on cover comes after the terrain's own, and overrules it.
        shown = next(found for test in reversed(self.tests) if (found := test.shown_cover(terms)) is not None)
        return Verdicts(
            range=terms.measured,
            spotted=spotted,
            cover=np.where(terms.blocked, BLOCKED, shown).astype(np.int8),
            close_call=close,
            in_sight=spotted,
            details=details,
            screened_by=terms.screened_by,
        )


def with_those_in_the_way(game: RulesInPlay, situation: Situation, *units: Unit) -> tuple[Unit, ...]:
    """These units, followed by all the others if units block sight."""
    named = {unit.id for unit in units}
    others = situation.board.standing if game.options["units_block"] else ()
    return (*units, *(unit for unit in others if unit.id not in named))
