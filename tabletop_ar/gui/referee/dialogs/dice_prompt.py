"""The dialog that asks for dice: the players' own, typed in, or the program's."""

from collections.abc import Sequence

from PyQt6.QtCore import QEvent, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QDialog, QLayout, QLineEdit, QVBoxLayout, QWidget

from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.theme import set_role
from tabletop_ar.gui.common.widgets import DIALOG_WIDTH, PreviewCard, button, row
from tabletop_ar.presenters.forms import forecast, read_faces
from tabletop_ar.problems import Problem
from tabletop_ar.rules.dice import DiceWanted
from tabletop_ar.rules.outcomes import Outcome

_ROLL = "Roll for me"


class _Faces(QLineEdit):
    """The box for the faces. It leaves the full stop alone, since that key blanks the screen."""

    def event(self, event: QEvent | None) -> bool:
        full_stop = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Period
        if event and full_stop and event.type() == QEvent.Type.ShortcutOverride:
            return False
        return super().event(event)


class DicePrompt(QDialog):
    """Asks for one throw of the dice, and shows the chance."""

    thrown = pyqtSignal(list)
    """The faces, or none for the program to roll these and any more."""

    def __init__(
        self, parent: QWidget, title: str, wanted: DiceWanted, preview: Outcome, earlier: Sequence[int]
    ) -> None:
        super().__init__(parent.window())
        self._wanted = wanted
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.forecast = PreviewCard()
        if preview.chance is not None:
            self.forecast.tell(*forecast(preview))
        self.faces = _Faces()
        self.faces.setPlaceholderText("Type the faces rolled at the table, or just press Enter")
        self.mistake = plain_label(f"So far: {', '.join(map(str, earlier))}" if earlier else "", "muted")
        self._go = button(_ROLL, self._throw, "primary")
        self._go.setDefault(True)
        self.faces.textChanged.connect(lambda text: self._go.setText("Use these" if text.strip() else _ROLL))
        column = QVBoxLayout(self)
        column.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        column.setContentsMargins(18, 16, 18, 16)
        column.setSpacing(10)
        heading = plain_label(f"Roll {wanted}", "title")
        for widget in (heading, self.forecast, self.faces, self.mistake):
            column.addWidget(widget)
        for widget in (heading, self.faces, self.mistake):
            widget.setFixedWidth(DIALOG_WIDTH)
        column.addLayout(row(None, button("Cancel", self.reject), self._go))
        self.faces.setFocus()

    def _throw(self) -> None:
        try:
            faces = read_faces(self.faces.text(), self._wanted) if self.faces.text().strip() else []
        except Problem as problem:
            self.mistake.setText(str(problem))
            set_role(self.mistake, "danger")
            return
        self.accept()
        self.thrown.emit(faces)
