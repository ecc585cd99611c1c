"""Writing a file so that a crash, a full disk or a change of mind leaves the old one as it was."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from tabletop_ar.problems import Problem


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
            os.fsync(file.fileno())
        if target.exists():
            with contextlib.suppress(PermissionError):  # a memory stick may keep no modes
                shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise Problem(
            f"{path}: cannot be written ({error.strerror or error}). "
            "Close any program that has it open, make room, or choose another folder."
        ) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink(missing_ok=True)
