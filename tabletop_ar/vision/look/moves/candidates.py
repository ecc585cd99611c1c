"""The models that may have left their places, and the places at which models may have arrived."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tabletop_ar.table.pose import Floats, Pose
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.look.imaging.boxes import Box, merged
from tabletop_ar.vision.look.imaging.colours import ColourDensity
from tabletop_ar.vision.look.imaging.difference import Noise
from tabletop_ar.vision.look.models import Kind, Model
from tabletop_ar.vision.look.moves.evidence import Arrival, Departure, Event, Evidence
from tabletop_ar.vision.look.moves.fitting import Fitter, collide
from tabletop_ar.vision.look.reference import Reference

# A departure that scores under the first did not happen, and one that scores over the last plainly did.
_STAYED, _PERHAPS_GONE, _PLAINLY_GONE = -1.1, -0.3, 1.0
# Edges that are still there count for a model having stayed, by this much for all that is beyond chance.
_PERSISTING, _CHANCE_PERSISTENCE = 8.0, 0.65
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
_LEAST_GAIN = 0.12
_MOST_SPOTS = 60


@dataclass(frozen=True, eq=False)
class PossibleDeparture:
    """A model that may have left its place, with the evidence and its score. Called a suspect for short."""

    evidence: Evidence
    departure: Departure
    score: float


@dataclass(frozen=True, eq=False)
class PossibleArrival:
    """A place where a model may have arrived, with the evidence and its score. Called a site for short."""

    evidence: Evidence
    arrival: Arrival
    gain: float
    """Its score with the likely suspects gone, less the doubt."""
    doubt: float
    """Taken off its score, since any model scores where much has changed, even one of other colours."""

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
        self._spots, self._told, self._handful = spots[:_MOST_SPOTS], told, reference.handful
        self._palettes: dict[Kind, ColourDensity] = {}
        self._relit = False
        self.suspects: dict[Model, PossibleDeparture] = {}
        self.sites: list[PossibleArrival] = []
        self.movers: list[Model] = []
        """The suspects, then the models that could turn up without being seen to leave anywhere."""
        free = [m for m in reference.models.values() if not (m.tagged or m.covered) and (m.pose or m.awaited)]
        if not (spots and free):
            return
        stretches = [self._evidence(box, noise, covered) for box in self._boxes()]
        self._find_suspects(stretches, free)
        self._handful += any(suspect.score > _PLAINLY_GONE for suspect in self.suspects.values())
        unseen = [m for m in free if (m.hidden or not m.silhouette) and not m.lost and m not in self.suspects]
        self.movers = [*self.suspects, *unseen]
        for kind in dict.fromkeys(model.kind for model in self.movers):
            expected = [model for model in self.movers if model.kind == kind and self.seen_to_go(model)]
            self._palettes[kind] = reference.palette_for(kind, expected)
            for evidence in stretches:
                self._find_sites(evidence, kind, len(expected) + 2)
        self._favour_best_likeness()

    def seen_to_go(self, model: Model) -> bool:
        """Whether it has only just been lifted, or is awaited, so that it should turn up somewhere."""
        if suspect := self.suspects.get(model):
            assert model.silhouette and model.telling
            return suspect.score > 0 or model.telling.values.sum() < _FAINT * model.silhouette.area
        lifted = model.lifted_in >= self._handful and not (model.ousted or model.overtaken)
        return model.missed or model.retraced or (model.silhouette is None and (model.awaited or lifted))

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
        boxes = [spot.grown(0.8 * reach) for spot in self._spots]
        boxes += [box for box in standing if any(box.meets(spot) for spot in self._spots)]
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
        found = {}
        for evidence in stretches:
            for model in evidence.standing:
                assert model.mask and model.silhouette
                spots = [spot for spot in self._spots if spot.meets(evidence.box)]
                if model in free and any(model.mask.box.meets(spot) for spot in spots):
                    departure = evidence.departure(model)
                    # What little shows of a half-hidden model must speak for the whole.
                    area = max(float(departure.mask.values.sum()), 0.2 * model.silhouette.area)
                    if (score := evidence.score([departure], departure.box) / area) > _STAYED:
                        found[PossibleDeparture(evidence, departure, score)] = evidence.persistence(
                            departure.mask
                        )
        relit = sum(persistence > _RELIT_PERSISTENCE for persistence in found.values()) >= _RELIT_MODELS
        self._relit = relit
        for suspect, persistence in found.items():
            model = suspect.departure.model
            excess = max(persistence - (_RELIT_PERSISTENCE if relit else _CHANCE_PERSISTENCE), 0)
            if excess and model.silhouette:
                # They may be those of its surroundings if it hardly shows, or of a model of other colours.
                strange = suspect.evidence.strangeness(suspect.evidence.arrival(model.kind, model.silhouette))
                excess *= min(2 * model.showing, 1) * (strange < _OTHER_COLOURS)
            score = suspect.score - _PERSISTING * excess - _RELIT * relit
            if score > _STAYED:
                self.suspects[model] = replace(suspect, score=score)

    def _favour_best_likeness(self) -> None:
        """Where several kinds fit one place, doubts those that are plainly less like it than another."""
        likeness = {site: site.evidence.likeness(site.arrival) for site in self.sites}
        for number, site in enumerate(self.sites):
            best = max(likeness[other] for other in likeness if _collide(site.arrival, other.arrival))
            doubt = _PER_LIKENESS * max(best - likeness[site] - _AS_LIKE, 0)
            self.sites[number] = replace(site, gain=site.gain - doubt, doubt=site.doubt + doubt)

    def _find_sites(self, evidence: Evidence, kind: Kind, most: int) -> None:
        here = [suspect for suspect in self.suspects.values() if suspect.evidence is evidence]
        gone = [suspect.departure for suspect in here if suspect.score > _PERHAPS_GONE]
        staying = [model for model in evidence.standing if model not in self.suspects and not model.hidden]
        fixed = [(model.shape, model.silhouette.pose) for model in staying if model.silhouette]
        fixed += [(model.shape, pose) for model, pose in self._told.items()]
        spots = [spot for spot in self._spots if spot.meets(evidence.box)]
        for arrival in Fitter(evidence, kind, gone, fixed).arrivals(spots, most + len(here)):
            gain = evidence.score([*gone, arrival], arrival.box) - evidence.score(gone, arrival.box)
            gain /= arrival.silhouette.area
            likeness = evidence.likeness(arrival)
            doubt = 0.8 * gain * min(max(1 - likeness / _WELL_LIKE, 0), 1) * self.reference.knows(kind)
            if self._relit:
                doubt += _PERSISTING * max(evidence.persistence(arrival.opacity) - _RELIT_PERSISTENCE, 0)
            if gain - doubt > _LEAST_GAIN and likeness > _UNLIKE:
                self.sites.append(PossibleArrival(evidence, arrival, gain - doubt, doubt))


def _collide(arrival: Arrival, other: Event) -> bool:
    shape = other.kind.shape if isinstance(other, Arrival) else other.model.shape
    silhouette = other.silhouette if isinstance(other, Arrival) else other.model.silhouette
    assert silhouette
    return collide(arrival.kind.shape, arrival.silhouette.pose, shape, silhouette.pose)
