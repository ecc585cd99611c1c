"""A rules file once it has been read. Numbers that a scenario may change are in `Chart.options`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from tabletop_ar.rules.contract import Status
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.tables.conditions import Condition, Term

CONTACT = 0.0
"""In place of a range."""


def option_name(*words: str) -> str:
    """Words joined into an option's name, such as "woods_depth"."""
    return re.sub(r"[\W_]+", "_", " ".join(words).casefold()).strip("_")


@dataclass(frozen=True)
class Heading:
    """A table's column, or with `ranges` its row: a name, and the units that it is for."""

    name: str
    when: Condition
    ranges: tuple[float, ...] = ()


@dataclass(frozen=True)
class Table:
    """One table of spotting ranges, such as Open or Cover."""

    name: str
    title: str
    cover: int
    """An index into `COVERS`."""
    house: bool
    rows: tuple[Heading, ...]


@dataclass(frozen=True)
class Arc:
    """A limit on the directions in which some units can observe."""

    name: str
    when: Condition
    house: bool


@dataclass(frozen=True)
class Ruling:
    """Makes one sort of unit count as another."""

    note: str
    option: str
    """Empty if it always applies."""
    for_observer: bool
    when: Condition
    change: tuple[Term, ...]
    tables: tuple[str, ...]
    """Empty means all."""


@dataclass(frozen=True)
class Chart:
    """Everything that a rules file defines."""

    name: str
    title: str
    metres_per_inch: float
    types: tuple[str, ...]
    statuses: tuple[Status, ...]
    observation_phase: str
    fire_phase: str
    sight_is_house: bool
    columns: tuple[Heading, ...]
    tables: tuple[Table, ...]
    arcs: tuple[Arc, ...]
    rulings: tuple[Ruling, ...]
    options: tuple[Field, ...]
    status_for: Mapping[str, str]
    """The status that each of the sections movement, fire, targeting and reserve sets, if the file has it."""
    order_names: Mapping[str, str]
    """What the game calls search, targeting and reserve, if the file has them."""
