"""docs/api.md lists what a rule system may import: all of it exists, and it is enough to write one."""

import ast
import importlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
LISTED = {
    (f"tabletop_ar.{module}", name)
    for module, names in re.findall(r"(?m)^\| `((?:rules|table)\.\w+)` \|([^|]+)\|", PAGE)
    for name in re.findall(r"`(\w+)`", names)
}


def test_every_listed_name_can_be_imported():
    assert len(LISTED) > 50
    assert [
        (module, name) for module, name in LISTED if not hasattr(importlib.import_module(module), name)
    ] == []


@pytest.mark.parametrize(
    "system", ["tabletop_ar/rules/line_of_sight.py", "tests/fixtures/release-1.0/outside-rules/club_rules.py"]
)
def test_a_system_imports_only_what_is_listed(system):
    imported = {
        (node.module, alias.name)
        for node in ast.walk(ast.parse((ROOT / system).read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("tabletop_ar")
        for alias in node.names
    }
    assert imported and imported - LISTED == set()
