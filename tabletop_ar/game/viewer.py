"""Who is looking at a game: the referee, one side, or the public."""

from dataclasses import dataclass, replace

from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.rules.outcomes import EVERYONE
from tabletop_ar.table.board import Board


@dataclass(frozen=True)
class Viewer:
    """Whose knowledge a view, a log or an answer is built from, and whether it may hold true lengths.

    The public counts as a side with no units and no allies. Whatever is kept from an enemy is therefore
    kept from the public too, with no code of its own.
    """

    side: str | None = None
    """A side's name, or "*" for the public. None is the referee."""
    may_measure: bool | None = None
    """None follows the game's own pre-measuring switch. The referee may always measure."""

    @classmethod
    def of(cls, who: "Who") -> "Viewer":
        """The viewer that a side's name stands for, or with None the referee."""
        return who if isinstance(who, Viewer) else cls(who)

    @property
    def is_referee(self) -> bool:
        return self.side is None

    @property
    def is_public(self) -> bool:
        return self.side == EVERYONE[0]

    def in_game(self, board: Board, pre_measuring: bool) -> "Viewer":
        """This viewer with its side spelt as the game spells it, and with `may_measure` decided."""
        if self.side is None:
            return replace(self, may_measure=True)
        side = self.side if self.is_public else find_side(board, self.side)
        return Viewer(side, pre_measuring if self.may_measure is None else self.may_measure)


Who = Viewer | str | None
"""A viewer, or as shorthand a side's name, or None for the referee."""
PUBLIC = Viewer(EVERYONE[0])


def find_side(board: Board, name: str) -> str:
    """The side with this name, in any case of letters. Raises `Problem` if there is none."""
    names = [side.name for side in board.sides]
    found = [side for side in names if side == name] or [s for s in names if s.casefold() == name.casefold()]
    if not found:
        raise Problem(f'There is no side "{name}". {suggestion(name, names)}')
    return found[0]
