"""Every section of a game's stored state, with the type of its values.

To add state, declare a section here and list it in docs/record.md. Recording, undo and replay need nothing
more. No side is shown a new section until `knowledge/known.py` or `View` is taught what it may know of
it. Section names and value keys are stored in records: add to them, never rename them.
"""

from typing import Any, Generic, Literal, NotRequired, Self, TypedDict, TypeVar

T = TypeVar("T")

KeyedBy = Literal["name", "piece", "two units", "side", "side and unit"]
"""What a section's keys are. Two names are joined by `facts.pair_key`."""


class StateSection(str, Generic[T]):
    """The name of a section whose values are of type `T`.

    Entries keyed by "piece" or "two units" go when their piece is deleted. With `one_turn`, the whole
    section is cleared when a turn begins.
    """

    keyed_by: KeyedBy
    one_turn: bool

    def __new__(cls, name: str, keyed_by: KeyedBy, *, one_turn: bool = False) -> Self:
        section = super().__new__(cls, name)
        section.keyed_by, section.one_turn = keyed_by, one_turn
        return section


GameFact = tuple[StateSection[T], str]
"""One value in the section "game", to be used as `position.get(*CLOCK)`."""


class Clock(TypedDict):
    """The turn and phase. `running` is false until the referee first advances the phase."""

    turn: int
    phase: str
    running: bool


class StoredPlace(TypedDict):
    """Where a piece is, as [x, y, heading], and how that is known."""

    pose: list[float]
    state: str
    error: float
    stale: bool


class Stop(TypedDict):
    """A place where a unit settled on its way. `open` says whether the enemy could see its model there."""

    at: list[float]
    open: bool


class TurnStart(TypedDict):
    """Where a unit began the turn. `open` says whether the enemy could see its model there."""

    pose: list[float]
    open: bool
    stops: NotRequired[list[Stop]]
    allowed: NotRequired[float]
    """The length of a move past its allowance that the referee has let stand."""


class StoredTemplate(TypedDict):
    """A template that the referee has laid, the unit that it starts from, and the sides that are shown it."""

    at: list[float]
    to: list[float] | None
    width: float
    unit: str
    sides: list[str]


class Casualty(TypedDict):
    """When a unit was lost, and which sides know."""

    turn: int
    known_to: list[str]
    pose: NotRequired[list[float]]
    """Where it last stood on the table."""
    shot: NotRequired[str]
    """The key of the shot that destroyed it."""


class ShotEnd(TypedDict):
    """A unit that fired, was fired at or was destroyed, and the sides that knew of it then."""

    unit: str
    name: str
    side: str
    at: list[float] | None
    known_to: list[str]


class StoredShot(TypedDict):
    """One model's fire. `volley` is its entry's number, and `settled` that its result has been recorded."""

    volley: int
    turn: int
    phase: str
    firer: ShotEnd
    target: ShotEnd
    destroyed: list[ShotEnd]
    hits: NotRequired[int]
    settled: NotRequired[bool]


class StoredAward(TypedDict):
    """Victory points for a side. A `final` one was scored by ending the game."""

    side: str
    points: int
    reason: str
    turn: int
    final: bool


class StoredResult(TypedDict):
    """How the game ended. With no winners it is a draw."""

    winners: list[str]
    text: str
    turn: int


class Alias(TypedDict):
    """The id and name that a side has for an enemy whose own are private."""

    id: str
    name: str


class StrayModel(TypedDict):
    """A hidden unit's model, seen on the table away from the unit's secret place."""

    pose: list[float]
    error: float
    ignored: bool


class StoredMarker(TypedDict):
    """Where and when a side last saw an enemy, named as it was then."""

    name: str
    side: str
    type: str
    turn: int
    pose: list[float]
    detachment: NotRequired[str]


class Announcement(TypedDict):
    """A line of this turn's sightings. A `private` one would give a hidden observer away."""

    text: str
    private: bool
    news: NotRequired[list[Any]]
    """The stored `News`, if it may be told together with others of its detachment."""


class NewSighting(TypedDict):
    """A sighting that the referee can still take back: its entry, its observer and the marker it replaced."""

    since: int
    by: str
    marker: StoredMarker | None


class Withdrawal(TypedDict):
    """A sighting that the referee took back, and the numbers of the entries between which it stood."""

    side: str
    target: str
    since: int
    until: int
    marker: StoredMarker | None


class RuleMemory(TypedDict):
    """Something that a rule system remembers, and the sides that know it."""

    value: Any
    sides: list[str]


# The game as a whole.
GAME = StateSection[Any]("game", "name")
SCENARIO: GameFact[dict[str, Any]] = (GAME, "scenario")
PIECE_ORDER: GameFact[list[str]] = (GAME, "order")
CLOCK: GameFact[Clock] = (GAME, "clock")
SEED: GameFact[int] = (GAME, "seed")
BUILDING: GameFact[bool] = (GAME, "building")
PRE_MEASURING: GameFact[bool] = (GAME, "pre_measuring")
RESULT: GameFact[StoredResult] = (GAME, "result")
POINTS = StateSection[StoredAward]("points", "name")
SHOT = StateSection[StoredShot]("shot", "name")

# Pieces.
UNIT = StateSection[dict[str, Any]]("unit", "piece")
TERRAIN = StateSection[dict[str, Any]]("terrain", "piece")
PLACE = StateSection[StoredPlace]("place", "piece")
HELD_SINCE = StateSection[float]("held", "piece")
FOUND_BY_LOOK = StateSection[bool]("by_look", "piece")
"""Pieces that the camera sees by their look, with no tag read."""
AWAITED = StateSection[bool]("awaited", "piece")
"""Units with no tag whose models are being put down, for the camera to find."""
TURN_START = StateSection[TurnStart]("start", "piece")
CALLED_STATUSES = StateSection[list[str]]("called", "piece", one_turn=True)
CASUALTY = StateSection[Casualty]("casualty", "piece")
LEFT_TABLE = StateSection[bool]("left_table", "piece")
"""Units that were taken off the table, until the referee says what became of them."""
LAST_ON_TABLE = StateSection[list[float]]("last_on_table", "piece")
"""Where a unit stood before it was taken off the table."""
STRAY_MODEL = StateSection[StrayModel]("stray_model", "piece")
UNANNOUNCED = StateSection[bool]("unannounced", "piece")
"""Units that were hidden while setting up, and that nobody spots before the first observation phase."""

TEMPLATE = StateSection[StoredTemplate]("template", "name", one_turn=True)

# The referee's own verdicts.
CALL = StateSection[bool]("call", "two units")
CLOSE_CALL = StateSection[bool]("close_call", "two units")
"""The calls that answered a close call, and so last only while it is close."""

# What each side knows.
SPOTTED = StateSection[list[str]]("spotted", "side")
SPOTTED_LAST_TURN = StateSection[list[str]]("spotted_before", "side")
LAST_SEEN = StateSection[StoredMarker]("last_seen", "side and unit")
READ_ALOUD = StateSection[Announcement]("read_aloud", "side and unit", one_turn=True)
NEW_SIGHTING = StateSection[NewSighting]("new_sighting", "side and unit", one_turn=True)
ALIAS = StateSection[Alias]("alias", "side and unit")
WITHDRAWN = StateSection[Withdrawal]("withdrawn", "name")

READY = StateSection[Clock]("ready", "side", one_turn=True)
"""The phase that each side last said it had finished."""

# The rule systems' own.
MEMORY = StateSection[RuleMemory]("memory", "name")

SECTIONS: tuple[StateSection[Any], ...] = tuple(
    declared for declared in list(globals().values()) if isinstance(declared, StateSection)
)
