"""`[[terrain]]` and `covers`: the file's own kinds of terrain, what each blocks and what cover it gives."""

from dataclasses import dataclass, replace
from typing import Self

from propcache.api import cached_property

from tabletop_ar.rules.fields import Field, Words, plain_word, words_in
from tabletop_ar.rules.profiles.values import parse_colour
from tabletop_ar.rules.profiles.weapons import LONGEST_LENGTH
from tabletop_ar.rules.tables.keys.reader import FileReader
from tabletop_ar.rules.tables.keys.values import numbered, text_of, value_of
from tabletop_ar.rules.tables.part import Part
from tabletop_ar.table.pieces import TERRAIN_KINDS
from tabletop_ar.table.terrain_kinds import STOCK_KINDS, KindOfTerrain
from tabletop_ar.text_files.document import Section

NEVER, ALWAYS, UNLESS_INSIDE, AT_DEPTH = BLOCKS = ("never", "always", "unless inside", "at depth")
INSIDE, BEHIND, EITHER = COVER_FROM = ("inside", "behind", "either")
NO_COVER = "none"
_MOST_COVERS = 20


@dataclass(frozen=True)
class KindRules:
    """What one kind of terrain does."""

    kind: KindOfTerrain
    blocks: str = ""
    """One of `BLOCKS`; empty if it blocks as `[sight]` says of the kind that it is like."""
    cover: int = 0
    """Nought for none, or else a place in `covers`, counting from 1."""
    cover_from: str = EITHER


@dataclass(frozen=True)
class TerrainRules(Part):
    """Every kind of terrain in the game. Every file has this part."""

    covers: tuple[str, ...]
    """The grades of cover, the weakest first."""
    kinds: dict[str, KindRules]

    @classmethod
    def read(cls, reader: FileReader) -> Self:
        top = reader.top
        covers = words_in(value_of(top, Words("covers", "text", default="")) or "soft, hard")
        if NO_COVER in map(plain_word, covers) or len(covers) > _MOST_COVERS:
            top.note("covers", f'name up to {_MOST_COVERS} grades, the weakest first, and leave out "none".')
        best = len(covers)
        stock = {name: KindRules(kind) for name, kind in STOCK_KINDS.items()}
        stock |= {name: replace(stock[name], cover=best) for name in ("building", "wall", "trench")}
        stock["woods"] = replace(stock["woods"], cover=1)
        stock["hill"] = replace(stock["hill"], cover=best, cover_from=BEHIND)
        declared: dict[str, KindRules] = {}
        for section in numbered(top, "terrain", "terrain"):
            name = reader.new_word(section, "name", text_of(section, "name"), list(declared))
            declared[name] = _kind_rules(section, name, stock, covers)
        reader.terrain_kinds += (name for name in declared if name not in stock)
        return cls(covers, stock | declared)

    @cached_property
    def own_kinds(self) -> frozenset[str]:
        return frozenset(self.kinds).difference(TERRAIN_KINDS)

    @property
    def declared(self) -> tuple[KindOfTerrain, ...]:
        """The kinds that differ from the stock ones."""
        return tuple(one.kind for name, one in self.kinds.items() if one.kind != STOCK_KINDS.get(name))

    @cached_property
    def walls(self) -> tuple[str, ...]:
        """The wall, and every kind that is like it."""
        return tuple(name for name, one in self.kinds.items() if one.kind.like == "wall")

    def blocking(self, how: str, listed: tuple[str, ...]) -> tuple[str, ...]:
        """The kinds that block in one way, given those that `[sight]` lists for it."""
        kept = [name for name in listed if self.kinds[name].blocks in ("", how)]
        added = (
            name
            for name, one in self.kinds.items()
            if one.blocks == how or (not one.blocks and one.kind.own_kind and one.kind.like in listed)
        )
        return tuple(dict.fromkeys((*kept, *added)))


def _kind_rules(
    section: Section, name: str, stock: dict[str, KindRules], covers: tuple[str, ...]
) -> KindRules:
    if name in stock:
        usual = stock[name]
        if section.has("like"):
            section.note("like", f'"{name}" is a stock kind already. Remove this, or choose a new name.')
    else:
        choices = tuple(kind for kind in TERRAIN_KINDS if kind != "hill")
        parse, remedy = Field("like", "choice", choices=choices).parse, f"Choose from: {', '.join(choices)}."
        usual = stock[section.need("like", parse, "woods", remedy)]
    height = Field("height", "length", default=usual.kind.height, least=0, most=LONGEST_LENGTH)
    grades = (NO_COVER, *covers)
    cover = Field("cover", "choice", default=grades[usual.cover], choices=grades)
    return KindRules(
        KindOfTerrain(
            name, usual.kind.like, value_of(section, height), section.take("colour", parse_colour, "")
        ),
        section.take("blocks", _parse_blocks, ""),
        grades.index(value_of(section, cover)),
        value_of(section, Field("cover_from", "choice", default=usual.cover_from, choices=COVER_FROM)),
    )


def _parse_blocks(written: object) -> str:
    if isinstance(written, bool):
        return ALWAYS if written else NEVER
    return str(Field("blocks", "choice", choices=BLOCKS).parse(written))
