"""Work out what importing a roster would add to a game, for the preview to show and the user to correct."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tabletop_ar.problems import Problem
from tabletop_ar.rules.plurals import counted
from tabletop_ar.rules.registry import load_rules
from tabletop_ar.scenario.checks import check_new_units
from tabletop_ar.scenario.doubts import doubts_in, is_plain_number, word_doubts
from tabletop_ar.scenario.edits import forces, tags
from tabletop_ar.scenario.edits.columns import Column, unit_columns
from tabletop_ar.scenario.edits.pieces import with_unique_names
from tabletop_ar.scenario.keys.sides import with_forces
from tabletop_ar.scenario.keys.vocabulary import Vocabulary
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.scenario.rosters.column_matching import LEFT_OUT, OWN, ColumnMatch, RosterContext
from tabletop_ar.scenario.rosters.copies import ListedUnit, make_copies
from tabletop_ar.scenario.rosters.model import Corrections, Roster
from tabletop_ar.scenario.rosters.units import MatchedRoster, match_roster
from tabletop_ar.scenario.rosters.word_matching import WordMatch
from tabletop_ar.table.detachments import Detachment
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pieces import Mount, Unit

_WORD_ORDER = ("type", "side", "status", "hidden")
_SHOWN = (
    "Name",
    "Side",
    "Type",
    "Hidden",
    "Detachment",
    "Holds",
    "Base",
    "Move",
    "Weapons",
    "Tag",
    "Tag sits",
)
_MOST_NAMED = 8


@dataclass(frozen=True)
class RosterImport:
    """How a roster is understood, and the units that it would add."""

    column_choices: dict[str, str]
    """The label of every key that a column may be given, by the key's name."""
    columns: Sequence[ColumnMatch] = ()
    words: Sequence[WordMatch] = ()
    units: Sequence[Unit] = ()
    """Named as they will be in the game. While there are mistakes, they are only for showing."""
    warnings: Sequence[str] = ()
    mistakes: Sequence[str] = ()
    detachments: Sequence[Detachment] = ()


def plan_import(
    roster: Roster, scenario: Scenario, corrections: Corrections, tagging: forces.Tagging
) -> RosterImport:
    """Match a roster to a game, guessing whatever `corrections` leaves open. It never raises a Problem."""
    vocabulary = Vocabulary.of(scenario)
    context = RosterContext(vocabulary, [side.name for side in scenario.sides], previewed=True)
    choices = {OWN: "Keep as a note", LEFT_OUT: "Leave out"} | {key.name: key.label for key in context.keys}
    mistakes: list[str] = []
    try:
        matched = match_roster(roster, context, corrections, scenario.tag_size, mistakes)
    except Problem as problem:
        return RosterImport(choices, mistakes=problem.lines)

    warnings = [*_unread_columns(matched.columns), *matched.warnings]
    rows = make_copies(matched.listed, scenario.size, warnings)
    listed = [one for one, row in zip(matched.listed, rows, strict=True) for _ in row]
    units: Sequence[Unit] = [unit for row in rows for unit in row]
    # A side that the user has seen in the preview is meant, however like another's its name is.
    game = replace(scenario, sides=with_forces(scenario, scenario.sides, units).sides)
    try:
        units = check_new_units(units, [one.entry for one in listed], mistakes, game, roster.name)
        units = _with_tags(scenario, units, listed, tagging)
        mistakes = []
    except Problem as problem:
        mistakes = list(problem.lines)
    units = _named_for_game(scenario, units) if not mistakes else units
    warnings += _unlikely_lengths(scenario, units, listed)
    if new_sides := [f'"{side.name}"' for side in game.sides[len(scenario.sides) :]]:
        warnings.append(f"This adds {counted(len(new_sides), 'side')} to the game: {_some(new_sides)}.")
    if clashing := [unit.name for unit in forces.tag_clashes(scenario, units)]:
        warnings.append(f"Their tags are in use, so these will get new ones: {_some(clashing)}.")
    return RosterImport(
        choices,
        matched.columns,
        sorted(matched.words, key=lambda word: _WORD_ORDER.index(word.word.kind)),
        units,
        [_without_file(line, roster) for line in warnings],
        _open_questions(matched) or [_without_file(line, roster) for line in mistakes],
        matched.detachments,
    )


def preview_columns(scenario: Scenario, units: Sequence[Unit], length_unit: LengthUnit) -> list[Column]:
    """The forces table's main columns, for those in which the new units have something to show."""
    rules = load_rules(scenario.rules, scenario.options, scenario.rules_text)
    columns = {
        one.title: one for one in unit_columns(replace(scenario, units=tuple(units)), rules, length_unit)
    }
    status = Column("Status", "", lambda unit: ", ".join(sorted(unit.status)), lambda game, *_: game)
    shown = [*(columns[title] for title in _SHOWN if title in columns), status]
    return [replace(column, tick=False) for column in shown if any(map(column.show, units))]


def _with_tags(
    scenario: Scenario, units: Sequence[Unit], listed: Sequence[ListedUnit], tagging: forces.Tagging
) -> list[Unit]:
    """Apply the Tag box: it says where each tag sits, unless the roster does, and numbers those it lacks.

    In a roster that has some tags or places, a row with no tag is meant to have none.
    """
    bare = not any(unit.mount or unit.pose for unit in units)
    spare = tags.spare_tags(scenario, [unit.mount.tag for unit in units if unit.mount])
    tagged = []
    for unit, row in zip(units, listed, strict=True):
        mount = unit.mount
        if mount is None and tagging in ("behind", "centre") and not unit.follow and (bare or row.unit.mount):
            mount = replace(row.unit.mount or Mount(0, scenario.tag_size), tag=next(spare))
        if mount and tagging == "behind" and "tag_offset" not in row.entry.values:
            mount = replace(mount, offset=tags.offset_behind(unit.base, mount.size, scenario.family))
        tagged.append(replace(unit, mount=mount, follow=unit.follow or (tagging == "look" and not mount)))
    return tagged


def _named_for_game(scenario: Scenario, units: Sequence[Unit]) -> list[Unit]:
    named = with_unique_names(scenario, units)
    ids = {old.id: new.id for old, new in zip(units, named, strict=True)}
    return [replace(unit, holds=tuple(ids[held] for held in unit.holds)) for unit in named]


def _unread_columns(columns: Sequence[ColumnMatch]) -> list[str]:
    titles = [f'"{match.column.title}"' for match in columns if match.certainty == "unknown"]
    return [f"Not understood, so of no effect on the game: {', '.join(titles)}."] if titles else []


def _unlikely_lengths(scenario: Scenario, units: Sequence[Unit], listed: Sequence[ListedUnit]) -> list[str]:
    doubts = doubts_in(replace(scenario, terrain=(), units=tuple(units)))
    return word_doubts(
        [
            doubt
            for doubt in doubts
            for section, index, key in [doubt.address]
            if section == "unit" and is_plain_number(listed[index].entry.values.get(key))
        ]
    )


def _open_questions(matched: MatchedRoster) -> list[str]:
    """What the user must choose in the preview. The rows' own mistakes mostly follow from these."""
    if not any(match.key in ("name", "type") for match in matched.columns):
        return ["Choose the column that holds the units' names."]
    keys = [(match.column.header, match.key) for match in matched.columns if match.key not in (OWN, LEFT_OUT)]
    if twice := [match for match in matched.columns if keys.count((match.column.header, match.key)) > 1]:
        titles = " and ".join(f'"{match.column.title}"' for match in twice)
        return [f"{titles} are read as the same thing. Change one."]
    return [
        f'Choose what the {word.word.kind} "{word.written[:60]}" is read as.'
        for word in matched.words
        if word.certainty == "unknown"
    ]


def _without_file(line: str, roster: Roster) -> str:
    """A message without the file's name, which the preview's title has."""
    short = line.removeprefix(roster.name).lstrip(",: ")
    return short[:1].upper() + short[1:]


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + ", …" * (len(names) > _MOST_NAMED)
