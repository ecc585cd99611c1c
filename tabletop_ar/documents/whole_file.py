"""Writing an export so that a failure or a change of mind leaves no half file."""

import contextlib
import secrets
from collections.abc import Callable, Iterator
from pathlib import Path

from tabletop_ar.problems import Problem

Progress = Callable[[float], None]
"""Told the share that is done. To cancel, it raises."""


def unwatched(_share: float) -> None:
    """Progress that nobody is following."""


@contextlib.contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` only if all goes well."""
    draft = path.with_name(f".{secrets.token_hex(4)}.part")
    try:
        if path.is_dir():
            raise Problem(f"{path}: this is a folder. Give the name of a file.")
        if not path.parent.is_dir():
            raise Problem(f"{path}: there is no folder {path.parent}. Make it, or choose another.")
        draft.touch()
        yield draft
        draft.replace(path)
    except OSError as error:
        raise Problem(
            f"{path}: cannot be written ({error.strerror or error}). "
            "Close any program that has it open, make room, or choose another folder."
        ) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink(missing_ok=True)
