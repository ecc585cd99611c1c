"""Tell which army builder wrote a file or pasted text, and read it, or say which export to use instead."""

import io
import json
import re
import unicodedata
import zipfile
import zlib
from typing import Any

from defusedxml import ElementTree

from tabletop_ar.problems import Problem
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.rosters.army_lists.army_forge import read_forge_json, read_forge_text
from tabletop_ar.scenario.rosters.army_lists.battlescribe import node_of, read_battlescribe
from tabletop_ar.scenario.rosters.army_lists.priced_text import read_priced_text
from tabletop_ar.scenario.rosters.army_lists.squads import ArmyList
from tabletop_ar.text_files.decoding import decode

_EXPORTS = "Export the list as .rosz, .ros or text; from Army Forge, choose Share as Text."
_IN_ARCHIVES = (".ros", ".cat", ".gst")
_LONGEST_LINE = 2000
_MOST_ELEMENTS = 200_000


def army_list_in_archive(data: bytes, name: str) -> ArmyList | None:
    """Read a zipped roster. Returns None for any other archive, such as a workbook."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = [part for part in archive.namelist() if part.casefold().endswith(_IN_ARCHIVES)]
            if not (parts := [part for part in parts if not part.startswith("__MACOSX/")]):
                return None
            if len(parts) > 1:
                raise Problem(f"{name}: holds {len(parts)} files. Unpack it, and choose one roster.")
            with archive.open(parts[0]) as part:
                unpacked = part.read(limits.MOST_UNPACKED_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError) as error:
        if not name.casefold().endswith(".rosz"):
            return None
        raise Problem(f"{name}: this archive is damaged or has a password. Export the list again.") from error
    if len(unpacked) > limits.MOST_UNPACKED_BYTES:
        most = limits.MOST_UNPACKED_BYTES // 10**6
        raise Problem(f"{name}: unpacks to more than the limit of {most} MB. Export the list as text.")
    return _from_xml(decode(unpacked, name), name)


def structured_army_list(text: str, name: str) -> ArmyList | None:
    """Read a list in XML or JSON. Returns None for any other text."""
    start = text.lstrip()
    if re.match(r"(?i)<(\?xml|!doctype|roster|catalogue|gamesystem|html)", start):
        return _from_xml(start, name)
    if re.match(r'\{\s*"', start):
        return _from_json(start, name)
    if re.fullmatch(r"https?://\S+\s*", start):
        raise Problem(f"{name}: this is a link, and nothing here goes to the internet. {_EXPORTS}")
    return None


def army_list_in_text(text: str) -> ArmyList | None:
    """Read a list that was shared as plain text. Returns None if it is in no such form."""
    lines = [line[:_LONGEST_LINE] for line in unicodedata.normalize("NFKC", text).expandtabs(2).splitlines()]
    return read_forge_text(lines) or read_priced_text(lines)


def _from_xml(text: str, name: str) -> ArmyList:
    if re.search(r"(?i)<html", text[:500]):
        raise Problem(f"{name}: this is a web page of a list, made for printing. {_EXPORTS}")
    if text.count("<") > 2 * _MOST_ELEMENTS:
        raise Problem(
            f"{name}: has more than the limit of {_MOST_ELEMENTS:,} parts. Export the list as text."
        )
    try:
        root = ElementTree.fromstring(text, forbid_dtd=True)
        kind = root.tag.rpartition("}")[2]
        if kind == "roster":
            return read_battlescribe(node_of(root))
    except (ElementTree.ParseError, ValueError, RecursionError) as error:
        raise Problem(f"{name}: this XML is damaged, or is no army list. Export the list again.") from error
    if kind in ("catalogue", "gameSystem"):
        raise Problem(f"{name}: this is a game's data file, not an army. Build a list from it. {_EXPORTS}")
    raise Problem(f"{name}: this XML is not a BattleScribe or New Recruit roster. {_EXPORTS}")


def _from_json(text: str, name: str) -> ArmyList:
    try:
        data: dict[str, Any] = json.loads(text)
        if isinstance(roster := data.get("roster", data), dict) and "forces" in roster:
            return read_battlescribe(roster)
        units = data.get("units") or (data.get("list") or {}).get("units") or []
        if units and all("name" in unit and "size" in unit for unit in units):
            return read_forge_json(units)
        only_ids = any("selectionId" in unit or "armyId" in unit for unit in units)
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
        raise Problem(f"{name}: this JSON is damaged, or is no army list. {_EXPORTS}") from error
    if only_ids:
        raise Problem(
            f"{name}: this is an Army Forge save file, which holds only ids and no names or sizes. "
            "Open it in Army Forge, choose Share as Text, and paste that."
        )
    raise Problem(f"{name}: this JSON is not a roster from New Recruit or Army Forge. {_EXPORTS}")
