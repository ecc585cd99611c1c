"""One entry of a game's record."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tabletop_ar.game.log_line import LengthSpan
from tabletop_ar.game.record.actor import CAMERA, REFEREE, Actor
from tabletop_ar.game.state.facts import Facts
from tabletop_ar.rules.dice import Roll

CAMERA_KINDS = ("camera", "photo", "video", "lens")
"""The kinds of entry that the cameras make."""


@dataclass(frozen=True, slots=True)
class News:
    """A side gained or lost sight of an enemy. The names are as they stood at the time."""

    side: str
    target: str
    """Its id."""
    name: str
    by: tuple[str, ...] = ()
    """The observers; none if sight was lost."""
    private: bool = False
    """Saying it aloud would give a hidden unit away."""
    detachment: str = ""
    """The target's, as the side is told it."""
    kind: str = ""
    """What one such model is called when several are counted. Empty if it is always named by itself."""
    near: str = ""
    """Where it is, as "by Long Wood"."""
    by_detachments: tuple[str, ...] = ()
    """The observers again, with each detachment in place of its models."""

    def stored(self) -> list[Any]:
        """The news as JSON data."""
        grouping = [self.detachment, self.kind, self.near, self.by_detachments] if self.kind else []
        return [self.side, self.target, self.name, self.by, self.private, *grouping]

    @classmethod
    def from_stored(cls, data: Sequence[Any]) -> "News":
        side, key, name, by, private, *grouping = data
        detachment, kind, near, groups = grouping or ("", "", "", ())
        told = (str(detachment), str(kind), str(near), tuple(map(str, groups)))
        return cls(str(side), str(key), str(name), tuple(map(str, by)), bool(private), *told)

    @property
    def text(self) -> str:
        if not self.by:
            return f"{self.side} loses sight of {self.name}"
        others = f" and {len(self.by) - 2} more" if len(self.by) > 3 else ""
        return f"{self.side} spots {self.name}, by {', '.join(self.by[:2] if others else self.by)}{others}"


@dataclass(frozen=True, slots=True)
class Entry:
    """One change to the game: what changed, who changed it, and what each side was told."""

    number: int
    time: float
    """Seconds since 1970."""
    turn: int
    phase: str
    kind: str
    """An action's name, or start, camera, edit, photo, video or lens."""
    text: str = ""
    """The referee's line; empty for what is not worth reading, such as a hand over a tag."""
    changes: Facts = field(default_factory=dict)
    told: Mapping[str, str] = field(default_factory=dict)
    """Each side's line, if it heard anything."""
    why: tuple[str, ...] = ()
    rolls: tuple[Roll, ...] = ()
    news: tuple[News, ...] = ()
    by_referee: bool = False
    """It can be undone."""
    takes_back: int | None = None
    """For undo and redo, the number of the entry that this one reverses."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """An action's arguments, or an attachment's `file` within the record and what else describes it."""
    actor: Actor = REFEREE
    lengths: Mapping[str, tuple[LengthSpan, ...]] | None = None
    """The true lengths in each side's line. None in older records, whose lines are plain text."""


def entry_data(entry: Entry) -> dict[str, Any]:
    """An entry as JSON data, with its empty fields left out."""
    actor = entry.actor
    optional = {
        "text": entry.text,
        "told": entry.told,
        "why": entry.why,
        "rolls": [[roll.purpose, roll.sides, roll.faces] for roll in entry.rolls],
        "news": [item.stored() for item in entry.news],
        "by_referee": entry.by_referee,
        "takes_back": entry.takes_back,
        "actor": [actor.role, actor.side, actor.name] if actor.role == "player" else actor.role,
        "details": entry.details,
        "changes": entry.changes,
    }
    always = {key: getattr(entry, key) for key in ("number", "time", "turn", "phase", "kind")}
    if entry.lengths is not None:
        always["lengths"] = entry.lengths
    return always | {key: value for key, value in optional.items() if value}


def entry_from(data: dict[str, Any]) -> Entry:
    """Read an entry from JSON data. Raises KeyError, TypeError, ValueError or AttributeError otherwise."""
    return Entry(
        int(data["number"]),
        float(data["time"]),
        int(data["turn"]),
        str(data["phase"]),
        str(data["kind"]),
        str(data.get("text", "")),
        {name: {**values} for name, values in data.get("changes", {}).items()},
        {side: str(line) for side, line in data.get("told", {}).items()},
        tuple(map(str, data.get("why", ()))),
        tuple(Roll(why, sides, tuple(faces)) for why, sides, faces in data.get("rolls", ())),
        tuple(map(News.from_stored, data.get("news", ()))),
        bool(data.get("by_referee")),
        int(data["takes_back"]) if "takes_back" in data else None,
        {**data.get("details", {})},
        _actor_from(data),
        _lengths_from(data["lengths"]) if "lengths" in data else None,
    )


def _lengths_from(data: dict[str, Any]) -> dict[str, tuple[LengthSpan, ...]]:
    return {
        side: tuple(LengthSpan(int(start), int(end), float(inches)) for start, end, inches in spans)
        for side, spans in data.items()
    }


def _actor_from(data: dict[str, Any]) -> Actor:
    """Records from before entries had actors hold only the referee's changes and the camera's."""
    match data.get("actor", "camera" if data["kind"] in CAMERA_KINDS else "referee"):
        case ["player", side, name]:
            return Actor.player(str(side), str(name))
        case "camera":
            return CAMERA
    return REFEREE
