"""The printed boards that calibrate a lens, and how to find them in a picture."""

import re
from dataclasses import dataclass

import cv2
import numpy as np

from tabletop_ar.problems import Problem
from tabletop_ar.table.lengths import MM
from tabletop_ar.table.pose import Flags, Floats, Indices
from tabletop_ar.vision.frames import Pixels

CHARUCO_SQUARES = (9, 7)
"""Across and down; both odd, since OpenCV 4.6 changed the layout of boards with an even row count."""
CHARUCO_SQUARE = 25 * MM
"""Makes 225 × 175 mm, which fits A4 and Letter on their sides."""
# A marker is six cells wide, with one cell of white around it.
_CELLS_IN_A_SQUARE = 8
_FEWEST_CORNERS = 12
# Corners are sought at no more than this many pixels across, then refined at full size.
_WIDEST_SEARCH = 1600


@dataclass(frozen=True, eq=False)
class BoardView:
    """The inner corners of a board, as seen in one picture."""

    ids: Indices
    """Along each row in turn."""
    points: Floats
    """(N, 2) inches on the board."""
    pixels: Floats

    @property
    def outline(self) -> Floats:
        """A closed line of pixels around the corners."""
        hull = np.asarray(cv2.convexHull(self.pixels.astype(np.float32)), float).reshape(-1, 2)
        return np.vstack([hull, hull[:1]])


@dataclass(frozen=True)
class CalibrationBoard:
    """A printed board: our ChArUco, unless `chessboard` gives a plain one's inner corners across and down."""

    chessboard: tuple[int, int] | None = None
    square: float = CHARUCO_SQUARE

    @property
    def name(self) -> str:
        if self.chessboard:
            return f"chessboard with {self.chessboard[0]} × {self.chessboard[1]} inner corners"
        return "ChArUco board"

    @property
    def clear_share(self) -> float:
        """How much of a square, from its edge, is free of other edges: ChArUco's markers come close."""
        return 0.3 if self.chessboard else 0.11

    def find(self, grey: Pixels, thorough: bool = False) -> BoardView | None:
        """Find the board's corners. A `thorough` search tries again at full size, which can take seconds."""
        shrink = min(1.0, _WIDEST_SEARCH / max(grey.shape))
        small = cv2.resize(grey, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        found = self._corners(np.asarray(small, np.uint8), cv2.CALIB_CB_FAST_CHECK)
        if found is None and thorough and (self.chessboard or shrink < 1):
            found, shrink = self._corners(grey, 0), 1.0
        if found is None:
            return None
        ids, rough = found
        across = self.chessboard[0] if self.chessboard else CHARUCO_SQUARES[0] - 1
        points = np.asarray(np.column_stack([ids % across, ids // across]) * self.square, np.float64)
        if np.linalg.svd(points - points.mean(axis=0), compute_uv=False)[1] < self.square:
            return None  # all but in a line
        return BoardView(ids, points, self._refined(grey, (rough + 0.5) / shrink - 0.5))

    def _corners(self, grey: Pixels, more_flags: int) -> tuple[Indices, Floats] | None:
        if min(grey.shape) < 32:
            return None
        if self.chessboard:
            flags = cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_NORMALIZE_IMAGE | more_flags
            found, corners = cv2.findChessboardCorners(grey, self.chessboard, flags=flags)
            if not found:
                return None
            rows = np.asarray(corners, float).reshape(*self.chessboard[::-1], 2)
            return np.arange(len(corners)), _same_way_round(rows, grey).reshape(-1, 2)
        corners, ids, _, _ = _charuco_detector().detectBoard(grey)
        if ids is None or len(ids) < _FEWEST_CORNERS:
            return None
        return np.asarray(ids, np.intp).ravel(), np.asarray(corners, float).reshape(-1, 2)

    def _refined(self, grey: Pixels, pixels: Floats) -> Floats:
        gaps = np.linalg.norm(pixels[:, None] - pixels, axis=2)
        reach = max(2, int(np.sort(gaps)[:, 1].min() * self.clear_share))
        until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 40, 0.005)
        inside = pixels.clip(0, np.subtract(grey.shape[::-1], 1)).astype(np.float32).reshape(-1, 1, 2)
        return np.asarray(cv2.cornerSubPix(grey, inside, (reach, reach), (-1, -1), until), float).reshape(
            -1, 2
        )


def _same_way_round(rows: Floats, grey: Pixels) -> Floats:
    """Order a square board's corners (rows, columns, 2) so that its rows run the same way on the print.

    OpenCV starts from any corner, and a stretched print could then not be measured. With an even number of
    squares, their colours tell a quarter turn. Otherwise the board is taken to be held about upright.
    """
    if len(rows) != rows.shape[1]:
        return rows
    along, down = rows[0, -1] - rows[0, 0], rows[-1, 0] - rows[0, 0]
    if np.linalg.det([along, down]) < 0:
        rows = rows[::-1]
    if len(rows) % 2:
        u, v = np.moveaxis((rows[:-1, :-1] + rows[1:, 1:]) / 2, 2, 0).astype(int)
        squares = grey[v, u].astype(float)
        turned = squares[::2, ::2].mean() > squares[::2, 1::2].mean()
    else:
        turned = abs(along[1]) > abs(along[0])
    return np.rot90(rows) if turned else rows


def parse_chessboard(text: str) -> tuple[int, int]:
    """Read a count of inner corners such as "9x6"."""
    match = re.fullmatch(r"\s*(\d{1,2})\s*[x×X*,]\s*(\d{1,2})\s*", text)
    if not match or min(int(match[1]), int(match[2])) < 3:
        raise Problem(
            f'"{text}" is not a chessboard\'s size. Count the inner corners, where four squares meet, '
            "across and down: a board of 10 × 7 squares is 9x6."
        )
    return int(match[1]), int(match[2])


def charuco_cells() -> Flags:
    """Our board as equal square cells, top row first, True for white."""
    across, down = (squares * _CELLS_IN_A_SQUARE for squares in CHARUCO_SQUARES)
    return np.asarray(_charuco().generateImage((across * 4, down * 4))[2::4, 2::4] > 127)


def _charuco_detector() -> cv2.aruco.CharucoDetector:
    corners, markers = cv2.aruco.CharucoParameters(), cv2.aruco.DetectorParameters()
    corners.tryRefineMarkers = True
    markers.adaptiveThreshWinSizeMax, markers.adaptiveThreshWinSizeStep = 51, 22  # for a board held close
    markers.adaptiveThreshWinSizeMin = 7
    return cv2.aruco.CharucoDetector(_charuco(), corners, markers)


def _charuco() -> cv2.aruco.CharucoBoard:
    markers = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    return cv2.aruco.CharucoBoard(CHARUCO_SQUARES, _CELLS_IN_A_SQUARE, _CELLS_IN_A_SQUARE - 2, markers)
