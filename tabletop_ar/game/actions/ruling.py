"""Ruling on any action, the referee's or a rule system's, and wording the answer."""

import json
import random
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tabletop_ar.game.actions import fire, markers, measuring, referee, whole_game  # noqa: F401 - they register
from tabletop_ar.game.actions.arguments import read_arguments, stored_argument
from tabletop_ar.game.actions.groups import first_model, for_each_model
from tabletop_ar.game.actions.handlers import HANDLERS
from tabletop_ar.game.actions.undo import REDO, UNDO
from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge.answers import summary_of
from tabletop_ar.game.knowledge.private_names import with_ids
from tabletop_ar.game.state.position import Position
from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.rules.contract import Action, Arguments
from tabletop_ar.rules.dice import Dice, DiceWanted, Roll
from tabletop_ar.rules.fields import plain_word
from tabletop_ar.rules.outcomes import Outcome, Step, refusal
from tabletop_ar.rules.rulebook import PLAIN_FIRE


@dataclass(frozen=True)
class ActionRequest:
    """An action with its arguments read and checked."""

    action: Action
    values: Arguments

    @property
    def details(self) -> dict[str, Any]:
        """The arguments as the record keeps them."""
        return {key: stored_argument(value) for key, value in self.values.items() if value is not None}

    @property
    def dice_key(self) -> str:
        return dice_key(self.action.name, self.details)

    def details_with(self, ids: Mapping[str, str]) -> dict[str, Any]:
        """The same, with some of its units' ids replaced."""
        pieces = {field.name for field in self.action.fields if field.kind in ("unit", "units", "piece")}
        return {key: with_ids(value, ids) if key in pieces else value for key, value in self.details.items()}


@dataclass(frozen=True)
class RuledAction:
    """An action's outcome, with the draft that it made and the dice that it used."""

    draft: Draft
    outcome: Outcome
    rolls: tuple[Roll, ...]

    @property
    def answer(self) -> Outcome:
        return answer_from(self.draft, self.outcome) if self.outcome.accepted else self.outcome


def actions_of(position: Position) -> tuple[Action, ...]:
    """All of a game's actions: the referee's own, then the rules'."""
    own = (handler.action for handler in HANDLERS.values() if handler.action is not PLAIN_FIRE)
    return (UNDO, REDO, *own, *position.rules.actions)


def read_request(position: Position, name: str, arguments: Mapping[str, object]) -> ActionRequest:
    """Find an action and its pieces by name. A mistake raises `Problem`, and a casualty `OutOfPlay`."""
    actions = {action.name: action for action in actions_of(position)}
    if (action := actions.get(plain_word(name))) is None:
        raise Problem(f'This game has no action "{name}". {suggestion(name, actions)}')
    return ActionRequest(action, read_arguments(position, action, arguments))


def dice_key(action: str, details: Mapping[str, Any]) -> str:
    """The text that seeds an action's dice.

    What seeds an action's dice. It is the action itself, so one side's dice say nothing of the other's.
    """
    return json.dumps([action, details], sort_keys=True)


def rule_on(
    request: ActionRequest, new_draft: Callable[[], Draft], faces: Sequence[int], seed: str | None
) -> RuledAction:
    """Draft an action. Dice beyond `faces` are rolled from `seed`, or without one raise `DiceWanted`."""
    cup, faces = random.Random(seed), list(faces)
    while True:
        draft, dice = new_draft(), Dice(faces)
        try:
            outcome = _draft_action(draft, request, dice)
        except DiceWanted as wanted:
            if seed is None:
                raise
            faces += [cup.randint(1, wanted.sides) for _ in range(wanted.count)]
            continue
        if dice.unused:
            draft.steps.append(Step("roll", f"Dice not needed: {', '.join(map(str, dice.unused))}."))
        return RuledAction(draft, outcome, tuple(dice.rolls))


def preview(request: ActionRequest, draft: Draft) -> Outcome:
    """What an action would do, or its chance."""
    try:
        for rules in draft.position.rules.systems:
            if request.action in rules.actions:
                values = first_model(draft.position, request.action, request.values)
                first = rules.preview(draft.situation, request.action.name, values)
                if values is request.values or first.chance is not None:
                    return first
        return rule_on(request, lambda: draft, (), None).answer
    except DiceWanted as wanted:
        return Outcome(f"Needs {wanted}.")


def answer_from(draft: Draft, outcome: Outcome) -> Outcome:
    """An accepted outcome, with all the lines, steps and sightings of its draft."""
    news = tuple(Step("rule", f"{item.text}.") for item in draft.news)
    text, summary = " ".join(draft.lines), " ".join(summary_of(draft))
    if len(phases := draft.position.rules.base.phases) == 1:  # the name of a turn's only phase says nothing
        summary = re.sub(rf"(Turn \d+): {re.escape(phases[0])}\.", r"\1.", summary)
    return replace(outcome, text=text, steps=(*draft.steps, *news), summary=summary * (summary != text))


def _draft_action(draft: Draft, request: ActionRequest, dice: Dice) -> Outcome:
    action = request.action
    rules = next((rules for rules in draft.position.rules.systems if action in rules.actions), None)

    def rule(values: Arguments) -> Outcome:
        if rules is None:
            draft.keeps_spotted = HANDLERS[action.name].keeps_spotted
            reason = HANDLERS[action.name].apply(draft, values, dice)
            outcome = refusal(reason) if reason else Outcome()
        else:
            outcome = rules.act(draft.situation, action.name, values, dice)
        if outcome.accepted:
            fire.note_shot(draft, action.name, values, outcome.details.get("hits"))
            draft.apply(outcome)
        return outcome

    whole = rules is None and HANDLERS[action.name].takes_groups
    outcome = rule(request.values) if whole else for_each_model(draft, action, request.values, rule)
    fire.credit_casualties(draft, action.name)
    return outcome
