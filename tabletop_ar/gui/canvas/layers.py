"""The canvas's two layers. Each is drawn on a thread of its own, so the window only ever copies images."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QImage, QPainter
from PyQt6.QtWidgets import QWidget

from tabletop_ar.game.views.view import View
from tabletop_ar.gui.canvas.painter import MarksPainter, picture_image
from tabletop_ar.gui.common.jobs import LatestJobRunner
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import Mark
from tabletop_ar.overlay.marks.compose import marks_for
from tabletop_ar.overlay.palette import Palette
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.overlay.render.ink import Text
from tabletop_ar.overlay.render.straightening import Pixels, straighten

_Drawn = tuple[QImage, Sequence[Text]]


@dataclass(frozen=True, eq=False)
class OverlayInput:
    """All that the overlay's marks are made from."""

    view: View
    focus: Focus
    palette: Palette
    over: tuple[Mark, ...]


class _Layer:
    """An image that is drawn in the background, and kept until the next is ready."""

    def __init__(self, canvas: QWidget) -> None:
        self._canvas = canvas
        self._jobs = LatestJobRunner(canvas)
        self._drawn: tuple[QImage, Projection] | None = None
        self._generation = 0
        self.texts: Sequence[Text] = ()
        """The lettering in the image."""

    @property
    def busy(self) -> bool:
        return self._jobs.busy

    def clear(self) -> None:
        """Drop the image, and any that is still being drawn: it may be another side's."""
        self._drawn, self.texts = None, ()
        self._generation += 1

    def _draw(self, job: Callable[[], _Drawn], projection: Projection) -> None:
        generation = self._generation

        def keep(drawn: _Drawn) -> None:
            if generation == self._generation:
                self._drawn, self.texts = (drawn[0], projection), drawn[1]
                self._canvas.update()

        self._jobs.ask(job, keep)


class PictureLayer(_Layer):
    """The camera's picture, scaled or straightened to fit the canvas."""

    def draw(self, pixels: Pixels, projection: Projection) -> None:
        density = self._canvas.devicePixelRatioF()
        size = (projection.box[2] * density, projection.box[3] * density)

        def job() -> _Drawn:
            if projection.kind == "straightened" and projection.registration:
                return picture_image(straighten(pixels, projection.registration, projection.table), size), ()
            return picture_image(pixels, size), ()

        self._draw(job, projection)

    def paint(self, painter: QPainter, projection: Projection) -> None:
        if self._drawn:
            image, box = self._drawn[0], QRectF(*projection.box)
            density = self._canvas.devicePixelRatioF()
            if (box.size() * density).toSize() == image.size():
                # A plain copy is ten times as quick, and under a pixel from the exact place.
                image.setDevicePixelRatio(density)
                painter.drawImage(box.topLeft().toPoint(), image)
            else:
                painter.drawImage(box, image)


class MarksLayer(_Layer):
    """The overlay's marks, on a transparent image."""

    def __init__(self, canvas: QWidget) -> None:
        super().__init__(canvas)
        self._composed: tuple[OverlayInput, list[Mark]] | None = None
        self._painter = MarksPainter()

    def draw(self, overlay_input: OverlayInput, projection: Projection, scale: float) -> None:
        size, density = (self._canvas.width(), self._canvas.height()), self._canvas.devicePixelRatioF()

        def job() -> _Drawn:
            if self._composed is None or self._composed[0] is not overlay_input:
                marks = marks_for(overlay_input.view, overlay_input.focus, overlay_input.palette)
                self._composed = (overlay_input, [*marks, *overlay_input.over])
            return self._painter.image(self._composed[1], projection, size, scale, density)

        self._draw(job, projection)

    def paint(self, painter: QPainter, projection: Projection) -> None:
        """Copy the image to the canvas. While zooming, it is stretched into place until the next is ready."""
        if self._drawn:
            image, then = self._drawn
            factor = projection.scale / then.scale
            x, y = (new - old * factor for new, old in zip(projection.offset, then.offset, strict=True))
            size = image.deviceIndependentSize() * factor
            painter.drawImage(QRectF(x, y, size.width(), size.height()), image)
