"""Reads text files in whichever encoding an editor or a spreadsheet used, and writes them safely."""

import codecs
import contextlib
import os
import unicodedata
from pathlib import Path

from tabletop_ar.problems import Problem
from tabletop_ar.whole_file import whole_file

MOST_FILE_BYTES = 2_000_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Western Windows first: it wins a tie, since most files that are not Unicode are in it.
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "mac_roman", "cp850")
_USUAL_SIGNS = "\xa0°½¼¾×“”„‘’–—…«»£€·"


def read_bytes(path: Path) -> bytes:
    """A file's bytes. Raises a Problem if it is missing, unreadable or too large."""
    try:
        if path.is_dir():
            raise Problem(f"{path}: this is a folder. Choose a file in it.")
        with path.open("rb") as file:
            data = file.read(MOST_FILE_BYTES + 1)
    except FileNotFoundError as error:
        raise Problem(f"{path}: there is no such file. Check its name and folder.") from error
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise Problem(
            f"{path}: cannot be read ({reason}). Close it in other programs and check its permissions."
        ) from error
    if len(data) > MOST_FILE_BYTES:
        raise Problem(
            f"{path}: larger than the limit of {MOST_FILE_BYTES // 10**6} MB. Is it the right file?"
        )
    return data


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def decode(data: bytes, name: str) -> str:
    """The text, with plain line ends and composed accents."""
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = "\0"
    if text.count("\0") == 1 and "\n" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Problem(f"{name}, line {line}: holds a NUL character, which is not text. Type that line again.")
    if "\0" in text:
        raise Problem(
            f"{name}: this is not a text file. Check that it is the right one, or save it as UTF-8."
        )
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\r\n", "\n").replace("\r\n", "\n")
    return unicodedata.normalize("NFC", text.replace("\r", "\n"))


def write_text(path: Path, text: str, newline: str = "\n") -> None:
    """Write a file whole or not at all: a crash or a full disk leaves the old one as it was."""
    with whole_file(path) as draft:
        draft.write_text(text, encoding="utf-8", newline=newline)


def file_beside(folder: Path, written: str) -> Path:
    """Find a file that a scenario names, even with Windows' backslashes or another letter case."""
    path = folder / os.path.expanduser(written.replace("\\", "/"))  # noqa: PTH111 (Path's can raise)
    with contextlib.suppress(OSError, ValueError):
        if not path.exists():
            wanted = path.name.casefold()
            alike = (
                p for p in path.parent.iterdir() if unicodedata.normalize("NFC", p.name).casefold() == wanted
            )
            return next(alike, path)
    return path


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) / 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    with contextlib.suppress(UnicodeDecodeError):
        data.decode("utf-8")
        return "utf-8"
    return min(_CODE_PAGES, key=lambda page: _oddness(data[:100_000].decode(page, "replace")))


def _oddness(text: str) -> int:
    """Score how unlike names the accented characters look, to choose among code pages.

    General detectors misjudge a roster, which is nearly all ASCII with an accent or two.
    """
    oddness = 0
    for index, letter in enumerate(text):
        if letter.isascii():
            continue
        before, after = text[max(index - 2, 0) : index].rjust(2), text[index + 1 : index + 2]
        if not letter.isalpha():
            within_word = before[1].isalpha() and after.isalpha() and letter not in "’–—\xa0"
            oddness += 100 if letter == "\ufffd" else 2 * (letter not in _USUAL_SIGNS or within_word)
        elif letter.isupper() and before[1].isalpha() and (before[1].islower() or after.islower()):
            oddness += 2
        elif unicodedata.name(letter, "").startswith("LATIN"):
            oddness += all(other.isalpha() and not other.isascii() for other in before)
        else:
            oddness += 2 * any(other.isascii() and other.isalpha() for other in before[1] + after)
    return oddness
