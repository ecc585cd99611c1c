"""A hand-written scenario with a roster, to read, spoil and save."""

import shutil
from pathlib import Path

import pytest

from tabletop_ar.problems import Problem
from tabletop_ar.scenario.files.reading import read_scenario

FIXTURES = Path(__file__).parents[2] / "fixtures" / "files"
RIDGE = (FIXTURES / "scenario-1.toml").read_text(encoding="utf-8")


def write_ridge(folder, *changes, encoding="utf-8", newline="\n"):
    text = RIDGE
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    shutil.copy(FIXTURES / "soviet.csv", folder)
    path = folder / "ridge.toml"
    path.write_text(text, encoding=encoding, newline=newline)
    return path


def mistakes_of(path):
    with pytest.raises(Problem) as raised:
        read_scenario(path)
    return raised.value.lines


def line_of(words):
    return RIDGE[: RIDGE.index(words)].count("\n") + 1
