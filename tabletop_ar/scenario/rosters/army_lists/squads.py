"""What every army list comes down to: squads of models, with their moves and ranged weapons."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_VEHICLE = re.compile(r"(?i)vehicle|véhicule|transport|flyer|aircraft|\btanks?\b|armoured car|walker")
_FILLER_WORDS = {"squad", "unit", "team", "pack", "mob", "the", "of", "with", "and", "in"}


@dataclass(frozen=True)
class ListedWeapon:
    """A ranged weapon, and how many of it some models have between them."""

    name: str
    range: str
    """In inches, as "24" or "12-48"."""
    count: int | None = None
    """None if every model has it."""


@dataclass(frozen=True)
class Models:
    """Some like models of one squad."""

    name: str
    count: int = 1
    move: str = ""
    weapons: tuple[ListedWeapon, ...] = ()
    base: str = ""


@dataclass(frozen=True)
class Squad:
    """One entry of an army list. A hero or a tank is a squad of one."""

    name: str
    models: tuple[Models, ...]
    is_vehicle: bool = False


@dataclass(frozen=True)
class ArmyList:
    """The squads of one export, and anything that its reader was unsure of."""

    squads: tuple[Squad, ...]
    warnings: tuple[str, ...] = ()


def says_vehicle(words: Iterable[str]) -> bool:
    """Whether any of a squad's categories or rules marks it as a vehicle."""
    return any(map(_VEHICLE.search, words))


def words_shared(one: str, other: str) -> int:
    """How many telling words two names share, plurals aside: "Warrior" and "Necron Warriors" share one."""

    def stems(name: str) -> set[str]:
        return {
            word.rstrip("sz")
            for word in re.findall(r"[^\W\d]+", name.casefold())
            if word not in _FILLER_WORDS
        }

    return len(stems(one) & stems(other))
