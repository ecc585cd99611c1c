import re
from pathlib import Path

import pytest

import tabletop_ar

PROJECT = Path(__file__).parents[1]


def test_the_manuals_example_prints_what_it_says(monkeypatch, capsys, tmp_path):
    page = (PROJECT / "docs" / "api.md").read_text(encoding="utf-8")
    program, output = (re.search(f"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("python", "text"))
    monkeypatch.chdir(PROJECT)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    exec(program, {})
    assert capsys.readouterr().out == output


def test_bad_input_raises_the_public_problem(tmp_path):
    with pytest.raises(tabletop_ar.Problem, match="no recorded game"):
        tabletop_ar.Game(tmp_path)


def test_the_public_names_are_these():
    assert tabletop_ar.__all__ == ["Game", "Problem", "analyse"]
    assert not hasattr(tabletop_ar, "Session")
