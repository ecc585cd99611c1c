"""What every source of frames offers, and which one the user's words mean."""

import itertools
import os
import re
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import Protocol

from tabletop_ar.problems import Problem
from tabletop_ar.vision.frames import Frame
from tabletop_ar.vision.pictures import PICTURE_SUFFIXES
from tabletop_ar.vision.sources.addresses import stream_address, unquoted
from tabletop_ar.vision.sources.addresses import without_password as without_password

VIDEO_SUFFIXES = (".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm", ".mjpeg", ".mjpg", ".mts")


class Source(Protocol):
    """A webcam, a stream, a video or a photo."""

    name: str
    """Fit to show: an address has lost its password."""
    live: bool
    """Frames come at their own pace, and after a failure it is worth opening again."""
    warnings: tuple[str, ...]

    def frames(self) -> Generator[Frame, None, None]:
        """Open the source and read it. Raises `Problem` if it cannot be opened or breaks off."""
        ...


def phone_number(source: str) -> int:
    """Which phone the words mean, counted from 1; 0 if they mean none."""
    phone = re.fullmatch(r"phone(?:[ -]?([1-9]))?", source.strip(), re.IGNORECASE)
    return int(phone[1] or 1) if phone else 0


def free_phone(sources: Iterable[str]) -> str:
    """The words for the first phone that is not among these sources."""
    taken = set(map(phone_number, sources))
    number = next(number for number in itertools.count(1) if number not in taken)
    return "phone" if number == 1 else f"phone{number}"


def find_source(words: str | Path, preview: bool = False) -> Source:
    """The source meant by a stream's address, a path, or a webcam's name or index. It is not opened.

    For a `preview`, a webcam's focus and exposure are left alone.
    """
    text = unquoted(str(words))
    if not text:
        raise Problem("No source was given. Name a camera, a stream's address, a video or a photo.")
    if phone := phone_number(text):
        from tabletop_ar.vision.sources.phone.phones import PHONES

        return PHONES.source(phone)
    # Not Path.is_file, which raises for an address too long to be a file's name.
    if (address := stream_address(text)) and not os.path.isfile(text):  # noqa: PTH113
        from tabletop_ar.vision.sources.video import Stream

        return Stream(address)
    path = Path(text).expanduser()
    if path.is_char_device() and (number := re.search(r"\d+$", path.resolve().name)):
        text = number.group()
    elif path.is_file():
        from tabletop_ar.vision.sources.photo import PhotoSource
        from tabletop_ar.vision.sources.video import VideoFile

        return PhotoSource(path) if path.suffix.lower() in PICTURE_SUFFIXES else VideoFile(path)
    elif path.suffix.lower() in PICTURE_SUFFIXES + VIDEO_SUFFIXES:
        raise Problem(f"{path}: there is no such file. Check its name and folder.")
    from tabletop_ar.vision.sources.webcam.source import WebcamSource

    return WebcamSource(text, preview)
