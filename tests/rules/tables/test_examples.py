"""The manual's steps, and the mistakes that can be made in the examples' sections."""

import random
import re
import tomllib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.live.demo import SAMPLES
from tabletop_ar.problems import Problem
from tabletop_ar.rules.registry import load_rules
from tabletop_ar.scenario.files.reading import read_scenario
from tests.rules.skirmish import all_pairs, seeds, whole_number_table
from tests.rules.tables.own_games import EXAMPLES
from tests.rules.test_own_rules import edited, junk, mistakes, places_in
from tests.rules.test_pairs_affected import agrees_with_full_judging

DOCS = Path(__file__).parents[3] / "docs"
STEPS = (DOCS / "first-rules.md").read_text("utf-8").split("\n## ")[1:7]
PLATOON, SKIRMISH, BLINDS = EXAMPLES.values()


def file_after(step):
    snippets = [re.search(r"```toml\n(.*?)```", text, re.DOTALL)[1] for text in STEPS[:step]]
    if step == 6:
        snippets[2] = snippets[2].removesuffix("]\n") + snippets.pop() + "]\n"
    return "\n".join(snippets)


def test_the_manuals_steps_come_to_the_shipped_file():
    assert tomllib.loads(file_after(6)) == tomllib.loads(PLATOON)


@pytest.mark.parametrize("step", range(1, 7))
def test_each_step_of_the_manual_plays_and_says_what_is_quoted(step):
    game = Session.start(replace(read_scenario(SAMPLES / "heads-down.toml"), rules_text=file_after(step)))
    view = View(game.position)
    steps = list(view.explain(view.sightings.get("Able 1", "Hazel 1")).steps)
    if step >= 5:
        steps += game.act("order-dash" if step == 5 else "order-hold", {"unit": "Able 1"}).steps
    game.act("next-phase")
    steps += game.preview("fire", {"unit": "Able 1", "target": "Hazel 1"}).steps
    said = [each.text for each in steps]
    assert {"Able 1 sees Hazel 1.", *re.findall(r"(?m)^> (.*)", STEPS[step - 1])} <= set(said)


@pytest.mark.parametrize(
    ("text", "old", "new", "remedy"),
    [
        (PLATOON, "move = 4", 'move = "slow"', '"slow" is not a length'),
        (PLATOON, "{ close = 6 } }", '{ close = "near" } }', "is not a length"),
        (PLATOON, 'like = "wall"', 'like = "fence"', "Choose from: woods, building, wall"),
        (PLATOON, 'blocks = "never"', 'blocks = "nevre"', 'Did you mean "never"?'),
        (PLATOON, 'cover = "hard"\n', 'cover = "heavy"\n', "Choose from: none, soft, hard"),
        (PLATOON, 'colour = "#3f7d3a"', 'colour = "leafy"', 'Write a name such as "blue"'),
        (PLATOON, 'name = "wheat"', 'name = "hedge"', "Choose another word"),
        (PLATOON, 'move = "x2"', 'move = "double"', 'a multiple such as "x2"'),
        (PLATOON, '"not pins 1+"', '"pins > 1"', 'such as "pins 2+"'),
        (PLATOON, '"not pins 1+"', '"not pin 1+"', 'Did you mean "pins"?'),
        (PLATOON, "radius = 8", "radius = -8", "Use 0 or more"),
        (PLATOON, "{ pins = -3 }", "{ pinz = -3 }", 'Did you mean "pins"?'),
        (PLATOON, 'band = "long"', 'band = "lnog"', 'Did you mean "long"?'),
        (PLATOON, 'facing = "front"', 'facing = "fore"', "is not a choice here"),
        (PLATOON, 'height = "above"', 'hieght = "above"', 'Did you mean "height"?'),
        (PLATOON, 'height = "above"', "seen_below = 0.5", 'Add sight = "true" under [sight]'),
        (PLATOON, 'add = 1,  unit = "hold"', 'unit = "hold"', "add: is missing"),
        (PLATOON, '{ "Rifle" = 2', '{ "Rifles" = 2', 'Did you mean "Rifle"?'),
        (PLATOON, "never = 1", "never = 6", "Make this less"),
        (SKIRMISH, 'dice = "d10"', 'dice = "ten"', 'Write "d6" or "2d6"'),
        (SKIRMISH, "seen_below = 0.25", "seen_below = 25", 'such as 0.5, or "50%"'),
        (
            BLINDS,
            "{ near = 9, middling = 18, distant = 36 }",
            "{ near = 9, middling = 18, distant = 9 }",
            "end at the same range",
        ),
        (BLINDS, 'phase = "Spot"', 'phase = "Look"', "is not a choice here"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_has_its_line_and_a_remedy(text, old, new, remedy):
    line = text[: text.index(old)].count("\n") + 1
    (mistake,) = mistakes(edited((old, new), text=text))
    assert mistake.startswith(f"club.toml, line {line}: ") and remedy in mistake


@settings(max_examples=80)
@given(st.sampled_from(list(EXAMPLES)), seeds, st.none() | junk)
def test_a_damaged_example_is_refused_in_words_or_plays(name, seed, value):
    chance, document = random.Random(seed), tomllib.loads(EXAMPLES[name])
    holder, key = chance.choice(list(places_in(document)))
    if value is None:
        del holder[key]
    else:
        holder[key] = value
    with suppress(Problem):
        system = load_rules(["club.toml"], rules_text=tomlkit.dumps(document)).base
        situation = whole_number_table(system, chance, count=4)
        assert len(system.explain_all(situation, *all_pairs(situation))) == 8


@pytest.mark.parametrize("name", EXAMPLES)
def test_judging_only_what_a_change_affects_agrees_with_judging_everything(name):
    assert agrees_with_full_judging(load_rules(["club.toml"], rules_text=EXAMPLES[name]).base, 1)
