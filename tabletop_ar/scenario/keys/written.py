"""The keys that a scenario's sections are saved with, and how their values are spelt."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from tabletop_ar.problems import Problem
from tabletop_ar.rules.profiles.defaults import NO_DEFAULTS, TypeDefaults
from tabletop_ar.scenario.keys.rule_keys import is_point
from tabletop_ar.scenario.model import Camera
from tabletop_ar.table.board import Side
from tabletop_ar.table.layout import Anchor
from tabletop_ar.table.lengths import MM, is_metric, parse_length
from tabletop_ar.table.pieces import Base, Piece, Terrain, Unit
from tabletop_ar.table.pose import TABLE_FRAME, Pose
from tabletop_ar.table.terrain_kinds import STOCK_KINDS, KindOfTerrain
from tabletop_ar.table.weapons import Weapon

_TOLERANCE = 1e-4
"""Inches, degrees or shares of a picture: the last place that is written."""


class Inches(float):
    """A number that may be written with a unit."""


class Key(NamedTuple):
    """A value to save, and the default that need not be written."""

    value: Any
    """None where the key has no meaning, such as a tag's size without a tag."""
    default: Any = None


Keys = dict[str, Key]


def lengths(value: Any) -> Any:
    """Mark a number, or every number in a list, as a length."""
    if isinstance(value, list | tuple):
        return [lengths(item) for item in value]
    return None if value is None else Inches(value)


def nearly_equal(one: Any, other: Any) -> bool:
    """Whether two values are the same, to the precision that is saved."""
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(nearly_equal, one, other))
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(nearly_equal(one[key], other[key]) for key in one)
    if isinstance(one, int | float) and isinstance(other, int | float):
        return math.isclose(one, other, abs_tol=_TOLERANCE)
    return bool(one == other)


def same_values(one: Keys, other: Keys) -> bool:
    """Whether two sections would be saved with the same values."""
    return all(
        nearly_equal(one.get(key, Key(None)).value, other.get(key, Key(None)).value) for key in one | other
    )


def toml_value(value: Any, former: Any = None) -> Any:
    """Plain data for TOML. A length keeps the unit that the former value was written in."""
    if isinstance(value, list | tuple):
        formers = former if isinstance(former, list) and former else [former]
        return [toml_value(item, formers[min(index, len(formers) - 1)]) for index, item in enumerate(value)]
    if isinstance(value, Inches):
        return _toml_length(value, former[0] if isinstance(former, list) and former else former)
    if isinstance(value, float):
        return int(value) if value.is_integer() else round(value, 6)
    return value


def camera_keys(camera: Camera) -> Keys:
    """The keys of a `[[camera]]` section."""
    return {
        "source": Key(camera.source or None),
        "lens": Key(camera.lens or None),
        "height": Key(lengths(camera.height)),
        "corners": Key(camera.corners or None),
    }


def side_keys(side: Side) -> Keys:
    """The keys of a `[[side]]` section."""
    return {
        "name": Key(side.name),
        "colour": Key(side.colour.lower() or None),
        "allies": Key(side.allies, ()),
        "player": Key(side.player or None),
        "briefing": Key(side.briefing or None),
        **_rule_keys(side.keys),
    }


def anchor_keys(anchor: Anchor, tag_size: float) -> Keys:
    """The keys of an `[[anchor]]` section."""
    return {
        "tag": Key(anchor.tag),
        "at": Key(lengths(anchor.at)),
        "tag_size": Key(Inches(anchor.size), tag_size),
    }


def unit_keys(unit: Unit, tag_size: float | None, usual: TypeDefaults | None = NO_DEFAULTS) -> Keys:
    """The keys of a `[[unit]]` section. `usual` is what its type gives it, which need not be written."""
    return {
        **_identity(unit),
        "side": Key(unit.side),
        "type": Key(unit.type),
        "detachment": Key(unit.detachment or None),
        "base": Key(_base_value(unit.base), 1),
        "height": Key(Inches(unit.height), usual and usual.height),
        **_mount_and_place(unit, unit.pose, tag_size),
        "follow": Key(unit.follow, False),
        "status": Key(sorted(unit.status), ()),
        "turret": Key(unit.turret, 0),
        "hidden": Key(unit.hidden, False),
        "holds": Key(unit.holds, ()),
        "known_as": Key(unit.known_as or None),
        "arrives": Key(unit.arrives),
        "move": Key(lengths(unit.move)),
        "weapons": Key([_weapon_table(weapon) for weapon in unit.weapons] or None),
        "counters": Key(unit.counters or None, (usual and usual.counters) or None),
        **_rule_keys(unit.keys),
        "extra": Key(unit.extra or None),
    }


def terrain_keys(
    piece: Terrain, tag_size: float | None, kinds: Mapping[str, KindOfTerrain] = STOCK_KINDS
) -> Keys:
    """The keys of a `[[terrain]]` section, for rules that know these `kinds`."""
    kind = kinds.get(piece.kind_name)
    pose = None if piece.pose == TABLE_FRAME and not piece.mount else piece.pose
    return {
        **_identity(piece),
        "kind": Key(piece.kind_name),
        "like": Key(None if kind else piece.kind),
        **_rule_keys(piece.keys),
        "height": Key(Inches(piece.height), kind and kind.height),
        "slope": Key(Inches(piece.slope), Terrain.slope),
        **_mount_and_place(piece, pose, tag_size),
        "outline": Key(lengths(piece.outline)),
        "extra": Key(piece.extra or None),
    }


def _base_value(base: Base) -> Any:
    if base.oval:
        width, depth = (str(_toml_length(length, None)) for length in (base.width, base.depth))
        if width.endswith("mm") == depth.endswith("mm"):
            return f"{width.removesuffix('mm')}x{depth}{'' if depth.endswith('mm') else 'in'} oval"
        return " x ".join(text if text.endswith("mm") else f"{text}in" for text in (width, depth)) + " oval"
    return lengths(base.width if base.round else (base.width, base.depth))


def _weapon_table(weapon: Weapon) -> dict[str, Any]:
    bands = {band.name: Inches(band.limit) for band in weapon.bands}
    reach = {"bands": bands} if weapon.has_bands else {"range": Inches(weapon.range)}
    return {"name": weapon.name, **reach} | ({"minimum": Inches(weapon.minimum)} if weapon.minimum else {})


def _rule_keys(keys: dict[str, Any]) -> Keys:
    return {key: Key(lengths(value) if is_point(value) else value) for key, value in keys.items()}


def _identity(piece: Piece) -> Keys:
    return {"name": Key(piece.name), "id": Key(piece.id, piece.name)}


def _mount_and_place(piece: Piece, pose: Pose | None, tag_size: float | None) -> Keys:
    mount = piece.mount
    return {
        "tag": Key(mount and mount.tag),
        "tag_size": Key(mount and Inches(mount.size), tag_size),
        "tag_offset": Key(mount and lengths(mount.offset), (0, 0)),
        "tag_height": Key(mount and Inches(mount.height), 0),
        "at": Key(pose and lengths(pose.at)),
        "heading": Key(pose and pose.heading, Pose.heading),
        "elevation": Key(lengths(piece.elevation)),
    }


def _toml_length(inches: float, former: Any) -> str | float:
    if isinstance(former, str) and (unit := re.search(r" ?[^\d\s.,/¼-¾]+$", former)):
        try:
            number = inches / parse_length(f"1{unit[0]}")
        except Problem:
            number = math.nan
        for places in range(6):
            if abs(round(number, places) - number) * abs(inches) <= abs(number) * _TOLERANCE / 2:
                return f"{number:.{places}f}{unit[0]}"
    if is_metric(inches):
        return f"{round(inches / MM, 1):g}mm"
    number = round(inches, 4)
    return int(number) if number.is_integer() else number
