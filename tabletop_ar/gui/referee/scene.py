"""What the referee's canvas shows: the game, or a position being tried, and the aids that are on."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from tabletop_ar.game.actions.moves import suppose
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.views.view import View
from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.common.jobs import LatestJobRunner
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.live.host.subscriptions import ready_view
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import Label, Mark
from tabletop_ar.overlay.marks.likely import likely_marks
from tabletop_ar.overlay.marks.visibility import seen_from
from tabletop_ar.overlay.palette import BLACK, WHITE, faded
from tabletop_ar.presenters.alerts import likely_places
from tabletop_ar.table.pose import Pose
from tabletop_ar.vision.tracking.reports import PieceObservation


@dataclass(frozen=True)
class VisibilityQuery:
    """The question "what can be seen from here?", which the canvas answers by shading."""

    side: str | None
    """With None, the selected units are the observers."""
    target_type: str
    statuses: frozenset[str] = frozenset()


class Scene(QObject):
    """Decides what the referee's canvas draws, from the game, the selection, the camera and the aids."""

    shown = pyqtSignal()
    """There is a new `view`, or an aid was switched."""

    def __init__(self, client: GameClient, canvas: TableCanvas) -> None:
        super().__init__(canvas)
        self.view = client.view
        self.options = Focus()
        """The switches: names, trails, rings and the like."""
        self.visibility_query: VisibilityQuery | None = None
        self.trial: Mapping[str, Pose] = {}
        self._client, self._canvas = client, canvas
        self._ghost: tuple[str, Pose] | None = None
        self._frozen: tuple[Position, View] | None = None
        self._shading: tuple[Mark, ...] = ()
        self._selection = client.selection
        self._from_camera: tuple[frozenset[str] | None, tuple[Mark, ...]] = (None, ())
        self._likely: tuple[PieceObservation, ...] = ()
        self._jobs = LatestJobRunner(self)
        client.changed.connect(self._recompute)
        client.focused.connect(self._refocus)
        client.answered.connect(lambda _: self.freeze(False))
        client.camera.pictured.connect(self._show_picture)
        client.camera.reported.connect(self._follow_camera)
        canvas.mode_changed.connect(self._show_picture)
        clock = QTimer(self)
        clock.timeout.connect(self._age)
        clock.timeout.connect(self._ask_for_picture)
        clock.start(1000)
        self._ask_for_picture()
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

    def set_visibility_query(self, visibility_query: VisibilityQuery | None) -> None:
        """Shade the ground that answers this question, or with None stop."""
        self.visibility_query = visibility_query
        self._recompute()

    def try_out(self, poses: Mapping[str, Pose], ghost: bool = False) -> None:
        """Show how things would stand with units at these poses. Nothing is recorded; none ends the trial."""
        units = self._client.view.board.by_id
        real = [(key, pose) for key in poses if key in units and (pose := units[key].pose)]
        self.trial, self._ghost = dict(poses), real[0] if ghost and real else None
        self._recompute()

    def freeze(self, frozen: bool) -> None:
        """Hold the picture still, and the marks with it so that they stay lined up, or go live again."""
        if frozen != self.frozen:
            self._client.camera.frozen = frozen
            self._frozen = (self._client.position, self._client.view) if frozen else None
            self._recompute()

    def _recompute(self) -> None:
        position, view = self._frozen or (self._client.position, self._client.view)
        trial, visibility_query, selection = self.trial, self.visibility_query, self._client.selection
        if not trial and not visibility_query:
            self._show(view, ())
            return

        def job() -> tuple[View, tuple[Mark, ...]]:
            supposed = position
            for key in trial.keys() & view.board.by_id.keys():
                supposed = suppose(supposed, key, trial[key])
            seen = ready_view(supposed, view.length_unit) if trial else view
            if visibility_query is None:
                return seen, ()
            eyes = [
                u
                for u in seen.board.standing
                if (u.side == visibility_query.side if visibility_query.side else u.id in selection)
            ]
            return seen, (seen_from(seen, eyes, visibility_query.target_type, visibility_query.statuses),)

        def show(result: tuple[View, tuple[Mark, ...]]) -> None:
            if (bool(trial), visibility_query) == (bool(self.trial), self.visibility_query):
                self._show(*result)

        self._jobs.ask(job, show)

    def _show(self, view: View, shading: tuple[Mark, ...]) -> None:
        self.view, self._shading = view, shading
        self._draw()
        self.shown.emit()

    def _refocus(self) -> None:
        former, self._selection = self._selection, self._client.selection
        if self.visibility_query and self.visibility_query.side is None and former != self._selection:
            self._recompute()
        self._draw()

    def _age(self) -> None:
        if self.view.held_since and not self.frozen:
            self._draw()

    def _draw(self) -> None:
        client, (back, unknown_tags) = self._client, self._from_camera
        selected, hovered = client.selection, client.hover
        if client.pair and set(client.pair) == set(selected):
            selected, hovered = (
                client.pair[:1],
                client.pair[1],
            )  # two fans of lines would bury the one asked about
        focus = replace(
            self.options,
            selected=selected,
            hovered=hovered,
            pair=client.pair,
            ghost=self._ghost,
            back_in_place=back,
            now=time.time(),
            under=self._shading,
        )
        likely = likely_marks(self.view.board, likely_places(self.view, client.camera.snapshot))
        self._canvas.show_view(self.view, focus, (*unknown_tags, *likely))

    def _show_picture(self) -> None:
        camera, canvas = self._client.camera, self._canvas
        canvas.show_picture(camera.picture.pixels if camera.picture else None, camera.registration)
        self._ask_for_picture()

    def _ask_for_picture(self) -> None:
        canvas = self._canvas
        width = canvas.projection.box[2] * canvas.devicePixelRatioF() if canvas.shows_picture else 0
        self._client.camera.ask_for(canvas.mode == "top-down", width)

    def _follow_camera(self) -> None:
        snapshot = self._client.camera.snapshot
        back = snapshot.back_in_place if snapshot and snapshot.resuming else None
        unknown_tags = tuple(
            Label(
                (round(x, 1), round(y, 1), 0.0), f"Unknown tag {tag.tag}", BLACK, faded(WHITE, 0.85), 30, 0.6
            )
            for tag in (snapshot.unknown_tags if snapshot else ())
            for x, y in [tag.at]
        )
        likely = snapshot.likely if snapshot else ()
        if (back, unknown_tags) != self._from_camera or likely != self._likely:
            self._from_camera, self._likely = (back, unknown_tags), likely
            self._draw()
