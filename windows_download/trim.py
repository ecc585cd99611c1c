"""Removing what the program never uses from the download."""

import shutil
from pathlib import Path

from windows_download.layout import Download


def _within(folder: str, names: str) -> list[str]:
    return [f"{folder}/{name}" for name in names.split()]


QT_MODULES = ("QtCore", "QtGui", "QtSvg", "QtWidgets")
_QT_PLUGINS = (
    "platforms/qwindows platforms/qoffscreen imageformats/qjpeg imageformats/qsvg iconengines/qsvgicon"
)

# Patterns, from Python's folder. DLLs that nothing needs once these are gone are found by `dlls`.
UNUSED_IN_PYTHON = (
    *_within("Lib", "__phello__ curses ensurepip idlelib pydoc_data sqlite3 test tkinter turtle* venv"),
    *_within("DLLs", "*.ico instrumented _ctypes_test.pyd _sqlite3.pyd _test* _tkinter.pyd xxlimited*"),
    # The C runtime is part of Windows 10, which ignores any other copy.
    "api-ms-win-*.dll",
    "ucrtbase.dll",
)
# Patterns, from the libraries' folder.
UNUSED_LIBRARIES = (
    *_within("scipy", "cluster datasets differentiate fftpack integrate interpolate io misc ndimage odr"),
    *_within("scipy", "signal stats"),
    *_within("numpy", "_core/include _core/lib"),
    *_within("PyQt6", "bindings lupdate uic Qt6/qml Qt6/qsci Qt6/translations"),
    # Python's copies of Microsoft's C++ runtime serve Qt too. Two versions in one process can crash it.
    *_within("PyQt6/Qt6/bin", "msvcp140*.dll vcruntime140*.dll"),
    "cv2/opencv_videoio_ffmpeg*.dll",  # video is read with PyAV's FFmpeg
    *(f"{library}/**/tests" for library in ("numpy", "scipy", "shapely")),
    *_within("**", "*.pyi *.pxd *.pyx *.c *.h *.a *.lib *.whl"),
    # These name folders of the computer that did the build.
    "bin",
    "*.dist-info/direct_url.json",
    *_within("*.dist-info", "RECORD uv_*.json"),
    "share",
    ".lock",
)


def trim(download: Download) -> None:
    """Remove tests, headers, and the parts of Python, Qt, OpenCV and SciPy that are not used."""
    remove([file for pattern in UNUSED_IN_PYTHON for file in download.python.glob(pattern)])
    remove([file for pattern in UNUSED_LIBRARIES for file in download.libraries.glob(pattern)])
    remove(list(download.python.rglob("__pycache__")))
    qt = download.libraries / "PyQt6"
    remove([module for module in qt.glob("Q*.pyd") if module.stem not in QT_MODULES])
    plugins = {qt / f"Qt6/plugins/{name}.dll" for name in _QT_PLUGINS.split()}
    remove([plugin for plugin in qt.glob("Qt6/plugins/*/*") if plugin not in plugins])
    remove([folder for folder in qt.glob("Qt6/plugins/*") if not any(folder.iterdir())])


def remove(paths: list[Path]) -> None:
    """Delete files and folders alike."""
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)  # it may have gone with its folder
