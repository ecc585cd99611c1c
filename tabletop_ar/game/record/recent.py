"""The games and scenarios that the start page offers."""

import contextlib
import json
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from tabletop_ar.folders import data_folder
from tabletop_ar.game.record.folder import LOG, is_record, record_folder
from tabletop_ar.problems import Problem
from tabletop_ar.text_files.decoding import read_text, write_text

FORMAT = 1
MOST_RECENT = 30


@dataclass(frozen=True)
class Recent:
    """A game or scenario that was opened lately."""

    path: Path
    name: str
    recorded: bool
    """A game to resume or replay, rather than a scenario to start."""
    changed: datetime


def remember(path: Path) -> None:
    """Put a game or scenario first in the list. A failure is ignored: it is not worth stopping a game."""
    with contextlib.suppress(Problem):
        if (paths := _remembered()) is not None:
            latest = list(dict.fromkeys([str(record_folder(path).absolute()), *paths]))[:MOST_RECENT]
            write_text(_file(), json.dumps({"format": FORMAT, "paths": latest}, indent=1))


def recent() -> list[Recent]:
    """List the recent games and scenarios that still exist, latest first, with all in the data folder."""
    paths = dict.fromkeys([*map(Path, _remembered() or ()), *data_folder("games").absolute().iterdir()])
    found = []
    for path in paths:
        with contextlib.suppress(OSError, ValueError):
            recorded = is_record(path)
            if recorded or path.suffix.casefold() == ".toml":
                changed = datetime.fromtimestamp((path / LOG if recorded else path).stat().st_mtime)
                name = re.sub(r"^\d{4}-\d\d-\d\d \d{4} ", "", path.name) if recorded else path.stem
                found.append(Recent(path, name, recorded, changed))
    return sorted(found, key=lambda item: item.changed, reverse=True)[:MOST_RECENT]


def _file() -> Path:
    return data_folder() / "recent.json"


def _remembered() -> list[str] | None:
    """None if a newer version wrote the list, which is then left alone."""
    try:
        stored = json.loads(read_text(_file()))
        return (
            [path for path in stored["paths"] if isinstance(path, str)]
            if stored["format"] <= FORMAT
            else None
        )
    except (Problem, ValueError, KeyError, TypeError, RecursionError):
        return []
