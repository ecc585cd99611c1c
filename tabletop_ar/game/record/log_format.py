"""A record's log: a line of JSON for each entry, closed by a checksum. See docs/record.md."""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path

from tabletop_ar.game.record.entries import Entry, entry_data, entry_from
from tabletop_ar.problems import Problem

FORMAT = 1
LOG = "game.jsonl"
SPARE_OPENING = "opening.jsonl"
"""A copy of the first entry, the only one that the others cannot do without."""
LARGEST_LOG = 512 * 2**20
"""Bytes: some fifty times a four-hour game."""

_SEAL = b',"crc":"%08x"}'
_SEAL_LENGTH = len(_SEAL % 0)
_MOST_DAMAGE_LISTED = 10


@dataclass(frozen=True)
class Log:
    entries: list[Entry]
    damage: tuple[str, ...]
    confirmed_bytes: int
    """The file's length without a torn last entry."""


def line_of(entry: Entry) -> bytes:
    data = ({"format": FORMAT} if entry.number == 1 else {}) | entry_data(entry)
    # A name from a badly encoded command line can hold half a character; JSON's own escape keeps it.
    body = json.dumps(data, ensure_ascii=False, separators=(",", ":"))[:-1].encode(errors="backslashreplace")
    return body + _SEAL % zlib.crc32(body) + b"\n"


def record_folder(path: Path) -> Path:
    """People pick the log in a file dialog as readily as the folder that holds it."""
    return path.parent if path.name in (LOG, SPARE_OPENING) else path


def is_record(path: Path) -> bool:
    return (record_folder(path) / LOG).is_file()


def require_record(path: Path) -> Path:
    if not is_record(path):
        raise Problem(
            f"{path}: no recorded game is there. Give the folder that holds {LOG}, "
            "or start a game with `tabletop-ar new SCENARIO GAME`."
        )
    return record_folder(path)


def read_log(path: Path) -> Log:
    log = require_record(path) / LOG
    try:
        if log.stat().st_size > LARGEST_LOG:
            raise Problem(f"{log}: over {LARGEST_LOG >> 20} MB, too large to be a game. Check the path.")
        entries, damage, confirmed = _read_lines(log)
        if not entries or entries[0].number != 1:
            spare = log.with_name(SPARE_OPENING)
            opening = _read_lines(spare)[0] if spare.is_file() else []
            if not opening:
                raise Problem(f"{log}, line 1: the game's opening is lost. Restore the folder from a copy.")
            entries.insert(0, opening[0])
    except OSError as error:
        raise Problem(f"{log}: cannot be read ({error.strerror}). Check its permissions.") from error
    if len(damage) > _MOST_DAMAGE_LISTED:
        damage[_MOST_DAMAGE_LISTED:] = [f"{log}: {len(damage) - _MOST_DAMAGE_LISTED} more damaged places."]
    return Log(entries, tuple(damage), confirmed)


def _read_lines(log: Path) -> tuple[list[Entry], list[str], int]:
    entries: list[Entry] = []
    damage: list[str] = []
    confirmed, last, in_step = 0, 0, True
    rest = "The rest of the game is kept; check the pieces' places from there."
    with log.open("rb") as lines:
        for place, line in enumerate(lines, 1):
            entry = _entry_in(line.rstrip(), log)
            if entry is None and not line.endswith(b"\n"):
                break  # torn by a crash, so it was never shown as confirmed
            confirmed += len(line)
            if entry is None or entry.number <= last:
                if line.strip():
                    near = f" (turn {entries[-1].turn}, {entries[-1].phase})" if entries else ""
                    damage.append(f"{log}, line {place}{near}: damaged, and left out. {rest}")
                    in_step = False
                continue
            if in_step and entry.number != last + 1:
                damage.append(f"{log}, line {place}: entries are missing before it. {rest}")
            entries.append(entry)
            last, in_step = entry.number, True
    return entries, damage, confirmed


def _entry_in(line: bytes, log: Path) -> Entry | None:
    sealed = line[-_SEAL_LENGTH:] == _SEAL % zlib.crc32(line[:-_SEAL_LENGTH])
    # A newer format may seal its lines in another way, and must still be named as newer.
    if not sealed and not line.startswith(b'{"format":'):
        return None
    try:
        data = json.loads(line)
        if data.get("format", FORMAT) > FORMAT:
            raise Problem(
                f"{log}: written by a newer tabletop-ar (format {data['format']}). Upgrade to open it."
            )
        return entry_from(data) if sealed else None
    except (KeyError, TypeError, ValueError, AttributeError, IndexError, OverflowError, RecursionError):
        return None
