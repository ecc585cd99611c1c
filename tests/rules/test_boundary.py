"""No code outside rules/ names a rule system, so a new one needs no change anywhere else."""

import re
from pathlib import Path

import pytest

import tabletop_ar
from tabletop_ar.rules.registry import catalogue

PACKAGE = Path(tabletop_ar.__file__).parent
# With spaces, "line of sight" is everyday wargaming and no system's name.
SPELLINGS = [
    listing.name.removeprefix("song-of-").replace(
        "-", "[-_]?" if listing.name == "line-of-sight" else "[-_ ]?"
    )
    for listing in catalogue()
]
PATTERN = re.compile("|".join(SPELLINGS), re.IGNORECASE)


def test_no_code_outside_rules_names_a_system():
    sources = [path for path in PACKAGE.rglob("*.py") if PACKAGE / "rules" not in path.parents]
    assert sources
    assert {path.name: found for path in sources if (found := PATTERN.findall(path.read_text("utf-8")))} == {}


@pytest.mark.parametrize(
    "code", ['== "air-recon"', "import lightning_war", "PortableWargame()", "# Rangefinding"]
)
def test_the_guard_knows_each_spelling(code):
    assert PATTERN.search(code)
