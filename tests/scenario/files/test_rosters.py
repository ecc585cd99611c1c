import datetime
import zipfile

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tabletop_ar.problems import Problem
from tabletop_ar.rules.registry import load_rules
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.checks import check_new_units
from tabletop_ar.scenario.edits.roster_import import plan_import
from tabletop_ar.scenario.keys.vocabulary import Vocabulary
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.scenario.rosters.column_matching import RosterContext
from tabletop_ar.scenario.rosters.model import Corrections
from tabletop_ar.scenario.rosters.reading import read_roster
from tabletop_ar.scenario.rosters.units import match_roster
from tabletop_ar.table.board import Side
from tabletop_ar.table.pieces import Base
from tabletop_ar.table.pose import Pose

GAME = Scenario(rules=("lightning-war", "rangefinding"), sides=(Side("German"), Side("Soviet")))
CLEAN = """name,side,type,tag,x,y,base,status,hidden
Jäger 1,German,vehicle,100,12.5,30,1x1.5,moving closed,false
"Pak, left",German,gun,101,,,1.25,,true
"""
ROWS = [
    ["name", "side", "type", "tag", "x", "y", "base", "status", "hidden"],
    ["Jäger 1", "German", "vehicle", 100.0, 12.5, 30, "1x1.5", "moving closed", False],
    ["Pak, left", "German", "gun", 101, None, None, 1.25, None, True],
]


def read(source):
    """With no preview, as when a scenario names the roster."""
    roster, faults = read_roster(source, needs_header=True), []
    context = RosterContext(Vocabulary(load_rules(GAME.rules)))
    listed = match_roster(roster, context, Corrections(), GAME.tag_size, faults).listed
    units, entries = [one.unit for one in listed], [one.entry for one in listed]
    return check_new_units(units, entries, faults, GAME, roster.name)


def previewed(source):
    return plan_import(read_roster(source), GAME, Corrections(side="Soviet"), "none")


def mistakes(source):
    with pytest.raises(Problem) as raised:
        read(source)
    return raised.value.lines


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_clean_roster():
    tank, gun = read(CLEAN)
    assert (tank.name, tank.mount.tag, tank.pose, tank.base) == (
        "Jäger 1",
        100,
        Pose(12.5, 30),
        Base(1, 1.5, False),
    )
    assert (tank.status, tank.hidden) == ({"moving", "closed"}, False)
    assert (gun.name, gun.pose, gun.base, gun.hidden) == ("Pak, left", None, Base(1.25, 1.25), True)


AS_SAVED = {
    "semicolons and decimal commas": "name;side;type;tag;x;y;base;status;hidden\n"
    'Jäger 1;German;vehicle;100;12,5;30;1 x 1,5;"moving;closed";FALSE\n'
    "Pak, left;German;gun;101;;;1,25;;TRUE\n",
    "copied from a spreadsheet": "Name\tSide\tType\tTag\tX\tY\tBase\tStatus\tHidden\r\n"
    "Jäger 1\tgerman\tVEHICLE\t100.0\t12.5\t30\t1×1½\tMoving, Closed\t\r\n"
    "Pak, left\tGerman\tGun\t101\t-\t-\t1.25\t\tyes",
    "title, blanks and total": "Kampfgruppe, July 1944\n,,,\n" + CLEAN.replace("\n", "\n\n") + "Total,,,2\n",
    "excel's separator line": "sep=,\n" + CLEAN,
    "an empty first and last column": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "the header again": CLEAN.replace('"Pak', CLEAN.split("\n")[0] + '\n"Pak'),
    "other headings": CLEAN.replace("name,side,type,tag,x,", ' Unit ,Side,Unit type,Tag ID,"X (in)",'),
    "a table from a forum": "| name | side | type | tag | at | base | status | hidden |\n|---|---|\n"
    "| Jäger 1 | German | vehicle | 100 | 12.5 30 | 1x1.5 | moving closed | no |\n"
    "| Pak, left | German | gun | 101 | | 1.25 | | x |",
}


@pytest.mark.parametrize("text", AS_SAVED.values(), ids=AS_SAVED)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_as_people_really_save_them(tmp_path, text, encoding):
    (path := tmp_path / "army.csv").write_bytes(text.encode(encoding))
    assert read(path) == read(text) == read(CLEAN)


def test_a_workbook_with_notes_and_a_sheet_for_each_company(tmp_path):
    path = workbook(tmp_path / "army.xlsx", [["Notes"]], [["1st Company"], [], *ROWS[:2]], [ROWS[0], ROWS[2]])
    assert read(path) == read(CLEAN)


def test_a_heading_may_give_the_unit_of_length():
    (unit,) = previewed("name,type,Base (mm),x [cm],y [cm]\nA,gun,25.4x50.8,254,1 in").units
    assert (unit.base.width, unit.base.depth, *unit.pose.at) == pytest.approx((1, 2, 100, 1))


def test_rule_keys_are_read_and_the_users_own_columns_are_kept():
    (unit,) = previewed("name,type,Forward observer,Points,Notes\nA,gun,9,120,Painted").units
    assert (unit.side, unit.keys) == ("Soviet", {"forward_observer": 9})
    assert unit.extra == {"points": 120, "notes": "Painted"}


@pytest.mark.parametrize("cell", ["T-34 1; T-34 2", "T-34 1 T-34 2", '"t-34 1, t-34 2"'])
def test_a_blind_lists_names_that_hold_spaces(cell):
    blind, *held = previewed(f"name,type,holds\nBlind,blind,{cell}\nT-34 1,vehicle\nT-34 2,vehicle").units
    assert blind.holds == ("T-34 1", "T-34 2")
    assert all(unit.hidden for unit in held)


@pytest.mark.parametrize(
    ("old", "new", "row", "words"),
    [
        ("hidden", "hiden", 1, 'Did you mean "hidden"?'),
        (",tag,", ",tga,", 1, 'Did you mean "tag"?'),
        (",tag,", ",x,", 1, "two columns"),
        (",type,", ",extra.type,", 1, 'no "type" column'),
        ("name,", "who,", 1, "no header"),
        ("12.5", "12,5", 2, "under no heading"),
        ("12.5", "", 2, "both x and y"),
        ("12.5", "#DIV/0!", 2, "not a length"),
        ("German,gun", "Germans,gun", 3, 'did you mean "German"?'),
        ("101", "100", 3, 'already on unit "Jäger 1"'),
        ("true", "perhaps", 3, "true nor false"),
        ('"Pak, left"', "", 3, "name: is missing"),
    ],
)
def test_a_mistake_names_its_row(old, new, row, words):
    (mistake,) = mistakes(CLEAN.replace(old, new))
    assert f", row {row}: " in mistake
    assert words in mistake


def test_a_quote_that_is_never_closed_loses_no_units_silently():
    assert "row 2" in mistakes('type,name\ngun,"Pak 1\ngun,Pak 2\ngun,Pak 3\n')[0]


def test_a_cell_that_the_spreadsheet_made_a_date_is_not_guessed_at(tmp_path):
    rows = [["name", "side", "type", "base"], ["A", "German", "gun", datetime.date(2024, 5, 1)]]
    assert "made this a date" in mistakes(workbook(tmp_path / "army.xlsx", rows))[0]


def test_a_formula_that_was_never_worked_out_is_not_taken_for_an_empty_cell(tmp_path):
    rows = [["name", "side", "type", "tag"], ["A", "German", "gun", 100], ["B", "German", "gun", "=D2+1"]]
    (mistake,) = mistakes(workbook(tmp_path / "army.xlsx", rows))
    assert "row 3" in mistake
    assert "formula" in mistake


def test_rosters_past_the_limits_and_damaged_ones_are_refused(tmp_path):
    path = workbook(tmp_path / "army.xlsx", ROWS)
    (cut := tmp_path / "cut.xlsx").write_bytes(path.read_bytes()[:2000])
    (old := tmp_path / "old.xls").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(500))
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/large", bytes(limits.MOST_UNPACKED_BYTES))
    assert "damaged" in mistakes(cut)[0]
    assert "old .xls" in mistakes(old)[0]
    assert "unpacks to more" in mistakes(path)[0]
    assert "limit of 2000 units" in mistakes("name,type\n" + "A,gun\n" * 2001)[0]
    assert "limit of 5000 rows" in mistakes("name,type\n" + "\n" * 6000 + "A,gun")[0]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.integers(0, len(CLEAN)),
    st.integers(0, 6),
    st.binary(max_size=4) | st.text('",;\t\n\r.-x1', max_size=4),
)
def test_a_spoilt_roster_is_read_or_named(tmp_path, start, cut, scrap):
    data = CLEAN.encode()
    scrap = scrap if isinstance(scrap, bytes) else scrap.encode()
    (path := tmp_path / "army.csv").write_bytes(data[:start] + scrap + data[start + cut :])
    try:
        assert all(unit.name for unit in read(path))
    except Problem as problem:
        assert all(line.startswith(str(path)) for line in problem.lines)
