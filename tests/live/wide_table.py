"""A 5 x 2 ft table, of which each of two cameras sees a little over half."""

from dataclasses import replace

import numpy as np

from tabletop_ar.scenario.anchors import standard_anchors
from tabletop_ar.scenario.model import Camera
from tabletop_ar.vision.camera.registration import Registration
from tests.vision import scenes
from tests.vision.tracking.rig import scenario

TABLE = (60.0, 24.0)
PLACES = {100: (10, 12), 101: (30, 9), 102: (50, 14)}
"""Seen by the left camera alone, by both, and by the right alone."""


def camera_over(x, height=31.0):
    centred = scenes.camera(height=height, tilt=2, table=TABLE)
    return Registration.exact(centred.lens, centred.rotation, centred.position + np.array([x - 30, 0, 0]))


LEFT, RIGHT = camera_over(16), camera_over(44)


def truth(moved=()):
    units = [scenes.unit(tag, *at) for tag, at in (PLACES | dict(moved)).items()]
    return scenes.layout(units, table=TABLE, anchors=standard_anchors(TABLE, 2))


def picture(camera, moved=()):
    return scenes.photograph(truth(moved), camera)


def game(cameras=2):
    return replace(scenario(truth()), cameras=(Camera(height=31),) * cameras)
