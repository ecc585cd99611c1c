import pytest
from PyQt6.QtCore import QPoint, QPointF, Qt
from PyQt6.QtGui import QWheelEvent
from PyQt6.QtWidgets import QApplication

from tabletop_ar.gui.common.field_form import FieldForm
from tabletop_ar.problems import Problem
from tabletop_ar.rules.fields import Field
from tabletop_ar.table.board import Board
from tabletop_ar.table.pieces import Unit
from tests.gui.build.bench import fill

BOARD = Board((72, 48), units=tuple(Unit(id=key, name=f"Gun {key}", side="Red", type="gun") for key in "ab"))
FIELDS = (
    Field("reach", "length", default=1 / 3),
    Field("dice", "integer", least=1, most=6),
    Field("at", "point"),
    Field("weather", "choice", default="clear", choices=("clear", "light-fog")),
    Field("moving", "flag"),
    Field("target", "unit", required=True),
    Field("escort", "units"),
)


def test_an_untouched_form_gives_back_exactly_what_it_was_given(qtbot):
    qtbot.addWidget(form := FieldForm(FIELDS, {"target": "b", "escort": ("a",)}, BOARD, "cm"))
    assert form.values() == {
        "reach": 1 / 3,
        "weather": "clear",
        "moving": False,
        "target": "b",
        "escort": ("a",),
    }


def test_plain_numbers_are_in_the_readers_unit(qtbot):
    qtbot.addWidget(form := FieldForm(FIELDS, None, BOARD, "cm"))
    for name, text in {
        "reach": "5,08",
        "at": "25.4; 2 in",
        "weather": "light fog",
        "target": "Gun a",
    }.items():
        fill(qtbot, form.control(name), text)
    with qtbot.waitSignal(form.changed):
        qtbot.keyClick(form.control("at"), Qt.Key.Key_Return)
    values = form.values()
    assert (values["reach"], *values["at"]) == pytest.approx((2, 10, 2))
    assert (values["weather"], values["target"]) == ("light-fog", "a")


def test_scrolling_past_a_choice_does_not_change_it(qtbot):
    qtbot.addWidget(form := FieldForm(FIELDS, {"target": "a"}, BOARD))
    held = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(
        form.control("weather"), QWheelEvent(QPointF(), QPointF(), QPoint(), QPoint(0, -120), *held)
    )
    assert form.values()["weather"] == "clear"


def test_every_wrong_or_missing_value_is_named(qtbot):
    qtbot.addWidget(form := FieldForm(FIELDS, None, BOARD))
    fill(qtbot, form.control("dice"), "7")
    with pytest.raises(Problem) as raised:
        form.values()
    assert [line.split(":")[0] for line in raised.value.lines] == ["Dice", "Target"]
