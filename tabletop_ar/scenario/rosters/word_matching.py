"""Match the types, sides, statuses and marks for hidden in a roster's cells to the game's own."""

import re
from dataclasses import dataclass

from tabletop_ar.scenario.keys.values import parse_flag, parse_names, parse_text
from tabletop_ar.scenario.rosters import synonyms
from tabletop_ar.scenario.rosters.column_matching import RosterContext
from tabletop_ar.scenario.rosters.headings import are_flags
from tabletop_ar.scenario.rosters.model import Certainty, Corrections, RosterWord, WordKind

HIDDEN, IN_SIGHT = "hidden", "not hidden"
NO_STATUS = "(leave out)"

_MARKS = {
    **dict.fromkeys(
        ("hidden", "concealed", "ambush", "in ambush", "h", "t", "ja", "oui", "si", "sí"), HIDDEN
    ),
    **dict.fromkeys(("✓", "✔", "✔️", "☑", "☒", "✅", "×", "wahr", "vrai", "verdadero"), HIDDEN),
    **dict.fromkeys(("visible", "not hidden", "open", "in the open", "shown", "revealed", "f"), IN_SIGHT),
    **dict.fromkeys(("☐", "nein", "non", "falsch", "faux", "falso"), IN_SIGHT),
}


@dataclass
class WordMatch:
    """What one word is read as, wherever it stands in the roster."""

    word: RosterWord
    written: str
    """As it was first spelt. Empty for the rows that name no side."""
    meaning: str
    """Empty while it is unknown."""
    certainty: Certainty
    choices: tuple[str, ...]
    place: str
    """The first row that has it."""


class WordMatcher:
    """Gives words their meanings, and keeps each one that it met for the preview and the warnings."""

    def __init__(self, context: RosterContext, corrections: Corrections, any_type: bool = False) -> None:
        """With `any_type`, a type that is like none of the rules' is guessed to be their first."""
        self._any_type = any_type
        self._context, self._corrections, self._vocabulary = context, corrections, context.vocabulary
        self._statuses = (*self._vocabulary.statuses, HIDDEN)
        self.matches: dict[RosterWord, WordMatch] = {}

    def meaning(self, kind: WordKind, text: str, place: str, *, translate: bool = True) -> str:
        """The game's word for this one. If there is none, the word itself, for the checks to refuse.

        With `translate` off, only letter case and spelling that leave no doubt are allowed for.
        """
        text = parse_text(text)
        word = RosterWord(kind, text.casefold())
        if word not in self.matches:
            meaning, certainty, choices = self._guess(kind, text, translate)
            if word in self._corrections.words:
                meaning, certainty = self._corrections.words[word], "chosen"
            self.matches[word] = WordMatch(word, text, meaning, certainty, choices, place)
        return self.matches[word].meaning or text

    def statuses(self, text: str, place: str) -> list[str]:
        """The statuses in a cell. `HIDDEN` may be among them."""
        parts = [word for part in parse_names(text) for word in self._status_words(part)]
        meanings = (self.meaning("status", part, place) for part in parts)
        return [meaning for meaning in meanings if meaning != NO_STATUS]

    def _status_words(self, text: str) -> list[str]:
        """Split "moving dug in" into its statuses, but leave "bogged down" whole."""

        def is_status(phrase: str) -> bool:
            return bool(self._vocabulary.status(phrase) or synonyms.guess_status(phrase, self._statuses))

        words = [word for word in re.split(r"[\s/+]+", text) if word]
        if self._vocabulary.status(text):
            return [text]
        if all(map(self._vocabulary.status, words)):
            return words
        found = []
        while words:
            length = 2 if is_status(" ".join(words[:2])) and not all(map(is_status, words[:2])) else 1
            found.append(" ".join(words[:length]))
            del words[:length]
        return found if any(map(is_status, found)) else [text]

    def _guess(self, kind: WordKind, text: str, translate: bool) -> tuple[str, Certainty, tuple[str, ...]]:
        vocabulary, sides = self._vocabulary, tuple(self._context.sides)
        match kind:
            case "type":
                choices = vocabulary.types or (text,)
                sure = synonyms.same_word(text, choices)
                guess = sure or synonyms.guess_type(text, choices) or vocabulary.only_type
                guess = guess or (choices[0] if self._any_type else None)
            case "status":
                sure = vocabulary.status(text) or synonyms.same_word(text, [HIDDEN])
                choices = tuple(dict.fromkeys([*self._statuses, *filter(None, [sure]), NO_STATUS]))
                guess = synonyms.guess_status(text, self._statuses)
            case "side":
                sure = next((side for side in sides if side.casefold() == text.casefold()), None)
                choices = sides if sure or not text else (*sides, text)
                sure = sure or (None if translate else text)
                guess = (synonyms.guess_side(text, sides) or text) if text else self._corrections.side
            case "hidden":
                choices = (HIDDEN, IN_SIGHT)
                flag = (HIDDEN if parse_flag(text) else IN_SIGHT) if are_flags([text]) else None
                sure = flag or _MARKS.get(text.casefold())
                # Of the two mistakes, showing an ambush is the one that cannot be taken back.
                guess = HIDDEN if translate else None
        return sure or guess or "", "sure" if sure else "guessed" if guess else "unknown", choices
