from dataclasses import replace

import numpy as np
import pytest
import shapely

from tabletop_ar.problems import Problem
from tabletop_ar.rules.registry import load_rules
from tabletop_ar.scenario.anchors import standard_anchors
from tabletop_ar.scenario.checks import check_scenario
from tabletop_ar.scenario.edits import columns, forces, pieces, setting, tags, terrain
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.grid import Grid, Square
from tabletop_ar.table.pieces import Base, Mount, Unit
from tabletop_ar.table.pose import TABLE_FRAME, Pose
from tabletop_ar.table.tag_ids import tag_order

RULES = ("lightning-war", "rangefinding")
EMPTY = Scenario(
    rules=RULES, tag_size=0.8, anchors=standard_anchors((72, 48)), sides=(Side("Blue"), Side("Red"))
)
TANK = Unit(id="", name="T-34", side="Red", type="vehicle", base=Base(1, 2, False))
GAME = forces.add_units(EMPTY, TANK, 3, "behind")
SQUARE = ((10, 10), (14, 10), (14, 12), (10, 12))
WOOD = terrain.add_terrain(GAME, "woods", SQUARE)
SETTING = setting.Setting(
    "Game", RULES, "", (72, 48), None, "tag36h11", 0.8, True, tuple((side.name, side) for side in EMPTY.sides)
)


def names(game):
    check_scenario(game)
    return [unit.name for unit in game.units]


def typed(game, ids, title, text, unit="in"):
    every = columns.unit_columns(game, load_rules(game.rules), unit)
    game = next(column for column in every if column.title == title).write(game, ids, text)
    check_scenario(game)
    return game


def test_new_units_are_numbered_and_take_the_most_distinct_tags():
    assert names(GAME) == ["T-34 1", "T-34 2", "T-34 3"]
    assert tuple(unit.mount.tag for unit in GAME.units) == tag_order("tag36h11")[:3]
    # Half the base's 2 in, and half a tag that is 1 in across with its white margin.
    assert GAME.units[0].mount.offset == (0, -1.5)


def test_copies_join_their_kind_and_never_reuse_a_renamed_units_id():
    game = forces.add_units(pieces.rename(GAME, "T-34 3", "Boss"), replace(TANK, name="SU-76"), 1, "centre")
    assert names(forces.add_like(game, "T-34 1", 2)) == [
        "T-34 1",
        "T-34 2",
        "T-34 4",
        "T-34 5",
        "Boss",
        "SU-76",
    ]
    assert names(forces.add_like(game, "SU-76", 1))[-1] == "SU-76 2"


def test_untagged_copies_stand_abreast_and_on_the_table():
    game = forces.set_out(forces.add_units(EMPTY, TANK, 1, "none"), ["T-34"], Pose(70, 10))
    places = [unit.pose.at for unit in forces.add_like(game, "T-34", 50).units]
    assert places[:3] == [(70, 10), (68.5, 10), (67, 10)]
    assert len(set(places)) == 51
    assert all(0 <= x <= 72 for x, _ in places)


def test_running_out_of_tags_says_so():
    with pytest.raises(Problem, match="Every tag of tag36h11 is in use"):
        forces.add_units(EMPTY, TANK, 580, "centre")


def test_an_army_that_joins_twice_gets_new_names_and_tags_and_its_own_blind():
    army = forces.put_in_blind(GAME, ["T-34 1"], None)
    both = forces.import_units(army, army.units)
    assert len(forces.tag_clashes(army, army.units)) == 4
    assert names(both)[4:] == ["T-34 4", "T-34 5", "T-34 6", "Blind 2"]
    assert both.units[-1].holds == ("T-34 4",)


def test_a_unit_leaves_its_blind_when_shown_removed_or_moved_to_the_enemy():
    game = forces.put_in_blind(GAME, ["T-34 1", "T-34 2", "T-34 3"], None)
    assert all(unit.hidden for unit in game.units[:3])
    game = forces.set_side(
        pieces.remove(forces.set_hidden(game, ["T-34 1"], False), ["T-34 2"]), ["T-34 3"], "Blue"
    )
    assert game.units[-1].holds == ()


def test_a_tag_on_a_tab_stays_against_a_base_that_changes():
    assert typed(GAME, ["T-34 1"], "Base", "2.54 x 10.16", "cm").units[0].mount.offset == (0, -2.5)
    assert typed(GAME, ["T-34 1"], "Tag size", "1.6").units[0].mount.offset == (0, -2)


def test_typing_in_many_rows_counts_up_names_and_tags():
    ids = ["T-34 2", "T-34 3"]
    game = typed(typed(typed(GAME, ids, "Name", "KV"), ids, "Tag", "10"), ids, "Observation", "8")
    assert [(unit.name, unit.mount.tag, unit.keys) for unit in game.units[1:]] == [
        ("KV 1", 10, {"observation": 8}),
        ("KV 2", 11, {"observation": 8}),
    ]


@pytest.mark.parametrize(("title", "text"), [("Name", "T-34 2"), ("Name", ""), ("Tag", "0"), ("Base", "big")])
def test_a_wrong_cell_is_refused(title, text):
    with pytest.raises(Problem):
        typed(GAME, ["T-34 1"], title, text)


@pytest.mark.parametrize("unit", ["in", "cm"])
def test_every_cell_and_preset_can_be_typed_back_as_it_is_shown(unit):
    game = forces.put_in_blind(GAME, ["T-34 2"], None)
    for column in columns.unit_columns(game, load_rules(RULES), unit):
        for index in (0, 3):
            shown = column.show(game.units[index])
            assert (
                column.show(typed(game, [game.units[index].id], column.title, shown, unit).units[index])
                == shown
            )
    for text, base in zip(columns.base_choices(unit), forces.BASE_PRESETS, strict=True):
        found = typed(game, ["T-34 1"], "Base", text, unit).units[0].base
        assert (found.width, found.depth, found.round) == pytest.approx(
            (base.width, base.depth, base.round), abs=0.003
        )


def test_claiming_another_units_tag_swaps_the_two():
    first, second, _ = (unit.mount.tag for unit in GAME.units)
    seen = pieces.change(GAME, ["T-34 2"], pose=Pose(5, 5), state="seen")
    one, two, _ = tags.claim_tag(seen, "T-34 1", second).units
    assert (one.mount.tag, two.mount.tag, two.pose) == (second, first, None)


def test_tied_terrain_stays_put_then_follows_its_tag():
    game = tags.tie_to_tag(WOOD, "Woods 1", Mount(30, 1), Pose(11, 11, 0))
    assert game.terrain[0].footprint == pytest.approx(np.array(SQUARE))
    (turned,) = tags.take_tags_off(
        pieces.change(game, ["Woods 1"], pose=Pose(31, 21, 90)), ["Woods 1"]
    ).terrain
    assert (turned.pose, turned.outline) == (TABLE_FRAME, ((32, 20), (32, 24), (30, 24), (30, 20)))


def test_a_buildings_tag_is_on_its_roof_and_rises_with_it():
    game = tags.give_tags(terrain.set_kind(WOOD, ["Woods 1"], "building"), ["Woods 1"])
    assert (game.terrain[0].pose.at, game.terrain[0].mount.height) == ((12, 11), 2)
    assert terrain.set_height(game, ["Woods 1"], 3).terrain[0].mount.height == 3


@pytest.mark.parametrize("shape", terrain.STOCK_SHAPES)
def test_a_stock_shape_fills_its_box(shape):
    area = shapely.Polygon(terrain.stock_outline(shape, (8, 6), Pose(10, 20)))
    assert area.is_valid
    assert area.bounds == (6, 17, 14, 23)


def test_a_wall_round_a_field_leaves_the_field_open():
    (straight,) = terrain.strip_outlines([(0, 0), (10, 0)], 0.5)
    assert shapely.Polygon(straight).bounds == (0, -0.25, 10, 0.25)
    walls = shapely.union_all(
        [shapely.Polygon(rim) for rim in terrain.strip_outlines([*SQUARE, SQUARE[0]], 0.5)]
    )
    assert not walls.contains(shapely.Point(12, 11))
    assert all(walls.contains(shapely.Point(corner)) for corner in SQUARE)


def test_painting_twice_does_not_pile_up_and_rubbing_out_spares_traced_pieces():
    grid, squares = Grid((72, 48), 4), [Square(2, 2), Square(3, 2)]
    game = terrain.paint_squares(
        terrain.paint_squares(WOOD, grid, squares, "hill"), grid, squares[:1], "hill", 2
    )
    assert [(one.name, one.height) for one in game.terrain[1:]] == [("Hill D3", 1), ("Hill C3", 2)]
    assert terrain.rub_out_squares(game, grid, squares) == WOOD


def test_standard_anchors_follow_the_table_and_measured_ones_do_not():
    larger = replace(SETTING, size=(96, 48))
    assert setting.apply_setting(GAME, larger).anchors == standard_anchors((96, 48))
    measured = (replace(GAME.anchors[0], at=(3, 3)), *GAME.anchors[1:])
    assert setting.apply_setting(replace(GAME, anchors=measured), larger).anchors == measured


def test_anchors_that_are_added_later_take_no_units_tag():
    game = tags.bind_tag(replace(GAME, anchors=()), "T-34 1", 3)
    with pytest.raises(Problem, match="already on anchor 3"):
        check_scenario(setting.apply_setting(game, SETTING))


def test_a_renamed_side_keeps_its_units_and_one_with_units_cannot_go():
    renamed = setting.apply_setting(GAME, replace(SETTING, sides=(("Red", Side("Soviet")),)))
    assert {unit.side for unit in renamed.units} == {"Soviet"}
    with pytest.raises(Problem, match="Red still has units"):
        setting.apply_setting(GAME, replace(SETTING, sides=SETTING.sides[:1]))


def test_changing_the_rules_leaves_a_playable_game():
    game = pieces.change(
        setting.set_options(GAME, RULES[0], {"contact": 1}), ["T-34 1"], status=frozenset({"closed"})
    )
    game = setting.apply_setting(game, replace(SETTING, rules=("song-of-drums-and-shakos",)))
    check_scenario(game)
    assert (game.units[0].type, game.units[0].status) == ("figure", frozenset())
