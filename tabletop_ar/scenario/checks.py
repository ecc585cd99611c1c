"""Check a scenario for mistakes, whether it was read from a file or edited in the window."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.detachment_checks import detachment_faults
from tabletop_ar.scenario.keys.game_keys import game_mistakes
from tabletop_ar.scenario.keys.rule_keys import rule_key_faults
from tabletop_ar.scenario.keys.sides import misspelt_sides, with_forces
from tabletop_ar.scenario.keys.vocabulary import Vocabulary
from tabletop_ar.scenario.marking_checks import objective_faults, zone_faults
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.scenario.piece_checks import (
    Fault,
    name_faults,
    out_of_range,
    tag_size_faults,
    terrain_faults,
    unit_faults,
)
from tabletop_ar.table.layout import FAMILY_SIZES, MOST_CLICKED
from tabletop_ar.table.pieces import Piece, Unit
from tabletop_ar.table.pose import Floats
from tabletop_ar.text_files.key_reader import MOST_MISTAKES, KeyReader, raise_mistakes
from tabletop_ar.text_files.toml_reader import Address

Mistake = tuple[Address, str]

FEWEST_ANCHORS = 4
_ANCHOR_OVERHANG = 12.0
"""Inches that an anchor may lie outside the table, on the bare board round a mat."""
_THINNEST_SPREAD = 0.02
"""Anchors' spread across their line as a share of that along it: 1 in on a 4 ft line."""


def check_scenario(scenario: Scenario) -> None:
    """Raise a Problem that lists every mistake."""
    lines: list[str] = []
    try:
        vocabulary = Vocabulary.of(scenario)
    except Problem as problem:
        vocabulary = Vocabulary(None)
        lines += problem.lines
    for (section, index, key), text in mistakes_in(scenario, vocabulary):
        lines.append(f"{_label(scenario, section, index)}, {key}: {text}".removeprefix(", "))
    raise_mistakes(lines)


def check_new_units(
    units: Sequence[Unit], entries: Sequence[KeyReader], mistakes: list[str], scenario: Scenario, name: str
) -> tuple[Unit, ...]:
    """Check the units of the army or roster called `name`, before they join a game.

    Returns them with their sides spelt as the game has them. A Problem lists `mistakes` and any new ones.
    """
    vocabulary = Vocabulary.of(scenario)
    alone = with_forces(replace(scenario, anchors=(), terrain=()), scenario.sides, units)
    for index, text in misspelt_sides(alone, scenario.sides):
        entries[index].refuse("side", text)
    for (section, index, key), text in mistakes_in(alone, vocabulary):
        if section == "unit":
            entries[index].refuse(key, text)
        else:
            mistakes.append(f"{name}: {text}")
    raise_mistakes(mistakes)
    if not units:
        raise Problem(f"{name}: there are no units in it. Check that it is the right one.")
    return alone.units


def mistakes_in(scenario: Scenario, vocabulary: Vocabulary) -> Iterator[Mistake]:
    """Every mistake in a scenario, each with the section and key that it is in."""
    if too_many := list(_past_limits(scenario)):
        yield from too_many
        return
    yield from _at("table", 0, _table_faults(scenario))
    yield from _at("tags", 0, tag_size_faults("size", scenario.tag_size))
    for index, camera in enumerate(scenario.cameras):
        yield from _at("camera", index, out_of_range("height", camera.height, positive=True))
        clicked = camera.corners
        if clicked and not (4 <= len(clicked) <= MOST_CLICKED and np.isfinite(clicked).all()):
            what = "a table has four, and up to four points on its edges may follow."
            yield ("camera", index, "corners"), f"{what} Click them again, or leave the key out."
    yield from _side_mistakes(scenario, vocabulary)
    yield from game_mistakes(scenario)
    yield from _anchor_mistakes(scenario)
    for index, piece in enumerate(scenario.terrain):
        yield from _at("terrain", index, terrain_faults(piece, scenario, vocabulary))
    for index, unit in enumerate(scenario.units):
        yield from _at("unit", index, unit_faults(unit, scenario, vocabulary))
    for index, (key, text) in detachment_faults(scenario):
        yield ("detachment", index, key), text
    for index in range(len(scenario.objectives)):
        yield from _at("objective", index, objective_faults(index, scenario))
    for index in range(len(scenario.zones)):
        yield from _at("zone", index, zone_faults(index, scenario))
    yield from _repeats(scenario)
    yield from _blind_mistakes(scenario)


def _at(section: str, index: int, faults: Iterator[Fault]) -> Iterator[Mistake]:
    return (((section, index, key), text) for key, text in faults)


def _label(scenario: Scenario, section: str, index: int) -> str:
    match section:
        case "unit":
            return f'unit "{scenario.units[index].name[:60]}"'
        case "terrain":
            return f'terrain "{scenario.terrain[index].name[:60]}"'
        case "side":
            return f'side "{scenario.sides[index].name[:60]}"'
        case "detachment":
            return f'detachment "{scenario.detachments[index].name[:60]}"'
        case "objective":
            return f'objective "{scenario.objectives[index].name[:60]}"'
        case "zone":
            return f'zone "{scenario.zones[index].name[:60]}"'
        case "anchor":
            return f"anchor {scenario.anchors[index].tag}"
    return section


def _past_limits(scenario: Scenario) -> Iterator[Mistake]:
    for key, count, most, what in (
        ("unit", len(scenario.units), limits.MOST_UNITS, "units"),
        ("terrain", len(scenario.terrain), limits.MOST_TERRAIN, "terrain pieces"),
        ("outline", sum(len(t.outline) for t in scenario.terrain), limits.MOST_TERRAIN_POINTS, "points"),
        ("detachment", len(scenario.detachments), limits.MOST_DETACHMENTS, "detachments"),
        ("objective", len(scenario.objectives), limits.MOST_OBJECTIVES, "objectives"),
        ("zone", len(scenario.zones), limits.MOST_ZONES, "zones"),
        ("side", len(scenario.sides), limits.MOST_SIDES, "sides"),
        ("anchor", len(scenario.anchors), limits.MOST_ANCHORS, "anchors"),
    ):
        if count > most:
            yield ("", 0, key), f"{count} {what} are more than the limit of {most}. Use fewer."


def _table_faults(scenario: Scenario) -> Iterator[Fault]:
    yield from out_of_range("size", *scenario.size, positive=True)
    yield from out_of_range("grid", scenario.grid, positive=True)
    grid, short, long = scenario.grid, min(scenario.size), max(scenario.size)
    if grid and grid > 0 and short > 0:
        if grid > short:
            yield "grid", f"a square of {grid:g} in does not fit on the table. Give the side of one square."
        elif long / grid > limits.MOST_SQUARES_ALONG:
            yield (
                "grid",
                f"the limit is {limits.MOST_SQUARES_ALONG} squares along an edge. Use larger squares.",
            )


def _side_mistakes(scenario: Scenario, vocabulary: Vocabulary) -> Iterator[Mistake]:
    names = [side.name for side in scenario.sides]
    for index, side in enumerate(scenario.sides):
        yield from _at("side", index, name_faults("name", side.name))
        if side.name.casefold() in map(str.casefold, names[:index]):
            yield ("side", index, "name"), "two sides have this name. Rename one, or remove it."
        if side.colour and not re.fullmatch("#[0-9a-fA-F]{6}", side.colour):
            yield ("side", index, "colour"), 'this is not a colour. Write it as "#0072b2".'
        yield from _at("side", index, rule_key_faults(side.keys, vocabulary, "side"))
        for ally in side.allies:
            if ally not in names:
                yield ("side", index, "allies"), f'no side is called "{ally}". {suggestion(ally, names)}'


def _anchor_mistakes(scenario: Scenario) -> Iterator[Mistake]:
    width, depth = scenario.size
    places = [anchor.at for anchor in scenario.anchors]
    astray = False
    for index, anchor in enumerate(scenario.anchors):
        x, y = anchor.at
        if anchor.size != scenario.tag_size:
            yield from _at("anchor", index, tag_size_faults("tag_size", anchor.size))
        outside = max(-x, -y, x - width, y - depth)
        if min(width, depth) > 0 and not outside <= _ANCHOR_OVERHANG:
            astray = True
            text = f"[{x:g}, {y:g}] is off the {width:g} × {depth:g} in table."
            yield ("anchor", index, "at"), f"{text} Measure from the near left corner, and check the unit."
        elif anchor.at in places[:index]:
            other = scenario.anchors[places.index(anchor.at)].tag
            yield ("anchor", index, "at"), f"anchor {other} is at the same place. Measure both again."
    if 0 < len(places) < FEWEST_ANCHORS:
        few = "is only one" if len(places) == 1 else f"are only {len(places)} anchors"
        text = f"there {few}. Give four or more, one near each corner, or none if all is placed by hand."
        yield ("anchor", 0, "anchors"), text
    elif places and not astray and _in_a_line(np.array(places)):
        text = "the anchors lie in a line, or all but one do. Put one near each corner of the table."
        yield ("anchor", 0, "anchors"), text


def _in_a_line(places: Floats) -> bool:
    """Whether the anchors are too nearly in line to fix a plane, which takes four with no three in line."""
    if not (np.abs(places) <= 2 * limits.LONGEST_LENGTH).all():
        return False
    for left_out in range(len(places)):
        rest = np.unique(np.delete(places, left_out, axis=0), axis=0)
        if len(rest) > 2:
            along, across = np.linalg.svd(rest - rest.mean(axis=0), compute_uv=False)
            if across < _THINNEST_SPREAD * along:
                return True
    return False


def _repeats(scenario: Scenario) -> Iterator[Mistake]:
    """A mistake for each tag or id that two pieces share."""
    pieces: list[tuple[str, int, Piece]] = [("terrain", *pair) for pair in enumerate(scenario.terrain)]
    pieces += [("unit", *pair) for pair in enumerate(scenario.units)]
    tags = [("anchor", index, anchor.tag) for index, anchor in enumerate(scenario.anchors)]
    tags += [(section, index, piece.mount.tag) for section, index, piece in pieces if piece.mount]
    owners: dict[int, tuple[str, int]] = {}
    for section, index, tag in tags:
        if not 0 <= tag < (count := FAMILY_SIZES[scenario.family]):
            yield (section, index, "tag"), f"{scenario.family} has no tag {tag}. Use 0 to {count - 1}."
        elif owners.setdefault(tag, (section, index)) != (section, index):
            owner = _label(scenario, *owners[tag])
            yield (section, index, "tag"), f"{tag} is already on {owner}. Give each its own tag."
    ids: set[str] = set()
    for section, index, piece in pieces:
        if piece.id and piece.id in ids:
            if piece.id == piece.name:
                yield (section, index, "name"), "is used twice. Rename one, or give each its own id."
            else:
                yield (section, index, "id"), f'"{piece.id}" is used twice. Give each piece its own.'
        ids.add(piece.id)


def _blind_mistakes(scenario: Scenario) -> Iterator[Mistake]:
    units = {unit.id: unit for unit in scenario.units}
    holders: dict[str, str] = {}
    unknown = 0
    for index, blind in enumerate(scenario.units):
        address = ("unit", index, "holds")
        if blind.holds and not blind.is_blind:
            yield address, 'only a Blind holds units. Make its type "blind", or leave the key out.'
            continue
        for held in blind.holds:
            if held not in units:
                unknown += 1
                advice = suggestion(held[:60], units) if unknown <= MOST_MISTAKES else ""
                yield address, f'no unit is called "{held[:60]}". {advice}'
            elif units[held].is_blind or units[held].side != blind.side:
                yield address, f'"{units[held].name}" is a Blind or of another side. Take it off the list.'
            elif holders.setdefault(held, blind.id) != blind.id:
                other = units[holders[held]].name
                yield address, f'"{units[held].name}" is already in "{other}". Keep it in one Blind.'
