"""Deciding what became of each model, and whether that is sure.

Every way of sharing out the arrivals among the models is an account. The best is believed of a model only if
all the accounts that come close to it say the same.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tabletop_ar.table.pose import Pose
from tabletop_ar.vision.look.imaging.colours import ColourHistogram
from tabletop_ar.vision.look.models import Model
from tabletop_ar.vision.look.moves.accounts import ModelChoice, best_accounts
from tabletop_ar.vision.look.moves.candidates import MoveCandidates, PossibleArrival
from tabletop_ar.vision.look.moves.evidence import Arrival, Event
from tabletop_ar.vision.look.moves.fitting import collide

# What each deed costs an account before the picture is looked at, in the units of `Evidence.score`.
_LEAVING, _VANISHING, _TAKING_A_FRIENDS_PLACE = 0.3, 0.6, 0.8
_FROM_THE_HAND, _FROM_HIDING, _FROM_LONG_AGO, _FROM_THE_DEAD = 0.35, 0.9, 1.05, 2.0
_GLIMPSED_GOING, _BESIDE_THE_TABLE = 0.45, 0.1
# A model that is not expected anywhere also pays this share of what a site scores, so that one which is
# expected does not lose its site to a shape that happens to fit better.
_UNEXPECTED = 0.3
_LOOK_UNKNOWN, _ESCAPING, _UNTOUCHED = 1.5, 1.4, 0.8
_PER_BASE_MOVED, _FURTHEST_BASES = 0.012, 30
# With several lifted, each pays this for matching a site worse than another, up to so much worse.
_MISMATCH, _MOST_MISMATCH, _TURNED = 6.0, 0.15, 0.48
# Doubles mostly differ by chance, so among them it counts for only this share.
_AMONG_DOUBLES = 0.25
# An account is believed if every different one scores this much less.
_MARGIN = 0.45
# An arrival must look this much like its model, and have under this share unexplained round it.
_LIKE, _CROWDED = 0.3, 0.45
# One that nobody expects must fill this much of its silhouette, and look nearly as like as is usual.
_FILLED, _STRIKINGLY_LIKE, _NEARLY = 0.7, 1.3, 0.5
# The first of a kind to be put down need fill only this much, since it is awaited.
_FILLED_FIRST = 0.6
# Something that leaves more than this of the rim of the base unchanged is smaller than the model.
_RIM = 0.5
# How much less like its kind than usual an expected model may look: moved at once, or put down later.
_LESS_AT_ONCE, _LESS_LATER = 2.1, 0.75
_GOOD_GAIN, _STRONG_GAIN = 1.8, 2.8
_PLAINLY_LEFT, _BRIMFUL = 2.0, 0.8
_GLIMPSED, _PLAIN_GAIN = 0.3, 1.0
# Something with more than this share of its colours strange to the model is another thing.
_STRANGE = 0.25
# Places within this many base widths are one place.
_SAME_PLACE = 0.4
_AS_IT_WAS, _GONE = -1, -2

Account = dict[Model, int]
"""For each model, the number of its site, or that it is as it was, or gone."""


@dataclass(frozen=True)
class ModelOutcome:
    """What became of a model that may not have stayed as it was."""

    model: Model
    left: bool
    arrival: Arrival | None = None
    plain: bool = True
    """There is no doubt that a model has arrived there, or that this one has stayed or gone."""
    rivals: frozenset[str] = frozenset()
    """Other models that may be the one that arrived."""
    seen_to_go: bool = True
    """False if it was hidden, or has been off the table since before the last handful."""
    colours: ColourHistogram | None = None
    likeness: float = 0.0
    shows_tab: bool = False
    missing: bool = False
    """It is left where it was for want of a better place, but does not look to be there."""

    @property
    def sure(self) -> bool:
        return self.plain and not self.rivals


def outcomes_of(found: MoveCandidates) -> list[ModelOutcome]:
    """An outcome for each model that has moved or gone, or may have."""
    found.seek_sites()
    if not (found.sites or found.suspects):
        return []
    best, *close = _close_accounts(found)
    events: list[Event] = [found.sites[fate].arrival for fate in best.values() if fate >= 0]
    events += [each.departure for model, each in found.suspects.items() if best[model] != _AS_IT_WAS]
    outcomes = []
    for model, fate in best.items():
        if fate >= 0:
            outcome = _arrived(found, model, best, close, events)
            if outcome.plain or model in found.suspects or _is_worth_asking(found, model, found.sites[fate]):
                outcomes.append(outcome)
        elif fate == _GONE:
            outcomes.append(ModelOutcome(model, left=True))
        elif model.silhouette and not all(
            _is_at(found, model, each, model.silhouette.pose) for each in close
        ):
            wanted = [found.sites[each[model]] for each in close if each[model] >= 0]
            missing = model in found.suspects and any(_is_unclaimed(found, site, best) for site in wanted)
            outcomes.append(ModelOutcome(model, left=False, plain=False, missing=missing))
    return outcomes


def is_replaced(model: Model, arrivals: Sequence[Arrival]) -> bool:
    """Whether one of these arrivals stands in a model's place."""
    pose = model.pose
    return pose is not None and any(
        collide(model.shape, pose, each.kind.shape, each.silhouette.pose) for each in arrivals
    )


def _close_accounts(found: MoveCandidates) -> list[Account]:
    """The best account, then those within the margin of it."""
    choices = [_choices(found, model) for model in found.movers]
    # Anything may be put beside the table, so a site there must not tempt a model away.
    strays = [
        [ModelChoice(None, 0.0), ModelChoice(len(found.suspects) + number, -_BESIDE_THE_TABLE)]
        for number, site in enumerate(found.sites)
        if not found.reference.view.holds(site.pose.at)
    ]
    made, scores = best_accounts([*(list(each.values()) for each in choices), *strays], *found.scores())
    fates = [list(each) for each in choices]
    return [
        {model: own[number] for model, own, number in zip(found.movers, fates, row, strict=True)}
        for row in made[scores > scores[0] - _MARGIN, : len(fates)].tolist()
    ]


def _choices(found: MoveCandidates, model: Model) -> dict[int, ModelChoice]:
    """Each fate that a model may have met, with the event that stands for it and what it costs."""
    choices = {_AS_IT_WAS: ModelChoice(None, 0.0)}
    expected, vanishing = found.seen_to_go(model) or model in found.stirred, math.inf
    taken = model in found.suspects and _is_taken(found, model)
    if model in found.suspects:
        vanishing, cost = (_LEAVING, _ESCAPING) if taken else (_VANISHING, _LEAVING)
        choices = {
            _AS_IT_WAS: ModelChoice(found.movers.index(model), 0.0),
            _GONE: ModelChoice(None, -vanishing),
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
        if not (expected or _is_home(model, site.pose) or _is_worth_asking(found, model, site)):
            continue
        if taken or not expected:
            total += _UNEXPECTED * site.gain
        if not (model.announced or found.reference.knows(model.kind)):
            total += _LOOK_UNKNOWN
        if model.awaited:
            total += 0.001 * found.movers.index(model)  # they are given out in order
        if _is_home(model, site.pose) and not model.ousted:
            total = min(total, _LEAVING) + _TAKING_A_FRIENDS_PLACE * model.doubted
        elif any(_is_home(friend, site.pose) for friend in friends):
            total += _TAKING_A_FRIENDS_PLACE
        if not found.reference.view.holds(site.pose.at):
            if not expected:
                continue
            total = cost if vanishing == math.inf else vanishing
        choices[number] = ModelChoice(len(found.suspects) + number, -total)
    return choices


def _is_taken(found: MoveCandidates, model: Model) -> bool:
    """Whether an enemy seems to stand in a model's place, so that it is more likely lost than moved."""
    enemies = (site for site in found.sites if site.arrival.kind.side != model.kind.side)
    return any(site.gain > _PLAIN_GAIN and _is_overlapping(model, site) for site in enemies)


def _is_overlapping(model: Model, site: PossibleArrival) -> bool:
    return model.pose is not None and collide(model.shape, model.pose, site.arrival.kind.shape, site.pose)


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


def _arrived(
    found: MoveCandidates, model: Model, best: Account, close: Sequence[Account], events: Sequence[Event]
) -> ModelOutcome:
    site = found.sites[best[model]]
    evidence, arrival = site.evidence, site.arrival
    plain, rivals = True, set()
    for account in close:
        here = [other for other in account if _is_at(found, other, account, site.pose)]
        if not any(other is model or _may_swap(found, model, other, best, account) for other in here):
            plain = plain and bool(here)
            rivals |= {other.id for other in here}
    if model not in found.suspects and model not in found.stirred and not found.seen_to_go(model):
        # It was not seen to go this time either, so an earlier doubt whether it had gone still stands.
        rivals |= {other.id for other in found.reference.models.values() if model.id in other.rivals}
    likeness = site.likeness
    plain = (
        plain
        and not _is_doubtful_match(found, model, best)
        and _is_convincing(found, model, site)
        and evidence.crowding(arrival, events) < _CROWDED
    )
    colours = evidence.colours(arrival, [event for event in events if event is not arrival])
    faint = model not in found.suspects or found.suspects[model].score < _VANISHING
    seen_to_go = found.seen_to_go(model) and model.pose is not None and (plain or not faint)
    return ModelOutcome(
        model,
        True,
        arrival,
        plain,
        frozenset(rivals),
        seen_to_go,
        colours,
        likeness,
        evidence.shows_tab(arrival),
    )


def _is_convincing(found: MoveCandidates, model: Model, site: PossibleArrival) -> bool:
    """Whether an arrival is like the model, and no die or card. The less expected, the more like."""
    reference, likeness = found.reference, site.likeness
    middle, rim = site.evidence.filled(site.arrival)
    whole = middle > _FILLED and rim > _FILLED
    striking = likeness >= max(_STRIKINGLY_LIKE, reference.usual_likeness(model.kind) - _NEARLY)
    if not (found.seen_to_go(model) or _is_home(model, site.pose)):
        unjudged = any(other.covered and other.kind.side == model.kind.side for other in reference.standing)
        full = whole or (site.gain > _STRONG_GAIN and rim > _RIM)
        return model.follows and full and site.gain > _GOOD_GAIN and striking and not unjudged
    if not reference.knows(model.kind):
        return middle > _FILLED_FIRST and rim > _RIM and likeness > 0
    if _is_taken(found, model) and not (whole and striking):
        return False
    if middle < _GLIMPSED and site.evidence.shows_tab(site.arrival):
        return False  # a tab alone does not say on which side of it the model stands
    smaller = middle > _FILLED and rim < _RIM
    if smaller and not (striking and model in found.suspects):
        return False
    # Dice may well be thrown while a model is off the table, but hardly in the moment that it is lifted.
    at_once = model in found.suspects or _is_home(model, site.pose)
    needed = max(_LIKE, reference.usual_likeness(model.kind) - (_LESS_AT_ONCE if at_once else _LESS_LATER))
    if model.announced and whole:
        needed = _LIKE  # another squad may be painted otherwise, and another camera sees another side
    suspect = found.suspects.get(model)
    if suspect and max(suspect.score, 0) + site.gain < _PLAIN_GAIN and not _is_home(model, site.pose):
        return False
    if suspect and suspect.score > _PLAINLY_LEFT and len(found.suspects) == 1 and min(middle, rim) > _BRIMFUL:
        needed = -math.inf  # a model that has the ground's colours is never much more like itself
    return likeness >= needed and site.evidence.strangeness(site.arrival) < _STRANGE


def _is_worth_asking(found: MoveCandidates, model: Model, site: PossibleArrival) -> bool:
    """Whether a doubtful arrival is like enough to ask about. Dice must not bring questions."""
    reference = found.reference
    like = site.likeness >= reference.usual_likeness(model.kind) - 2 * _NEARLY
    return (like or not reference.knows(model.kind)) and site.evidence.filled(site.arrival)[1] >= _RIM


def _is_unclaimed(found: MoveCandidates, site: PossibleArrival, best: Account) -> bool:
    """Whether something much like a model has arrived at a site, and the best account does not say what."""
    chosen = (found.sites[fate].arrival.box for fate in best.values() if fate >= 0)
    like = site.gain > _PLAIN_GAIN and site.likeness > _STRIKINGLY_LIKE
    return like and found.reference.view.holds(site.pose.at) and not any(map(site.arrival.box.meets, chosen))


def _is_doubtful_match(found: MoveCandidates, model: Model, best: Account) -> bool:
    """Whether a model's site may be only the best of a bad lot, or the leftovers of another's arrival."""
    site = found.sites[best[model]]
    chosen = [found.sites[fate] for fate in best.values() if fate >= 0]
    explained = [each.arrival.box for each in chosen]
    explained += [each.departure.box for other, each in found.suspects.items() if best[other] != _AS_IT_WAS]
    spare = [
        other
        for other in found.sites
        if other.gain > _PLAIN_GAIN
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
        swapped = fate >= 0 and _is_overlapping(other, site) and _is_overlapping(model, found.sites[fate])
        if swapped and other is not model and other.kind.side == model.kind.side and not other.is_like(model):
            return True
    opacity = site.arrival.opacity
    shared = sum(
        (opacity.values * each.arrival.opacity.over(opacity.box)).sum() for each in chosen if each is not site
    )
    plainly_left = model in found.suspects and found.suspects[model].score > _PLAIN_GAIN
    return not plainly_left and bool(shared > 0.25 * (opacity.values**2).sum())


def _may_swap(found: MoveCandidates, one: Model, other: Model, best: Account, account: Account) -> bool:
    """Whether two models are doubles that were moved together, so that it is no matter which is which."""
    both_placed = min(best[one], account[one], account[other]) >= 0
    in_one_hand = found.seen_to_go(one) and found.seen_to_go(other)
    return one.is_like(other) and (both_placed or in_one_hand)


def _is_at(found: MoveCandidates, model: Model, account: Account, pose: Pose) -> bool:
    if (fate := account[model]) >= 0:
        return math.dist(found.sites[fate].pose.at, pose.at) < _SAME_PLACE * model.shape.width
    return fate == _AS_IT_WAS and model.silhouette is not None and _is_home(model, pose)


def _is_home(model: Model, pose: Pose) -> bool:
    """Whether a pose is where the model stood, or near where it was said to stand but did not show."""
    home = model.silhouette.pose if model.silhouette else model.pose
    reach = 1.0 if model.silhouette and model.hidden and not model.screened else _SAME_PLACE
    return home is not None and math.dist(home.at, pose.at) < reach * model.shape.width
