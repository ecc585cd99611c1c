"""Which cards a scenario needs, and the pages that hold them."""

from collections.abc import Collection, Sequence

from tabletop_ar.documents.sheets.anchors import anchor_card
from tabletop_ar.documents.sheets.drawing import GREY, MM_IN_AN_INCH, PageDrawing, PageText, cells_shape
from tabletop_ar.documents.sheets.paper import FOOTER, Paper
from tabletop_ar.documents.sheets.tabs import tab
from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.scenario.anchors import standard_anchors
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.layout import Family
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pieces import Piece
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.lens.boards import CHARUCO_SQUARE, CHARUCO_SQUARES, charuco_cells

_TAB_ADVICE = "Cut on the dashed lines. The arrow points to the front. Grey shows where the base goes."
_ANCHOR_ADVICE = "Cut on the dashed lines, line each card up with the table's edges, and tape it flat."
_ANY_TABLE = (72.0, 48.0)


def scenario_pages(
    scenario: Scenario, paper: Paper, tags: Collection[int] | None = None, unit: LengthUnit = "in"
) -> list[PageDrawing]:
    """The pages of every tag, or only those given. Hidden units have their own, to keep from the players."""
    family, name = scenario.family, scenario.name

    def tabs(title: str, pieces: Sequence[Piece]) -> list[PageDrawing]:
        mounted = ((piece, piece.mount) for piece in pieces if piece.mount)
        cards = [tab(piece, mount, family) for piece, mount in mounted if tags is None or mount.tag in tags]
        return paper.pages(f"{name}: {title}", _TAB_ADVICE, cards)

    sides = [side.name for side in scenario.sides]
    by_side = sorted(scenario.units, key=lambda each: sides.index(each.side))
    shown = [each for each in by_side if not each.hidden and not each.is_blind]
    # By number, or their order would tell the dummies that were added last from the rest.
    blinds = sorted(
        (each for each in by_side if each.is_blind), key=lambda each: each.mount.tag if each.mount else 0
    )
    anchors = [anchor for anchor in scenario.anchors if tags is None or anchor.tag in tags]
    cards = [anchor_card(anchor, scenario.size, family, unit) for anchor in anchors]
    return [
        *tabs("tags", [*shown, *blinds, *scenario.terrain]),
        *tabs(
            "hidden units (for the referee)", [each for each in by_side if each.hidden and not each.is_blind]
        ),
        *paper.pages(f"{name}: anchors", _ANCHOR_ADVICE, cards),
    ]


def standard_anchor_pages(paper: Paper, family: Family = "tag36h11") -> list[PageDrawing]:
    """The pages of the eight anchors that a new game starts with, for a table of any size."""
    cards = [anchor_card(anchor, _ANY_TABLE, family, None) for anchor in standard_anchors(_ANY_TABLE)]
    return paper.pages(f"Standard anchors ({family})", _ANCHOR_ADVICE, cards)


def table_anchor_pages(paper: Paper, table: Point, cameras: int, unit: LengthUnit) -> list[PageDrawing]:
    """The pages of the standard anchors for a table of this size that so many cameras share."""
    cards = [anchor_card(anchor, table, "tag36h11", unit) for anchor in standard_anchors(table, cameras)]
    return paper.pages("Standard anchors (tag36h11)", _ANCHOR_ADVICE, cards)


def board_page(paper: Paper) -> PageDrawing:
    """The page with the calibration board. Its exact size does not matter, so it is never corrected."""
    sideways, cells = Paper((paper.size[1], paper.size[0])), charuco_cells()
    (width, height), square = sideways.room, CHARUCO_SQUARE * MM_IN_AN_INCH
    board = cells_shape(
        cells, (width / 2, (height + FOOTER) / 2), square * CHARUCO_SQUARES[0] / cells.shape[1]
    )
    label = f"ChArUco board, {CHARUCO_SQUARES[0]} × {CHARUCO_SQUARES[1]} squares of {square:g} mm"
    return sideways.page([board, PageText((width, 8), label, 2.8, GREY, align=1)])


def tags_named(scenario: Scenario, words: Sequence[str]) -> set[int]:
    """The tags that some words name.

    Each word is a piece, a tag's number, a detachment, a side, "anchors", "units" or "terrain".
    """
    groups: dict[str, set[int]] = {}

    def add(tag: int, *names: str) -> None:
        for name in filter(None, (*names, str(tag))):
            groups.setdefault(name, set()).add(tag)

    for unit in scenario.units:
        if unit.mount:
            add(unit.mount.tag, "units", unit.side, unit.name, unit.id, unit.detachment)
    for piece in scenario.terrain:
        if piece.mount:
            add(piece.mount.tag, "terrain", piece.name, piece.id)
    for anchor in scenario.anchors:
        add(anchor.tag, "anchors", f"anchor {anchor.tag}")
    found = {
        word: {
            tag for name, tags in groups.items() if name.casefold() == word.strip().casefold() for tag in tags
        }
        for word in words
    }
    if unknown := [word for word, tags in found.items() if not tags]:
        raise Problem(
            *(f'Nothing with a tag is called "{word}". {suggestion(word, groups)}' for word in unknown)
        )
    return set().union(*found.values())
