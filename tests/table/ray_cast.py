"""An independent check of true sight: rays through the pixels of a picture, marched over the table."""

import numpy as np
import shapely

from tabletop_ar.table.pieces import Base, Terrain, Unit
from tabletop_ar.table.pose import TABLE_FRAME, Pose

HEIGHTS = {"hill": (0.4, 2), "building": (0.5, 3), "wall": (0.3, 1.2), "woods": (0.8, 2.5), "smoke": (0.6, 2)}


def piece(kind, outline, height, **more):
    name = f"{kind} {outline[0][0]:.2f}"
    return Terrain(
        id=name, name=name, kind=kind, outline=tuple(outline), height=height, pose=TABLE_FRAME, **more
    )


def model(name, x, y, height=1.0, base=Base(), heading=90.0, **more):  # noqa: B008
    more = {"side": name[0], "type": "figure"} | more
    return Unit(
        id=name, name=name, pose=Pose(x, y, heading), height=height, base=base, state="placed", **more
    )


def random_table(seed, size=(30, 24), pieces=9, units=10, slopes=True):
    """Terrain that does not touch, and units whose bases are clear of one another and of all edges."""
    random, terrain, shapes, models = np.random.default_rng(seed), [], [], []
    while len(terrain) < pieces:
        kind = random.choice(list(HEIGHTS))
        sloped = slopes and kind == "hill" and random.random() < 0.6
        turns = np.sort(random.uniform(0, 0.8, 7) + np.arange(7)) * 2 * np.pi / 7
        points = np.exp(1j * turns) * random.uniform(1.4, 2.8, 7) * (1.5 if sloped else 1)
        if kind in ("building", "wall"):
            half = random.uniform(1, 3) + 1j * (0.12 if kind == "wall" else random.uniform(0.7, 1.6))
            points = np.array([half, -half.conjugate(), -half, half.conjugate()]) * np.exp(1j * turns[0] * 9)
        points = points + random.uniform(0, size[0]) + 1j * random.uniform(0, size[1])
        outline = [(point.real, point.imag) for point in points.tolist()]
        if all(shapely.Polygon(outline).distance(other) > 0.3 for other in shapes):
            terrain.append(piece(str(kind), outline, random.uniform(*HEIGHTS[kind]), slope=2.0 * sloped))
            shapes.append(shapely.Polygon(outline))
    taken = [shape.boundary for shape in shapes]
    bases = [Base(), Base(1.26, 1.26), Base(1.5, 3, round=False), Base(1.4, 2.4, round=False, oval=True)]
    while len(models) < units:
        x, y, heading, height = random.uniform((0, 0, 0, 0.5), (*size, 360, 2.2))
        unit = model(
            f"{'AB'[len(models) % 2]}{len(models)}", x, y, height, bases[random.integers(4)], heading
        )
        if not shapely.intersects(taken, rim := shapely.Polygon(unit.footprint)).any():
            models.append(unit)
            taken.append(rim)
    return tuple(terrain), tuple(models)


def top_of(part, x, y):
    """The height of a piece at each place; minus infinity outside it."""
    shape = shapely.Polygon(part.footprint)
    inside = shapely.contains_xy(shape, x, y)
    tops = np.where(inside, part.height, -np.inf)
    if getattr(part, "slope", 0):
        tops[inside] *= np.minimum(
            shapely.distance(shape.boundary, shapely.points(x[inside], y[inside])) / part.slope, 1
        )
    return tops


def cast(terrain, observer, target, blockers=(), pixels=60, step=0.02):
    """The share of the target's pixels whose rays reach it."""

    def ground(unit):
        x, y = np.array([unit.pose.at]).T
        return max([0.0, *(top_of(part, x, y)[0] for part in terrain if part.kind == "hill")])

    eye, start = ground(observer) + observer.height, complex(*observer.pose.at)
    ahead = complex(*target.pose.at) - start
    rim = (target.footprint @ [1, 1j] - start) / ahead
    angles = np.angle(ahead) + np.interp(
        (np.arange(pixels) + 0.5) / pixels, [0, 1], np.sort(np.angle(rim))[[0, -1]]
    )
    out = np.arange(step / 2, np.abs(rim).max() * abs(ahead), step)
    places = start + np.exp(1j * angles)[:, None] * out
    x, y = places.real, places.imag

    solid, trees = np.full(x.shape, -np.inf), np.full(x.shape, -np.inf)
    for part in terrain:
        held = any(
            shapely.contains_xy(shapely.Polygon(part.footprint), *end.pose.at) for end in (observer, target)
        )
        if part.kind == "woods":
            trees = np.maximum(trees, top_of(part, x, y))
        elif not (part.kind == "building" and held):
            solid = np.maximum(solid, top_of(part, x, y))
    for unit in blockers:
        solid = np.maximum(solid, top_of(unit, x, y) + ground(unit))
    trees[np.isfinite(top_of(observer, x, y))] = -np.inf

    in_target, foot = np.isfinite(top_of(target, x, y)), ground(target)
    corners = [
        (z - eye) / out[in_target.any(axis=0)][end] for z in (foot, foot + target.height) for end in (0, -1)
    ]
    low, high = np.sin(np.arctan([min(corners), max(corners)]))
    hit = seen = 0
    for gradient in np.tan(np.arcsin(low + (high - low) * (np.arange(pixels) + 0.5) / pixels)):
        z = eye + gradient * out
        strikes = in_target & (z >= foot) & (z <= foot + target.height)
        before = np.cumsum(in_target, axis=1) == 0
        blocked = ((solid > z) & before).any(axis=1) | (((trees > z) & before).sum(axis=1) * step >= 2)
        hit += strikes.any(axis=1).sum()
        seen += (strikes.any(axis=1) & ~blocked).sum()
    return seen / hit
