"""Where two pictures of the table differ by more than noise and shadow, and what is an arm."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.look.imaging.boxes import Box, Map, Patch
from tabletop_ar.vision.look.imaging.colours import Sample, contrast_of
from tabletop_ar.vision.look.imaging.steadying import halved

# A pixel has changed if it is this many standard deviations off.
_CHANGED = 3.5
# Light that falls in and out of shadow changes by about this ratio.
_SHADOW = 0.14
_SHADED = 0.12
# A model's own shadow is often far deeper, and must not be taken for part of it. So many times as common.
_DEEP_SHADOW, _DEEP = 0.5, 3.0
# Shade has another tint than light, by this many levels at its darkest.
_TINTED = 9.0
# Anything wider than this many bases, and this many inches, may be an arm.
_ARM_BASES, _ARM_INCHES = 1.9, 1.8
_ARM_MODELS = 6
# An arm was in the old picture if it stood out more there, by this logarithm. Colours go in these steps.
_STOOD_OUT, _STEPS = 0.7, np.array([16, 8, 8])
# Where the detail is this well correlated, only the light has changed. A hand and its shadow can pass 0.55.
_SAME_DETAIL = 0.75
_FEW_PIXELS = 2


@dataclass(frozen=True)
class Noise:
    """How much a pixel that shows the same thing differs between two pictures, as standard deviations."""

    brightness: float = 2.0
    colour: float = 1.5
    edge: float = 0.1
    """A further share of the contrast round it, since edges tremble."""

    @classmethod
    def between(cls, new: Pixels, old: Pixels, on_table: Pixels) -> "Noise":
        step = max(round(math.sqrt(on_table.size / 20_000)), 1)
        used = on_table[::step, ::step] > 0
        if used.sum() < 100:
            return cls()
        apart = cv2.absdiff(new[::step, ::step], old[::step, ::step])[used].astype(np.float32)
        contrast = contrast_of(old)[::step, ::step][used]
        flat, sharp = contrast <= np.median(contrast), contrast >= max(np.percentile(contrast, 92), 20)
        # Video coding leaves most pixels exactly as they were, so the median would say too little.
        brightness, *colours = (np.percentile(apart[flat], 75, axis=0) / 1.15).tolist()
        edge = float(np.percentile(apart[sharp, 0] / contrast[sharp], 70)) if sharp.sum() > 30 else 0.0
        return cls(max(brightness, cls.brightness), max(*colours, cls.colour), min(max(edge, cls.edge), 0.35))

    def sameness(self, new: Sample, old: Sample) -> tuple[Map, Map]:
        """The density of each new pixel if it shows what the old one does, perhaps in or out of a shadow.

        First allowing for light shadows only, then for deep ones too.
        """
        contrast = np.minimum(new.contrast, old.contrast)
        bright = self.brightness**2 + (self.edge * contrast) ** 2 + (0.015 * old.colours[..., 0]) ** 2
        colour = self.colour**2 + (0.3 * self.edge * contrast) ** 2
        apart = new.colours - old.colours
        rougher = new.roughness.astype(np.float32) - old.roughness
        off = apart[..., 0] ** 2 / bright + (apart[..., 1] ** 2 + apart[..., 2] ** 2) / colour
        tail = 1 / (1 + off / 5)
        same = 0.073 * (tail * tail) ** 2 / (np.sqrt(bright) * colour)
        level = new.colours[..., 0] + 10
        ratio = level / (old.colours[..., 0] + 10)
        tint = sum((new.colours[..., k] - old.colours[..., k] * ratio) ** 2 for k in (1, 2))
        colour = colour + (_TINTED * (1 - ratio)) ** 2
        depth = np.abs(np.log(ratio))
        deep = _DEEP * np.clip(depth / _SHADOW - 1, 0, 1) * np.exp(-depth / _DEEP_SHADOW) / _DEEP_SHADOW
        shaded = _SHADED * 0.08 / (level * colour * (1 + tint / colour / 4) ** 3)
        as_rough = 0.36 / (1 + rougher**2 / 4) ** 2
        light = ((1 - _SHADED) * same + shaded * np.exp(-depth / _SHADOW) / _SHADOW) * as_rough
        return light, light + shaded * deep * as_rough

    def greatest_change(self, new: Pixels, old: Pixels, outline: Patch, ignored: Sequence[Box]) -> float:
        """How many standard deviations off the worst four pixels together are, where a map is non-zero."""
        box = outline.box.overlap(Box.of(new))
        if box.empty:
            return 0.0
        after, before = new[box.within()], old[box.within()]
        contrast = np.minimum(contrast_of(after), contrast_of(before))
        apart = cv2.blur(after.astype(np.float32) - before, (2, 2)) ** 2
        off = apart[..., 0] / (self.brightness**2 + (self.edge * contrast) ** 2)
        off += (apart[..., 1] + apart[..., 2]) / (self.colour**2 + (0.3 * self.edge * contrast) ** 2)
        for other in ignored:
            if other.meets(box):
                off[other.overlap(box).within(box)] = 0
        return math.sqrt(off[outline.over(box) > 0].max(initial=0))


class Difference:
    """A quick comparison at half size, which says where a closer one is needed."""

    def __init__(self, new: Pixels, old: Pixels, noise: Noise, base_pixels: float) -> None:
        self._size = (new.shape[1], new.shape[0])
        self._base = base_pixels / 2
        new, old = halved(new), halved(old)
        brightness, red, blue = cv2.split(cv2.absdiff(new, old))
        self._pictures, self._contrasts = (new, old), (contrast_of(new), contrast_of(old))
        contrast = cv2.min(*self._contrasts)
        bright = _CHANGED * noise.brightness * 0.7
        most = cv2.addWeighted(contrast, 1.5 * noise.edge, cv2.extractChannel(old, 0), 0.04, bright)
        most_colour = cv2.convertScaleAbs(contrast, alpha=0.6 * noise.edge, beta=_CHANGED * noise.colour)
        self._changed = ((brightness > most) | (cv2.max(red, blue) > most_colour)).view(np.uint8)
        side = max(round(0.3 * self._base) | 1, 3)
        crowded = cv2.boxFilter(self._changed, -1, (side, side), normalize=False) > 0.5 * side**2
        self._solid = crowded.view(np.uint8)

    def stirs(self, outline: Patch) -> bool:
        """Whether even a few pixels have changed where a map is non-zero."""
        left, top, right, bottom = (edge // 2 for edge in outline.box)
        inside = outline.over(Box(2 * left, 2 * top, 2 * right, 2 * bottom))[::2, ::2] > 0
        return int(np.count_nonzero(self._changed[top:bottom, left:right] & inside)) >= _FEW_PIXELS

    def share_of(self, area: Pixels) -> float:
        """How much of an area has changed."""
        inside = area[::2, ::2] > 0
        return float(self._solid[inside].mean()) if inside.any() else 0.0

    def arms(
        self, moving: Pixels, on_table: Pixels, base_inches: float, model_area: float
    ) -> tuple[Pixels, Pixels]:
        """What is thick, has changed, and is joined to something moving or to the edge of the picture.

        First where the new picture shows such a thing, then where it was the old one that did.
        """
        arms = gone = np.zeros_like(self._solid)
        if np.count_nonzero(self._solid) > 2 * self._base**2:
            whole = cast(Pixels, cv2.morphologyEx(self._solid, cv2.MORPH_CLOSE, _square(0.5 * self._base)))
            wide = max(_ARM_BASES, _ARM_INCHES / base_inches) * self._base
            thick = cast(Pixels, cv2.morphologyEx(whole, cv2.MORPH_OPEN, _square(0.85 * wide)))
            edge = np.ones_like(whole)
            edge[2:-2, 2:-2] = 0
            count, found = cv2.connectedComponents(whole)
            labels = np.asarray(found, np.intp)
            area, thickness, joined, at_edge, outside = (
                np.bincount(labels[(where & whole) > 0], minlength=count)
                for where in (whole, thick, moving[::2, ::2], edge, edge & (1 - on_table[::2, ::2]))
            )
            # Where the table itself reaches the edge of the picture, so may a few models that were moved.
            reaching = (joined > 0) | (outside > 0) | ((at_edge > 0) & (4 * area > _ARM_MODELS * model_area))
            chosen = (thickness > 0) & reaching
            if chosen.any():
                former = np.zeros_like(chosen)
                for label in np.flatnonzero(chosen & (joined == 0)).tolist():
                    former[label] = self._has_withdrawn((labels == label).view(np.uint8))
                arms, gone = (
                    cast(Pixels, cv2.dilate((chosen & which)[labels].view(np.uint8), _square(self._base)))
                    for which in (~former, former)
                )
        return self._enlarged(arms), self._enlarged(gone & (1 - arms))

    def _has_withdrawn(self, patch: Pixels) -> bool:
        """Whether a changed patch stood out more from its surroundings, by colour and outline, than now."""
        around = cv2.dilate(patch, _square(2 * self._base)) > (self._changed | patch)
        outline = patch > cv2.erode(patch, _square(3))
        if not (around.any() and outline.any()):
            return False
        levels = [each[..., 0][patch > 0] + 10.0 for each in self._pictures]
        new, old = (each[patch > 0] / level for each, level in zip(self._contrasts, levels, strict=True))
        new, old = new - new.mean(), old - old.mean()
        if new @ old > _SAME_DETAIL * np.linalg.norm(new) * np.linalg.norm(old):
            return bool(levels[0].mean() > levels[1].mean())  # a shadow, which has gone if it is lighter
        colours = [
            np.ravel_multi_index((each // _STEPS).transpose(2, 0, 1), 256 // _STEPS)
            for each in self._pictures
        ]
        shares = np.bincount(colours[0][around], minlength=int(np.prod(256 // _STEPS))) / around.sum()
        now, before = (
            np.log(contrast[outline].mean() + 1) - np.log(shares[each[patch > 0]] + 1e-3).mean()
            for each, contrast in zip(colours, self._contrasts, strict=True)
        )
        return bool(before - now > _STOOD_OUT)

    def _enlarged(self, marks: Pixels) -> Pixels:
        return cast(Pixels, cv2.resize(marks, self._size, interpolation=cv2.INTER_NEAREST))

    def spots(self, judged: Pixels) -> list[Box]:
        """A box round each changed spot of the area to be judged, the largest first."""
        solid = self._solid & judged[::2, ::2]
        if not solid.any():
            return []
        stats = cv2.connectedComponentsWithStats(cv2.dilate(solid, _square(3)))[2][1:]
        stats = stats[np.argsort(-stats[:, 4])].tolist()
        return [Box(2 * x, 2 * y, 2 * (x + across), 2 * (y + down)) for x, y, across, down, _ in stats]


def _square(side: float) -> Pixels:
    return np.ones((max(round(side) | 1, 3),) * 2, np.uint8)
