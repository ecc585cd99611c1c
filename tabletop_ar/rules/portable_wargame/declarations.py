"""The types, phases, options and actions of The Portable Wargame."""

from tabletop_ar.rules.contract import ASK_FIRST, Action
from tabletop_ar.rules.fields import Field, Words

NAME = "portable-wargame"

ARTILLERY_PHASE, INITIATIVE_PHASE = "Artillery", "Initiative"
ACTIVATION_PHASES = ("First Activation", "Second Activation")
COMBAT_PHASES = ("First Close Combat", "Second Close Combat")
PHASES = (
    ARTILLERY_PHASE,
    INITIATIVE_PHASE,
    ACTIVATION_PHASES[0],
    COMBAT_PHASES[0],
    ACTIVATION_PHASES[1],
    COMBAT_PHASES[1],
)

ARTILLERY = "artillery"
HIGH_ANGLE = (ARTILLERY, "mortar", "infantry-gun")
"""The types that may fire into woods and towns, and at what they cannot see."""

_MOVE_AND_RANGE = {
    "infantry": (1, 3),
    "machine-gun": (1, 4),
    "mortar": (1, 4),
    "infantry-gun": (1, 4),
    "anti-tank-gun": (1, 4),
    ARTILLERY: (1, 8),
    "tank": (1, 4),
    "armoured-car": (2, 3),
    "cavalry": (2, 2),
    "command": (2, 2),
}
UNIT_TYPES = tuple(_MOVE_AND_RANGE)
TERRAIN_ORDER = ("ford", "river", "building", "woods", "trench", "wall")
RESULTS = ("attacker-wins", "defender-wins", "draw", "both-destroyed")


def option_for(unit_type: str, measure: str) -> str:
    """The name of the option that gives a type's "move" or "range"."""
    return f"{unit_type.replace('-', '_')}_{measure}"


def _flag(name: str, default: bool, help: str) -> Field:
    return Field(name, "flag", help, default, house=True)


def _count(name: str, default: int, help: str, least: int = 0, most: int = 100) -> Field:
    return Field(name, "integer", help, default, least=least, most=most, house=True)


OPTIONS = (
    Field(
        "terrain_reach",
        "number",
        "Terrain fills a square once it reaches this share of a side into it.",
        0.1,
        least=0,
        most=0.49,
        house=True,
    ),
    Words(
        "terrain_order",
        "text",
        "Of the terrain that reaches a square, the first in this list fills it.",
        ", ".join(TERRAIN_ORDER),
        allowed=TERRAIN_ORDER,
        needed=TERRAIN_ORDER,
        house=True,
    ),
    Field("contour_height", "length", "The height of one contour.", 1.0, least=0.05, house=True),
    _flag("walls_block", True, "A wall fills its square as an obstacle, and is cover for a unit there."),
    _flag("smoke_blocks", True, "Smoke fills its square as an obstacle, and is cover for a unit there."),
    _flag("units_block", False, "A square with an enemy in it cannot be moved through."),
    _flag("high_ground_blocks", True, "Ground higher than both firer and target blocks sight."),
    _flag("corners_block", False, "Two obstacles beside their shared corner hide diagonal neighbours."),
    _flag("fire_unseen", True, "Artillery, mortars and infantry guns may fire at a square wholly hidden."),
    _flag("all_fire_into_woods", False, "Every type may fire into woods and towns, which count as cover."),
    _flag("fire_from_edge_only", True, "A unit fires out of woods or a town only from an edge square."),
    _count("seen_in_woods", 1, "A hidden unit in woods or a town is seen from this many squares."),
    _count("cliff", 2, "A step of this many contours cannot be crossed.", least=1),
    _count("contour_cost", 1, "Squares of movement lost for each change of contour."),
    _count("ford_wait", 1, "Turns that a unit waits after entering a ford."),
    _flag("fire_from_fords", False, "A unit in a ford may shoot."),
    _flag("one_unit_a_square", True, "A move may not end in a square that another unit holds."),
    Field(
        "initiative_tie",
        "choice",
        "What settles a tie for the initiative.",
        "roll-again",
        choices=("roll-again", "first-listed"),
        house=True,
    ),
    _count("activation_dice", 4, "Activation Dice for each side.", most=30),
    _flag("keep_spare_activations", False, "Activations that a side does not use carry to its next turn."),
    _flag("moving_activates", True, "Moving or firing a unit spends an activation without more ado."),
    _flag("check_moves", True, "Flag illegal moves."),
    _count("uphill_penalty", 1, "Taken from a unit that attacks uphill in close combat."),
    _count("hill_defence_penalty", 0, "Taken from a unit that is attacked from below in close combat."),
    _count("river_penalty", 1, "Taken from a unit that fights a close combat in a river."),
    _flag("draw_withdraws", True, "After a drawn close combat the attacker withdraws a square."),
    Field(
        "withdrawal_waits",
        "flag",
        "A withdrawal is owed until it is made, even in a later turn, and is made only once.",
        True,
        house=True,
        formerly=False,
    ),
    ASK_FIRST,
    *(
        _count(option_for(kind, measure), squares, f"The {measure} in squares of the type {kind}.")
        for kind, values in _MOVE_AND_RANGE.items()
        for measure, squares in zip(("move", "range"), values, strict=True)
    ),
    _count("blind_move", 2, "The move in squares of a Blind, whatever it holds."),
)

UNIT_KEYS = (
    Field("weapon_range", "integer", "In squares. Heavy artillery has 12, medium 10 and field 8.", least=0),
)

ACTIONS = (
    Action(
        "fire",
        "Fire",
        "Record a unit's fire, and what the players' dice made of it.",
        (
            Field("unit", "unit", "The unit that fires.", required=True),
            Field("target", "unit", "The enemy that it fires at.", required=True),
            Field("destroyed", "flag", "The fire destroys the target.", False),
        ),
    ),
    Action(
        "activate",
        "Activate",
        "Choose units to activate before they move or fire.",
        (Field("units", "units", "The units to activate.", required=True),),
    ),
    Action(
        "close-combat",
        "Close combat",
        "Record the result of a close combat.",
        (
            Field("attacker", "unit", "The acting side's unit.", required=True),
            Field("defender", "unit", "The enemy next to it.", required=True, enemy=True),
            Field("result", "choice", "How the players' dice fell.", required=True, choices=RESULTS),
        ),
        referee_only=True,
    ),
    Action(
        "allow-move",
        "Allow move",
        "Let a flagged move stand.",
        (Field("unit", "unit", "The unit that moved. Leave it out to allow every flagged move."),),
        referee_only=True,
    ),
    Action(
        "hold-ground",
        "Hold ground",
        "Let a unit that drew its close combat stay where it is.",
        (Field("unit", "unit", "The unit that should withdraw.", required=True),),
        referee_only=True,
    ),
    Action(
        "set-up",
        "Set up freely",
        "Stop checking moves until the next phase, while units are laid out.",
        referee_only=True,
    ),
    Action(
        "set-activations",
        "Set activations",
        "Enter the total of real Activation Dice, or correct the count.",
        (
            Field("count", "integer", "Activations for this turn.", required=True, least=0, most=999),
            Field("side", "side", "By default, the side that is acting."),
        ),
        referee_only=True,
    ),
)
