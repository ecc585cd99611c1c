"""Running the programs that the build needs."""

import subprocess
from pathlib import Path

from tabletop_ar.problems import Problem


def run_tool(purpose: str, *command: str | Path, folder: Path | None = None) -> None:
    """Run a program, in `folder` if one is given. Raises `Problem` if it fails."""
    if subprocess.run(command, cwd=folder).returncode:
        raise Problem(f"Could not {purpose}; the reason is above.")
