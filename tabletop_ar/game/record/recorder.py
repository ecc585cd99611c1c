"""The one writer of a record. An entry is on the disk before `append` returns."""

import contextlib
import os
import re
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from tabletop_ar.folders import data_folder
from tabletop_ar.game.record.entries import Entry
from tabletop_ar.game.record.log_format import LOG, SPARE_OPENING, Log, line_of, read_log, require_record
from tabletop_ar.problems import Problem

_LOCK = ".lock"


class WriteFailed(Problem):
    """The record could not take an entry, so the game did not change."""

    def __init__(self, path: Path, error: OSError) -> None:
        super().__init__(
            f"{path}: cannot be written ({error.strerror or error}). Everything before this is safe. "
            "Free some space or reconnect the drive, or record in another folder."
        )


def new_record_folder(name: str) -> Path:
    """An unused folder for a game, in the user's data folder."""
    safe = " ".join(re.sub(r"[^\w\- ]", " ", name).split())[:60].strip()
    stem = f"{datetime.now():%Y-%m-%d %H%M} {safe}".strip()
    names = (stem if copy == 1 else f"{stem} ({copy})" for copy in count(1))
    return next(folder for folder in (data_folder("games") / name for name in names) if not folder.exists())


class Recorder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._length = 0
        self._lock = FileLock(folder / _LOCK, timeout=0, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise Problem(
                f"{folder}: another program is recording this game. Close it first, or use `replay` to look."
            ) from None
        except OSError as error:
            raise WriteFailed(folder, error) from error

    @classmethod
    def create(cls, folder: Path, entries: list[Entry]) -> Self:
        taken = Problem(
            f"{folder}: something is there already, and a new game never overwrites it. Choose another name, "
            "or go on with a recorded game by giving its folder to `tabletop-ar live`."
        )
        try:
            if folder.exists() and (not folder.is_dir() or any(f.name != _LOCK for f in folder.iterdir())):
                raise taken
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise WriteFailed(folder, error) from error
        recorder = cls(folder)
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(recorder.close)
            if (folder / LOG).exists():
                raise taken
            lines = b"".join(map(line_of, entries))
            recorder.store(LOG, lines)
            recorder.store(SPARE_OPENING, line_of(entries[0]))
            recorder._length = len(lines)
            on_failure.pop_all()
        return recorder

    @classmethod
    def reopen(cls, path: Path) -> tuple[Self, Log]:
        recorder = cls(require_record(path))
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(recorder.close)
            log = read_log(recorder.folder)
            recorder._length = log.confirmed_bytes
            on_failure.pop_all()
        return recorder, log

    def append(self, entry: Entry) -> None:
        line, log = line_of(entry), self.folder / LOG
        try:
            # Opened afresh each time: a handle kept open would go on writing to a log that was deleted.
            with log.open("r+b") as file:
                file.seek(max(self._length - 1, 0))
                if self._length and file.read(1) != b"\n":
                    line = b"\n" + line
                file.truncate(self._length)  # drops what a crash or a failed write left unconfirmed
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            with contextlib.suppress(OSError):
                os.truncate(log, self._length)
            raise WriteFailed(log, error) from error
        self._length += len(line)

    def store(self, name: str, content: bytes) -> None:
        """Put a whole file in the record, or none of it."""
        path = self.folder / name
        partial = path.with_name(f"{path.name}.part")
        try:
            path.parent.mkdir(exist_ok=True)
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        except OSError as error:
            with contextlib.suppress(OSError):
                partial.unlink()
            raise WriteFailed(path, error) from error
        _keep_names(path.parent)

    def close(self) -> None:
        self._lock.release()


def _keep_names(folder: Path) -> None:
    """A new file outlives a power cut only once its folder is flushed. Windows cannot open a folder."""
    with contextlib.suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
