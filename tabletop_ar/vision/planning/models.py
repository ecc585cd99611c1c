"""Common cameras, by the makers' published fields of view."""

import math
import re
from dataclasses import dataclass, replace

from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.vision.camera.lens import Lens, Size

HD, FULL_HD, QUAD_HD, ULTRA_HD = (1280, 720), (1920, 1080), (2560, 1440), (3840, 2160)
NARROWEST, WIDEST = 20.0, 130.0
"""Degrees of diagonal view. Past this a lens is a fisheye, which the lens model does not cover."""

_NAMED_SIZES = {
    "720p": HD,
    "1080p": FULL_HD,
    "1440p": QUAD_HD,
    "2k": QUAD_HD,
    "2160p": ULTRA_HD,
    "4k": ULTRA_HD,
}
_VAGUE_WORDS = {
    "logitech",
    "anker",
    "camera",
    "main",
    "pro",
    "mm",
    "4k",
    "s",
    "a",
    "of",
    "or",
    "other",
    "wide",
    "ultra",
}
_FEWEST_PIXELS, _MOST_PIXELS = 240, 16384
# A phone's "equivalent" focal length is for a 4:3 frame with the diagonal of 35 mm film: this wide.
_EQUIVALENT_WIDTH = 34.6


@dataclass(frozen=True)
class CameraModel:
    """A make of camera: its picture size and field of view."""

    name: str
    pixels: Size
    field_of_view: float
    """Degrees along the diagonal, as makers state it."""
    note: str = ""

    @property
    def lens(self) -> Lens:
        focal_length = math.hypot(*self.pixels) / 2 / math.tan(math.radians(self.field_of_view / 2))
        return Lens.ideal(self.pixels, focal_length)


def _phone(name: str, equivalent: float) -> CameraModel:
    half_diagonal = _EQUIVALENT_WIDTH / 2 * math.hypot(*FULL_HD) / FULL_HD[0]
    note = "This is for a 1080p stream with stabilisation off. If your app sends 4K, plan with that instead."
    return CameraModel(name, FULL_HD, round(2 * math.degrees(math.atan(half_diagonal / equivalent)), 1), note)


_WIDEST_SETTING = "Set it to its widest view in the maker's app."
MODELS = (
    CameraModel("Logitech C920", FULL_HD, 78),
    CameraModel("Logitech C922", FULL_HD, 78),
    CameraModel("Logitech C930e", FULL_HD, 90),
    CameraModel("Logitech Brio 4K", ULTRA_HD, 90, _WIDEST_SETTING),
    CameraModel("Logitech C615", FULL_HD, 74),
    CameraModel("Logitech C310", HD, 60),
    CameraModel("Logitech C270", HD, 55),
    CameraModel("Anker PowerConf C200", QUAD_HD, 95, _WIDEST_SETTING),
    CameraModel("Raspberry Pi Camera 3", (2304, 1296), 75),
    _phone("iPhone main camera (26 mm)", 26),
    _phone("iPhone Pro main camera (24 mm)", 24),
    _phone("Samsung Galaxy S main camera (23 mm)", 23),
    _phone("Google Pixel or other Android phone (25 mm)", 25),
    _phone("Ultra-wide camera of a phone (13 mm)", 13),
)


def choose_model(name: str = "", pixels: str = "", field_of_view: float | None = None) -> CameraModel:
    """Choose a camera by name, by pixels and field of view, or both. With nothing, the first listed."""
    if field_of_view is not None and not NARROWEST <= field_of_view <= WIDEST:
        raise Problem(
            f"A field of view of {field_of_view:g}° cannot be planned for. "
            f"Give the diagonal one, from {NARROWEST:g} to {WIDEST:g}."
        )
    if name.strip() or not (pixels or field_of_view):
        model = _named(name) if name.strip() else MODELS[0]
    elif field_of_view is None:
        raise Problem("Pixels alone do not describe a camera. Give its field of view too, or its name.")
    else:
        model = CameraModel("Your camera", FULL_HD, field_of_view)
    size = _parse_pixels(pixels) if pixels else model.pixels
    note = "" if pixels and "1080p" in model.note else model.note
    return replace(model, pixels=size, field_of_view=field_of_view or model.field_of_view, note=note)


def _named(name: str) -> CameraModel:
    """The best match, so that "HD Pro Webcam C920" and "iPhone 15 Pro" both find theirs."""
    typed = _words(name)
    scores = [
        (len(shared), -len(own), model)
        for model in MODELS
        if (shared := typed & (own := _words(model.name))) - _VAGUE_WORDS
    ]
    # The cheaper Brios (100, 300, 500) share a name with the 4K one and nothing else.
    if not scores or re.search(r"(?i)brio\s*[1-5]\d\d\b", name):
        raise Problem(
            f'There is no camera "{name}" on the list. {suggestion(name, (model.name for model in MODELS))} '
            "For any other, give its pixels and its diagonal field of view."
        )
    return max(scores, key=lambda score: score[:2])[2]


def _words(name: str) -> set[str]:
    joined = re.sub(r"ultra[\s-]*wide", "ultrawide ultra wide", name.casefold())
    joined = re.sub(r"\b(c9\d\d)[a-z]\b", r"\1", joined)  # the C920s, C920e and C920x share one lens
    return {word for word in re.findall(r"[a-z0-9]+", joined) if not word.isdigit()}


def _parse_pixels(text: str) -> Size:
    plain = text.strip().casefold()
    if plain in _NAMED_SIZES:
        return _NAMED_SIZES[plain]
    if match := re.fullmatch(r"(\d{1,5})\s*[x×*,]\s*(\d{1,5})", plain):
        short, long = sorted((int(match[1]), int(match[2])))
        if short >= _FEWEST_PIXELS and long <= _MOST_PIXELS:
            return (long, short)
    raise Problem(f'"{text}" is not a picture\'s size. Write it as 1920x1080, or as 720p, 1080p or 4K.')
