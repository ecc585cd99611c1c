"""A control for every option of the rules in play."""

from functools import partial
from typing import Any

from PyQt6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from tabletop_ar.gui.common.field_form import FieldForm
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.widgets import button, row
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.problems import Problem
from tabletop_ar.rules.contract import Rules
from tabletop_ar.scenario.edits.setting import set_options


class OptionsPanel(QScrollArea):
    """The Rule options tab: a form for each system, whose changes take effect at once."""

    def __init__(self, client: GameClient) -> None:
        super().__init__()
        self._client = client
        self.forms: dict[str, FieldForm] = {}
        self._built_for: object = None
        self._shown: dict[str, dict[str, Any]] = {}
        self.setWidgetResizable(True)
        client.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        rules = self._client.position.rules
        shape = ([(one.name, one.option_fields) for one in rules.systems], self._client.length_unit)
        if shape != self._built_for:
            self._built_for, self._shown = shape, rules.options
            self._build()
        for system, options in rules.options.items():
            for name in (name for name, value in options.items() if value != self._shown[system][name]):
                self.forms[system].set_value(name, options[name])
        self._shown = rules.options

    def _build(self) -> None:
        page = QWidget()
        layout = QVBoxLayout(page)
        layout.setContentsMargins(0, 8, 8, 0)
        self.forms = {}
        for rules in self._client.position.rules.systems:
            usual = button("Restore defaults", partial(self._set, rules, {}, "options restored"), role="chip")
            usual.setEnabled(bool(rules.option_fields))
            layout.addLayout(row(plain_label(rules.title, "heading", wrap=False), None, usual))
            form = FieldForm(
                rules.option_fields, rules.options, None, self._client.length_unit, explained=True
            )
            form.changed.connect(partial(self._apply, rules))
            self.forms[rules.name] = form
            layout.addWidget(form)
            layout.addSpacing(12)
        layout.addStretch()
        self.setWidget(page)

    def _apply(self, rules: Rules) -> None:
        form, shown = self.forms[rules.name], self._shown[rules.name]
        try:
            options = form.values()
        except Problem as problem:
            for name, value in shown.items():
                form.set_value(name, value)
            self._client.failed.emit(problem)
            return
        changed = [
            one.label.lower() for one in rules.option_fields if options.get(one.name) != shown[one.name]
        ]
        self._set(rules, options, f"{', '.join(changed) or 'an option'} changed")

    def _set(self, rules: Rules, options: dict[str, Any], text: str) -> None:
        self._client.edit(
            lambda scenario: set_options(scenario, rules.name, options), f"{rules.title}: {text}."
        )
