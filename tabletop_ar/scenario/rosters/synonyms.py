"""Clubs' words for types, statuses and sides, and the guess at which of a game's own each one means."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tabletop_ar.rules.fields import plain_word

_GUN = "gun artillery"
_FOOT = "infantry figure"
# Each line has the types that rules may have, the nearest first, and then the words that mean them.
# The first line with a word in the text wins, so "tank destroyer" and "anti-tank gun" precede "tank".
_TYPES = (
    ("blind", "blind, dummy, decoy"),
    (
        "tank vehicle",
        "tank destroyer, assault gun, self propelled, sp, spg, td, stug, jagdpanzer, jagdpanther",
    ),
    (_FOOT, "bazooka, piat, panzerschreck, panzerfaust, at rifle, anti tank rifle, tank hunter, tank rider"),
    (f"anti-tank-gun {_GUN}", "anti tank, antitank, at gun, a t gun, atg, at, pak, pdr, pounder"),
    ("armoured-car vehicle tank", "armoured car, armored car, scout car, ac"),
    (
        "vehicle armoured-car",
        "vehicle, veh, half track, halftrack, apc, ifv, carrier, truck, lorry, jeep, car, transport, "
        "softskin, soft skin",
    ),
    ("tank vehicle", "tank, afv, mbt, panzer, armour, armor, tankette, panther, tiger, sherman, t 34"),
    (f"machine-gun {_FOOT}", "machine gun, machinegun, mg, hmg, mmg, lmg"),
    (f"mortar {_GUN}", "mortar"),
    (f"infantry-gun {_GUN}", "infantry gun"),
    ("artillery gun", "artillery, arty, howitzer, field gun, cannon, gun, battery, flak, aa, anti aircraft"),
    (f"cavalry {_FOOT}", "cavalry, cav, horse, mounted, hussar, dragoon, lancer"),
    (f"command leader {_FOOT}", "command, commander, hq, headquarter, officer, leader, general"),
    (
        _FOOT,
        "infantry, inf, foot, rifle, rifleman, riflemen, grenadier, panzergrenadier, squad, section, team, "
        "soldier, sniper, scout, engineer, pioneer, paratrooper, militia, skirmisher, smg, observer",
    ),
)
_STATUSES = (
    ("moving", "move, moved, moves, advance, advancing, on the move"),
    ("firing", "fire, fired, fires, shooting"),
    ("closed", "buttoned, buttoned up, closed down, closed up, hatches closed"),
    ("camouflaged", "camo, cammo, camouflage"),
    ("foxholes", "dug in, entrenched, in foxholes"),
    ("reserve", "in reserve"),
    ("hidden", "concealed, ambush, in ambush, hiding"),
)
_SIDES = (
    "german, germany, ger, wehrmacht, heer, deutsch",
    "soviet, soviet union, ussr, russian, russia, red army, sov",
    "british, britain, great britain, uk, gb, english, england",
    "american, america, us, usa, united states",
    "french, france",
    "italian, italy",
    "japanese, japan",
    "polish, poland",
    "finnish, finland, finn",
    "prussian, prussia",
    "austrian, austria",
    "spanish, spain",
    "allied, allies",
)
_MISSPELT = 0.8


def same_word(text: str, choices: Iterable[str]) -> str | None:
    """The choice that differs from the text only in letter case, spaces or hyphens."""
    return next((choice for choice in choices if plain_word(choice) == plain_word(text)), None)


def guess_type(text: str, types: Sequence[str]) -> str | None:
    """The type that a word or a unit's name most likely means, such as "gun" for "AT gun"."""
    if alike := _nearly(text, types):
        return alike
    for meanings, words in _TYPES:
        if any(_contains(text, word) for word in words.split(", ")):
            for meaning in meanings.split():
                if found := same_word(meaning, types):
                    return found
    return next((kind for kind in types if _contains(text, kind)), None)


def guess_status(text: str, statuses: Sequence[str]) -> str | None:
    """The status that a word most likely means, such as "closed" for "buttoned up"."""
    meanings = (meaning for meaning, words in _STATUSES if _spaced(text) in words.split(", "))
    return same_word(next(meanings, ""), statuses) or _nearly(text, statuses)


def guess_side(text: str, sides: Sequence[str]) -> str | None:
    """The side that a word most likely means, such as "Soviet" for "USSR" or "Soviets"."""

    def nation(name: str) -> str:
        word = _spaced(name.replace(".", ""))
        forms = {word, word.removesuffix("s")}
        return next((line for line in _SIDES if forms & set(line.split(", "))), word.removesuffix("s"))

    if same := [side for side in sides if nation(side) == nation(text)]:
        return same[0]
    # "1st Army" is no slip for "2nd Army", nor "Red B" for "Red A", nor a known nation for another.
    return _nearly(text, sides) if text.isalpha() and nation(text) not in _SIDES else None


def _nearly(text: str, choices: Sequence[str]) -> str | None:
    """The choice that the text is a plural or a slip of. The first letter counts: Russian is not Prussian."""
    word = _spaced(text)
    spellings = {_spaced(choice): choice for choice in choices if _spaced(choice)[:1] == word[:1]}
    near = difflib.get_close_matches(word, spellings, 1, _MISSPELT)
    return spellings[near[0]] if near else None


def _contains(text: str, phrase: str) -> bool:
    spaced, wanted = f" {_spaced(text)} ", _spaced(phrase)
    return f" {wanted} " in spaced or f" {wanted}s " in spaced


@lru_cache(maxsize=4096)
def _spaced(text: str) -> str:
    """Its words and numbers in lower case, with one space between them."""
    return " ".join(re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFKC", text[:200]).casefold()))
