"""Line icons, drawn in the theme's colours and sharp on any screen."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QIcon, QPainter, QPixmap
from PyQt6.QtSvg import QSvgRenderer

from tabletop_ar.gui.common.theme import colours

_SIZES = (16, 20, 32, 40, 64)
_EYE = "M2 12c2.5-4.5 6-7 10-7s7.5 2.5 10 7c-2.5 4.5-6 7-10 7s-7.5-2.5-10-7z"


def _circle(x: float, y: float, radius: float) -> str:
    return f"M{x - radius} {y}a{radius} {radius} 0 1 0 {2 * radius} 0a{radius} {radius} 0 1 0 {-2 * radius} 0"


# SVG paths on a square of 24.
_PATHS = {
    "add": "M12 5v14M5 12h14",
    "blank": _EYE + "M4 21L20 3",
    "build": "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
    "camera": "M3 7h4l2-3h6l2 3h4v12H3z" + _circle(12, 12.5, 3.5),
    "close": "M6 6l12 12M18 6L6 18",
    "fit": "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
    "freeze": "M8 5v14M16 5v14",
    "ghost": "M5 21V10a7 7 0 0 1 14 0v11l-3.5-2.5L12 21l-3.5-2.5zM9.5 10v1.5M14.5 10v1.5",
    "history": "M3 12a9 9 0 1 0 3-6.7L3 8M3 3v5h5M12 7v5l3.5 2",
    "map": "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
    "open": "M3 5h6l2 3h10v11H3z",
    "play": "M7 4l13 8-13 8z",
    "redo": "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 0 0 0 11h3",
    "report": "M5 3h10l4 4v14H5zM9 12h6M9 16h6M9 8h3",
    "rings": _circle(12, 12, 9) + _circle(12, 12, 5) + _circle(12, 12, 0.8),
    "ruler": "M2.5 16.5L16.5 2.5l5 5-14 14zM7 12l2 2M10.5 8.5l2 2M14 5l2 2",
    "screen": "M3 4h18v12H3zM8 20h8M12 16v4",
    "sight": _EYE + _circle(12, 12, 3),
    "template": _circle(12, 12, 8) + "M12 1.5v6M12 16.5v6M1.5 12h6M16.5 12h6",
    "top-down": "M3 5h18v14H3zM3 12h18M9 5v14M15 5v14",
    "undo": "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
}


def icon(name: str, colour: str = "") -> QIcon:
    """The icon with this name, in the theme's text colour unless another is given."""
    drawing = QSvgRenderer(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="{_PATHS[name]}" fill="none" '
        f'stroke="{colour or colours().text}" stroke-width="1.7" stroke-linecap="round" '
        'stroke-linejoin="round"/></svg>'.encode()
    )
    drawn = QIcon()
    for size in _SIZES:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            drawing.render(painter)
        drawn.addPixmap(pixmap)
    return drawn
