"""Reading and writing a record's log: a line of JSON for each entry, with a checksum. See docs/record.md."""

import codecs
import contextlib
import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from tabletop_ar.game.record.entries import Entry, entry_data, entry_from
from tabletop_ar.game.record.folder import LOG, PROGRESS, SPARE_OPENING, log_copies, require_log
from tabletop_ar.problems import Problem

FORMAT = 1
LARGEST_LOG = 512 * 2**20
"""Bytes: some fifty times a four-hour game."""

_CHECKSUM = b',"crc":"%08x"}'
_CHECKSUM_LENGTH = len(_CHECKSUM % 0)
_MOST_DAMAGE_LISTED = 10
_REST_IS_KEPT = "The rest of the game is kept; check the pieces' places from there."


@dataclass
class Log:
    """What was read from a log, and what is wrong with it."""

    found: bytes
    """The file as it is."""
    sound: bytes = b""
    """What new entries can be added to: the file in UTF-8, without an unreadable end."""
    entries: list[Entry] = field(default_factory=list)
    damage: list[str] = field(default_factory=list)
    """Warnings for the referee, each naming something that the opened game lacks."""
    copies: list[Path] = field(default_factory=list)
    """Other versions of the log that hold entries which this one lacks."""


def line_of(entry: Entry) -> bytes:
    """An entry as a line of the log."""
    data = ({"format": FORMAT} if entry.number == 1 else {}) | entry_data(entry)
    # A name from a badly encoded command line can hold half a character; JSON's own escape keeps it.
    body = json.dumps(data, ensure_ascii=False, separators=(",", ":"))[:-1].encode(errors="backslashreplace")
    return body + _CHECKSUM % zlib.crc32(body) + b"\n"


def progress_of(entry: Entry) -> bytes:
    """The contents of the progress file once this entry is on the disk."""
    return json.dumps({"format": FORMAT, "entries": entry.number, "turn": entry.turn}).encode()


def read_log(path: Path) -> Log:
    """Read all that can be read of a record, given its folder or a log in it."""
    file = require_log(path)
    try:
        log = _read_lines(file)
        if not log.entries or log.entries[0].number != 1:
            _restore_opening(file, log)
    except OSError as error:
        raise Problem(f"{file}: cannot be read ({error.strerror}). Check its permissions.") from error
    if (more := len(log.damage) - _MOST_DAMAGE_LISTED) > 0:
        log.damage[_MOST_DAMAGE_LISTED:] = [f"{file}: {more} more damaged places."]
    if file.name == LOG:
        _check_progress(file, log)
        _check_copies(file, log)
    return log


def _read_lines(file: Path) -> Log:
    if file.stat().st_size > LARGEST_LOG:
        raise Problem(f"{file}: over {LARGEST_LOG >> 20} MB, too large to be a game. Check the path.")
    log = Log(file.read_bytes())
    log.sound = _as_utf8(log.found)
    last, in_step = 0, True
    for place, line in enumerate(log.sound.splitlines(keepends=True), 1):
        # A failing disk leaves runs of zeros, and the entry after such a run may be whole.
        entry = _entry_in(line.rpartition(b"\0")[2].strip(), file)
        if entry is None and not line.endswith((b"\n", b"\r")):
            log.sound = log.sound[: -len(line)]
            if line.strip() and not _is_torn(line, last + 1):
                what = "zeros or unreadable" if b"\0" in line else "unreadable"
                log.damage.append(
                    f"{file}, line {place}{_near(log)}: the last {len(line):,} bytes are {what}, so whatever "
                    f"followed entry {max(last, 1)} is missing. Restore the folder from a copy, or check "
                    "the pieces' places and play on."
                )
        elif entry is None or entry.number <= last:
            if line.strip():
                log.damage.append(f"{file}, line {place}{_near(log)}: damaged, and left out. {_REST_IS_KEPT}")
                in_step = False
        else:
            if in_step and entry.number != last + 1:
                log.damage.append(f"{file}, line {place}: entries are missing before it. {_REST_IS_KEPT}")
            log.entries.append(entry)
            last, in_step = entry.number, True
    return log


def _as_utf8(content: bytes) -> bytes:
    """Undo what a text editor may have done in saving the log."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace").encode()
    return content.removeprefix(codecs.BOM_UTF8)


def _is_torn(line: bytes, number: int) -> bool:
    """Whether this is the start of the next entry and no more, as a crash in mid-write leaves it."""
    start = b'{"number":%d,' % number
    return line[: len(start)] == start[: len(line)] and b"\0" not in line and b'"}{"' not in line


def _near(log: Log) -> str:
    return f" (turn {log.entries[-1].turn}, {log.entries[-1].phase})" if log.entries else ""


def _restore_opening(file: Path, log: Log) -> None:
    spare = file.with_name(SPARE_OPENING)
    opening = _read_lines(spare).entries[:1] if spare.is_file() else []
    if not opening:
        raise Problem(f"{file}, line 1: the game's opening is lost. Restore the folder from a copy.")
    if not log.entries and not log.damage:
        log.damage.append(
            f"{file}: is empty, so all play is missing and only the game's opening is shown. "
            "Let the folder finish syncing, or restore it from a copy."
        )
    if not log.sound.strip():
        log.sound = line_of(opening[0])
    log.entries.insert(0, opening[0])


def _check_progress(file: Path, log: Log) -> None:
    """Warn of a log that ends cleanly but too soon, as an older copy does."""
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError):
        progress, last = json.loads(file.with_name(PROGRESS).read_bytes()), log.entries[-1].number
        # A game in play may have gone on since the log was read.
        grown = file.stat().st_size != len(log.found)
        end_reported = any(f", line {len(log.sound.splitlines())} " in line for line in log.damage)
        if (written := int(progress["entries"])) > last and not (grown or end_reported):
            log.damage.append(
                f"{file}: ends at entry {last}{_near(log)}, but {written} were written, up to turn "
                f"{int(progress['turn'])}. The rest are missing. Let the folder finish syncing, or restore "
                "it from a copy."
            )


def _check_copies(file: Path, log: Log) -> None:
    for copy in log_copies(file.parent):
        with contextlib.suppress(OSError, Problem):
            entries = _read_lines(copy).entries
            known = {(entry.number, entry.time) for entry in log.entries}
            if more := sum((entry.number, entry.time) not in known for entry in entries):
                log.copies.append(copy)
                log.damage.append(
                    f"{copy}: this other copy of the game goes up to turn {entries[-1].turn}, and has "
                    f"{more} {'entry' if more == 1 else 'entries'} missing from {LOG}. To use it, open that "
                    "file in place of the folder."
                )


def _entry_in(line: bytes, file: Path) -> Entry | None:
    intact = line[-_CHECKSUM_LENGTH:] == _CHECKSUM % zlib.crc32(line[:-_CHECKSUM_LENGTH])
    # A newer format may check its lines in another way, and must still be named as newer.
    if not intact and not line.startswith(b'{"format":'):
        return None
    try:
        data = json.loads(line)
        if data.get("format", FORMAT) > FORMAT:
            raise Problem(
                f"{file}: written by a newer tabletop-ar (format {data['format']}). Upgrade to open it."
            )
        return entry_from(data) if intact else None
    except (KeyError, TypeError, ValueError, AttributeError, IndexError, OverflowError, RecursionError):
        return None
