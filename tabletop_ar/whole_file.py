"""Writing a file so that a crash, a full disk or a change of mind leaves the old one as it was."""

import contextlib
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from tabletop_ar.problems import Problem

_PAUSES_SECONDS = (0.01, 0.04, 0.15, 0.3)


@contextlib.contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` only if all goes well."""
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.parent / f".{secrets.token_hex(8)}.part"
    try:
        if target.is_dir():
            raise Problem(f"{path}: cannot be written, as this is a folder. Give the name of a file.")
        if not target.parent.is_dir():
            raise Problem(
                f"{path}: cannot be written, as there is no folder {path.parent}. Make it, or choose another."
            )
        draft.touch()
        yield draft
        with draft.open("rb+") as file:
            flush_to_disk(file)
        # Windows' only mode is read-only, which would stop a refused draft from being deleted.
        if target.exists() and sys.platform != "win32":
            with contextlib.suppress(PermissionError):  # a memory stick may keep no modes
                shutil.copymode(target, draft)
        move_into_place(draft, target)
    except OSError as error:
        raise Problem(
            f"{path}: cannot be written ({error.strerror or error}). "
            "Close any program that has it open, make room, or choose another folder."
        ) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink(missing_ok=True)


def move_into_place(draft: Path, target: Path) -> None:
    """Rename a file over another, waiting a moment on Windows for a virus scanner to let go of either."""
    for pause in _PAUSES_SECONDS if sys.platform == "win32" else ():
        with contextlib.suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def flush_to_disk(file: BinaryIO) -> None:
    """Return only once what was written would outlive a power cut."""
    file.flush()
    _flush(file.fileno())


def flush_folder(folder: Path) -> None:
    """A new file outlives a power cut only once its folder is flushed. Windows cannot open a folder."""
    with contextlib.suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            _flush(handle)
        finally:
            os.close(handle)


def _flush(handle: int) -> None:
    os.fsync(handle)
    if sys.platform == "darwin":  # where fsync stops at the drive's cache
        import fcntl

        with contextlib.suppress(OSError):  # a network drive may not offer it
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
