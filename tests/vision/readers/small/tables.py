"""Made-up pictures of small tags, put through everything that a cheap webcam does to light."""

from dataclasses import dataclass

import cv2
import numpy as np

from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS, tag_cells
from tabletop_ar.vision.readers.stock import TagSighting
from tests.vision import scenes

CAMERA = scenes.camera()
PIXELS_PER_INCH = CAMERA.lens.focal_length / CAMERA.position[2]
GRASS, DESERT, SNOW = 0.17, 0.35, 0.64


@dataclass(frozen=True)
class Webcam:
    blur: float = 0.6
    noise: float = 0.008
    sharpening: float = 0.6
    quality: int = 85
    exposure: float = 1.0

    def develop(self, light, seed=0):
        """Lens blur, sensor noise, gamma, the Bayer filter, sharpening and JPEG; the answer is grey."""
        raw = cv2.GaussianBlur(light, (0, 0), self.blur) * np.float32(self.exposure)
        grain = np.random.default_rng(seed).standard_normal(raw.shape, np.float32)
        raw += grain * self.noise * np.sqrt(raw + 0.02)
        levels = (raw.clip(0, 1) ** (1 / 2.2) * 255).round().astype(np.uint8)
        colour = cv2.cvtColor(levels, cv2.COLOR_BayerRGGB2BGR_EA)
        soft = cv2.GaussianBlur(colour, (0, 0), 1.2)
        colour = cv2.addWeighted(colour, 1 + self.sharpening, soft, -self.sharpening, 0)
        jpeg = cv2.imencode(".jpg", colour, [cv2.IMWRITE_JPEG_QUALITY, self.quality])[1]
        return cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE)


CONDITIONS = (
    (GRASS, Webcam()),
    (DESERT, Webcam(blur=0.8, noise=0.012, quality=75)),
    (SNOW, Webcam(blur=0.7, quality=80)),
    (GRASS, Webcam(sharpening=0, exposure=1.7)),
)


def mat(shade=GRASS, seed=0):
    """Flock, with patches and grain."""
    rng, (width, height) = np.random.default_rng(seed), CAMERA.size
    layers = (rng.standard_normal((height // n, width // n), np.float32) for n in (60, 8, 2))
    grain = sum(cv2.resize(layer, CAMERA.size, interpolation=cv2.INTER_CUBIC) for layer in layers)
    return np.minimum(shade * np.exp(0.15 * grain), 0.9)


def parade(tags, pixels, seed=0, terrain=(), family="tag36h11", **keys):
    """A layout with up to 160 tags in rows, about so many pixels wide and each turned its own way."""
    rng, pitch = np.random.default_rng(seed), 1.8 if len(tags) > 40 else 3.6
    columns = round(28.8 / pitch)
    places = (np.array(divmod(i, columns))[::-1] * pitch + (4.4, 3.9) for i in range(len(tags)))
    units = [
        scenes.unit(int(tag), *(at + rng.uniform(0, 0.06, 2)), rng.uniform(0, 360), pixels / PIXELS_PER_INCH)
        for tag, at in zip(tags, places, strict=True)
    ]
    anchors = scenes.anchors(size=SIZE_IN_CELLS[family] / 4)
    return scenes.layout(units, terrain, family=family, **{"anchors": anchors} | keys)


def lay_tags(light, layout, cells_of=tag_cells, camera=CAMERA):
    """Draws the layout's tags, and says exactly where each is."""
    true = []
    for tag, corners in scenes.tags_of(layout):
        cells, middle = cells_of(layout.family, tag), corners.mean(axis=0)
        paper = middle + (corners - middle) * len(cells) / SIZE_IN_CELLS[layout.family]
        scenes.paste(light, cells, camera.image_from_table(paper), fine=8)
        true.append(TagSighting(tag, camera.image_from_table(corners)))
    return true


def cover(light, tag, share, angle, shade=None, dim=None):
    """Lays something of that shade over a share of a tag's width, or a shadow that dims it so much."""
    way, (x, y), reach = np.array([np.cos(angle), np.sin(angle)]), tag.centre, round(tag.side * 1.2)
    edge = ((tag.corners - tag.centre) @ way).max() * 1.25 * (1 - 2 * share)
    square = np.s_[int(y) - reach : int(y) + reach, int(x) - reach : int(x) + reach]
    rows, columns = np.mgrid[square]
    under = np.clip((columns - x) * way[0] + (rows - y) * way[1] - edge + 0.5, 0, 1)
    light[square] += under * ((light[square] * dim if shade is None else shade) - light[square])


def matches(found, true):
    """For each tag found in its true place and the right way up, its worst corner's error in pixels."""
    corners = {each.tag: each.corners for each in true}
    off = {
        each.tag: np.linalg.norm(each.corners - corners.get(each.tag, np.inf), axis=1).max() for each in found
    }
    return {tag: pixels for tag, pixels in off.items() if pixels < 2}
