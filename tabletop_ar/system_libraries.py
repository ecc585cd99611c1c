"""Check for the Linux libraries that Qt's wheel leaves out. Without one, Qt aborts rather than raising."""

# The start-up script imports this before anything is installed, so it uses the standard library alone.
import ctypes
import sys
from pathlib import Path

# Each library with the Debian and Ubuntu package that holds it.
_FOR_QT = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libdbus-1.so.3": "libdbus-1-3",
}
_FOR_X11 = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
}


def missing_packages(x11: bool = True) -> list[str]:
    """The Debian packages that Qt lacks. `x11` adds those needed only for a window on an X screen."""
    if sys.platform != "linux":
        return []
    libraries = _FOR_QT | _FOR_X11 if x11 else _FOR_QT
    return [package for library, package in libraries.items() if not _loads(library)]


def missing_fonts() -> list[str]:
    """A font package to install, if this Linux machine has no fonts."""
    if sys.platform != "linux" or any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
        return []
    return ["fonts-dejavu-core"]


def instruction(packages: list[str]) -> str:
    """Tell the user how to install these packages."""
    return (
        "The window needs system libraries that are not installed. On Debian or Ubuntu, run:\n"
        f"    sudo apt-get install {' '.join(packages)}\n"
        "On another Linux, install the packages of like names. Then try again."
    )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
