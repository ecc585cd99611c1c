import random
import re
import tomllib
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from tabletop_ar.problems import Problem
from tabletop_ar.rules.lightning_war import LightningWar
from tabletop_ar.rules.registry import load_rules
from tabletop_ar.rules.tables.reading import read_rules_file
from tests.cli.running import run
from tests.rules.skirmish import all_pairs, block, enemy, rule, seeds, unit, whole_number_table

FIRST_FORMAT = (Path(__file__).parents[1] / "fixtures" / "rules-1.toml").read_text(encoding="utf-8")
NIGHT_RAID = (files("tabletop_ar") / "samples" / "rules" / "night-raid.toml").read_text(encoding="utf-8")


def mistakes(text):
    with pytest.raises(Problem) as caught:
        load_rules(["club.toml"], rules_text=text)
    assert all(line.startswith(("club.toml: ", "club.toml, line ")) for line in caught.value.lines)
    return list(caught.value.lines)


def edited(*changes, text=FIRST_FORMAT):
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    return text


def test_a_file_of_the_first_format_rules_as_written():
    def limit(observer, target, *terrain):
        return rule("club.toml", observer, target, *terrain, rules_text=FIRST_FORMAT).details["limit"]

    foot, horse = unit(0, kind="foot"), unit(0, kind="horse")
    assert limit(foot, enemy(9, kind="horse")) == 36
    assert limit(horse, enemy(9, kind="foot", status="hiding")) == 8
    assert limit(horse, enemy(9, kind="foot"), block("wall", 4, 5)) == pytest.approx(20 / 2.54)
    assert limit(foot, enemy(9, kind="foot", status="hiding"), block("woods", 8, 12)) == 0


def test_the_example_has_a_beam_and_a_dog():
    def spots(observer, target):
        return rule("raid.toml", observer, target, rules_text=NIGHT_RAID).spotted

    assert spots(unit(0, kind="searchlight"), enemy(20, 5, kind="soldier"))
    assert not spots(unit(0, kind="searchlight"), enemy(20, 6, kind="soldier"))
    crawler = enemy(7, kind="soldier", status="crawling")
    assert (spots(unit(0, kind="dog"), crawler), spots(unit(0, kind="soldier"), crawler)) == (True, False)


def test_the_least_that_will_do():
    text = (
        'format = 1\nname = "x"\ntypes = ["a"]\n[[table]]\nname = "All"\nrows = [{when = "any", ranges = 12}]'
    )
    assert rule("x.toml", unit(0, kind="a"), enemy(13, kind="a"), rules_text=text).spotted


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('when = "foot",', 'when = "fot",', ['table 2 "Open", row 3 "Foot", when:', 'Did you mean "foot"?']),
        ('when = "foot",', 'when = "foot, not hiding, not horse", colour = 1,', ['row 3 "Foot", colour:']),
        (
            'when = "horse", ranges',
            'when = "horse, hiding", ranges',
            ['hole: no row fits "horse" with no status'],
        ),
        (
            '"Mounted", when = "horse"',
            '"Mounted", when = "horse, not hiding"',
            ['no column fits "horse" that is hiding'],
        ),
        ('when = "foot, hiding"', 'when = "foot"', ['row 3 "Foot", when: no unit ever reaches this row']),
        ("[36, 48]", "[36]", ['row 1 "Horse", ranges: this needs 2']),
        ("[36, 48]", '[36, "far"]', ['row 1 "Horse", range 2: "far" is not a length']),
        ("[36, 48]", "[36, -1]", ["range 2: -1 is too small"]),
        ("metres_per_inch = 10", "", ['"240 m" needs a ground scale']),
        ('inside = ["woods"]', 'inside = ["wood"]', ['table 1 "Cover", inside:', 'Did you mean "woods"?']),
        ('name = "Open"', 'name = "Open"\nbehind = ["wall"]', ["the last table must take every other pair"]),
        ('observation_phase = "Spot"', 'observation_phase = "Spit"', ['Did you mean "Spot"?']),
        ('key = "h"', 'key = "hh"', ['status 1 "hiding", key: "hh" is not one letter']),
        ("[sight]", "[sihgt]", ['sihgt: there is no such key. Did you mean "sight"?']),
        ("format = 1", "format = 2", ["format 2 is from a newer version"]),
        ('name = "border-patrol"', "", ["name: is missing"]),
        ("[36, 48]", "[36, 48", ["Close every [ with a ]", "line"]),
        ('name = "border-patrol"', 'name = "rangefinding"', ["belongs to an add-on"]),
    ],
)
def test_a_mistake_or_a_hole_is_reported_by_place(old, new, expected):
    lines = mistakes(edited((old, new)))
    assert any(all(words in line for words in expected) for line in lines), lines


def test_every_mistake_is_reported_at_once():
    text = edited(("[36, 48]", "[36]"), ("contact = 0.5", 'contact = "near"'), ('"any"', '"anny"'))
    assert len(mistakes(text)) == 3


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[36, 48]", '[36, "far"]'),
        ('when = "foot",', 'when = "fot",'),
        ('key = "h"', 'key = "hh"'),
        ('inside = ["woods"]', 'inside = ["wood"]'),
        ("contact = 0.5", 'contact = "near"'),
        ("[sight]", "[sihgt]"),
        ('observation_phase = "Spot"', "observation_phase = Spot"),
    ],
)
def test_a_mistake_has_the_number_of_its_line(old, new):
    line = FIRST_FORMAT[: FIRST_FORMAT.index(old)].count("\n") + 1
    (mistake,) = mistakes(edited((old, new)))
    assert mistake.startswith(f"club.toml, line {line}: ")


RETYPINGS = {
    "curly quotes": lambda text: re.sub(r'"([^"\n]*)"', r"“\1”", text),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0"),
    "both": lambda text: re.sub(r'"([^"\n]*)"', r"“\1”", text).replace(" ", "\xa0"),
    "capitals": lambda text: re.sub(r"(?m)^\w+ =|= true\b", lambda found: found[0].title(), text),
    "no format": lambda text: text.replace("format = 1", ""),
}


@pytest.mark.parametrize("retyped", RETYPINGS.values(), ids=RETYPINGS)
@pytest.mark.parametrize("text", [FIRST_FORMAT, NIGHT_RAID, LightningWar.source_text], ids=range(3))
def test_a_file_from_a_word_processor_reads_as_a_clean_one(text, retyped):
    assert retyped(text) != text
    assert read_rules_file(retyped(text), "club.toml") == read_rules_file(text, "club.toml")


def test_empty_text_is_an_empty_list():
    text = edited(("contact = 0.5", 'blocked_unless_inside = ""'))
    assert load_rules(["club.toml"], rules_text=text).base.options["blocked_unless_inside"] == ""


def places_in(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places_in(inner)


junk = st.recursive(
    st.sampled_from(
        [0, -1, 3, 1e308, float("nan"), True, "", " ", "any", "not", "gun", "woods", "Fire", "a,b", "9m"]
    ),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "when", ""]), inner),
    max_leaves=4,
)


@settings(max_examples=120)
@given(st.sampled_from([FIRST_FORMAT, NIGHT_RAID, LightningWar.source_text]), seeds, st.none() | junk)
def test_a_damaged_file_is_refused_in_words_or_plays(text, seed, value):
    chance, document = random.Random(seed), tomllib.loads(text)
    holder, key = chance.choice(list(places_in(document)))
    if value is None:
        del holder[key]
    else:
        holder[key] = value
    with suppress(Problem):
        system = load_rules(["club.toml"], rules_text=tomlkit.dumps(document)).base
        situation = whole_number_table(system, chance, count=4)
        assert len(system.explain_all(situation, *all_pairs(situation))) == 8
        system.notices(situation)
        system.figures(situation, situation.board.units[0])


def test_the_rules_command_copies_tables_and_checks_them(tmp_path):
    copy = tmp_path / "club.toml"
    assert "lightning-war" in run("rules").out
    assert run("rules", "lightning-war", "--copy", copy).status == 0
    assert "search_factor = 0.5" in run("rules", copy).out
    copy.write_text(edited(("[80, 35, 20]", "[80, 35]"), text=LightningWar.source_text), encoding="utf-8")
    assert 'row 5 "Vehicle, Stationary", ranges' in run("rules", copy).err
    assert "already there" in run("rules", "lightning-war", "--copy", copy).err
    assert run("rules", "heads-down", "--copy", tmp_path / "ours.toml").status == 0
    assert "hedge (like wall)" in run("rules", tmp_path / "ours.toml").out
    assert "not made of tables" in run("rules", "line-of-sight", "--copy", tmp_path / "other.toml").err
