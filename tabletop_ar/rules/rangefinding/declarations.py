"""The difficulty ladder, weather, options and action of rangefinding."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from tabletop_ar.rules.contract import Action, Status, TerrainField
from tabletop_ar.rules.fields import Field, Words
from tabletop_ar.rules.wording import RANGE_FROM
from tabletop_ar.table.pieces import TERRAIN_KINDS

NAME = "rangefinding"

LADDER = {
    "easy": Fraction(2),
    "routine": Fraction(3, 2),
    "average": Fraction(1),
    "difficult": Fraction(1, 2),
    "formidable": Fraction(1, 4),
    "impossible": Fraction(1, 10),
}
"""What each level multiplies attribute plus skill by."""
LEVELS = tuple(LADDER)

LASER_BLOCKERS = ("white-phosphorus", "dual-spectrum", "shtora")
WEATHER = {
    "clear": 0,
    "light-rain": 0,
    "light-fog": 1,
    "light-snow": 1,
    "light-smoke": 1,
    "heavy-rain": 1,
    "heavy-fog": 2,
    "heavy-snow": 2,
    "heavy-smoke": 2,
    **dict.fromkeys(LASER_BLOCKERS, 2),
}
"""Levels harder, for every device but the laser."""

DEVICES = ("laser", "stadia", "improvised", "eyeball")
OBSERVATION, FORWARD_OBSERVER = "observation", "forward-observer"
SIZES = ("vehicle", "person")
ABSORBING = "laser-absorbing"

_USUAL_SCALE = 10.0
"""Metres to the inch, which puts the whole of a skirmish table within sight."""
_CHARTS = {"vehicle": (150, 300, 500, 1000, 2000, 4000), "person": (75, 150, 250, 500, 1000, 2000)}

OPTIONS = (
    Field(
        "weather", "choice", "The weather, unless an attempt gives its own.", "clear", choices=tuple(WEATHER)
    ),
    Field(
        "metres_per_inch",
        "number",
        f"The ground scale; 0 follows the base system's, or is {_USUAL_SCALE:g} if that has none.",
        0.0,
        least=0,
        house=True,
    ),
    Field("show_metres", "flag", "Give ranges in metres as well.", True, formerly=False),
    Field(
        "moved_is_moving",
        "flag",
        "A target that has moved this turn is moving, under any base system.",
        True,
        house=True,
        formerly=False,
    ),
    Field("short_range", "number", "Short range in metres.", 50.0, least=0.01, house=True),
    Field("medium_band", "number", "Medium range ends at this many short ranges.", 2.0, least=1, house=True),
    Field(
        "long_band", "number", "Long range ends at this many; beyond is extreme.", 4.0, least=1, house=True
    ),
    Field("observation", "integer", "Observation for a unit that gives none.", 8, least=0, house=True),
    RANGE_FROM,
    Words(
        "blocked_by",
        "text",
        "Terrain that prevents ranging. A building that either unit stands in does not.",
        "hill, building",
        allowed=TERRAIN_KINDS,
        house=True,
    ),
    Field("woods_depth", "length", "This much wood on the line prevents ranging.", 2.0, least=0, house=True),
    Field("smoke_as_weather", "flag", "Smoke on the line counts as weather.", True, house=True),
    Field("worst_weather_only", "flag", "Of weather and smoke, only the worst counts.", True, house=True),
    Field(
        "penalties_add_up",
        "flag",
        "Wrong stadia, weather and speed add up, or only the worst counts.",
        True,
        house=True,
    ),
    Field(
        "try_past_impossible",
        "flag",
        "A task past Impossible may be tried, as Impossible.",
        False,
        house=True,
    ),
    Field("round_down", "flag", "Round the roll needed down, not to the nearest.", True, house=True),
    Field("certain_extremes", "flag", "A 1 always succeeds and a 20 always fails.", True, house=True),
    Field(
        "share_ranges",
        "flag",
        "One unit's success gives its whole side exact ranges to that target.",
        False,
        house=True,
    ),
    Field(
        "vehicle_types",
        "text",
        "The unit types that are the size of a vehicle.",
        "vehicle gun tank armoured-car artillery anti-tank-gun infantry-gun truck",
        house=True,
    ),
    Field(
        "identify_levels",
        "integer",
        "Levels by which identifying is harder than detecting.",
        1,
        least=0,
        most=5,
        house=True,
    ),
    *(
        Field(
            f"{size}_{level}",
            "number",
            f"Detecting a {size} is {level.title()} up to this many metres.",
            metres,
            least=0,
            house=True,
        )
        for size, limits in _CHARTS.items()
        for level, metres in zip(LEVELS, limits, strict=True)
    ),
)

UNIT_KEYS = (
    Field("observation", "integer", "Attribute plus Observation skill.", least=0, most=100),
    Field("forward_observer", "integer", "Attribute plus Forward Observer skill.", least=0, most=100),
    Field("laser_reach", "length", "How far its laser reaches on the table. Unlimited if left out.", least=0),
    Field("stadia", "choice", "What its stadia is made for. Left out, it suits the target.", choices=SIZES),
    Field("target_size", "choice", "Its size as a target. Left out, its type decides.", choices=SIZES),
)

SMOKE = TerrainField(
    "smoke",
    "choice",
    "The kind of smoke.",
    "heavy",
    choices=("light", "heavy", *LASER_BLOCKERS),
    kinds=("smoke",),
)

STATUSES = (Status(ABSORBING, "Its paint adds 1 to a laser rangefinder's roll.", secret=True),)

ACTIONS = (
    Action(
        "range-find",
        "Find the range",
        "Try to measure the exact range to a target.",
        (
            Field("observer", "unit", "The unit that measures.", required=True),
            Field("target", "unit", "What it measures to.", required=True),
            Field("device", "choice", "How it measures.", required=True, choices=DEVICES),
            Field(
                "level",
                "choice",
                "The level on your own chart. Left out, the range gives it.",
                choices=LEVELS,
            ),
            Field("skill", "choice", "Observation unless given.", choices=(OBSERVATION, FORWARD_OBSERVER)),
            Field("weather", "choice", "Left out, the game's weather.", choices=tuple(WEATHER)),
            Field(
                "speed", "integer", "The target's speed level. Left out, 1 if it has moved.", least=0, most=3
            ),
        ),
    ),
)


def ground_scale(base_scale: float, options: Mapping[str, Any]) -> float:
    """Metres to the inch: the option's, or else the base system's, or else the usual."""
    return float(options["metres_per_inch"] or base_scale or _USUAL_SCALE)
