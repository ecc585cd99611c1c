"""Finding a font on this machine that has every letter of a name."""

from functools import cache, lru_cache

from PIL import ImageFont

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

# Regular and bold. Pillow looks for each in the system's font folders.
_FAMILIES = (
    ("segoeui.ttf", "segoeuib.ttf"),
    ("Arial.ttf", "Arial Bold.ttf"),
    ("NotoSans-Regular.ttf", "NotoSans-Bold.ttf"),
    ("LiberationSans-Regular.ttf", "LiberationSans-Bold.ttf"),
    ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"),
    ("msyh.ttc", "msyhbd.ttc"),
    ("YuGothR.ttc", "YuGothB.ttc"),
    ("malgun.ttf", "malgunbd.ttf"),
    ("Nirmala.ttf", "NirmalaB.ttf"),
    ("LeelawUI.ttf", "LeelaUIb.ttf"),
    ("Arial Unicode.ttf", "Arial Unicode.ttf"),
    ("NotoSansCJK-Regular.ttc", "NotoSansCJK-Bold.ttc"),
    ("wqy-microhei.ttc", "wqy-microhei.ttc"),
    ("DroidSansFallbackFull.ttf", "DroidSansFallbackFull.ttf"),
    ("FreeSerif.ttf", "FreeSerifBold.ttf"),
)
_NO_SUCH_LETTER = "\U0010fffd"
_TRIAL_SIZE = 12


@lru_cache(maxsize=4096)
def runs(text: str, size: float, bold: bool) -> tuple[tuple[str, Font], ...]:
    """Split text into runs, each with a font. One font is used if it can be, to keep joined scripts whole."""
    names = [family[bold] for family in _FAMILIES]
    if whole := next((name for name in names if all(_has(name, letter) for letter in text)), None):
        return ((text, _font(whole, size)),)
    pieces: list[tuple[str, str]] = []
    for letter in text:
        name = next((name for name in names if _has(name, letter)), "")
        if pieces and pieces[-1][1] == name:
            pieces[-1] = (pieces[-1][0] + letter, name)
        else:
            pieces.append((letter, name))
    return tuple((piece, _font(name, size)) for piece, name in pieces)


def text_width(text: str, size: float, bold: bool) -> float:
    """The width of a text in pixels."""
    return sum(font.getlength(piece) for piece, font in runs(text, size, bold))


@lru_cache(maxsize=64)
def _font(name: str, size: float) -> Font:
    found = _installed(name) if name else None
    return found.font_variant(size=size) if found else ImageFont.load_default(size)


@cache
def _installed(name: str) -> ImageFont.FreeTypeFont | None:
    try:
        return ImageFont.truetype(name, _TRIAL_SIZE)
    except OSError:
        return None


@cache
def _has(name: str, letter: str) -> bool:
    font = _installed(name)
    if font is None:
        return False
    return letter == " " or bytes(font.getmask(letter)) != bytes(font.getmask(_NO_SUCH_LETTER))
