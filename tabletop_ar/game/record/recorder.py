"""Writing a record. An entry is on the disk before `append` returns, and nobody else's bytes are lost."""

import contextlib
import os
import zlib
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import BinaryIO, Self

from filelock import FileLock, Timeout

from tabletop_ar.game.record import folder as files
from tabletop_ar.game.record.entries import Entry
from tabletop_ar.game.record.folder import LOG, PROGRESS, SET_ASIDE, SPARE_OPENING
from tabletop_ar.game.record.log_format import Log, line_of, progress_of, read_log
from tabletop_ar.problems import Problem
from tabletop_ar.whole_file import flush_to_disk

_LOCK = ".lock"
# Some drives keep a file's time only to two seconds, so the log's end is compared at every entry too.
_END_BYTES = 256


class WriteFailed(Problem):
    """The record could not take an entry, so the game did not change."""

    @classmethod
    def because(cls, path: Path, error: OSError) -> Self:
        return cls(
            f"{path}: cannot be written ({error.strerror or error}). Everything before this is safe. "
            "Free some space or reconnect the drive, or record in another folder."
        )


class RecordChanged(WriteFailed):
    """Something else, such as a sync service, has changed the log of an open game."""


class Recorder:
    """The one writer of a record's folder. It holds the folder's lock until it is closed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.conflict = ""
        """What has happened to the log, while it is not as this writer left it."""
        self._entries: list[Entry] = []
        # The log as this writer left it or found it.
        self._length, self._checksum, self._end = 0, 0, b""
        self._stamp: tuple[int, ...] = ()
        self._unconfirmed = b""
        self._to_repair: Log | None = None
        self._lock = FileLock(folder / _LOCK, timeout=0, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise Problem(
                f"{folder}: another program is recording this game. Close it first, or look at its replay."
            ) from None
        except OSError as error:
            raise WriteFailed.because(folder, error) from error

    @classmethod
    def create(cls, folder: Path, entries: Sequence[Entry], attachments: Path | None = None) -> Self:
        """Start a record with these entries, and the photos and video of the record at `attachments`."""
        taken = Problem(
            f"{folder}: something is there already, and a new game never overwrites it. Choose another name, "
            "or go on with a recorded game by giving its folder to `tabletop-ar live`."
        )
        try:
            if folder.exists() and (not folder.is_dir() or any(f.name != _LOCK for f in folder.iterdir())):
                raise taken
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise WriteFailed.because(folder, error) from error
        recorder = cls(folder)
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(recorder.close)
            if (folder / LOG).exists():
                raise taken
            lines = b"".join(map(line_of, entries))
            recorder.store(LOG, lines)
            recorder.store(SPARE_OPENING, line_of(entries[0]))
            recorder._expect(lines)
            recorder._entries = list(entries)
            recorder._note_progress()
            on_failure.pop_all()
        if attachments:
            files.share_attachments(attachments, folder)
        return recorder

    @classmethod
    def reopen(cls, path: Path) -> tuple[Self, Log]:
        """Go on with a record. A copy of a log becomes a game of its own, in a folder beside the first."""
        file = files.require_log(path)
        if file.name != LOG:
            return cls._branch(file)
        recorder = cls(file.parent)
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(recorder.close)
            log = read_log(file)
            recorder._expect(log.found)
            recorder._entries = list(log.entries)
            recorder._to_repair = log if log.sound != log.found else None
            on_failure.pop_all()
        return recorder, log

    @classmethod
    def _branch(cls, copy: Path) -> tuple[Self, Log]:
        log = read_log(copy)
        recorder = cls.create(files.unused(copy.parent), log.entries, copy.parent)
        # Out of the way, so that it is not offered again or made into a second new game.
        with contextlib.suppress(OSError):
            (copy.parent / SET_ASIDE).mkdir(exist_ok=True)
            copy.rename(files.unused(copy.parent / SET_ASIDE / copy.name, copy.suffix))
        log.damage.append(f"{copy.name} goes on as a game of its own, in {recorder.folder}.")
        return recorder, log

    def append(self, entry: Entry) -> None:
        """Add an entry to the log. Raises `WriteFailed`, or `RecordChanged` if another writer has been."""
        log = self.folder / LOG
        try:
            self.check()
            if self._to_repair:
                self._repair(self._to_repair)
            line = line_of(entry) if self._end.endswith((b"\n", b"\r")) else b"\n" + line_of(entry)
            # Opened afresh each time: a handle kept open would go on writing to a log that was replaced.
            with open(log, "ab", opener=_open_existing) as file:
                self._unconfirmed = line
                file.write(line)
                flush_to_disk(file)
                status = os.fstat(file.fileno())
        except OSError as error:
            with contextlib.suppress(OSError, RecordChanged):
                self.check()  # takes back the half-written line
            raise WriteFailed.because(log, error) from error
        self._unconfirmed = b""
        self._length += len(line)
        self._checksum, self._end = zlib.crc32(line, self._checksum), (self._end + line)[-_END_BYTES:]
        self._stamp = _stamp_of(status) if status.st_size == self._length else ()
        self._entries.append(entry)
        self._note_progress()

    def check(self) -> None:
        """Raise `RecordChanged` unless the log is as this writer left it. Its own version is saved first."""
        log = self.folder / LOG
        try:
            with log.open("rb") as file:
                if self._is_own(file):
                    self.conflict = ""
                    return
        except FileNotFoundError:
            self._stamp = ()
            if not self.folder.is_dir():
                raise
        self.conflict = self.conflict or (
            f"{log} was changed or removed by something else, such as a sync service or a second program. "
            f"That version is untouched. {self._save_own_version()}"
        )
        raise RecordChanged(self.conflict)

    def store(self, name: str, content: bytes) -> str:
        """Add a whole file to the record. Returns its name, which is numbered if that one was taken."""
        try:
            return files.add_file(self.folder / name, content).relative_to(self.folder).as_posix()
        except OSError as error:
            raise WriteFailed.because(self.folder / name, error) from error

    def close(self) -> None:
        """Release the lock. If the log was replaced after the last entry, this version is saved beside it."""
        if self._entries and self._lock.is_locked:
            with contextlib.suppress(OSError, RecordChanged):
                self.check()
        self._lock.release()

    def _expect(self, content: bytes) -> None:
        self._length, self._checksum, self._end = len(content), zlib.crc32(content), content[-_END_BYTES:]
        self._stamp = ()

    def _is_own(self, file: BinaryIO) -> bool:
        """Compare the log with what it should hold. It is read in full only if it has been touched."""
        stamp = _stamp_of(os.fstat(file.fileno()))
        if stamp == self._stamp and not self._unconfirmed:
            file.seek(self._length - len(self._end))
            return not self.conflict and file.read() == self._end
        self._stamp = stamp
        if zlib.crc32(known := file.read(self._length)) != self._checksum or len(known) != self._length:
            return False
        if rest := file.read():
            if not self._unconfirmed.startswith(rest):
                return False
            os.truncate(file.name, self._length)  # only ever this writer's own failed entry
        self._unconfirmed = b""
        return True

    def _save_own_version(self) -> str:
        name = f"game (this computer's copy {datetime.now():%Y-%m-%d %H%M}).jsonl"
        try:
            copy = files.add_file(self.folder / name, b"".join(map(line_of, self._entries)))
        except OSError as error:
            return f"The game as played here could not be saved beside it ({error.strerror})."
        return f'The game as played here is saved beside it as "{copy.name}".'

    def _repair(self, log: Log) -> None:
        """Make a damaged log fit to add to, keeping it as it was found."""
        if log.found:
            files.add_file(self.folder / SET_ASIDE / f"game {datetime.now():%Y-%m-%d %H%M}.jsonl", log.found)
        self.check()
        files.replace_file(self.folder / LOG, log.sound)
        self._expect(log.sound)
        self._to_repair = None

    def _note_progress(self) -> None:
        """Not flushed: if it is lost or behind, no warning is wrongly given."""
        with contextlib.suppress(OSError):
            (self.folder / PROGRESS).write_bytes(progress_of(self._entries[-1]))


def _stamp_of(status: os.stat_result) -> tuple[int, ...]:
    return (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _open_existing(path: str, flags: int) -> int:
    return os.open(path, flags & ~os.O_CREAT)
