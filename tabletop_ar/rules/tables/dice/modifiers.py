"""`modifiers`: numbers that are added to a roll when their conditions hold, for many pairs at once."""

import difflib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from tabletop_ar.problems import Problem
from tabletop_ar.rules.fields import Field, Words, plain_word, words_in
from tabletop_ar.rules.tables.keys.conditions import Condition, count_of
from tabletop_ar.rules.tables.keys.counters import read_counter
from tabletop_ar.rules.tables.keys.reader import FileReader, length_key
from tabletop_ar.rules.tables.keys.values import numbered, text_of, value_of
from tabletop_ar.rules.tables.sight.blocking import BlockingTest
from tabletop_ar.rules.tables.sight.observation import Observation, Terms
from tabletop_ar.rules.tables.sight.terrain import NO_COVER, TerrainRules
from tabletop_ar.table.facings import Facing, facing_struck
from tabletop_ar.table.pieces import BLIND
from tabletop_ar.table.pose import Flags, Floats, Indices
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.weapons import Weapon
from tabletop_ar.text_files.document import Section

_MOST_MODIFIERS = 100
_HEIGHTS = ("above", "level", "below")
_HEIGHT_STEP = length_key("height_step", "A unit this much higher than another is above it", 1.0, house=False)


@dataclass(frozen=True)
class Modifier:
    """One modifier. Every condition that it gives must hold; an empty one is no condition."""

    name: str
    add: int
    unit: Condition | None
    """The one that rolls."""
    target: Condition | None
    per: str
    """A counter of the unit that rolls. The modifier counts that many times."""
    per_target: str
    band: tuple[str, ...]
    weapon: tuple[str, ...]
    cover: tuple[str, ...]
    height: tuple[str, ...]
    """Where the unit that rolls stands, against the target."""
    facing: tuple[str, ...]
    seen_below: float | None


@dataclass(frozen=True)
class Modifiers:
    """A section's modifiers, which add up."""

    each: tuple[Modifier, ...]
    prefix: str
    """Of the section's options."""

    @classmethod
    def read(
        cls, reader: FileReader, section: Section, prefix: str, reaches: Sequence[Weapon]
    ) -> "Modifiers":
        """`reaches` are the weapons, or the like, whose names and bands the file knows of."""
        entries = numbered(section, "modifiers", "modifier")
        if len(entries) > _MOST_MODIFIERS:
            section.note("modifiers", f"there are more than the limit of {_MOST_MODIFIERS}. Use fewer.")
        reader.settings(section, prefix, (_HEIGHT_STEP,), if_given=True)
        return cls(tuple(_modifier(reader, entry, reaches) for entry in entries[:_MOST_MODIFIERS]), prefix)

    def amounts(self, observation: Observation, terms: Terms, among: Flags) -> Indices:
        """What each modifier (row) adds for each pair (column), leaving weapons and bands aside."""
        lines, units = terms.lines, observation.units
        observers, targets, stands = lines.observers, lines.targets, lines.stands
        traits = observation.game.traits(observation.situation, units)
        blocking = observation.test(BlockingTest)
        assert blocking

        def fitting(condition: Condition) -> Flags:
            return np.array([condition.fits(t, u.counters) for t, u in zip(traits, units, strict=True)], bool)

        def counts(counter: str) -> Indices:
            return np.array([count_of(unit.counters, counter) for unit in units], np.intp)

        amounts = np.zeros((len(self.each), len(observers)), np.intp)
        for row, one in zip(amounts, self.each, strict=True):
            holds = among.copy()
            if one.unit:
                holds &= fitting(one.unit)[observers]
            if one.target:
                holds &= fitting(one.target)[targets]
            if one.cover:
                holds &= np.isin(blocking.cover(terms).names, one.cover)
            if one.height:
                level = stands.top - stands.height
                holds &= np.isin(self._heights(observation, level[observers] - level[targets]), one.height)
            if one.seen_below is not None:
                shares = blocking.true_sight(lines)
                holds &= shares.visible < one.seen_below if shares else False
            for pair in np.flatnonzero(holds).tolist() if one.facing else ():
                holds[pair] = facing_struck(units[observers[pair]], units[targets[pair]]) in one.facing
            row[holds] = one.add
            if one.per:
                row *= counts(one.per)[observers]
            if one.per_target:
                row *= counts(one.per_target)[targets]
        return amounts

    def with_weapon(self, amounts: Indices, weapon: Weapon, bands: Indices) -> Indices:
        """`amounts`, less the modifiers that are for other weapons or bands. `bands` is from `bands_at`."""
        kept = amounts.copy()
        names = [plain_word(band.name) for band in weapon.bands]
        for row, one in zip(kept, self.each, strict=True):
            if one.weapon and plain_word(weapon.name) not in one.weapon:
                row[:] = 0
            elif one.band:
                row *= np.array([*(name in one.band for name in names), False])[bands]
        return kept

    def words(self, amounts: Sequence[int]) -> str:
        """One pair's modifiers, as ": long range −1, soft cover −1"; empty if there are none."""
        applied = [
            f"{one.name} {amount:+}".replace(" -", " −")
            for one, amount in zip(self.each, amounts, strict=True)
            if amount
        ]
        return f": {', '.join(applied)}" if applied else ""

    def _heights(self, observation: Observation, rise: Floats) -> NDArray[np.str_]:
        option = observation.game.options.get(f"{self.prefix}_{_HEIGHT_STEP.name}", _HEIGHT_STEP.default)
        step = max(option - SLACK, SLACK)
        return np.select([rise >= step, rise <= -step], ["above", "below"], "level")


def bands_at(weapon: Weapon, ranges: Floats) -> Indices:
    """The index of the band that each range falls in; one past the last if it is too far or too near."""
    bands = np.searchsorted([band.limit + SLACK for band in weapon.bands], ranges)
    return np.where(ranges < weapon.minimum - SLACK, len(weapon.bands), bands)


def checked_weapon_name(written: str, known: Collection[str]) -> str:
    """A weapon's name, as it is compared. A scenario may have others, so only a near miss is a mistake."""
    spelt = {plain_word(name): name for name in known}
    word = plain_word(written)
    if word not in spelt and (near := difflib.get_close_matches(word, spelt, n=1, cutoff=0.88)):
        raise Problem(f'no type has a weapon called "{written[:60]}". Did you mean "{spelt[near[0]]}"?')
    return word


def _modifier(reader: FileReader, entry: Section, reaches: Sequence[Weapon]) -> Modifier:
    terrain = reader.part(TerrainRules)
    bands = tuple(dict.fromkeys(band.name for weapon in reaches for band in weapon.bands if band.name))

    def some_of(key: str, choices: Sequence[str]) -> tuple[str, ...]:
        def parse(written: object) -> tuple[str, ...]:
            names = words_in(
                Words(key, "text").parse(
                    written.replace(" or ", ",") if isinstance(written, str) else written
                )
            )
            return tuple(map(Field(key, "choice", choices=tuple(choices)).parse, names)) if choices else names

        return entry.take(key, parse, ())

    def weapons(written: object) -> tuple[str, ...]:
        names = words_in(Words("weapon", "text").parse(written))
        return tuple(checked_weapon_name(name, [weapon.name for weapon in reaches]) for name in names)

    seen_below = entry.take("seen_below", _parse_share, None)
    if seen_below is not None and reader.options["sight"].default != "true":
        entry.note("seen_below", 'only true sight knows how much is seen. Add sight = "true" under [sight].')
    return Modifier(
        name=text_of(entry, "name"),
        add=value_of(entry, Field("add", "integer", default=0, required=True, least=-100, most=100)),
        unit=reader.condition_in_play(entry, "unit", BLIND),
        target=reader.condition_in_play(entry, "target", BLIND),
        per=read_counter(reader, entry, "per"),
        per_target=read_counter(reader, entry, "per_target"),
        band=tuple(map(plain_word, some_of("band", bands))),
        weapon=entry.take("weapon", weapons, ()),
        cover=some_of("cover", (NO_COVER, *(terrain.covers if terrain else ()))),
        height=some_of("height", _HEIGHTS),
        facing=some_of("facing", get_args(Facing)),
        seen_below=seen_below,
    )


def _parse_share(written: object) -> float:
    text = str(written).strip()
    share = Field("", "number", least=0).parse(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if share > 1:
        raise Problem(f'"{text[:40]}" is more than the whole target. Write a share such as 0.5, or "50%".')
    return float(share)
