"""Save and read the armies and terrain pieces that a user keeps between games."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from tabletop_ar.folders import data_folder
from tabletop_ar.problems import Problem
from tabletop_ar.rules.profiles.defaults import NO_DEFAULTS
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.checks import check_new_units, mistakes_in
from tabletop_ar.scenario.files.toml_editor import TomlEditor
from tabletop_ar.scenario.keys import values, written
from tabletop_ar.scenario.keys.detachments import declarations_of, detachment_from, detachment_keys
from tabletop_ar.scenario.keys.pieces import terrain_from, unit_from
from tabletop_ar.scenario.keys.rule_keys import without_points
from tabletop_ar.scenario.keys.vocabulary import Vocabulary
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.detachments import Detachment
from tabletop_ar.table.layout import FAMILIES
from tabletop_ar.table.pieces import Terrain, Unit
from tabletop_ar.text_files.decoding import read_text, write_text
from tabletop_ar.text_files.document import FORMAT, Document
from tabletop_ar.text_files.key_reader import raise_mistakes

SavedKind = Literal["armies", "terrain"]

_UNFIT_FOR_FILE_NAMES = re.compile(r'[\0-\x1f<>:"/\\|?*]|^[. ]+|[. ]+$')
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)")


def saved_files(kind: SavedKind) -> list[Path]:
    """The saved armies or terrain pieces. Each file's stem is the name that it was saved under."""
    return sorted(data_folder(kind).glob("*.toml"), key=lambda path: path.stem.casefold())


def saved_path(kind: SavedKind, name: str) -> Path:
    """Where an army or a terrain piece of this name is saved."""
    return data_folder(kind) / f"{file_stem(name)}.toml"


def file_stem(name: str) -> str:
    """A file name as near to this name as every system allows."""
    stem = _UNFIT_FOR_FILE_NAMES.sub("-", name.strip()[:60]) or "Unnamed"
    return f"_{stem}" if _WINDOWS_DEVICE.match(stem) else stem


def save_army(path: Path, units: Sequence[Unit], scenario: Scenario) -> None:
    """Save what is true of the models in every game: not their places, orders or Blinds."""
    editor, rules = _new_file(scenario), _vocabulary(scenario)
    for unit in units:
        bare = replace(without_points(unit), pose=None, status=frozenset(), turret=0.0, elevation=None)
        unique = sum(other.name == unit.name for other in units) == 1
        bare = replace(bare, id=unit.name if unique else unit.id, hidden=False, holds=())
        # A height from the rules' own type is written out, since other rules would not give it.
        usual = None if rules.defaults_for(unit.type) != NO_DEFAULTS else NO_DEFAULTS
        editor.add("unit", written.unit_keys(bare, None, usual))
    for detachment in declarations_of(scenario, {unit.id for unit in units}):
        editor.add("detachment", detachment_keys(detachment))
    write_text(path, str(editor))


def save_terrain(path: Path, piece: Terrain, scenario: Scenario) -> None:
    """Save a terrain piece, with its outline about its tag or about its middle."""
    x, y = piece.centre if piece.centre and not piece.mount else (0.0, 0.0)
    rim = piece.outline if piece.mount else piece.footprint
    outline = tuple((round(float(px - x), 3), round(float(py - y), 3)) for px, py in rim)
    bare = replace(piece, id=path.stem, name=path.stem, outline=outline, pose=None, elevation=None)
    editor = _new_file(scenario)
    editor.add("terrain", written.terrain_keys(bare, None))
    write_text(path, str(editor))


def read_army(path: Path, scenario: Scenario, side: str) -> tuple[Unit, ...]:
    """Read a saved army, for this game and this side."""
    document = _open_file(path, scenario)
    entries = document.sections("unit", limits.MOST_UNITS)
    for entry in entries:
        entry.values["side"] = side
    document.sections("detachment", limits.MOST_DETACHMENTS)  # see `read_army_detachments`
    document.top.refuse_unasked()
    vocabulary = _vocabulary(scenario)
    units = [unit_from(entry, vocabulary, scenario.tag_size) for entry in entries]
    return check_new_units(units, entries, document.mistakes, scenario, str(path))


def read_army_detachments(path: Path, side: str) -> list[Detachment]:
    """Read how a saved army's detachments nest, for this side."""
    document = Document(read_text(path), str(path))
    found = [detachment_from(entry) for entry in document.sections("detachment", limits.MOST_DETACHMENTS)]
    document.raise_mistakes()
    return [replace(detachment, side=side) for detachment in found]


def read_terrain(path: Path, scenario: Scenario) -> Terrain:
    """Read a saved terrain piece, for this game."""
    document = _open_file(path, scenario)
    entry = document.section("terrain")
    piece = terrain_from(entry, _vocabulary(scenario), scenario.tag_size, 1)
    document.top.refuse_unasked()
    for (_, _, key), text in mistakes_in(
        replace(_without_pieces(scenario), terrain=(piece,)), Vocabulary(None)
    ):
        entry.refuse(key, text)
    raise_mistakes(document.mistakes)
    return piece


def _new_file(scenario: Scenario) -> TomlEditor:
    editor = TomlEditor()
    editor.top.update({"format": written.Key(FORMAT), "family": written.Key(scenario.family)})
    return editor


def _open_file(path: Path, scenario: Scenario) -> Document:
    document = Document(read_text(path), str(path))
    family = document.top.take("family", values.one_of(FAMILIES, "a tag family"), scenario.family)
    if family != scenario.family and re.search(r"(?mi)^\s*tag\s*=", document.text):
        raise Problem(
            f"{path}: its tags are {family}, and this game uses {scenario.family}. "
            "Change the game's tag family to match."
        )
    return document


def _without_pieces(scenario: Scenario) -> Scenario:
    return replace(scenario, anchors=(), terrain=(), units=())


def _vocabulary(scenario: Scenario) -> Vocabulary:
    return Vocabulary.of(scenario)
