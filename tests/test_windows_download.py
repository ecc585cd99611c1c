"""The Windows download's build, as far as it goes with no network."""

import subprocess
import sys

import pytest
from PIL import Image

from tabletop_ar import start
from tabletop_ar.problems import Problem
from windows_download import manual, runtime, trim
from windows_download.dlls import keep_needed_dlls
from windows_download.launchers import write_icon
from windows_download.layout import CHECKOUT, PYTHON_VERSION, Download
from windows_download.licences import add_licences

LIBRARIES = "python/Lib/site-packages"
QT = f"{LIBRARIES}/PyQt6"


def download_of(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    return Download(folder)


def files_in(folder):
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}


def imports_from_outside():
    """Every import statement of the product that names another package, even inside a function."""
    for file in (CHECKOUT / "tabletop_ar").rglob("*.py"):
        for line in map(str.strip, file.read_text(encoding="utf-8").splitlines()):
            words = line.split()
            if words[:1] == ["import"] or (words[:1] == ["from"] and words[2:3] == ["import"]):
                yield words[1]


def test_nothing_that_the_product_imports_is_trimmed(tmp_path):
    wanted = {name for name in imports_from_outside() if not name.startswith(("tabletop_ar", "fcntl"))}
    assert {"scipy.optimize", "PyQt6.QtSvg"} <= wanted
    # In a process of its own, to learn what those import in their turn.
    script = f"import sys, {', '.join(sorted(wanted))}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    files = set()
    for name in loaded.stdout.split():
        folder = "python/Lib" if name.partition(".")[0] in sys.stdlib_module_names else LIBRARIES
        path = f"{folder}/{name.replace('.', '/')}"
        files.add(f"{path}.pyd" if name.startswith("PyQt6.") else f"{path}/__init__.py")
    trim.trim(download_of(tmp_path, files))
    assert files - files_in(tmp_path) == set()


def test_unused_parts_are_trimmed(tmp_path):
    kept = {f"{QT}/QtGui.pyd", f"{QT}/Qt6/plugins/platforms/qwindows.dll", "python/msvcp140.dll"}
    kept |= {f"{LIBRARIES}/av-19.dist-info/METADATA", f"{LIBRARIES}/av.libs/avcodec.dll"}
    unused = {f"{QT}/QtQml.pyd", f"{QT}/Qt6/plugins/tls/q.dll", f"{QT}/Qt6/bin/msvcp140.dll"}
    unused |= {f"{LIBRARIES}/cv2/opencv_videoio_ffmpeg510_64.dll", f"{LIBRARIES}/numpy/fft/tests/test_a.py"}
    unused |= {f"{LIBRARIES}/tabletop_ar-1.dist-info/direct_url.json", "python/Lib/tkinter/ttk.py"}
    trim.trim(download_of(tmp_path, kept | unused))
    assert files_in(tmp_path) == kept


IMPORTS = {
    f"{QT}/QtGui.pyd": {"qt6gui.dll", "kernel32.dll"},
    f"{QT}/Qt6/bin/Qt6Gui.dll": {"msvcp140.dll", "api-ms-win-crt-heap-l1-1-0.dll"},
    f"{QT}/Qt6/bin/Qt6Qml.dll": {"qt6gui.dll", "tcl.dll", "nowhere.dll"},
    f"{LIBRARIES}/pyapriltags/libapriltag.dll": set(),
    "python/msvcp140.dll": set(),
    "python/tcl.dll": set(),
}


def prune(folder, names):
    keep_needed_dlls(download_of(folder, names), lambda file: IMPORTS[file.relative_to(folder).as_posix()])


def test_a_dll_stays_only_if_something_that_stays_needs_it(tmp_path):
    prune(tmp_path, IMPORTS)
    assert set(IMPORTS) - files_in(tmp_path) == {f"{QT}/Qt6/bin/Qt6Qml.dll", "python/tcl.dll"}


def test_a_missing_dll_stops_the_build(tmp_path):
    with pytest.raises(Problem, match=r"Qt6Gui\.dll needs msvcp140\.dll"):
        prune(tmp_path, set(IMPORTS) - {"python/msvcp140.dll"})


def test_every_library_must_bring_a_licence(tmp_path):
    about = f"{LIBRARIES}/yarl-1.2.dist-info"
    download = download_of(tmp_path / "whole", [f"{about}/licenses/vendor/COPYING"])
    (download.folder / about / "METADATA").write_text("Project-URL: Source, https://example.org/yarl\n")
    add_licences(download, {})
    assert {"GPL-3.0.txt", "yarl-1.2/vendor-COPYING"} <= files_in(download.licences)
    assert "yarl-1.2  https://example.org/yarl" in (download.licences / "Read me.txt").read_text()
    with pytest.raises(Problem, match=r"yarl-1\.2 comes with no licence"):
        add_licences(download_of(tmp_path / "bare", [f"{about}/METADATA"]), {})


def test_the_manuals_links_lead_to_its_web_pages():
    page = manual.page(
        "# Tags & `bases`\n\n[a](rules/air.md#a-b) [b](https://example.org/x.md)\n\n|c|\n|-|\n"
    )
    assert '<h1 id="tags--bases">' in page and "<th>c</th>" in page
    assert 'href="rules/air.html#a-b"' in page and 'href="https://example.org/x.md"' in page


def test_the_icon_is_drawn_at_each_size_that_explorer_shows(tmp_path):
    write_icon(tmp_path / "icon.ico")
    with Image.open(tmp_path / "icon.ico") as icon:
        for size in (16, 32, 48, 256):
            picture = icon.ico.getimage((size, size))
            assert picture.size == (size, size)
            assert picture.getpixel((size // 2, 1)) == (0x0B, 0x6B, 0x51, 255)  # its green ground


def test_without_micromamba_the_build_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Problem, match="micromamba"):
        runtime.fetch_python(tmp_path / "python", for_windows=True)


def test_the_download_has_the_newest_python_that_is_tested():
    assert start.SUPPORTED[0] == PYTHON_VERSION
