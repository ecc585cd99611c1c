"""Checks that an arrival is the model that it is taken for, and not a die, a card or a shadow."""

import math

from tabletop_ar.vision.look.models import Model
from tabletop_ar.vision.look.moves.candidates import MoveCandidates, PossibleArrival
from tabletop_ar.vision.look.moves.fates import (
    AS_IT_WAS,
    PLAIN_GAIN,
    Account,
    is_home,
    is_overlapping,
    is_taken,
)

# An arrival must look this much like its model.
_LIKE = 0.3
# One that nobody expects must fill this much of its silhouette, and look nearly as like as is usual.
_FILLED, _STRIKINGLY_LIKE, _NEARLY = 0.7, 1.3, 0.5
# It must also score the first of these, or the second if it is partly hidden.
_GOOD_GAIN, _STRONG_GAIN = 1.8, 2.8
# The first of a kind to be put down need fill only this much, since it is awaited.
_FILLED_FIRST = 0.6
# Something that leaves more than this of the rim of the base unchanged is smaller than the model.
_RIM = 0.5
# How much less like its kind than usual an expected model may look: moved at once, or put down later.
_LESS_AT_ONCE, _LESS_LATER = 2.1, 0.75
# Colour does not matter if the one departure scores this much, and the arrival is this well filled.
_PLAINLY_LEFT, _BRIMFUL = 2.0, 0.8
_GLIMPSED = 0.3
# Something with more than this share of its colours strange to the model is another thing.
_STRANGE = 0.25


def is_convincing(found: MoveCandidates, model: Model, site: PossibleArrival) -> bool:
    """Whether an arrival is like the model, and no die or card. The less expected, the more like."""
    reference, likeness = found.reference, site.likeness
    middle, rim = site.evidence.filled(site.arrival)
    whole = middle > _FILLED and rim > _FILLED
    striking = likeness >= max(_STRIKINGLY_LIKE, reference.usual_likeness(model.kind) - _NEARLY)
    if not (found.seen_to_go(model) or is_home(model, site.pose)):
        unjudged = any(other.covered and other.kind.side == model.kind.side for other in reference.standing)
        full = whole or (site.gain > _STRONG_GAIN and rim > _RIM)
        return model.follows and full and site.gain > _GOOD_GAIN and striking and not unjudged
    if not reference.knows(model.kind):
        return middle > _FILLED_FIRST and rim > _RIM and likeness > 0
    if is_taken(found, model) and not (whole and striking):
        return False
    if middle < _GLIMPSED and site.evidence.shows_tab(site.arrival):
        return False  # a tab alone does not say on which side of it the model stands
    smaller = middle > _FILLED and rim < _RIM
    if smaller and not (striking and model in found.suspects):
        return False
    # Dice may well be thrown while a model is off the table, but hardly in the moment that it is lifted.
    at_once = model in found.suspects or is_home(model, site.pose)
    needed = max(_LIKE, reference.usual_likeness(model.kind) - (_LESS_AT_ONCE if at_once else _LESS_LATER))
    if model.announced and whole:
        needed = _LIKE  # another squad may be painted otherwise, and another camera sees another side
    suspect = found.suspects.get(model)
    if suspect and max(suspect.score, 0) + site.gain < PLAIN_GAIN and not is_home(model, site.pose):
        return False
    if suspect and suspect.score > _PLAINLY_LEFT and len(found.suspects) == 1 and min(middle, rim) > _BRIMFUL:
        needed = -math.inf  # a model that has the ground's colours is never much more like itself
    return likeness >= needed and site.evidence.strangeness(site.arrival) < _STRANGE


def is_worth_asking(found: MoveCandidates, model: Model, site: PossibleArrival) -> bool:
    """Whether a doubtful arrival is like enough to ask about. Dice must not bring questions."""
    reference = found.reference
    like = site.likeness >= reference.usual_likeness(model.kind) - 2 * _NEARLY
    return (like or not reference.knows(model.kind)) and site.evidence.filled(site.arrival)[1] >= _RIM


def is_unclaimed(found: MoveCandidates, site: PossibleArrival, best: Account) -> bool:
    """Whether something much like a model has arrived at a site, and the best account does not say what."""
    chosen = (found.sites[fate].arrival.box for fate in best.values() if fate >= 0)
    like = site.gain > PLAIN_GAIN and site.likeness > _STRIKINGLY_LIKE
    return like and found.reference.view.holds(site.pose.at) and not any(map(site.arrival.box.meets, chosen))


def is_doubtful_match(found: MoveCandidates, model: Model, best: Account) -> bool:
    """Whether a model's site may be only the best of a bad lot, or the leftovers of another's arrival."""
    site = found.sites[best[model]]
    chosen = [found.sites[fate] for fate in best.values() if fate >= 0]
    explained = [each.arrival.box for each in chosen]
    explained += [each.departure.box for other, each in found.suspects.items() if best[other] != AS_IT_WAS]
    spare = [
        other
        for other in found.sites
        if other.gain > PLAIN_GAIN
        and found.reference.view.holds(other.pose.at)
        and not any(other.arrival.box.meets(box) for box in explained)
    ]
    apart = 2 * model.shape.width
    places = {(round(other.pose.x / apart), round(other.pose.y / apart)) for other in spare}
    if len(places) >= 2 and site.likeness < _STRIKINGLY_LIKE + _NEARLY:
        return True
    if any(other.gain > 2 * site.gain and other.arrival.kind.side == model.kind.side for other in spare):
        return True
    for other, fate in best.items():
        swapped = fate >= 0 and is_overlapping(other, site) and is_overlapping(model, found.sites[fate])
        if swapped and other is not model and other.kind.side == model.kind.side and not other.is_like(model):
            return True
    opacity = site.arrival.opacity
    shared = sum(
        (opacity.values * each.arrival.opacity.over(opacity.box)).sum() for each in chosen if each is not site
    )
    plainly_left = model in found.suspects and found.suspects[model].score > PLAIN_GAIN
    return not plainly_left and bool(shared > 0.25 * (opacity.values**2).sum())
