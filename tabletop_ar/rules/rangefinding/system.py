"""Rangefinding as an add-on: the attempt, what it proves, and the estimate until then."""

import json
from collections.abc import Sequence
from fractions import Fraction

from tabletop_ar.rules.audience import knows
from tabletop_ar.rules.contract import Arguments, Rules, Situation
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.moving import NUDGE, is_still_at
from tabletop_ar.rules.outcomes import Outcome, Remember, Step, refusal
from tabletop_ar.rules.rangefinding import declarations
from tabletop_ar.rules.rangefinding.task import NoAttempt, Task
from tabletop_ar.rules.wording import in_metres, listed
from tabletop_ar.table.figures import Figure, Line
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.ranges import SLACK, nearest_points, range_between
from tabletop_ar.table.weapons import Weapon

_BONUSES = (
    "Small arms and heavy weapons with a suitable sight gain 1 to hit.",
    "The first indirect-fire roll is one level easier.",
    "The observer knows whether the target is within a weapon's or a device's range.",
)


class Rangefinding(Rules):
    """Gives a side only estimated ranges, until one of its units finds the true one."""

    name = declarations.NAME
    title = "Rangefinding"
    statuses = declarations.STATUSES
    option_fields = declarations.OPTIONS
    unit_fields = declarations.UNIT_KEYS
    terrain_fields = (declarations.SMOKE,)
    actions = declarations.ACTIONS

    def act(self, situation: Situation, action: str, arguments: Arguments, dice: Dice) -> Outcome:
        return self._attempt(situation, arguments, dice)

    def preview(self, situation: Situation, action: str, arguments: Arguments) -> Outcome:
        return self._attempt(situation, arguments, None)

    def scale_for_ranges(self, base_scale: float) -> float:
        return declarations.ground_scale(base_scale, self.options) if self.options["show_metres"] else 0.0

    def estimate(self, situation: Situation, observer: Unit, target: Unit, inches: float) -> float | None:
        board = situation.board
        if not board.enemies(observer.side, target.side) or self._is_ranged(situation, observer, target):
            return None
        scale = declarations.ground_scale(situation.metres_per_inch, self.options)
        if banded := [weapon for weapon in situation.weapons_of(observer) if weapon.has_bands]:
            bands = max(banded, key=lambda weapon: weapon.range).bands_past_short(inches)
        else:
            ends = (1, self.options["medium_band"], self.options["long_band"])
            bands = sum((inches - SLACK) * scale > end * self.options["short_range"] for end in ends)
        places = [round(along / NUDGE) for unit in (observer, target) if unit.pose for along in unit.pose.at]
        key = json.dumps([self.name, observer.id, target.id, places])
        sign = -1 if situation.luck(f"{key} way", 10) <= 5 else 1
        return float(max(inches + sign * bands * situation.luck(f"{key} metres", 10) / scale, 0.0))

    def remarks(self, situation: Situation, unit: Unit) -> Sequence[str]:
        return [
            f"ranged {target.name} at {self._exact(situation, unit, target)}: "
            "+1 to hit with a suitable sight, first indirect roll one level easier"
            for target in _ranged_by(situation, unit)
        ]

    def figures(self, situation: Situation, selected: Unit | None) -> Sequence[Figure]:
        centres = self.options["range_from"] == "centres"
        return [
            Line(
                nearest_points(unit, target, centres),
                "range",
                f"Ranged: {self._exact(situation, unit, target)}",
            )
            for unit in (() if selected else situation.board.standing)
            for target in _ranged_by(situation, unit)
        ]

    def _attempt(self, situation: Situation, arguments: Arguments, dice: Dice | None) -> Outcome:
        try:
            task = Task(situation, self.options, arguments)
        except NoAttempt as no:
            return refusal(no.step.text, no.step.source, Fraction(0))
        observer, target, chance = task.observer, task.target, task.chance
        if not knows(situation, observer.side, target):
            reason = f"{target.name} is hidden from {observer.side}. It must be spotted first."
            return refusal(reason, chance=chance)
        odds = f"{observer.name} needs {task.needed} or less on a d20: a chance of {float(chance):.0%}."
        steps = [*task.steps, Step("rule", odds)]
        if dice is None:
            return Outcome(odds, tuple(steps), chance=chance, details={"needed": task.needed})
        (face,) = dice.roll(1, 20, f"ranging {target.name}")
        steps.append(Step("roll", f"The d20 shows {face}."))
        if face > task.needed:
            guess = self.estimate(situation, observer, target, task.inches)
            belief = "" if guess is None else f", and takes it for {self._length(situation, guess)}"
            text = f"{observer.name} fails to range {target.name}{belief}."
            told, details = {observer.side: text}, {"needed": task.needed}
            steps.append(Step("rule", text))
            return Outcome(
                text,
                tuple(steps),
                success=False,
                chance=chance,
                told=told,
                details=details,
                lengths_granted=True,
            )
        text = f"{observer.name} ranges {target.name}: exactly {self._exact(situation, observer, target)}."
        text += _what_reaches(situation.weapons_of(observer), task.inches)
        steps += [Step("measurement", text), *(Step("rule", bonus) for bonus in _BONUSES)]
        steps.append(Step("house", "The range holds until either unit moves."))
        metres = task.inches * declarations.ground_scale(situation.metres_per_inch, self.options)
        return Outcome(
            text,
            tuple(steps),
            (_remember(situation, observer, target),),
            success=True,
            chance=chance,
            told={observer.side: " ".join((text, *_BONUSES[:2]))},
            details={"needed": task.needed, "range": round(task.inches, 3), "metres": round(metres, 1)},
            lengths_granted=True,
        )

    def _is_ranged(self, situation: Situation, observer: Unit, target: Unit) -> bool:
        if not self.options["share_ranges"]:
            return _holds(situation, observer, target)
        friends = situation.board.friends(observer.side)
        return any(
            _holds(situation, unit, target) for unit in situation.board.standing if unit.side in friends
        )

    def _exact(self, situation: Situation, observer: Unit, target: Unit) -> str:
        inches = range_between(observer, target, self.options["range_from"] == "centres")
        return self._length(situation, inches)

    def _length(self, situation: Situation, inches: float) -> str:
        scale = self.scale_for_ranges(situation.metres_per_inch)
        return situation.granted_length(inches) + (f" ({in_metres(inches, scale)})" if scale else "")


def _what_reaches(weapons: Sequence[Weapon], inches: float) -> str:
    """A sentence to follow a range that has been found; empty for a unit with no weapons."""
    reaching = [
        f"{weapon.name} ({band.name})" if band.name else weapon.name
        for weapon in weapons
        if (band := weapon.band_at(inches))
    ]
    return f" In range: {listed(reaching) or 'none of its weapons'}." if weapons else ""


def _key(observer: Unit) -> str:
    return f"{declarations.NAME}.ranged.{observer.id}"


def _remember(situation: Situation, observer: Unit, target: Unit) -> Remember:
    """With both places. Forgetting it when the target moved would tell of a move made out of sight."""
    places = [list(unit.pose.at) for unit in (observer, target) if unit.pose]
    ranged = {**situation.memory.get(_key(observer), {}), target.id: places}
    return Remember(_key(observer), ranged, (observer.side,))


def _holds(situation: Situation, observer: Unit, target: Unit) -> bool:
    places = situation.memory.get(_key(observer), {}).get(target.id)
    return bool(places) and is_still_at(observer, places[0]) and is_still_at(target, places[1])


def _ranged_by(situation: Situation, observer: Unit) -> list[Unit]:
    targets = (situation.board.by_id.get(key) for key in situation.memory.get(_key(observer), ()))
    return [target for target in targets if target and _holds(situation, observer, target)]
