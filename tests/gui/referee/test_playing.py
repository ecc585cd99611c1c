"""The window without a camera, on the ridge of tests/game/games.py."""

import math
from dataclasses import replace
from pathlib import Path

import pytest
from PyQt6.QtCore import QPoint
from PyQt6.QtWidgets import QFileDialog, QMenu, QMessageBox

from tabletop_ar.game.record.folder import LOG
from tabletop_ar.game.record.history import History
from tabletop_ar.gui.build.setting.new_game import SettingDialog
from tabletop_ar.gui.referee.dialogs.dice_prompt import DicePrompt
from tabletop_ar.gui.referee.dialogs.key_sheet import keys_by_menu
from tabletop_ar.gui.replay.window import ReplayWindow
from tabletop_ar.gui.side_window import SideWindow
from tabletop_ar.live.opening import open_game, open_new_game
from tabletop_ar.overlay.mark_types import Shading
from tests.game.games import scenario, see, unit
from tests.gui.referee.user import RIGHT, SHIFT, words_in

MARKUP = "<b>A&B</b>"


@pytest.fixture(autouse=True)
def game(user):
    """A still tank spots a still gun in the open to 15 in. The bases are 1 in across."""
    units = (
        unit("Tank 1", "Red", (10, 40), detachment="Troop", tag=100),
        unit("Tank 2", "Red", (10, 34), detachment="Troop"),
        unit("Gun", "Blue", (30, 40), "gun"),
        unit(MARKUP, "Blue", (50, 10), "gun", hidden=True),
    )
    user.play(open_new_game(scenario(*units)))


def spots(user, observer="Tank 1", target="Gun"):
    return user.client.view.sightings.get(observer, target).spotted


def test_selecting_by_click_box_detachment_and_name(user):
    user.click_table("Gun")
    user.click_table("Tank 2", SHIFT)
    assert user.selected == ["Gun", "Tank 2"] and user.client.pair == ("Gun", "Tank 2")
    user.click_table("Gun", SHIFT)
    user.press("Ctrl+E")
    assert user.selected == ["Tank 2", "Tank 1"]
    user.press("Esc")
    assert user.selected == []
    user.drag((5, 45), (33, 37))
    assert user.selected == ["Tank 1", "Gun"]
    user.double_click("Tank 2")
    assert set(user.selected) == {"Tank 1", "Tank 2"}
    user.press("/")
    user.type("tank 2, gun")
    user.press("Return", "F")
    assert [each.name for each in user.client.view.board.units if each.status] == ["Tank 2", "Gun"]


def test_a_status_key_changes_the_verdict_and_is_undone(user):
    user.click_table("Gun")
    assert not spots(user)
    user.press("F")
    assert spots(user) and user.window.unit_bar.chips["firing"].isChecked()
    user.press("Ctrl+Z")
    assert not spots(user) and not user.window.unit_bar.chips["firing"].isChecked()
    user.press("Ctrl+Shift+Z")
    user.turn_to("Log")
    assert spots(user) and user.window.panel.log.item(0).text() == "Redone: Gun: firing."


def test_the_menus_follow_a_change_of_rules_and_undo_still_works(user):
    user.client.edit(lambda game: replace(game, rules=(*game.rules, "rangefinding")), "Added rangefinding.")
    user.settle()
    assert ("Ctrl+6", "Find the range") in keys_by_menu(user.window)["Play"]
    user.press("Ctrl+Z")
    assert ("Ctrl+6", "Find the range") not in keys_by_menu(user.window)["Play"]


def test_dragging_and_turning_move_what_was_placed_by_hand(user):
    user.drag(MARKUP, (56, 20))
    assert user.unit(MARKUP).pose.at == pytest.approx((56, 20), abs=0.2) and user.unit(MARKUP).hidden
    x, y = user.unit(MARKUP).pose.at
    user.drag((x, y + 1.05), (x - 8, y))
    assert user.unit(MARKUP).pose.heading == 180
    user.press("]", "]")
    assert user.unit(MARKUP).pose.heading == 150 and user.unit(MARKUP).pose.at == (x, y)


def test_a_ghost_is_ruled_on_and_never_recorded(user):
    see(user.camera_session, "Tank 1", 10, 40)
    user.settle()
    entries, supposed = len(user.client.host.history.entries), []

    def look():
        supposed.append(user.window.canvas.view.sightings.get("Tank 1", "Gun").spotted)

    user.drag("Tank 1", (20, 40), meanwhile=look)
    look()
    user.press("5")
    user.drag("Gun", (20, 40))
    look()
    user.press("Esc")
    look()
    assert supposed == [True, False, True, False]
    assert len(user.client.host.history.entries) == entries


def test_the_ruler_snaps_to_bases_and_shows_its_error(user):
    see(user.camera_session, "Tank 1", 10, 40, error=0.05)
    user.press("4")
    user.drag("Tank 1", "Gun")
    ruler = user.window.view_menus.ruler
    assert ruler.measurement.text == "19 in ± 0.05 · 48.3 cm · 950 m"
    user.from_menu("View", "Centimetres")
    user.click_table((20, 10))
    user.click_table((20, 20))
    assert ruler.measurement.inches == pytest.approx(10, abs=0.15)
    assert ruler.measurement.text.split(" · ")[0].endswith("cm")


def test_one_key_settles_a_close_call(user):
    user.press("Y")
    assert not user.client.position.calls
    see(user.camera_session, "Tank 1", 13.95, 40, error=0.2)
    user.settle()
    panel = user.window.panel.sightings
    assert "Tank 1 spots Gun? Close call" in panel.why.toPlainText() and not spots(user)
    user.press("Y")
    assert spots(user) and panel.listing.close_calls == 0
    user.click_table("Tank 1")
    user.click_table("Gun", SHIFT)
    user.push("Lift my call")
    assert not spots(user) and panel.listing.close_calls == 1


def test_a_stale_unit_is_placed_with_a_click(user):
    see(user.camera_session, "Tank 1", 10, 40)
    see(user.camera_session, "Tank 1", 10, 40, state="held", stale=True)
    user.settle()
    assert "Is it a casualty?" in words_in(user.window.panel.alerts)
    user.push("Place it…")
    user.click_table((14, 20))
    assert user.unit("Tank 1").state == "placed" and math.dist(user.unit("Tank 1").pose.at, (14, 20)) < 0.2
    assert user.window.panel.alerts.isHidden()


def test_a_casualty_is_removed_and_restored(user):
    user.click_table("Gun")
    user.press("Del")
    assert "Gun" not in user.client.view.board.by_id and "1 lost" in words_in(user.window.unit_bar)
    user.from_menu("Units", "Restore a casualty", "Gun")
    assert "Gun" in user.client.view.board.by_id


def test_shading_stops_at_the_ridge(user):
    user.click_table("Tank 2")
    user.press("7", "6")
    focus = user.window.canvas.focus
    (shading,) = (mark for mark in focus.under if isinstance(mark, Shading))
    rows, columns = shading.cover.shape
    assert (
        shading.cover[rows * 10 // 48, columns * 25 // 72]
        and not shading.cover[rows * 5 // 48, columns * 45 // 72]
    )
    assert focus.rings == (6, 12, 24)
    user.press("Esc", "Esc")
    assert not user.window.canvas.focus.under and not user.window.canvas.focus.rings


def test_zooming_and_panning_keep_the_mouse_true(user):
    canvas, before = user.window.canvas, user.spot("Gun")
    user.press("+")
    user.drag((36, 24), (40, 14), RIGHT)
    assert (user.spot("Gun") - before).manhattanLength() > 20
    user.click_table("Gun")
    assert user.selected == ["Gun"]
    user.press("0")
    assert user.spot("Gun") == before and canvas.rect().contains(user.spot((72, 48)))


def test_blanking_hides_all_but_the_sides_and_takes_every_key(user):
    user.from_menu("Sides", "Open a side's window", "Red")
    user.press("Ctrl+L")
    red, replay = user.dialog(SideWindow), user.dialog(ReplayWindow)
    user.press(".")
    blank = user.window.grab().toImage()
    user.press("Space")
    user.client.act("move", {"unit": MARKUP, "to": "60,20"})
    user.settle()
    assert user.window.grab().toImage() == blank and not user.client.view.keeping_turns
    assert red.isVisible() and not replay.isVisible()
    user.press(".", "Space")
    assert user.window.grab().toImage() != blank and user.client.view.keeping_turns and replay.isVisible()


def test_blanking_puts_away_the_dice_prompt_and_gives_it_back(user):
    user.window.prompter.perform("roll", {"count": 2})
    prompt = user.dialog(DicePrompt)
    user.type("3 ", into=prompt.faces)
    user.press(".", on=prompt)
    assert not prompt.isVisible() and "blanked" in words_in(user.window)
    user.press(".")
    assert prompt.isVisible() and prompt.faces.text() == "3 " and "blanked" not in words_in(user.window)


def test_blanking_covers_a_waiting_dialog_without_cancelling_it(user):
    def blank_and_go_on(dialog):
        user.press("F12", on=dialog)
        assert "blanked" in words_in(dialog) and "blanked" in words_in(user.window)
        user.press("Esc", "F12", on=dialog)
        assert dialog.isVisible() and "blanked" not in words_in(dialog) + words_in(user.window)
        dialog.reject()

    user.through_dialog(user.window.workspace.build.change_setting, SettingDialog, blank_and_go_on)


def test_looking_back_as_a_side_gives_no_distance_without_pre_measuring(user):
    user.from_menu("Sides", "Allow them to pre-measure")
    user.client.act("move", {"unit": "Gun", "to": "33,40"})
    user.settle()
    user.press("Ctrl+L")
    replay = user.dialog(ReplayWindow)
    user.until(lambda: replay.text.toPlainText().startswith("Gun moves 3"))
    replay.viewer.setCurrentIndex(replay.viewer.findData("Red"))
    user.until(lambda: replay.text.toPlainText().startswith("Gun moves."))
    assert not replay.table_view.ruler_action.isEnabled()


def test_play_ends_the_set_up_of_a_new_game_once(user):
    user.play(open_new_game(scenario()))
    assert user.client.position.being_built
    user.push("Play")
    assert not user.client.position.being_built
    entries = len(user.client.host.history.entries)
    user.press("Ctrl+B")
    user.push("Play")
    assert len(user.client.host.history.entries) == entries


def test_ranges_fit_their_column_in_the_large_type_of_full_screen(user):
    sightings = user.window.panel.sightings.list
    small = sightings.fontMetrics().height()
    user.press("F11")
    user.until(lambda: sightings.fontMetrics().height() > small)
    assert sightings.columnWidth(3) > sightings.fontMetrics().horizontalAdvance("19.5 in") + 6


def test_build_opens_on_the_selected_unit(user):
    user.click_table("Gun")
    user.press("Ctrl+B")
    assert user.window.workspace.build.forces.table.ids == ["Gun"]


def test_windows_open_no_larger_than_the_screen(user):
    user.from_menu("Sides", "Open a side's window", "Red")
    user.press("Ctrl+L")
    for kind in (SideWindow, ReplayWindow):
        window = user.dialog(kind)
        assert window.height() < window.screen().availableSize().height()


def test_a_failed_write_shows_at_once_and_the_game_goes_on_elsewhere(user, tmp_path, monkeypatch):
    user.press("Space")
    folder = user.client.host.folder
    (folder / LOG).unlink()
    user.press("Space")
    assert user.client.view.phase == "Movement"
    assert (
        "Not recording" in words_in(user.window.banner)
        and "Not recording" in user.window.status.record.text()
    )
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    user.push("Record elsewhere…")
    user.press("Space")
    assert user.window.banner.isHidden()
    assert History.open(tmp_path / folder.name).last.phase == "Reserve Movement"


def test_damage_is_reported_on_resuming(user):
    user.press("Space", "Space", "Space")
    log = user.client.host.folder / LOG
    user.press("Ctrl+W")
    assert user.window is None and user.start_window.isVisible()
    lines = log.read_bytes().splitlines(keepends=True)
    log.write_bytes(b"".join([lines[0], b"rubbish\n", *lines[2:]]))
    user.play(open_game(log))
    assert "line 2" in words_in(user.window.banner) and user.client.view.phase == "Observation"


def test_a_bad_file_leaves_the_game_open(user, tmp_path):
    window = user.window
    (tmp_path / "bad.toml").write_text("name = ")
    user.start_window.open_path(tmp_path / "bad.toml")
    assert "bad.toml" in user.dialog(QMessageBox).text() and user.window is window


def test_names_stay_text(user):
    user.click_table("Tank 1")
    user.click_table(MARKUP, SHIFT)
    assert f"Tank 1 spots {MARKUP}: no." in user.window.panel.sightings.why.toPlainText()
    user.click_table(MARKUP)
    label = user.window.unit_bar.name
    assert label.sizeHint().width() >= label.fontMetrics().horizontalAdvance(MARKUP)


def test_typing_in_the_build_panel_gives_no_orders(user):
    user.click_table("Gun")
    user.press("Ctrl+B")
    user.window.workspace.build.forces.adding.add.setFocus()
    user.press("F", "4")
    assert not user.unit("Gun").status and user.window.canvas.tool is user.window.view_menus.select


def test_full_screen_is_large_and_keeps_its_keys(user):
    def letters():
        return user.window.panel.sightings.list.fontMetrics().height(), user.window.canvas.ink_scale

    near = letters()
    user.press("F11", "Space")
    assert user.window.menuBar().isHidden() and user.client.view.phase == "Movement"
    assert all(far >= 1.3 * each for far, each in zip(letters(), near, strict=True))
    user.press("Esc")
    assert user.window.menuBar().isVisible() and letters()[0] == near[0]


def test_choices_are_remembered(user):
    user.from_menu("View", "Centimetres")
    user.from_menu("View", "Names")
    user.from_menu("Sides", "Allow them")
    handle = user.window.workspace.handle(1)
    start = user.window.canvas.mapFrom(user.window, handle.mapTo(user.window, handle.rect().center()))
    user.drag(start, start - QPoint(60, 0))
    width = user.window.panel.width()
    user.window.remember_layout()
    user.start_window.settings = type(user.start_window.settings)()
    user.play(open_new_game(scenario(unit("Tank", "Red", (10, 40)))))
    user.until(lambda: not user.client.position.pre_measuring)
    assert user.client.length_unit == "cm" and not user.window.canvas.focus.names
    assert user.window.panel.width() == width > 400


def test_every_key_is_in_a_menu_and_the_manual_and_has_one_meaning(user):
    window = user.window
    in_menus = {action for menu in window.findChildren(QMenu) for action in menu.actions()}
    keys = [key.toString() for action in window.actions() for key in action.shortcuts()]
    assert set(window.actions()) <= in_menus and len(keys) == len(set(keys))
    assert ("C", "Closed") in keys_by_menu(window)["Units"]
    manual = (Path(__file__).parents[3] / "docs" / "window.md").read_text("utf-8")
    assert [key for key in keys if key not in manual and not key[-1].isdigit()] == []
