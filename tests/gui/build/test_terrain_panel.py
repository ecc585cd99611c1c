from dataclasses import replace

import numpy as np
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QLineEdit

from tabletop_ar.scenario.edits import forces, terrain
from tabletop_ar.table.pieces import Unit
from tabletop_ar.vision.pictures import write_picture
from tests.gui.build.bench import EMPTY, Bench, fill
from tests.vision import scenes

BOX = [(10, 10), (20, 10), (20, 16), (10, 16)]


def near(points, within=0.2):
    return pytest.approx(np.array(points), abs=within)


def terrain_bench(qtbot, *arguments):
    bench = Bench(qtbot, *arguments)
    bench.open_tab(bench.terrain)
    return bench


def test_tracing_a_hill_with_a_slip_on_the_way(qtbot):
    bench = terrain_bench(qtbot)
    fill(qtbot, bench.terrain.card.kind, "Hill")
    fill(qtbot, bench.terrain.card.tall, "2")
    bench.press("Trace")
    bench.click(*BOX[:3], (15, 4))
    assert bench.key(Qt.Key.Key_Return).terrain == ()
    assert "crosses itself" in bench.canvas.tool.hint
    bench.key(Qt.Key.Key_Backspace)
    (hill,) = bench.click(BOX[3], BOX[0]).terrain
    assert (hill.kind, hill.height, hill.footprint) == ("hill", 2, near(BOX))


def test_a_hill_is_given_its_slope_and_a_wood_none(qtbot):
    bench = terrain_bench(qtbot)
    card = bench.terrain.card
    assert not card.slope.isVisible()
    fill(qtbot, card.kind, "Hill")
    fill(qtbot, card.slope, "5cm")
    bench.press("Put down")
    bench.click((20, 20))
    fill(qtbot, card.kind, "Woods")
    assert [piece.slope for piece in bench.click((40, 20)).terrain] == near([5 / 2.54, 0], 0.01)


def test_a_road_is_traced_along_its_middle(qtbot):
    bench = terrain_bench(qtbot)
    fill(qtbot, bench.terrain.card.kind, "Road")
    fill(qtbot, bench.terrain.card.wide, "2")
    bench.press("Trace")
    bench.click((10, 20), (40, 20))
    (road,) = bench.key(Qt.Key.Key_Return).terrain
    assert [road.footprint.min(axis=0), road.footprint.max(axis=0)] == near([(10, 19), (40, 21)])


def test_a_stock_shape_is_dragged_out_then_reshaped_moved_and_turned(qtbot):
    bench = terrain_bench(qtbot)
    fill(qtbot, bench.terrain.card.shape, "Rectangle")
    bench.press("Put down")
    assert bench.drag(BOX[0], BOX[2]).terrain[0].footprint == near(BOX)
    bench.press("Adjust")
    assert bench.drag((20, 16), (24, 20)).terrain[0].footprint[2] == near((24, 20))
    assert bench.drag((15, 10), (15, 6)).terrain[0].footprint[1] == near((15, 6))
    assert bench.drag((10, 16), (30, 8)).terrain[0].footprint[4] == near((10, 16))  # it would cross itself
    assert len(bench.double_click((15, 6)).terrain[0].outline) == 4
    bench.drag((24, 20), (20, 16))
    assert bench.drag((15, 13), (35, 23)).terrain[0].footprint == near(np.add(BOX, (20, 10)), 0.3)
    turned = bench.drag((35, 27.5), (25, 23)).terrain[0]
    assert turned.footprint == near([(38, 18), (38, 28), (32, 28), (32, 18)], 0.5)
    assert bench.key(Qt.Key.Key_Delete).terrain == ()


def test_painting_and_rubbing_out_squares(qtbot):
    bench = terrain_bench(qtbot, replace(EMPTY, grid=4))
    bench.press("Paint squares")
    assert [one.name for one in bench.drag((2, 6), (10, 6)).terrain] == ["Woods A2", "Woods B2", "Woods C2"]
    game = bench.drag((6, 6), (10, 6), keys=Qt.KeyboardModifier.ShiftModifier)
    assert [one.name for one in game.terrain] == ["Woods A2"]


def test_smoke_comes_and_goes_and_is_recorded(qtbot):
    game = replace(EMPTY, rules=(*EMPTY.rules, "rangefinding"))
    bench = terrain_bench(qtbot, terrain.add_terrain(game, "woods", BOX))
    bench.press("Add smoke")
    fill(qtbot, bench.terrain.card.keys.form.control("smoke"), "white phosphorus")
    assert [one.smoke for one in bench.click((30, 30), (34, 30)).terrain[1:]] == ["white-phosphorus"] * 2
    bench.press("Clear smoke")
    assert [one.kind for one in bench.game.terrain] == ["woods"]
    assert [entry.kind for entry in bench.client.host.history.entries] == ["start", "edit", "edit", "edit"]


def test_a_saved_piece_is_put_down_again(qtbot):
    bench = terrain_bench(qtbot, terrain.add_terrain(EMPTY, "woods", BOX))
    bench.click_cell(bench.terrain.table, "Woods 1", "Height")
    bench.type_in_cell(bench.terrain.table, "3")

    def name_it(dialog):
        fill(qtbot, dialog.findChild(QLineEdit), "Pines")
        qtbot.keyClick(dialog, Qt.Key.Key_Return)

    bench.choose("Selected", "Save for other games…", dialog=name_it)
    bench.choose("Saved pieces", "Pines")
    pines = bench.click((45, 33)).terrain[1]
    assert (pines.name, pines.height, pines.footprint) == ("Pines", 3, near(np.add(BOX, (30, 20))))


def test_tags_are_bound_by_clicking_them_in_the_picture(qtbot, tmp_path):
    roof_tag, tank_tag = scenes.unit(30, 12, 12, heading=20, size=1.8, height=2), scenes.unit(41, 26, 8, 140)
    camera = scenes.camera()
    write_picture(
        photo := tmp_path / "table.png", scenes.photograph(scenes.layout([roof_tag, tank_tag]), camera)
    )
    game = replace(EMPTY, size=scenes.TABLE, anchors=scenes.anchors(), tag_size=1.3)
    game = terrain.add_terrain(game, "building", BOX, 2)
    game = forces.add_units(game, Unit(id="", name="Tank", side="German", type="vehicle"), 1, "centre")
    bench = terrain_bench(qtbot, game, str(photo))
    link = bench.client.camera
    qtbot.waitUntil(lambda: bool(link.registration and len(link.snapshot.unknown_tags) == 2), timeout=30_000)

    bench.click_cell(bench.terrain.table, "Building 1")
    bench.choose("Selected", "Tie to a tag that lies in it")
    bench.click((12, 12))
    bench.open_tab(bench.forces)
    bench.click_cell(bench.forces.table, "Tank")
    bench.choose("Selected", "Click its tag in the picture")
    bench.click((26, 8))
    qtbot.waitUntil(
        lambda: {one.state for one in bench.client.position.pieces.values()} == {"seen"}, timeout=30_000
    )

    (house,), (tank,) = bench.game.terrain, bench.game.units
    assert (house.mount.tag, house.mount.size) == (30, pytest.approx(1.8, abs=0.05))
    assert (house.pose.at, house.footprint) == (near((12, 12)), near(BOX))
    assert (tank.mount.tag, tank.pose.at, tank.pose.heading) == (41, near((26, 8)), pytest.approx(140, abs=2))
