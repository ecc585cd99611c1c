"""Song of Drums and Shakos as a rule system: its sticks, its options and its one action."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tabletop_ar.rules.audience import audience, heard
from tabletop_ar.rules.contract import Action, Arguments, Situation
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.drums_and_shakos.shooting import Shooting, place_in_words
from tabletop_ar.rules.drums_and_shakos.woods import NEARBY, NO_WOOD, OUTSIDE, PLACES, Woods
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.measured import MeasuredSystem
from tabletop_ar.rules.moving import is_still_at
from tabletop_ar.rules.outcomes import Explanation, Outcome, Remember, Step, Verdicts, refusal
from tabletop_ar.rules.wording import RANGE_FROM
from tabletop_ar.table.figures import Caption, Figure, Ring, Tone
from tabletop_ar.table.lengths import MM
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Indices, Pose
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.sight import SightLines
from tabletop_ar.table.stands import Stands

STICKS = ("Short", "Medium", "Long")
MILLIMETRES = {"28mm": (75, 120, 180), "15mm": (50, 80, 120)}
_AS_MEASURED = "as-measured"
_CAPTIONS: tuple[tuple[str, Tone], ...] = (
    ("outside", "guide"),
    ("partly in", "guide"),
    ("edge", "allowed"),
    ("deep", "guide"),
)


class SongOfDrumsAndShakos(MeasuredSystem):
    """Rules on shooting in and around woods. The referee may rule on a figure's place in one."""

    name = "song-of-drums-and-shakos"
    title = "Song of Drums and Shakos"
    verb = "may shoot"
    unit_types = ("figure",)
    option_fields = (
        Field("scale", "choice", "The figures' size, which sets the sticks", "28mm", choices=(*MILLIMETRES,)),
        *(
            Field(
                stick.lower(),
                "length",
                f"Your own {stick} stick; 0 follows the scale",
                0.0,
                least=0,
                most=100,
            )
            for stick in STICKS
        ),
        RANGE_FROM,
        Field(
            "touching",
            "length",
            "A rim this near a wood's edge touches it",
            3 * MM,
            least=0,
            most=1,
            house=True,
        ),
        Field(
            "fire_across_own_wood",
            "flag",
            "A figure at the edge may fire back across its wood",
            False,
            house=True,
        ),
        Field(
            "edges_need_clear_ground",
            "flag",
            "Beyond 1 Short, two at the edge of one wood need clear ground between them",
            True,
            house=True,
        ),
        Field("woods_block", "flag", "A wood between two figures blocks the shot", True, house=True),
        Field("building_blocks", "flag", "So does a building that neither stands in", True, house=True),
        Field("hill_blocks", "flag", "So does a hill", True, house=True),
        Field("smoke_blocks", "flag", "So does smoke", False, house=True),
    )
    actions = (
        Action(
            "place-in-wood",
            "Place in wood",
            "Rule how a figure lies against a wood, until it moves",
            (
                Field("unit", "unit", "The figure", required=True),
                Field("place", "choice", "How its base lies", required=True, choices=(*PLACES, _AS_MEASURED)),
            ),
            referee_only=True,
        ),
    )

    def __init__(self, options: Mapping[str, Any] | None = None) -> None:
        super().__init__(options)
        usual = zip(STICKS, MILLIMETRES[self.options["scale"]], strict=True)
        self.sticks: dict[str, float] = {
            stick: max(self.options[stick.lower()] or length * MM, SLACK) for stick, length in usual
        }

    def judge(self, situation: Situation, observers: Indices, targets: Indices) -> Verdicts:
        return self._shooting(situation, situation.board.standing, observers, targets).verdicts

    def explain_among(
        self, situation: Situation, units: Sequence[Unit], observers: Indices, targets: Indices
    ) -> list[Explanation]:
        return list(self._shooting(situation, units, observers, targets).explanations(self, situation))

    def game_range(self, inches: float) -> str:
        return "within " + ", ".join(f"{count} {stick}" for stick, count in self._sticks_to_reach(inches))

    def brief_range(self, inches: float, details: Mapping[str, Any]) -> str:
        needed = self._sticks_to_reach(inches)
        (stick, count), (_, long) = needed[0], needed[-1]
        return f"{count} {stick}" if count == long else f"{count} Med, {long} Long"

    def shot_modifier(self, details: Mapping[str, Any]) -> int | None:
        return details.get("modifier")

    def act(self, situation: Situation, action: str, arguments: Arguments, dice: Dice) -> Outcome:
        unit: Unit = arguments["unit"]
        if unit.pose is None:
            return refusal(f"{unit.name} is not on the table. Place it first.", "measurement")
        woods = self._woods(situation, (unit,))
        if woods.body[0] == NO_WOOD:
            return refusal(
                f"{unit.name} is more than {situation.length(NEARBY)} from any wood.", "measurement"
            )
        call = None
        text = f"{unit.name}'s place in the wood is measured again."
        if arguments["place"] != _AS_MEASURED:
            call = {"place": arguments["place"], "at": list(unit.pose.at)}
            words = place_in_words(woods, 0, PLACES.index(arguments["place"]))
            text = f"The referee rules that {unit.name} is {words}."
        change = Remember(self._key(unit), call, audience(situation, unit))
        return Outcome(text, (Step("referee", text),), (change,), told=heard(situation, text, unit))

    def on_move(self, situation: Situation, unit: Unit, before: Pose | None) -> Outcome:
        call = situation.memory.get(self._key(unit))
        lapsed = call and not is_still_at(unit, call["at"])
        return Outcome(changes=(Remember(self._key(unit), None),) if lapsed else ())

    def figures(self, situation: Situation, selected: Unit | None) -> list[Figure]:
        if selected is None:
            units = situation.board.standing
            woods = self._woods(situation, units)
            return [
                Caption((unit.pose.x, unit.pose.y + unit.base.depth / 2 + NEARBY / 2), *_CAPTIONS[place])
                for index, (unit, place) in enumerate(zip(units, woods.places().tolist(), strict=True))
                if unit.pose and (place != OUTSIDE or index in woods.called)
            ]
        if selected.pose is None:
            return []
        rings = [Ring(selected.pose.at, length, "range", stick) for stick, length in self.sticks.items()]
        edges = self.options["range_from"] == "edges"
        return [ring.from_edge_of(selected) if edges else ring for ring in rings]

    def remarks(self, situation: Situation, unit: Unit) -> list[str]:
        if unit.pose is None:
            return []
        woods = self._woods(situation, (unit,))
        place = int(woods.places()[0])
        if woods.called:
            return [f"{place_in_words(woods, 0, place)}, by the referee's ruling"]
        return [place_in_words(woods, 0, place)] if place != OUTSIDE else []

    def _sticks_to_reach(self, inches: float) -> list[tuple[str, int]]:
        """The shortest stick that reaches; beyond them all, how many Medium and how many Long."""
        needed = [
            (stick, max(math.ceil((inches - SLACK) / length), 1)) for stick, length in self.sticks.items()
        ]
        return [(stick, count) for stick, count in needed if count == 1][:1] or needed[1:]

    def _key(self, unit: Unit) -> str:
        return f"{self.name}.place.{unit.id}"

    def _woods(self, situation: Situation, units: Sequence[Unit]) -> Woods:
        called = {
            index: PLACES.index(call["place"])
            for index, unit in enumerate(units if situation.memory else ())
            if (call := situation.memory.get(self._key(unit))) and is_still_at(unit, call["at"])
        }
        reach = np.array([unit.base.width + unit.base.depth for unit in units]) / 2 + NEARBY
        return Woods(Stands(units, situation.board.terrain, reach), self.options["touching"], called)

    def _shooting(
        self, situation: Situation, units: Sequence[Unit], observers: Indices, targets: Indices
    ) -> Shooting:
        woods = self._woods(situation, units)
        return Shooting(
            self.options, self.sticks["Short"], woods, SightLines(woods.stands, observers, targets)
        )
