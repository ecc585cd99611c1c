"""Spare copies of tags in the picture move no piece."""

import math
from dataclasses import replace

from tests.vision import scenes
from tests.vision.tracking.rig import PLACES, Rig

BESIDE = {100: (39, 8), 102: (39, 11)}


def lay_sheet(rig, places=BESIDE):
    for tag, at in places.items():
        rig.put(scenes.unit(tag, *at, id=f"spare{tag}"))


def at_home(rig):
    return all(math.dist(rig[tag].pose.at, at) < 0.05 for tag, at in PLACES.items())


def test_units_under_a_book_stay_there_with_a_spare_sheet_beside_the_table():
    rig = Rig()
    lay_sheet(rig)
    rig.started().cover(PLACES[100], PLACES[102], radius=3)
    rig.play(8, rate=1)
    assert at_home(rig) and rig[100].state == rig[102].state == "held"
    rig.cover()
    rig.play(1, rate=3)
    assert at_home(rig) and rig[100].state == "seen" and rig.report.warnings == ()


def test_a_sheet_that_arrives_while_a_unit_is_covered_does_not_take_it():
    rig = Rig().started()
    rig.cover(PLACES[100], radius=3)
    rig.play(2, rate=2)
    lay_sheet(rig)
    rig.play(2, rate=2)
    assert at_home(rig)


def test_a_covered_unit_is_not_taken_to_a_spare_on_the_table():
    rig = Rig().started()
    lay_sheet(rig, {100: (20, 12)})
    rig.play(1, rate=3)
    for radius in (3, 1):  # a book, then a counter
        rig.cover(PLACES[100], radius=radius)
        rig.play(8, rate=1)
        assert at_home(rig)


def test_a_unit_first_seen_on_the_sheet_goes_to_its_model_on_the_table():
    rig = Rig()
    lay_sheet(rig)
    rig.cover(PLACES[100])
    rig.play(1, rate=3)
    rig.cover()
    rig.play(1, rate=3)
    assert at_home(rig)


def test_a_casualty_put_beside_the_table_is_reported_there():
    rig = Rig().started()
    rig.move(100, *BESIDE[100])
    rig.play(1, rate=3)
    assert rig[100].state == "seen" and math.dist(rig[100].pose.at, BESIDE[100]) < 0.1


def test_a_spare_anchor_beside_the_table_is_not_taken_for_one_that_slid():
    rig = Rig().started()
    rig.truth = replace(rig.truth, anchors=(*rig.truth.anchors, replace(rig.truth.anchors[0], at=(39, 12))))
    assert rig.play(1, rate=3) == [] and rig.report.warnings == ()
