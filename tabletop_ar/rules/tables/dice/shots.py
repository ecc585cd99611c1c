"""What a shot needs to hit: its weapon, band, modifiers and chance, for many pairs at once."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_ar.rules.fields import plain_word
from tabletop_ar.rules.outcomes import Step
from tabletop_ar.rules.tables.dice.modifiers import Modifiers, bands_at
from tabletop_ar.rules.tables.dice.target_number import Throw, chance_words
from tabletop_ar.rules.tables.keys.reader import LONGEST
from tabletop_ar.rules.tables.sight.observation import Observation, Pair, SightTest, Terms
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.weapons import Weapon

_ANY_WEAPON = Weapon.plain("Shot", LONGEST)
"""What every unit fires in a game whose types have no weapons."""


@dataclass(frozen=True)
class ToHit:
    """How a file's shots are rolled."""

    throw: Throw
    modifiers: Modifiers
    shots: dict[str, int]
    """How many throws each weapon makes, by its plain name. Any other makes one."""
    needs_a_weapon: bool

    def shots_of(self, weapon: Weapon) -> int:
        return self.shots.get(plain_word(weapon.name), 1)


@dataclass(frozen=True)
class Shot:
    """One unit's shot at another."""

    weapon: Weapon
    count: int
    needs: int
    chance: Fraction
    """Of each throw."""
    words: str
    """As "needs 5+: long range −1, soft cover −1"."""

    @property
    def chance_of_a_hit(self) -> Fraction:
        return 1 - (1 - self.chance) ** self.count

    @property
    def steps(self) -> tuple[Step, Step]:
        odds = f"The chance of a hit is {chance_words(self.chance)}"
        if self.count > 1 and 0 < self.chance < 1:
            odds += f" for each of {self.count} shots, and {chance_words(self.chance_of_a_hit)} in all"
        named = "A shot" if self.weapon is _ANY_WEAPON else f"A shot with the {self.weapon.name}"
        return Step("rule", f"{named} {self.words}."), Step("rule", f"{odds}.")


class Shots:
    """For each pair that is spotted, the observer's weapon that can expect the most hits."""

    def __init__(self, observation: Observation, terms: Terms, to_hit: ToHit, only: str = "") -> None:
        """`only` names the one weapon to consider."""
        self._to_hit, self._needs = to_hit, observation.game.options["fire_needs"]
        observers, spotted = terms.lines.observers, terms.spotted
        general = to_hit.modifiers.amounts(observation, terms, spotted)
        self.weapons: list[Weapon] = []
        self.weapon = np.full(len(observers), -1)
        """An index into `weapons`, or -1 if none reaches."""
        self.amounts = np.zeros_like(general)
        self.chance = np.zeros(len(observers))
        expected = np.full(len(observers), -1.0)
        for (_, weapon), owners in sorted(
            _owners(observation, to_hit, only).items(), key=lambda one: one[0][0]
        ):
            some = np.flatnonzero(np.isin(observers, owners) & spotted)
            bands = bands_at(weapon, terms.measured[some])
            amounts = to_hit.modifiers.with_weapon(general[:, some], weapon, bands)
            totals, which = np.unique(amounts.sum(axis=0), return_inverse=True)
            each = np.array([float(to_hit.throw.chance(self._needs - int(total))) for total in totals])[which]
            count = to_hit.shots_of(weapon)
            better = (bands < len(weapon.bands)) & (each * count > expected[some] + 1e-12)
            pairs = some[better]
            self.weapon[pairs], self.amounts[:, pairs] = len(self.weapons), amounts[:, better]
            expected[pairs], self.chance[pairs] = each[better] * count, 1 - (1 - each[better]) ** count
            self.weapons.append(weapon)

    def details(self) -> dict[str, NDArray[Any]]:
        total = self.amounts.sum(axis=0)
        totals, which = np.unique(total, return_inverse=True)
        least = [self._to_hit.throw.least_that_succeeds(self._needs - int(each)) for each in totals]
        return {
            "weapon": np.array([*(weapon.name for weapon in self.weapons), ""])[self.weapon],
            "to_hit": np.array(least, np.intp)[which] * (self.weapon >= 0),
            "to_hit_modifier": total,
            "chance": self.chance.round(6),
        }

    def shot(self, pair: int) -> Shot | None:
        if self.weapon[pair] < 0:
            return None
        to_hit, weapon, amounts = (
            self._to_hit,
            self.weapons[self.weapon[pair]],
            self.amounts[:, pair].tolist(),
        )
        needs = to_hit.throw.least_that_succeeds(self._needs - sum(amounts))
        words = to_hit.throw.needs_words(needs) + to_hit.modifiers.words(amounts)
        return Shot(weapon, to_hit.shots_of(weapon), needs, to_hit.throw.chance(needs), words)


class ShotTest(SightTest):
    """Adds what a shot would need to each verdict. It changes none."""

    def __init__(self, observation: Observation, to_hit: ToHit) -> None:
        super().__init__(observation)
        self._to_hit = to_hit

    def details(self, terms: Terms) -> Mapping[str, NDArray[Any]]:
        return self._shots(terms).details()

    def closing_steps(self, pair: Pair) -> Iterator[Step]:
        if shot := self._shots(pair.terms).shot(pair.index):
            yield from shot.steps
            yield from band_in_doubt(self.observation, pair.terms, pair.index, shot.weapon)

    def _shots(self, terms: Terms) -> Shots:
        return terms.once("shots", lambda: Shots(self.observation, terms, self._to_hit))


def weapons_fired_by(observation: Observation, to_hit: ToHit, unit: Unit) -> tuple[Weapon, ...]:
    weapons = observation.game.system.weapons_of(unit, unit.weapons)
    return weapons or (() if to_hit.needs_a_weapon else (_ANY_WEAPON,))


def band_in_doubt(observation: Observation, terms: Terms, pair: int, weapon: Weapon) -> Iterator[Step]:
    """A warning if the position errors could put the target in another band."""
    inches, error = float(terms.measured[pair]), float(terms.lines.error[pair])
    if error and (near := [band for band in weapon.bands if abs(band.limit - inches) <= error]):
        length = observation.situation.length
        end = f"{near[0].name or 'the weapon’s'} range ends at {length(near[0].limit, 2)}"
        yield Step(
            "measurement", f"Check the range: {end}, and the positions are good to ±{length(error, 2)}."
        )


def _owners(observation: Observation, to_hit: ToHit, only: str) -> dict[tuple[int, Weapon], list[int]]:
    """The units that have each weapon, by its place in their lists: the first listed wins a tie."""
    owners: dict[tuple[int, Weapon], list[int]] = {}
    for index, unit in enumerate(observation.units):
        for place, weapon in enumerate(weapons_fired_by(observation, to_hit, unit)):
            if plain_word(only) in ("", plain_word(weapon.name)):
                owners.setdefault((place, weapon), []).append(index)
    return owners
