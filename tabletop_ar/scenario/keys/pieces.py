"""Read a unit or a terrain piece from its entry in a scenario, a roster or a saved army."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from tabletop_ar.rules.fields import plain_word
from tabletop_ar.rules.profiles.weapons import parse_weapons
from tabletop_ar.scenario.keys import values
from tabletop_ar.scenario.keys.game_keys import parse_turn
from tabletop_ar.scenario.keys.rule_keys import read_rule_keys
from tabletop_ar.scenario.keys.vocabulary import ANY_TYPE, Vocabulary
from tabletop_ar.table.lengths import parse_length
from tabletop_ar.table.pieces import TERRAIN_KINDS, Base, Mount, Terrain, Unit
from tabletop_ar.table.pose import TABLE_FRAME, Pose
from tabletop_ar.table.terrain_kinds import STOCK_KINDS, KindOfTerrain
from tabletop_ar.text_files.key_reader import KeyReader
from tabletop_ar.text_files.toml_reader import key_word

_STAND_IN_OUTLINE = ((0.0, 0.0), (1.0, 0.0), (0.0, 1.0))
_MOST_WORDS_IN_NAME = 12


def unit_from(entry: KeyReader, vocabulary: Vocabulary, tag_size: float) -> Unit:
    """Read a unit. `holds` is left as written: see `with_holds_resolved`."""
    name = entry.need("name", values.parse_text, "", "Give every unit a name.")
    entry.label = f'unit "{name[:60]}"' if name else "unit"
    if vocabulary.only_type:
        kind = entry.take("type", values.parse_text, vocabulary.only_type)
    else:
        kind = entry.need("type", values.parse_text, ANY_TYPE, f"Choose from: {', '.join(vocabulary.types)}.")
    usual = vocabulary.defaults_for(vocabulary.type(kind))
    unit = Unit(
        **_shared(entry, name, tag_size),
        side=entry.need("side", values.parse_text, "", "Say which side it is on."),
        type=vocabulary.type(kind),
        base=entry.take("base", values.parse_base, Base()),
        height=entry.take("height", parse_length, usual.height),
        status=_statuses(entry.take("status", values.parse_names, ()), vocabulary),
        turret=entry.take("turret", values.parse_angle, 0.0),
        detachment=entry.take("detachment", values.parse_text, ""),
        follow=entry.take("follow", values.parse_flag, False),
        hidden=entry.take("hidden", values.parse_flag, False),
        holds=entry.take("holds", values.parse_names, ()),
        **_profile(entry, vocabulary),
        keys=read_rule_keys(entry, vocabulary, "unit"),
    )
    entry.refuse_unasked()
    return replace(unit, counters=usual.counters | unit.counters) if usual.counters else unit


def terrain_from(entry: KeyReader, vocabulary: Vocabulary, tag_size: float, number: int) -> Terrain:
    """Read a terrain piece. `number` goes into its name if it has none."""
    name = entry.take("name", values.parse_text, "")
    entry.label = f'terrain "{name[:60]}"' if name else "terrain"
    kind = _terrain_kind(entry, vocabulary)
    remedy = "List its corners, such as [[0, 0], [6, 0], [6, 4]]."
    piece = Terrain(
        **_shared(entry, name or f"{kind.name.capitalize()} {number}", tag_size),
        kind=kind.like,
        own_kind=kind.own_kind,
        outline=entry.need("outline", values.parse_points, _STAND_IN_OUTLINE, remedy),
        height=entry.take("height", parse_length, kind.height),
        keys=read_rule_keys(entry, vocabulary, "terrain"),
        slope=entry.take("slope", parse_length, Terrain.slope),
    )
    entry.refuse_unasked()
    return piece if piece.mount or piece.pose else replace(piece, pose=TABLE_FRAME, state="placed")


def _terrain_kind(entry: KeyReader, vocabulary: Vocabulary) -> KindOfTerrain:
    """A piece's kind. One that the rules do not know is accepted if the piece says what it is `like`."""
    kinds, stock = vocabulary.terrain_kinds, [kind for kind in TERRAIN_KINDS if kind != "hill"]
    like = entry.take("like", values.one_of(stock, "a stock kind of terrain, other than a hill"), None)
    # While the rules file is itself wrong, its own kinds are not known.
    like = like or ("woods" if vocabulary.rulebook is None else None)

    def parse(written: object) -> KindOfTerrain:
        name = plain_word(values.parse_text(written)[:60])
        if like and name not in kinds:
            return replace(STOCK_KINDS[like], name=name)
        return kinds[values.one_of(tuple(kinds), "a kind of terrain")(written)]

    return entry.need("kind", parse, kinds["hill"], f"Choose from: {', '.join(kinds)}.")


def with_holds_resolved(units: Sequence[Unit]) -> tuple[Unit, ...]:
    """Turn the names that Blinds hold into ids, and hide those units. An unknown name is left as it is."""
    resolved = list(units)
    ids = {unit.id for unit in units}
    for index, blind in enumerate(units):
        if blind.holds:
            # Later entries win: an id over a name, and the Blind's own side over the others.
            ranked = sorted(units, key=lambda unit: unit.side == blind.side)
            known = {unit.name.casefold(): unit.id for unit in ranked}
            known |= {unit.id.casefold(): unit.id for unit in ranked}
            held = (one for text in blind.holds for one in ([text] if text in ids else _ids_in(text, known)))
            resolved[index] = replace(blind, holds=tuple(dict.fromkeys(held)))
    hidden = {held for unit in resolved for held in unit.holds}
    return tuple(replace(unit, hidden=True) if unit.id in hidden else unit for unit in resolved)


def _ids_in(text: str, known: dict[str, str]) -> list[str]:
    """The ids for one name, or for several with only spaces between them."""
    if text.casefold() in known:
        return [known[text.casefold()]]
    words, found, start = text.casefold().split(), [], 0
    while start < len(words):
        ends = range(min(len(words), start + _MOST_WORDS_IN_NAME), start, -1)
        end = next((end for end in ends if " ".join(words[start:end]) in known), None)
        if end is None:
            return [text]
        found.append(known[" ".join(words[start:end])])
        start = end
    return found


def _profile(entry: KeyReader, vocabulary: Vocabulary) -> dict[str, Any]:
    """Read the keys that a rules file may have declared for itself, in which case they are left to it."""
    parsers: dict[str, Callable[[object], Any]] = {
        "known_as": values.parse_text,
        "arrives": parse_turn,
        "move": parse_length,
        "weapons": parse_weapons,
        "counters": values.parse_counters,
    }
    declared = {key_word(field.name) for field in vocabulary.fields}
    given = {key: entry.take(key, parse, None) for key, parse in parsers.items() if key not in declared}
    return {key: value for key, value in given.items() if value is not None}


def _shared(entry: KeyReader, name: str, tag_size: float) -> dict[str, Any]:
    tag = entry.take("tag", values.parse_whole, None)
    size = entry.take("tag_size", parse_length, tag_size)
    height = entry.take("tag_height", parse_length, 0.0)
    offset = entry.take("tag_offset", values.parse_pair, (0.0, 0.0))
    at = entry.take("at", values.parse_pair, None)
    heading = entry.take("heading", values.parse_angle, Pose.heading)
    return {
        "id": entry.take("id", values.parse_text, name),
        "name": name,
        "mount": None if tag is None else Mount(tag, size, height, offset),
        "elevation": entry.take("elevation", parse_length, None),
        "pose": Pose(*at, heading) if at else None,
        "state": "placed" if at else "missing",
        "extra": entry.take("extra", values.parse_extra, {}),
    }


def _statuses(written: Sequence[str], vocabulary: Vocabulary) -> frozenset[str]:
    """The statuses in a list. A status of two words may be written with a space, and so may two statuses."""
    found = set()
    for text in written:
        words = [text] if vocabulary.rulebook and vocabulary.status(text) else re.split(r"[\s/+]+", text)
        found |= {vocabulary.status(word) or plain_word(word) for word in words if word}
    return frozenset(found)
