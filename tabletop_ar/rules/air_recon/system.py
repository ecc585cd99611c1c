"""Aerial reconnaissance as an add-on."""

from collections.abc import Mapping, Sequence

from tabletop_ar.rules.air_recon import artillery, declarations, flights, prompts, spotting
from tabletop_ar.rules.air_recon.batteries import aims_of, battery_names
from tabletop_ar.rules.air_recon.state import ReconState, mission_dice
from tabletop_ar.rules.contract import Arguments, Rules, Situation
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.outcomes import Notice, Outcome, Step
from tabletop_ar.rules.plurals import counted
from tabletop_ar.table.figures import Figure
from tabletop_ar.table.markings import Template
from tabletop_ar.table.pieces import BLIND, Unit
from tabletop_ar.table.pose import Pose


class AirRecon(Rules):
    """Aircraft that spot Blinds and direct off-table artillery, under any base system."""

    name = declarations.NAME
    title = "Aerial reconnaissance"
    unit_types = (BLIND,)
    option_fields = declarations.OPTIONS
    side_fields = (declarations.STAFF_ORDERS, declarations.BATTERIES)
    actions = declarations.ACTIONS

    def act(self, situation: Situation, action: str, arguments: Arguments, dice: Dice) -> Outcome:
        state = ReconState(situation, self.options)
        match action:
            case "air-assign":
                return flights.assign(state, arguments["side"], arguments["using"])
            case "air-spot":
                return spotting.spot(state, arguments["blind"], arguments["moving"], arguments["side"], dice)
            case "air-pass":
                return spotting.decline_attempt(state, arguments["blind"])
            case "air-observe":
                return artillery.observe(state, arguments, dice)
            case "air-adjust":
                return artillery.adjust(state, arguments, dice)
            case "fire-for-effect":
                return artillery.fire_for_effect(state, arguments)
            case _:
                side, count = arguments["side"], arguments["count"]
                if action == "staff-orders":
                    held, change = counted(count, "Staff Order"), state.set_staff_orders(side, count)
                else:
                    held, change = mission_dice(count), state.set_missions(side, count)
                text = f"{side} has {held}."
                return Outcome(text, (Step("referee", text),), (change,), told={side: text})

    def preview(self, situation: Situation, action: str, arguments: Arguments) -> Outcome:
        state = ReconState(situation, self.options)
        if action == "air-spot":
            return spotting.spot(state, arguments["blind"], arguments["moving"], arguments["side"], None)
        if action == "air-observe":
            return artillery.observe(state, arguments, None)
        return super().preview(situation, action, arguments)

    def names_to_offer(self, situation: Situation, action: str) -> Mapping[str, Sequence[str]]:
        return {"battery": battery_names(ReconState(situation, self.options))}

    def on_phase(self, situation: Situation, dice: Dice) -> Outcome:
        return flights.begin_phase(ReconState(situation, self.options))

    def on_move(self, situation: Situation, unit: Unit, before: Pose | None) -> Outcome:
        return spotting.on_move(ReconState(situation, self.options), unit, before)

    def on_start_here(self, situation: Situation) -> Outcome:
        state = ReconState(situation, self.options)
        moved = (unit for unit in situation.board.units if state.recall("move", unit.id))
        return Outcome(changes=tuple(state.forget("move", unit.id) for unit in moved))

    def notices(self, situation: Situation) -> Sequence[Notice]:
        return list(prompts.notices(ReconState(situation, self.options)))

    def templates(self, situation: Situation) -> Sequence[Template]:
        state = ReconState(situation, self.options)
        aims = (aim for side in state.sides for aim in aims_of(state, side).values())
        return [template for aim in aims if (template := artillery.template_of(aim))]

    def figures(self, situation: Situation, selected: Unit | None) -> Sequence[Figure]:
        return [] if selected else list(prompts.figures(ReconState(situation, self.options)))
