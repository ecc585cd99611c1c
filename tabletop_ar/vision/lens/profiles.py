"""Lens profiles remembered by camera and resolution, in the user's data folder."""

import contextlib
import hashlib
import re
from pathlib import Path

from tabletop_ar.folders import data_folder
from tabletop_ar.problems import Problem
from tabletop_ar.vision.camera.lens import Lens, Size
from tabletop_ar.vision.lens.calibration import Calibration
from tabletop_ar.vision.lens.files import read_lens, write_lens
from tabletop_ar.vision.sources.addresses import stream_address
from tabletop_ar.vision.sources.cameras import WebcamChoice


def remember_lens(camera: str, calibration: Calibration) -> Path:
    """Save a camera's profile. `camera` is the name or address that a scenario gives as its source."""
    path = _path(camera, "{}x{}".format(*calibration.lens.size))
    write_lens(path, calibration.lens, calibration.notes)
    return path


def lens_for(camera: str, size: Size, named: str | Path | None) -> Lens | None:
    """The profile that the user named, else one remembered for this camera, else none."""
    if not named:
        return remembered_lens(camera, size)
    lens = read_lens(named)
    try:
        return lens.for_size(size)
    except Problem as problem:
        raise Problem(f"{named}: {problem}") from None


def remembered_lens(camera: str, size: Size) -> Lens | None:
    """The profile made at this size, or else the largest of the same shape."""
    lenses = []
    for path in _paths(camera):
        with contextlib.suppress(Problem):  # damaged, or another shape: the anchors will do
            lens = read_lens(path)
            lenses.append((lens.size == size, lens.size, lens.for_size(size)))
    return max(lenses, key=lambda each: each[:2])[2] if lenses else None


def forget_lens(camera: str) -> None:
    """The files are kept under another name, in case that was a slip."""
    for path in _paths(camera):
        try:
            path.replace(path.with_suffix(".unused"))
        except OSError as error:
            raise Problem(f"{path}: cannot be put aside ({error.strerror}). Remove it by hand.") from error


def _paths(camera: str) -> list[Path]:
    pattern = _path(camera, "*")
    return sorted(pattern.parent.glob(pattern.name))


def _path(camera: str, size: str) -> Path:
    name = (stream_address(camera) or WebcamChoice.parse(camera).name).casefold()
    # A stream's address may hold a password, so it does not go in the file's name.
    readable = "stream" if "://" in name else re.sub(r"[^a-z0-9]+", "-", name).strip("-")[:40]
    return data_folder("lenses") / f"{readable}-{hashlib.sha256(name.encode()).hexdigest()[:8]}-{size}.yml"
