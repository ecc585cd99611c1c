"""Small made-up tables: tags drawn through a known camera, so that the true answer is known."""

from dataclasses import replace

import cv2
import numpy as np

from tabletop_ar.table.layout import Anchor, Layout
from tabletop_ar.table.pieces import Mount, Terrain, Unit
from tabletop_ar.table.pose import TABLE_FRAME, Pose
from tabletop_ar.vision.camera.lens import Lens
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.lens.boards import CHARUCO_SQUARE, charuco_cells
from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS, tag_cells
from tabletop_ar.vision.readers.stock import SQUARE, TagSighting

TABLE = (36.0, 24.0)
GAMMA = 2.2


def camera(size=(960, 540), height=36.0, tilt=3.0, k1=-0.06, table=TABLE, focus=0.7, roll=1.0):
    """Looks at the table's middle from its near side. `focus` is the focal length in picture widths."""
    lens = replace(Lens.ideal(size, focus * size[0]), distortion=np.array([k1, -k1 / 3, 0, 0, 0]))
    rotation = _turn(0, 0, roll) @ _turn(180 - tilt, 0, 0)
    ahead = rotation[2]
    return Registration.exact(lens, rotation, np.array([*table, 0]) / 2 + ahead * height / ahead[2])


def anchors(table=TABLE, size=2.0):
    """The four corners, then the middle of each edge."""
    w, d = table
    spots = [
        (2, 2),
        (w - 2, 2),
        (w - 2, d - 2),
        (2, d - 2),
        (w / 2, 2),
        (w - 2, d / 2),
        (w / 2, d - 2),
        (2, d / 2),
    ]
    return tuple(Anchor(tag, at, size) for tag, at in enumerate(spots))


def unit(tag, x, y, heading=90.0, size=1.3, height=0.0, offset=(0.0, 0.0), **keys):
    """With its true pose."""
    keys = {"id": f"u{tag}", "name": f"Unit {tag}", "side": "Red", "type": "infantry"} | keys
    return Unit(mount=Mount(tag, size, height, offset), pose=Pose(x, y, heading), **keys)


def hill(left, near, right, far, height=1.0, name="Hill"):
    outline = ((left, near), (right, near), (right, far), (left, far))
    return Terrain(id=name, name=name, kind="hill", outline=outline, height=height, pose=TABLE_FRAME)


def layout(units=(), terrain=(), table=TABLE, **keys):
    return Layout(table, units=tuple(units), terrain=tuple(terrain), **{"anchors": anchors(table)} | keys)


def unseen(truth):
    """The layout as a scenario gives it: tagged pieces have no place yet."""

    def forget(pieces):
        return tuple(replace(piece, pose=None) if piece.mount else piece for piece in pieces)

    return replace(truth, units=forget(truth.units), terrain=forget(truth.terrain))


def tags_of(truth):
    """Each tag that lies on the table, with its corners (4, 3)."""
    for anchor in truth.anchors:
        flat = Pose(*anchor.at, 90 + 37 * anchor.tag).table_from_local(SQUARE * anchor.size)
        yield anchor.tag, np.column_stack([flat, np.zeros(4)])
    for piece in (*truth.terrain, *truth.units):
        if piece.mount and piece.pose:
            flat = piece.pose.table_from_local(SQUARE * piece.mount.size + piece.mount.offset)
            yield (
                piece.mount.tag,
                np.column_stack([flat, np.full(4, _ground(truth, piece) + piece.mount.height)]),
            )


def sight(truth, through, noise=0.0, seed=0):
    """What a detector with so many pixels of noise would report, with no picture."""
    rng = np.random.default_rng(seed)
    return [
        TagSighting(tag, through.image_from_table(corners) + rng.normal(0, noise, (4, 2)))
        for tag, corners in tags_of(truth)
    ]


def photograph(truth, through, blur=0.6, noise=1.0, seed=0):
    """A BGR picture of the layout's tags on a mottled mat, blurred in linear light as a lens blurs."""
    mottle = np.random.default_rng(0).uniform(0.12, 0.24, (18, 32)).astype(np.float32)
    light = cv2.resize(mottle, through.size, interpolation=cv2.INTER_CUBIC)
    for tag, corners in tags_of(truth):
        cells = tag_cells(truth.family, tag)
        reach = len(cells) / SIZE_IN_CELLS[truth.family]
        middle = corners.mean(axis=0)
        paste(light, cells, through.image_from_table(middle + (corners - middle) * reach))
    return develop(light, blur, noise, seed)


def paste(light, cells, corners, fine=4):
    """Draws black and white cells with their outer corners at these pixels, bottom-left first."""
    low = np.maximum(np.floor(corners.min(axis=0)).astype(int) - 1, 0)
    high = np.minimum(np.ceil(corners.max(axis=0)).astype(int) + 2, light.shape[::-1])
    if (high <= low).any():
        return
    rows, columns = cells.shape
    source = np.float32([[0, rows], [columns, rows], [columns, 0], [0, 0]]) - 0.5
    warp = cv2.getPerspectiveTransform(source, np.float32((corners - low + 0.5) * fine - 0.5))
    ink = np.dstack([np.where(cells, 0.8, 0.04), np.ones(cells.shape)]).astype(np.float32)
    large = cv2.warpPerspective(ink, warp, tuple((high - low) * fine), flags=cv2.INTER_NEAREST)
    small = cv2.resize(large, tuple(high - low), interpolation=cv2.INTER_AREA)
    patch = light[low[1] : high[1], low[0] : high[0]]
    patch[:] = patch * (1 - small[..., 1]) + small[..., 0]


def develop(light, blur=0.6, noise=1.0, seed=0):
    grey = 255 * cv2.GaussianBlur(light, (0, 0), blur).clip(0, 1) ** (1 / GAMMA)
    grey += noise * np.random.default_rng(seed).standard_normal(grey.shape, np.float32)
    return cv2.cvtColor(grey.clip(0, 255).round().astype(np.uint8), cv2.COLOR_GRAY2BGR)


def _ground(truth, piece):
    if isinstance(piece, Terrain) and piece.kind == "hill":
        return piece.height
    if piece.elevation is not None:
        return piece.elevation
    hills = (each for each in truth.terrain if each.kind == "hill")
    under = (h for h in hills if cv2.pointPolygonTest(np.float32(h.footprint), piece.pose.at, False) >= 0)
    return max((each.height for each in under), default=0.0)


def _turn(*degrees):
    return cv2.Rodrigues(np.radians(degrees))[0]


def board_photograph(lens, lean=(0, 0, 0), aim=(0.5, 0.5), distance=14.0, blur=0.7):
    """Our ChArUco board leaning by so many degrees, its middle at a share of the picture."""
    cells = np.pad(charuco_cells(), 4, constant_values=True)
    per_inch = 8 / CHARUCO_SQUARE
    rotation = _turn(*lean) @ _turn(180, 0, 0)
    middle = lens.camera_from_image(np.multiply(aim, lens.size)) * distance
    through = Registration.exact(lens, rotation, -middle @ rotation)
    # Distortion is smooth, so a coarse map of the picture onto the board is enough.
    u, v = np.meshgrid(*(np.arange(0, side, 8) + 3.5 for side in lens.size))
    coarse = through.table_from_image(np.dstack([u, v])) * [per_inch, -per_inch] + np.divide(
        cells.shape[::-1], 2
    )
    fine = cv2.resize(np.float32(coarse * 8 - 0.5), None, fx=16, fy=16, interpolation=cv2.INTER_LINEAR)
    ink = np.kron(np.where(cells, 0.8, 0.04), np.ones((8, 8))).astype(np.float32)
    large = cv2.remap(ink, fine, None, cv2.INTER_LINEAR, borderValue=0.2)
    light = cv2.resize(large, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return develop(light[: lens.size[1], : lens.size[0]], blur)


BOARD_POSES = [
    ((25 * np.cos(2.4 * n), 30 * np.sin(2.4 * n), 10 * n - 50), (across, down))
    for n, (across, down) in enumerate((a, d) for a in (0.2, 0.4, 0.6, 0.8) for d in (0.25, 0.5, 0.75))
]
"""Leans and aims that make a good calibration."""
