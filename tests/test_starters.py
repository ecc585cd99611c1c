"""The double-click starters of a clone. The Mac's is plain sh, so it runs here against stand-in Pythons."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tabletop_ar import start

MAC, WINDOWS = start.CHECKOUT / "start-macos.command", start.CHECKOUT / "start-windows.bat"
needs_sh = pytest.mark.skipif(os.name == "nt", reason="Windows has no sh")


def double_click(tmp_path, pythons, starter=MAC):
    """`pythons` gives each stand-in's exit status."""
    (programs := tmp_path / "programs").mkdir()
    (programs / "dirname").symlink_to(shutil.which("dirname"))
    for name, status in pythons.items():
        script = f'#!/bin/sh\n[ "$1" = -V ] && exit 0\necho "{name} $* in $(pwd -P)"\nexit {status}\n'
        (programs / name).write_text(script)
        (programs / name).chmod(0o755)
    ran = subprocess.run(
        [starter], cwd=tmp_path, env={"PATH": str(programs)}, input="\n", capture_output=True, text=True
    )
    return ran.returncode, ran.stdout


@needs_sh
def test_a_mac_starts_the_newest_python_in_the_clone(tmp_path):
    ran = double_click(tmp_path, {"python3": 0, "python3.11": 0, "python3.13": 0})
    assert ran == (0, f"python3.13 -m tabletop_ar.start in {start.CHECKOUT}\n")


@needs_sh
@pytest.mark.parametrize(
    ("pythons", "words"),
    [({"python3": 0, "python3.9": 0}, "Install Python 3.14"), ({"python3.14": 3}, "the reason is above")],
)
def test_a_macs_window_stays_open_to_say_what_went_wrong(tmp_path, pythons, words):
    status, said = double_click(tmp_path, pythons)
    assert status == 1 and words in said and "Press Return" in said


@needs_sh
def test_a_starter_moved_out_of_the_clone_says_so(tmp_path):
    moved = Path(shutil.copy(MAC, tmp_path))
    assert "must stay in the project's folder" in double_click(tmp_path, {"python3.14": 0}, moved)[1]


def test_each_starter_has_its_systems_line_endings():
    assert b"\r" not in MAC.read_bytes()
    assert WINDOWS.read_bytes().count(b"\r\n") == WINDOWS.read_bytes().count(b"\n")


def test_the_starters_name_the_supported_pythons():
    assert tuple(re.search("for version in (.*);", MAC.read_text())[1].split()) == start.SUPPORTED
    for starter in (MAC, WINDOWS):
        assert f"Python {start.SUPPORTED[-1]} to {start.SUPPORTED[0]}," in starter.read_text()
