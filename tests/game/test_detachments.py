"""Detachments in scenarios and in JSON, and what each side knows of them."""

from dataclasses import replace

import pytest

from tabletop_ar.game.record.history import History
from tabletop_ar.game.session import Session
from tabletop_ar.game.viewer import PUBLIC
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import view_json
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.files.reading import parse_scenario, read_scenario
from tabletop_ar.scenario.files.saving import save_scenario
from tabletop_ar.table.detachments import Detachment
from tests.game.companies import game_of, squad
from tests.game.games import RIDGE, unit

SECTION = """
[[detachment]]
name = "1st Section"  # the best
part_of = "1st Platoon"
coherency = "25.4mm"

[[unit]]
name = "Dunn"
side = "Red"
type = "infantry"
detachment = "1st section"
"""


def answer(session, side=None):
    return view_json(View(session.position, side))


def sums(session, side=None):
    keys = ("observers", "targets", "in_cover", "range")
    rows = answer(session, side)["detachment_sightings"]
    return {(row["observer"], row["target"]): tuple(row[key] for key in keys) for row in rows}


def test_a_detachment_is_read_saved_and_recorded(tmp_path):
    (path := tmp_path / "game.toml").write_text(SECTION)
    game = read_scenario(path)
    assert game.detachments == (Detachment("1st Section", "1st Platoon", pytest.approx(1)),)
    game = replace(game, detachments=(*game.detachments, Detachment("1st Platoon", "A Company", side="Red")))
    save_scenario(game, path)
    assert "# the best" in path.read_text()
    Session.start(read_scenario(path), tmp_path / "record").close()
    nested = view_json(View(History.open(tmp_path / "record").last))["detachments"]
    assert [(each["name"], each["part_of"], each["units"]) for each in nested] == [
        ("A Company", None, ["Dunn"]),
        ("1st Platoon", "A Company", ["Dunn"]),
        ("1st Section", "1st Platoon", ["Dunn"]),
    ]


@pytest.mark.parametrize(
    ("more", "complaint"),
    [
        ('name = "1st Platoon"\npart_of = "1st Section"', "part of itself"),
        ('name = "1ST SECTION"', "used twice"),
        ('name = "HQ"\ncoherency = -1', "too small"),
        ('name = "HQ"\nside = "Rde"', 'no side is called "Rde"'),
        ('name = "HQ"\ncoherancy = 1', "coherency"),
        ("coherency = 1", "Give every detachment a name"),
    ],
)
def test_mistakes_are_named_with_their_lines(tmp_path, more, complaint):
    with pytest.raises(Problem, match=f"line .*{complaint}"):
        parse_scenario(f"{SECTION}\n[[detachment]]\n{more}\n", tmp_path / "game.toml")


def test_a_detachment_that_nobody_is_in_is_warned_of(tmp_path):
    (warning,) = parse_scenario(f'{SECTION}\n[[detachment]]\nname = "1st Sectoin"', tmp_path / "g").warnings
    assert "1st Sectoin" in warning and "1st section" in warning


def test_stragglers_are_outside_the_largest_chain():
    # Centres 2 in apart leave exactly 1 in between 1 in bases.
    game = game_of(squad("A", "Red", (5, 5), step=(2, 0)), declared=[Detachment("A", coherency=1)])
    session = Session.start(game)

    def stragglers():
        return answer(session)["detachments"][0]["stragglers"]

    assert stragglers() == []
    session.act("casualty", {"unit": "A 2"})
    assert stragglers() == ["A 1"]
    session.act("move", {"unit": "A 5", "to": (13.01, 5)})
    assert stragglers() == ["A 1", "A 5"]
    session.act("move", {"unit": "A 5", "to": (-5, 5)})
    assert stragglers() == ["A 1"]


def test_a_sighting_counts_who_sees_who_is_seen_and_who_has_cover():
    # Both lines run north past the ridge's end at y = 30. A trench holds the last two of B.
    trench = replace(RIDGE, id="T", name="T", kind="trench", height=0)
    trench = replace(trench, outline=((44, 36), (48, 36), (48, 41), (44, 41)))
    red = [*squad("A", "Red", (26, 35), 4), unit("A 5", "Red", (33, 10), detachment="A")]
    blue = [*squad("B", "Blue", (46, 34), 4), unit("B 5", "Blue", (39, 10), detachment="B")]
    session = Session.start(game_of(red, blue, terrain=(RIDGE, trench)))
    # The nearest pair, 5 in apart, has the ridge between. The nearest that sees is 0.5 in out of line.
    assert sums(session)["A", "B"] == (4, 4, 2, pytest.approx(400.25**0.5 - 1, abs=1e-3))
    assert sums(session)["B", "A"][:3] == (4, 4, 0)
    assert sums(session, "Red") == {("A", "B"): sums(session)["A", "B"]}
    session.act("pre-measuring", {"allowed": False})
    assert sums(session, "Red") == {("A", "B"): (4, 4, 2, None)}


def test_two_sides_may_use_one_name():
    game = game_of(
        squad("HQ", "Red", (5, 40), 2, stem="R"),
        squad("HQ", "Blue", (60, 40), 2, stem="B"),
        declared=[Detachment("HQ", coherency=0.1, side="Blue")],
    )
    found = answer(Session.start(game))["detachments"]
    assert [(each["side"], each["stragglers"]) for each in found] == [("Red", []), ("Blue", ["B 2"])]


@pytest.mark.parametrize("viewer", ["Red", PUBLIC])
def test_an_enemy_learns_only_the_members_that_it_has_spotted(viewer):
    red, seen = squad("A", "Red", (10, 35)), squad("B", "Blue", (60, 35), 3)
    plain = answer(Session.start(game_of(red, seen)), viewer)
    secrets = [
        squad("B", "Blue", (40, 5), 2, stem="Lurker", hidden=True),
        squad("Ambush", "Blue", (40, 10), hidden=True),
    ]
    declared = [Detachment("B", "Secret Corps", 0.1), Detachment("Ambush", "B")]
    assert answer(Session.start(game_of(red, seen, *secrets, declared=declared)), viewer) == plain
    assert plain["detachments"][-1]["units"] == ["B 1", "B 2", "B 3"]


def test_a_private_name_is_not_given_away_by_its_detachment():
    red, guns = (
        squad("A", "Red", (10, 35)),
        squad("Pak battery", "Blue", (60, 35), stem="X", known_as="a gun"),
    )
    assert "Pak" not in str(answer(Session.start(game_of(red, guns)), "Red"))
    named = Session.start(game_of(red, guns, declared=[Detachment("Pak battery", known_as="Some guns")]))
    assert [each["name"] for each in answer(named, "Red")["detachments"]] == ["A", "Some guns"]
