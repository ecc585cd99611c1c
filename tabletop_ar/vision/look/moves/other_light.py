"""Noticing that the models are lit from another side, and trusting less of what such a picture says.

Every model then looks changed and its shadow has moved, so accounts of moves that never happened score well.
"""

from collections.abc import Sequence
from dataclasses import replace

from tabletop_ar.vision.look.moves.candidates import MoveCandidates, PossibleArrival, PossibleDeparture
from tabletop_ar.vision.look.moves.outcomes import ModelOutcome, is_replaced, outcomes_of

# So many models that have changed in part, with nothing put down beside them, mean that the light has.
_HALF_CHANGED_MODELS = 4
# A model has plainly gone if its departure scores this much and under this much of its edges is left.
_GONE, _EDGES_LEFT = 1.5, 0.42
# With a lower score down to this, it may still be the one that has turned up elsewhere.
_MAY_HAVE_GONE = 0.8
_ARRIVED, _LIKE = 1.8, 1.2
# This share of those scores will do if nothing else has changed.
_FAIR = 0.6


def shows_other_light(found: MoveCandidates, outcomes: Sequence[ModelOutcome]) -> bool:
    moved = [each for each in outcomes if each.arrival and each.plain and _has_arrived(found, each)]
    boxes = [each.arrival.box for each in moved if each.arrival]
    half_changed = [
        model
        for model, suspect in found.suspects.items()
        if not (_has_gone(suspect) or any(suspect.departure.box.meets(box) for box in boxes))
        and not model.screened
        and all(each.model is not model for each in moved)
    ]
    return len(half_changed) >= _HALF_CHANGED_MODELS


def is_clear(found: MoveCandidates, outcomes: Sequence[ModelOutcome]) -> bool:
    """Whether something was plainly moved, and nothing else seems to have been."""
    moved = [each for each in outcomes if each.arrival and each.sure and _is_plain_move(found, each)]
    arrivals = [each.arrival for each in moved if each.arrival]
    changed = {each.model for each in outcomes if each.left and each.seen_to_go}
    changed |= {model for model, suspect in found.suspects.items() if suspect.score > _FAIR * _MAY_HAVE_GONE}
    changed -= {each.model for each in moved}
    return bool(moved) and all(is_replaced(model, arrivals) for model in changed)


def cautious(found: MoveCandidates) -> list[ModelOutcome]:
    """Outcomes with only the plainest moves in them. Other models stay, and are asked about if missed."""
    found.seek_sites()
    gone = {model for model, suspect in found.suspects.items() if _has_gone(suspect)}
    lifted = [model for model in found.movers if model.silhouette is None and found.seen_to_go(model)]
    sites = [site for site in found.sites if _stands_out(found, site)]
    outcomes = outcomes_of(found.narrowed({*gone, *lifted}, sites))
    moved = [each for each in outcomes if each.arrival and each.plain]
    arrivals = [each.arrival for each in moved if each.arrival]
    settled = {each.model for each in moved}
    replaced = [model for model in gone - settled if is_replaced(model, arrivals)]
    staying = [model for model in found.suspects if model not in settled and model not in replaced]
    sides = {model.kind.side for model in staying if found.suspects[model].score > _MAY_HAVE_GONE}
    return [
        *(
            replace(each, plain=False, seen_to_go=False) if each.model.kind.side in sides else each
            for each in moved
        ),
        *(ModelOutcome(model, left=True) for model in replaced),
        *(ModelOutcome(model, left=False, plain=False, missing=model in gone) for model in staying),
    ]


def _has_gone(suspect: PossibleDeparture) -> bool:
    return suspect.score > _GONE and suspect.persistence < _EDGES_LEFT


def _is_plain_move(found: MoveCandidates, outcome: ModelOutcome) -> bool:
    if suspect := found.suspects.get(outcome.model):
        left = suspect.score > _FAIR * _GONE and suspect.persistence < _EDGES_LEFT
    else:
        left = outcome.model.silhouette is None and found.seen_to_go(outcome.model)
    return left and _has_arrived(found, outcome)


def _has_arrived(found: MoveCandidates, outcome: ModelOutcome) -> bool:
    return any(site.arrival is outcome.arrival and _stands_out(found, site, _FAIR) for site in found.sites)


def _stands_out(found: MoveCandidates, site: PossibleArrival, share: float = 1.0) -> bool:
    """Whether a site scores well, and is not just a model of the same side that is differently lit."""
    arrival = site.arrival
    friends = [each for model, each in found.suspects.items() if model.kind.side == arrival.kind.side]
    crowded = any(not _has_gone(each) and each.departure.box.meets(arrival.box) for each in friends)
    return (
        site.gain > share * _ARRIVED
        and site.likeness > share * _LIKE
        and found.reference.heights.oddness(arrival.kind, arrival.silhouette.shape) <= 1
        and not (crowded and (share == 1 or site.evidence.persistence(arrival.opacity) > _EDGES_LEFT / 2))
    )
