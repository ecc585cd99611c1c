"""Painted figures on a mottled mat under a made-up camera, and a game that follows them."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tabletop_ar.game.session import Session
from tabletop_ar.live.cameras.frame_processor import FrameProcessor, SharedTable
from tabletop_ar.scenario.model import Camera, Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.pieces import Mount, Unit
from tabletop_ar.table.pose import Pose
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import DecodedPicture, Frame
from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS, tag_cells
from tabletop_ar.vision.readers.stock import SQUARE
from tests.vision import scenes

SIZE, PIXELS, HEIGHT, RATE = (18, 12), (480, 320), 24.0, 10
COATS = {"Red": (40, 40, 190), "Blue": (170, 70, 40)}
TAB = Mount(0, 1.0, 0.05, (0.0, -1.15))
PLACES = {"Red 1": (3, 3), "Red 2": (6, 3), "Red 3": (9, 2.5), "Blue 1": (4, 9), "Blue 2": (13, 9)}
_CIRCLE = np.array([(math.cos(turn), math.sin(turn)) for turn in np.linspace(0, math.tau, 17)])
_GRAIN = np.random.default_rng(1).normal(128, 2, (PIXELS[1] + 20, PIXELS[0] + 20, 3)).astype(np.uint8)


def figure(name, at, **keys):
    """Its side is the first word of its name."""
    keys = {"side": name.split()[0], "type": "infantry", "height": 1.4, "follow": True} | keys
    pose, state = (Pose(*at), "placed") if at else (None, "missing")
    return Unit(id=name, name=name, pose=pose, state=state, **keys)


@dataclass(frozen=True)
class Thing:
    """Anything else on the table: a flat shape of one colour, at a height."""

    at: tuple
    radius: float
    colour: tuple
    height: float = 0.0
    square: bool = False


def die(x, y, colour=(40, 40, 190)):
    return Thing((x, y), 0.3, colour, 0.6, square=True)


def tree(x, y):
    return Thing((x, y), 1.3, (30, 80, 30), 3.0)


class Table:
    """Change `models`, `things`, `arm`, `light`, `shadow` or `camera`, and the pictures follow."""

    def __init__(self, units, tilt=3.0):
        self.models, self.things, self.arm, self.light = {u.id: u for u in units if u.pose}, [], None, 1.0
        self.shadow = (0.4, 0.3), 0.2
        """Where each model's shadow falls, and how deep it is."""
        self.camera = scenes.camera(PIXELS, HEIGHT, tilt, 0.0, SIZE, focus=1.05)
        self._rng, self._drawn = np.random.default_rng(0), (None, None)
        mottle = self._rng.normal(0, 5, (90, 120, 1)) + self._rng.normal(0, 2, (90, 120, 3))
        self._mat = (mottle + np.array([70, 135, 105])).astype(np.uint8)
        self._mat[:, 50:58] += np.array([50, 20, 70], np.uint8)  # a road

    def scenario(self, units, terrain=()):
        """With clicked corners, and nothing printed."""
        return Scenario(
            rules=("line-of-sight",),
            size=SIZE,
            sides=(Side("Red"), Side("Blue")),
            cameras=(self.settings(),),
            units=tuple(replace(u, pose=None, state="missing") if u.mount else u for u in units),
            terrain=tuple(terrain),
        )

    def settings(self):
        corners = (self.camera.image_from_table(SQUARE * SIZE + np.divide(SIZE, 2)) + 0.5) / PIXELS
        return Camera(height=HEIGHT, corners=tuple(map(tuple, corners.tolist())))

    def move(self, name, x, y, heading=90.0):
        self.models[name] = replace(self.models[name], pose=Pose(x, y, heading))

    def picture(self):
        state = (dict(self.models), list(self.things), self.arm, self.camera, self.shadow)
        if self._drawn[0] != state:
            self._drawn = (state, self._draw())
        x, y = self._rng.integers(20, size=2)
        lit = np.clip(self._drawn[1] * np.float32(self.light), 0, 255).astype(np.uint8)
        return cv2.addWeighted(lit, 1, _GRAIN[y : y + PIXELS[1], x : x + PIXELS[0]], 1, -128)

    def _draw(self):
        corners = self.camera.image_from_table(SQUARE * SIZE + np.divide(SIZE, 2))
        warp = cv2.getPerspectiveTransform(np.float32((SQUARE + 0.5) * (120, 90)), np.float32(corners))
        picture = cv2.warpPerspective(self._mat, warp, PIXELS, borderValue=(50, 60, 80))
        models = sorted(self.models.values(), key=lambda u: -math.dist(u.pose.at, self.camera.position[:2]))
        for model in models:
            shaded = picture.copy()
            self._fill(shaded, np.add(model.pose.at, self.shadow[0]) + _CIRCLE * 0.4, 0, (0, 0, 0))
            cv2.addWeighted(picture, 1 - self.shadow[1], shaded, self.shadow[1], 0, picture)
        for model in models:
            self._paint(picture, model)
        for thing in self.things:
            outline = SQUARE * 2 if thing.square else _CIRCLE
            self._fill(picture, thing.at + outline * thing.radius, thing.height, thing.colour)
        if self.arm:
            x, y = self.arm
            self._fill(picture, [(x - 1.5, y), (x + 1.5, y), (x + 2, -9), (x - 2, -9)], 2, COATS["Blue"])
        return cv2.GaussianBlur(picture, (0, 0), 0.6)

    def _paint(self, picture, model):
        pose, rim = model.pose, model.base.outline
        if mount := model.mount:
            cells, grey = tag_cells("tag36h11", mount.tag), np.full(PIXELS[::-1], -9, np.float32)
            tab = pose.table_from_local(
                SQUARE * mount.size * len(cells) / SIZE_IN_CELLS["tag36h11"] + mount.offset
            )
            self._fill(picture, tab, mount.height, (230,) * 3)
            grey[:] = 0.8
            scenes.paste(grey, cells, self.camera.image_from_table(np.c_[tab, [mount.height] * 4]))
            picture[:] = picture * (grey / 0.8)[..., None] ** 0.7
        self._fill(picture, pose.table_from_local(rim), 0.05, (25, 30, 40))
        self._fill(picture, pose.table_from_local(rim * 0.85), 0.1, (75, 120, 140))
        for z in np.linspace(0.1, 0.9, 9):
            colour = (200, 200, 200) if z < 0.35 else COATS[model.side] if z < 0.85 else (30, 30, 30)
            self._fill(
                picture, pose.table_from_local(rim * (0.5 if z < 0.85 else 0.25)), z * model.height, colour
            )
        if model.type == "gun":
            self._fill(
                picture, pose.table_from_local(rim[rim[:, 1] > 0] * 0.85), model.height, (60, 220, 230)
            )
        if not model.base.round:
            self._fill(picture, pose.table_from_local(rim * 0.35 + (0, 0.4)), model.height, (60, 220, 230))

    def _fill(self, picture, outline, height, colour):
        pixels = self.camera.image_from_table(np.c_[outline, [height] * len(outline)])
        cv2.fillPoly(picture, [np.round(pixels * 16).astype(np.int32)], colour, cv2.LINE_AA, 4)


class Game(Table):
    """The table, with the product's own tracker and fusion feeding a game."""

    def __init__(self, units=None, terrain=(), tilt=3.0):
        units = units or [figure(name, at) for name, at in PLACES.items()]
        super().__init__(units, tilt)
        self.session, self._count = Session.start(self.scenario(units, terrain)), 0
        self.connect()

    def connect(self, resuming=False):
        self.processor = FrameProcessor(SharedTable(self.session, resuming))

    def play(self, seconds=0.4):
        """Returns the fixes that the game was given meanwhile."""
        fixes = []
        for _ in range(round(seconds * RATE)):
            fixes += self.processor.step(
                Frame(self._count, self._count / RATE, DecodedPicture(self.picture()))
            )
            self._count += 1
        return fixes

    def __getitem__(self, name):
        return self.session.position.pieces[name]

    def off(self, name, model=None):
        """How far the game has a unit from its model, or from another's."""
        return math.dist(self[name].pose.at, self.models[model or name].pose.at)

    def is_followed(self, name, model=None):
        """Seen, close to the truth, and within its stated error."""
        return self[name].state == "seen" and self.off(name, model) <= min(0.2, self[name].error)

    @property
    def likely(self):
        return {guess.piece: guess.pose.at for guess in self.processor.snapshot().likely}


class WideGame(Game):
    """Under two cameras. The first sees up to 11 in from the left, and the second from 7 in on."""

    def __init__(self, units):
        Table.__init__(self, units)
        self.other = Table(units)
        for table, shift in ((self, -9), (self.other, 9)):
            camera = table.camera
            table.camera = Registration.exact(
                camera.lens, camera.rotation, np.add(camera.position, (shift, 0, 0))
            )
        cameras = (self.settings(), self.other.settings())
        self.session, self._count = Session.start(replace(self.scenario(units), cameras=cameras)), 0
        shared = SharedTable(self.session)
        self.processor, self._second = (FrameProcessor(shared, number=number) for number in (0, 1))

    def play(self, seconds=0.4):
        self.other.models, fixes = self.models, []
        for _ in range(round(seconds * RATE)):
            reports = [
                processor.track(Frame(self._count, self._count / RATE, DecodedPicture(table.picture())))
                for processor, table in ((self.processor, self), (self._second, self.other))
            ]
            fixes += self.processor.table.take([report for report in reports if report])
            self._count += 1
        return fixes
