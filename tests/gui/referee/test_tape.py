"""Moves, weapons, templates, objectives and zones, as the referee meets them in the window."""

from dataclasses import replace

import pytest

from tabletop_ar.gui.referee.tools.template_tool import TemplateShape
from tabletop_ar.live.host.host import Host
from tabletop_ar.live.opening import Opening
from tabletop_ar.table.weapons import Band, Weapon
from tests.game.games import scenario, unit
from tests.gui.referee.user import SHIFT, words_in

RIFLE = Weapon("Rifle", (Band("short", 12), Band("long", 24)))


@pytest.fixture
def user(user):
    units = (
        unit("Hale", "Red", (10, 40), "infantry", move=6, weapons=(RIFLE,)),
        unit("Tank", "Blue", (30, 40)),
        unit("Truck", "Blue", (32, 40)),
    )
    user.play(Opening(Host.start(replace(scenario(*units, rules=("line-of-sight",)), terrain=()))))
    return user


def lettering(user):
    return [text.text for text in user.window.canvas.texts]


def laid(user):
    return [[each.name for each in under.units] for _, under in user.client.view.templates]


def type_in_cell(user, table, name, title, text):
    table.choose([name])
    table.model().setData(table.cell(name, title), text)
    user.settle()


def test_a_selected_unit_shows_its_move_and_its_bands(user):
    user.click_table("Hale")
    assert {"Move 6 in", "Rifle short 12 in", "Rifle long 24 in"} <= set(lettering(user))
    assert user.window.panel.sightings.list.topLevelItem(1).text(0).strip() == "Rifle long · side"
    user.client.act("move", {"unit": "Hale", "to": (14, 40)})
    user.settle()
    assert "2 in left" in lettering(user)
    user.from_menu("View", "Weapon ranges")
    assert "Rifle long 24 in" not in lettering(user)


def test_a_move_that_is_too_far_is_allowed_with_one_click(user):
    user.drag("Hale", (10, 30))
    assert "Hale has moved too far" in words_in(user.window.panel.alerts)
    user.push("Allow")
    assert "too far" not in words_in(user.window.panel.alerts)


def test_templates_are_laid_with_the_mouse(user):
    controls = user.window.view_menus.templates
    user.from_menu("Tools", "Template")
    user.type("5", into=controls.across)
    assert controls.tool.shape == TemplateShape(width=5)
    user.click_table((28, 40))
    assert laid(user) == [["Tank"]]
    user.click_table((31, 41))
    assert laid(user) == [["Tank", "Truck"]]
    user.pick(controls.kind, "Line")
    user.click_table("Hale")
    user.click_table((30, 40), SHIFT)
    assert laid(user) == [["Tank", "Truck"], ["Tank"]]
    user.push("Lift all")
    assert laid(user) == []
    user.press("Esc", "Esc")
    assert not controls.isVisible()


def test_objectives_and_zones_are_built_and_undone(user):
    user.window.workspace.set_building(True)
    panel, now = user.window.workspace.build.markings, lambda: user.client.position.scenario
    user.turn_to("Objectives")
    user.push("Put down")
    user.click_table((30, 38))
    assert "Objective 1: Blue 2" in lettering(user)
    type_in_cell(user, panel.objectives, "Objective 1", "Radius", "2")
    type_in_cell(user, panel.objectives, "Objective 1", "Name", "Bridge")
    assert "Bridge: Blue 1" in lettering(user)
    user.push("Adjust")
    user.drag((30, 38), (10, 38))
    assert now().objectives[0].at == (10, 38)
    user.push("Draw")
    user.drag((0, 0), (20, 12))
    for corner in ((40, 0), (60, 0), (50, 10)):
        user.click_table(corner)
    user.press("Return")
    assert [(zone.side, zone.region.core.area) for zone in now().zones] == [("Red", 240), ("Red", 100)]
    panel.zones.choose([now().zones[0].name])
    panel.zones.remove_selected()
    user.settle()
    assert len(now().zones) == 1
    user.press("Ctrl+Z")
    assert len(now().zones) == 2


def test_move_weapons_and_an_oval_base_are_typed_in_the_forces_table(user):
    user.window.workspace.set_building(True)
    table = user.window.workspace.build.forces.table
    for title, text in (("Move", "9"), ("Weapons", "Rifle: short 12, long 24"), ("Base", "2 x 4 oval")):
        type_in_cell(user, table, "Tank", title, text)
    tank = user.unit("Tank")
    assert (tank.move, tank.weapons, tank.base.oval) == (9, (RIFLE,), True)
    assert table.cell("Tank", "Base").data() == "2 × 4 in oval"
