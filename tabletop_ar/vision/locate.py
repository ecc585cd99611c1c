"""From a tag in the picture to its piece on the table: meet the tag's rays at the tag's own height."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pieces import Mount, Piece, Terrain, Unit
from tabletop_ar.table.pose import Floats, Pose
from tabletop_ar.vision.readers.stock import SQUARE, TagSighting
from tabletop_ar.vision.registration.model import Registration

# Standard deviations in inches: a tag glued by hand, its height by ruler, and a hill's.
_GLUING, _TAG_HEIGHT, _HILL_HEIGHT = 0.022, 0.03, 0.04
# How far a traced outline strays from the real hill's edge.
_OUTLINE = 0.15
# A tag's apparent side is uncertain by this share, for printing, besides its corners' noise.
_PRINTING = 0.004
# Past this a clue's weight (twice the log of the odds) grows slowly: hills slope, and tags get misprinted.
_STRONG_CLUE = 9.0
# A tag that looks larger by this many standard deviations stands on something that we were not told of.
_RAISED = 4.0
WRONG_SIZE = 0.11
"""The usual tag sizes are at least 12% apart, and no hill changes a tag's apparent size so much."""
# A piece within this many inches of its last place has probably not moved, which counts for so much.
_UNMOVED, _UNMOVED_CLUE = 0.1, 5.0
# A base sometimes overhangs a hill's edge, and more rarely overlaps its foot.
_OVERHANGS, _DIGS_IN = 2.5, 5.0
# Another level is covered by the error unless it is 20 times less likely.
_RIVAL = 2 * math.log(20)


@dataclass(frozen=True)
class _Level:
    """One guess at the ground under a piece."""

    ground: float
    tag_at: Floats
    pose: Pose
    side: float
    growth: float
    """The logarithm of its apparent size over its real one."""
    noise: float
    """Of a corner, in pixels; more than the detector says if the corners make no square."""


def locate(
    sighting: TagSighting, piece: Piece, registration: Registration, terrain: Sequence[Terrain]
) -> Fix:
    """Only hills that have a place count among `terrain`. `piece.pose` is taken for its last place."""
    best, *rivals = _likely_levels(sighting, piece, registration, terrain)
    doubt = max((math.dist(best.pose.at, rival.pose.at) for rival in rivals), default=0.0)
    if _RAISED * _size_noise(best, sighting) < best.growth < WRONG_SIZE:
        doubt = max(doubt, best.growth * math.dist(best.tag_at, registration.position[:2]))
    return Fix(piece.id, best.pose, _error(best, sighting, _mount(piece), registration) + doubt)


def locate_all(sightings: Mapping[int, TagSighting], layout: Layout, registration: Registration) -> list[Fix]:
    """Hills first, so that whatever stands on a moved hill is met at the right height."""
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
    poses = {fix.piece: fix.pose for fix in fixes}
    return tuple(replace(piece, pose=poses[piece.id]) if piece.id in poses else piece for piece in terrain)


def tag_height(
    sighting: TagSighting, piece: Piece, registration: Registration, hills: Sequence[Terrain]
) -> float:
    """The height above the table at which `locate` takes the tag to lie."""
    return _likely_levels(sighting, piece, registration, hills)[0].ground + _mount(piece).height


def apparent_size(sighting: TagSighting, registration: Registration, z: float = 0.0) -> float:
    """The tag's side in inches, if it lies level at that height."""
    return _breadth(registration.table_from_image(sighting.corners, z), registration)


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
    return sorted({0.0, *(hill.height for hill in hills if hill.kind == "hill")})


def _square(corners: Floats) -> tuple[float, float]:
    """The heading and side of the square that best fits four corners."""
    (xx, xy), (yx, yy) = (corners.T @ SQUARE).tolist()
    return (math.degrees(math.atan2(yx - xy, xx + yy)) + 90) % 360, math.hypot(yx - xy, xx + yy) / 2


def _likely_levels(
    sighting: TagSighting, piece: Piece, registration: Registration, terrain: Sequence[Terrain]
) -> list[_Level]:
    """The likeliest first."""
    hills = [hill for hill in terrain if hill.kind == "hill" and hill.pose]
    levels = [_level(sighting, _mount(piece), registration, ground) for ground in _grounds(piece, hills)]
    if len(levels) == 1:
        return levels
    doubts = np.array([_doubt(level, sighting, piece, hills) for level in levels])
    return [levels[index] for index in np.argsort(doubts) if doubts[index] - doubts.min() < _RIVAL]


def _breadth(corners: Floats, registration: Registration) -> float:
    """A square's side, measured across the line of sight, where a tag's leaning changes nothing."""
    x, y = corners.mean(axis=0) - registration.position[:2]
    bearing = math.atan2(y, x)
    return float(np.linalg.norm(corners @ [-math.sin(bearing), math.cos(bearing)] @ SQUARE))


def _level(sighting: TagSighting, mount: Mount, registration: Registration, ground: float) -> _Level:
    corners = registration.table_from_image(sighting.corners, ground + mount.height)
    (heading, side), middle = _square(corners), corners.mean(axis=0)
    x, y = Pose(middle[0], middle[1], heading).table_from_local(np.negative(mount.offset))
    square = Pose(middle[0], middle[1], heading).table_from_local(SQUARE * side)
    noise = max(sighting.noise, float(np.linalg.norm(corners - square)) / 2 * sighting.side / side)
    growth = math.log(_breadth(corners, registration) / mount.size / registration.print_scale)
    return _Level(ground, middle, Pose(float(x), float(y), heading), side, growth, noise)


def _doubt(level: _Level, sighting: TagSighting, piece: Piece, hills: Sequence[Terrain]) -> float:
    """How badly a level fits the hills, the tag's apparent size and the piece's last place."""
    doubt, reach = 0.0, min(piece.base.width, piece.base.depth) / 2 if isinstance(piece, Unit) else 0.0
    if level.ground:
        under = [hill for hill in hills if hill.height == level.ground]
        footing, tag_footing = (
            max(_inside(hill, at) for hill in under) for at in (level.pose.at, level.tag_at)
        )
        overhang = max(reach - footing, level.side / 2 - tag_footing)
        doubt += _clue(min(footing, 0) / _OUTLINE) + min((max(overhang, 0) / _OUTLINE) ** 2, _OVERHANGS)
    if higher := [hill for hill in hills if hill.height > level.ground]:
        buried, tag_buried = (
            max(_inside(hill, at) for hill in higher) for at in (level.pose.at, level.tag_at)
        )
        dug = max(buried + reach, tag_buried + level.side / 2)
        doubt += _clue(max(buried, 0) / _OUTLINE) + min((max(dug, 0) / _OUTLINE) ** 2, _DIGS_IN)
    doubt += _clue(level.growth / _size_noise(level, sighting))
    if piece.pose and math.dist(piece.pose.at, level.pose.at) < _UNMOVED:
        doubt -= _UNMOVED_CLUE
    return doubt


def _clue(deviations: float) -> float:
    return _STRONG_CLUE * math.log1p(deviations**2 / _STRONG_CLUE)


def _size_noise(level: _Level, sighting: TagSighting) -> float:
    return math.hypot(_PRINTING, level.noise / sighting.side)


def _inside(hill: Terrain, point: Iterable[float]) -> float:
    """Inches inside its outline; negative outside."""
    return cv2.pointPolygonTest(hill.footprint.astype(np.float32), tuple(map(float, point)), True)


def _error(level: _Level, sighting: TagSighting, mount: Mount, registration: Registration) -> float:
    point = np.array([[*level.tag_at, level.ground + mount.height]])
    _, by_parameter, by_place = (each[0] for each in registration.derivatives(point))
    inches = np.linalg.inv(by_place[:, :2])
    lean = inches @ by_place[:, 2]
    in_picture = by_parameter @ registration.covariance @ by_parameter.T + np.eye(2) * level.noise**2
    arm = level.tag_at - level.pose.at
    swing = np.array([-arm[1], arm[0]]) * level.noise / sighting.side
    height = _TAG_HEIGHT**2 + (_HILL_HEIGHT**2 if level.ground else 0)
    spread = inches @ in_picture @ inches.T + height * np.outer(lean, lean) + np.outer(swing, swing)
    return float(radius_95(spread + np.eye(2) * _GLUING**2))
