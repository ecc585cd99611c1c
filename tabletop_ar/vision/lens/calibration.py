"""Fit a lens to views of a board, and say how good the result is."""

import math
from dataclasses import dataclass

import numpy as np

from tabletop_ar.problems import Problem
from tabletop_ar.vision.camera.lens import Lens, Size
from tabletop_ar.vision.lens.board_fit import BoardFit, fit_board
from tabletop_ar.vision.lens.board_views import FEWEST_VIEWS, BoardViews
from tabletop_ar.vision.lens.boards import BoardView

# From the freest model to the plainest. A freer one must cut the misfit to `_WORTH_IT` of the next's.
# Left free for no gain, k3 runs wild outside the part of the picture that the board covered.
_RADIAL_TERMS = (3, 2, 1)
_WORTH_IT = 0.97
# A view this many times worse than the median was bent, moving or misread.
_STRAY_VIEW = 3.0
# Standard errors of the focal length, as shares: under the first is good, over the second is useless.
_GOOD_FOCUS, _USELESS_FOCUS = 0.005, 0.05
# Misfits in pixels for each 1,000 of the picture's long side.
_GOOD_MISFIT, _POOR_MISFIT = 0.5, 1.5
# A print this far out of square is worth a remark: the same printer makes the tags.
_STRETCHED = 0.01
_LEAST_LEAN = 8.0
"""Degrees between the views' planes; with less, a near board and a long lens look alike."""


@dataclass(frozen=True)
class Calibration:
    """A measured lens, how far to trust it, and what would improve it."""

    lens: Lens
    misfit: float
    """The root mean square residual of a corner, in pixels."""
    focal_error: float
    """The focal length's standard error, as a share of it."""
    views: int
    strays: tuple[int, ...]
    """Views left out because they disagree with the rest, by their place among those offered and kept."""
    coverage: float
    advice: tuple[str, ...]

    @property
    def quality(self) -> str:
        if self.misfit > _POOR_MISFIT * _thousands(self.lens.size) or self.focal_error > 3 * _GOOD_FOCUS:
            return "poor"
        return "fair" if self.advice else "good"

    @property
    def summary(self) -> str:
        lens, doubt = self.lens, max(2 * self.focal_error, 0.001)
        return (
            f"Quality: {self.quality}. From {self.views} views covering {self.coverage:.0%} of the picture, "
            f"with corners {self.misfit:.2f} px from the fit. Focal length {lens.focal_length:.1f} px "
            f"± {doubt:.1%}; {lens.field_of_view:.0f}° across {lens.size[0]} × {lens.size[1]}."
        )

    @property
    def notes(self) -> dict[str, float]:
        """The quality, to travel in the profile."""
        return {
            "nframes": self.views,
            "avg_reprojection_error": round(self.misfit, 4),
            "focal_length_error": round(self.focal_error, 4),
            "coverage": round(self.coverage, 2),
        }


def calibrate(collected: BoardViews) -> Calibration:
    """Fit a lens to the collected views. Raises a Problem if they are too few or too alike to fix one."""
    views, size = collected.views, collected.size
    if len(views) < FEWEST_VIEWS:
        raise Problem(
            f"A lens needs at least {FEWEST_VIEWS} sharp, different views of the {collected.board.name}, and "
            f"there are {len(views)}. Take about 15, leaning the board and reaching every corner."
        )
    fit = _best_fit(views, size)
    limit = max(_STRAY_VIEW * float(np.median(fit.by_view)), _GOOD_MISFIT)
    strays = tuple(int(index) for index in np.flatnonzero(fit.by_view > limit))
    if len(views) - len(strays) < FEWEST_VIEWS:
        strays = ()
    if strays:
        views = tuple(view for index, view in enumerate(views) if index not in strays)
        fit = _best_fit(views, size)
    if fit.lean < _LEAST_LEAN or not fit.focal_error < _USELESS_FOCUS:
        raise _flat_views()
    used = BoardViews(collected.board, size, views)
    advice = [used.wanted] if used.wanted else []
    if fit.misfit > _GOOD_MISFIT * _thousands(size):
        advice.append("Glue the board to something flat, hold it still, and switch autofocus off.")
    elif fit.focal_error > _GOOD_FOCUS and not advice:
        advice.append("Add views with the board nearer and leaning more.")
    if fit.stretch > _STRETCHED:
        advice.append(
            f"The printed squares are {fit.stretch:.0%} out of square, which was allowed for. "
            "Print the board again at actual size, with no fitting to the page."
        )
    if (oblong := abs(math.log(fit.lens.matrix[1, 1] / fit.lens.matrix[0, 0]))) > _STRETCHED:
        advice.append(
            f"The pixels seem {oblong:.0%} out of square, which few cameras' are. "
            "Check the printed squares with a ruler, both ways, and that the photos were not resized."
        )
    return Calibration(
        fit.lens, fit.misfit, fit.focal_error, len(views), strays, used.coverage, tuple(advice)
    )


def _best_fit(views: tuple[BoardView, ...], size: Size) -> BoardFit:
    """The plainest model that fits, among those that stay sane out to the picture's corners."""
    fits = [fit for terms in _RADIAL_TERMS if (fit := fit_board(views, size, terms))]
    if not fits:
        raise _flat_views()
    sane = [fit for fit in fits if _reaches_the_corners(fit.lens)] or fits[-1:]
    return next(fit for fit in reversed(sane) if fit.misfit * _WORTH_IT <= sane[0].misfit)


def _reaches_the_corners(lens: Lens) -> bool:
    """A polynomial that folds back inside the picture has no ray for the pixels beyond the fold."""
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * np.subtract(lens.size, 1.0)
    return bool(np.abs(lens.image_from_camera(lens.camera_from_image(corners)) - corners).max() < 0.5)


def _thousands(size: Size) -> float:
    return max(1.0, max(size) / 1000)


def _flat_views() -> Problem:
    return Problem(
        "These views do not fix the focal length. Lean the board by about 30°, a different way in each "
        "picture, and let it fill a quarter of the picture or more."
    )
