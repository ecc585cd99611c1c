"""The rules in play: one base system and its add-ons."""

from dataclasses import dataclass, replace
from typing import Any

from tabletop_ar.rules.contract import Action, BaseSystem, Rules, Situation, Status, TerrainField
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Notice
from tabletop_ar.rules.profiles.defaults import NO_DEFAULTS, TypeDefaults
from tabletop_ar.rules.wording import in_metres
from tabletop_ar.table.pieces import BLIND, Unit
from tabletop_ar.table.terrain_kinds import STOCK_KINDS, KindOfTerrain
from tabletop_ar.table.weapons import Weapon

PLAIN_FIRE = Action(
    "fire",
    "Fire",
    "Record a unit's fire at an enemy. The players roll, and the result can be recorded afterwards.",
    (
        Field("unit", "unit", "Who fires", required=True),
        Field("target", "unit", "An enemy that it can see", required=True, enemy=True),
        Field("indirect", "flag", "It needs no sight of its own", False),
    ),
)
"""The Fire of a game whose rules have none. The game rules on it."""


@dataclass(frozen=True)
class Rulebook:
    """One game's base system and add-ons, with their declarations gathered together."""

    base: BaseSystem
    addons: tuple[Rules, ...] = ()
    own_statuses: tuple[str, ...] = ()
    """Those that the referee has added to this game. No rule reads them."""

    def with_statuses(self, names: tuple[str, ...]) -> "Rulebook":
        return replace(self, own_statuses=names)

    @property
    def systems(self) -> tuple[Rules, ...]:
        return (self.base, *self.addons)

    @property
    def unit_types(self) -> tuple[str, ...]:
        """The types that a unit may have; empty means any. Every system allows a Blind."""
        if not self.base.unit_types:
            return ()
        return tuple(dict.fromkeys((*(kind for rules in self.systems for kind in rules.unit_types), BLIND)))

    @property
    def terrain_kinds(self) -> dict[str, KindOfTerrain]:
        """Every kind of terrain that the game offers, by name."""
        return STOCK_KINDS | {kind.name: kind for kind in self.base.terrain_kinds}

    def defaults_for(self, unit_type: str) -> TypeDefaults:
        """The height and counters that a unit of this type starts with."""
        return self.base.type_defaults.get(unit_type, NO_DEFAULTS)

    @property
    def statuses(self) -> tuple[Status, ...]:
        ruled = {status.name: status for rules in self.systems for status in rules.statuses}
        own = (Status(name, "Added to this game") for name in self.own_statuses if name not in ruled)
        return (*ruled.values(), *own)

    @property
    def unit_fields(self) -> tuple[Field, ...]:
        return tuple(key for rules in self.systems for key in rules.unit_fields)

    @property
    def side_fields(self) -> tuple[Field, ...]:
        return tuple(key for rules in self.systems for key in rules.side_fields)

    @property
    def terrain_fields(self) -> tuple[TerrainField, ...]:
        return tuple(key for rules in self.systems for key in rules.terrain_fields)

    @property
    def actions(self) -> tuple[Action, ...]:
        """The systems' own actions, and `PLAIN_FIRE` if none of them is Fire."""
        own = tuple(action for rules in self.systems for action in rules.actions)
        return own if any(action.name == PLAIN_FIRE.name for action in own) else (*own, PLAIN_FIRE)

    @property
    def options(self) -> dict[str, dict[str, Any]]:
        """Every option's value, defaults included, by system."""
        return {rules.name: dict(rules.options) for rules in self.systems}

    def with_suggestions(self, action: Action, situation: Situation) -> Action:
        """The action as a form shows it: a text field's `choices` are the names to offer."""
        for rules in self.systems:
            if action in rules.actions and (offered := rules.names_to_offer(situation, action.name)):
                fields = (replace(f, choices=tuple(offered.get(f.name, f.choices))) for f in action.fields)
                return replace(action, fields=tuple(fields))
        return action

    @property
    def measures_between_centres(self) -> bool:
        return self.base.options.get("range_from") == "centres"

    def move_allowance(self, situation: Situation, unit: Unit) -> float | None:
        """How far a unit may move this turn, or None for no limit."""
        allowance = unit.move
        for rules in self.systems:
            allowance = rules.move_allowance(situation, unit, allowance)
        return allowance

    def weapons_of(self, unit: Unit) -> tuple[Weapon, ...]:
        """A unit's weapons, with any that the rules give it."""
        weapons = unit.weapons
        for rules in self.systems:
            weapons = rules.weapons_of(unit, weapons)
        return weapons

    def game_range(self, inches: float) -> str:
        """A length in the game's own measures: the base system's, and an add-on's metres."""
        scales = (rules.scale_for_ranges(self.base.metres_per_inch) for rules in self.addons)
        metres = (in_metres(inches, scale) for scale in scales if scale not in (0, self.base.metres_per_inch))
        return ", ".join(filter(None, (self.base.game_range(inches), *metres)))

    def notices(self, situation: Situation) -> list[Notice]:
        return [notice for rules in self.systems for notice in rules.notices(situation)]
