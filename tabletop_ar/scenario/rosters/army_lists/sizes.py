"""The sizes of models, which army lists leave out: the choices, our guesses, and those the user has given."""

import contextlib
import json
from collections.abc import Iterable
from pathlib import Path

from tabletop_ar.folders import data_folder
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.rosters.model import Corrections, ModelSize, Roster, SizeKey
from tabletop_ar.text_files.decoding import read_text, write_text

FORMAT = 1
CHOICES: dict[SizeKey, tuple[str, ...]] = {
    "base": (
        *(f"{across}mm" for across in (20, 25, 28.5, 32, 40, 50, 60, 80, 90, 100, 130, 160)),
        *(f"{oval}mm oval" for oval in ("35x60", "42x75", "52x90", "70x105", "92x120", "109x170")),
        *(f"{hull}in" for hull in ("2x3", "2x4", "3x4.5", "3.5x5.5", "4x7", "5x9")),
    ),
    "height": tuple(f"{inches}in" for inches in (0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8)),
}
_ON_FOOT: dict[SizeKey, str] = {"base": "32mm", "height": "1.25in"}
_VEHICLE: dict[SizeKey, str] = {"base": "3x4.5in", "height": "2in"}


def remembered_sizes() -> dict[str, dict[str, str]]:
    """By the squad's name in lower case. A damaged file counts as empty, so the preview asks again."""
    with contextlib.suppress(Problem, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        kept = json.loads(read_text(_file()))["squads"]
        return {name: {key: str(value) for key, value in sizes.items()} for name, sizes in kept.items()}
    return {}


def size_of(squad: str, key: SizeKey, is_vehicle: bool, remembered: dict[str, dict[str, str]]) -> ModelSize:
    """What the user gave before for a squad of this name, or else a guess for 28 mm models."""
    if given := remembered.get(squad.casefold(), {}).get(key):
        return ModelSize(squad, key, given, "sure")
    return ModelSize(squad, key, (_VEHICLE if is_vehicle else _ON_FOOT)[key], "guessed")


def corrected_sizes(roster: Roster, corrections: Corrections) -> list[ModelSize]:
    """A list's sizes, with the user's choices in place of the guesses."""
    chosen = corrections.sizes
    return [
        size._replace(value=chosen[size], certainty="chosen") if size in chosen else size
        for size in roster.sizes
    ]


def remember_sizes(sizes: Iterable[ModelSize]) -> None:
    """Keep the sizes that the user has agreed to, for the next list with those squads."""
    kept = remembered_sizes()
    for size in (sizes := list(sizes)):
        kept.setdefault(size.squad.casefold(), {})[size.key] = size.value
    if sizes:
        write_text(
            _file(), json.dumps({"format": FORMAT, "squads": kept}, ensure_ascii=False, indent=1) + "\n"
        )


def _file() -> Path:
    return data_folder() / "model-sizes.json"
