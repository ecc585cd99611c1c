"""Compiling the download's Python files, so that it starts quickly even where it may not write."""

import os
import zipfile
from pathlib import Path

from windows_download.layout import PYTHON_NAME, Download
from windows_download.runtime import fetch_python
from windows_download.tools import run_tool
from windows_download.trim import remove


def add_bytecode(download: Download, scratch: Path) -> None:
    """Compile the libraries in place, and the standard library into one zip file, to be extracted sooner.

    Bytecode suits one version of Python on any system, so that version is fetched for this computer.
    """
    fetch_python(scratch, for_windows=False)
    python = scratch / ("python.exe" if os.name == "nt" else "bin/python")
    compiler = (python, "-I", "-W", "ignore", "-m", "compileall", "-q", "-s", download.folder)
    # Checked against the source's hash, since unzipping changes the files' times.
    run_tool("compile the libraries", *compiler, "--invalidation-mode", "checked-hash", download.libraries)

    standard = download.libraries.parent
    run_tool("compile the standard library", *compiler, "-b", "-x", download.libraries.name, standard)
    with zipfile.ZipFile(download.python / f"{PYTHON_NAME}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(standard.rglob("*.pyc")):
            if not file.is_relative_to(download.libraries):
                archive.write(file, file.relative_to(standard))
    remove([part for part in standard.iterdir() if part != download.libraries])
