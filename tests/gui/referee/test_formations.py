"""Six companies of ten in close formation, on a laptop's screen."""

from itertools import combinations

import pytest
from PyQt6.QtCore import QRectF

from tabletop_ar.gui.build.forces.detachment_dialog import DetachmentDialog
from tabletop_ar.live.opening import open_new_game
from tests.game.companies import COMPANIES, six_companies
from tests.game.games import see
from tests.gui.referee.user import SHIFT

NAMES = [name for companies in COMPANIES.values() for name, _ in companies]


@pytest.fixture
def referee(user):
    user.play(open_new_game(six_companies()))
    user.window.resize(1366, 768)
    user.settle()
    return user


def advance_to(user, phase):
    user.press("Space")
    while user.client.view.phase != phase:
        user.press("Space")


def lettering(user):
    """The words on the table, none of which may overprint another or leave the canvas."""
    canvas = user.window.canvas
    boxes = [QRectF(*text.box) for text in canvas.texts]
    assert not [pair for pair in combinations(boxes, 2) if pair[0].intersects(pair[1])]
    assert all(QRectF(canvas.rect()).contains(box) for box in boxes)
    return [text.text for text in canvas.texts]


def click_label(user, name, **more):
    text = next(text for text in user.window.canvas.texts if text.text.startswith(name))
    user.click(user.window.canvas, QRectF(*text.box).center().toPoint(), **more)


def click_line(user, tree, item):
    user.click(tree.viewport(), tree.visualItemRect(item).center())


def last_line(user):
    return user.client.host.history.timeline()[-1].text


def test_every_company_is_named_with_no_overprinting_and_opens_into_models(referee):
    labels = {f"{name} · 10" for name in NAMES}
    assert set(lettering(referee)) == labels
    referee.hover("T-34 3")
    assert labels | {"T-34 3", *map(str, range(1, 11))} <= set(lettering(referee))
    referee.press("Ctrl+A", "C", "9")
    assert labels <= set(lettering(referee))
    referee.press("Esc", "9")
    referee.hover((36, 47))
    canvas, at = referee.window.canvas, referee.spot("KV 3")
    canvas._project(canvas.projection.zoomed(4, (at.x(), at.y())))
    referee.settle()
    assert {f"KV {n}" for n in range(1, 11)} <= set(lettering(referee))


def test_the_first_turn_is_read_aloud_in_a_line_for_each_company(referee):
    advance_to(referee, "Observation")
    aloud = referee.window.panel.read_aloud
    lines = [aloud.item(row).text() for row in range(aloud.count())]
    assert aloud.isVisible() and len(lines) <= 12
    assert all(any(name in line for line in lines) for name in NAMES)
    click_line(referee, aloud, aloud.item(0))
    assert aloud.count() == len(lines) + 10


def test_a_company_fires_on_another_in_three_clicks(referee):
    advance_to(referee, "Fire")
    referee.click_table("Panther 4")
    referee.push("Fire…")
    referee.click_table("KV 7")
    assert last_line(referee) == "1st Panzer Company fires at Heavy Company."
    firing = [unit.name for unit in referee.client.view.board.units if "firing" in unit.status]
    assert firing == [f"Panther {n}" for n in range(1, 11)]


def test_fire_never_offers_a_friend(referee):
    advance_to(referee, "Fire")
    click_label(referee, "Grenadiers")
    click_label(referee, "1st Panzer", keys=SHIFT)
    referee.push("Fire…")
    referee.click_table("Panzer IV 1")
    assert "fire" not in last_line(referee) and "click the target" in referee.window.canvas.tool.hint
    referee.press("Esc", "Ctrl+1")
    targets = referee.window.prompter.form.fields.control("target")
    offered = {targets.itemText(row) for row in range(targets.count())}
    assert targets.currentText() == "" and {"Heavy Company (all 10)", "KV 1"} <= offered
    assert len(offered) == 1 + 3 + 30


def test_a_second_click_takes_one_model_and_a_drag_moves_the_company_as_one(referee):
    referee.drag("KV 1", (53, 21))
    assert referee.unit("KV 10").pose.at == pytest.approx((54.2, 25.8), abs=0.15)
    referee.press("Ctrl+Z")
    assert referee.unit("KV 1").pose.at == (48, 21) and referee.unit("KV 10").pose.at == (49.2, 25.8)
    assert len(referee.selected) == 10
    referee.click_table("KV 1")
    assert referee.selected == ["KV 1"]


def test_the_list_has_a_row_for_each_two_companies_with_their_pairs_one_click_down(referee):
    panel = referee.window.panel.sightings
    assert panel.list.topLevelItemCount() == 2 * 9
    assert panel.list.topLevelItem(1).text(0) == "▸  10 of 10 spot all; back: 10 of 10 spot all"
    click_line(referee, panel.list, panel.list.topLevelItem(0))
    assert panel.list.topLevelItemCount() == 2 * 9 + 100
    assert "1st Panzer Company: 10 of 10 spot Guards Company, 23.8 in." in panel.why.toPlainText()
    referee.click(panel.no)
    assert len(referee.client.position.calls) == 100


def test_the_order_of_battle_selects_and_aims_and_counts_losses(referee):
    advance_to(referee, "Fire")
    referee.turn_to("Forces")
    tree = referee.window.panel.forces
    red, blue = (tree.topLevelItem(index) for index in range(2))
    click_line(referee, tree, red.child(2))
    referee.push("Fire…")
    click_line(referee, tree, blue.child(0))
    assert last_line(referee) == "Grenadiers fire at Guards Company."
    referee.client.act("casualty", {"unit": "T-34 1, T-34 2"})
    referee.settle()
    assert [blue.child(0).text(column) for column in range(3)] == ["Guards Company", "8 of 10", "spotted"]


def test_detachments_are_nested_renamed_and_disbanded_in_the_window(referee):
    def tree():
        formations = referee.client.view.board.formations
        return {each.name: each.parent and each.parent.name for each in formations if each.side == "Blue"}

    def edit(push="Save", **typed):
        referee.from_menu("Units", "Detachment")
        dialog = referee.dialog(DetachmentDialog)
        for key, text in typed.items():
            referee.type(text, into=dialog.fields.control(key))
        referee.push(push, dialog)
        return dialog

    click_label(referee, "Guards")
    click_label(referee, "Heavy", keys=SHIFT)
    edit(name="Brigade")
    assert tree() == {
        "Brigade": None,
        "Guards Company": "Brigade",
        "Heavy Company": "Brigade",
        "Assault Guns": None,
    }
    refused = edit(part_of="Heavy Company")
    assert "part of itself" in refused.complaint.text()
    refused.reject()
    click_label(referee, "Heavy")
    edit(name="Heavies", coherency="0.1")
    assert tree()["Heavies"] == "Brigade" and "9 straggling" in lettering(referee)
    referee.press("Ctrl+E")
    edit("Disband")
    assert tree() == dict.fromkeys(("Guards Company", "Heavies", "Assault Guns"))
    referee.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert referee.client.position.scenario.detachments == () and "Heavy Company" in tree()


def test_the_log_joins_moves_that_the_camera_sees_one_at_a_time(referee):
    referee.press("Space")
    referee.turn_to("Log")
    log = referee.window.panel.log
    before = log.count()
    for number in (1, 2, 3, 4):
        x, y = referee.unit(f"KV {number}").pose.at
        see(referee.camera_session, f"KV {number}", x - 2 - number, y)
        referee.settle()
    assert log.count() == before + 1
    assert log.item(0).text() == "4 of Heavy Company move up to 6 in."
    assert "KV 2 moves 4 in." in log.item(0).toolTip()
