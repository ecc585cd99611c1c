"""Where things are in the clone and in the download."""

from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parent
PYTHON_VERSION = "3.14"
PYTHON_NAME = "python" + PYTHON_VERSION.replace(".", "")
WINDOW_PROGRAM = "tabletop-ar.exe"
CONSOLE_PROGRAM = "tabletop-ar-console.exe"


@dataclass(frozen=True)
class Download:
    """The folder that a user unzips."""

    folder: Path

    @property
    def python(self) -> Path:
        return self.folder / "python"

    @property
    def libraries(self) -> Path:
        return self.python / "Lib" / "site-packages"

    @property
    def licences(self) -> Path:
        return self.folder / "licences"
