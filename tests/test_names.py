"""One name for one thing: a search for a class finds one definition."""

import re
from collections import defaultdict
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "tabletop_ar"


def classes_defined_twice(folder):
    files = defaultdict(list)
    for path in sorted(folder.rglob("*.py")):
        for name in re.findall(r"(?m)^class (\w+)", path.read_text(encoding="utf-8")):
            files[name].append(path.relative_to(folder).as_posix())
    return {name: paths for name, paths in files.items() if len(paths) > 1}


def test_no_class_name_is_defined_twice():
    assert classes_defined_twice(PACKAGE) == {}


def test_a_repeated_name_is_found(tmp_path):
    (tmp_path / "a.py").write_text("class Shot: ...\nclass Shots: ...\n")
    (tmp_path / "b.py").write_text("class Shot(int): ...\n")
    assert classes_defined_twice(tmp_path) == {"Shot": ["a.py", "b.py"]}
