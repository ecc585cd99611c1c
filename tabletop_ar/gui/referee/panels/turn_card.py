"""The turn, the phase, the score, and the button that moves the game on."""

from collections.abc import Callable

from PyQt6.QtWidgets import QFrame, QVBoxLayout, QWidget

from tabletop_ar.game.views.view import View
from tabletop_ar.gui.common.messages import plain_caption, plain_label, plain_tip
from tabletop_ar.gui.common.theme import set_role
from tabletop_ar.gui.common.widgets import allow_shrinking, button, clear_layout, row
from tabletop_ar.presenters.whole_game import score_lines


class TurnCard(QWidget):
    """Shows the turn and the phase, with a bar of the turn's phases and the button for the next."""

    def __init__(self, advance: Callable[[], object]) -> None:
        super().__init__()
        self.turn, self.phase = plain_label(role="muted", wrap=False), plain_label(role="title", wrap=False)
        self.score = plain_label(role="heading")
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
        column.addWidget(self.score)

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
        score, over = view.score, view.score.result is not None
        self.turn.setText(f"{view.turn_words} · " + ("last phase" if last else f"next: {phases[now + 1]}"))
        self.phase.setText("Game over" if over else view.phase if len(phases) > 1 else view.turn_words)
        self.score.setText(" ".join(score_lines(view)))
        self.score.setVisible(score.is_kept and not over)
        for widget in (self.turn, *self._steps):
            widget.setVisible(len(phases) > 1 and not over)
        self.phase.setToolTip(plain_tip(view.phase))
        ending = score.turn_limit is not None and view.turn >= score.turn_limit
        self.next.setText(plain_caption("Next phase" if not last else "End game" if ending else "Next turn"))
        self.next.setVisible(not over)
