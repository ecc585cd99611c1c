"""What a shot along a sighting would be: the weapons that reach, and the facing that it strikes."""

from dataclasses import dataclass

from tabletop_ar.game.views.sightings import Sighting
from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.outcomes import Step
from tabletop_ar.rules.rulebook import Rulebook
from tabletop_ar.rules.wording import length_against
from tabletop_ar.table.facings import Facing, facing_in_doubt, facing_struck
from tabletop_ar.table.weapons import Band, Weapon


@dataclass(frozen=True)
class Reach:
    """One weapon at one range."""

    weapon: Weapon
    band: Band | None
    """None if it does not reach."""
    close_call: bool
    """The units' position errors could change the band."""


def reaches(situation: Situation, sighting: Sighting) -> tuple[Reach, ...]:
    """Each of the observer's weapons at the range that the viewer is given; none if it is given no range."""
    if (inches := sighting.range) is None:
        return ()
    error = 0.0 if sighting.estimated else sighting.observer.error + sighting.target.error
    return tuple(
        Reach(
            weapon,
            weapon.band_at(inches),
            weapon.band_at(max(inches - error, 0)) != weapon.band_at(inches + error),
        )
        for weapon in situation.weapons_of(sighting.observer)
    )


def facing_of(rules: Rulebook, sighting: Sighting) -> Facing | None:
    """The facing that the observer's shot would strike, if the target has facings."""
    has_facings = rules.base.has_facings(sighting.target)
    return facing_struck(sighting.observer, sighting.target) if has_facings else None


def shot_steps(rules: Rulebook, situation: Situation, sighting: Sighting) -> list[Step]:
    """The sentences on weapons and facing that end an armed observer's explanation."""
    steps = [
        Step("measurement", _reach_text(situation, sighting, each)) for each in reaches(situation, sighting)
    ]
    if steps and (facing := facing_of(rules, sighting)):
        other = facing_in_doubt(sighting.observer, sighting.target)
        doubt = f", but it is too close to call: it may be the {other}" if other else ""
        steps.append(Step("measurement", f"A shot strikes the {facing} of {sighting.target.name}{doubt}."))
    return steps


def _reach_text(situation: Situation, sighting: Sighting, reach: Reach) -> str:
    weapon, band, inches = reach.weapon, reach.band, sighting.range or 0.0
    length = situation.granted_length
    if band:
        verdict = f"reaches: {f'{band.name}, ' if band.name else ''}up to {length(band.limit)}"
    elif inches < weapon.minimum:
        verdict = f"does not reach: the target is within its minimum range of {length(weapon.minimum)}"
    else:
        shown = "" if sighting.estimated else f"{length_against(situation, inches, weapon.range)} is "
        verdict = f"does not reach: {shown}past its {length(weapon.range)}"
    doubt = (
        " By the estimate." * sighting.estimated + " Too close to call: check with a tape." * reach.close_call
    )
    return f"{weapon.name} {verdict}.{doubt}"
