"""Where the user's games, armies, lens profiles and settings are kept, and the program's icon."""

import os
from pathlib import Path

import platformdirs

from tabletop_ar.problems import Problem

ICON = Path(__file__).with_name("icon.svg")


def data_folder(*names: str) -> Path:
    """A folder in the user's data folder, made if need be. TABLETOP_AR_HOME moves them all."""
    home = os.environ.get("TABLETOP_AR_HOME") or platformdirs.user_data_dir("tabletop-ar", appauthor=False)
    folder = Path(home, *names)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Problem(
            f"{folder}: cannot be made ({error.strerror}). Set TABLETOP_AR_HOME to a folder you can write to."
        ) from error
    return folder
