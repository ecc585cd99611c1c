"""Conditions that pick out units in a rules file, such as "gun or infantry, not moving"."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.rules.fields import plain_word

Traits = frozenset[str]
"""A unit's type and its statuses."""
Term = tuple[str, bool]
"""A word, and whether the unit must have it."""

ANY = "any"


@dataclass(frozen=True)
class Condition:
    """A test of a unit's type and statuses."""

    ways: tuple[tuple[tuple[Term, ...], ...], ...] = ((),)
    """Any one way will do. A way needs all its clauses, and a clause any one of its terms."""

    def fits(self, traits: Traits) -> bool:
        return any(
            all(any((word in traits) == wanted for word, wanted in clause) for clause in way)
            for way in self.ways
        )

    @property
    def words(self) -> frozenset[str]:
        return frozenset(word for way in self.ways for clause in way for word, _ in clause)


def parse_condition(written: object, known: Collection[str]) -> Condition:
    """Read a condition, or a list of alternatives. `known` holds the file's types and statuses."""
    ways = written if isinstance(written, list) else [written]
    if not ways or not all(isinstance(way, str) for way in ways):
        raise Problem('this is not a condition. Write types and statuses in quotes: "infantry, not moving".')
    return Condition(
        tuple(
            tuple(
                tuple(_term(term, known) for term in re.split(r"\sor\s", clause))
                for clause in re.split(r",|\sand\s", str(way).casefold())
                if clause.strip() != ANY
            )
            for way in ways
        )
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


def _term(text: str, known: Collection[str]) -> Term:
    bare = re.sub(r"^not\s+", "", text.strip())
    if (word := plain_word(bare)) not in known:
        raise Problem(f'"{bare}" is not one of this file\'s types or statuses. {suggestion(bare, known)}')
    return word, bare == text.strip()
