"""Work out what each column of a roster means, and in what unit its lengths are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tabletop_ar.problems import Problem
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.doubts import likely_unit
from tabletop_ar.scenario.keys.values import parse_names
from tabletop_ar.scenario.keys.vocabulary import Vocabulary
from tabletop_ar.scenario.rosters import synonyms
from tabletop_ar.scenario.rosters.headings import (
    KEYS,
    RESERVED,
    RosterKey,
    are_flags,
    heading_word,
    letters,
    misspelt_key,
    split_heading,
)
from tabletop_ar.scenario.rosters.model import Certainty, Corrections, Roster, RosterColumn
from tabletop_ar.scenario.rosters.quantities import parse_quantity
from tabletop_ar.scenario.rosters.reading import no_names
from tabletop_ar.text_files.toml_reader import key_word

OWN = "extra"
"""The key of the user's own columns, such as points or notes."""
LEFT_OUT = ""
STATUS_PREFIX = "status:"
"""Begins the key of a column of ticks for one status, such as "Camouflaged"."""

_ABOUT_HIDING = re.compile(r"(?<!un)(?<!not)(hidden|conceal|ambush)")


@dataclass(frozen=True)
class RosterContext:
    """What a roster is matched against."""

    vocabulary: Vocabulary
    sides: Sequence[str] = ()
    previewed: bool = False
    """The user will see every guess before it takes effect, so bolder ones are made."""

    @property
    def keys(self) -> tuple[RosterKey, ...]:
        """Every meaning that a column can have under these rules."""
        fields = (RosterKey(key_word(field.name), field.label) for field in self.vocabulary.fields)
        statuses = (
            RosterKey(STATUS_PREFIX + status, f"Is {status}", likely=letters(status), fits=are_flags)
            for status in self.vocabulary.statuses
        )
        general = {key.name for key in KEYS}
        return (*KEYS, *(key for key in fields if key.name not in general), *statuses)


@dataclass(frozen=True)
class ColumnMatch:
    """What one column is read as."""

    column: RosterColumn
    key: str
    certainty: Certainty
    length_unit: str = ""
    """The unit of its plain numbers. Empty if they are not lengths."""
    unit_certainty: Certainty = "unknown"
    """Unknown where nothing gives a unit, so that the numbers are inches as they are everywhere."""

    @property
    def reserved(self) -> bool:
        """Whether its heading is the key's own. Any other column is kept in `extra` as well."""
        heading = self.column.heading
        declared_by_rules = self.key == heading_word(heading) and all(key.name != self.key for key in KEYS)
        return declared_by_rules or self.key == RESERVED.get(letters(heading))


def match_columns(roster: Roster, context: RosterContext, corrections: Corrections) -> list[ColumnMatch]:
    """Give each column a key, in the roster's order. Columns with nothing in them are left out.

    Without a preview, a heading that is repeated or misspelt is a Problem, and so is one that is lacking.
    """
    matches = []
    for header in dict.fromkeys(column.header for column in roster.columns):
        matcher = _HeaderMatcher(roster, [one for one in roster.columns if one.header == header], context)
        matches += matcher.match(corrections)
    lengths = {key.name for key in context.keys if key.length}
    return [
        _with_length_unit(match, roster, context, corrections) if match.key in lengths else match
        for match in matches
        if match.column.heading or roster.texts(match.column)
    ]


def _with_length_unit(
    match: ColumnMatch, roster: Roster, context: RosterContext, corrections: Corrections
) -> ColumnMatch:
    if given := corrections.length_units.get(match.column) or split_heading(match.column.heading)[1]:
        unit = "in" if given.casefold().startswith("in") else given.casefold()
        return replace(match, length_unit=unit, unit_certainty="sure")
    likely = {likely_unit(match.key, text) for text in roster.texts(match.column) if text[-1].isdigit()}
    if context.previewed and likely == {"mm"}:
        return replace(match, length_unit="mm", unit_certainty="guessed")
    return replace(match, length_unit="in")


class _HeaderMatcher:
    """Matches the columns under one header, the surest first, so that each key goes to one column."""

    def __init__(self, roster: Roster, columns: Sequence[RosterColumn], context: RosterContext) -> None:
        self._columns, self._context, self._vocabulary = columns, context, context.vocabulary
        self._texts = {column: roster.texts(column) for column in columns}
        self._found: dict[RosterColumn, ColumnMatch] = {}
        self._mistakes: list[str] = []

    def match(self, corrections: Corrections) -> list[ColumnMatch]:
        for column in self._open():
            if column in corrections.columns:
                self._found[column] = ColumnMatch(column, corrections.columns[column], "chosen")
            elif re.match("extra[._]", heading_word(column.heading)):
                self._found[column] = ColumnMatch(column, OWN, "sure")
        self._by_reserved_headings()
        self._by_other_headings()
        self._by_slips()
        self._by_cells()
        if not self._context.previewed:
            self._refuse_mistakes(has_side=bool(corrections.side))
        return [self._found.get(one) or ColumnMatch(one, OWN, "unknown") for one in self._columns]

    def _open(self) -> Iterator[RosterColumn]:
        return (column for column in self._columns if column not in self._found)

    def _has(self, *keys: str) -> bool:
        return any(match.key in keys for match in self._found.values())

    def _give(self, column: RosterColumn, key: str, certainty: Certainty) -> None:
        if not self._has(key):
            self._found[column] = ColumnMatch(column, key, certainty)

    def _by_reserved_headings(self) -> None:
        has_name = any(letters(column.heading) == "name" for column in self._columns)
        for column in self._open():
            word = heading_word(column.heading)
            key = RESERVED.get(letters(column.heading)) or (word and self._vocabulary.field(word) and word)
            if not key or (key == "name" and word != "name" and has_name):
                continue
            if self._has(key):
                self._mistakes.append(
                    f'{column.place}: two columns are headed "{key}". Remove or rename one.'
                )
            self._give(column, key, "sure")

    def _by_other_headings(self) -> None:
        keys = self._context.keys
        for key, column in self._headed([(key, key.known) for key in keys]):
            texts = self._texts[column]
            if key.name == "quantity":
                if sum(parse_quantity(text) or 1 for text in texts) <= limits.MOST_UNITS:
                    self._give(column, key.name, "sure")
            elif key.fits(texts):
                self._give(column, key.name, "sure")
        for key, column in self._headed([(key, key.likely) for key in keys]):
            if self._texts[column] and key.fits(self._texts[column]) and self._bears_out(key.name, column):
                self._give(column, key.name, "guessed")
        for column in self._open():
            if _ABOUT_HIDING.search(letters(column.heading)) and self._bears_out("hidden", column):
                self._give(column, "hidden", "guessed")
            elif self._texts[column] and are_flags(self._texts[column]):
                status = synonyms.guess_status(column.heading, self._vocabulary.statuses)
                if status:
                    self._give(column, STATUS_PREFIX + status, "guessed")

    def _headed(self, keys: Sequence[tuple[RosterKey, str]]) -> Iterator[tuple[RosterKey, RosterColumn]]:
        """Each key with each open column that has one of the headings given beside it."""
        words = {column: letters(column.heading).replace(".", "") for column in self._columns}
        for key, headings in keys:
            for heading in headings.split():
                yield from ((key, column) for column in self._open() if words[column] == heading)

    def _bears_out(self, key: str, column: RosterColumn) -> bool:
        """Whether the cells, the rules and the other columns agree with a guess."""
        texts, vocabulary = set(self._texts[column]), self._vocabulary
        match key:
            case "quantity":
                # On a row with one tag or one place, "Figures" counts those on one stand.
                total = sum(parse_quantity(text) or 1 for text in self._texts[column])
                return not self._has("tag", "x", "at") and total <= limits.MOST_UNITS
            case "type":
                guessed = sum(bool(synonyms.guess_type(text, vocabulary.types)) for text in texts)
                return not vocabulary.only_type and 2 * guessed >= len(texts)
            case "status":
                words = {word for text in texts for word in parse_names(text)}
                return all(synonyms.guess_status(word, vocabulary.statuses) for word in words)
            case "hidden":
                return are_flags([text for text in texts if not _ABOUT_HIDING.match(text.casefold())])
            case "tag":
                return self._context.previewed
        return True

    def _by_slips(self) -> None:
        fields = [key_word(field.name) for field in self._vocabulary.fields]
        for column in self._open():
            if (meant := misspelt_key(heading_word(column.heading), fields)) and not self._has(meant):
                title = split_heading(column.heading)[0]
                self._mistakes.append(
                    f'{column.place}: there is no column "{title}". Did you mean "{meant}"?'
                )
                self._give(column, meant, "guessed")

    def _by_cells(self) -> None:
        """Guess from the cells alone, where the headings have not given a name, a type or a side."""
        types, sides, previewed = self._vocabulary.types, self._context.sides, self._context.previewed
        name, quantity = KEYS[:2]
        for column in self._open():
            if not (texts := set(self._texts[column])):
                continue
            if all(synonyms.guess_side(text, sides) for text in texts):
                self._give(column, "side", "guessed")
            elif previewed and not self._has("name") and name.fits(list(texts)):
                self._give(column, "name", "guessed")
            elif not self._vocabulary.only_type and all(synonyms.guess_type(text, types) for text in texts):
                self._give(column, "type", "guessed")
            elif previewed and not any(column.header) and quantity.fits(self._texts[column]):
                self._give(column, "quantity", "guessed")

    def _refuse_mistakes(self, has_side: bool) -> None:
        place = self._columns[0].place
        if self._mistakes:
            raise Problem(*self._mistakes)
        if not self._has("name"):
            raise no_names(place)
        needed = ["side"] * (not has_side) + ["type"] * (not self._vocabulary.only_type)
        if any(self._texts.values()) and (lacking := [key for key in needed if not self._has(key)]):
            raise Problem(*(f'{place}: there is no "{key}" column. Add one.' for key in lacking))
