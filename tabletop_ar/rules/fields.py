"""Options, keys and an action's arguments, declared as data from which forms and help are built."""

import math
import re
from dataclasses import dataclass
from typing import Any, Literal

from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.table.lengths import decimal_number, parse_length
from tabletop_ar.table.pose import Point

Kind = Literal[
    "flag", "integer", "number", "length", "choice", "text", "point", "unit", "units", "piece", "side"
]

_YES = ("true", "yes", "y", "on", "1", "x")
_NO = ("false", "no", "n", "off", "0", "")


@dataclass(frozen=True)
class Field:
    """One named value: an option, a key in a scenario, or an action's argument.

    An action gets a `Unit` for kind unit, a tuple of them for units, and a side's name for side.
    """

    name: str
    kind: Kind
    help: str = ""
    default: Any = None
    required: bool = False
    choices: tuple[str, ...] = ()
    least: float | None = None
    most: float | None = None
    house: bool = False
    """An option that fills a gap in the printed rules."""
    formerly: Any = None
    """For an option added to change a ruling: its value in games recorded before it existed."""
    enemy: bool = False
    """For a unit field: a form offers only enemies of the unit in the action's first field."""

    @property
    def label(self) -> str:
        return re.sub("[_-]", " ", self.name).capitalize()

    def parse(self, value: object) -> Any:
        """Check and convert a typed value. Names of pieces and sides are left for the game to look up."""
        text = str(value).strip()
        match self.kind:
            case "flag":
                if text.casefold() not in _YES + _NO:
                    raise Problem(f'"{text}" is neither true nor false. Write one of those.')
                return text.casefold() in _YES
            case "choice":
                by_word = {plain_word(choice): choice for choice in self.choices}
                if plain_word(text) not in by_word:
                    raise Problem(f'"{text}" is not a choice here. {suggestion(text, self.choices)}')
                return by_word[plain_word(text)]
            case "length":
                return self._bounded(parse_length(value))
            case "number":
                return self._bounded(_number(text))
            case "integer":
                if not (number := _number(text)).is_integer():
                    raise Problem(f'"{text}" is not a whole number. Leave out the fraction.')
                return int(self._bounded(number))
            case "point":
                return parse_point(value)
            case _:
                return text

    def _bounded(self, number: float) -> float:
        if self.least is not None and number < self.least:
            raise Problem(f"{number:g} is too small. Use {self.least:g} or more.")
        if self.most is not None and number > self.most:
            raise Problem(f"{number:g} is too large. Use {self.most:g} or less.")
        return number


@dataclass(frozen=True)
class Words(Field):
    """A field that holds a list of names, kept as text with commas so that a form can show it."""

    allowed: tuple[str, ...] = ()
    """Empty means any."""
    needed: tuple[str, ...] = ()

    def parse(self, value: object) -> str:
        if isinstance(value, str):
            value = re.split(r"[,;\s]" if self.allowed else "[,;]", value)
        if not isinstance(value, list | tuple) or not all(isinstance(word, str) for word in value):
            raise Problem('this is not a list of names. Write it as ["one", "another"].')
        words = [word.strip() for word in value if word.strip()]
        if self.allowed:
            words = [Field(self.name, "choice", choices=self.allowed).parse(word) for word in words]
        for index, word in enumerate(words):
            if re.search("[,;]", word):
                raise Problem(f'"{word}" has a comma or semicolon in it. Give each name its own quotes.')
            if plain_word(word) in map(plain_word, words[:index]):
                raise Problem(f'"{word}" is there twice. Remove one.')
        if missing := [word for word in self.needed if word not in words]:
            raise Problem(f'the rules need "{missing[0]}" here. Put it back in the list.')
        if self.required and not words:
            raise Problem("the list is empty. Give at least one name.")
        return ", ".join(words)


def words_in(text: str) -> tuple[str, ...]:
    """The names in the value of a `Words` field."""
    return tuple(text.split(", ")) if text else ()


def plain_word(text: str) -> str:
    """A keyword with letter case, spaces and underscores set aside."""
    return re.sub(r"[\s_-]+", "-", text.strip().casefold())


def parse_point(value: object) -> Point:
    """A point in inches, from "x,y", "x; y" or a list of two lengths."""
    parts = value.strip("[]() ").split(";" if ";" in value else ",") if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or len(parts) != 2:
        raise Problem(f'"{value}" is not a point. Write it as x,y, such as 12,30.5.')
    return (parse_length(parts[0]), parse_length(parts[1]))


def _number(text: str) -> float:
    try:
        number = decimal_number(text.replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise Problem(f'"{text}" is not a number. Write it in digits.')
    return number
