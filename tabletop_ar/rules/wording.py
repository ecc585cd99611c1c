"""Sentences that the explanations of several systems share."""

from collections.abc import Iterable, Sequence

from tabletop_ar.rules.contract import BaseSystem, Situation
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Step
from tabletop_ar.table.sight import Crossing, SightLine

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
    *most, final = list(dict.fromkeys(words)) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def names(crossings: Sequence[Crossing]) -> str:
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
    in_game = system.game_range(inches)
    shown = length_against(situation, inches, *limits) + (f" ({in_game})" if in_game else "")
    how = "centre to centre" if system.options["range_from"] == "centres" else "edge to edge"
    return Step("measurement", f"The range is {shown}, {how}.")


def crossing_step(situation: Situation, line: SightLine, *limits: float) -> Step:
    crossed = [
        f"{length_against(situation, crossing.depth, 0.0, *limits)} of {crossing.name}"
        for crossing in line.crossings
    ]
    return Step("measurement", f"The line crosses {listed(crossed)}." if crossed else "The line is clear.")


def close_call_step(situation: Situation, error: float) -> Step:
    cause = f"The two positions are good to ±{situation.length(error, 2)} between them"
    if not error:
        cause = "The terrain's place is not known exactly"
    return Step("measurement", f"Close call. {cause}, which could change this verdict.")
