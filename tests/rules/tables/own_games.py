"""Small games under a rules file that a test writes, played through the real session."""

from dataclasses import replace

from tabletop_ar.game.record.actor import Actor
from tabletop_ar.game.session import Session
from tabletop_ar.live.demo import SAMPLES
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.pieces import Terrain, Unit
from tests.rules.play import Game, area, unit

HEAD = """
name = "club"
counters = { pins = 0 }
statuses = [{ name = "prone" }]

[[type]]
name = "foot"
move = 6
weapons = [{ name = "Rifle", bands = { short = 12, long = 24 } }]

[[type]]
name = "chief"
"""
EXAMPLES = {
    name: (SAMPLES / "rules" / f"{name}.toml").read_text("utf-8")
    for name in ("heads-down", "scrap-run", "marsh-pickets")
}
RED = Actor.player("Red", "Ann")


class OwnGame(Game):
    def __init__(self, text, *pieces, options=None, add_ons=()):
        scenario = Scenario(
            rules=("club.toml", *add_ons),
            rules_text=text,
            sides=(Side("Red"), Side("Blue")),
            units=tuple(piece for piece in pieces if isinstance(piece, Unit)),
            terrain=tuple(piece for piece in pieces if isinstance(piece, Terrain)),
            options={"club": options} if options else {},
        )
        self.session = Session.start(scenario, seed=1)

    def sighting(self, observer="A", target="B"):
        return self.view().sightings.get(observer, target)

    def why(self, observer="A", target="B"):
        return " ".join(step.text for step in self.view().explain(self.sighting(observer, target)).steps)


def red(x=10, y=10, kind="foot", name="A", **more):
    return unit(name, "Red", kind, (x, y, 0), **{"height": 1.0} | more)


def blue(x, y=10, kind="foot", name="B", heading=180, **more):
    return unit(name, "Blue", kind, (x, y, heading), **{"height": 1.0} | more)


def across(kind, like, left, right, height):
    """A piece of a file's own kind that lies across the line y = 10."""
    return replace(area(like, left, 0, right, 20, height), own_kind=kind, name=kind.capitalize())
