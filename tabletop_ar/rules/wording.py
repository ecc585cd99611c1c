"""Sentences that the explanations of several systems share."""

from collections.abc import Iterable, Sequence

from tabletop_ar.rules.contract import BaseSystem, Situation
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Step
from tabletop_ar.table.sight import Crossing, SightLine, SightLines

_SAME, _DISTINCT = 5e-4, 0.1
"""Lengths nearer than the first read alike at any precision; further than the second, never."""

RANGE_FROM = Field(
    "range_from",
    "choice",
    "Measure between the nearest edges of bases, or their centres",
    "edges",
    choices=("edges", "centres"),
    house=True,
)


def listed(words: Iterable[str], last: str = "and") -> str:
    """Words as "a, b and c", without repeats."""
    *most, final = list(dict.fromkeys(words)) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def in_metres(inches: float, metres_per_inch: float) -> str:
    """A length on the table as a distance on the ground, such as "1070 m"."""
    metres = inches * metres_per_inch
    return f"{round(metres, 1 if metres < 10 else 0):.10g} m"


def names(crossings: Sequence[Crossing]) -> str:
    """The names of the terrain that was crossed, as a list in words."""
    return listed(piece.name for crossing in crossings for piece in crossing.pieces)


def length_against(situation: Situation, inches: float, *limits: float) -> str:
    """A length with enough decimals that it does not read the same as a limit that it misses."""
    missed = [limit for limit in limits if _SAME < abs(inches - limit) < _DISTINCT]
    for places in (1, 2):
        shown = situation.length(inches, places)
        if not missed or all(shown != situation.length(limit, places) for limit in missed):
            return shown
    return situation.length(inches, 3)


def range_step(system: BaseSystem, situation: Situation, inches: float, *limits: float) -> Step:
    """The step that gives the range, precisely enough to tell it from each of `limits`."""
    in_game = system.game_range(inches)
    shown = length_against(situation, inches, *limits) + (f" ({in_game})" if in_game else "")
    how = "centre to centre" if system.options["range_from"] == "centres" else "edge to edge"
    return Step("measurement", f"The range is {shown}, {how}.")


def crossing_step(situation: Situation, line: SightLine, *limits: float, blocked: bool = False) -> Step:
    """What a line crosses between the bases. One that is `blocked` under a base is not called clear."""
    crossed = [
        f"{length_against(situation, crossing.depth, 0.0, *limits)} of {crossing.name}"
        for crossing in line.crossings
    ]
    clear = "The line is clear between the bases." if blocked else "The line is clear."
    return Step("measurement", f"The line crosses {listed(crossed)}." if crossed else clear)


def close_call_step(situation: Situation, lines: SightLines, pair: int, *checks: str) -> Step:
    """The step that says what to check on the table: the system's own `checks`, then edges of terrain."""
    stands, error = lines.stands, float(lines.error[pair])
    doubts = [check for check in checks if check]
    bodies = lines.grazed(pair)
    for end in (int(lines.observers[pair]), int(lines.targets[pair])):
        for piece in stands.pieces_at_edge(end, ("hill", "woods", "building", "trench")):
            on = "on" if piece.kind == "hill" else "in"
            doubts.append(f"whether {stands.units[end].name} is {on} {piece.name}")
            if stands.rulings.block_under_bases:
                # A line from the very edge of a piece always grazes it, which is the same doubt.
                bodies = [body for body in bodies if piece not in body.pieces]
    if grazed := [listed((piece.name for piece in body.pieces), "or") for body in bodies]:
        doubts.append(f"whether the line clears {listed(grazed)}")
    cause = (
        f"the positions are good to ±{situation.length(error, 2)}"
        if error
        else "the terrain's place is inexact"
    )
    return Step("measurement", f"Close call: {cause}." + (f" Check {listed(doubts)}." if doubts else ""))
