"""Dice for rule systems. Rules never roll: they ask for dice, and are called again with the faces."""

from collections.abc import Sequence
from dataclasses import dataclass

from tabletop_ar.problems import Problem


@dataclass(frozen=True)
class Roll:
    """One throw, as the record keeps it."""

    purpose: str
    sides: int
    faces: tuple[int, ...]


class DiceWanted(Exception):
    """The rules need more faces than they were given."""

    def __init__(self, count: int, sides: int, purpose: str, pooled: bool = False) -> None:
        super().__init__(f"{count}d{sides} for {purpose}")
        self.count, self.sides, self.purpose = count, sides, purpose
        self.pooled = pooled


class Dice:
    """Faces already rolled, handed out in the order asked for."""

    def __init__(self, faces: Sequence[int] = ()) -> None:
        self.unused = list(faces)
        self.rolls: list[Roll] = []

    def roll(self, count: int, sides: int, purpose: str, pooled: bool = False) -> tuple[int, ...]:
        """The next `count` faces. Raises `DiceWanted` if too few are left.

        `pooled` lets a detachment's models throw together, where no roll decides who else rolls.
        """
        if count > len(self.unused):
            raise DiceWanted(count - len(self.unused), sides, purpose, pooled)
        faces, self.unused = tuple(self.unused[:count]), self.unused[count:]
        for face in faces:
            if not 1 <= face <= sides:
                raise Problem(f"A d{sides} for {purpose} cannot show {face}. Give faces from 1 to {sides}.")
        if faces:
            self.rolls.append(Roll(purpose, sides, faces))
        return faces
