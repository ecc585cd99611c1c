"""The AprilTag C library, from whichever of its two Python packages is installed.

pupil-apriltags is used where it has wheels, and pyapriltags elsewhere. Their detectors have one interface.
"""

import ctypes
import importlib
import importlib.util
import sys
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = "pupil_apriltags" if importlib.util.find_spec("pupil_apriltags") else "pyapriltags"
Detector: Any = importlib.import_module(PACKAGE).Detector

_FILE_NAMES = {"darwin": "libapriltag*.dylib", "win32": "*apriltag*.dll"}


@cache
def c_library() -> ctypes.CDLL:
    """Load the library itself. A Detector would too, but builds a look-up table of up to 170 MB first."""
    # On Windows its DLL needs others, whose folder was made known by importing the package above.
    folder = Path(str(sys.modules[PACKAGE].__file__)).parent
    return ctypes.CDLL(str(min(folder.rglob(_FILE_NAMES.get(sys.platform, "libapriltag*.so*")))))
