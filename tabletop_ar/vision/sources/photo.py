"""A photo as a source of one frame."""

from collections.abc import Generator
from pathlib import Path

from tabletop_ar.vision.frames import DecodedPicture, Frame
from tabletop_ar.vision.pictures import read_picture


class PhotoSource:
    """A photo, read when its one frame is asked for."""

    live = False
    warnings: tuple[str, ...] = ()

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.name

    def frames(self) -> Generator[Frame, None, None]:
        yield Frame(0, 0.0, DecodedPicture(read_picture(self.path)))
