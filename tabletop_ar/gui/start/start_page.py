"""What the window shows before there is a game."""

import contextlib
from collections.abc import Callable
from datetime import date, datetime
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QSize, Qt, pyqtSignal
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import (
    QFileDialog,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from tabletop_ar.folders import data_folder
from tabletop_ar.game.record.folder import LOG
from tabletop_ar.game.record.recent import Recent, recent
from tabletop_ar.gui.build.setting.new_game import ask_new_game
from tabletop_ar.gui.common.icons import icon
from tabletop_ar.gui.common.messages import plain_label, plain_tip
from tabletop_ar.gui.common.theme import colours
from tabletop_ar.gui.common.widgets import button, row
from tabletop_ar.gui.start.thumbnail import Thumbnail
from tabletop_ar.live.demo import SAMPLES
from tabletop_ar.live.opening import DEMO
from tabletop_ar.problems import Problem
from tabletop_ar.rules.registry import load_rules
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.table.lengths import LengthUnit

_SAMPLES_IN_A_ROW = 4
_PAGE_WIDTH = 980
_TAGLINE = "A referee's assistant. A phone or a webcam watches the table, and you see who spots whom."
_NO_GAMES = "Every game is recorded as you play it. You will find it here, to resume or replay."


class _Tile(QPushButton):
    """A button that holds other widgets."""

    def sizeHint(self) -> QSize:
        return layout.sizeHint() if (layout := self.layout()) else super().sizeHint()

    def minimumSizeHint(self) -> QSize:
        return layout.minimumSize() if (layout := self.layout()) else super().minimumSizeHint()


class StartPage(QScrollArea):
    """The ways to begin, the recent games and the samples."""

    new_game = pyqtSignal(object)
    """A `Scenario`."""
    open_path = pyqtSignal(object)
    """The `Path` of a scenario to start, or of a record to resume."""
    replay = pyqtSignal(object)
    demo = pyqtSignal(str)
    """The name of a sample, or of the demo."""

    def __init__(self, length_unit: LengthUnit = "in") -> None:
        super().__init__()
        self.length_unit = length_unit
        self._recent = QScrollArea()
        self._recent.setWidgetResizable(True)
        self._recent.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        title = plain_label("tabletop-ar", wrap=False)
        title.setStyleSheet("font-size: 28pt; font-weight: 700;")

        page = QWidget()
        page.setMaximumWidth(_PAGE_WIDTH)
        layout = QVBoxLayout(page)
        layout.setContentsMargins(24, 0, 24, 0)
        layout.addStretch(2)
        layout.addWidget(title)
        layout.addWidget(plain_label(_TAGLINE, "muted"))
        layout.addSpacing(22)
        middle = QHBoxLayout()
        middle.setSpacing(28)
        middle.addLayout(self._beginnings(), 1)
        middle.addLayout(_headed("Recent", self._recent), 2)
        layout.addLayout(middle)
        layout.addSpacing(22)
        layout.addWidget(plain_label("Samples: no camera needed", "heading"))
        samples = QGridLayout()
        paths = sorted(path for path in SAMPLES.glob("*.toml") if "." not in path.stem)
        for index, path in enumerate(paths):
            samples.addWidget(self._sample(path), *divmod(index, _SAMPLES_IN_A_ROW))
        samples.setSpacing(10)
        layout.addLayout(samples)
        layout.addStretch(3)
        QHBoxLayout(centred := QWidget()).addWidget(page)
        self.setWidgetResizable(True)
        self.setWidget(centred)

    def ask_new_game(self) -> None:
        if scenario := ask_new_game(self, self.length_unit):
            self.new_game.emit(scenario)

    def showEvent(self, event: QShowEvent | None) -> None:
        super().showEvent(event)
        games: list[Recent] = []
        with contextlib.suppress(Problem, OSError):  # starting a game will say what is wrong with the folder
            games = recent()
        listing = QWidget()
        layout = QVBoxLayout(listing)
        layout.setContentsMargins(0, 0, 0, 0)
        for game in games:
            layout.addWidget(self._recent_row(game))
        if not games:
            layout.addWidget(plain_label(_NO_GAMES, "muted"))
        layout.addStretch()
        self._recent.setWidget(listing)

    def _beginnings(self) -> QVBoxLayout:
        choices: tuple[tuple[str, str, Callable[[], object]], ...] = (
            ("New game", "add", self.ask_new_game),
            ("Open a scenario…", "open", self._ask_scenario),
            ("Resume a game…", "play", partial(self._ask_record, "Resume a game", self.open_path.emit)),
            ("Replay a game…", "history", partial(self._ask_record, "Replay a game", self.replay.emit)),
            ("Watch the demo", "screen", partial(self.demo.emit, DEMO)),
            ("Plan the camera…", "camera", self._plan),
        )
        buttons = []
        for index, (text, picture, chosen) in enumerate(choices):
            made = button(text, chosen, role="" if index else "primary")
            made.setText(f"  {text}")
            made.setIcon(icon(picture, "" if index else colours().on_accent))
            made.setIconSize(QSize(20, 20))
            made.setStyleSheet("text-align: left; padding: 7px 14px;")
            buttons.append(made)
        return _headed("Start", *buttons)

    def _recent_row(self, game: Recent) -> QFrame:
        card = QFrame()
        card.setProperty("role", "card")
        card.setToolTip(plain_tip(str(game.path)))
        name = plain_label(game.name, "heading", wrap=False)
        name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        when = plain_label(_when(game.changed) if game.recorded else "Scenario", "muted", wrap=False)
        replay = (
            [button("Replay", partial(self.replay.emit, game.path), role="chip")] if game.recorded else []
        )
        start = button(
            "Resume" if game.recorded else "Start", partial(self.open_path.emit, game.path), role="chip"
        )
        layout = row(name, when, *replay, start)
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 8, 8, 8)
        card.setLayout(layout)
        return card

    def _sample(self, path: Path) -> QPushButton:
        scenario, tile = read_scenario(path), _Tile()
        tile.setObjectName(scenario.name)
        tile.setAccessibleName(scenario.name)
        tile.setCursor(Qt.CursorShape.PointingHandCursor)
        tile.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        tile.clicked.connect(lambda: self.demo.emit(path.stem))
        layout = QVBoxLayout(tile)
        layout.setSpacing(3)
        layout.addWidget(Thumbnail(scenario))
        layout.addSpacing(3)
        layout.addWidget(plain_label(scenario.name, "heading", wrap=False))
        rules = load_rules(scenario.rules, {}, scenario.rules_text).systems[-1].title
        about = "The demo, with a recorded picture" if path.stem == DEMO else rules
        layout.addWidget(plain_label(about, "muted", wrap=False))
        return tile

    def _plan(self) -> None:
        from tabletop_ar.gui.setup.plan_dialog import PlanDialog

        PlanDialog(length_unit=self.length_unit, parent=self).open()

    def _ask_scenario(self) -> None:
        name, _ = QFileDialog.getOpenFileName(
            self, "Open a scenario", "", "Scenarios (*.toml);;All files (*)"
        )
        if name:
            self.open_path.emit(Path(name))

    def _ask_record(self, title: str, chosen: Callable[[Path], object]) -> None:
        name, _ = QFileDialog.getOpenFileName(
            self, title, str(data_folder("games")), f"Recorded games ({LOG})"
        )
        if name:
            chosen(Path(name).parent)


def _headed(heading: str, *widgets: QWidget) -> QVBoxLayout:
    layout = QVBoxLayout()
    layout.setSpacing(6)
    layout.addWidget(plain_label(heading, "heading"))
    for widget in widgets:
        layout.addWidget(widget, 1)
    return layout


def _when(moment: datetime) -> str:
    days = (date.today() - moment.date()).days
    return (
        f"{('Today', 'Yesterday')[days]} {moment:%H:%M}" if days in (0, 1) else f"{moment.day} {moment:%b %Y}"
    )
