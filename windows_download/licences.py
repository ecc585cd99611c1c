"""The licences of all that is in the download, and the source of the parts that are ours."""

import re
import shutil
from collections.abc import Mapping
from importlib.metadata import PathDistribution
from pathlib import Path

from tabletop_ar.problems import Problem
from windows_download.layout import CHECKOUT, HERE, Download

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)


def add_licences(download: Download, others: Mapping[str, Path]) -> None:
    """Gather each library's licences in one place. `others` are folders of them, by the package's name."""
    for name, folder in others.items():
        shutil.copytree(folder, download.licences / name)
    lines = [*others]
    for folder in sorted(download.libraries.glob("*.dist-info")):
        _copy_licences(folder, download.licences / folder.stem)
        lines.append(f"{folder.stem}  {_source_of(PathDistribution(folder))}".strip())
    notice = (HERE / "texts" / "licences.txt").read_text(encoding="utf-8")
    listed = "".join(f"  {line}\n" for line in lines)
    (download.licences / "Read me.txt").write_text(notice + listed, encoding="utf-8", newline="\r\n")
    shutil.copyfile(CHECKOUT / "LICENSE", download.licences / "GPL-3.0.txt")
    source = download.licences / "source"
    shutil.copytree(HERE, source / HERE.name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copyfile(CHECKOUT / "pyproject.toml", source / "pyproject.toml")


def _copy_licences(folder: Path, target: Path) -> None:
    names = [file.relative_to(folder) for file in folder.rglob("*") if file.is_file()]
    licences = [name for name in names if _LICENCE_FILE.search(name.as_posix())]
    if not licences:
        raise Problem(f"{folder.stem} comes with no licence, so it cannot be passed on.")
    for name in licences:
        # Flattened, since Explorer cannot extract a path of over 260 letters.
        copy = target / "-".join(name.parts).removeprefix("licenses-")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / name, copy)


def _source_of(library: PathDistribution) -> str:
    """The address of a library's source, or else of its home page."""
    labelled = [link.partition(",") for link in library.metadata.get_all("Project-URL", [])]
    sources = [
        address.strip()
        for wanted in ("source|repo(sitory)?$|code$|github$", "home")
        for label, _, address in labelled
        if re.search(wanted, label, re.IGNORECASE)
    ]
    return str(next(iter([*sources, *library.metadata.get_all("Home-page", [])]), ""))
