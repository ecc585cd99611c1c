"""The card that questions an unlikely length, such as a base of 25 in."""

from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QFrame

from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.widgets import button, row
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.scenario.doubts import Doubt, doubts_in, word_doubts

_MOST_LINES = 3


class DoubtsCard(QFrame):
    """Stays until the length is changed, or the user says that it is right."""

    def __init__(self, client: GameClient) -> None:
        super().__init__()
        self._client = client
        self._shown: list[Doubt] = []
        self._accepted: set[tuple[str, tuple[float, ...]]] = set()
        self.setProperty("role", "warning-card")
        self.text = plain_label()
        layout = row(self.text, button("It is right", self._accept, "chip"))
        layout.setStretch(0, 1)
        layout.setContentsMargins(10, 6, 6, 6)
        self.setLayout(layout)
        client.changed.connect(self._refresh)
        self.hide()
        QTimer.singleShot(0, self._refresh)  # once it has a parent, or it would open as a window

    def _refresh(self) -> None:
        doubts = doubts_in(self._client.position.scenario)
        self._shown = [doubt for doubt in doubts if _value(doubt) not in self._accepted]
        self.text.setText("\n".join(word_doubts(self._shown)[:_MOST_LINES]))
        self.setHidden(not self._shown)

    def _accept(self) -> None:
        self._accepted.update(list(dict.fromkeys(map(_value, self._shown)))[:_MOST_LINES])
        self._refresh()


def _value(doubt: Doubt) -> tuple[str, tuple[float, ...]]:
    return doubt.address[2], doubt.numbers
