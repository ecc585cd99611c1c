"""Saving a scenario over the file that it came from, with its comments, order and units of length."""

import os
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path

from tabletop_ar.problems import Problem
from tabletop_ar.rules.registry import is_rules_file, load_rules
from tabletop_ar.scenario.checks import check_scenario
from tabletop_ar.scenario.files.reading import ScenarioFile, parse_scenario
from tabletop_ar.scenario.files.toml_editor import TomlEditor
from tabletop_ar.scenario.keys import written
from tabletop_ar.scenario.keys.detachments import detachment_keys
from tabletop_ar.scenario.keys.markings import objective_keys, zone_keys
from tabletop_ar.scenario.keys.written import Key, Keys, lengths, same_values
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.pieces import Unit
from tabletop_ar.text_files.decoding import decode, file_beside, read_bytes, read_text, write_text
from tabletop_ar.text_files.document import FORMAT
from tabletop_ar.text_files.toml_reader import key_word

Sections = dict[str, dict[Hashable, Keys]]
"""By a section's name, then by what tells those of one name apart."""


def save_scenario(
    scenario: Scenario, path: Path, source: Path | None = None, *, places: bool = False
) -> list[str]:
    """Save a scenario, and return notes for the user on anything more that had to be done.

    `source` is the file that the scenario was read from, if that is not `path`. Where the camera sees
    a unit is saved only with `places`: otherwise the next game would start with this one's positions.
    """
    check_scenario(scenario)
    notes: list[str] = []
    source = source if source and source.exists() else path
    old, newline = _read_former(source, path, notes)
    scenario = _as_saved(scenario, old.scenario if old else None, places)
    scenario = _with_rules_beside(scenario, path, notes)
    wanted = _sections(scenario, path.parent)
    if old:
        former = _sections(old.scenario, source.parent)
        intact = [name for name, ids in old.rosters.items() if _unchanged(ids, former, wanted)]
        for rosters in (intact, []):
            kept = {_relative(file_beside(source.parent, name), path.parent): name for name in rosters}
            text = _updated_text(old, former, wanted, kept)
            if _reads_back(text, path, wanted):
                write_text(path, text, newline)
                return notes + [
                    f"The units from {name} have changed, so the scenario now holds them itself. "
                    f"{name} is as it was, and is no longer read."
                    for name in old.rosters
                    if name not in rosters
                ]
        if source == path:
            notes.append(_back_up(path, "Its layout could not be kept"))
    write_text(path, _updated_text(None, {}, wanted, {}), newline)
    return notes


def _read_former(source: Path, path: Path, notes: list[str]) -> tuple[ScenarioFile | None, str]:
    if not source.is_file() or not source.stat().st_size:
        return None, os.linesep
    try:
        data = read_bytes(source)
        return parse_scenario(decode(data, str(source)), source), "\r\n" if b"\r" in data else "\n"
    except Problem:
        if source == path:
            notes.append(_back_up(path, "The file that was there could not be read"))
        return None, os.linesep


def _back_up(path: Path, reason: str) -> str:
    copy = next(one for n in count(1) if not (one := path.with_name(f"{path.name}.{n}.bak")).exists())
    try:
        copy.write_bytes(path.read_bytes())
    except OSError as error:
        raise Problem(f"{path}: cannot be copied ({error.strerror}). Save under another name.") from error
    return f"{reason}, so a copy of it is in {copy.name}."


def _as_saved(scenario: Scenario, former: Scenario | None, places: bool) -> Scenario:
    before = {unit.id: unit.pose for unit in former.units} if former else {}
    held = {unit for blind in scenario.units for unit in blind.holds}

    def saved(unit: Unit) -> Unit:
        pose = before.get(unit.id) if unit.state in ("seen", "held") and not places else unit.pose
        return replace(unit, pose=pose, hidden=unit.hidden or unit.id in held)

    return _ids_as_names(replace(scenario, units=tuple(map(saved, scenario.units))), former)


def _ids_as_names(scenario: Scenario, former: Scenario | None) -> Scenario:
    """Use names as the ids of pieces that are new to the file, so that it need not list their ids."""
    pieces = (*scenario.units, *scenario.terrain)
    filed = {piece.id for piece in (*former.units, *former.terrain)} if former else set()
    uses = Counter(word for piece in pieces for word in {piece.id, piece.name})
    ids = {p.id: p.name if p.id not in filed and uses[p.name] == 1 else p.id for p in pieces}
    units = (replace(u, id=ids[u.id], holds=tuple(ids[held] for held in u.holds)) for u in scenario.units)
    return replace(
        scenario, units=tuple(units), terrain=tuple(replace(t, id=ids[t.id]) for t in scenario.terrain)
    )


def _with_rules_beside(scenario: Scenario, path: Path, notes: list[str]) -> Scenario:
    """Write out the game's own copy of a user's rules, unless their file still says the same."""
    name = _relative(scenario.rules[0], path.parent)
    if not is_rules_file(name):
        return scenario
    stem = Path(name.replace("\\", "/")).stem
    for number in count():
        choice = name if number == 0 else f"{stem}.toml" if number == 1 else f"{stem} {number}.toml"
        file = file_beside(path.parent, choice)
        if file.is_file() and file != path and read_text(file) == scenario.rules_text:
            break
        if number and not file.exists() and file != path:
            write_text(file, scenario.rules_text)
            notes.append(f"Your rules are saved beside it, in {choice}.")
            break
    return replace(scenario, rules=(choice, *scenario.rules[1:]))


def _sections(scenario: Scenario, folder: Path) -> Sections:
    rules = load_rules(scenario.rules, scenario.options, scenario.rules_text)
    size, kinds = scenario.tag_size, rules.terrain_kinds
    cameras = (
        replace(c, source=_relative(c.source, folder), lens=_relative(c.lens, folder))
        for c in scenario.cameras
    )
    top = {
        "name": Key(scenario.name),
        "rules": Key(scenario.rules if scenario.rules[1:] else scenario.rules[0]),
        "turns": Key(scenario.turns),
        "statuses": Key(scenario.statuses or None),
        "briefing": Key(scenario.briefing or None),
    }
    usual_grid = rules.base.default_grid
    sections: Sections = {
        "": {0: {"format": Key(FORMAT), **top}},
        "table": {
            0: {
                "size": Key(lengths(scenario.size)),
                "grid": Key(lengths(scenario.grid or usual_grid), usual_grid),
            }
        },
        "tags": {0: {"family": Key(scenario.family), "size": Key(lengths(size))}},
        "camera": dict(enumerate(map(written.camera_keys, cameras))),
        "side": {side.name: written.side_keys(side) for side in scenario.sides},
        "anchor": {anchor.tag: written.anchor_keys(anchor, size) for anchor in scenario.anchors},
        "terrain": {piece.id: written.terrain_keys(piece, size, kinds) for piece in scenario.terrain},
        "objective": {one.name: objective_keys(one) for one in scenario.objectives},
        "zone": {one.name: zone_keys(one) for one in scenario.zones},
        "detachment": {(one.side, one.name): detachment_keys(one) for one in scenario.detachments},
        "unit": {
            unit.id: written.unit_keys(unit, size, rules.defaults_for(unit.type)) for unit in scenario.units
        },
    }
    for system in rules.systems:
        options: Keys = {}
        for field in system.option_fields:
            value = system.options[field.name]
            options[field.name] = Key(lengths(value) if field.kind == "length" else value, field.default)
        sections[f"options.{system.name}"] = {0: options}
    return sections


def _relative(file: str | Path, folder: Path) -> str:
    """A path from the scenario's folder, if it lies under it. A camera's name is no path, and stays."""
    if isinstance(file, str) and not Path(file).is_absolute():
        return file
    path, home = Path(os.path.normpath(Path(file).absolute())), Path(os.path.normpath(folder.absolute()))
    return (path.relative_to(home) if path.is_relative_to(home) else path).as_posix()


def _unchanged(ids: tuple[str, ...], former: Sections, wanted: Sections) -> bool:
    return all(one in wanted["unit"] and same_values(former["unit"][one], wanted["unit"][one]) for one in ids)


def _roster_key(sides: Mapping[str, str]) -> Key:
    return Key([{"file": name, "side": side} if side else name for name, side in sides.items()] or None)


def _updated_text(
    old: ScenarioFile | None, former: Sections, wanted: Sections, rosters: Mapping[str, str]
) -> str:
    """The file's new text. `rosters` has the old name of each roster still read, by its new name."""
    editor = TomlEditor(old.text if old else "")
    listed, sides = (old.rosters, old.roster_sides) if old else ({}, {})
    rostered = {one for name in rosters.values() for one in listed[name]}
    editor.top.update(
        wanted[""][0] | {"rosters": _roster_key({new: sides[name] for new, name in rosters.items()})},
        former[""][0] | {"rosters": _roster_key(sides)} if old else None,
    )
    for name, entries in list(wanted.items())[1:]:
        before = former.get(name, {})
        present = editor.called(".".join(map(key_word, name.split("."))))
        sections = dict(zip(before or entries, present, strict=False))
        for identity, section in sections.items():
            if identity in entries:
                section.update(entries[identity], before.get(identity))
            else:
                editor.remove(section)
        unsaid = rostered if name == "unit" else _implied_sides(wanted) if name == "side" and old else set()
        for identity, keys in entries.items():
            if identity not in sections and identity not in unsaid:
                editor.add(name, keys)
    return str(editor)


def _implied_sides(wanted: Sections) -> set[str]:
    """The sides that need no section: they have nothing but a name, and a unit that gives it."""
    named = {keys["side"].value for keys in wanted["unit"].values()}
    return {name for name in named if same_values(wanted["side"][name], written.side_keys(Side(name)))}


def _reads_back(text: str, path: Path, wanted: Sections) -> bool:
    """Whether the text reads back as the scenario that is being saved."""
    try:
        found = _sections(parse_scenario(text, path).scenario, path.parent)
    except Problem:
        return False
    return found.keys() == wanted.keys() and all(
        found[name].keys() == entries.keys()
        and all(same_values(found[name][key], entries[key]) for key in entries)
        for name, entries in wanted.items()
    )
