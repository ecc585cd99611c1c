"""A house ruling that changed is the default in new games, and leaves recorded games as they were."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tabletop_ar.game.session import Session
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.line_of_sight import LineOfSight
from tabletop_ar.rules.registry import load_rules

RECORD = Path(__file__).parents[1] / "fixtures" / "release-1.0" / "games" / "terrace" / "record"


@pytest.fixture(autouse=True)
def changed_ruling(monkeypatch):
    added = Field("kinder", "flag", default=True, formerly=False)
    monkeypatch.setattr(LineOfSight, "option_fields", (*LineOfSight.option_fields, added))


def test_a_new_game_has_the_new_ruling():
    assert load_rules(["line-of-sight"]).base.options["kinder"] is True


def test_an_old_game_keeps_the_old_ruling_through_an_edit(tmp_path):
    folder = shutil.copytree(RECORD, tmp_path / "game")
    for name in ("Edited", "Edited again"):
        session = Session.resume(folder)
        assert session.position.rules.base.options["kinder"] is False
        session.edit(replace(session.position.scenario, name=name), "Renamed.")
        assert session.position.rules.base.options["kinder"] is False
        session.close()
