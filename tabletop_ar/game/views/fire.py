"""Shots and the places where units fell, as far as a viewer knows them."""

from dataclasses import dataclass, replace
from typing import Any

from tabletop_ar.game.state import sections
from tabletop_ar.game.state.position import Position
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point, Pose


@dataclass(frozen=True)
class Combatant:
    """A unit at one end of a shot, as it was then."""

    id: str
    name: str
    side: str
    at: Point | None


@dataclass(frozen=True)
class KnownShot:
    """One model's fire at another, as far as a viewer knows of it."""

    volley: int
    """Shared by the shots of one Fire action. It counts only those that this viewer knows of."""
    turn: int
    phase: str
    firer: Combatant | None
    """None if the viewer did not see who fired."""
    target: Combatant
    hits: int | None
    """A volley's hits are given with its first shot."""
    destroyed: tuple[Combatant, ...]
    settled: bool
    """Its result has been recorded. Only the referee knows, as the loss of a hidden unit can settle it."""

    def json(self) -> dict[str, Any]:
        return {
            "turn": self.turn,
            "firer": self.firer and self.firer.name,
            "target": self.target.name,
            "hits": self.hits,
            "destroyed": [unit.name for unit in self.destroyed],
        }


def shots_known_to(position: Position, side: str | None) -> tuple[KnownShot, ...]:
    """The game's shots at targets that a side knew of, or with None all of them, the earliest first."""

    def known(end: sections.ShotEnd) -> Combatant | None:
        at = (end["at"][0], end["at"][1]) if end["at"] else None
        return (
            Combatant(end["unit"], end["name"], end["side"], at) if side in (None, *end["known_to"]) else None
        )

    def still_lost(end: sections.ShotEnd, key: str) -> bool:
        """A unit that was restored, and perhaps lost again, was not destroyed by this shot after all."""
        fallen = position.get(sections.CASUALTY, end["unit"])
        return fallen is not None and fallen.get("shot") == key

    shots: list[KnownShot] = []
    volleys: dict[int, int] = {}
    for key, stored in sorted(position.section(sections.SHOT).items(), key=lambda item: item[1]["volley"]):
        if target := known(stored["target"]):
            shot = KnownShot(
                volleys.setdefault(stored["volley"], len(volleys)),
                stored["turn"],
                stored["phase"],
                known(stored["firer"]),
                target,
                stored.get("hits"),
                tuple(unit for end in stored["destroyed"] if still_lost(end, key) and (unit := known(end))),
                side is None and stored.get("settled", False),
            )
            # How many unseen models fired is not known either.
            if shot.firer or shot.destroyed or not any(_same_fire(shot, other) for other in shots[-50:]):
                shots.append(shot)
    return tuple(shots)


def where_they_fell(position: Position, casualties: tuple[Unit, ...]) -> tuple[Unit, ...]:
    """Those casualties, each where it fell, though its model may have been carried off since."""
    fallen = []
    for unit in casualties:
        stored = position.section(sections.CASUALTY)[unit.id]
        # Older records do not say where.
        pose = Pose(*stored["pose"]) if "pose" in stored else unit.pose
        if position.board.on_table(placed := replace(unit, pose=pose, error=0.0)):
            fallen.append(placed)
    return tuple(fallen)


def _same_fire(one: KnownShot, other: KnownShot) -> bool:
    return (one.volley, one.firer, one.target) == (other.volley, other.firer, other.target)
