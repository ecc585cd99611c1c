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
from tabletop_ar.vision.look.moves.candidates import MoveCandidates
from tabletop_ar.vision.look.moves.costs import choices_of
from tabletop_ar.vision.look.moves.evidence import Arrival, Event
from tabletop_ar.vision.look.moves.fates import AS_IT_WAS, GONE, SAME_PLACE, Account, is_home, is_taken
from tabletop_ar.vision.look.moves.fitting import collide
from tabletop_ar.vision.look.moves.plausibility import (
    is_convincing,
    is_doubtful_match,
    is_unclaimed,
    is_worth_asking,
)

# An account is believed if every different one scores this much less.
_MARGIN = 0.45
# An arrival must have under this share unexplained round it.
_CROWDED = 0.45
_BESIDE_THE_TABLE = 0.1
# A departure that scores under the first is faint, and one that scores over the second is plain.
_FAINT, _PLAINLY_GONE = 0.6, 1.5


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
    events += [each.departure for model, each in found.suspects.items() if best[model] != AS_IT_WAS]
    outcomes = []
    for model, fate in best.items():
        if fate >= 0:
            outcome = _arrived(found, model, best, close, events)
            if outcome.plain or model in found.suspects or is_worth_asking(found, model, found.sites[fate]):
                outcomes.append(outcome)
        elif fate == GONE:
            outcomes.append(ModelOutcome(model, left=True))
        elif model.silhouette and not all(
            _is_at(found, model, each, model.silhouette.pose) for each in close
        ):
            wanted = [found.sites[each[model]] for each in close if each[model] >= 0]
            missing = model in found.suspects and any(is_unclaimed(found, site, best) for site in wanted)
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
    choices = [choices_of(found, model) for model in found.movers]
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
    suspect = found.suspects.get(model)
    plainly_left = suspect.score > _PLAINLY_GONE if suspect else found.seen_to_go(model)
    if not (plainly_left or is_home(model, site.pose)):
        # A friend that has plainly gone, with nowhere to go, may have been fitted badly here.
        rivals |= {
            other.id
            for other, each in found.suspects.items()
            if best[other] == GONE and each.score > _PLAINLY_GONE and other.kind.side == model.kind.side
            if not (is_taken(found, other) or other.is_like(model))
        }
    plain = (
        plain
        and not is_doubtful_match(found, model, best)
        and is_convincing(found, model, site)
        and evidence.crowding(arrival, events) < _CROWDED
    )
    colours = evidence.colours(arrival, [event for event in events if event is not arrival])
    faint = suspect is None or suspect.score < _FAINT
    seen_to_go = found.seen_to_go(model) and model.pose is not None and (plain or not faint)
    return ModelOutcome(
        model,
        True,
        arrival,
        plain,
        frozenset(rivals),
        seen_to_go,
        colours,
        site.likeness,
        evidence.shows_tab(arrival),
    )


def _may_swap(found: MoveCandidates, one: Model, other: Model, best: Account, account: Account) -> bool:
    """Whether two models are doubles that were moved together, so that it is no matter which is which."""
    both_placed = min(best[one], account[one], account[other]) >= 0
    in_one_hand = found.seen_to_go(one) and found.seen_to_go(other)
    return one.is_like(other) and (both_placed or in_one_hand)


def _is_at(found: MoveCandidates, model: Model, account: Account, pose: Pose) -> bool:
    if (fate := account[model]) >= 0:
        return math.dist(found.sites[fate].pose.at, pose.at) < SAME_PLACE * model.shape.width
    return fate == AS_IT_WAS and model.silhouette is not None and is_home(model, pose)
