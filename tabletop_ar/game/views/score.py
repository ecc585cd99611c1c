"""The victory points, the turn limit and the result. Every side and the public may know all of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tabletop_ar.game.state import sections
from tabletop_ar.game.state.position import Position
from tabletop_ar.rules.wording import listed


@dataclass(frozen=True)
class Award:
    """Victory points that a side was given."""

    side: str
    points: int
    reason: str
    turn: int


@dataclass(frozen=True)
class Result:
    """How the game ended."""

    winners: tuple[str, ...]
    """A side and its allies. Empty for a draw."""
    summary: str
    turn: int


@dataclass(frozen=True)
class Score:
    """How the game stands."""

    points: Mapping[str, int]
    """For every side, in the sides' order."""
    players: Mapping[str, str]
    """For the sides that have named one."""
    leaders: tuple[str, ...]
    """The side or alliance with most points. Empty on a tie."""
    awards: tuple[Award, ...]
    turn_limit: int | None
    result: Result | None
    is_kept: bool
    """Whether this game has points at all, so that a score is worth showing."""

    @classmethod
    def of(cls, position: Position) -> "Score":
        board, stored = position.board, position.get(*sections.RESULT)
        given = position.section(sections.POINTS).values()
        awards = tuple(Award(each["side"], each["points"], each["reason"], each["turn"]) for each in given)
        points = {s.name: sum(each.points for each in awards if each.side == s.name) for s in board.sides}
        teams = {board.friends(side): 0 for side in points}
        totals = {team: sum(points.get(side, 0) for side in team) for team in teams}
        best = [team for team, total in totals.items() if total == max(totals.values())]
        return cls(
            points,
            {side.name: side.player for side in board.sides if side.player},
            tuple(side for side in points if len(best) == 1 and side in best[0]),
            awards,
            position.scenario.turns,
            Result(tuple(stored["winners"]), stored["text"], stored["turn"]) if stored else None,
            bool(awards) or any(objective.points for objective in board.objectives),
        )

    def with_player(self, side: str) -> str:
        """As "Red (Ann)", or the side's name alone."""
        return f"{side} ({self.players[side]})" if side in self.players else side

    @property
    def line(self) -> str:
        """As "Blue 3, Red 1". Empty in a game without points."""
        return ", ".join(f"{side} {points}" for side, points in self.points.items() if self.is_kept)

    @property
    def headline(self) -> str:
        """As "Red (Ann) wins" or "A draw". Empty until the game ends."""
        if self.result is None:
            return ""
        winners = self.result.winners
        return (
            f"{listed(map(self.with_player, winners))} win{'s' * (len(winners) == 1)}"
            if winners
            else "A draw"
        )

    @property
    def result_lines(self) -> list[str]:
        """The result, the points and the referee's summary as sentences. Empty until the game ends."""
        lines = (self.headline, self.line, self.result.summary) if self.result else ()
        return [line if line[-1] in ".!?" else f"{line}." for line in lines if line]

    def json(self) -> dict[str, Any]:
        """The keys that it adds to a view's JSON."""
        result = self.result and {
            "winners": list(self.result.winners),
            "turn": self.result.turn,
            "text": " ".join(self.result_lines),
        }
        return {
            "players": dict(self.players),
            "turn_limit": self.turn_limit,
            "victory_points": dict(self.points),
            "result": result,
        }
