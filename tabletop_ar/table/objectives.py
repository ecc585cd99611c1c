"""Who holds each objective."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from tabletop_ar.table.board import Board
from tabletop_ar.table.markings import Objective
from tabletop_ar.table.occupancy import occupancy


@dataclass(frozen=True)
class ObjectiveStanding:
    """How many models each side has at an objective, and so who holds it."""

    objective: Objective
    within: Mapping[str, int]
    """For every side, its models with any part of a base in the objective."""
    close_call: bool = False
    """A model is so near the rim that the camera's error could change who holds it."""

    @property
    def held_by(self) -> str | None:
        """The side with most models there. None if nobody is there, or on a tie."""
        return _leader(self.within)

    @property
    def contested(self) -> bool:
        return self.held_by is None and any(self.within.values())


def standings(board: Board, objectives: Iterable[Objective]) -> tuple[ObjectiveStanding, ...]:
    """Count the models at each objective. Blinds, casualties and units off the table do not count."""
    return tuple(_standing(board, objective) for objective in objectives)


def _standing(board: Board, objective: Objective) -> ObjectiveStanding:
    there = occupancy(objective.region, board.standing)
    inside, close = ({unit.id: unit.side for unit in units} for units in (there.units, there.close))

    def count(models: Mapping[str, str]) -> dict[str, int]:
        return {side.name: list(models.values()).count(side.name) for side in board.sides}

    within, most = count(inside), count(inside | close)
    least = count({key: side for key, side in inside.items() if key not in close})
    extremes = [least | {side: most[side]} for side in within] + [
        most | {side: least[side]} for side in within
    ]
    return ObjectiveStanding(objective, within, any(_leader(each) != _leader(within) for each in extremes))


def _leader(counts: Mapping[str, int]) -> str | None:
    most = max(counts.values(), default=0)
    leaders = [side for side, count in counts.items() if count == most]
    return leaders[0] if most and len(leaders) == 1 else None
