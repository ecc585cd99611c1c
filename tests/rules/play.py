"""Hand-placed games, played through the real session."""

from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.pieces import DEFAULT_HEIGHTS, Terrain, Unit
from tabletop_ar.table.pose import TABLE_FRAME, Pose


def unit(name, side, kind, at=None, **more):
    place = {"pose": Pose(*at), "state": "placed"} if at else {}
    return Unit(id=name, name=name, side=side, type=kind, **place, **more)


def area(kind, left, near, right, far, height=None, **more):
    name = f"{kind} at {left:g},{near:g}"
    outline = ((left, near), (right, near), (right, far), (left, far))
    height = DEFAULT_HEIGHTS[kind] if height is None else height
    return Terrain(
        id=name,
        name=name,
        kind=kind,
        outline=outline,
        height=height,
        pose=TABLE_FRAME,
        state="placed",
        **more,
    )


class Game:
    def __init__(self, rules, pieces, options=None, grid=None, sides=None):
        scenario = Scenario(
            rules=rules,
            grid=grid,
            sides=sides or (Side("Red", staff_orders=3), Side("Blue")),
            units=tuple(piece for piece in pieces if isinstance(piece, Unit)),
            terrain=tuple(piece for piece in pieces if isinstance(piece, Terrain)),
            options={rules[-1]: options or {}},
        )
        self.session = Session.start(scenario, seed=1)

    def act(self, action, *dice, **arguments):
        """Fails if the rules want more dice than are given."""
        return self.session.act(action, arguments, dice, roll=False)

    def preview(self, action, **arguments):
        return self.session.preview(action, arguments)

    def view(self, side=None):
        return View(self.session.position, side)

    @property
    def units(self):
        return self.session.position.board.by_id

    @property
    def warnings(self):
        return [notice.text for notice in self.view().notices if notice.warning]

    @property
    def prompts(self):
        return " ".join(notice.text for notice in self.view().notices if not notice.warning)

    def press(self, label, *dice):
        choice = next(c for notice in self.view().notices for c in notice.choices if c.label == label)
        return self.act(choice.action, *dice, **choice.arguments)

    def known_to(self, side):
        """All that a side is shown or has been told."""
        view = self.view(side)
        heard = [entry.told[side] for entry in self.session.history.entries if side in entry.told]
        return repr((view.board, view.situation.memory, view.notices, view.figures(), heard))


def why(outcome):
    return " ".join(map(str, outcome.steps))
