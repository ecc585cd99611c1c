"""Register the table from its anchors or clicked corners, and say what is wrong with them."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tabletop_ar.problems import Problem
from tabletop_ar.table.layout import FEWEST_ANCHORS, Anchor, Layout
from tabletop_ar.table.lengths import MM, LengthUnit, show_length
from tabletop_ar.table.pose import Floats, Point
from tabletop_ar.vision.camera.lens import Lens, Size
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.readers.stock import TagSighting
from tabletop_ar.vision.registration.camera_fit import OUTLIER_SCORE, PLACEMENT, CameraFit, Marks, fit_camera
from tabletop_ar.vision.registration.corners import corner_marks, edge_marks
from tabletop_ar.vision.registration.misplaced_anchors import SubsetFit, fit_without_misplaced
from tabletop_ar.vision.registration.size_references import print_scale, size_references_among
from tabletop_ar.vision.wording import first_few, show_place

_ENOUGH_FOR_A_LENS = 8
# Anchors whose spread across their line is under this share of their spread along it fix no plane.
_IN_A_LINE = 0.03
# Chi-squared per degree of freedom past which no widening of the error is to be trusted.
_HOPELESS = 20.0
# A page shrunk to fit comes out at 94% or more; past that, suspect the table's size.
_MISPRINTED = 0.08
# Inches: over twice what a rough height may be out by.
_WRONG_HEIGHT = 7.0
# A card on cloth leans by a degree or so: this share of an anchor's side, as corner noise.
_CURL = 0.005
_DOUBTFUL_CORNERS = (
    "The clicked corners do not quite fit the table's size or the camera's height. Check each."
)
_DOUBTFUL_EDGES = (
    "The points clicked on the table's edges do not lie on straight edges, so they were left out. "
    "Move each onto its edge, or clear the points and click the corners alone."
)
_WRONG_LENS = (
    "The lens profile does not fit this picture, so the lens was worked out from the anchors. "
    "Check that the profile is this camera's, at this zoom, or calibrate again."
)


def register(
    sightings: Sequence[TagSighting],
    layout: Layout,
    picture_size: Size,
    lens: Lens | None = None,
    unit: LengthUnit = "in",
) -> Registration:
    """Find where the camera stands over the table. Raises a Problem if it cannot be found.

    From four or more anchors among the sightings, or else from the layout's clicked corners.

    Give the pieces' sightings too: their tags' sizes help. `unit` is for the wording of warnings.
    """
    lens = lens.for_size(picture_size) if lens else None
    anchors = {anchor.tag: anchor for anchor in layout.anchors}
    seen = sorted((each for each in sightings if each.tag in anchors), key=lambda each: each.tag)
    copies = Counter(each.tag for each in seen)
    seen = [each for each in seen if copies[each.tag] == 1]
    if len(seen) >= FEWEST_ANCHORS:
        marks = _marks(seen, [anchors[each.tag] for each in seen])
        accepted = _from_anchors(marks, [each.tag for each in seen], layout, picture_size, lens, unit)
    elif layout.corners:
        accepted = _from_corners(layout, picture_size, lens)
    else:
        raise Problem(_too_few(layout, copies))
    found, references = (
        accepted.fit.widened,
        size_references_among(sightings, layout, accepted.fit.registration),
    )
    if references and not accepted.lens and len(accepted.tags) < _ENOUGH_FOR_A_LENS:
        better = fit_camera(accepted.marks.beside(references), picture_size, None, accepted.height)
        found = better.widened if better and better.sound and accepted.fit.sound else found
    return replace(
        found,
        print_scale=print_scale(references or accepted.marks, found) if references or accepted.tags else 1.0,
        anchors=accepted.tags,
        edge_points=() if accepted.tags else _edge_points(accepted.marks, found),
        warnings=accepted.warnings,
        advice=() if accepted.lens else _advice(accepted, layout.camera_height),
    )


@dataclass(frozen=True)
class _AcceptedFit:
    """The fit that was chosen, with the marks, lens and height that it kept."""

    fit: CameraFit
    marks: Marks
    lens: Lens | None
    height: float | None
    tags: tuple[int, ...] = ()
    warnings: tuple[str, ...] = ()


def _edge_points(clicked: Marks, camera: Registration) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in camera.table_from_image(clicked.corners[4:, 0]).tolist())


def _marks(seen: list[TagSighting], anchors: list[Anchor]) -> Marks:
    return Marks(
        np.array([(*anchor.at, 0) for anchor in anchors], float),
        np.array([anchor.size for anchor in anchors]),
        np.array([each.corners for each in seen]),
        np.array([math.hypot(each.noise, _CURL * each.side) for each in seen]),
        np.full(len(seen), PLACEMENT),
    )


def _from_anchors(
    marks: Marks, tags: list[int], layout: Layout, size: Size, lens: Lens | None, unit: LengthUnit
) -> _AcceptedFit:
    """Fit the camera to the anchors, with a warning for each thing that they contradict."""
    if _in_a_line(marks.places[:, :2]):
        raise Problem(
            f"Anchors {first_few(tags)} lie in a line, which cannot fix the table. "
            "Put one near each corner, in view of the camera, and give each its place in the scenario."
        )
    best, lens, height, warnings = _best_explanation(marks, size, lens, layout.camera_height, unit)
    fit, kept = best.fit, best.kept
    if fit is None or fit.chi_squared > _HOPELESS * fit.degrees_of_freedom:
        raise Problem(
            f"Anchors {first_few(tags)} are not where the scenario says: no camera could see them so. Check "
            "that none are swapped, and that each is measured from the near left corner: across, then away."
        )
    if not fit.sound:
        warnings.append(
            f"Anchors {first_few(tags)} do not agree with their places, and which is wrong is not clear, so "
            "positions are unsure. "
            "Measure to each one's centre again, check its size and see that it lies flat."
        )
    if abs(math.log(fit.anchor_scale)) > _MISPRINTED:
        stated = float(np.median(marks.sides)) / MM
        warnings.append(
            f"The anchors look {stated * fit.anchor_scale:.0f} mm across, not {stated:.0f} mm. Measure one: "
            "if it is as stated, the table's size or the anchors' places are wrong, and so is every range."
        )
    for index in sorted(set(range(len(tags))) - set(kept)):
        lies = fit.registration.table_from_image(marks.corners[index]).mean(axis=0)
        warnings.append(
            f"Anchor {tags[index]} should be at {show_place(marks.places[index, :2], unit)} but lies at "
            f"{show_place(lies, unit)}, so it was left out. Move it, or correct its place in the scenario."
        )
    return _AcceptedFit(fit, marks.only(kept), lens, height, tuple(tags[i] for i in kept), tuple(warnings))


def _best_explanation(
    marks: Marks, size: Size, lens: Lens | None, height: float | None, unit: LengthUnit
) -> tuple[SubsetFit, Lens | None, float | None, list[str]]:
    """The best fit, the lens and height that it used, and a warning for each that the anchors contradict."""
    best, warnings = fit_without_misplaced(marks, size, lens, None if lens else height), []
    if lens and lens.either_way_up:
        upturned = lens.turned().turned()
        if (rival := fit_without_misplaced(marks, size, upturned, None)).cost < best.cost:
            best, lens = rival, upturned

    def without_profile(height: float | None) -> SubsetFit | None:
        """A fit with no lens profile, if it is far better: a misplaced anchor is the likelier mistake."""
        other = None if best.conclusive else fit_without_misplaced(marks, size, None, height)
        return other if other and other.cost + 2 * OUTLIER_SCORE < best.cost else None

    if lens and (other := without_profile(height)):
        best, lens = other, None
        warnings.append(_WRONG_LENS)
    if height and not lens and (other := without_profile(None)) and other.fit:
        remedy = "so it was ignored. Measure from the table's surface to the lens."
        warnings.append(f"{_two_heights(height, other.fit, unit)}, {remedy}")
        best, height = other, None
    # From overhead, only the height can show up a profile with the wrong focal length.
    if height and lens and best.fit and abs(best.fit.registration.position[2] - height) > _WRONG_HEIGHT:
        remedy = "Measure it again; if it is right, the lens profile is not this camera's."
        warnings.append(f"{_two_heights(height, best.fit, unit)}. {remedy}")
    return best, lens, height, warnings


def _two_heights(given: float, fit: CameraFit, unit: LengthUnit) -> str:
    said, seems = (show_length(height, unit, 0) for height in (given, fit.registration.position[2]))
    return f"The camera's height is given as {said} but looks like {seems}"


def _from_corners(layout: Layout, size: Size, lens: Lens | None) -> _AcceptedFit:
    """Fit the camera to the table's four clicked corners, and any points clicked on its edges."""
    lens = None if lens and lens.either_way_up else lens  # four points cannot tell which way
    height, pixels = None if lens else layout.camera_height, np.array(layout.corners, float) * size - 0.5
    corners = pixels[:4]
    if len(corners) == 4 and cv2.isContourConvex(corners.astype(np.float32)) and not _in_a_line(corners):
        marks = corner_marks(corners, layout.size, size)
        fit = fit_camera(marks, size, lens, height)
        if fit and fit.chi_squared < _HOPELESS * fit.degrees_of_freedom:
            accepted = _AcceptedFit(fit, marks, lens, height, (), () if fit.sound else (_DOUBTFUL_CORNERS,))
            return _with_edges(accepted, pixels[4:], layout) if len(pixels) > 4 else accepted
    raise Problem(
        "The clicked corners do not make a table of the scenario's shape. Check the table's size, "
        "then click them again: near left, near right, far right, far left."
    )


def _with_edges(by_corners: _AcceptedFit, pixels: Floats, layout: Layout) -> _AcceptedFit:
    """Fit again with points on the table's edges, which show how the lens bends straight lines."""
    rough = by_corners.fit.registration
    edges = edge_marks(pixels, layout.size, rough)
    marks = by_corners.marks.beside(edges)
    fit = fit_camera(marks, rough.size, by_corners.lens, by_corners.height)
    if len(edges.places) < len(pixels) or not (fit and fit.sound):
        return replace(by_corners, warnings=(*by_corners.warnings, _DOUBTFUL_EDGES))
    return replace(by_corners, fit=fit, marks=marks, warnings=())


def _in_a_line(points: Floats) -> bool:
    along, across = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    return bool(across <= _IN_A_LINE * along)


def _too_few(layout: Layout, copies: Counter[int]) -> str:
    """Say why fewer than four anchors can be used, and what to do."""
    if len(layout.anchors) < FEWEST_ANCHORS:
        return (
            f"The scenario has {len(layout.anchors) or 'no'} anchor{'s' * (len(layout.anchors) != 1)}, and "
            "four are needed to measure from a picture. Click the table's corners in the window's set-up "
            "assistant, or give the game an anchor tag near each corner."
        )
    hidden = [anchor.tag for anchor in layout.anchors if not copies[anchor.tag]]
    doubled = [tag for tag, count in copies.items() if count > 1]
    usable = len(copies) - len(doubled)
    few = f"Only {usable}" if usable else "None"
    text = f"{few} of the {len(layout.anchors)} anchors can be used, and four are needed."
    if doubled:
        text += f" Seen twice: {first_few(doubled)}. Take the spare copies off the table."
    if hidden:
        text += (
            f" Not seen: {first_few(hidden)}. Uncover them, bring them into the picture, "
            f"and check the light, the focus and that they are {layout.family} tags."
        )
    return text


def _advice(accepted: _AcceptedFit, height: float | None) -> tuple[str, ...]:
    """Say what would tighten a registration that has no lens profile."""
    advice, anchors = [], len(accepted.tags)
    if not anchors and len(accepted.marks.places) == 4:
        advice.append(
            "With corners alone the lens's distortion is a guess. For tighter positions, click the middle of "
            "each of the table's edges too, in the set-up assistant, or calibrate the lens."
        )
    elif 0 < anchors < _ENOUGH_FOR_A_LENS - 1:  # one anchor under a rule book is no cause for a lecture
        advice.append(
            f"With {anchors} anchors the lens's distortion is partly a guess. For tighter positions "
            "use eight, at the corners and the middle of each edge, or calibrate the lens."
        )
    if height is None:
        advice.append(
            "The camera's height is not given, which loosens positions on hills and roofs. "
            "Measure from the table to the lens, to within 3 in (8 cm), and enter it as the camera's height."
        )
    return tuple(advice)
