"""The keys that rules declare are entered in the window, and forms offer what was entered."""

from tabletop_ar.gui.build.setting.new_game import SettingDialog
from tabletop_ar.gui.referee.dialogs.action_form import ActionForm
from tabletop_ar.live.opening import open_new_game
from tests.gui.referee.user import words_in
from tests.rules.fault_files import scenario_from


def test_a_side_is_asked_for_its_batteries_only_under_rules_that_have_them(qtbot):
    dialog = SettingDialog(None, "in")
    qtbot.addWidget(dialog)
    dialog.show()
    keys = dialog.sides.rows[0].keys
    assert not keys.isVisible()
    dialog.rules.addons["air-recon"].setChecked(True)
    qtbot.keyClicks(keys.form.control("batteries"), "105s; Corps guns")
    assert keys.isVisible()
    assert [side.keys for _, side in dialog.sides.sides()] == [{"batteries": "105s, Corps guns"}, {}]


def test_a_form_offers_the_batteries_and_refuses_another_name(user):
    user.play(open_new_game(scenario_from("artillery", 'batteries = ["105s", "Corps guns"]')))
    user.from_menu("Play", "Fire for effect…")
    form = user.dialog(ActionForm)
    menu = form.fields.control("battery")
    assert [menu.itemText(index) for index in range(menu.count())] == ["105s", "Corps guns"]
    user.type("105", into=menu.lineEdit())
    assert 'Did you mean "105s"?' in words_in(form)
    user.type("s")
    user.push("Fire for effect", form)
    assert user.window.toast.text() == "105s fires for effect."
