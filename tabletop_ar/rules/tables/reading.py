"""Reads a rules file part by part, and reports all its mistakes and holes at once."""

import re

from tabletop_ar.problems import Problem
from tabletop_ar.rules.fields import plain_word
from tabletop_ar.rules.tables.dice.fire import Fire
from tabletop_ar.rules.tables.dice.spotting import SpottingAttempts
from tabletop_ar.rules.tables.keys.reader import FileReader
from tabletop_ar.rules.tables.keys.values import text_of
from tabletop_ar.rules.tables.orders.command import CommandRadii
from tabletop_ar.rules.tables.orders.direction import OneDirection
from tabletop_ar.rules.tables.orders.movement import MovingStatus
from tabletop_ar.rules.tables.orders.observe_normally import ObserveNormally
from tabletop_ar.rules.tables.orders.orders import Orders
from tabletop_ar.rules.tables.orders.reserve import Reserve
from tabletop_ar.rules.tables.orders.search import Search
from tabletop_ar.rules.tables.orders.targeting import Targeting
from tabletop_ar.rules.tables.part import Part, RulesFile
from tabletop_ar.rules.tables.sight.arcs import Arcs
from tabletop_ar.rules.tables.sight.blocking import Sight
from tabletop_ar.rules.tables.sight.near_limit import NearLimitRoll
from tabletop_ar.rules.tables.sight.rulings import Rulings
from tabletop_ar.rules.tables.sight.spotting_tables import SpottingTables
from tabletop_ar.rules.tables.sight.terrain import TerrainRules
from tabletop_ar.rules.tables.unit_types import UnitTypes
from tabletop_ar.text_files.document import Document

FORMAT = 1

PARTS: tuple[type[Part], ...] = (
    UnitTypes,
    CommandRadii,
    Orders,
    TerrainRules,
    Sight,
    SpottingTables,
    Arcs,
    Rulings,
    MovingStatus,
    Fire,
    Search,
    Targeting,
    Reserve,
    ObserveNormally,
    OneDirection,
    NearLimitRoll,
    SpottingAttempts,
)
"""They are read, applied and explained in this order."""


def read_rules_file(text: str, file_name: str) -> RulesFile:
    """Read a rules file. Raises a Problem that lists every mistake with its line."""
    document = Document(text, file_name, FORMAT)
    top = document.top
    if {"unit", "rules"} & top.values.keys():
        raise Problem(f"{file_name}: this is a scenario, not a rules file. Name a rules file or a system.")
    name = plain_word(text_of(top, "name"))
    if name and not re.fullmatch(r"[\w-]+", name):
        top.note("name", f'"{name}" has punctuation in it. Use letters, digits and hyphens.')
    reader = FileReader(top)
    for kind in PARTS:
        if part := kind.read(reader):
            reader.parts.append(part)
    reader.offer_phases()
    title = text_of(top, "title", "") or name
    top.refuse_unasked_within()
    document.raise_mistakes()
    return RulesFile(
        name=name,
        title=title,
        metres_per_inch=reader.scale,
        types=tuple(reader.types),
        statuses=tuple(reader.statuses),
        observation_phase=reader.observation_phase,
        options=tuple(reader.options.values()),
        parts=tuple(reader.parts),
    )
