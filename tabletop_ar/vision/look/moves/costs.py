"""How unlikely each fate is for a model, before the picture is looked at."""

import math
from collections.abc import Sequence

from tabletop_ar.table.pose import Pose
from tabletop_ar.vision.look.models import Model
from tabletop_ar.vision.look.moves.accounts import ModelChoice
from tabletop_ar.vision.look.moves.candidates import MoveCandidates, PossibleArrival
from tabletop_ar.vision.look.moves.fates import AS_IT_WAS, GONE, is_home, is_taken
from tabletop_ar.vision.look.moves.plausibility import is_worth_asking

# What each deed costs an account before the picture is looked at, in the units of `Evidence.score`.
_LEAVING, _VANISHING, _TAKING_A_FRIENDS_PLACE = 0.3, 0.6, 0.8
_FROM_THE_HAND, _FROM_HIDING, _FROM_LONG_AGO, _FROM_THE_DEAD = 0.35, 0.9, 1.05, 2.0
_GLIMPSED_GOING = 0.45
# A model that is not expected anywhere also pays this share of what a site scores, so that one which is
# expected does not lose its site to a shape that happens to fit better.
_UNEXPECTED = 0.3
_LOOK_UNKNOWN, _ESCAPING, _UNTOUCHED = 1.5, 1.4, 0.8
_PER_BASE_MOVED, _FURTHEST_BASES = 0.012, 30
# With several lifted, each pays this for matching a site worse than another, up to so much worse.
_MISMATCH, _MOST_MISMATCH, _TURNED = 6.0, 0.15, 0.48
# Doubles mostly differ by chance, so among them it counts for only this share.
_AMONG_DOUBLES = 0.25


def choices_of(found: MoveCandidates, model: Model) -> dict[int, ModelChoice]:
    """Each fate that a model may have met, with the event that stands for it and what it costs."""
    choices = {AS_IT_WAS: ModelChoice(None, 0.0)}
    expected, vanishing = found.seen_to_go(model) or model in found.stirred, math.inf
    taken = model in found.suspects and is_taken(found, model)
    if model in found.suspects:
        vanishing, cost = (_LEAVING, _ESCAPING) if taken else (_VANISHING, _LEAVING)
        choices = {
            AS_IT_WAS: ModelChoice(found.movers.index(model), 0.0),
            GONE: ModelChoice(None, -vanishing),
        }
    elif model in found.stirred:
        cost = _GLIMPSED_GOING + _UNTOUCHED * (not model.touched)
    elif model.silhouette and not model.missed:
        cost = _FROM_HIDING + _UNTOUCHED * (not model.touched)
    else:
        cost = (
            _FROM_THE_HAND if found.seen_to_go(model) else _FROM_THE_DEAD if model.ousted else _FROM_LONG_AGO
        )
        untouched = not (model.touched or found.seen_to_go(model))
        cost += _UNTOUCHED * (untouched or bool(model.traces and not model.retraced))
    sites = {number: site for number, site in enumerate(found.sites) if site.arrival.kind == model.kind}
    friends = [
        m for m in found.suspects if m.kind.side == model.kind.side and m is not model and not m.doubted
    ]
    for (number, site), mismatch in zip(
        sites.items(), _mismatches(found, model, [*sites.values()]), strict=True
    ):
        bases = math.dist(site.pose.at, model.pose.at) / model.shape.width if model.pose else 0.0
        total = cost + _PER_BASE_MOVED * min(bases, _FURTHEST_BASES) + mismatch
        if not (expected or is_home(model, site.pose) or is_worth_asking(found, model, site)):
            continue
        if taken or not expected:
            total += _UNEXPECTED * site.gain
        if not (model.announced or found.reference.knows(model.kind)):
            total += _LOOK_UNKNOWN
        if model.awaited:
            total += 0.001 * found.movers.index(model)  # they are given out in order
        if is_home(model, site.pose) and not model.ousted:
            total = min(total, _LEAVING) + _TAKING_A_FRIENDS_PLACE * model.doubted
        elif any(is_home(friend, site.pose) for friend in friends):
            total += _TAKING_A_FRIENDS_PLACE
        if not found.reference.view.holds(site.pose.at):
            if not expected:
                continue
            total = cost if vanishing == math.inf else vanishing
        choices[number] = ModelChoice(len(found.suspects) + number, -total)
    return choices


def _mismatches(found: MoveCandidates, model: Model, sites: Sequence[PossibleArrival]) -> list[float]:
    """What each site costs a model for matching its portrait worse than the best does."""
    portrait = model.portrait
    others = [
        m for m in found.movers if m is not model and m.kind.side == model.kind.side and found.seen_to_go(m)
    ]
    if not (portrait and sites and found.seen_to_go(model) and others):
        return [0.0] * len(sites)
    poses = [
        site.pose if model.shape.period else Pose(*site.pose.at, portrait.pose.heading) for site in sites
    ]
    apart = [portrait.unlikeness(found.picture, found.reference.view, pose) for pose in poses]
    # One that matches nowhere has been turned, and the differences are chance.
    weight = _MISMATCH * min(max((_TURNED - min(apart)) / _MOST_MISMATCH, 0), 1)
    if all(other.is_like(model) for other in others):
        weight *= _AMONG_DOUBLES
    return [weight * min(each - min(apart), _MOST_MISMATCH) for each in apart]
