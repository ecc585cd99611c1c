"""Takes an action from a key or a button to the record, asking on the way for what is missing."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtWidgets import QMessageBox

from tabletop_ar.game.actions.fire import FIRE_RESULT
from tabletop_ar.game.record.actor import REFEREE
from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.common.messages import message_box, opened
from tabletop_ar.gui.common.widgets import move_beside_table
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.referee.dialogs.action_form import ActionForm
from tabletop_ar.gui.referee.dialogs.dice_prompt import DicePrompt
from tabletop_ar.gui.referee.tools.click_tool import PlaceClick, UnitClick
from tabletop_ar.live.host.requests import Command
from tabletop_ar.presenters.forms import acting_side, needs_no_form, next_to_click, one_or_several, prefilled
from tabletop_ar.presenters.units import pair_of, title
from tabletop_ar.presenters.whole_game import counter_form, result_form
from tabletop_ar.rules.contract import Action
from tabletop_ar.rules.dice import DiceWanted
from tabletop_ar.rules.outcomes import Outcome
from tabletop_ar.table.board import Board
from tabletop_ar.table.pieces import Unit

_NEXT_PHASE = "next-phase"


class ActionPrompter(QObject):
    """The one route by which keys, menus, buttons and forms take an action."""

    ruled = pyqtSignal(object)
    """The `Outcome` of one of the rule system's own actions. It follows the client's `answered`."""

    def __init__(self, client: GameClient, canvas: TableCanvas) -> None:
        super().__init__(canvas)
        self.asks_for_dice = True
        self.form: ActionForm | None = None
        self.prompt: DicePrompt | None = None
        self.question: QMessageBox | None = None
        self._client, self._canvas = client, canvas
        self._last: dict[str, Mapping[str, Any]] = {}

    def action(self, name: str) -> Action:
        return next(action for action in self._client.host.actions(REFEREE) if action.name == name)

    def perform(
        self,
        name: str,
        arguments: Mapping[str, Any] | None = None,
        dice: Sequence[int] = (),
        roll: bool = False,
    ) -> None:
        """Take an action, asking for the players' dice if the rules want some."""
        host, roll = self._client.host, roll or not self.asks_for_dice
        if name == _NEXT_PHASE and not arguments:
            arguments = {"ask": True}

        def job() -> tuple[Outcome, DiceWanted | None]:
            command = Command(name, arguments or {}, dice, roll)
            try:
                return host.submit(REFEREE, command).result(), None
            except DiceWanted as wanted:
                return host.preview(REFEREE, command).result(), wanted

        def answer(result: tuple[Outcome, DiceWanted | None]) -> None:
            outcome, wanted = result
            if name == _NEXT_PHASE and not (outcome.accepted or host.position.is_over):
                self._ask_to_go_on(outcome.text)
            elif wanted is None:
                self._client.answered.emit(outcome)
                if any(action.name == name for action in self._client.view.rules.actions):
                    self.ruled.emit(outcome)
            elif self.prompt is None:  # a key pressed twice must not stack up two throws
                self.prompt = DicePrompt(self._canvas, self.action(name).label, wanted, outcome, dice)
                self.prompt.finished.connect(self._forget_prompt)
                self.prompt.thrown.connect(
                    lambda faces: self.perform(name, arguments, [*dice, *faces], not faces)
                )
                move_beside_table(self.prompt)
                self.prompt.open()
                self.prompt.activateWindow()

        self._client.run(job, answer)

    def begin(self, action: Action, given: Mapping[str, Any] | None = None) -> None:
        """Start an action from the selection. What it still needs is clicked on the table if it can be."""
        values = dict(given or self._prefilled(action))
        field = next_to_click(action, values)
        if field is None:
            if needs_no_form(action, values):
                self.perform(action.name, values)
            else:
                self.open_form(action, values)
            return

        def go_on(value: object) -> None:
            self.begin(action, values | {field.name: value})

        if field.kind == "point":
            self._canvas.set_tool(PlaceClick(self._canvas, f"{action.label}: click the place.", go_on))
        else:
            question = f"{action.label}: click the {field.label.lower()}."
            foes = acting_side(action.fields, values, self._client.view.board) if field.enemy else None
            whole = any(
                isinstance(values.get(each.name), tuple) for each in action.fields if each.kind == "unit"
            )
            self._canvas.set_tool(
                UnitClick(
                    self._canvas,
                    question,
                    lambda keys: go_on(one_or_several(keys)),
                    self._client.set_hover,
                    foes,
                    whole,
                )
            )

    def open_form(
        self, action: Action, values: Mapping[str, Any] | None = None, board: Board | None = None
    ) -> None:
        """Open an action's form, filled in from the selection. `board` limits the units on offer."""
        if not action.fields:
            self.perform(action.name)
            return
        if self.form:
            self.form.close()

        def submit(filled: Mapping[str, Any]) -> None:
            self._last[action.name] = filled
            self.perform(action.name, filled)

        self.form = ActionForm(
            self._client, self._canvas, action, values or ({} if board else self._prefilled(action)), board
        )
        self.form.submitted.connect(submit)
        self.form.finished.connect(self._forget_form)
        move_beside_table(self.form)
        self.form.show()
        self.form.activateWindow()

    def ask_for_result(self) -> None:
        """Open the form for the result of the latest fire."""
        action, board = result_form(self._client.view, self.action(FIRE_RESULT))
        self.open_form(action, board=board)

    def ask_for_counter(self) -> None:
        """Open the form that changes a counter of the selected units."""
        self.open_form(counter_form(self._client.view.board, self.action("counter")))

    def place(self, key: str) -> None:
        """Place a piece by hand, wherever the table is next clicked."""
        if piece := self._client.position.pieces.get(key):
            self._client.select([key])
            base = [piece] if isinstance(piece, Unit) else []
            self.ask_place(f"Click where {piece.name} is.", "move", lambda at: {"unit": key, "to": at}, base)

    def place_selection(self) -> None:
        """Place the selected units by hand, in formation, about the next click."""
        units = self._client.selected
        if len(units) == 1:
            self.place(units[0].id)
            return
        question = f"Click where the middle of {title(self._client.view.board, units)} is."
        self.ask_place(question, "move", lambda at: {"unit": [unit.id for unit in units], "to": at}, units)

    def choose(self, units: Sequence[str], adding: bool = False) -> None:
        """Take units picked from a list, as the answer to a waiting question or else as the selection."""
        if isinstance(tool := self._canvas.tool, UnitClick):
            tool.choose(units)
            return
        chosen = list(dict.fromkeys((*self._client.selection * adding, *units)))
        self._client.select(chosen, pair_of(self._client.view.board, chosen))

    def ask_place(
        self,
        question: str,
        name: str,
        arguments: Callable[[Any], Mapping[str, Any]],
        base: Sequence[Unit] = (),
    ) -> None:
        """Ask for a click on the table, and take an action with the `arguments` made from it."""
        self._canvas.set_tool(
            PlaceClick(self._canvas, question, lambda at: self.perform(name, arguments(at)), base)
        )

    def _prefilled(self, action: Action) -> dict[str, Any]:
        client = self._client
        return prefilled(
            action, client.view.board, client.selection, client.pair, self._last.get(action.name, {})
        )

    def _ask_to_go_on(self, reason: str) -> None:
        if self.question:
            return
        box = self.question = message_box(self._canvas.window(), reason, QMessageBox.Icon.Question)
        go_on = box.addButton("Go on anyway", QMessageBox.ButtonRole.AcceptRole)
        # Staying is the default, so that pressing Space twice skips nothing.
        box.setDefaultButton(box.addButton("Stay", QMessageBox.ButtonRole.RejectRole))

        def answered() -> None:
            self.question = None
            self._take_keys_back()
            if box.clickedButton() is go_on:
                self.perform(_NEXT_PHASE, {"ask": False})

        box.finished.connect(answered)
        opened(box)

    def _forget_form(self) -> None:
        self.form = None
        self._take_keys_back()

    def _forget_prompt(self) -> None:
        self.prompt = None
        self._take_keys_back()

    def _take_keys_back(self) -> None:
        self._canvas.activateWindow()
        self._canvas.setFocus()
