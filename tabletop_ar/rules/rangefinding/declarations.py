"""The difficulty ladder, weather, options and action of rangefinding."""

from fractions import Fraction

from tabletop_ar.rules.contract import Action, Status
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.wording import RANGE_FROM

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

_CHARTS = {"vehicle": (150, 300, 500, 1000, 2000, 4000), "person": (75, 150, 250, 500, 1000, 2000)}

OPTIONS = (
    Field(
        "weather", "choice", "The weather, unless an attempt gives its own.", "clear", choices=tuple(WEATHER)
    ),
    Field("metres_per_inch", "number", "The ground scale.", 10.0, least=0.01, house=True),
    Field(
        "short_range",
        "number",
        "Short range in metres. Bands end at 1, 2, 4 and 8 times it.",
        50.0,
        least=0.01,
        house=True,
    ),
    Field("observation", "integer", "Observation for a unit that gives none.", 8, least=0, house=True),
    RANGE_FROM,
    Field("woods_depth", "length", "This much wood on the line prevents ranging.", 2.0, least=0, house=True),
    Field("smoke_as_weather", "flag", "Smoke on the line counts as weather.", True, house=True),
    Field("worst_weather_only", "flag", "Of weather and smoke, only the worst counts.", True, house=True),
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
                "speed", "integer", "The target's speed level. Left out, 1 if it is moving.", least=0, most=3
            ),
        ),
    ),
)
