"""A made-up table in front of a made-up camera, to play out what happens in a game."""

import time
from dataclasses import replace

import cv2
import numpy as np

from tabletop_ar.live.fusion.fusion import Fusion
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.pose import Pose
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import DecodedPicture, Frame
from tabletop_ar.vision.tracking.reports import Targets
from tabletop_ar.vision.tracking.tracker import CameraTracker
from tests.vision import scenes

PLACES = {100: (8, 7), 101: (15, 16), 102: (22, 8), 103: (28, 17), 104: (9, 17), 105: (28, 7)}
SMALL = 0.62
"""Inches, for tags of 11.5 pixels."""
_GRAIN = np.random.default_rng(1).normal(128, 2, (1100, 1940, 1)).astype(np.uint8).repeat(3, axis=2)


def table(size=1.3, **keys):
    return scenes.layout([scenes.unit(tag, *at, 20 * tag, size) for tag, at in PLACES.items()], **keys)


def knocked(camera, degrees, slide=(0, 0, 0)):
    rotation = cv2.Rodrigues(np.radians(degrees))[0] @ camera.rotation
    return Registration.exact(camera.lens, rotation, camera.position + slide)


class Stage:
    """Change `truth`, `camera`, `covers`, `gain` or `mirrored`, and the frames follow."""

    def __init__(self, truth):
        self.truth, self.camera = truth, scenes.camera()
        self.covers, self.gain, self.mirrored = [], 1.0, False
        self.time, self.count = 0.0, 0
        self._drawn = (None, None)
        self._rng = np.random.default_rng(0)

    def move(self, tag, x, y, heading=None):
        def moved(piece):
            if piece.mount is None or piece.mount.tag != tag:
                return piece
            return replace(piece, pose=Pose(x, y, piece.pose.heading if heading is None else heading))

        units, terrain = tuple(map(moved, self.truth.units)), tuple(map(moved, self.truth.terrain))
        self.truth = replace(self.truth, units=units, terrain=terrain)

    def put(self, unit):
        self.truth = replace(self.truth, units=(*self.truth.units, unit))

    def lift(self, key):
        self.truth = replace(self.truth, units=tuple(u for u in self.truth.units if u.id != key))

    def cover(self, *places, radius=2.0, shade=170):
        self.covers = [(place, radius, shade) for place in places]

    def pixels(self):
        if self._drawn[0] != (self.truth, self.camera):
            self._drawn = ((self.truth, self.camera), scenes.photograph(self.truth, self.camera, noise=0))
        picture = self._drawn[1].copy()
        for (x, y), radius, shade in self.covers:
            centre, rim = self.camera.image_from_table([(x, y), (x + radius, y)])
            size = round(16 * np.linalg.norm(rim - centre))
            cv2.circle(picture, (16 * centre).astype(int).tolist(), size, (shade,) * 3, -1, cv2.LINE_AA, 4)
        (height, width), (x, y) = picture.shape[:2], self._rng.integers(20, size=2)
        flicker = self.gain * (1 + 0.01 * np.sin(2.1 * self.count))
        picture = cv2.addWeighted(picture, flicker, _GRAIN[y : y + height, x : x + width], 1, -128)
        return cv2.flip(picture, 1) if self.mirrored else picture

    def frames(self, seconds, rate=10):
        for _ in range(round(seconds * rate)):
            yield Frame(self.count, self.time, DecodedPicture(self.pixels()))
            self.count, self.time = self.count + 1, round(self.time + 1 / rate, 6)


def scenario(truth):
    """The game that is played on such a table, with odd tags on the other side."""
    units = tuple(
        replace(unit, side=("Red", "Blue")[unit.mount.tag % 2]) for unit in scenes.unseen(truth).units
    )
    sides = (Side("Red"), Side("Blue"))
    return Scenario(
        rules=("line-of-sight",), size=truth.size, sides=sides, anchors=truth.anchors, units=units
    )


def wait_for(condition, seconds=30):
    """Returns as soon as it holds: the limit only ends a test that has already failed."""
    give_up = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.01)
    return answer


class Rig(Stage):
    """With a tracker and a fusion, whose fixes go into `layout` as a game would take them."""

    def __init__(self, truth=None):
        super().__init__(truth or table())
        self.layout, self.tracker = scenes.unseen(self.truth), CameraTracker()
        self.fusion, self.report = Fusion(), None

    def play(self, seconds, rate=10):
        """All that was reported meanwhile."""
        said = []
        for frame in self.frames(seconds, rate):
            report = self.tracker.step(frame, Targets(self.layout, self.fusion.lifted))
            self.report = report or self.report
            for fix in self.fusion.update([report], self.layout) if report else ():
                self.edit(fix.piece, pose=fix.pose, state=fix.state, error=fix.error, stale=fix.stale)
                said.append(fix)
        return said

    def edit(self, key, **changes):
        units, terrain = (
            tuple(replace(piece, **changes) if piece.id == key else piece for piece in pieces)
            for pieces in (self.layout.units, self.layout.terrain)
        )
        self.layout = replace(self.layout, units=units, terrain=terrain)

    def __getitem__(self, tag):
        return self.layout.tagged[tag]

    def started(self):
        assert len(self.play(0.6)) == len(self.layout.tagged)
        return self
