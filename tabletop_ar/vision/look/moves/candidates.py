"""The models that may have left their places, and the places at which models may have arrived."""

import copy
import math
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tabletop_ar.table.pose import Floats, Pose
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.look.imaging.boxes import Box, merged
from tabletop_ar.vision.look.imaging.colours import ColourDensity
from tabletop_ar.vision.look.imaging.difference import Noise
from tabletop_ar.vision.look.models import Kind, Model
from tabletop_ar.vision.look.moves.evidence import Arrival, Departure, Event, Evidence
from tabletop_ar.vision.look.moves.fitting import LEAST_SCORE, PER_HEIGHT_STEP, Fitter, collide
from tabletop_ar.vision.look.moves.glimpses import Glimpses
from tabletop_ar.vision.look.reference import Reference

# A departure that scores under the first did not happen, and one that scores over the last plainly did.
_STAYED, _PERHAPS_GONE, _PLAINLY_GONE = -1.1, -0.3, 1.0
# Edges that are still there count for a model having stayed, by this much for all that is beyond chance.
_PERSISTING, _CHANCE_PERSISTENCE = 8.0, 0.65
# The edges may be the ground's own, so they do not quite clear one of a few suspects.
_FEW_SUSPECTS, _ONLY_EDGES_STAYED = 3, -0.45
# When this many suspects keep this much of their edges, the light has changed, and each scores so much less.
_RELIT_MODELS, _RELIT_PERSISTENCE, _RELIT = 5, 0.35, 1.3
# With less than this share of a model standing out, little can be seen of its going.
_FAINT = 0.55
# An arrival less like its model than the first is no arrival; up to the second, its score is cut.
_UNLIKE, _WELL_LIKE = -0.6, 1.2
# With this share of what has changed in colours that are strange to it, a model may have been replaced.
_OTHER_COLOURS = 0.5
# Of two kinds at one place, the less like pays this for each unit of likeness beyond a small difference.
_PER_LIKENESS, _AS_LIKE = 2.5, 0.25
_LEAST_GAIN, _PLAINLY_ARRIVED = 0.12, 1.0
# A kind of which none is expected is fitted closely only where it scores this much at first sight.
_WORTH_A_LOOK, _WORTH_A_LOOK_IF_DEAD = 0.6, 2.5
# Any dark patch that is bared scores up to this as a dark model, whose colours are fewer than the ground's.
_BARED = 1.5
_MOST_IN_A_HEAP = 4
_MOST_SPOTS = 60


@dataclass(frozen=True, eq=False)
class PossibleDeparture:
    """A model that may have left its place, with the evidence and its score. Called a suspect for short."""

    evidence: Evidence
    departure: Departure
    score: float
    persistence: float
    """How well its edges are still there."""


@dataclass(frozen=True, eq=False)
class PossibleArrival:
    """A place where a model may have arrived, with the evidence and its score. Called a site for short."""

    evidence: Evidence
    arrival: Arrival
    gain: float
    """Its score with the likely suspects gone, less the doubt."""
    doubt: float
    """Taken off its score, since any model scores where much has changed, even one of other colours."""
    likeness: float

    @property
    def pose(self) -> Pose:
        return self.arrival.silhouette.pose


class MoveCandidates:
    """Every departure and arrival that may have happened between the reference and a new picture."""

    def __init__(
        self,
        reference: Reference,
        picture: Pixels,
        noise: Noise,
        covered: Pixels,
        spots: Sequence[Box],
        told: Mapping[Model, Pose],
    ) -> None:
        """`spots` are where the picture has changed; `told` has the new poses of models whose tags moved."""
        self.reference, self.picture = reference, picture
        self.spots, self._told, self._handful = spots[:_MOST_SPOTS], told, reference.handful
        self._palettes: dict[Kind, ColourDensity] = {}
        self._relit = self._sought = False
        self.suspects: dict[Model, PossibleDeparture] = {}
        self.sites: list[PossibleArrival] = []
        self.movers: list[Model] = []
        """The suspects, then the models that could turn up without being seen to leave anywhere."""
        self.stirred: set[Model] = set()
        """Those of the movers that are under cover, and of which a glimpse has changed."""
        free = [m for m in reference.models.values() if not (m.tagged or m.covered or m in told)]
        free = [model for model in free if model.pose or model.awaited]
        self._glimpses = Glimpses(reference, picture, noise, spots)
        self._stretches = (
            [self._evidence(box, noise, covered) for box in self._boxes()] if spots and free else []
        )
        if not self._stretches:
            return
        self._find_suspects(self._stretches, free)
        self._handful += any(suspect.score > _PLAINLY_GONE for suspect in self.suspects.values())
        unseen = [m for m in free if (m.hidden or not m.silhouette) and not m.lost and m not in self.suspects]
        self.movers = [*self.suspects, *unseen]

    def seek_sites(self) -> None:
        """Fills in the sites, which cost far more than the suspects."""
        if self._sought:
            return
        self._sought = True
        for kind in dict.fromkeys(model.kind for model in self.movers):
            expected = [model for model in self.movers if model.kind == kind and self.seen_to_go(model)]
            self._palettes[kind] = self.reference.palette_for(kind, expected)
            if not self.reference.knows(kind) and any(model.announced for model in expected):
                # Only its shape can pick out the first of a kind, so it is given the colours of what is new.
                first, *others = (evidence.changed_colours() for evidence in self._stretches)
                self._palettes[kind] = ColourDensity(sum(others, first))
            for evidence in self._stretches:
                self._find_sites(evidence, kind, len(expected))
        self._favour_best_likeness()
        for model in self.movers if self.sites else ():
            if model.screened and model.pose and not model.ousted:
                silhouette = model.silhouette or self.reference.view.silhouette(model.shape, model.pose)
                if self._glimpses.changed_in(silhouette):
                    self.stirred.add(model)

    def narrowed(self, movers: Container[Model], sites: Iterable[PossibleArrival]) -> "MoveCandidates":
        """A copy in which only these models can have moved, and only to these sites."""
        other = copy.copy(self)
        other.suspects = {model: each for model, each in self.suspects.items() if model in movers}
        other.movers, other.sites = [model for model in self.movers if model in movers], list(sites)
        return other

    def seen_to_go(self, model: Model) -> bool:
        """Whether it has only just been lifted, or is awaited, so that it should turn up somewhere."""
        if suspect := self.suspects.get(model):
            assert model.silhouette and model.telling
            faint = model.telling.values.sum() < _FAINT * model.silhouette.area
            return (
                suspect.score > 0
                or faint
                or (len(self.suspects) == 1 and suspect.score >= _ONLY_EDGES_STAYED)
            )
        lifted = model.lifted_in >= self._handful and not (model.ousted or model.overtaken)
        if model.silhouette:
            return model.missed or model.vanished
        return model.missed or model.retraced or model.awaited or lifted

    def scores(self) -> tuple[Floats, Floats]:
        """What each event scores alone and with each other: first each suspect's staying, then each site."""
        events: list[tuple[Evidence, Event]] = [(s.evidence, s.departure) for s in self.suspects.values()]
        events += [(site.evidence, site.arrival) for site in self.sites]
        count = len(self.suspects)
        areas = [site.arrival.silhouette.area for site in self.sites]
        area = float(np.median(areas or [m.silhouette.area for m in self.suspects if m.silhouette]))
        alone = [suspect.score for suspect in self.suspects.values()]
        alone += [s.evidence.score([s.arrival], s.arrival.box) / area - s.doubt for s in self.sites]
        together, clash = np.zeros((len(events),) * 2), np.eye(len(events), dtype=bool)
        for row, (evidence, event) in enumerate(events):
            for column, (where, other) in enumerate(events[:row]):
                if where is evidence:
                    clash[row, column] = isinstance(event, Arrival) and _collide(event, other)
                    if column < count or not clash[row, column]:
                        together[row, column] = evidence.interaction(event, other) / area
        together += together.T
        # The search starts with every suspect gone, so that no arrival is dropped for one not yet decided.
        sign = np.where(np.arange(len(events)) < count, -1.0, 1.0)
        together, from_gone = together * np.outer(sign, sign), together[:, :count].sum(axis=1)
        return sign * (alone + from_gone), np.where(clash | clash.T, -np.inf, together)

    def _boxes(self) -> list[Box]:
        """Stretches of the picture that hold the whole of any model that touches a spot."""
        view = self.reference.view
        standing = [model.silhouette.box for model in self.reference.standing if model.silhouette]
        reach = float(
            np.percentile([max(box.shape) for box in standing] or [round(3 * view.base_pixels)], 80)
        )
        boxes = [spot.grown(0.8 * reach) for spot in self.spots]
        boxes += [box for box in standing if any(box.meets(spot) for spot in self.spots)]
        return merged(box.overlap(view.box) for box in boxes)

    def _palette(self, kind: Kind) -> ColourDensity:
        return self._palettes.get(kind) or self.reference.palette(kind)

    def _evidence(self, box: Box, noise: Noise, covered: Pixels) -> Evidence:
        evidence = Evidence(box, self.picture, self.reference, noise, covered, self._palette)
        known: list[Event] = [evidence.departure(model) for model in evidence.standing if model in self._told]
        for model, pose in self._told.items():
            if (silhouette := evidence.view.silhouette(model.shape, pose)).box.meets(box):
                known.append(evidence.arrival(model.kind, silhouette))
        evidence.assume(known)
        return evidence

    def _find_suspects(self, stretches: Sequence[Evidence], free: Sequence[Model]) -> None:
        found = []
        for evidence in stretches:
            for model in evidence.standing:
                assert model.mask and model.silhouette
                spots = [spot for spot in self.spots if spot.meets(evidence.box)]
                if model in free and any(model.mask.box.meets(spot) for spot in spots):
                    departure = evidence.departure(model)
                    # What little shows of a half-hidden model must speak for the whole.
                    area = max(float(departure.mask.values.sum()), 0.2 * model.silhouette.area)
                    if (score := evidence.score([departure], departure.box) / area) > _STAYED:
                        persistence = evidence.persistence(departure.mask)
                        found.append(PossibleDeparture(evidence, departure, score, persistence))
        relit = sum(suspect.persistence > _RELIT_PERSISTENCE for suspect in found) >= _RELIT_MODELS
        self._relit = relit
        for suspect in found:
            model = suspect.departure.model
            excess = max(suspect.persistence - (_RELIT_PERSISTENCE if relit else _CHANCE_PERSISTENCE), 0)
            if excess and model.silhouette:
                # They may be those of its surroundings if it hardly shows, or of a model of other colours.
                strange = suspect.evidence.strangeness(suspect.evidence.arrival(model.kind, model.silhouette))
                excess *= min(2 * model.showing, 1) * (strange < _OTHER_COLOURS)
            score = suspect.score - _PERSISTING * excess - _RELIT * relit
            if len(found) <= _FEW_SUSPECTS and suspect.score > _PERHAPS_GONE:
                score = max(score, _ONLY_EDGES_STAYED)
            if score > _STAYED:
                self.suspects[model] = replace(suspect, score=score)
        # What has changed round a hidden model may be only a neighbour's going, or its shadow's.
        reach = self.reference.view.base_pixels / 2
        plain = [each.departure for each in self.suspects.values() if each.score > _PLAINLY_GONE]
        gone = [each.box.grown(reach) for each in plain if not each.model.hidden]
        for model in [model for model in self.suspects if model.hidden and model.screened]:
            if any(map(self.suspects[model].departure.box.meets, gone)):
                del self.suspects[model]

    def _favour_best_likeness(self) -> None:
        """Where several kinds fit one place, doubts those that are plainly less like it than another."""
        expected = {model.kind for model in self.movers if self.seen_to_go(model)}
        for number, site in enumerate(self.sites):
            # A kind of the same side that is not expected is more likely painted alike than the better match.
            best = max(
                other.likeness
                for other in self.sites
                if _collide(site.arrival, other.arrival)
                and (
                    other is site
                    or other.arrival.kind in expected
                    or other.arrival.kind.side != site.arrival.kind.side
                )
            )
            doubt = _PER_LIKENESS * max(best - site.likeness - _AS_LIKE, 0)
            self.sites[number] = replace(site, gain=site.gain - doubt, doubt=site.doubt + doubt)

    def _find_sites(self, evidence: Evidence, kind: Kind, expected: int) -> None:
        """`expected` is how many of this kind have been seen to go."""
        here = [suspect for suspect in self.suspects.values() if suspect.evidence is evidence]
        events: list[Event] = [suspect.departure for suspect in here if suspect.score > _PERHAPS_GONE]
        staying = [model for model in evidence.standing if model not in self.suspects and not model.hidden]
        fixed = [(model.shape, model.silhouette.pose) for model in staying if model.silhouette]
        fixed += [(model.shape, pose) for model, pose in self._told.items()]
        spots = [spot for spot in self.spots if spot.meets(evidence.box)]
        most = expected + 1 + bool(expected) + len(here)
        found: list[PossibleArrival] = []
        alive = any(model.kind == kind and not model.ousted for model in self.movers)
        least = LEAST_SCORE if expected else _WORTH_A_LOOK if alive else _WORTH_A_LOOK_IF_DEAD
        # Alone, the second of two that overlap in the picture slides onto the first. So it is sought again.
        for _ in range(min(max(expected, 1), _MOST_IN_A_HEAP)):
            arrivals = Fitter(evidence, kind, self.reference.heights, events, fixed).arrivals(
                spots, most, least
            )
            sites = [site for arrival in arrivals if (site := self._site(evidence, arrival, events))]
            best = max(sites, key=lambda site: site.gain, default=None)
            found += [site for site in sites if not any(_is_same(site, other) for other in found)]
            if best is None or best.gain < _PLAINLY_ARRIVED:
                break
            events, fixed, most = [*events, best.arrival], [*fixed, (kind.shape, best.pose)], 1
        self.sites += found

    def _site(self, evidence: Evidence, arrival: Arrival, events: Sequence[Event]) -> PossibleArrival | None:
        """None if it adds too little to these events to be worth weighing."""
        gain = evidence.score([*events, arrival], arrival.box) - evidence.score(events, arrival.box)
        gain /= arrival.silhouette.area
        likeness = evidence.likeness(arrival)
        doubt = 0.8 * gain * min(max(1 - likeness / _WELL_LIKE, 0), 1) * self.reference.knows(arrival.kind)
        doubt += (
            gain * PER_HEIGHT_STEP * self.reference.heights.oddness(arrival.kind, arrival.silhouette.shape)
        )
        doubt += _BARED * evidence.may_be_bared(arrival)
        if self._relit:
            doubt += _PERSISTING * max(evidence.persistence(arrival.opacity) - _RELIT_PERSISTENCE, 0)
        if gain - doubt <= _LEAST_GAIN or likeness <= _UNLIKE:
            return None
        return PossibleArrival(evidence, arrival, gain - doubt, doubt, likeness)


def _is_same(site: PossibleArrival, other: PossibleArrival) -> bool:
    return math.dist(site.pose.at, other.pose.at) < 0.1 * site.arrival.kind.shape.width


def _collide(arrival: Arrival, other: Event) -> bool:
    shape = other.kind.shape if isinstance(other, Arrival) else other.model.shape
    silhouette = other.silhouette if isinstance(other, Arrival) else other.model.silhouette
    assert silhouette
    return collide(arrival.kind.shape, arrival.silhouette.pose, shape, silhouette.pose)
