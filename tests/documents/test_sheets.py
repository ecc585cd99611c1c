import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pypdfium2
import pytest

from tabletop_ar.documents.sheets import pages as booklet
from tabletop_ar.documents.sheets.anchors import anchor_card
from tabletop_ar.documents.sheets.paper import Paper
from tabletop_ar.documents.sheets.saving import save_pages
from tabletop_ar.documents.sheets.text_layout import fitted, text_width
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.anchors import standard_anchors
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.layout import FAMILIES, Anchor
from tabletop_ar.table.lengths import MM
from tabletop_ar.table.pieces import Base, Mount, Terrain, Unit
from tabletop_ar.vision.lens.boards import CalibrationBoard
from tabletop_ar.vision.lens.files import read_lens
from tabletop_ar.vision.readers.stock import TagDetector
from tests.cli.running import run

PIXELS_A_MM = 6
CALIBRATION = Path(__file__).parents[2] / "calibration"
SCENARIO = """
format = 1
rules = "line-of-sight"
unit = [
  { name = "Tank", side = "Red", type = "vehicle", tag = 100 },
  { name = "Foe", side = "Blue", type = "vehicle", tag = 101 },
]
[table]
size = [72, 48]
"""


def unit(name, tag, mm=20, offset=(0, 0), kind="vehicle", **more):
    return Unit(id=name, name=name, side="Red", type=kind, mount=Mount(tag, mm * MM, offset=offset), **more)


def scenario(*units, **more):
    return Scenario(rules=("line-of-sight",), sides=(Side("Red"),), units=units, **more)


def pictures(file, scale=1.0):
    """As a printer that changes the size by `scale` would turn them out."""
    with pypdfium2.PdfDocument(file) as pdf:
        return [
            page.render(scale * PIXELS_A_MM * 25.4 / 72, grayscale=True).to_numpy().squeeze().copy()
            for page in pdf
        ]


def words(file):
    with pypdfium2.PdfDocument(file) as pdf:
        return " ".join(page.get_textpage().get_text_range() for page in pdf)


def tags_in(pages, family="tag36h11"):
    detector = TagDetector(family)
    return {tag.tag: tag for page in pages for tag in detector.detect(page, decimate=2)}


@pytest.fixture
def printed(tmp_path):
    def to_file(game, paper=None):
        save_pages(booklet.scenario_pages(game, paper or Paper()), tmp_path / "tags.pdf", game.name)
        return tmp_path / "tags.pdf"

    return to_file


@pytest.mark.parametrize(("family", "paper"), list(zip(FAMILIES, ("A4", "Letter"), strict=True)))
def test_printed_tags_read_back_with_their_id_size_and_heading(printed, family, paper):
    wood = Terrain(id="w", name="Wood", kind="woods", outline=(), height=2, mount=Mount(20, 30 * MM))
    units = unit("A", 100, 10), unit("B", 101, 14, (0, -1.1)), unit("C", 586, 25, (1.5, 0.2))
    game = scenario(*units, family=family, terrain=(wood,), anchors=standard_anchors((72, 48))[3:5])
    # The detector is good to about half a pixel, so a tenth of a millimetre takes a finer picture.
    found = tags_in(pictures(printed(game, Paper.named(paper)), scale=1.5), family)
    sizes = {tag: seen.side / (1.5 * PIXELS_A_MM) for tag, seen in found.items()}
    assert sizes == pytest.approx({100: 10, 101: 14, 586: 25, 20: 30, 3: 50, 4: 50}, abs=0.1)
    for seen in found.values():
        right, down = seen.corners[2:].mean(axis=0) - seen.corners[:2].mean(axis=0)
        assert math.degrees(math.atan2(-down, right)) == pytest.approx(90, abs=0.5)


@pytest.mark.parametrize("offset", [(0, -1.3), (1.1, 0.25)])
def test_a_tab_puts_the_base_at_its_tag_offset_with_the_arrow_at_its_front(printed, offset):
    (page,) = pictures(printed(scenario(unit("A", 100, offset=offset, base=Base(1, 1.5, round=False)))))
    x, y = tags_in([page])[100].centre
    shaded = np.pad((page[:-1, :-1] == 0xF0) & (page[1:, 1:] == 0xF0), ((0, 1), (0, 1)))
    columns, rows = (np.flatnonzero(shaded.sum(axis=axis) > 5 * PIXELS_A_MM) for axis in (0, 1))
    middle = ((columns[0] + columns[-1] + 1) / 2, (rows[0] + rows[-1] + 1) / 2)
    found = np.array([x - middle[0], middle[1] - y]) / PIXELS_A_MM
    assert found == pytest.approx(np.multiply(offset, 25.4), abs=0.2)
    assert page[rows[0] + 2 * PIXELS_A_MM, round(middle[0])] == 0


@pytest.mark.parametrize("ruler", ["120.65 mm", "120.65", "12.065 cm", "4 3/4"])
def test_a_measured_ruler_makes_up_for_a_printer_that_shrinks(printed, ruler):
    (page,) = pictures(printed(scenario(unit("A", 100, 40)), Paper.named("A4", ruler)), scale=0.95)
    assert tags_in([page])[100].side / PIXELS_A_MM == pytest.approx(40, abs=0.1)


def test_the_ruler_is_as_long_as_it_says(printed):
    (page,) = pictures(printed(scenario(unit("A", 100))))
    foot = page[-30 * PIXELS_A_MM :] < 200
    inked = np.flatnonzero(foot[foot.sum(axis=1).argmax()])
    assert (inked[-1] - inked[0]) / PIXELS_A_MM == pytest.approx(127, abs=0.25)


@pytest.mark.parametrize("family", FAMILIES)
def test_anchor_cards_reach_exactly_to_the_tables_edges(family):
    cards = [anchor_card(anchor, (60, 44), family, "in") for anchor in standard_anchors((60, 44))]
    reaching = [
        "".join(
            edge for edge, reach in zip("LNRF", card.bounds, strict=True) if math.isclose(abs(reach), 50.8)
        )
        for card in cards
    ]
    assert reaching == ["LN", "NR", "RF", "LF", "N", "R", "F", "L"]


def test_an_anchor_away_from_the_edges_says_where_it_goes(printed):
    assert "30 in from the left edge" in words(printed(scenario(anchors=(Anchor(9, (30, 20), 2),))))


def test_a_full_army_is_spread_over_pages_with_nothing_lost(printed):
    pages = pictures(printed(scenario(*(unit(f"U{n}", 100 + n, 20, (0, -1)) for n in range(30)))))
    assert len(pages) == 2 and sorted(tags_in(pages)) == list(range(100, 130))


def test_blinds_betray_nothing():
    full, dummy = unit("Tigers", 140, kind="blind", holds=("T",)), unit("Dummy", 141, kind="blind")
    swapped = replace(full, mount=dummy.mount), replace(dummy, mount=full.mount)
    one, other = (booklet.scenario_pages(scenario(*blinds), Paper()) for blinds in ((full, dummy), swapped))
    assert one == other and "Tigers" not in repr(one)


def test_hidden_units_have_a_page_of_their_own():
    first, second = booklet.scenario_pages(
        scenario(unit("Ambush", 100, hidden=True), unit("Tank", 101)), Paper()
    )
    assert "Ambush" not in repr(first) and "Ambush" in repr(second)


def test_names_stay_plain_text_in_any_alphabet(printed):
    text = words(printed(scenario(unit("<b>(é)\\", 100), unit("Танк Ω", 101), unit("戦車 دبابة", 102))))
    assert "<b>(é)\\" in text and "Танк Ω" in text


def test_a_long_name_keeps_its_start_and_its_number():
    line, size = fitted("3rd Battalion of the Royal Regiment of Fusiliers 12", 2.3, 15)
    assert line.startswith("3rd") and line.endswith("12") and text_width(line, size) <= 15.001


def test_a_tag_too_large_for_the_page_is_named():
    with pytest.raises(Problem, match=r"Giant needs.*tag size"):
        booklet.scenario_pages(scenario(unit("Giant", 100, 200)), Paper())


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_ready_made_files_work(paper):
    (board,) = pictures(CALIBRATION / f"charuco-{paper}.pdf")
    view = CalibrationBoard().find(board)
    assert len(view.ids) == 8 * 6
    assert np.ptp(view.pixels, axis=0) / PIXELS_A_MM == pytest.approx((7 * 25, 5 * 25), abs=0.2)
    assert sorted(tags_in(pictures(CALIBRATION / f"anchors-{paper}.pdf"))) == list(range(8))
    assert read_lens(CALIBRATION / "example-lens.yml").size == (1920, 1080)


@pytest.mark.parametrize("only", ["foe", "101", "Blue"])
def test_one_tag_can_be_reprinted(tmp_path, only):
    (tmp_path / "game.toml").write_text(SCENARIO)
    assert run("print", tmp_path / "game.toml", "--out", tmp_path / "one.pdf", "--only", only).status == 0
    assert list(tags_in(pictures(tmp_path / "one.pdf"))) == [101]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--only", "Tnak"], 'Did you mean "Tank"'),
        (["--paper", "A3"], "not a paper size"),
        (["--ruler", "60mm"], "too far from 127 mm"),
        (["--out", "game.toml"], "End its name with .pdf"),
        (["--out", "nowhere/tags.pdf"], "cannot be written"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("game.toml").write_text(SCENARIO)
    result = run("print", "game.toml", "--out", "tags.pdf", *arguments)
    assert result.status != 0 and message in result.err
    assert Path("game.toml").read_text() == SCENARIO and not Path("tags.pdf").exists()
