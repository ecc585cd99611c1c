"""Small games whose verdicts can be read off the rules.

The wall of hill along x = 34..38 hides whatever stands behind it below y = 30. In the open a still tank
spots a still gun to 15 in and a still tank to 80 in.
"""

from dataclasses import replace

from hypothesis import strategies as st

from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.pieces import Mount, Terrain, Unit
from tabletop_ar.table.pose import TABLE_FRAME, Pose

RIDGE = Terrain(
    id="Ridge",
    name="Ridge",
    kind="hill",
    outline=((34, 0), (38, 0), (38, 30), (34, 30)),
    height=2,
    pose=TABLE_FRAME,
    state="placed",
)


def unit(name, side, at=None, kind="vehicle", tag=None, **more):
    mount = None if tag is None else Mount(tag, 1.0)
    place = {"pose": Pose(*at), "state": "placed"} if at else {}
    return Unit(id=name, name=name, side=side, type=kind, mount=mount, **place, **more)


def scenario(*units, rules=("lightning-war",)):
    return Scenario(
        name="Ridge", rules=rules, sides=(Side("Red"), Side("Blue")), units=units, terrain=(RIDGE,)
    )


def ambush(**gun):
    """Red's tank sees Blue's tank. Blue's hidden gun waits behind the ridge."""
    return scenario(
        unit("Tank", "Red", (10, 40), tag=100),
        unit("Foe", "Blue", (60, 40), tag=101),
        replace(unit("Gun", "Blue", (50, 10), "gun", tag=102, hidden=True), **gun),
    )


def see(session, name, x, y, heading=90.0, error=0.03, **more):
    session.observe([Fix(name, Pose(x, y, heading), error, **more)])


def advance_to(session, phase):
    session.act("next-phase")
    while session.position.phase != phase:
        session.act("next-phase")


def names(session, side):
    return {each.name for each in View(session.position, side).board.units}


def sighting(session, observer, target):
    return View(session.position).sightings.get(observer, target)


def places():
    return st.tuples(st.integers(1, 71), st.integers(1, 47))


def steps(*units):
    """What can happen in a game, as (action, arguments); "camera" is a fix."""
    who = st.sampled_from(units)

    def step(action, **arguments):
        return st.tuples(st.just(action), st.fixed_dictionaries(arguments))

    return st.lists(
        st.one_of(
            step("next-phase"),
            step("next-phase"),
            step("move", unit=who, to=places()),
            step("camera", unit=who, to=places(), state=st.sampled_from(["seen", "held"])),
            step("status", unit=who, status=st.sampled_from(["closed", "camouflaged", "firing"])),
            step("overrule", observer=who, target=who, spotted=st.booleans()),
            step("note", text=st.just("<b>=1+1</b> é")),
            *(step(action, unit=who) for action in ("casualty", "restore")),
            *map(step, ("undo", "redo", "roll")),
        ),
        min_size=5,
        max_size=30,
    )


def take(session: Session, action, arguments):
    if action == "camera":
        see(session, arguments["unit"], *arguments["to"], state=arguments["state"])
    else:
        session.act(action, arguments)
