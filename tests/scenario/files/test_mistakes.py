import math
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tabletop_ar.game.session import Session
from tabletop_ar.problems import Problem
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.checks import check_scenario
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.table.pieces import Base
from tabletop_ar.text_files.decoding import MOST_FILE_BYTES
from tests.scenario.files.ridge import RIDGE, line_of, mistakes_of, write_ridge

ONE_MISTAKE = [
    ("format = 1", "format = 2", "newer version"),
    ('rules = ["lightning-war"', 'rules = ["lightening-war"', 'Did you mean "lightning-war"?'),
    ('name = "Ridge road"', 'nmae = "Ridge road"', 'Did you mean "name"?'),
    ("[tags]", "[tgas]", 'Did you mean "tags"?'),
    ('size = ["6ft", "4ft"]', "size = [72, -48]", "above 0"),
    ('size = ["6ft", "4ft"]', 'size = ["6ft", "4ft"', "Close every ["),
    ('size = "2 cm"', "size = 20mm", "quotes"),
    ('size = "2 cm"', "size = 20", 'Write "20mm"'),
    ('size = "2 cm"', "size = nan", "not a length"),
    ('family = "tag36h11"', 'family = "tag16h5"', "tag36h11"),
    ('lens = "webcam.yml"', r'lens = "C:\Users\webcam.yml"', "with /"),
    ('colour = "#0072b2"', 'colour = "feldgrau"', "not a colour"),
    ("staff_orders = 3", 'allies = ["Sovet"]', 'Did you mean "Soviet"?'),
    ("at = [70, 46]", "at = [700, 46]", "off the 72 × 48 in table"),
    ("at = [2, 46]", "at = [2]", "two lengths"),
    ('kind = "woods"', 'kind = "wood"', 'Did you mean "woods"?'),
    ("tag_height = 0.06", "tag_hieght = 0.06", 'Did you mean "tag_height"?'),
    ("height = 1.5", "height = -1.5", "0 or more"),
    (
        "outline = [[30, 20], [44, 20], [44, 28]",
        "outline = [[30, 20], [44, 28], [44, 20]",
        "near [37.0, 24.0]",
    ),
    ("outline = [[30, 20], [44, 20], [44, 28]", "outline = [[30, 20], [30, 21]", "in a line"),
    ("tag = 100", "tag = 587", "Use 0 to 586"),
    ("tag = 100", "tag = 20", 'already on terrain "Birch wood"'),
    ("tag = 100", "tag = 3", "already on anchor 3"),
    ("tag = 100", "tag = 1.5", "whole number"),
    ('type = "vehicle"', 'type = "vehical"', 'Did you mean "vehicle"?'),
    ('base = ["25mm", "40mm"]', "base = 0", "above 0"),
    ('status = ["moving", "closed"]', 'status = ["movin"]', 'Did you mean "moving"?'),
    ("observation = 8", 'observation = "keen"', "not a number"),
    ("observation = 8", 'holds = ["Jäger"]', "only a Blind"),
    ('name = "Jäger"', 'name = "Panther 1"', "used twice"),
    ('name = "Jäger"', 'name = "Ridge"', "used twice"),
    ('side = "German"\ntype = "infantry"', 'side = "Germna"\ntype = "infantry"', 'did you mean "German"?'),
    ("at = [12, 30.5]", "at = [1200, 30.5]", "far off"),
    ("heading = 45", "heading = inf", "not a number"),
    ("heading = 45", "at = [1, 1]", "each key once"),
    ('holds = ["T-34 1"]', 'holds = ["T34 1"]', 'Did you mean "T-34 1"?'),
    ('holds = ["T-34 1"]', 'holds = ["Jäger"]', "another side"),
    ('contact = "6mm"', 'contcat = "6mm"', 'Did you mean "contact"?'),
]


@pytest.mark.parametrize(("old", "new", "remedy"), ONE_MISTAKE, ids=[case[1] for case in ONE_MISTAKE])
def test_a_mistake_is_named_once_with_its_line_and_remedy(tmp_path, old, new, remedy):
    path = write_ridge(tmp_path, (old, new))
    (mistake,) = mistakes_of(path)
    assert mistake.startswith(f"{path}, line {line_of(old)}: ")
    assert remedy in mistake


def test_all_mistakes_come_at_once_in_the_files_order(tmp_path):
    spoilt = {
        'rules = ["lightning-war"': 'rules = ["lw"',
        "height = 1.5": "height = -1",
        "tag = 100": "tag = 999",
    }
    mistakes = mistakes_of(write_ridge(tmp_path, *spoilt.items(), ("heading = 45", "haeding = 45")))
    lines = [line_of(old) for old in (*spoilt, "heading = 45")]
    assert [int(mistake.split(", line ")[1].split(":")[0]) for mistake in mistakes] == lines


def test_several_lines_that_are_not_toml_come_at_once(tmp_path):
    path = write_ridge(tmp_path, ('kind = "woods"', "kind = woods"), ("heading = 45", "heading = 45°"))
    assert len(mistakes_of(path)) == 2


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ([("[70, 46]", "[40, 2]"), ("[2, 46]", "[20, 2.1]")], "in a line"),
        ([("[70, 46]", "[40, 2]")], "all but one"),
        ([("[[anchor]]\ntag = 3\nat = [2, 46]", "")], "four or more"),
        ([("[70, 46]", "[70, 2]")], "same place"),
        ([("soviet.csv", "german.csv"), ('holds = ["T-34 1"]', "")], "german.csv: there is no such file"),
        ([('"lightning-war",', '"mine.toml",')], "mine.toml: there is no such file"),
    ],
)
def test_mistakes_of_the_whole(tmp_path, changes, words):
    assert words in mistakes_of(write_ridge(tmp_path, *changes))[0]


def test_sides_with_like_names_are_allowed_when_they_are_meant(tmp_path):
    sides = ["Russian", "Prussian", "Team A", "Team B", "Corps I", "Corps II"]
    units = "".join(f'[[unit]]\nname = "{side} 1"\nside = "{side}"\ntype = "gun"\n' for side in sides)
    (path := tmp_path / "sides.toml").write_text(units)
    assert [side.name for side in read_scenario(path).sides] == sides


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a text file"),
        (b"#" * (MOST_FILE_BYTES + 1), "limit of 2 MB"),
        (b"[[unit]]\n" * (limits.MOST_UNITS + 1), "limit of 2000"),
        (b"[[terrain]]\nkind='hill'\noutline=[" + b"[1,1]," * 2001 + b"]", "limit of 2000"),
        (b"a = " + b"[" * 5000 + b"]" * 5000, "nested too deeply"),
        (b"a" + b".a" * 50_000 + b" = 1", "too many dots"),
        (b"format = " + b"9" * 5000, "too long"),
        (b"[table]\nsize = [72, 48]\ngrid = 0.02", "limit is 500 squares"),
    ],
    ids=range(9),
)
def test_files_past_the_limits_are_refused(tmp_path, content, words):
    (path := tmp_path / "big.toml").write_bytes(content)
    assert words in mistakes_of(path)[0]


def test_an_edited_scenario_is_held_to_the_same_checks(tmp_path):
    game = read_scenario(write_ridge(tmp_path))
    check_scenario(game)
    spoilt = replace(game.units[0], base=Base(math.nan, 1), side="Nobody")
    with pytest.raises(Problem) as raised:
        check_scenario(replace(game, units=(spoilt, *game.units[1:])))
    assert [line.split(":")[0] for line in raised.value.lines] == [
        'unit "Panther 1", base',
        'unit "Panther 1", side',
    ]


ODD_VALUES = [
    *("nan", "-inf", "1e308", "-1", "0", "true", '""', '" "', '"\\u0000"', '"../"', '"1/0"', "9" * 400),
    *(
        "1979-05-27",
        "07:32:00",
        "[]",
        "[[]]",
        '[1, "x"]',
        "[[1, 2], [1, 2], [1, 2]]",
        "{}",
        "{ a = nan }",
        "[{}]",
    ),
]
KEYED_LINES = [number for number, line in enumerate(RIDGE.split("\n")) if " = " in line and line[-1] != "["]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(
        st.sampled_from(KEYED_LINES), st.sampled_from([None, *ODD_VALUES]), min_size=1, max_size=2
    )
)
def test_any_value_under_any_key_is_a_problem_or_a_game_that_starts(tmp_path, changes):
    lines = RIDGE.split("\n")
    for number, value in changes.items():
        lines[number] = f"{lines[number].split('=')[0]}= {value}" if value else ""
    path = write_ridge(tmp_path, (RIDGE, "\n".join(lines)))
    try:
        game = read_scenario(path)
    except Problem as problem:
        assert all(line.startswith(str(tmp_path)) for line in problem.lines)
    else:
        assert len(Session.start(game).position.board.units) == len(game.units)
