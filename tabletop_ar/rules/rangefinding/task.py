"""How hard one attempt at ranging is, or why it cannot be made."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from tabletop_ar.rules.contract import Arguments, Situation
from tabletop_ar.rules.fields import plain_word, words_in
from tabletop_ar.rules.moving import has_moved
from tabletop_ar.rules.outcomes import Source, Step
from tabletop_ar.rules.plurals import counted
from tabletop_ar.rules.rangefinding.declarations import (
    ABSORBING,
    FORWARD_OBSERVER,
    LADDER,
    LASER_BLOCKERS,
    LEVELS,
    OBSERVATION,
    SMOKE,
    WEATHER,
    ground_scale,
)
from tabletop_ar.rules.wording import names
from tabletop_ar.table.pieces import Terrain, Unit
from tabletop_ar.table.ranges import SLACK, range_between
from tabletop_ar.table.sight import sight_line

_MOVING = "moving"


class NoAttempt(Exception):
    """The rules allow no attempt. `step` says why."""

    def __init__(self, source: Source, reason: str) -> None:
        super().__init__(reason)
        self.step = Step(source, reason)


class Task:
    """One attempt at a range: the roll that it needs, and why. Raises `NoAttempt` if there can be none."""

    def __init__(self, situation: Situation, options: Mapping[str, Any], arguments: Arguments) -> None:
        self._situation, self._options, self._arguments = situation, options, arguments
        self.observer: Unit = arguments["observer"]
        self.target: Unit = arguments["target"]
        self.device: str = arguments["device"]
        self.steps: list[Step] = []
        self._check_units()
        self.inches = range_between(self.observer, self.target, options["range_from"] == "centres")
        self._skill, asset = self._choose_skill()
        weather = {arguments["weather"] or options["weather"]: "the weather"}
        conditions = weather | self._look_along_the_line()
        level = self._laser_level(conditions) if self.device == "laser" else self._optical_level(conditions)
        if level >= len(LEVELS):
            if not options["try_past_impossible"]:
                raise NoAttempt("house", "The task is past Impossible. Get closer, or try another device.")
            self._say("house", "A task past Impossible is tried as Impossible.")
            level = len(LEVELS) - 1
        self.needed = self._roll_needed(LEVELS[level], asset)
        """The highest face of the d20 that succeeds."""

    @property
    def chance(self) -> Fraction:
        return Fraction(self.needed, 20)

    def _say(self, source: Source, text: str) -> None:
        self.steps.append(Step(source, text))

    def _check_units(self) -> None:
        observer, target = self.observer, self.target
        if observer.id == target.id:
            raise NoAttempt("rule", f"{observer.name} cannot range itself. Choose another target.")
        if observer.is_blind:
            raise NoAttempt(
                "rule", f"{observer.name} is a Blind. Choose one of its units, or deploy it first."
            )
        for unit in (observer, target):
            if not self._situation.board.on_table(unit):
                raise NoAttempt("rule", f"{unit.name} is not on the table. Place it first.")

    def _choose_skill(self) -> tuple[str, int]:
        keys, may_substitute = self.observer.keys, self.device in ("improvised", "eyeball")
        only_forward = keys.get("observation") is None and keys.get("forward_observer") is not None
        skill = self._arguments["skill"] or (
            FORWARD_OBSERVER if only_forward and may_substitute else OBSERVATION
        )
        if skill == OBSERVATION:
            if (asset := keys.get("observation")) is None:
                asset = self._options["observation"]
                self._say("house", f"{self.observer.name} gives no Observation, so it has {asset}.")
            return skill, asset
        if not may_substitute:
            raise NoAttempt(
                "rule", f"A {self.device} rangefinder is a task of Observation. Choose that skill."
            )
        if keys.get("forward_observer") is None:
            raise NoAttempt(
                "rule",
                f"{self.observer.name} has no Forward Observer skill. Give it one, or use Observation.",
            )
        return skill, keys["forward_observer"]

    def _look_along_the_line(self) -> dict[str, str]:
        """The smoke on the line, as kinds of weather with the piece that causes each."""
        line = sight_line(self._situation.board.terrain, self.observer, self.target)
        solid = tuple(
            crossing
            for kind in words_in(self._options["blocked_by"])
            for crossing in line.blocking(kind, unless_holding="either" if kind == "building" else "nobody")
        )
        if not solid and line.depth("woods") >= max(self._options["woods_depth"] - SLACK, SLACK):
            solid = line.through("woods")
        if solid:
            raise NoAttempt(
                "house", f"The line is cut by {names(solid)}. Move to where the target can be seen."
            )
        return {
            _as_weather(piece): piece.name
            for crossing in line.through("smoke")
            for piece in crossing.pieces
            if self._options["smoke_as_weather"] or self.device == "laser"
        }

    def _laser_level(self, conditions: Mapping[str, str]) -> int:
        for kind in LASER_BLOCKERS:
            if kind in conditions:
                cause = f"{kind} smoke ({conditions[kind]})"
                raise NoAttempt("rule", f"The laser is blocked by {cause}. Try another device.")
        reach = self.observer.keys.get("laser_reach")
        if reach is not None and self.inches > reach + SLACK:
            raise NoAttempt(
                "rule", f"The laser reaches only {self._situation.granted_length(reach)}. Get closer."
            )
        self._say("rule", "A laser is an Easy task at any range that it reaches.")
        for kind in ("heavy-rain", "heavy-snow"):
            if kind in conditions:
                self._say("rule", f"{_in_words(kind)} makes it Routine.")
                return LEVELS.index("routine")
        if set(conditions) != {"clear"} or self._speed:
            self._say("house", "Fog, plain smoke and movement do not affect a laser.")
        return LEVELS.index("easy")

    def _optical_level(self, conditions: Mapping[str, str]) -> int:
        speed, made_for = self._speed, self.observer.keys.get("stadia")
        if speed and self.device == "improvised":
            moved = f"{self.target.name} has moved this turn. " * self._moved_unmarked
            raise NoAttempt(
                "rule", f"{moved}An improvised device cannot range a moving target. Try another device."
            )
        if self._moved_unmarked:
            self._say("house", f"{self.target.name} has moved this turn, so it counts as moving.")
        level = self._chart_level()
        harder: list[tuple[Source, str, int]] = []
        if self.device == "eyeball":
            level += (unaided := 2 if self._skill == OBSERVATION else 1)
            self._say(
                "rule", f"The eyeball with {_in_words(self._skill)}: {counted(unaided, 'level')} harder."
            )
        if self.device == "stadia" and made_for not in (None, self._size):
            harder.append(("rule", f"A stadia made for a {made_for}, used on a {self._size}", 1))
        worst_first = sorted((kind for kind in conditions if WEATHER[kind]), key=lambda kind: -WEATHER[kind])
        for kind in worst_first[: 1 if self._options["worst_weather_only"] else None]:
            on_table = conditions[kind] != "the weather"
            cause = f"{_in_words(kind)} on the line ({conditions[kind]})" if on_table else _in_words(kind)
            harder.append(("house" if on_table else "rule", cause, WEATHER[kind]))
        if speed:
            harder.append(("rule", f"A target moving at speed {speed}", speed))
        for source, cause, levels in harder:
            self._say(source, f"{cause}: {counted(levels, 'level')} harder.")
        if len(worst_first) > 1 and self._options["worst_weather_only"]:
            self._say("house", "Of weather and smoke, only the worst counts.")
        penalties, add_up = [levels for _, _, levels in harder], self._options["penalties_add_up"]
        if len(penalties) > 1:
            self._say("house", "The penalties add up." if add_up else "Only the worst penalty counts.")
        return level + (sum(penalties) if add_up else max(penalties, default=0))

    def _chart_level(self) -> int:
        if given := self._arguments["level"]:
            self._say("referee", f"The chart gives {given.title()}.")
            return LEVELS.index(given)
        chart = "vehicle" if self.device == "stadia" else self._size
        metres = (self.inches - SLACK) * ground_scale(self._situation.metres_per_inch, self._options)
        within = (index for index, level in enumerate(LEVELS) if metres <= self._options[f"{chart}_{level}"])
        if (level := next(within, None)) is None:
            raise NoAttempt("house", f"The target is beyond the {chart} chart. Get closer, or give a level.")
        if self.device == "stadia":
            self._say("rule", "A stadia uses the chart for detecting vehicles, whatever the target.")
        self._say("house", f"On our chart, detecting a {chart} at this range is {LEVELS[level].title()}.")
        if self.device == "improvised":
            extra: int = self._options["identify_levels"]
            self._say(
                "house", f"An improvised device is as hard as identifying: {counted(extra, 'level')} harder."
            )
            return level + extra
        return level

    def _roll_needed(self, level: str, asset: int) -> int:
        exact = asset * LADDER[level]
        needed = math.floor(exact if self._options["round_down"] else exact + Fraction(1, 2))
        sum_shown = f"{_in_words(self._skill)} {asset} × {float(LADDER[level]):g}"
        self._say("rule", f"The task is {level.title()}: {sum_shown} is {float(exact):g}.")
        if exact != needed:
            self._say("house", f"That is rounded to {needed}.")
        if self.device == "laser" and ABSORBING in self.target.status:
            self._say("rule", "Laser-absorbing paint adds 1 to the die.")
            needed -= 1
        if self._options["certain_extremes"] and not 1 <= needed <= 19:
            self._say("house", "A 1 always succeeds and a 20 always fails.")
            return min(max(needed, 1), 19)
        return min(max(needed, 0), 20)

    @property
    def _speed(self) -> int:
        given: int | None = self._arguments["speed"]
        return int(_MOVING in self.target.status or self._moved_unmarked) if given is None else given

    @property
    def _moved_unmarked(self) -> bool:
        """The target has moved this turn, and neither a status nor the referee has said if it is moving."""
        situation, target = self._situation, self.target
        said = _MOVING in target.status | situation.called.get(target.id, frozenset())
        unsaid = not said and self._arguments["speed"] is None
        return bool(self._options["moved_is_moving"]) and unsaid and has_moved(situation, target)

    @property
    def _size(self) -> str:
        vehicles = {plain_word(kind) for kind in re.split(r"[\s,;]+", self._options["vehicle_types"])}
        by_type = "vehicle" if plain_word(self.target.type) in vehicles else "person"
        return str(self.target.keys.get("target_size") or by_type)


def _as_weather(smoke: Terrain) -> str:
    kind = str(smoke.keys.get(SMOKE.name, SMOKE.default))
    return kind if kind in LASER_BLOCKERS else f"{kind}-smoke"


def _in_words(keyword: str) -> str:
    return "Forward Observer" if keyword == FORWARD_OBSERVER else keyword.replace("-", " ").capitalize()
