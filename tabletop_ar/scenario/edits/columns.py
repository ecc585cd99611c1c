"""The forces and terrain tables: what each cell says, and what typing in it does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tabletop_ar.problems import Problem
from tabletop_ar.rules.contract import TerrainField
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.profiles import weapons
from tabletop_ar.rules.rulebook import Rulebook
from tabletop_ar.scenario.edits import forces, pieces, tags, terrain
from tabletop_ar.scenario.keys import values
from tabletop_ar.scenario.keys.game_keys import parse_turn
from tabletop_ar.scenario.keys.pieces import with_holds_resolved
from tabletop_ar.scenario.keys.vocabulary import ANY_TYPE, Vocabulary
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.lengths import LengthUnit, parse_length, type_length
from tabletop_ar.table.pieces import BLIND, Base, Terrain, Unit

Ids = Sequence[str]
Write = Callable[[Scenario, Ids, str], Scenario]

BEHIND, CENTRE = "Behind the base", "On the centre"
NEXT_FREE, NO_TAG = "Next free", "None"
BY_LOOK = "Follow by look"
TICKED = "yes"
TAGGINGS: dict[str, forces.Tagging] = {BEHIND: "behind", CENTRE: "centre", BY_LOOK: "look", "No tag": "none"}
"""The choices of the Tag box."""


@dataclass(frozen=True)
class Column:
    """One column of a table of pieces: how to show a cell, and how to apply what is typed in it."""

    title: str
    help: str
    show: Callable[[Any], str]
    write: Write
    """Given the ids of every selected piece, and the text typed."""
    choices: tuple[str, ...] = ()
    free: bool = True
    """Text other than the choices may be typed."""
    tick: bool = False


def base_text(base: Base, unit: LengthUnit) -> str:
    """A base as it is shown and typed, such as "25 mm round"."""
    width, depth = (type_length(length, unit) for length in (base.width, base.depth))
    if base.round:
        return f"{width} round"
    return f"{width.split()[0] if width[-2:] == depth[-2:] else width} × {depth}{' oval' * base.oval}"


def base_choices(unit: LengthUnit) -> tuple[str, ...]:
    """The usual bases, to choose from."""
    return tuple(base_text(base, unit) for base in forces.BASE_PRESETS)


def type_choices(scenario: Scenario, rules: Rulebook) -> tuple[str, ...]:
    """The rules' types or, if they accept any, those in use."""
    return rules.unit_types or tuple(
        dict.fromkeys([ANY_TYPE, *(unit.type for unit in scenario.units), BLIND])
    )


def unit_columns(scenario: Scenario, rules: Rulebook, unit: LengthUnit) -> list[Column]:
    """The columns of the forces table."""
    names = {one.id: one.name for one in scenario.units}
    holds = Column(
        "Holds",
        "The units that a Blind stands for, with commas between their names",
        lambda blind: ", ".join(names.get(held, held) for held in blind.holds),
        _write_holds,
    )
    return [
        _name_column(),
        Column(
            "Side",
            "",
            lambda one: one.side,
            forces.set_side,
            tuple(side.name for side in scenario.sides),
            free=False,
        ),
        Column(
            "Type",
            "What the rules take it for",
            lambda one: one.type,
            lambda game, ids, text: forces.set_type(game, ids, Vocabulary(rules).type(text or ANY_TYPE)),
            type_choices(scenario, rules),
            free=not rules.unit_types,
        ),
        _tag_column(),
        Column(
            "Follow",
            "It needs no tag: the camera follows its model by its look. Give its real base and height",
            lambda one: TICKED * one.follow,
            lambda game, ids, text: pieces.change(game, ids, follow=values.parse_flag(text)),
            tick=True,
        ),
        Column(
            "Hidden",
            "The enemy knows nothing of it until it is spotted",
            lambda one: TICKED * one.hidden,
            lambda game, ids, text: forces.set_hidden(game, ids, values.parse_flag(text)),
            tick=True,
        ),
        Column(
            "Detachment",
            "Units that share one set of orders",
            lambda one: one.detachment,
            lambda game, ids, text: pieces.change(game, ids, detachment=text),
            tuple(sorted({one.detachment for one in scenario.units} - {""})),
        ),
        *([holds] if any(one.is_blind for one in scenario.units) else []),
        Column(
            "Base",
            "A diameter, or width × depth, with the word oval after it if it is one",
            lambda one: base_text(one.base, unit),
            lambda game, ids, text: forces.set_base(game, ids, values.parse_base(text, unit)),
            base_choices(unit),
        ),
        _length_column("Move", "How far it may move in a turn", "move", unit, optional=True),
        Column(
            "Weapons",
            f"Each weapon's range, or its range bands, such as {weapons.EXAMPLE}",
            lambda one: weapons.weapons_text(one.weapons, unit),
            lambda game, ids, text: pieces.change(game, ids, weapons=weapons.parse_weapons(text, unit)),
            tuple(sorted({weapons.weapons_text(one.weapons, unit) for one in scenario.units} - {""})),
        ),
        Column(
            "Counters",
            "Numbers that change in play, such as: pins 2, hits 1",
            lambda one: ", ".join(f"{name} {count}" for name, count in one.counters.items()),
            lambda game, ids, text: pieces.change(game, ids, counters=values.parse_counters(text)),
        ),
        Column(
            "Known as",
            "The only name that its enemies are given, such as: a gun",
            lambda one: one.known_as,
            lambda game, ids, text: pieces.change(game, ids, known_as=values.parse_text(text)),
            tuple(sorted({one.known_as for one in scenario.units} - {""})),
        ),
        Column(
            "Arrives",
            "For a reserve, its turn. Until then it is off the map, and the enemy knows nothing of it",
            lambda one: str(one.arrives or ""),
            lambda game, ids, text: pieces.change(game, ids, arrives=parse_turn(text) if text else None),
        ),
        *(_key_column(field, unit) for field in rules.unit_fields if field.kind != "point"),
        _length_column("Height", "Its top above the ground", "height", unit),
        Column(
            "Tag sits",
            "Where the tag's centre is. Or type two lengths from the base's centre: right; forward",
            lambda one: _offset_text(one, scenario, unit),
            lambda game, ids, text: _write_offset(game, ids, text, unit),
            (BEHIND, CENTRE),
        ),
        *_mount_columns(unit),
    ]


def terrain_columns(scenario: Scenario, rules: Rulebook, unit: LengthUnit) -> list[Column]:
    """The columns of the terrain table."""
    kinds = values.one_of(tuple(rules.terrain_kinds), "a kind of terrain")
    keys = [key for key in rules.terrain_fields if any(key.suits(piece.kind) for piece in scenario.terrain)]
    return [
        _name_column(),
        Column(
            "Kind",
            "",
            lambda piece: piece.kind_name,
            lambda game, ids, text: terrain.set_kind(game, ids, kinds(text)),
            tuple(rules.terrain_kinds),
            free=False,
        ),
        Column(
            "Height",
            "A hill's flat top above the table; for the others, the top above their ground",
            lambda piece: type_length(piece.height, unit),
            lambda game, ids, text: terrain.set_height(game, ids, parse_length(text, unit)),
        ),
        Column(
            "Slope",
            "How far in from its outline a hill reaches its height. 0 is sheer",
            lambda piece: type_length(piece.slope, unit) if piece.kind == "hill" else "",
            lambda game, ids, text: terrain.set_slope(game, ids, parse_length(text or 0, unit)),
        ),
        _tag_column(),
        *(_terrain_key_column(key, unit) for key in keys),
        *_mount_columns(unit),
    ]


def _name_column() -> Column:
    def write(scenario: Scenario, ids: Ids, text: str) -> Scenario:
        if len(ids) == 1:
            return pieces.rename(scenario, ids[0], text)
        taken = {piece.name for piece in pieces.pieces_of(scenario) if piece.id not in ids}
        for one in ids:
            taken.add(name := pieces.next_name(pieces.numbered(text), taken))
            scenario = pieces.change(scenario, [one], name=name if text else "")
        return scenario

    return Column("Name", "Several units renamed at once are numbered", lambda piece: piece.name, write)


def _tag_column() -> Column:
    def write(scenario: Scenario, ids: Ids, text: str) -> Scenario:
        if text.casefold() in ("", NO_TAG.casefold()):
            return tags.take_tags_off(scenario, ids)
        if text.casefold() == NEXT_FREE.casefold():
            return tags.give_tags(scenario, ids)
        for tag, one in enumerate(ids, values.parse_whole(text)):
            scenario = tags.bind_tag(scenario, one, tag)
        return scenario

    about = "The number printed beside its tag. Several pieces take the numbers that follow"
    return Column(
        "Tag", about, lambda one: str(one.mount.tag) if one.mount else "", write, (NEXT_FREE, NO_TAG)
    )


def _length_column(title: str, about: str, key: str, unit: LengthUnit, optional: bool = False) -> Column:
    def write(scenario: Scenario, ids: Ids, text: str) -> Scenario:
        return pieces.change(
            scenario, ids, **{key: None if optional and not text else parse_length(text, unit)}
        )

    def show(piece: Unit | Terrain) -> str:
        return "" if (length := getattr(piece, key)) is None else type_length(length, unit)

    return Column(title, about, show, write)


def _mount_columns(unit: LengthUnit) -> list[Column]:
    def column(title: str, about: str, key: str) -> Column:
        return Column(
            title,
            about,
            lambda piece: type_length(getattr(piece.mount, key), unit) if piece.mount else "",
            lambda game, ids, text: tags.change_mounts(game, ids, **{key: parse_length(text, unit)}),
        )

    return [
        column("Tag size", "The side of its black square", "size"),
        column(
            "Tag height", "Above the ground that the piece stands on; for a hill, above its top", "height"
        ),
        _length_column(
            "Elevation", "Overrules the ground under it: a roof, an upper floor", "elevation", unit, True
        ),
    ]


def _key_column(field: Field, unit: LengthUnit) -> Column:
    def show(one: Unit) -> str:
        value = one.keys.get(field.name)
        if field.kind == "flag":
            return TICKED * bool(field.default if value is None else value)
        if value is None:
            return ""
        return type_length(value, unit) if field.kind == "length" else str(value).removesuffix(".0")

    def write(scenario: Scenario, ids: Ids, text: str) -> Scenario:
        if not text and field.kind != "flag":
            return forces.set_key(scenario, ids, field.name, None)
        value = field.parse(parse_length(text, unit) if field.kind == "length" else text)
        return forces.set_key(scenario, ids, field.name, value)

    choices = ("", *field.choices) if field.choices else ()
    return Column(field.label, field.help, show, write, choices, not choices, tick=field.kind == "flag")


def _terrain_key_column(field: TerrainField, unit: LengthUnit) -> Column:
    """Shows the default where none was given, and nothing beside terrain of another kind."""
    column = _key_column(field, unit)

    def show(piece: Terrain) -> str:
        filled = replace(piece, keys={field.name: field.default} | piece.keys)
        return column.show(filled) if field.suits(piece.kind) else ""

    return replace(column, show=show)


def _offset_text(one: Unit, scenario: Scenario, unit: LengthUnit) -> str:
    if one.mount is None:
        return ""
    if tags.is_behind(one, scenario.family):
        return BEHIND
    return (
        "; ".join(type_length(part, unit) for part in one.mount.offset) if any(one.mount.offset) else CENTRE
    )


def _write_offset(scenario: Scenario, ids: Ids, text: str, unit: LengthUnit) -> Scenario:
    if text == BEHIND:
        return tags.put_tags_behind(scenario, ids)
    offset = (0.0, 0.0) if text in (CENTRE, "") else values.parse_pair(text, unit)
    return tags.change_mounts(scenario, ids, offset=offset)


def _write_holds(scenario: Scenario, ids: Ids, text: str) -> Scenario:
    if len(ids) > 1 and text:
        raise Problem("A unit is in one Blind only. Select one Blind.")
    for one in ids:
        named = [replace(u, holds=values.parse_names(text)) if u.id == one else u for u in scenario.units]
        held = next(unit.holds for unit in with_holds_resolved(named) if unit.id == one)
        scenario = forces.set_holds(scenario, one, held)
    return scenario
