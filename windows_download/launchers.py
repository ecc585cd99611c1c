"""Compiling the two programs that a user starts, with the icon. Zig compiles for Windows on any system."""

import shutil
import sys
from pathlib import Path

from PIL import Image
from PyQt6.QtGui import QImage, QPainter
from PyQt6.QtSvg import QSvgRenderer

from tabletop_ar.folders import ICON
from windows_download.layout import CONSOLE_PROGRAM, HERE, PYTHON_NAME, WINDOW_PROGRAM, Download
from windows_download.tools import run_tool

_ICON_SIZES = (256, 64, 48, 40, 32, 24, 20, 16)


def add_launchers(download: Download, scratch: Path, version: str) -> None:
    """Add one program with no console, for the window, and one with a console, for commands."""
    shutil.copytree(HERE / "launcher", scratch)
    write_icon(scratch / "icon.ico")
    numbers = ",".join(part for part in version.split(".") if part.isdigit())
    (scratch / "build.h").write_text(
        f'#define VERSION_TEXT "{version}"\n#define VERSION_NUMBERS {numbers}\n'
        f'#define PYTHON_DLL L"{PYTHON_NAME}.dll"\n',
        encoding="ascii",
    )
    compiler = (sys.executable, "-m", "ziglang", "cc", "-target", "x86_64-windows-gnu", "-municode")
    options = ("-Os", "-s", "-Wall", "-Werror", "launcher.c", "launcher.rc")
    for name, kind in ((WINDOW_PROGRAM, "windows"), (CONSOLE_PROGRAM, "console")):
        choice = (f"-DWINDOWED={kind == 'windows':d}", f"-Wl,--subsystem,{kind}")
        run_tool(f"compile {name}", *compiler, *options, *choice, "-o", name, folder=scratch)
        shutil.copyfile(scratch / name, download.folder / name)


def write_icon(path: Path) -> None:
    """Write the project's icon as an .ico file, drawn afresh at each size."""
    largest, *others = map(_drawn_icon, _ICON_SIZES)
    largest.save(path, sizes=[(size, size) for size in _ICON_SIZES], append_images=others)


def _drawn_icon(size: int) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    pixels = image.constBits()
    assert pixels is not None
    return Image.frombytes("RGBA", (size, size), pixels.asstring(image.sizeInBytes()))
