"""Collect views of a calibration board, keeping only those that are sharp and new."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.vision.camera.lens import Size
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.lens.boards import BoardView, CalibrationBoard

FEWEST_VIEWS = 3
ENOUGH_VIEWS = 12
ENOUGH_COVERAGE = 0.8
# Views whose corners are nearer than this share of the picture's diagonal teach nothing new.
_SAME_PLACE = 0.01
# A focused webcam blurs an edge by 0.7 to 1.3 px. The share is of the long side, for larger pictures.
_BLURRED_PIXELS, _BLURRED_SHARE = 2.0, 0.0011
# A lens that is always soft still calibrates well, so a view must also be this much softer than the rest.
_SOFTER_THAN_USUAL = 1.5
# A board leaning 25° from square on is this much shorter one way.
_LEANING = 0.9
_LEANING_VIEWS = 4
_ZONES_ACROSS, _ZONES_DOWN = 6, 4
_PLACES = (
    ("top left", "top", "top right"),
    ("left", "middle", "right"),
    ("bottom left", "bottom", "bottom right"),
)


@dataclass(frozen=True)
class Offer:
    """What became of one picture."""

    refusal: str = ""
    """Why it was not kept; empty if it was."""
    blurred: bool = False


@dataclass(frozen=True)
class _Look:
    """What one picture shows of the board."""

    size: Size
    view: BoardView | None
    blur: float


@dataclass(frozen=True)
class BoardViews:
    """The views kept so far, and what they still lack."""

    board: CalibrationBoard
    size: Size = (0, 0)
    views: tuple[BoardView, ...] = ()
    spacing: float = _SAME_PLACE
    blurs: tuple[float, ...] = field(default=(), compare=False)
    """Of every picture in which the board was found, kept or not."""

    @classmethod
    def from_photos(
        cls, board: CalibrationBoard, photos: Iterable[Pixels]
    ) -> tuple["BoardViews", list[Offer]]:
        """Collect from a whole set, judging each photo's size and blur against all the others."""
        looks = [_look_for(board, photo, thorough=True) for photo in photos]
        found = [look for look in looks if look.view]
        size = statistics.mode(look.size for look in found) if found else (0, 0)
        collected, offers = cls(board, size, blurs=tuple(look.blur for look in found)), []
        for look in looks:
            collected, offer = collected._with(look)
            offers.append(offer)
        return collected, offers

    def offered(self, picture: Pixels) -> tuple["BoardViews", Offer]:
        """Add one live picture's view if it is worth keeping."""
        look = _look_for(self.board, picture)
        collected, offer = self._with(look)
        return replace(collected, blurs=(*self.blurs, look.blur)) if look.view else collected, offer

    def _with(self, look: _Look) -> tuple["BoardViews", Offer]:
        size, view = look.size, look.view
        if any(self.size) and size != self.size:
            ours = f"{self.size[0]} × {self.size[1]}"
            return self, Offer(f"it is {size[0]} × {size[1]}, and the others are {ours}")
        if view is None:
            return self, Offer(f"no sharp {self.board.name} was found")
        usual = statistics.median_low(self.blurs or (look.blur,))
        if look.blur > max(_BLURRED_PIXELS, _BLURRED_SHARE * max(size), _SOFTER_THAN_USUAL * usual):
            return self, Offer("it is blurred", blurred=True)
        if any(_apart(view, kept, self.board) < self.spacing * math.hypot(*size) for kept in self.views):
            return self, Offer("it repeats an earlier view")
        return replace(self, size=size, views=(*self.views, view)), Offer()

    @property
    def covered(self) -> Flags:
        """Which zones of the picture, by row and column, have held a corner."""
        zones = np.zeros((_ZONES_DOWN, _ZONES_ACROSS), bool)
        for view in self.views:
            places = (view.pixels / self.size).clip(0, 0.999) * (_ZONES_ACROSS, _ZONES_DOWN)
            zones[places[:, 1].astype(int), places[:, 0].astype(int)] = True
        return zones

    @property
    def coverage(self) -> float:
        return float(self.covered.mean())

    @property
    def wanted(self) -> str:
        """What to show the camera next; empty when there is enough."""
        if not self.views:
            return f"Hold the {self.board.name} flat and still, where the camera sees it."
        if self.coverage < ENOUGH_COVERAGE:
            thirds = cv2.resize(self.covered.astype(np.float32), (3, 3), interpolation=cv2.INTER_AREA)
            row, column = divmod(int(np.argmin(thirds)), 3)
            return f"Show the board at the {_PLACES[row][column]} of the picture."
        if sum(_foreshortening(view) < _LEANING for view in self.views) < _LEANING_VIEWS:
            return "Lean the board by about 30°, a different way each time."
        if len(self.views) < ENOUGH_VIEWS:
            return "Show the board in a few more places, nearer and farther."
        return ""


def _look_for(board: CalibrationBoard, picture: Pixels, thorough: bool = False) -> _Look:
    grey = np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8)
    view = board.find(grey, thorough)
    if view is None and not board.chessboard:
        # A mirrored picture is turned back before it is measured, so its lens must be too.
        grey = np.ascontiguousarray(grey[:, ::-1])
        view = board.find(grey, thorough)
    return _Look((grey.shape[1], grey.shape[0]), view, _edge_blur(grey, view, board) if view else math.inf)


def _apart(one: BoardView, other: BoardView, board: CalibrationBoard) -> float:
    """The mean distance in pixels between the corners that two views share."""
    shared, ours, theirs = np.intersect1d(one.ids, other.ids, return_indices=True)
    if len(shared) < len(one.ids) / 2:
        return math.inf
    # A plain chessboard may be read from either end.
    orders = (theirs, theirs[::-1]) if board.chessboard else (theirs,)
    return min(float(np.linalg.norm(one.pixels[ours] - other.pixels[o], axis=1).mean()) for o in orders)


def _foreshortening(view: BoardView) -> float:
    flat = np.linalg.lstsq(view.points - view.points.mean(axis=0), view.pixels - view.pixels.mean(axis=0))[0]
    longer, shorter = np.linalg.svd(flat, compute_uv=False)
    return float(shorter / longer)


def _edge_blur(grey: Pixels, view: BoardView, board: CalibrationBoard) -> float:
    """The blur's sigma in pixels, along whichever of the board's two directions is worse."""
    image_from_board = cv2.findHomography(view.points, view.pixels)[0]
    if image_from_board is None:
        return math.inf

    def pixels(points: Floats) -> Floats:
        return np.asarray(cv2.perspectiveTransform(points[None], image_from_board)[0], float)

    blurs = []
    for along in np.eye(2) * board.square:
        # Beside a corner, so that the lens's distortion has not yet carried the edge away.
        middles = view.pixels + pixels(view.points + along * 0.3) - pixels(view.points)
        reach = pixels(view.points + along[::-1] * board.clear_share) - pixels(view.points)
        steps = np.linspace(-1, 1, 25)
        x, y = np.moveaxis(middles[:, None] + reach[:, None] * steps[:, None], 2, 0).astype(np.float32)
        profiles = cv2.remap(grey, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(float)
        spacing = np.linalg.norm(reach, axis=1) * (steps[2] - steps[0])
        slopes = np.abs(profiles[:, 2:] - profiles[:, :-2]).max(axis=1) / spacing
        blurs.append(np.median(np.ptp(profiles, axis=1) / np.maximum(slopes, 1e-6)) / math.sqrt(2 * math.pi))
    return float(max(blurs))
