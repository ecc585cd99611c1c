"""Names in any alphabet: which font draws each part, and making one fit its room."""

import unicodedata
from functools import cache
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont

from tabletop_ar.overlay.render.fonts import Font, runs

PLAIN_FONT = "Helvetica"
PICTURE_SIZE = 160
"""Pixels to the em where text has to be a picture: 1,300 dots an inch at the size of a tab's name."""

_SMALLEST = 1.6
"""Millimetres to the em, which is 4.5 points."""


def font_runs(text: str) -> list[tuple[str, str | Font]]:
    """Split text by font: a PDF font's name, or a font to draw as a picture where PDF text would be wrong."""
    if text.encode("cp1252", "ignore").decode("cp1252") == text:
        return [(text, PLAIN_FONT)]
    return [
        (part, (None if _needs_shaping(part) else _embedded(getattr(font, "path", None))) or font)
        for part, font in runs(text, PICTURE_SIZE, False)
    ]


def width_in_ems(part: str, font: str | Font) -> float:
    """The width of one run of text, at size 1."""
    if isinstance(font, str):
        return float(pdfmetrics.stringWidth(part, font, 1))
    return font.getlength(part) / PICTURE_SIZE


def text_width(text: str, size: float) -> float:
    """The width of a line, in the unit of `size`."""
    return size * sum(width_in_ems(part, font) for part, font in font_runs(text))


def fitted(text: str, size: float, room: float) -> tuple[str, float]:
    """Fit a line to its room: smaller first, and then without its middle, since names differ at the end."""
    words = unicodedata.normalize("NFC", text).split()
    line = whole = "".join(letter for letter in " ".join(words) if unicodedata.category(letter) != "Cc")
    kept = min(len(whole), 80)
    while kept > 2 and text_width(line, min(size, _SMALLEST)) > room:
        kept -= 1
        line = f"{whole[: kept - kept // 2].rstrip()}…{whole[-(kept // 2) :].lstrip()}"
    return line, min(size, room / max(text_width(line, 1), 1e-9))


def _needs_shaping(text: str) -> bool:
    """Whether text is right-to-left or joined, which reportlab would set letter by letter."""
    return any(
        unicodedata.bidirectional(letter) in ("R", "AL") or unicodedata.category(letter).startswith("M")
        for letter in text
    )


@cache
def _embedded(file: object) -> str | None:
    if not isinstance(file, str):
        return None
    try:
        font = TTFont(Path(file).name, file)
    except (TTFError, OSError):  # PostScript outlines, or a licence that forbids embedding
        return None
    pdfmetrics.registerFont(font)
    return Path(file).name
