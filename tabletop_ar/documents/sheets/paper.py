"""Paper sizes, the check ruler, and laying cards out on pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tabletop_ar.documents.sheets.card import Card
from tabletop_ar.documents.sheets.drawing import (
    BLACK,
    GREY,
    MM_IN_AN_INCH,
    PageDrawing,
    PageMark,
    PageShape,
    PageText,
    placed,
)
from tabletop_ar.documents.sheets.text_layout import fitted
from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.table.lengths import parse_length
from tabletop_ar.table.pose import Point

# All in millimetres.
PAPERS = {"A4": (210.0, 297.0), "Letter": (215.9, 279.4)}
RULER = 127.0
"""Exactly 5 in, so that either kind of tape can check it."""
MARGIN = 7.0
"""Home printers leave up to a quarter of an inch bare."""
FOOTER = 17.0
_HEADER = 11.0
_GAP = 3.0
_WORST_SCALE = 0.2
"""Fitting A4 to Letter with wide margins shrinks it by about 12%. More than this is a slip of the tape."""


@dataclass(frozen=True)
class Paper:
    """A size of paper, and how to lay pages out on it."""

    size: Point = PAPERS["A4"]
    enlargement: float = 1.0
    """Makes up for a printer that changes the size."""

    @classmethod
    def named(cls, name: str, ruler: str = "") -> "Paper":
        """The paper of this name. `ruler` is what the check ruler measured on an uncorrected print."""
        sizes = {key.casefold(): size for key, size in PAPERS.items()}
        if (size := sizes.get(name.strip().casefold())) is None:
            raise Problem(f'"{name}" is not a paper size. {suggestion(name, PAPERS)}')
        return cls(size, RULER / _measured(ruler) if ruler.strip() else 1.0)

    @property
    def room(self) -> Point:
        """The size inside the margins, in millimetres as they will come out of the printer."""
        width, height = ((side - 2 * MARGIN) / self.enlargement for side in self.size)
        return (width, height)

    def page(self, marks: Sequence[PageMark]) -> PageDrawing:
        """A page with the check ruler, and these marks measured from the corner of `room`."""
        return PageDrawing(
            self.size, tuple(placed([*marks, *self._footer()], (MARGIN, MARGIN), self.enlargement))
        )

    def pages(self, title: str, advice: str, cards: Sequence[Card]) -> list[PageDrawing]:
        """As many headed pages as the cards need."""
        width, height = self.room
        heading = (
            PageText((0, height - 3.5), *fitted(title, 4.2, width), align=0),
            PageText((0, height - 7.8), *fitted(advice, 2.8, width), GREY, align=0),
        )
        return [self.page([*heading, *marks]) for marks in self._filled(cards)]

    def _filled(self, cards: Sequence[Card]) -> Iterator[list[PageMark]]:
        """Lay cards out in rows, in the order given, so that a detachment stays together."""
        width, ceiling = self.room[0], self.room[1] - _HEADER
        marks: list[PageMark] = []
        x, top, tallest = 0.0, ceiling, 0.0
        for card in cards:
            across, down = card.size
            if across > width or down > ceiling - FOOTER:
                raise Problem(
                    f"{card.label} needs {across:.0f} × {down:.0f} mm, more than a page holds. "
                    "Give it a smaller tag size."
                )
            if x + across > width:
                x, top, tallest = 0.0, top - tallest - _GAP, 0.0
            if top - down < FOOTER:
                yield marks
                marks, x, top, tallest = [], 0.0, ceiling, 0.0
            marks += placed(card.marks, (x - card.bounds[0], top - card.bounds[3]))
            x, tallest = x + across + _GAP, max(tallest, down)
        if marks:
            yield marks

    def _footer(self) -> list[PageMark]:
        left, level = 1.0, 8.5
        lines = [((left, level), (left + RULER, level))]
        marks: list[PageMark] = []
        for mm in range(int(RULER) + 1):
            length = 3.0 if mm % 10 == 0 or mm == RULER else 2.0 if mm % 5 == 0 else 1.2
            lines.append(((left + mm, level), (left + mm, level + length)))
            if mm % 10 == 0:
                marks.append(PageText((left + mm, level + 3.6), str(mm), 2.0))
        for eighth in range(round(RULER / MM_IN_AN_INCH) * 8 + 1):
            x = left + eighth * MM_IN_AN_INCH / 8
            lines.append(
                ((x, level), (x, level - (3.0 if eighth % 8 == 0 else 2.0 if eighth % 4 == 0 else 1.2)))
            )
            if eighth % 8 == 0:
                marks.append(PageText((x, level - 5.0), str(eighth // 8), 2.0))
        remedy = (
            "If it is not, print at 100% (actual size), or enter its real length when you make this file."
        )
        if self.enlargement != 1:
            remedy = f"This page is corrected for a printer that made it {RULER / self.enlargement:.1f} mm."
        note = f"The ruler must be {RULER:g} mm, or 5 in. {remedy}"
        return [
            PageShape(tuple(lines), line=BLACK, width=0.12),
            *marks,
            PageText((0, 0.4), *fitted(note, 2.5, self.room[0]), align=0),
        ]


def _measured(text: str) -> float:
    """The ruler's length in millimetres. A plain number can be in only one unit, as it is never far out."""
    number = parse_length(text)
    plain = text.strip()[-1].isdigit()
    for mm in (number * MM_IN_AN_INCH, *((number * 10, number) if plain else ())):
        if abs(mm / RULER - 1) <= _WORST_SCALE:
            return mm
    raise Problem(
        f'A ruler of "{text}" is too far from {RULER:g} mm (5 in) to be the printer\'s doing. '
        "Measure the whole ruler at the foot of a page, from end to end."
    )
