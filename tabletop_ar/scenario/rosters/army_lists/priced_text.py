"""Read lists in which each squad is a line with its points: the Warhammer app's, and tournament text.

    Char1: 1x Captain (80 pts): Sword        Guard Squad (90 points)      Guard Squad [90pts]
    10x Guard Squad (90 pts)                   • 9x Guard                 . 9x Guard: 9x Rifle
    • 9x Guard: 9 with Rifle                      ◦ 9x Rifle              . Sergeant: Pistol

None of them gives moves or ranges.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from tabletop_ar.scenario.rosters.army_lists.squads import ArmyList, Models, Squad, says_vehicle, words_shared

_PRICED = re.compile(
    r"(?i)(?:[^\W\d][^:(\[]{0,30}?\d+ ?: ?)?(?:(\d{1,4}) ?x )?(.{1,150}?)[ -]*"
    r"([(\[])(?:[^()\[\]+]{0,20}, )?(\d[\d,. ]{0,6}) ?(?:pts?|points?|punkte|punti|puntos)"
    r"(?:, [^()\[\]]{0,20})?[)\]]"
    r"(?: ?[:-](.*))?"
)
_DETAIL = re.compile(r"( *)((?:[•◦▪·*.-] ?)*)(?:(\d{1,4}) ?x )?(.*)")
_HEADING = re.compile(r"[+#=─&]|[^a-z\d]{4,}$")
_NOT_A_SQUAD = re.compile(
    r"(?i)(enhancements?|optimisations?|amélioration|total|battle size)\b|"
    r"(combat patrol|incursion|strike force|onslaught|force de frappe|offensive)$"
)
_LEAST_FOR_AN_ARMY = 450
_UNSURE = (
    "This text does not say which lines are models, so check each squad's number. The .rosz file does say."
)


@dataclass(frozen=True)
class _Detail:
    """A line under a squad's own."""

    depth: int
    bulleted: bool
    count: int | None
    name: str


@dataclass
class _Entry:
    """A priced line, and the lines under it."""

    name: str
    count: int | None
    points: int
    in_brackets: bool
    wargear: str
    heading: str
    details: list[_Detail] = field(default_factory=list)

    @property
    def is_bare(self) -> bool:
        return not (self.count or self.wargear or any(detail.bulleted for detail in self.details))


def read_priced_text(lines: Sequence[str]) -> ArmyList | None:
    """The squads and their numbers of models. None if this is no such list."""
    entries = list(_entries(lines))
    while len(entries) > 1 and _starts_with_a_title(entries):
        del entries[0]
    if any(entry.points for entry in entries):
        # New Recruit lists an army's reference cards as free entries with nothing under them.
        entries = [entry for entry in entries if entry.points or not entry.is_bare]
    if not entries:
        return None
    details = [detail for entry in entries for detail in entry.details if detail.count]
    # One of the apps marks only the first weapon of each model, and pasting may lose its indents.
    unindented = len({detail.depth for detail in details}) == 1 and not all(
        detail.bulleted for detail in details
    )
    squads = (
        Squad(entry.name, _models(entry, unindented), says_vehicle([entry.heading])) for entry in entries
    )
    unsure = any(entry.in_brackets and not entry.count for entry in entries)
    return ArmyList(tuple(squads), (_UNSURE,) * unsure)


def _starts_with_a_title(entries: Sequence[_Entry]) -> bool:
    """Whether the first priced line is the list's name or size, which stand above the squads' headings."""
    first, rest = entries[0], entries[1:]
    if not first.is_bare:
        return False
    if first.heading:
        return len(rest) > 1 and first.points >= sum(entry.points for entry in rest)
    return first.points >= _LEAST_FOR_AN_ARMY or not all(entry.is_bare for entry in rest)


def _entries(lines: Sequence[str]) -> Iterator[_Entry]:
    entry, heading = None, ""
    for line in lines:
        parts = _DETAIL.fullmatch(line.rstrip())
        if parts is None or not (text := line.strip()):
            continue
        indent, bullets, count, rest = parts.groups()
        priced = None if bullets or text[0] in "+#=&" else _PRICED.fullmatch(text)
        if priced and not _NOT_A_SQUAD.match(priced[2]):
            number, name, bracket, points, wargear = priced.groups()
            cost = int(re.sub(r"\D", "", points))
            yield (
                entry := _Entry(
                    name, int(number) if number else None, cost, bracket == "[", wargear or "", heading
                )
            )
        elif not (bullets or count) and _HEADING.match(text):
            entry, heading = None, text
        elif entry and (bullets or count):
            depth = len(indent) + 2 * ("◦" in bullets) + len(bullets.replace(" ", "")[1:])
            name = re.split(r":| [(\[]\+?\d", rest)[0].strip()
            entry.details.append(_Detail(depth, bool(bullets), int(count) if count else None, name))


def _models(entry: _Entry, unindented: bool) -> tuple[Models, ...]:
    least = min((detail.depth for detail in entry.details if detail.bulleted), default=0)
    outer = [detail for detail in entry.details if detail.bulleted and detail.depth == least]
    if entry.count:
        named = [Models(detail.name, detail.count) for detail in outer if detail.count]
        found = (
            named
            if sum(models.count for models in named) == entry.count
            else [Models(entry.name, entry.count)]
        )
    elif entry.in_brackets:
        found = _named_like_the_squad(entry, outer)
    else:
        found = list(_with_wargear_under(entry.details, least, unindented))
    return tuple(found) or (Models(entry.name),)


def _with_wargear_under(details: Sequence[_Detail], depth: int, unindented: bool) -> Iterator[Models]:
    """In the app's text, a model is a line that has lines of its own under it."""
    was_model = False
    for detail, following in pairwise(details):
        has_own = following.depth > depth or (unindented and bool(following.count) and not was_model)
        if was_model := bool(
            detail.count and detail.bulleted and detail.depth == depth and following.bulleted and has_own
        ):
            yield Models(detail.name, detail.count or 1)


def _named_like_the_squad(entry: _Entry, outer: Sequence[_Detail]) -> list[Models]:
    """In BattleScribe's text, a lone model's lines are its wargear, and a squad's are its models."""
    in_line = (re.fullmatch(r" ?(\d{1,4})x? ([^\[]*).*", item) for item in entry.wargear.split(","))
    found = [
        Models(item[2].strip(), int(item[1]))
        for item in in_line
        if item and words_shared(item[2], entry.name)
    ]
    if found or any(detail.count or words_shared(detail.name, entry.name) for detail in outer):
        found += [
            Models(detail.name, detail.count or 1) for detail in outer if not _NOT_A_SQUAD.match(detail.name)
        ]
    return found
