"""Pools of d6, where each die at or over its target number is a success."""

import math
from fractions import Fraction
from typing import NamedTuple

from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.outcomes import Step
from tabletop_ar.rules.plurals import counted


class Pool(NamedTuple):
    """A number of d6, and the face that each needs."""

    dice: int
    target: int

    def __str__(self) -> str:
        return f"{counted(self.dice, 'die', 'dice')} at {self.target}+"

    def chance_of(self, successes: int) -> Fraction:
        """The chance of exactly that many successes."""
        each = Fraction(7 - self.target, 6)
        return math.comb(self.dice, successes) * each**successes * (1 - each) ** (self.dice - successes)

    def chance_to_beat(self, other: "Pool") -> Fraction:
        """The chance of scoring more successes than the other pool."""
        pairs = ((own, theirs) for own in range(self.dice + 1) for theirs in range(min(own, other.dice + 1)))
        return sum((self.chance_of(own) * other.chance_of(theirs) for own, theirs in pairs), Fraction(0))

    def roll(self, dice: Dice, who: str) -> tuple[int, tuple[Step, ...]]:
        """Roll the pool. Gives the successes, and a sentence on them unless the pool is empty."""
        faces = dice.roll(self.dice, 6, f"{who} ({self.target}+)")
        successes = sum(face >= self.target for face in faces)
        text = f"{counted(successes, 'success', 'successes')} for {who}: {', '.join(map(str, faces))}."
        return successes, (Step("roll", text),) if faces else ()
