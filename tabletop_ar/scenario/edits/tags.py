"""Edits to which tag is on which piece, and where on it."""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import shapely

from tabletop_ar.problems import Problem
from tabletop_ar.scenario.edits.pieces import change, piece_called, pieces_of, revise
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.layout import Family
from tabletop_ar.table.pieces import Base, Mount, Terrain, Unit
from tabletop_ar.table.pose import TABLE_FRAME, Floats, Point, Pose
from tabletop_ar.table.tag_ids import free_tags

_PRINTED_SPAN: dict[Family, float] = {"tag36h11": 10 / 8, "tagStandard41h12": 9 / 5}
"""The whole printed tag's side over its stated size, in cells."""


def taken_tags(scenario: Scenario) -> set[int]:
    """The tags of the game's anchors and pieces."""
    return {anchor.tag for anchor in scenario.anchors} | scenario.layout.tagged.keys()


def spare_tags(scenario: Scenario, reserved: Collection[int] = ()) -> Iterator[int]:
    """The free tags, in the order to give them out. Raises a Problem when they run out."""
    yield from free_tags(scenario.family, taken_tags(scenario) | set(reserved))
    raise Problem(f"Every tag of {scenario.family} is in use. Place the rest by hand, or change the family.")


def offset_behind(base: Base, tag_size: float, family: Family) -> Point:
    """The offset of a tag on a tab that touches the back of its base."""
    return (0.0, round(-(base.depth + tag_size * _PRINTED_SPAN[family]) / 2, 4))


def is_behind(unit: Unit, family: Family) -> bool:
    """Whether a unit's tag is on a tab that touches the back of its base."""
    mount = unit.mount
    return mount is not None and math.dist(mount.offset, offset_behind(unit.base, mount.size, family)) < 0.002


def keep_tag_behind(old: Unit, new: Unit, family: Family, new_family: Family | None = None) -> Unit:
    """Keep a tag on a tab against its base when either changes size."""
    if old.mount and new.mount and new.mount.offset == old.mount.offset and is_behind(old, family):
        offset = offset_behind(new.base, new.mount.size, new_family or family)
        return replace(new, mount=replace(new.mount, offset=offset))
    return new


def change_mounts(scenario: Scenario, ids: Collection[str], **values: Any) -> Scenario:
    """Set `size`, `height` or `offset` on those of the pieces that have a tag."""

    def remounted(piece: Unit | Terrain) -> Unit | Terrain:
        new = replace(piece, mount=piece.mount and replace(piece.mount, **values))
        return (
            keep_tag_behind(piece, new, scenario.family)
            if isinstance(piece, Unit) and isinstance(new, Unit)
            else new
        )

    return revise(scenario, ids, remounted)


def put_tags_behind(scenario: Scenario, ids: Collection[str]) -> Scenario:
    """Move units' tags to tabs behind their bases."""
    for unit in scenario.units:
        if unit.id in ids and unit.mount:
            scenario = change_mounts(
                scenario, [unit.id], offset=offset_behind(unit.base, unit.mount.size, scenario.family)
            )
    return scenario


def give_tags(scenario: Scenario, ids: Collection[str]) -> Scenario:
    """Give the next free tag to each of the pieces that has none."""
    spare = spare_tags(scenario)
    for piece in pieces_of(scenario):
        if piece.id in ids and not piece.mount:
            scenario = bind_tag(scenario, piece.id, next(spare))
    return scenario


def bind_tag(scenario: Scenario, piece_id: str, tag: int, size: float | None = None) -> Scenario:
    """Give a piece this tag. The piece keeps its place until the new tag is seen."""
    piece = piece_called(scenario, piece_id)
    if piece.mount and piece.mount.tag == tag:
        return scenario
    if isinstance(piece, Terrain) and not piece.mount and piece.pose:
        # Until the tag is seen, it is taken to lie in the middle with its top edge away from the near side.
        middle = shapely.Polygon(piece.footprint).centroid
        pose = Pose(round(middle.x, 2), round(middle.y, 2))
        return tie_to_tag(scenario, piece_id, terrain_mount(scenario, piece, tag, size), pose)
    if piece.mount:
        scenario = change_mounts(scenario, [piece_id], tag=tag, size=size or piece.mount.size)
    else:
        scenario = change(scenario, [piece_id], mount=_usual_mount(scenario, piece, tag, size))
    return change(scenario, [piece_id], state="placed", error=0.0, stale=False) if piece.pose else scenario


def claim_tag(scenario: Scenario, piece_id: str, tag: int, size: float | None = None) -> Scenario:
    """Give a piece a tag that another may have. That one takes this one's old tag, and has no place."""
    piece, owner = piece_called(scenario, piece_id), scenario.layout.tagged.get(tag)
    if owner and owner.mount and owner.id != piece_id:
        swapped = piece.mount.tag if piece.mount else next(spare_tags(scenario))
        mount = replace(owner.mount, tag=swapped)
        scenario = change(
            scenario, [owner.id], mount=mount, pose=None, state="missing", error=0.0, stale=False
        )
    return bind_tag(scenario, piece_id, tag, size)


def terrain_mount(scenario: Scenario, piece: Terrain, tag: int, size: float | None = None) -> Mount:
    """How a tag sits on terrain: on a building's roof, and otherwise on the ground."""
    if piece.mount:
        return replace(piece.mount, tag=tag, size=size or piece.mount.size)
    return Mount(tag, size or scenario.tag_size, piece.height if piece.kind == "building" else 0.0)


def tie_to_tag(scenario: Scenario, piece_id: str, mount: Mount, pose: Pose) -> Scenario:
    """Make a terrain piece follow the tag that lies at `pose`. Its outline stays where it is on the table."""
    piece = piece_called(scenario, piece_id)
    outline = {"outline": rounded_points(pose.local_from_table(piece.footprint))} if piece.pose else {}
    return change(scenario, [piece_id], mount=mount, pose=pose, state="placed", error=0.0, **outline)


def take_tags_off(scenario: Scenario, ids: Collection[str]) -> Scenario:
    """Take pieces' tags away. Each piece stays where it was last seen."""

    def bare(piece: Unit | Terrain) -> Unit | Terrain:
        if isinstance(piece, Terrain):
            if not piece.pose:
                raise Problem(f"{piece.name} has no place but its tag's. Place it first, or remove it.")
            piece = replace(piece, outline=rounded_points(piece.footprint), pose=TABLE_FRAME)
        return replace(piece, mount=None, state="placed" if piece.pose else "missing", error=0.0, stale=False)

    return revise(scenario, ids, bare)


def rounded_points(points: Floats) -> tuple[Point, ...]:
    """Points to a thousandth of an inch, so that a saved outline can be read."""
    return tuple((round(float(x), 3) + 0.0, round(float(y), 3) + 0.0) for x, y in points)


def _usual_mount(scenario: Scenario, piece: Unit | Terrain, tag: int, size: float | None) -> Mount:
    """A mount like those of the side's other tags."""
    mount = Mount(tag, size or scenario.tag_size)
    if isinstance(piece, Unit):
        like = next(
            (unit for unit in reversed(scenario.units) if unit.mount and unit.side == piece.side), None
        )
        if like and like.mount and is_behind(like, scenario.family):
            return replace(
                mount, height=like.mount.height, offset=offset_behind(piece.base, mount.size, scenario.family)
            )
    return mount
