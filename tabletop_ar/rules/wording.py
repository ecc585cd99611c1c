"""Sentences that the explanations of several systems share."""

from collections.abc import Iterable, Sequence

from tabletop_ar.rules.contract import BaseSystem, Situation
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Step
from tabletop_ar.table.sight import Crossing, SightLine, SightLines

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
    for places in (1, 2):
        shown = situation.length(inches, places)
        if all(abs(inches - limit) < 5e-4 or shown != situation.length(limit, places) for limit in limits):
            return shown
    return situation.length(inches, 3)


def range_step(system: BaseSystem, situation: Situation, lines: SightLines, *limits: float) -> Step:
    centres = system.options["range_from"] == "centres"
    inches = float(lines.range(centres)[0])
    in_game = system.game_range(inches)
    shown = length_against(situation, inches, *limits) + (f" ({in_game})" if in_game else "")
    return Step("measurement", f"The range is {shown}, {'centre to centre' if centres else 'edge to edge'}.")


def crossing_step(situation: Situation, line: SightLine, *limits: float) -> Step:
    crossed = [
        f"{length_against(situation, crossing.depth, 0.0, *limits)} of {names([crossing])}"
        for crossing in line.crossings
    ]
    return Step("measurement", f"The line crosses {listed(crossed)}." if crossed else "The line is clear.")


def close_call_step(situation: Situation, lines: SightLines) -> Step:
    error = float(lines.error[0])
    cause = f"The two positions are good to ±{situation.length(error, 2)} between them"
    if not error:
        cause = "The terrain's place is not known exactly"
    return Step("measurement", f"Close call. {cause}, which could change this verdict.")
