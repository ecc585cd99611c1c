"""Reads and writes picture files. Any usual kind of photo is read upright, in 8-bit colour."""

import struct
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from tabletop_ar.problems import Problem
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.whole_file import whole_file

PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".heic", ".heif", ".bmp")
MOST_MEGAPIXELS = 120
"""Above any phone's usual 12 to 108, and under 1.5 GB to read."""
MOST_MEGABYTES = 500
# The tag detector keeps coordinates in 16 bits, doubled.
_LONGEST_SIDE = 30_000
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP")
_KINDS = "JPEG, PNG, WebP, TIFF or HEIC"


def read_picture(path: str | Path) -> Pixels:
    """Read a picture file as height × width × blue, green and red."""
    path = Path(path)
    try:
        if (megabytes := path.stat().st_size / 1e6) > MOST_MEGABYTES:
            raise Problem(
                f"{path}: is {megabytes:.0f} MB, and the limit for a picture is {MOST_MEGABYTES} MB. "
                "Save it as a JPEG."
            )
        with path.open("rb") as file:
            return _decode(file, path)
    except FileNotFoundError:
        raise Problem(f"{path}: there is no such picture. Check its name and folder.") from None
    except OSError as error:
        raise Problem(f"{path}: cannot be read ({error.strerror}). Choose a {_KINDS} file.") from error


def pictures_among(paths: Iterable[Path]) -> list[Path]:
    """The picture files meant by paths, folders and patterns such as *.jpg, which Windows leaves to us."""
    found = []
    for path in paths:
        if path.is_dir():
            found += sorted(each for each in path.iterdir() if each.suffix.casefold() in PICTURE_SUFFIXES)
        else:
            found += (
                sorted(path.parent.glob(path.name)) if "*" in path.name and "**" not in path.name else [path]
            )
    return found


def write_picture(path: str | Path, picture: Pixels) -> None:
    """Save a picture as a PNG, unless its name says JPEG."""
    path = Path(path)
    suffix = ".jpg" if path.suffix.casefold() in (".jpg", ".jpeg") else ".png"
    with whole_file(path) as draft:
        draft.write_bytes(cv2.imencode(suffix, picture)[1].tobytes())


def _decode(file: BinaryIO, path: Path) -> Pixels:
    too_large = Problem(
        f"{path}: is larger than the limit of {MOST_MEGAPIXELS} megapixels, or {_LONGEST_SIDE:,} pixels a "
        "side. Save a smaller copy."
    )
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of sizes we allow, and of odd EXIF
            image = Image.open(file, formats=_formats(file))
            if image.width * image.height > MOST_MEGAPIXELS * 1e6 or max(image.size) > _LONGEST_SIDE:
                raise too_large
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
            return _blue_green_red(image)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise Problem(
            f"{path}: is not a picture, or is cut short or damaged. Copy it again, or choose a {_KINDS} file."
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error) as error:
        raise Problem(
            f"{path}: the picture is cut short (truncated) or damaged. Copy it from the camera again."
        ) from error


def _formats(file: BinaryIO) -> tuple[str, ...]:
    is_heic = file.read(8)[4:] == b"ftyp"
    file.seek(0)
    if not is_heic:
        return _FORMATS
    import pillow_heif

    pillow_heif.register_heif_opener()
    return ("HEIF",)


def _blue_green_red(image: Image.Image) -> Pixels:
    if image.mode.startswith(("I", "F")):
        # Pillow would clip these to 255. The brightest is taken for white: 12-bit data often sits in 16.
        deep = np.nan_to_num(np.asarray(image, np.float32)).clip(0, None)
        image = Image.fromarray((deep * (255 / max(float(deep.max()), 1e-6))).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    colour = image if image.mode == "RGB" else image.convert("RGB")
    return np.asarray(cv2.cvtColor(np.asarray(colour), cv2.COLOR_RGB2BGR), np.uint8)
