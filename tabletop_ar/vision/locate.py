"""Work out where a piece stands from its tag, by meeting the tag's rays at the tag's own height."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pieces import Mount, Piece, Terrain, Unit
from tabletop_ar.table.pose import Floats, Pose
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.readers.stock import SQUARE, TagSighting
from tabletop_ar.vision.stance import Slopes, Stance, is_walkable_slope

# Standard deviations in inches: a tag glued by hand, its height by ruler, and a hill's.
_GLUING, _TAG_HEIGHT, _HILL_HEIGHT = 0.022, 0.03, 0.04
# How far a traced outline strays from the real hill's edge.
_OUTLINE = 0.15
# A tag's apparent side is uncertain by this share, for printing, besides its corners' noise.
_PRINTING = 0.004
# Past this, twice the log odds against a level grow slowly: outlines are rough, and tags get misprinted.
_GREAT_SURPRISE = 9.0
# A tag that looks larger by this many standard deviations stands on something that we were not told of.
_RAISED = 4.0
WRONG_SIZE = 0.11
"""The usual tag sizes are at least 12% apart, and no hill changes a tag's apparent size so much."""
# A piece within this many inches of its last place has probably not moved, which counts for so much.
_UNMOVED, _UNMOVED_WEIGHT = 0.1, 5.0
# A base sometimes overhangs a hill's edge, and more rarely overlaps its foot.
_OVERHANGS, _DIGS_IN = 2.5, 5.0
# Another level is covered by the error unless it is 20 times less likely.
_RIVAL = 2 * math.log(20)
# A piece's place and the slope under it depend on each other, and agree after this many rounds.
_SLOPE_ROUNDS = 3


@dataclass(frozen=True)
class _Level:
    """One guess at the ground under a piece."""

    ground: float
    """The table or a sheer hill's top. A slope may lift the piece above it."""
    stance: Stance
    tag_at: Floats
    tag_height: float
    pose: Pose
    side: float
    growth: float
    """The logarithm of its apparent size over its real one."""
    noise: float
    """Of a corner, in pixels; more than the detector says if the corners make no square."""


def locate(
    sighting: TagSighting, piece: Piece, registration: Registration, terrain: Sequence[Terrain]
) -> Fix:
    """Locate one piece, with an error that covers any doubt about the ground under it.

    Only hills that have a place count among `terrain`. `piece.pose` is taken for its last place.
    """
    best, *rivals = _likely_levels(sighting, piece, registration, terrain)
    doubt = max((math.dist(best.pose.at, rival.pose.at) for rival in rivals), default=0.0)
    if _RAISED * _size_noise(best, sighting) < best.growth < WRONG_SIZE:
        doubt = max(doubt, best.growth * math.dist(best.tag_at, registration.position[:2]))
    return Fix(piece.id, best.pose, _error(best, sighting, registration) + doubt)


def locate_all(sightings: Mapping[int, TagSighting], layout: Layout, registration: Registration) -> list[Fix]:
    """Locate every sighted piece: hills first, so that whatever stands on one is met at the right height."""
    fixes = locate_hills(sightings, layout, registration)
    hills = moved_terrain(layout.terrain, fixes)
    others = ((tag, piece) for tag, piece in layout.tagged.items() if tag in sightings and not is_hill(piece))
    return fixes + [locate(sightings[tag], piece, registration, hills) for tag, piece in others]


def locate_hills(
    sightings: Mapping[int, TagSighting], layout: Layout, registration: Registration
) -> list[Fix]:
    hills = ((tag, piece) for tag, piece in layout.tagged.items() if tag in sightings and is_hill(piece))
    return [locate(sightings[tag], piece, registration, ()) for tag, piece in hills]


def moved_terrain(terrain: Iterable[Terrain], fixes: Iterable[Fix]) -> tuple[Terrain, ...]:
    """The terrain, with each piece that has a fix moved to it."""
    poses = {fix.piece: fix.pose for fix in fixes}
    return tuple(replace(piece, pose=poses[piece.id]) if piece.id in poses else piece for piece in terrain)


def tag_height(
    sighting: TagSighting, piece: Piece, registration: Registration, hills: Sequence[Terrain]
) -> float:
    """The height above the table at which `locate` takes the tag to lie."""
    return _likely_levels(sighting, piece, registration, hills)[0].tag_height


def apparent_size(sighting: TagSighting, registration: Registration, z: float = 0.0) -> float:
    """The tag's side in inches, if it lies level at that height."""
    return _breadth(registration.table_from_image(sighting.corners, z), registration)


def tilted_size(sighting: TagSighting, registration: Registration, z: float) -> float:
    """The tag's side in inches at that height, however it is tilted: one direction is never foreshortened."""
    rays = registration.lens.camera_from_image(sighting.corners) @ registration.rotation
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    distance = (registration.position[2] - z) / max(-rays[:, 2].mean(), 1e-3)
    return float(np.linalg.norm(rays.T @ SQUARE, 2) * distance)


def radius_95(covariance: Floats) -> Floats:
    """The radius that holds 95% of errors with covariances (..., 2, 2); within 1% of the exact figure."""
    least, most = np.moveaxis(np.sqrt(np.maximum(np.linalg.eigvalsh(covariance), 1e-18)), -1, 0)
    return np.asarray(most * (1.97 + 0.478 * (least / most) ** 3))


def is_hill(piece: Piece) -> bool:
    return isinstance(piece, Terrain) and piece.kind == "hill"


def _mount(piece: Piece) -> Mount:
    assert piece.mount, "only a tagged piece can be sighted"
    return piece.mount


def _grounds(piece: Piece, hills: Sequence[Terrain]) -> list[float]:
    if isinstance(piece, Terrain) and piece.kind == "hill":
        return [piece.height]
    if piece.elevation is not None:
        return [piece.elevation]
    return sorted({0.0, *(hill.height for hill in hills)})


def _likely_levels(
    sighting: TagSighting, piece: Piece, registration: Registration, terrain: Sequence[Terrain]
) -> list[_Level]:
    """The levels that the piece may stand on, likeliest first."""
    hills = [hill for hill in terrain if hill.kind == "hill" and hill.pose and not is_walkable_slope(hill)]
    follows_ground = piece.elevation is None and not is_hill(piece)
    slopes = Slopes(terrain if follows_ground else (), registration, sighting.centre)
    rays = registration.lens.camera_from_image(sighting.corners) @ registration.rotation
    levels = [_level(sighting, rays, piece, registration, each, slopes) for each in _grounds(piece, hills)]
    if len(levels) == 1:
        return levels
    misfits = np.array([_misfit(level, sighting, piece, hills) for level in levels])
    return [levels[index] for index in np.argsort(misfits) if misfits[index] - misfits.min() < _RIVAL]


def _breadth(corners: Floats, registration: Registration) -> float:
    """A square's side, measured across the line of sight, where a tag's leaning changes nothing."""
    x, y = corners.mean(axis=0) - registration.position[:2]
    bearing = math.atan2(y, x)
    return float(np.linalg.norm(corners @ [-math.sin(bearing), math.cos(bearing)] @ SQUARE))


def _level(
    sighting: TagSighting,
    rays: Floats,
    piece: Piece,
    registration: Registration,
    ground: float,
    slopes: Slopes,
) -> _Level:
    mount = _mount(piece)
    stance = slopes.first_met(ground, mount.height) if slopes else Stance.level(ground)
    level = _lying_in(stance, sighting, rays, mount, registration, ground)
    for _ in range(_SLOPE_ROUNDS if slopes else 0):
        level = _lying_in(
            slopes.stance(piece, level.pose, ground), sighting, rays, mount, registration, ground
        )
    return level


def _lying_in(
    stance: Stance,
    sighting: TagSighting,
    rays: Floats,
    mount: Mount,
    registration: Registration,
    ground: float,
) -> _Level:
    """Locate a piece whose base lies in a given plane, from the rays through its tag's corners."""
    corners, up = stance.meet(registration.position, rays, mount.height), stance.up
    middle, (right, forward) = corners.sum(axis=0) / 4, SQUARE.T @ corners
    # Each of the tag's two axes tells the way that it faces.
    ahead = (_cross(up, right) + forward) / 2
    side = math.hypot(*ahead)
    ahead /= side
    axes = np.array([_cross(ahead, up), ahead])
    x, y, _ = middle - mount.offset @ axes - mount.height * up
    pose = Pose(float(x), float(y), math.degrees(math.atan2(ahead[1], ahead[0])) % 360)
    askew = float(np.linalg.norm(corners - middle - SQUARE * side @ axes))
    noise = max(sighting.noise, askew / 2 * sighting.side / side)
    size = _breadth(corners[:, :2], registration) if not stance.gradient.any() else side
    growth = math.log(size / mount.size / registration.print_scale)
    return _Level(ground, stance, middle[:2], float(middle[2]), pose, side, growth, noise)


def _cross(one: Floats, other: Floats) -> Floats:
    """The cross product, many times quicker for a single pair than NumPy's."""
    (a, b, c), (x, y, z) = one.tolist(), other.tolist()
    return np.array([b * z - c * y, c * x - a * z, a * y - b * x])


def _misfit(level: _Level, sighting: TagSighting, piece: Piece, hills: Sequence[Terrain]) -> float:
    """How badly a level fits the hills, the tag's apparent size and the piece's last place."""
    doubt, reach = 0.0, min(piece.base.width, piece.base.depth) / 2 if isinstance(piece, Unit) else 0.0
    if level.ground:
        under = [hill for hill in hills if hill.height == level.ground]
        footing, tag_footing = (
            max(_inside(hill, at) for hill in under) for at in (level.pose.at, level.tag_at)
        )
        overhang = max(reach - footing, level.side / 2 - tag_footing)
        doubt += _surprise(min(footing, 0) / _OUTLINE) + min((max(overhang, 0) / _OUTLINE) ** 2, _OVERHANGS)
    if higher := [hill for hill in hills if hill.height > level.ground]:
        buried, tag_buried = (
            max(_inside(hill, at) for hill in higher) for at in (level.pose.at, level.tag_at)
        )
        dug = max(buried + reach, tag_buried + level.side / 2)
        doubt += _surprise(max(buried, 0) / _OUTLINE) + min((max(dug, 0) / _OUTLINE) ** 2, _DIGS_IN)
    doubt += _surprise(level.growth / _size_noise(level, sighting))
    if piece.pose and math.dist(piece.pose.at, level.pose.at) < _UNMOVED:
        doubt -= _UNMOVED_WEIGHT
    return doubt


def _surprise(deviations: float) -> float:
    """Twice the log odds against a measurement that is so many standard deviations out."""
    return _GREAT_SURPRISE * math.log1p(deviations**2 / _GREAT_SURPRISE)


def _size_noise(level: _Level, sighting: TagSighting) -> float:
    return math.hypot(_PRINTING, level.noise / sighting.side)


def _inside(hill: Terrain, point: Iterable[float]) -> float:
    """Inches inside its outline; negative outside."""
    return cv2.pointPolygonTest(hill.footprint.astype(np.float32), tuple(map(float, point)), True)


def _error(level: _Level, sighting: TagSighting, registration: Registration) -> float:
    """The radius that holds the piece's true place 95% of the time, if it stands on this level."""
    point, stance = np.array([[*level.tag_at, level.tag_height]]), level.stance
    _, by_parameter, by_place = (each[0] for each in registration.derivatives(point))
    inches = np.linalg.inv(by_place[:, :2] + np.outer(by_place[:, 2], stance.gradient))
    lean = inches @ by_place[:, 2]
    in_picture = by_parameter @ registration.covariance @ by_parameter.T + np.eye(2) * level.noise**2
    arm = level.tag_at - level.pose.at
    swing = np.array([-arm[1], arm[0]]) * level.noise / sighting.side
    height = _TAG_HEIGHT**2 + (_HILL_HEIGHT**2 if stance.height else 0)
    height += _OUTLINE**2 * float(stance.gradient @ stance.gradient) + stance.gap**2
    spread = inches @ in_picture @ inches.T + height * np.outer(lean, lean) + np.outer(swing, swing)
    return float(radius_95(spread + np.eye(2) * _GLUING**2))
