"""The files in a record's folder: finding them, and adding to them without overwriting any."""

import contextlib
import os
import re
import secrets
import shutil
from datetime import datetime
from itertools import count
from pathlib import Path

from tabletop_ar.folders import data_folder
from tabletop_ar.problems import Problem
from tabletop_ar.whole_file import flush_folder, flush_to_disk, move_into_place

LOG = "game.jsonl"
SPARE_OPENING = "opening.jsonl"
"""A copy of the first entry, the only one that the others cannot do without."""
PROGRESS = "progress.json"
"""The number of the last entry written, which shows when the log has been cut short."""
SET_ASIDE = "set-aside"
"""The folder that keeps a log as it was found, before it was repaired."""
_ATTACHMENT_FOLDERS = ("photos", "video")


def is_log_copy(path: Path) -> bool:
    """Whether a file is a second version of a log, such as a sync service's "conflicted copy"."""
    name = path.name
    named_so = name != LOG and name.startswith("game") and ".jsonl" in name and not name.endswith(".part")
    return named_so and path.is_file()


def log_copies(folder: Path) -> list[Path]:
    """The other versions of the log in a record's folder."""
    return sorted(filter(is_log_copy, folder.glob("game*")))


def record_folder(path: Path) -> Path:
    """The record's folder, given the folder or a log in it: people pick either in a file dialog."""
    return path.parent if path.name in (LOG, SPARE_OPENING) or is_log_copy(path) else path


def is_record(path: Path) -> bool:
    """Whether a path is a record's folder, or a log in one."""
    return is_log_copy(path) or (record_folder(path) / LOG).is_file()


def require_log(path: Path) -> Path:
    """The log that a path stands for. Raises `Problem` if there is none."""
    if is_record(path):
        return path if is_log_copy(path) else record_folder(path) / LOG
    if copies := log_copies(record_folder(path)):
        raise Problem(f'{path}: {LOG} is missing, but there is a copy of it. Open "{copies[-1]}" instead.')
    raise Problem(
        f"{path}: no recorded game is there. Give the folder that holds {LOG}, "
        "or start a game with `tabletop-ar new SCENARIO GAME`."
    )


def new_record_folder(name: str) -> Path:
    """An unused folder for a game, in the user's data folder."""
    safe = " ".join(re.sub(r"[^\w\- ]", " ", name).split())[:60].strip()
    return unused(data_folder("games") / f"{datetime.now():%Y-%m-%d %H%M} {safe}".strip())


def unused(path: Path, suffix: str = "") -> Path:
    """The path if nothing is there, or else the first free one of "NAME (2)", "NAME (3)" and so on."""
    path = path.resolve() if path.name in ("", "..") else path
    stem = path.name.removesuffix(suffix)
    paths = (path if number == 1 else path.with_name(f"{stem} ({number}){suffix}") for number in count(1))
    return next(each for each in paths if not os.path.lexists(each))


def add_file(path: Path, content: bytes) -> Path:
    """Write a new file, whole or not at all. Returns its path, which is numbered if the name was taken."""
    path.parent.mkdir(exist_ok=True)
    path = unused(path, path.suffix)
    replace_file(path, content)
    return path


def replace_file(path: Path, content: bytes) -> None:
    """Write a file, whole or not at all, in place of any that is there."""
    partial = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with partial.open("xb") as file:
            file.write(content)
            flush_to_disk(file)
        move_into_place(partial, path)
    finally:
        with contextlib.suppress(OSError):
            partial.unlink(missing_ok=True)
    flush_folder(path.parent)


def share_attachments(source: Path, target: Path) -> None:
    """Give another record's folder this one's photos and video, as far as they can still be read.

    Hard links take no room or time. Where there are none, as between drives, the files are copied.
    """
    for name in _ATTACHMENT_FOLDERS:
        with contextlib.suppress(OSError):
            shutil.copytree(source / name, target / name, symlinks=True, copy_function=_link_or_copy)


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
