"""The options, sides' scenario keys and actions of aerial reconnaissance, declared as data."""

from tabletop_ar.rules.contract import ASK_FIRST, Action
from tabletop_ar.rules.fields import Field, Words
from tabletop_ar.table.pieces import TERRAIN_KINDS

NAME = "air-recon"
PLACED = "air-blind-"
"""How the id of a Blind that an aircraft placed begins."""
STAFF_ORDER, SPECIAL_AIR_MISSION = "staff-order", "special-air-mission"
UNNAMED_BATTERY = "The battery"
_LARGEST_BLAST = 100.0


def _pool(name: str, help: str, default: int, house: bool = True) -> Field:
    return Field(name, "integer", help, default, least=0, most=30, house=house)


def _target(name: str, help: str, default: int) -> Field:
    return Field(name, "integer", help, default, least=2, most=6, house=True)


OPTIONS = (
    _pool("blind_dice", "Dice that a Blind rolls against being spotted.", 0),
    _target("blind_target", "What a Blind's dice need.", 4),
    Field(
        "arrives_at_once",
        "flag",
        "An aircraft assigned in the phase of arrival does not wait a turn.",
        True,
        house=True,
    ),
    Field("blinds_stay", "flag", "Blinds placed by an aircraft stay after it leaves.", True, house=True),
    Words(
        "hidden_by",
        "text",
        "A hidden unit whose centre is in this terrain gets no Blind.",
        "woods, building",
        allowed=TERRAIN_KINDS,
        house=True,
    ),
    Field(
        "own_move_limits",
        "flag",
        "A Blind that is spotted moving goes no further than its own move, whatever the D6.",
        True,
        house=True,
    ),
    _pool("special_air_missions", "Special Air Mission dice that each side begins with.", 0),
    _pool("free_attempts", "Spotting attempts that cost nothing on arrival.", 1),
    Field(
        "adjust_bonus", "length", "Added to the d6 when an aircraft adjusts fire.", 3.0, least=0, house=True
    ),
    Field(
        "adjust_without_aircraft",
        "flag",
        "With no aircraft overhead, a Staff Order adjusts fire by the ordinary d6.",
        True,
        house=True,
        formerly=False,
    ),
    Field(
        "response_binds",
        "flag",
        "A battery has one response roll a turn, and if that fails it cannot be adjusted or fired.",
        True,
        house=True,
        formerly=False,
    ),
    Field(
        "blast_radius",
        "length",
        "The radius of the template laid where fire for effect falls. 0 lays none.",
        2.0,
        least=0,
        most=_LARGEST_BLAST,
        house=True,
        formerly=0.0,
    ),
    _pool("response_dice", "A battle group's Artillery Response Dice, before the aircraft's.", 4),
    _target("response_target", "What Artillery Response Dice need.", 4),
    _pool("opposing_dice", "Dice rolled against Artillery Response.", 3),
    _target("opposing_target", "What those dice need.", 4),
    ASK_FIRST,
)

STAFF_ORDERS = Field("staff_orders", "integer", "The Staff Orders that it begins with.", 0, least=0, most=1e9)
BATTERIES = Words(
    "batteries", "text", "Its batteries' names, with commas between. Left empty, any name will do.", ""
)

_SIDE = Field("side", "side", "Left out, the side that has the battery, or whose aircraft is overhead.")
_BLIND = Field("blind", "unit", "An enemy Blind.", required=True)
_COUNT = Field("count", "integer", "How many it now has.", required=True, least=0, most=999)
_ON_TABLE = Field("on_table", "flag", "It is a mortar or close support unit on the table.", False)

ACTIONS = (
    Action(
        "air-assign",
        "Assign recon aircraft",
        "Send an aircraft on reconnaissance for one turn.",
        (
            Field("side", "side", "The side that sends it.", required=True),
            Field(
                "using",
                "choice",
                "What pays for it.",
                STAFF_ORDER,
                choices=(STAFF_ORDER, SPECIAL_AIR_MISSION),
            ),
        ),
    ),
    Action(
        "air-spot",
        "Spot from the air",
        "The aircraft tries to spot a Blind.",
        (
            _BLIND,
            Field("moving", "flag", "The Blind is moving. Left out, it is if it has just moved."),
            _SIDE,
        ),
    ),
    Action(
        "air-pass",
        "Let a Blind go",
        "Decline the free attempt at a Blind that has moved.",
        (_BLIND,),
        referee_only=True,
    ),
    Action(
        "air-observe",
        "Call artillery from the air",
        "Roll for Artillery Response with the aircraft as Forward Observer.",
        (
            Field("battery", "text", "The off-table battery's name.", UNNAMED_BATTERY),
            Field("pool", "integer", "Artillery Response Dice, before the aircraft's.", least=0, most=30),
            _ON_TABLE,
            _SIDE,
        ),
    ),
    Action(
        "air-adjust",
        "Adjust fire",
        "Spend a Staff Order to shift one battery's aim. An aircraft overhead shifts it further.",
        (
            Field("battery", "text", "The off-table battery's name.", required=True),
            Field("aim", "point", "Where it is aimed now.", required=True),
            _ON_TABLE,
            _SIDE,
        ),
    ),
    Action(
        "fire-for-effect",
        "Fire for effect",
        "A battery fires. Its side can adjust no more fire this turn.",
        (
            Field("battery", "text", "The battery's name.", required=True),
            Field("at", "point", "Where the fire falls. Left out, where it is aimed."),
            _SIDE,
            Field("radius", "length", "Of its template. Left out, the usual.", least=0, most=_LARGEST_BLAST),
        ),
    ),
    Action(
        "staff-orders",
        "Set Staff Orders",
        "Change how many Staff Orders a side has.",
        (
            Field("side", "side", required=True),
            _COUNT,
        ),
        referee_only=True,
    ),
    Action(
        "special-air-missions",
        "Set Special Air Missions",
        "Change how many Special Air Mission dice a side has.",
        (Field("side", "side", required=True), _COUNT),
        referee_only=True,
    ),
)
