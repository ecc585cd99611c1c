"""The referee's window, for building a game and for playing it."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QByteArray, QEvent, QPoint, Qt, QTimer
from PyQt6.QtGui import QCloseEvent
from PyQt6.QtWidgets import QDialog, QMainWindow

from tabletop_ar.game.record.recorder import WriteFailed
from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.canvas.tool import Pointer
from tabletop_ar.gui.common.messages import show_problem
from tabletop_ar.gui.common.settings import Settings
from tabletop_ar.gui.common.widgets import button, size_within_screen
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.referee.action_prompter import ActionPrompter
from tabletop_ar.gui.referee.commands import MenuCommands, WindowContext
from tabletop_ar.gui.referee.dialogs.key_sheet import show_key_sheet
from tabletop_ar.gui.referee.menus.camera_menu import CameraMenu
from tabletop_ar.gui.referee.menus.game_menu import GameMenu
from tabletop_ar.gui.referee.menus.play_menus import PlayMenus
from tabletop_ar.gui.referee.menus.score_menu import ScoreMenu
from tabletop_ar.gui.referee.menus.sides_menu import SidesMenu
from tabletop_ar.gui.referee.menus.toolbar import Toolbar
from tabletop_ar.gui.referee.menus.view_menus import ViewMenus
from tabletop_ar.gui.referee.panels.aids_bar import AidsBar
from tabletop_ar.gui.referee.panels.banners import Banner, Toast
from tabletop_ar.gui.referee.panels.side_panel import SidePanel
from tabletop_ar.gui.referee.panels.status_line import StatusLine
from tabletop_ar.gui.referee.panels.unit_bar import UnitBar
from tabletop_ar.gui.referee.scene import Scene
from tabletop_ar.gui.referee.workspace import Workspace
from tabletop_ar.gui.setup.camera_report import save_camera_report
from tabletop_ar.live.awake import StayAwake
from tabletop_ar.live.opening import Opening
from tabletop_ar.overlay.picking import formation_at, unit_at
from tabletop_ar.presenters import alerts
from tabletop_ar.presenters.players import INVITE
from tabletop_ar.presenters.whole_game import RECORD_RESULT
from tabletop_ar.problems import Problem
from tabletop_ar.rules.outcomes import Choice, Outcome

USUAL_SIZE = (1340, 740)
# A write can fail on the camera's thread, which signals nothing.
_CHECK_MS = 250


class RefereeWindow(QMainWindow):
    """Puts the table, panels and menus together, and passes signals among them."""

    def __init__(self, opening: Opening, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        client = self.client = GameClient(opening.host, settings.length_unit)
        client.setParent(self)
        client.scenario_path = opening.scenario_path
        canvas = self.canvas = TableCanvas()
        self.scene, self.prompter, self.commands = (
            Scene(client, canvas),
            ActionPrompter(client, canvas),
            MenuCommands(self),
        )
        self.banner, self.aids, self.toast = Banner(), AidsBar(self.scene, settings, canvas), Toast()
        self._damage = alerts.damaged_record(client.host.history)
        self.panel = SidePanel(client, self.scene, self.prompter)
        self.context = WindowContext(
            self, settings, client, canvas, self.scene, self.prompter, self.commands, self.toast.say
        )
        orders = button("Actions…", role="chip")
        self.unit_bar = UnitBar(client, self.prompter, orders)
        self.workspace = Workspace(self.context, (self.aids, self.unit_bar), self.banner, self.panel)
        self.toolbar, self.status = Toolbar(self.context), StatusLine(client, self.toast)
        self.setCentralWidget(self.workspace)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self._add_menus()
        orders.setMenu(self.play_menus.orders)
        self._connect()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        size_within_screen(self, *USUAL_SIZE)
        self.restoreGeometry(settings.get("geometry", QByteArray()))
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowFullScreen)
        bare = not client.view.board.units and not client.view.casualties
        self.workspace.set_building(bare or (opening.resumed and client.position.being_built))
        self._refresh()
        canvas.setFocus()
        self._awake = StayAwake(screen=True)
        client.host.cameras.resuming = opening.resumed
        if opening.demo:
            client.await_cameras(client.host.cameras.play_demo())
        else:
            sources = (opening.source, *opening.more_sources)
            client.await_cameras(client.host.cameras.start(sources, opening.lens))
        if client.host.cameras.filming:
            self.toast.say("Video was on in this game, and goes on with the camera.")

    @property
    def settled(self) -> bool:
        """Whether every command given so far has been carried out and drawn."""
        workers = (self.client, self.scene, self.panel.sightings, self.panel.forces)
        return self.canvas.settled and not any(each.busy for each in workers)

    def switch_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def remember_layout(self) -> None:
        if not self.isFullScreen():
            self.settings.put("geometry", self.saveGeometry())
        self.settings.save()

    def changeEvent(self, event: QEvent | None) -> None:
        if event and event.type() == QEvent.Type.WindowStateChange:
            large_type = self.isFullScreen()
            for bar in (self.menuBar(), self.toolbar):
                if bar:
                    bar.setVisible(not large_type)
            self.workspace.set_large_type(large_type)
            self.toast.setStyleSheet(self.panel.styleSheet())
            self.panel.sightings.fit_columns()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent | None) -> None:
        self.remember_layout()
        for companion in (*self.context.companions, *self.findChildren(QDialog)):
            companion.close()
        self._awake.close()
        self.client.close()
        self.sides_menu.players.stop()

    def _add_menus(self) -> None:
        context, workspace = self.context, self.workspace
        self.game_menu = GameMenu(
            context, lambda: workspace.set_building(not workspace.building), lambda: workspace.building
        )
        self.play_menus = PlayMenus(context, self.panel, self._find, workspace)
        self.score_menu = ScoreMenu(context)
        self.view_menus = ViewMenus(context, self.aids, self.switch_full_screen)
        self.sides_menu, self.camera_menu = SidesMenu(context), CameraMenu(context)
        help_menu, cameras = self.commands.menu("&Help"), self.client.host.cameras
        self.commands.add(help_menu, "Keys and signs", lambda: show_key_sheet(self), "F1")
        self.commands.add(
            help_menu, "Save a camera report…", lambda: save_camera_report(self, cameras.runners.values())
        )

    def _connect(self) -> None:
        client = self.client
        client.changed.connect(self._refresh)
        client.answered.connect(self._announce)
        client.failed.connect(self._show_problem)
        for signal in (client.focused, self.panel.sightings.listed, self.panel.tabs.currentChanged):
            signal.connect(self.commands.refresh)
        client.camera.reported.connect(self._check)
        self.scene.shown.connect(self._check)
        self.canvas.tool_changed.connect(self._show_tool)
        self.canvas.menu_wanted.connect(self._offer_orders)
        self.banner.chosen.connect(self._choose)
        self.panel.alerts.chosen.connect(self._choose)
        self.panel.alerts.pointed.connect(self._point_at)
        players = self.sides_menu.players
        for signal in (players.changed, client.changed):
            signal.connect(lambda: self.panel.show_player_cards(players.cards))
        self.panel.log.looked_back.connect(self.game_menu.look_back)
        timer = QTimer(self)
        timer.timeout.connect(self._check)
        timer.start(_CHECK_MS)

    def _refresh(self) -> None:
        self.setWindowTitle(f"{self.client.view.name} — tabletop-ar".replace("[*]", "[*][*]"))
        self.play_menus.follow_rules()
        self.toolbar.fill()
        self._check()

    def _check(self) -> None:
        client = self.client
        self.banner.show_alert(
            alerts.not_recording(client.host.failure, client.host.in_conflict)
            or self._damage
            or alerts.camera_banner(client.view, client.camera.snapshot, self.scene.frozen)
        )
        self.status.refresh()
        self.commands.refresh()
        if any(unit.state == "held" for unit in client.selected):
            self.unit_bar.refresh()

    def _show_tool(self) -> None:
        self.toast.set_hint(self.canvas.tool.hint if self.canvas.tool else "")
        self.commands.refresh()

    def _announce(self, outcome: Outcome) -> None:
        if outcome.text:
            self.toast.say(outcome.summary or outcome.text, refused=not outcome.accepted)

    def _show_problem(self, problem: Problem) -> None:
        if isinstance(problem, WriteFailed) and self.client.host.failure == str(problem):
            self.toast.say("That was not done, because it could not be recorded.", refused=True)
            self._check()
        else:
            show_problem(self, problem)

    def _choose(self, choice: Choice) -> None:
        if self.sides_menu.players.answer(choice):
            return
        own: dict[str, Callable[[], object]] = {
            alerts.RECORD_ELSEWHERE: self.game_menu.record_elsewhere,
            alerts.RECORD_BESIDE: self.game_menu.record_beside,
            alerts.OPEN_COPY: lambda: self.game_menu.wants_path.emit(Path(choice.arguments["path"])),
            alerts.ACCEPT_DAMAGE: self._accept_damage,
            alerts.CHOOSE_CAMERA: self.camera_menu.choose,
            alerts.DROP_CAMERA: self.camera_menu.drop_all,
            alerts.SET_UP_CAMERA: self.camera_menu.assist,
            alerts.FINISH_RESUMING: self.camera_menu.finish_resuming,
            RECORD_RESULT: self.prompter.ask_for_result,
            alerts.REPORT: self.game_menu.report,
            alerts.LOOK_BACK: self.game_menu.look_back,
            INVITE: self.sides_menu.invite,
            alerts.UNFREEZE: lambda: self.scene.freeze(False),
            alerts.PLACE_BY_CLICK: lambda: self.prompter.place(choice.arguments["unit"]),
        }
        own.get(choice.action, lambda: self.prompter.perform(choice.action, choice.arguments))()

    def _accept_damage(self) -> None:
        self._damage = None
        self._check()

    def _point_at(self, key: str) -> None:
        about = (each.units for each in self.client.view.notices if each.unit == key and each.units)
        self.client.select(next(about, [key]))
        for unit in self.client.selected[:1]:
            if unit.pose:
                self.canvas.bring_into_view(unit.pose.at)

    def _offer_orders(self, pointer: Pointer, where: QPoint) -> None:
        if self.canvas.tool is not self.view_menus.select:
            return
        unit = unit_at(self.scene.view, self.canvas.projection, pointer.screen)
        drawn = formation_at(
            self.scene.view, self.canvas.projection, pointer.screen, self.canvas.pixels_per_inch
        )
        keys = (
            drawn.ids
            if drawn and drawn.closed
            else [unit.id]
            if unit
            else self.canvas.labelled_at(pointer.screen)
        )
        if keys and (unit.id if unit else keys[0]) not in self.client.selection:
            self.client.select(keys)
        if self.client.selection:
            self.play_menus.orders.popup(where)

    def _find(self) -> None:
        self.toolbar.show()
        self.toolbar.finder.setFocus()
