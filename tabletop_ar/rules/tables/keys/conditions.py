"""Conditions that pick out units in a rules file, such as "gun or infantry, not moving"."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from propcache.api import cached_property

from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.rules.fields import plain_word

Traits = frozenset[str]
"""A unit's type and its statuses."""
Term = tuple[str, bool]
"""A word, and whether the unit must have it. A test of a counter is a word such as "pins 2+"."""

ANY = "any"
_AT_LEAST = re.compile(r"(.+?)[\s-]+(\d{1,4})\s?\+")


@dataclass(frozen=True)
class Condition:
    """A test of a unit's type, statuses and counters."""

    ways: tuple[tuple[tuple[Term, ...], ...], ...] = ((),)
    """Any one way will do. A way needs all its clauses, and a clause any one of its terms."""
    written: str = field(default="", compare=False)

    def fits(self, traits: Traits, counters: Mapping[str, int] | None = None) -> bool:
        if counters and self._counts:
            traits = traits.union(
                word for word, name, least in self._counts if count_of(counters, name) >= least
            )
        if traits not in self._answers:
            self._answers[traits] = any(
                all(any((word in traits) == wanted for word, wanted in clause) for clause in way)
                for way in self.ways
            )
        return self._answers[traits]

    @property
    def words(self) -> frozenset[str]:
        return frozenset(word for way in self.ways for clause in way for word, _ in clause)

    @cached_property
    def _answers(self) -> dict[Traits, bool]:
        """Hundreds of units have only a few mixes of traits between them."""
        return {}

    @cached_property
    def _counts(self) -> list[tuple[str, str, int]]:
        return [
            (word, found[1], int(found[2])) for word in self.words if (found := _AT_LEAST.fullmatch(word))
        ]


def counter_called(counters: Iterable[str], name: str) -> str | None:
    """A counter's name as it is spelt among these."""
    return next((each for each in counters if plain_word(each) == plain_word(name)), None)


def count_of(counters: Mapping[str, int], name: str) -> int:
    """A counter's value, however its name was typed; nought if there is none."""
    return counters.get(counter_called(counters, name) or name, 0)


def parse_condition(written: object, known: Collection[str], counters: Collection[str] = ()) -> Condition:
    """Read a condition, or a list of alternatives. `known` holds the file's types and statuses."""
    ways = written if isinstance(written, list) else [written]
    if not ways or not all(isinstance(way, str) for way in ways):
        raise Problem('this is not a condition. Write types and statuses in quotes: "infantry, not moving".')
    return Condition(
        tuple(
            tuple(
                tuple(_term(term, known, counters) for term in re.split(r"\sor\s", clause))
                for clause in re.split(r",|\sand\s", str(way).casefold())
                if clause.strip() != ANY
            )
            for way in ways
        ),
        "; or ".join(map(str, ways)),
    )


def parse_change(written: object, known: Collection[str]) -> tuple[Term, ...]:
    """Read what a unit counts as, such as "vehicle, not moving"."""
    if not isinstance(written, str):
        raise Problem('this is not text. Write types and statuses in quotes: "infantry, not moving".')
    return tuple(_term(term, known) for term in written.casefold().split(","))


def changed(traits: Traits, change: Sequence[Term], types: Collection[str]) -> Traits:
    """A unit's traits once a change is applied. A new type replaces the old."""
    for word, wanted in change:
        if wanted and word in types:
            traits = traits.difference(types)
        traits = traits | {word} if wanted else traits - {word}
    return traits


def every_unit(types: Sequence[str], statuses: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Each type with each mix of statuses, the plainest first."""
    for count in range(len(statuses) + 1):
        for kind in types:
            yield from ((kind, *mix) for mix in combinations(statuses, count))


def _term(text: str, known: Collection[str], counters: Collection[str] = ()) -> Term:
    bare = re.sub(r"^not\s+", "", text.strip())
    wanted = bare == text.strip()
    if (word := plain_word(bare)) in known:
        return word, wanted
    if counters and (found := _AT_LEAST.fullmatch(bare)):
        if (name := counter_called(counters, found[1])) is None:
            raise Problem(
                f'"{found[1]}" is not one of this file\'s counters. {suggestion(found[1], counters)}'
            )
        if not int(found[2]):
            raise Problem(f'every unit has "{bare}". For none at all, write "not {name} 1+".')
        return f"{name} {int(found[2])}+", wanted
    if name := counter_called(counters, bare.rstrip("0123456789 <>=")):
        raise Problem(f'"{bare}" tests a counter. Write the least that fits, such as "{name} 2+".')
    raise Problem(f'"{bare}" is not one of this file\'s types or statuses. {suggestion(bare, known)}')
