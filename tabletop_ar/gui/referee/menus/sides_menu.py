"""The Sides menu: what the players may see, and keeping the referee's screen from them."""

from functools import partial

from PyQt6 import sip
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QApplication, QMenu, QToolTip, QWidget

from tabletop_ar.game.state.sections import PRE_MEASURING
from tabletop_ar.gui.common.messages import plain_caption
from tabletop_ar.gui.referee.commands import WindowContext
from tabletop_ar.gui.referee.players.invite_dialog import InviteDialog
from tabletop_ar.gui.referee.players.player_link import PlayerLink
from tabletop_ar.gui.referee.privacy_screen import PrivacyScreen
from tabletop_ar.gui.side_window import SideWindow


class SidesMenu:
    """Invites players, opens the sides' windows, switches pre-measuring, and blanks the referee's screen."""

    def __init__(self, context: WindowContext) -> None:
        self._context, self._client = context, context.client
        self.windows: dict[str, QWidget] = {}
        menu, client = context.commands.menu("&Sides"), context.client
        self.players = PlayerLink(context)
        context.commands.add(
            menu, "Invite players…", self.invite, tip="Each side's map on its players' phones"
        )
        self._list = QMenu("Open a side's window", context.window)
        self._list.aboutToShow.connect(self._list_sides)
        menu.addMenu(self._list)
        # The referee's habit applies to a game that has not yet recorded a choice.
        if client.position.get(*PRE_MEASURING) is None and not context.settings.get("pre_measuring", True):
            client.act("pre-measuring", {"allowed": False})
        context.commands.add(
            menu,
            "Allow them to pre-measure",
            self._switch_measuring,
            on=lambda: client.position.pre_measuring,
        )
        menu.addSeparator()
        blank = context.commands.add(menu, "Blank my screen", self.blank, ".", "F12", picture="blank")
        blank.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
        blank.setIconText("Blank")
        self.cover = PrivacyScreen(context.window, blank)

    def invite(self) -> None:
        """Start serving the players' phones, and show the codes and the seats."""
        window = self._context.window
        shown = (dialog for dialog in window.findChildren(InviteDialog) if dialog.isVisible())
        dialog = next(shown, None) or InviteDialog(window, self._client, self.players)
        dialog.show()
        dialog.activateWindow()

    def open_window(self, side: str) -> None:
        if side not in self.windows or sip.isdeleted(self.windows[side]):
            self.windows[side] = SideWindow(self._client, side)
            self._context.open_beside(self.windows[side])
        self.windows[side].raise_()

    def blank(self) -> None:
        """Hide all that the referee has on the screen. The sides' windows stay."""
        while popup := QApplication.activePopupWidget():
            popup.close()
        QToolTip.hideText()
        players = list(self.windows.values())
        shown = (
            window
            for window in QApplication.topLevelWidgets()
            if window.isVisible() and not window.inherits("QTipLabel")
        )
        self.cover.cover([w for w in shown if w is not self._context.window and w not in players])

    def _list_sides(self) -> None:
        self._context.commands.clear(self._list)
        for side in self._client.view.board.sides:
            self._context.commands.add(
                self._list, plain_caption(side.name), partial(self.open_window, side.name)
            )

    def _switch_measuring(self) -> None:
        allowed = not self._client.position.pre_measuring
        self._client.act("pre-measuring", {"allowed": allowed})
        self._context.settings.put("pre_measuring", allowed)
