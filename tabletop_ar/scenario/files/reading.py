"""Read a scenario file, and the rosters and rules file that it names."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tabletop_ar.problems import Problem
from tabletop_ar.rules.fields import plain_word
from tabletop_ar.rules.registry import DEFAULT_SYSTEM, is_rules_file, load_rules
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.checks import mistakes_in
from tabletop_ar.scenario.doubts import doubts_in, is_plain_number, word_doubts
from tabletop_ar.scenario.keys import values
from tabletop_ar.scenario.keys.detachments import detachment_from, unused_detachments, with_detachments_added
from tabletop_ar.scenario.keys.game_keys import parse_briefing, parse_statuses
from tabletop_ar.scenario.keys.markings import objective_from, zone_from
from tabletop_ar.scenario.keys.pieces import terrain_from, unit_from
from tabletop_ar.scenario.keys.rule_keys import read_rule_keys
from tabletop_ar.scenario.keys.sides import misspelt_sides, with_forces
from tabletop_ar.scenario.keys.vocabulary import Vocabulary
from tabletop_ar.scenario.model import Camera, Scenario
from tabletop_ar.scenario.rosters.column_matching import RosterContext
from tabletop_ar.scenario.rosters.copies import ListedUnit, make_copies
from tabletop_ar.scenario.rosters.model import Corrections, Roster
from tabletop_ar.scenario.rosters.reading import read_roster
from tabletop_ar.scenario.rosters.units import match_roster
from tabletop_ar.table.board import Side
from tabletop_ar.table.detachments import Detachment
from tabletop_ar.table.layout import FAMILIES, Anchor
from tabletop_ar.table.lengths import parse_length
from tabletop_ar.table.pieces import Unit
from tabletop_ar.text_files.decoding import file_beside, read_text
from tabletop_ar.text_files.document import Document
from tabletop_ar.text_files.key_reader import KeyReader
from tabletop_ar.text_files.toml_reader import key_word

_FILE_ENDING = re.compile(
    r"\.(jpe?g|png|webp|tiff?|hei[cf]|bmp|avi|mp4|m4v|mov|mkv|webm|mjpe?g)$", re.IGNORECASE
)


@dataclass(frozen=True)
class ScenarioFile:
    """A scenario, with the warnings from reading it and what saving it again must know."""

    scenario: Scenario
    text: str
    rosters: dict[str, tuple[str, ...]]
    """The ids of the units that each roster gave, by its name as written."""
    roster_sides: dict[str, str]
    """The side that is given for each, or nothing."""
    warnings: tuple[str, ...] = ()
    """What was guessed, not understood or unlikely. They may name hidden units, so no side may see them."""


def read_scenario(path: str | os.PathLike[str]) -> Scenario:
    """Read a scenario whose warnings nobody needs, such as a sample."""
    return read_scenario_file(path).scenario


def read_scenario_file(path: str | os.PathLike[str]) -> ScenarioFile:
    """Read a scenario and its rosters. A Problem lists every mistake, with its file, line and remedy."""
    path = Path(path)
    return parse_scenario(read_text(path), path)


def parse_scenario(text: str, path: Path) -> ScenarioFile:
    """Read a scenario from its text.

    `path` names the file in messages, and the files that it names are looked for beside it.
    """
    document = Document(text, str(path))
    top, folder = document.top, path.absolute().parent
    scenario, vocabulary = _with_rules(document, folder, top.take("name", values.parse_text, path.stem))
    scenario = replace(
        _with_table(scenario, document, vocabulary),
        turns=top.take("turns", values.parse_whole, None),
        statuses=top.take("statuses", parse_statuses, ()),
        briefing=top.take("briefing", parse_briefing, ""),
    )
    if vocabulary.rulebook:
        vocabulary = Vocabulary(vocabulary.rulebook.with_statuses(scenario.statuses))
    cameras = tuple(_camera(entry, folder) for entry in document.sections("camera", limits.MOST_CAMERAS))
    sides = [_side(entry, vocabulary) for entry in document.sections("side", limits.MOST_SIDES)]
    anchors = [_anchor(entry, scenario) for entry in document.sections("anchor", limits.MOST_ANCHORS)]
    terrain = tuple(
        terrain_from(entry, vocabulary, scenario.tag_size, number)
        for number, entry in enumerate(document.sections("terrain", limits.MOST_TERRAIN), 1)
    )
    scenario = replace(scenario, cameras=cameras, anchors=tuple(filter(None, anchors)), terrain=terrain)
    warnings: list[str] = []
    context = RosterContext(vocabulary, [side.name for side in sides])
    units, rosters, rostered = _units(document, path.parent, scenario, context, warnings)
    declared = document.sections("detachment", limits.MOST_DETACHMENTS)
    objectives = document.sections("objective", limits.MOST_OBJECTIVES)
    zones = document.sections("zone", limits.MOST_ZONES)
    top.refuse_unasked()

    scenario = with_forces(scenario, sides, units)
    names = [side.name for side in scenario.sides]
    scenario = replace(
        scenario,
        detachments=tuple(detachment_from(entry, names) for entry in declared),
        objectives=tuple(objective_from(entry, number) for number, entry in enumerate(objectives, 1)),
        zones=tuple(zone_from(entry, number, names) for number, entry in enumerate(zones, 1)),
    )
    scenario = with_detachments_added(scenario, rostered)
    for index, mistake in misspelt_sides(scenario, sides):
        document.entries["unit", index].refuse("side", mistake)
    for (section, index, key), mistake in mistakes_in(scenario, vocabulary):
        # An anchor that could not be read would shift the others' places and make them seem too few.
        if section != "anchor" or all(anchors):
            document.entries.get((section, index), top).refuse(key, mistake)
    document.raise_mistakes()
    unused = dict(unused_detachments(scenario))
    warnings += (
        f"{entry.place('name')}: {unused[index]}" for index, entry in enumerate(declared) if index in unused
    )
    return ScenarioFile(
        scenario,
        document.text,
        rosters,
        _roster_sides(document),
        (*warnings, *_unlikely_lengths(scenario, document)),
    )


def _with_rules(document: Document, folder: Path, name: str) -> tuple[Scenario, Vocabulary]:
    top = document.top
    written = top.take("rules", _parse_rules, (DEFAULT_SYSTEM,))
    names = tuple(one if is_rules_file(one) else plain_word(one) for one in written)
    options: dict[str, Any] = top.take("options", values.parse_extra, {})
    scenario = Scenario(name=name, rules=names)
    try:
        for file in filter(is_rules_file, names):
            scenario = replace(scenario, rules_text=read_text(file_beside(folder, file)))
    except Problem as problem:
        top.refuse("rules", str(problem))
        return scenario, Vocabulary(None)
    try:
        rulebook = load_rules(names, options, scenario.rules_text)
    except Problem as problem:
        document.mistakes += (_placed(line, document) for line in problem.lines)
        try:
            return scenario, Vocabulary(load_rules(names, {}, scenario.rules_text))
        except Problem:
            return scenario, Vocabulary(None)

    chosen = {plain_word(system): given for system, given in options.items() if isinstance(given, dict)}
    for rules in rulebook.systems:
        given = set(map(plain_word, chosen.get(rules.name, ())))
        chosen[rules.name] = {key: value for key, value in rules.options.items() if plain_word(key) in given}
    addons = {rules.name for rules in rulebook.addons}
    scenario = replace(scenario, rules=tuple(sorted(dict.fromkeys(names), key=addons.__contains__)))
    return replace(scenario, options={key: one for key, one in chosen.items() if one}), Vocabulary(rulebook)


def _parse_rules(value: object) -> tuple[str, ...]:
    """The names in the `rules` key. Commas part the names of systems, but may belong to a file's."""
    paths = values.parse_paths(value)
    return tuple(
        name
        for one in paths
        for name in ([one] if one.casefold().endswith(".toml") else values.parse_names(one))
    )


def _placed(line: str, document: Document) -> str:
    """Put the file and line before a mistake of the registry's, which begins with a key or a file's name."""
    first, *rest = map(key_word, line.partition(":")[0].split("."))
    if first == "options" and rest:
        return f"{document.place((f'options.{rest[0]}', 0, rest[-1]))}: {line}"
    return f"{document.place(('', 0, 'rules'))}: {line}"


def _with_table(scenario: Scenario, document: Document, vocabulary: Vocabulary) -> Scenario:
    table, tags = document.section("table"), document.section("tags")
    usual_grid = vocabulary.rulebook.base.default_grid if vocabulary.rulebook else None
    scenario = replace(
        scenario,
        size=table.take("size", values.parse_pair, Scenario.size),
        grid=table.take("grid", parse_length, usual_grid),
        family=tags.take("family", values.one_of(FAMILIES, "a tag family"), Scenario.family),
        tag_size=tags.take("size", parse_length, Scenario.tag_size),
    )
    table.refuse_unasked()
    tags.refuse_unasked()
    return scenario


def _camera(entry: KeyReader, folder: Path) -> Camera:
    source, lens = (entry.take(key, values.parse_path, "") for key in ("source", "lens"))
    if source and "://" not in source and not source.isdigit():
        file = file_beside(folder, source)
        source = os.path.normpath(file) if _FILE_ENDING.search(source) or os.path.isfile(file) else source  # noqa: PTH113
    camera = Camera(
        source,
        lens and os.path.normpath(file_beside(folder, lens)),
        entry.take("height", parse_length, None),
        entry.take("corners", values.parse_points, ()),
    )
    entry.refuse_unasked()
    return camera


def _side(entry: KeyReader, vocabulary: Vocabulary) -> Side:
    name = entry.need("name", values.parse_text, "", "Give every side a name.")
    entry.label = f'side "{name[:60]}"'
    side = Side(
        name,
        entry.take("colour", values.parse_colour, ""),
        entry.take("allies", values.parse_names, ()),
        player=entry.take("player", values.parse_text, ""),
        briefing=entry.take("briefing", parse_briefing, ""),
        keys=read_rule_keys(entry, vocabulary, "side"),
    )
    entry.refuse_unasked()
    return side


def _anchor(entry: KeyReader, scenario: Scenario) -> Anchor | None:
    tag = entry.need("tag", values.parse_whole, None, "Give the number printed beside the tag.")
    entry.label = "anchor" if tag is None else f"anchor {tag}"
    at = entry.need("at", values.parse_pair, None, "Give its centre, such as [2, 2].")
    size = entry.take("tag_size", parse_length, scenario.tag_size)
    entry.refuse_unasked()
    return Anchor(tag, at, size) if tag is not None and at else None


def _units(
    document: Document, folder: Path, scenario: Scenario, context: RosterContext, warnings: list[str]
) -> tuple[list[Unit], dict[str, tuple[str, ...]], list[Detachment]]:
    """The scenario's own units and then its rosters', the ids that each gave, and their detachments."""
    listed = [
        ListedUnit(unit_from(entry, context.vocabulary, scenario.tag_size), entry, renamable=False)
        for entry in document.sections("unit", limits.MOST_UNITS)
    ]
    names = _roster_sides(document)
    if len(names) > limits.MOST_ROSTERS:
        document.top.refuse("rosters", f"the limit is {limits.MOST_ROSTERS}. Put some of them together.")
        names = {}
    spans, detachments = {}, list[Detachment]()
    for name, side in names.items():
        first = len(listed)
        try:
            roster = read_roster(file_beside(folder, name), needs_header=True)
            if roster.is_army_list and not side:
                entry = f'{{ file = "{name}", side = "Red" }}'
                raise Problem(f"{document.top.place('rosters')}: an army list names no side. Write {entry}.")
            warnings += _guessed_sizes(roster)
            matched = match_roster(
                roster, context, Corrections(side=side), scenario.tag_size, document.mistakes
            )
            listed += matched.listed
            detachments += matched.detachments
            warnings += (*matched.matching_warnings(), *matched.warnings)
        except Problem as problem:
            document.mistakes += problem.lines
        if sum(one.quantity for one in listed) > limits.MOST_UNITS:
            raise Problem(f"{name}: brings the game past the limit of {limits.MOST_UNITS} units. Use fewer.")
        spans[name] = slice(first, len(listed))
    rows = make_copies(listed, scenario.size, warnings, {piece.id for piece in scenario.terrain})
    entries = (one.entry for one, row in zip(listed, rows, strict=True) for _ in row)
    document.entries.update((("unit", index), entry) for index, entry in enumerate(entries))
    rosters = {name: tuple(unit.id for row in rows[span] for unit in row) for name, span in spans.items()}
    return [unit for row in rows for unit in row], rosters, detachments


def _roster_sides(document: Document) -> dict[str, str]:
    return document.top.take("rosters", values.parse_rosters, dict[str, str]())


def _guessed_sizes(roster: Roster) -> list[str]:
    if not (squads := dict.fromkeys(size.squad for size in roster.sizes if size.certainty == "guessed")):
        return []
    return [
        f"{roster.name}: bases and heights were guessed for {', '.join(squads)}. "
        "Import the list once in the window, which asks for them and remembers."
    ]


def _unlikely_lengths(scenario: Scenario, document: Document) -> list[str]:
    """Warn of each unlikely length that was written with no unit."""
    entries = document.entries
    doubts = [
        doubt
        for doubt in doubts_in(scenario)
        if is_plain_number(entries[doubt.address[:2]].values.get(doubt.address[2]))
    ]
    return word_doubts(doubts, lambda address: entries[address[:2]].place(address[2]))
