"""How the game stands: the result, the score and who holds each objective."""

from dataclasses import dataclass
from typing import Literal

from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.palette import hex_colour, side_colour
from tabletop_ar.table.objectives import ObjectiveStanding


@dataclass(frozen=True)
class StandingLine:
    """One line of the scoreboard."""

    kind: Literal["result", "side", "objective"]
    name: str
    note: str = ""
    figure: str = ""
    colour: str = ""


def standing_lines(view: View) -> list[StandingLine]:
    """The scoreboard, as far as this viewer knows it."""
    score = view.score
    result = [StandingLine("result", score.headline, score.result.summary)] if score.result else []
    sides = (
        StandingLine(
            "side", side, score.players.get(side, ""), str(points) * score.is_kept, _colour(view, side)
        )
        for side, points in score.points.items()
    )
    return [*result, *sides, *(_objective(view, standing) for standing in view.objectives)]


def _objective(view: View, standing: ObjectiveStanding) -> StandingLine:
    holder = standing.held_by
    note = f"held by {holder}" if holder else "contested" if standing.contested else "not held"
    counts = "–".join(str(count) for count in sorted(standing.within.values(), reverse=True) if count)
    return StandingLine("objective", standing.objective.name, note, counts, _colour(view, holder))


def _colour(view: View, side: str | None) -> str:
    return hex_colour(side_colour(view.board, side)) if side else ""
