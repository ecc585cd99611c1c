"""Python for Windows, from conda-forge, and the project and its libraries, from their wheels."""

import json
import shutil
import sys
from pathlib import Path

from tabletop_ar.problems import Problem
from windows_download.layout import CHECKOUT, PYTHON_NAME, PYTHON_VERSION, Download
from windows_download.tools import run_tool


def fetch_python(prefix: Path, for_windows: bool) -> None:
    """Unpack a Python into a new folder, as conda lays it out: Windows', or this computer's."""
    micromamba = shutil.which("micromamba")
    if not micromamba:
        raise Problem("The build gets Python for Windows through micromamba. Install that, and try again.")
    system = ("--platform", "win-64") if for_windows else ()
    source = (*system, "--override-channels", "--channel", "conda-forge", f"python={PYTHON_VERSION}")
    run_tool("fetch Python", micromamba, "create", "--quiet", "--yes", "--prefix", prefix, *source)


def add_python(prefix: Path, download: Download) -> None:
    """Copy the interpreter, its standard library and its DLLs."""
    shutil.copytree(prefix / "Lib", download.python / "Lib", ignore=shutil.ignore_patterns("site-packages"))
    shutil.copytree(prefix / "DLLs", download.python / "DLLs")
    for file in (prefix / "python.exe", *prefix.glob("*.dll"), *prefix.glob("Library/bin/*.dll")):
        shutil.copyfile(file, download.python / file.name)
    # This file makes Python ignore the registry, the environment and any other Python on the computer.
    paths = f"{PYTHON_NAME}.zip\nDLLs\nLib\\site-packages\nimport site\n"
    (download.python / f"{PYTHON_NAME}._pth").write_text(paths, encoding="ascii")


def add_libraries(download: Download) -> None:
    """Install the project and what it needs. pip would choose them for this computer; uv can for another."""
    windows = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION)
    install = (sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable, *windows)
    into = ("--link-mode", "copy", "--target", download.libraries)
    needs = ("--only-binary", ":all:", "--requirements", CHECKOUT / "pyproject.toml")
    run_tool("fetch the libraries", *install, *into, *needs)
    run_tool("build the project", *install, *into, "--no-deps", "--no-cache", CHECKOUT)


def shipped_conda_packages(prefix: Path, download: Download) -> dict[str, Path]:
    """The conda packages with a DLL still in the download: the folder of each one's licences, by its name."""
    kept = {file.name for file in download.python.glob("*.dll")}
    packages = [json.loads(file.read_bytes()) for file in sorted(prefix.glob("conda-meta/*.json"))]
    return {
        f"{package['name']}-{package['version']}": Path(package["extracted_package_dir"], "info", "licenses")
        for package in packages
        if any(Path(file).name in kept for file in package["files"])
    }
