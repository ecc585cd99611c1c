"""Pick out anchors that are not where they are said to be, so that they do not bend the fit."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tabletop_ar.table.layout import FEWEST_ANCHORS
from tabletop_ar.vision.camera.lens import Lens, Size
from tabletop_ar.vision.registration.camera_fit import ANYWHERE, OUTLIER_SCORE, CameraFit, Marks, fit_camera

# Among only four, one is blamed if that is 50 times likelier than blaming any other.
_CLEARLY = 2 * math.log(50)
# Any but a very wide lens bends an anchor less than this share of their span from a flat fit.
_FAR_OUT = 0.04
_MOST_SUSPECTS = 5


@dataclass(frozen=True)
class SubsetFit:
    """A fit to some of the marks."""

    fit: CameraFit | None
    kept: list[int]
    left_out: int

    @property
    def cost(self) -> float:
        """Chi-squared, plus a penalty for each mark that was left out."""
        return self.fit.chi_squared + OUTLIER_SCORE * self.left_out if self.fit else math.inf

    @property
    def sound(self) -> bool:
        return self.fit is not None and self.fit.sound

    @property
    def conclusive(self) -> bool:
        """Whether it fits so well that no other explanation need be sought."""
        return self.sound and self.left_out <= (len(self.kept) > FEWEST_ANCHORS + 1)


def fit_without_misplaced(marks: Marks, size: Size, lens: Lens | None, height: float | None) -> SubsetFit:
    """Fit the camera, leaving out marks that are not where they are said to be."""
    everything = list(range(len(marks.places)))

    def trial(kept: list[int]) -> SubsetFit:
        return SubsetFit(fit_camera(marks.only(kept), size, lens, height), kept, len(everything) - len(kept))

    def pruned(best: SubsetFit) -> SubsetFit:
        while len(kept := best.kept) > FEWEST_ANCHORS and (
            not best.fit or best.fit.outlier_scores.max() > OUTLIER_SCORE
        ):
            order = np.argsort(-best.fit.outlier_scores) if best.fit else np.arange(len(kept))
            trials = (trial(kept[:index] + kept[index + 1 :]) for index in order[:_MOST_SUSPECTS])
            best = min(trials, key=lambda each: each.cost)
        return best

    if (whole := trial(everything)).sound:
        return whole
    likely = _roughly_right(marks)
    best = pruned(whole if likely == everything else trial(likely))
    if likely != everything and not best.conclusive:
        best = min(best, pruned(whole), key=lambda each: each.cost)
    if len(everything) == FEWEST_ANCHORS and not best.sound:
        return _one_of_four(marks, size, lens, height) or best
    return best


def _one_of_four(marks: Marks, size: Size, lens: Lens | None, height: float | None) -> SubsetFit | None:
    """Find which of only four anchors is misplaced, if that is clear.

    Any three places fit some camera, so only the tags' shapes can tell which of the four is wrong.
    """
    trials, everything = [], np.arange(FEWEST_ANCHORS)
    for index in everything:
        freed = replace(marks, placement=np.where(everything[:, None] == index, ANYWHERE, marks.placement))
        trials.append(
            SubsetFit(fit_camera(freed, size, lens, height), np.delete(everything, index).tolist(), 1)
        )
    best, second, *_ = sorted(trials, key=lambda each: each.cost)
    return best if best.sound and second.cost - best.cost > _CLEARLY else None


def _roughly_right(marks: Marks) -> list[int]:
    """Leaves out marks that are many inches astray, such as a swapped pair, which would wreck a fit."""
    places = marks.places[:, :2]
    span = float(np.linalg.norm(np.ptp(places, axis=0)))
    flat, agree = cv2.findHomography(marks.corners.mean(axis=1), places, cv2.RANSAC, _FAR_OUT * span)
    if flat is None or np.count_nonzero(agree) <= FEWEST_ANCHORS + 1:
        return list(range(len(places)))
    return [int(index) for index in np.flatnonzero(agree)]
