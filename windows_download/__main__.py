"""Builds the Windows download into dist/, and prints its size."""

import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

from tabletop_ar.problems import Problem
from windows_download import runtime
from windows_download.bytecode import add_bytecode
from windows_download.dlls import keep_needed_dlls
from windows_download.launchers import add_launchers
from windows_download.layout import CHECKOUT, HERE, Download
from windows_download.licences import add_licences
from windows_download.manual import add_manual
from windows_download.trim import trim


def build(scratch: Path, version: str) -> Download:
    """Put the download's folder together, in an empty folder."""
    download, conda = Download(scratch / "tabletop-ar"), scratch / "conda"
    print("Fetching Python and the libraries.", flush=True)
    runtime.fetch_python(conda, for_windows=True)
    runtime.add_python(conda, download)
    runtime.add_libraries(download)
    print("Compiling the launchers.", flush=True)
    add_launchers(download, scratch / "launcher", version)
    print(f"Trimming {_size(download.folder)}.", flush=True)
    trim(download)
    keep_needed_dlls(download)
    print("Compiling Python's files.", flush=True)
    add_bytecode(download, scratch / "compiler")
    add_licences(download, runtime.shipped_conda_packages(conda, download))
    add_manual(CHECKOUT, download.folder / "manual")
    read_me = (HERE / "texts" / "read-me.txt").read_text(encoding="utf-8")
    (download.folder / "Read me.txt").write_text(read_me, encoding="utf-8", newline="\r\n")
    return download


def main() -> None:
    """Build the download and zip it. An earlier zip file is replaced only by a finished one."""
    version = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    target = CHECKOUT / "dist" / f"tabletop-ar-{version}-windows.zip"
    with tempfile.TemporaryDirectory() as scratch:
        download = build(Path(scratch), version)
        # With no folder at the top, since Extract All makes one.
        archive = shutil.make_archive(str(Path(scratch, "download")), "zip", download.folder)
        target.parent.mkdir(exist_ok=True)
        shutil.move(archive, target)
        print(f"{target}: {target.stat().st_size / 1e6:.0f} MB. Unzipped, {_size(download.folder)}.")


def _size(folder: Path) -> str:
    sizes = [file.stat().st_size for file in folder.rglob("*") if file.is_file()]
    return f"{sum(sizes) / 1e6:.0f} MB in {len(sizes):,} files"


if __name__ == "__main__":
    try:
        main()
    except Problem as problem:
        sys.exit(str(problem))
