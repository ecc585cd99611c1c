"""Adding terrain and changing its shape."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from tabletop_ar.problems import Problem
from tabletop_ar.rules.registry import load_rules
from tabletop_ar.scenario.edits.pieces import change, piece_called, remove, revise, with_unique_names
from tabletop_ar.scenario.edits.tags import rounded_points, spare_tags, taken_tags
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.grid import Grid, Square
from tabletop_ar.table.pieces import Terrain, TerrainKind
from tabletop_ar.table.pose import TABLE_FRAME, Point, Pose
from tabletop_ar.table.terrain_kinds import KindOfTerrain

STOCK_SHAPES = ("Oval", "Rectangle", "Irregular", "L shape")
USUAL_SHAPES: dict[TerrainKind, tuple[str, Point]] = {
    "hill": ("Oval", (12, 8)),
    "woods": ("Irregular", (8, 6)),
    "building": ("Rectangle", (3, 2)),
    "wall": ("Rectangle", (6, 0.25)),
    "trench": ("Rectangle", (6, 1)),
    "river": ("Rectangle", (12, 2)),
    "ford": ("Rectangle", (2, 2)),
    "road": ("Rectangle", (12, 1.5)),
    "smoke": ("Oval", (3, 3)),
}
"""A shape, and its width and depth in inches, much as such pieces are sold."""
LINEAR_KINDS: tuple[TerrainKind, ...] = ("wall", "trench", "river", "road")
"""Traced along the middle rather than round the rim."""

_CURVE_POINTS = 16
# An upper level that shares a cliff with the one below is seldom traced wholly inside it.
_NESTED_SHARE = 0.8


def stock_outline(shape: str, size: Point, pose: Pose) -> tuple[Point, ...]:
    """A stock shape's outline in table coordinates, filling a box of `size` centred on `pose`."""
    angles = np.linspace(0, 2 * np.pi, _CURVE_POINTS, endpoint=False)
    across, up = np.cos(angles), np.sin(angles)
    wobble = 1 + 0.13 * np.sin(3 * angles + 1) + 0.07 * np.cos(5 * angles)
    rim = {
        "Oval": np.column_stack([across, up]),
        "Rectangle": np.array([[0, 0], [1, 0], [1, 1], [0, 1]]),
        "Irregular": np.column_stack([across, up]) * wobble[:, None],
        "L shape": np.array([[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]),
    }[shape]
    return rounded_points(pose.table_from_local(((rim - rim.min(axis=0)) / np.ptp(rim, axis=0) - 0.5) * size))


def strip_outlines(line: Sequence[Point], width: float) -> list[tuple[Point, ...]]:
    """The rim of a wall or road along a line; one for each stretch if it closes round a field."""
    whole = _strip_rim(line, width)
    if not whole or shapely.Polygon(whole).area <= 1.2 * width * shapely.LineString(line).length:
        return [whole]
    stretches = (shapely.LineString(ends) for ends in pairwise(line) if ends[0] != ends[1])
    rims = (stretch.buffer(width / 2, cap_style="square").exterior for stretch in stretches)
    return [rounded_points(np.array(rim.coords)[:-1]) for rim in rims]


def add_terrain(
    scenario: Scenario,
    kind: str,
    outline: Sequence[Point],
    height: float | None = None,
    keys: Mapping[str, Any] | None = None,
    name: str = "",
    slope: float = 0.0,
) -> Scenario:
    """Add a piece, as the scenario's last. `outline` is in table coordinates.

    A hill's `height` is that of its own level: drawn inside another hill, it stands on top of that one.
    """
    known = _kinds_in(scenario)[kind]
    piece = Terrain(
        id="",
        name=name or f"{kind.capitalize()} 1",
        kind=known.like,
        own_kind=known.own_kind,
        outline=rounded_points(np.array(outline).reshape(-1, 2)),
        height=known.height if height is None else height,
        slope=slope,
        keys=dict(keys or {}),
        pose=TABLE_FRAME,
        state="placed",
    )
    return _put_down(scenario, piece)


def add_saved(scenario: Scenario, piece: Terrain, pose: Pose) -> Scenario:
    """Add a saved piece, whose outline lies about its middle or its tag. It keeps its tag if that is free."""
    if piece.mount is None:
        piece = replace(piece, outline=rounded_points(pose.table_from_local(piece.outline)))
    elif piece.mount.tag in taken_tags(scenario):
        piece = replace(piece, mount=replace(piece.mount, tag=next(spare_tags(scenario))))
    piece = replace(piece, pose=pose if piece.mount else TABLE_FRAME, state="placed")
    return _put_down(scenario, piece)


def _put_down(scenario: Scenario, piece: Terrain) -> Scenario:
    """Add a piece. Hills are measured from the table, so nested ones are stacked, in either order."""
    if piece.kind == "hill":
        hills = [other for other in scenario.terrain if other.kind == "hill"]
        below = max((hill.height for hill in hills if _lies_within(piece, hill)), default=0.0)
        level, piece = piece.height, replace(piece, height=below + piece.height)
        inner = [hill for hill in hills if _lies_within(hill, piece)]
        if any(hill.height <= piece.height for hill in inner):
            raised = [hill.id for hill in inner]
            scenario = revise(scenario, raised, lambda hill: replace(hill, height=hill.height + level))
    return replace(scenario, terrain=(*scenario.terrain, *with_unique_names(scenario, [piece])))


def _lies_within(inner: Terrain, outer: Terrain) -> bool:
    if min(len(inner.footprint), len(outer.footprint)) < 3:
        return False
    small, large = (shapely.make_valid(shapely.Polygon(piece.footprint)) for piece in (inner, outer))
    return bool(small.area < large.area and small.intersection(large).area >= _NESTED_SHARE * small.area)


def reshape(scenario: Scenario, piece_id: str, outline: Sequence[Point]) -> Scenario:
    """Give a piece a new outline. `outline` is in table coordinates; a tag stays where it is."""
    pose = piece_called(scenario, piece_id).pose or TABLE_FRAME
    return change(scenario, [piece_id], outline=rounded_points(pose.local_from_table(outline)))


def moved_points(points: ArrayLike, start: Pose, end: Pose) -> tuple[Point, ...]:
    """Where points go when whatever they are on is moved from one pose to another."""
    return rounded_points(end.table_from_local(start.local_from_table(points)))


def move_piece(scenario: Scenario, piece_id: str, start: Pose, end: Pose) -> Scenario:
    """Move and turn a whole piece. A tag that the camera is following stays, and the outline slides on it."""
    piece = piece_called(scenario, piece_id)
    if piece.mount and piece.pose and piece.state == "placed":
        heading = (piece.pose.heading + end.heading - start.heading) % 360
        return change(
            scenario, [piece_id], pose=Pose(*moved_points([piece.pose.at], start, end)[0], round(heading, 1))
        )
    return reshape(scenario, piece_id, moved_points(piece.footprint, start, end))


def set_kind(scenario: Scenario, ids: Collection[str], kind: str) -> Scenario:
    """Change the kind of terrain pieces. A height that was never changed follows the kind."""
    kinds = _kinds_in(scenario)
    new = kinds[kind]

    def changed(piece: Terrain) -> Terrain:
        usual = piece.height == kinds.get(piece.kind_name, kinds[piece.kind]).height
        height, slope = new.height if usual else piece.height, piece.slope if kind == "hill" else 0.0
        return replace(piece, kind=new.like, own_kind=new.own_kind, height=height, slope=slope)

    return revise(scenario, ids, changed)


def set_height(scenario: Scenario, ids: Collection[str], height: float) -> Scenario:
    """Change the height of terrain pieces. A tag on a roof rises with it."""

    def raised(piece: Terrain) -> Terrain:
        mount = piece.mount
        if mount and piece.kind == "building" and mount.height >= piece.height:
            mount = replace(mount, height=mount.height - piece.height + height)
        return replace(piece, height=height, mount=mount)

    return revise(scenario, ids, raised)


def set_slope(scenario: Scenario, ids: Collection[str], slope: float) -> Scenario:
    """Set the slope of the hills among these pieces."""
    if not (hills := [piece.id for piece in scenario.terrain if piece.id in ids and piece.kind == "hill"]):
        raise Problem("Only a hill has a slope. Lay this piece over a hill that has one.")
    return change(scenario, hills, slope=slope)


def clear_smoke(scenario: Scenario) -> Scenario:
    """Remove all smoke from the table."""
    return remove(scenario, {piece.id for piece in scenario.terrain if piece.kind == "smoke"})


def paint_squares(
    scenario: Scenario,
    grid: Grid,
    squares: Sequence[Square],
    kind: str,
    height: float | None = None,
    keys: Mapping[str, Any] | None = None,
) -> Scenario:
    """Add a piece for each square, which replaces any of that kind painted there before."""
    scenario = rub_out_squares(scenario, grid, squares, kind)
    for square in dict.fromkeys(squares):
        scenario = add_terrain(
            scenario, kind, grid.outline(square), height, keys, f"{kind.capitalize()} {square.name}"
        )
    return scenario


def rub_out_squares(
    scenario: Scenario, grid: Grid, squares: Collection[Square], kind: str | None = None
) -> Scenario:
    """Remove the pieces painted on these squares. One that was traced or tagged stays."""

    def painted(piece: Terrain) -> bool:
        if (
            piece.mount
            or piece.centre is None
            or len(piece.outline) != 4
            or kind not in (None, piece.kind_name)
        ):
            return False
        square = grid.square_at(piece.centre)
        corners = zip(piece.footprint, grid.outline(square), strict=True)
        return square in squares and all(math.dist(one, other) < 0.01 for one, other in corners)

    return remove(scenario, {piece.id for piece in scenario.terrain if painted(piece)})


def _kinds_in(scenario: Scenario) -> dict[str, KindOfTerrain]:
    return load_rules(scenario.rules, {}, scenario.rules_text).terrain_kinds


def _strip_rim(line: Sequence[Point], width: float) -> tuple[Point, ...]:
    strip = shapely.LineString(line).buffer(width / 2, cap_style="flat", join_style="mitre", mitre_limit=2)
    parts = [part for part in shapely.get_parts(strip) if not part.is_empty]
    if not parts:
        return ()
    return rounded_points(np.array(max(parts, key=lambda part: part.area).exterior.coords)[:-1])
