"""The camera's picture for the public screen, straightened and cut to the table."""

import time
from collections.abc import Callable

from tabletop_ar.overlay.projection import BORDER
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Pixels

PictureSource = Callable[[], tuple[Pixels, Registration] | None]
"""Gives the newest picture with its registration, if there is one. It is called on any thread."""

_FRESH_SECONDS = 0.2
_WIDEST = 1600
_QUALITY = 75


class PublicPicture:
    """The table's picture as JPEG, encoded at most five times a second however many screens ask."""

    def __init__(self) -> None:
        self.source: PictureSource | None = None
        """None until the referee shares the picture."""
        self._jpeg, self._made_at = b"", -_FRESH_SECONDS

    @property
    def registration(self) -> Registration | None:
        """The camera's, while there is a picture to show."""
        shown = self._newest()
        return shown[1] if shown else None

    def jpeg(self, table: Point) -> bytes | None:
        """The table and nothing beside it, since hidden units' models may be waiting there."""
        import cv2

        from tabletop_ar.overlay.render.straightening import straighten

        if (shown := self._newest()) is None:
            return None
        if time.monotonic() - self._made_at >= _FRESH_SECONDS:
            flat = straighten(*shown, table)
            across, down = (
                round(pixels * BORDER / (inches + 2 * BORDER))
                for pixels, inches in zip(flat.shape[1::-1], table, strict=True)
            )
            cut = flat[down : flat.shape[0] - down, across : flat.shape[1] - across]
            share = min(_WIDEST / max(cut.shape), 1.0)
            small = cv2.resize(cut, None, fx=share, fy=share, interpolation=cv2.INTER_AREA)
            self._jpeg = cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, _QUALITY))[1].tobytes()
            self._made_at = time.monotonic()
        return self._jpeg

    def _newest(self) -> tuple[Pixels, Registration] | None:
        source = self.source
        return source() if source else None
