"""Questions for the referee that arise under every rule system."""

import numpy as np

from tabletop_ar.game.state.position import Position
from tabletop_ar.rules.outcomes import Choice, Notice
from tabletop_ar.table.pieces import Unit


def referees_notices(position: Position) -> list[Notice]:
    notices = [_sprung(unit) for unit in awaiting_models(position)]
    notices += _doubtful_ambushes(position)
    notices += [_gone(unit) for unit in position.board.units if unit.stale]
    return notices


def awaiting_models(position: Position) -> tuple[Unit, ...]:
    """Hidden units that have been spotted, whose models should now go on the table."""
    return tuple(
        unit for unit in position.board.units if unit.hidden and unit.id in position.spotted_by_anyone
    )


def _sprung(unit: Unit) -> Notice:
    text = f"{unit.name} has been spotted. Put its model on the outline."
    return Notice(text, unit.id, (Choice("It is on the table", "reveal", {"unit": unit.id}),), warning=False)


def _gone(unit: Unit) -> Notice:
    text = f"{unit.name} has been gone a while. Is it a casualty? If it is under cover, place it by hand."
    about = {"unit": unit.id}
    return Notice(
        text, unit.id, (Choice("Casualty", "casualty", about), Choice("Still there", "move", about))
    )


def _doubtful_ambushes(position: Position) -> list[Notice]:
    units, table = position.board.standing, position.table
    hidden = np.array([unit.hidden for unit in units], bool)
    notices = {}
    for row, column in np.argwhere(table.ruled & table.verdicts.close_call & hidden):
        observer, target = units[row], units[column]
        if target.id not in position.spotted_by(observer.side):
            pair = {"observer": observer.id, "target": target.id}
            notices[target.id] = Notice(
                f"Close call: does {observer.name} spot hidden {target.name}? It stays hidden until you say.",
                target.id,
                (
                    Choice("Spotted", "overrule", pair | {"spotted": "true"}),
                    Choice("Not spotted", "overrule", pair | {"spotted": "false"}),
                ),
            )
    return list(notices.values())
