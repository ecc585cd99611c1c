"""The keys that a roster's columns can give, and the headings that clubs use for them."""

import difflib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tabletop_ar.problems import Problem
from tabletop_ar.rules.profiles.weapons import are_weapons
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.keys.values import parse_counters, parse_flag, parse_text
from tabletop_ar.scenario.rosters.model import Cell
from tabletop_ar.scenario.rosters.quantities import looks_like_quantities
from tabletop_ar.table.lengths import parse_length
from tabletop_ar.text_files.toml_reader import key_word

_HEADING = re.compile(r"(?i)(.*?)(?:[\s_(\[]+(mm|cm|in|inch|inches|ft)[)\]]?|\s*[(\[].*[)\]])?[\s:*#.?]*")
_MISSPELT = 0.8
"""Likeness to a key above which a heading is a slip, such as "haeding", and not the user's own column."""
_WORDS_OF_THEIR_OWN = ("weight", "sight", "date", "stats", "size", "bases", "hold", "heavy")
"""Headings that are much like a key, but are seldom slips."""
_SMALLEST_FIRST = (
    "squad section platoon zug troop company coy kompanie squadron battery formation group battlegroup "
    "battalion regiment brigade"
)


def are_flags(texts: Sequence[str]) -> bool:
    """Whether every cell says yes or no."""
    try:
        for text in texts:
            parse_flag(text)
    except Problem:
        return False
    return True


def _are_names(texts: Sequence[str]) -> bool:
    return not are_flags(texts)


def _are_words(texts: Sequence[str]) -> bool:
    return _are_names(texts) and all(re.search(r"[^\W\d]", text) for text in texts)


def _are_moves(texts: Sequence[str]) -> bool:
    """Whether every cell is one length. "6/12" is two moves and no fraction, and "200m" is to scale."""
    try:
        return all(
            0 <= parse_length(text) <= limits.LONGEST_LENGTH and not re.search(r"/|\d ?m$", text)
            for text in texts
        )
    except Problem:
        return False


def _are_counters(texts: Sequence[str]) -> bool:
    try:
        return all(map(parse_counters, texts))
    except Problem:
        return False


def _are_short(texts: Sequence[str]) -> bool:
    return all(len(text) <= limits.LONGEST_NAME for text in texts)


def _are_turns(texts: Sequence[str]) -> bool:
    return all(re.fullmatch(r"(?i)(turn ?)?[1-9]\d{0,2}", text) for text in texts)


def _are_tags(texts: Sequence[str]) -> bool:
    return all(text.isdecimal() for text in texts) and len(set(texts)) == len(texts)


@dataclass(frozen=True)
class RosterKey:
    """One meaning that a column can have.

    Older rosters use any heading but the `reserved` ones for columns of their own. So a new key has only
    `known` and `likely` headings, and a `fits` that leaves a column alone if its cells are something else.
    """

    name: str
    label: str
    reserved: str = ""
    """Headings that can mean nothing else, with spaces between them, each as `letters` gives it."""
    known: str = ""
    """Headings that need no remark."""
    likely: str = ""
    """Headings that are a guess, the best first."""
    fits: Callable[[Sequence[str]], bool] = lambda _texts: True
    """Whether a column's cells bear out a known or likely heading."""
    length: bool = False


KEYS = (
    RosterKey(
        "name",
        "Name",
        "name unit unitname",
        likely="units model modelname vehicle element stand figure character description designation item "
        "troops einheit nom unité nombre unidad nome naam nazwa",
        fits=_are_words,
    ),
    RosterKey(
        "quantity",
        "How many",
        known="qty quantity count howmany anzahl quantité cantidad aantal",
        likely="amount number no num nr numberofunits noofunits units copies numberofstands noofstands "
        "stands bases numberofmodels noofmodels models vehicles figures figs",
        fits=looks_like_quantities,
    ),
    RosterKey("type", "Type", "type unittype", likely="trooptype typ tipo kind class category arm role"),
    RosterKey(
        "side",
        "Side",
        "side",
        likely="seite team faction army force nationality nation country allegiance player owner",
        fits=_are_words,
    ),
    RosterKey(
        "detachment",
        "Detachment",
        "detachment",
        likely=f"{_SMALLEST_FIRST} unit",
        fits=_are_names,
    ),
    RosterKey("part_of", "Part of", known="partof parent", likely=_SMALLEST_FIRST, fits=_are_names),
    RosterKey("part_of_2", "Which is part of", likely=_SMALLEST_FIRST, fits=_are_names),
    RosterKey("coherency", "Coherency", known="coherency coherence cohesion", fits=_are_moves, length=True),
    RosterKey(
        "hidden",
        "Hidden",
        "hidden",
        known="concealed hiddenatstart concealedatstart startshidden starthidden startsconcealed ishidden "
        "hide ambush inambush hiddendeployment hiddensetup deployhidden deployedhidden versteckt caché",
        likely="secret unseen unspotted",
    ),
    RosterKey("status", "Status", "status", likely="state orders order posture stance condition"),
    RosterKey("tag", "Tag number", "tag tagno tagnumber", likely="apriltag tagnr tagnum", fits=_are_tags),
    RosterKey("base", "Base", "base basesize", length=True),
    RosterKey("height", "Height", "height", length=True),
    RosterKey("x", "Place: x", "x", length=True),
    RosterKey("y", "Place: y", "y", length=True),
    RosterKey("at", "Place: x and y", "at", length=True),
    RosterKey("heading", "Heading", "heading"),
    RosterKey("elevation", "Elevation", "elevation", length=True),
    RosterKey("follow", "Follow by its look", known="follow", fits=are_flags),
    RosterKey("move", "Move", known="move", likely="movement mv mov", fits=_are_moves, length=True),
    RosterKey("weapons", "Weapons", known="weapons weapon", likely="armament", fits=are_weapons),
    RosterKey("counters", "Counters", known="counters", fits=_are_counters),
    RosterKey("known_as", "Known to the enemy as", known="knownas", fits=_are_short),
    RosterKey("arrives", "Arrives in turn", known="arrives arrivesinturn arrivesonturn", fits=_are_turns),
    RosterKey("holds", "Units in this Blind", "holds"),
    RosterKey("turret", "Turret", "turret"),
    RosterKey("search", "Search point", "search", length=True),
    RosterKey("tag_size", "Tag size", "tagsize", length=True),
    RosterKey("tag_height", "Tag height", "tagheight", length=True),
    RosterKey("tag_offset", "Tag offset", "tagoffset", length=True),
    RosterKey("id", "Id", "id"),
)
RESERVED = {heading: key.name for key in KEYS for heading in key.reserved.split()}
FAMILIAR = {heading for key in KEYS for heading in f"{key.reserved} {key.known} {key.likely}".split()}


def split_heading(cell: Cell) -> tuple[str, str]:
    """A heading's title and its unit of length, such as "Base" and "mm" from "Base (mm)"."""
    parts = _HEADING.fullmatch(parse_text(cell)[:60])
    return (parts[1], parts[2] or "") if parts else ("", "")


def heading_word(cell: Cell) -> str:
    """A heading spelt as a key, such as "tag_size" from "Tag size (mm)"."""
    return key_word(split_heading(cell)[0])


def letters(cell: Cell) -> str:
    """A heading in lower case, with nothing between its words."""
    return heading_word(cell).replace("_", "")


def misspelt_key(word: str, more_keys: Sequence[str]) -> str | None:
    """The key that a heading is one slip away from, if any."""
    if word in _WORDS_OF_THEIR_OWN:
        return None
    keys = [*dict.fromkeys(RESERVED.values()), *more_keys]
    # Short words with two letters swapped, such as "tga", are too unlike for difflib.
    swapped = [key for key in keys if sorted(key) == sorted(word) and key[:1] == word[:1]]
    return next(iter(swapped or difflib.get_close_matches(word, keys, 1, _MISSPELT)), None)
