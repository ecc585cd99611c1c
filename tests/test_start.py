"""The start-up script's decisions. CI runs the real thing."""

import ast
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tabletop_ar import start, system_libraries


def test_an_unsupported_python_gets_an_instruction(monkeypatch):
    monkeypatch.setattr(start, "_VERSION", "3.10")
    monkeypatch.setattr("shutil.which", lambda _name: None)
    with pytest.raises(SystemExit, match=r"this is 3\.10\. Install Python 3\.14"):
        start.main(["demo"])


@pytest.mark.parametrize("name", ["__init__.py", "start.py"])
def test_an_old_python_can_read_as_far_as_the_version_check(name):
    source = Path(start.__file__).with_name(name).read_text(encoding="utf-8")
    assert ast.parse(source, feature_version=(3, 7)).body


def test_a_missing_library_is_named_by_its_package(monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr(system_libraries, "_loads", lambda library: library != "libxcb-cursor.so.0")
    assert system_libraries.missing_packages(x11=False) == []
    assert "apt-get install libxcb-cursor0\n" in system_libraries.instruction(
        system_libraries.missing_packages()
    )


@pytest.mark.parametrize("python", start.SUPPORTED)
@pytest.mark.parametrize(
    ("system", "machine", "pupil_has_wheels"),
    [
        ("win32", "AMD64", True),
        ("darwin", "arm64", True),
        ("linux", "x86_64", True),
        ("darwin", "x86_64", False),
        ("linux", "aarch64", False),
    ],
)
def test_every_computer_gets_exactly_one_tag_library(python, system, machine, pupil_has_wheels):
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8"))
    computer = {"python_version": python, "sys_platform": system, "platform_machine": machine}
    offered = [Requirement(line) for line in project["project"]["dependencies"] if "apriltags" in line]
    chosen = [each.name for each in offered if each.marker.evaluate(computer)]
    assert chosen == ["pupil-apriltags" if pupil_has_wheels and python != "3.14" else "pyapriltags"]


@pytest.mark.parametrize(("made_by", "cleared"), [("3.13.5", True), ("3.14.0", False)])
def test_an_environment_of_another_python_is_made_afresh(monkeypatch, tmp_path, made_by, cleared):
    (tmp_path / "pyvenv.cfg").write_text(f"home = /usr/bin\nversion = {made_by}\n")
    commands = []
    monkeypatch.setattr(start, "_VERSION", "3.14")
    monkeypatch.setattr(start, "ENVIRONMENT", tmp_path)
    monkeypatch.setattr("subprocess.call", lambda command, **_: commands.append(command))
    start._install_project(extra="")
    assert ("--clear" in commands[0]) == cleared
