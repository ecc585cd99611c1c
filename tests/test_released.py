"""Games recorded by release 1.0 open whole, give the answers that it gave, and go on ruling as they did.

The fixtures were written by that release itself and must never be made again with later code.
"""

import json
import shutil
from pathlib import Path

import pytest

from tabletop_ar import Game
from tabletop_ar.rules import registry

RELEASE = Path(__file__).parent / "fixtures" / "release-1.0"
GAMES = sorted(folder.name for folder in (RELEASE / "games").iterdir())


@pytest.fixture(autouse=True)
def outside_rules(monkeypatch):
    monkeypatch.syspath_prepend(RELEASE / "outside-rules")
    registry._added.cache_clear()
    yield
    registry._added.cache_clear()


def released_part(now, then):
    """`now` without the keys that have been added since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: released_part(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(released_part, now, then))
    return now


def assert_kept(now, then):
    assert released_part(json.loads(json.dumps(now)), then) == then


def reopen(name, tmp_path):
    answers = json.loads((RELEASE / "games" / name / "answers.json").read_text(encoding="utf-8"))
    return Game(shutil.copytree(RELEASE / "games" / name / "record", tmp_path / name)), answers


@pytest.mark.parametrize("name", GAMES)
def test_a_released_game_opens_with_the_same_answers(name, tmp_path):
    game, answers = reopen(name, tmp_path)
    with game:
        assert_kept(game.position(), answers["referee"])
        for side, known in answers["sides"].items():
            assert_kept(game.position(side), known)


@pytest.mark.parametrize("name", GAMES)
def test_a_released_game_goes_on_ruling_as_it_did(name, tmp_path):
    game, answers = reopen(name, tmp_path)
    with game:
        for step in answers["played_on"]:
            assert_kept(game.act(step["action"], **step["arguments"]), step["answer"])
        assert_kept(game.position(), answers["afterwards"])


@pytest.mark.parametrize("now", [{"range": 2}, {}, {"range": [1]}])
def test_a_changed_or_lost_answer_is_noticed(now):
    assert_kept({"range": 1, "added": True}, {"range": 1})
    with pytest.raises(AssertionError):
        assert_kept(now, {"range": 1})
