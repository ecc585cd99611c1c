"""The options that set `SightRulings`. Every base system has them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tabletop_ar.rules.blinds import BLINDS_SPOTTED
from tabletop_ar.rules.fields import Field
from tabletop_ar.table.sight_rulings import DEFAULT_RULINGS, SightRulings


def _flag(name: str, help: str) -> Field:
    return Field(name, "flag", help, getattr(DEFAULT_RULINGS, name), house=True, formerly=False)


SIGHT_OPTIONS = (
    _flag("one_building", "A unit stands in one building only: the house next door blocks like any other"),
    _flag("on_top_is_outside", "A unit at or above the top of terrain, as on a roof, is not in it"),
    _flag("close_seams", "No line passes between touching pieces of different kinds"),
    _flag("block_under_bases", "What blocks outright counts from centre to centre, even under a base"),
    _flag("wall_hides_middle", "A wall gives cover if it hides the target's middle, and not only its top"),
    Field(
        "own_wall_within",
        "length",
        "A wall this near the observer gives no cover, unless the target is as near; 0 turns this off",
        DEFAULT_RULINGS.own_wall_within,
        least=0,
        most=100,
        house=True,
        formerly=0.0,
    ),
)


def with_sight_options(options: tuple[Field, ...], on_squares: bool) -> tuple[Field, ...]:
    """A system's options, followed by `SIGHT_OPTIONS` and the ruling on Blinds, unless it declares them."""
    declared, note = {option.name for option in options}, " (for add-ons' sight lines)" * on_squares
    return (
        *options,
        *(replace(one, help=one.help + note) for one in SIGHT_OPTIONS if one.name not in declared),
        *(() if BLINDS_SPOTTED.name in declared else (BLINDS_SPOTTED,)),
    )


def sight_rulings_from(options: Mapping[str, Any]) -> SightRulings:
    return SightRulings(**{one.name: options.get(one.name, one.default) for one in SIGHT_OPTIONS})
