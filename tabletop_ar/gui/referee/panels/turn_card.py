"""The turn, the phase, and the button that moves them on."""

from collections.abc import Callable

from PyQt6.QtWidgets import QFrame, QVBoxLayout, QWidget

from tabletop_ar.game.views.view import View
from tabletop_ar.gui.common.messages import plain_caption, plain_label, plain_tip
from tabletop_ar.gui.common.theme import set_role
from tabletop_ar.gui.common.widgets import allow_shrinking, button, clear_layout, row


class TurnCard(QWidget):
    """Shows the turn and the phase, with a bar of the turn's phases and the button for the next."""

    def __init__(self, advance: Callable[[], object]) -> None:
        super().__init__()
        self.turn, self.phase = plain_label(role="muted", wrap=False), plain_label(role="title", wrap=False)
        self.next = button("", advance, "primary")
        self.next.setToolTip("Next phase (Space)")
        self._phases: tuple[str, ...] = ()
        self._steps: list[QFrame] = []
        self._track = row(spacing=3)
        words = QVBoxLayout()
        words.setSpacing(0)
        for label in (self.turn, self.phase):
            allow_shrinking(label)
            words.addWidget(label)
        top = row()
        top.addLayout(words, 1)
        top.addWidget(self.next)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 2)
        column.addLayout(top)
        column.addLayout(self._track)

    def show_view(self, view: View) -> None:
        phases = view.rules.base.phases
        if phases != self._phases:
            clear_layout(self._track)
            self._phases, self._steps = phases, [QFrame() for _ in phases]
            for step, name in zip(self._steps, phases, strict=True):
                step.setFixedHeight(5)
                step.setToolTip(plain_tip(name))
                self._track.addWidget(step)
        now = phases.index(view.phase) if view.phase in phases else 0
        for index, step in enumerate(self._steps):
            set_role(step, "step-now" if index == now else "step-done" if index < now else "step")
        last = now == len(phases) - 1
        self.turn.setText(f"Turn {view.turn} · " + ("last phase" if last else f"next: {phases[now + 1]}"))
        self.phase.setText(view.phase if len(phases) > 1 else f"Turn {view.turn}")
        for widget in (self.turn, *self._steps):
            widget.setVisible(len(phases) > 1)
        self.phase.setToolTip(plain_tip(view.phase))
        self.next.setText(plain_caption("Next turn" if last else "Next phase"))
