"""What the referee's canvas shows: the game, or a position being tried, and the aids that are on."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from tabletop_ar.game.actions.moves import suppose
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.views.view import View
from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.common.jobs import Newest
from tabletop_ar.gui.desk import Desk, ready_view
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.marks.model import Label, Mark
from tabletop_ar.overlay.marks.visibility import seen_from
from tabletop_ar.overlay.palette import BLACK, WHITE, faded
from tabletop_ar.table.pose import Pose


@dataclass(frozen=True)
class Viewpoint:
    """The question "what can be seen from here?"."""

    side: str | None
    """With None, the selected units are the observers."""
    target_type: str
    statuses: frozenset[str] = frozenset()


class Scene(QObject):
    shown = pyqtSignal()
    """There is a new `view`, or an aid was switched."""

    def __init__(self, desk: Desk, canvas: TableCanvas) -> None:
        super().__init__(canvas)
        self.view = desk.view
        self.options = Focus()
        """The switches: names, trails, rings and the like."""
        self.lookout: Viewpoint | None = None
        self.trial: Mapping[str, Pose] = {}
        self._desk, self._canvas = desk, canvas
        self._ghost: tuple[str, Pose] | None = None
        self._frozen: tuple[Position, View] | None = None
        self._shading: tuple[Mark, ...] = ()
        self._selection = desk.selection
        self._from_camera: tuple[frozenset[str] | None, tuple[Mark, ...]] = (None, ())
        self._jobs = Newest(self)
        desk.changed.connect(self._work_out)
        desk.focused.connect(self._refocus)
        desk.answered.connect(lambda _: self.freeze(False))
        desk.camera.pictured.connect(self._show_picture)
        desk.camera.reported.connect(self._heed_camera)
        canvas.mode_changed.connect(self._show_picture)
        clock = QTimer(self)
        clock.timeout.connect(self._age)
        clock.start(1000)
        self._draw()

    @property
    def busy(self) -> bool:
        return self._jobs.busy

    @property
    def frozen(self) -> bool:
        return self._frozen is not None

    def set_options(self, options: Focus) -> None:
        self.options = options
        self._draw()
        self.shown.emit()

    def set_lookout(self, lookout: Viewpoint | None) -> None:
        self.lookout = lookout
        self._work_out()

    def try_out(self, poses: Mapping[str, Pose], ghost: bool = False) -> None:
        """Show how things would stand. Nothing is recorded; no poses ends the trial."""
        units = self._desk.view.board.by_id
        real = [(key, pose) for key in poses if key in units and (pose := units[key].pose)]
        self.trial, self._ghost = dict(poses), real[0] if ghost and real else None
        self._work_out()

    def freeze(self, frozen: bool) -> None:
        """The marks stop with the picture, so that they stay in register."""
        if frozen != self.frozen:
            self._desk.camera.frozen = frozen
            self._frozen = (self._desk.position, self._desk.view) if frozen else None
            self._work_out()

    def _work_out(self) -> None:
        position, view = self._frozen or (self._desk.position, self._desk.view)
        trial, lookout, selection = self.trial, self.lookout, self._desk.selection
        if not trial and not lookout:
            self._show(view, ())
            return

        def job() -> tuple[View, tuple[Mark, ...]]:
            supposed = position
            for key in trial.keys() & view.board.by_id.keys():
                supposed = suppose(supposed, key, trial[key])
            seen = ready_view(supposed, view.length_unit) if trial else view
            if lookout is None:
                return seen, ()
            eyes = [
                u
                for u in seen.board.standing
                if (u.side == lookout.side if lookout.side else u.id in selection)
            ]
            return seen, (seen_from(seen, eyes, lookout.target_type, lookout.statuses),)

        def show(result: tuple[View, tuple[Mark, ...]]) -> None:
            if (bool(trial), lookout) == (bool(self.trial), self.lookout):
                self._show(*result)

        self._jobs.ask(job, show)

    def _show(self, view: View, shading: tuple[Mark, ...]) -> None:
        self.view, self._shading = view, shading
        self._draw()
        self.shown.emit()

    def _refocus(self) -> None:
        former, self._selection = self._selection, self._desk.selection
        if self.lookout and self.lookout.side is None and former != self._selection:
            self._work_out()
        self._draw()

    def _age(self) -> None:
        if self.view.held_since and not self.frozen:
            self._draw()

    def _draw(self) -> None:
        desk, (back, unknown_tags) = self._desk, self._from_camera
        selected, hovered = desk.selection, desk.hover
        if desk.pair and set(desk.pair) == set(selected):
            selected, hovered = (
                desk.pair[:1],
                desk.pair[1],
            )  # two fans of lines would bury the one asked about
        focus = replace(
            self.options,
            selected=selected,
            hovered=hovered,
            pair=desk.pair,
            ghost=self._ghost,
            back_in_place=back,
            now=time.time(),
            under=self._shading,
        )
        self._canvas.show_view(self.view, focus, unknown_tags)

    def _show_picture(self) -> None:
        camera, canvas = self._desk.camera, self._canvas
        canvas.show_picture(camera.picture.pixels if camera.picture else None, camera.registration)
        if camera.runner and camera.picture and camera.picture.size[0] > 1920:
            # Only 4K is worth decoding small, and then only until it is zoomed into.
            shown = canvas.projection.box[2] * canvas.devicePixelRatioF()
            camera.runner.view_width = 1920 if shown <= 1920 or not canvas.shows_picture else None

    def _heed_camera(self) -> None:
        snapshot = self._desk.camera.snapshot
        back = snapshot.back_in_place if snapshot and snapshot.resuming else None
        unknown_tags = tuple(
            Label(
                (round(x, 1), round(y, 1), 0.0), f"Unknown tag {tag.tag}", BLACK, faded(WHITE, 0.85), 30, 0.6
            )
            for tag in (snapshot.unknown_tags if snapshot else ())
            for x, y in [tag.at]
        )
        if (back, unknown_tags) != self._from_camera:
            self._from_camera = (back, unknown_tags)
            self._draw()
