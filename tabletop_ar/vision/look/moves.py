"""Working out what the models did between the reference picture and a new one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tabletop_ar.table.pose import Floats, Pose
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.look.accounts import Choice, best_accounts
from tabletop_ar.vision.look.boxes import Box, Patch, merged
from tabletop_ar.vision.look.colours import Palette, Tally
from tabletop_ar.vision.look.difference import Noise
from tabletop_ar.vision.look.evidence import Arrival, Departure, Event, Evidence
from tabletop_ar.vision.look.fitting import Fitter, collide
from tabletop_ar.vision.look.models import Kind, Model
from tabletop_ar.vision.look.reference import Reference

# What each deed costs an account before the picture is looked at, in the units of `Evidence.score`.
_LEAVING, _STAYING_OFF = 0.3, 0.3
_FROM_THE_HAND, _FROM_HIDING, _FROM_LONG_AGO, _FROM_THE_DEAD = 0.35, 0.9, 1.2, 2.0
_PER_BASE_MOVED, _FURTHEST_BASES = 0.012, 30
_UNLIKE, _MOST_UNLIKE = 6.0, 0.15
# A model whose departure scores less than this has plainly stayed.
_SUSPECT = -1.1
# An account is believed if every different one scores this much less.
_MARGIN = 0.45
# An arrival is believed only if it looks this much like its model, and has this little unexplained round it.
_LIKE, _STRIKINGLY_LIKE, _CROWDED = 0.3, 1.3, 0.45
# Edges that are still there count for a model having stayed, by this much for all that is beyond chance.
_PERSISTING, _CHANCE_PERSISTENCE = 8.0, 0.65
_RELIT_PERSISTENCE, _RELIT_MODELS = 0.35, 5
_WELL_LIKE = 1.2
_FILLED = 0.7
_PLAINLY_GONE = 1.0
_FRIENDS_PLACE = 0.8
_FAINTEST = 0.12
_MOST_SPOTS = 60


@dataclass(frozen=True)
class Outcome:
    """What became of a model that may not have stayed as it was."""

    model: Model
    left: bool
    arrival: Arrival | None = None
    plain: bool = True
    """There is no doubt that a model has arrived there, or that it has stayed or gone."""
    rivals: frozenset[str] = frozenset()
    """Other models that may be the one that arrived."""
    seen_to_go: bool = True
    """False if it was hidden, or has been off the table since before the last handful."""
    colours: Tally | None = None
    likeness: float = 0.0

    @property
    def sure(self) -> bool:
        return self.plain and not self.rivals


@dataclass(frozen=True, eq=False)
class _Site:
    """An arrival, with the stretch of picture that it lies in."""

    evidence: Evidence
    arrival: Arrival
    doubt: float


class MoveFinder:
    """Weighs one new picture against the reference."""

    def __init__(
        self, reference: Reference, picture: Pixels, noise: Noise, covered: Pixels, handful: int
    ) -> None:
        """`handful` is the number of the latest handful of models to be lifted."""
        self._reference, self._picture, self._noise, self._covered = reference, picture, noise, covered
        self._view, self._handful = reference.view, handful
        self._palettes: dict[Kind, Palette] = {}
        self._departures: dict[Model, tuple[Evidence, Departure, float]] = {}
        self._sites: list[_Site] = []
        self._unlikeness: dict[Model, dict[_Site, float]] = {}

    def outcomes(self, spots: Sequence[Box], told: Mapping[Model, Pose]) -> list[Outcome]:
        """From the spots that changed. `told` gives the new poses of models whose tags were read."""
        spots, models = spots[:_MOST_SPOTS], self._reference.models.values()
        if not spots or all(model.tagged or not (model.pose or model.awaited) for model in models):
            return []
        stretches = [self._evidence(box, told) for box in self._boxes(spots)]
        for evidence in stretches:
            self._find_departures(evidence, spots)
        self._excuse_relit()
        if any(score > _PLAINLY_GONE for _, _, score in self._departures.values()):
            self._handful += 1
        movers = list(self._departures)
        movers += [
            model
            for model in models
            if not (model.tagged or model.covered or model.lost or model in self._departures)
            and (model.hidden if model.silhouette else model.pose or model.awaited)
        ]
        self._fresh = sum(map(self._is_fresh, movers))
        for kind in dict.fromkeys(model.kind for model in movers):
            self._palettes[kind] = self._reference.palette_for(kind, filter(self._is_fresh, movers))
            fresh = sum(model.kind == kind and self._is_fresh(model) for model in movers)
            for evidence in stretches:
                self._find_sites(evidence, kind, spots, fresh + 2, told)
        return self._choose(movers) if self._sites or self._departures else []

    def _boxes(self, spots: Sequence[Box]) -> list[Box]:
        """Stretches of the picture that hold the whole of any model that touches a spot."""
        standing = [model.silhouette.box for model in self._reference.standing if model.silhouette]
        reach = float(np.percentile([max(box.shape) for box in standing] or [2 * self._view.base_pixels], 80))
        boxes = [spot.grown(0.8 * reach) for spot in spots]
        boxes += [box for box in standing if any(box.meets(spot) for spot in spots)]
        return merged(box.overlap(self._view.box) for box in boxes)

    def _palette(self, kind: Kind) -> Palette:
        return self._palettes.get(kind) or self._reference.palette(kind)

    def _evidence(self, box: Box, told: Mapping[Model, Pose]) -> Evidence:
        evidence = Evidence(box, self._picture, self._reference, self._noise, self._covered, self._palette)
        known: list[Event] = [evidence.departure(model) for model in evidence.standing if model in told]
        for model, pose in told.items():
            if (silhouette := self._view.silhouette(model.shape, pose)).box.meets(box):
                known.append(evidence.arrival(model.kind, silhouette))
        evidence.assume(known)
        return evidence

    def _find_departures(self, evidence: Evidence, spots: Sequence[Box]) -> None:
        for model in evidence.standing:
            assert model.mask and model.silhouette
            if model.tagged or model.covered or not any(model.mask.box.meets(spot) for spot in spots):
                continue
            departure = evidence.departure(model)
            # What little shows of a half-hidden model must speak for the whole.
            area = max(float(departure.mask.values.sum()), 0.2 * model.silhouette.area)
            score = evidence.score([departure], departure.box) / area
            if score > _SUSPECT:
                self._departures[model] = (evidence, departure, score)

    def _excuse_relit(self) -> None:
        """Lowers the scores of suspects whose edges are still there; the more so if many are, as when a lamp is lit."""
        persisting = {
            m: evidence.persistence(each.mask) for m, (evidence, each, _) in self._departures.items()
        }
        relit = sum(each > _RELIT_PERSISTENCE for each in persisting.values()) >= _RELIT_MODELS
        for model, persistence in persisting.items():
            evidence, departure, score = self._departures.pop(model)
            score -= (
                _PERSISTING * max(persistence - (_RELIT_PERSISTENCE if relit else _CHANCE_PERSISTENCE), 0)
                + 0.5 * relit
            )
            if score > _SUSPECT:
                self._departures[model] = (evidence, departure, score)

    def _find_sites(
        self, evidence: Evidence, kind: Kind, spots: Sequence[Box], most: int, told: Mapping[Model, Pose]
    ) -> None:
        departures = [departure for where, departure, _ in self._departures.values() if where is evidence]
        likely = [each for each in departures if self._departures[each.model][2] > -0.3]
        fixed = [
            (m.shape, m.pose)
            for m in evidence.standing
            if m.pose and m not in self._departures and not m.hidden
        ]
        fixed += [(model.shape, pose) for model, pose in told.items()]
        inside = [spot for spot in spots if spot.meets(evidence.box)]
        for arrival in Fitter(evidence, kind, likely, fixed).arrivals(inside, most + len(departures)):
            pose, box = arrival.silhouette.pose, arrival.box
            gain = (
                evidence.score([*likely, arrival], box) - evidence.score(likely, box)
            ) / arrival.silhouette.area
            likeness = evidence.likeness(arrival, likely)
            # What has plainly changed scores for any model, so the score is cut if it does not look like this one.
            doubt = (
                gain
                * float(np.clip((_WELL_LIKE - likeness) / _WELL_LIKE, 0, 1))
                * 0.8
                * self._reference.knows(kind)
            )
            if gain - doubt > _FAINTEST and likeness > -0.6:
                self._sites.append(_Site(evidence, arrival, doubt))

    def _is_fresh(self, model: Model) -> bool:
        """Whether it has only just been lifted, so that it is expected back."""
        if model.silhouette:
            return model in self._departures and self._departures[model][2] > 0
        return model.awaited or model.lifted_in >= self._handful and not model.ousted

    def _scores(self) -> tuple[Floats, Floats]:
        """What each event scores alone and with each other: first a suspect's staying, then each arrival."""
        events: list[tuple[Evidence, Event]] = [
            (e, departure) for e, departure, _ in self._departures.values()
        ]
        events += [(site.evidence, site.arrival) for site in self._sites]
        leavers, unit = len(self._departures), self._unit()
        alone = np.array([score for _, _, score in self._departures.values()] + [0.0] * len(self._sites))
        together, clash = np.zeros((len(events),) * 2), np.eye(len(events), dtype=bool)
        for row, (evidence, event) in enumerate(events):
            if row >= leavers:
                alone[row] = evidence.score([event], event.box) / unit - self._sites[row - leavers].doubt
            for column, (where, other) in enumerate(events[:row]):
                if where is evidence:
                    clash[row, column] = isinstance(event, Arrival) and _collide(event, other)
                    if not (clash[row, column] and column >= leavers):
                        together[row, column] = evidence.interaction(event, other) / unit
        together += together.T
        # The search starts with every suspect gone, so that no arrival is dropped for one not yet decided.
        sign = np.where(np.arange(len(events)) < leavers, -1.0, 1.0)
        alone = sign * (alone + together[:, :leavers].sum(axis=1))
        return alone, np.where(clash | clash.T, -np.inf, together * np.outer(sign, sign))

    def _unit(self) -> float:
        """The area in pixels of a usual model among those in question."""
        areas = [site.arrival.silhouette.area for site in self._sites]
        return float(np.median(areas or [m.silhouette.area for m in self._departures if m.silhouette]))

    def _choices(self, model: Model) -> list[Choice]:
        """First to be as it was; then, for a suspect, to be gone; then to be at each site."""
        leavers = list(self._departures)
        if model in leavers:
            choices, cost = (
                [Choice(leavers.index(model), 0.0), Choice(None, -_LEAVING - _STAYING_OFF)],
                _LEAVING,
            )
        elif model.silhouette:
            choices, cost = [Choice(None, 0.0)], _FROM_HIDING
        else:
            choices = [Choice(None, 0.0)]
            cost = (
                _FROM_THE_HAND
                if self._is_fresh(model)
                else _FROM_THE_DEAD
                if model.ousted
                else _FROM_LONG_AGO
            )
        for number, site in enumerate(self._sites, len(leavers)):
            if site.arrival.kind == model.kind:
                bases = (
                    math.dist(site.arrival.silhouette.pose.at, model.pose.at) / model.shape.width
                    if model.pose
                    else 0
                )
                score = -cost - _PER_BASE_MOVED * min(bases, _FURTHEST_BASES) - self._unlike(model, site)
                if model.pose and _same_place(site.arrival, model.pose) and not model.ousted:
                    score = max(score, -_LEAVING)
                elif any(
                    o.kind.side == model.kind.side and o.pose and _same_place(site.arrival, o.pose)
                    for o in leavers
                ):
                    score -= _FRIENDS_PLACE
                choices.append(Choice(number, score))
        return choices

    def _unlike(self, model: Model, site: _Site) -> float:
        """How much worse a model's portrait matches a site than the site that it matches best."""
        if not model.portrait or not self._is_fresh(model) or self._fresh < 2:
            return 0.0
        if model not in self._unlikeness:
            sites = [each for each in self._sites if each.arrival.kind == model.kind]
            poses = {each: each.arrival.silhouette.pose for each in sites}
            if not model.shape.period:
                poses = {each: Pose(*pose.at, model.portrait.pose.heading) for each, pose in poses.items()}
            self._unlikeness[model] = {
                each: model.portrait.unlikeness(self._picture, self._view, pose)
                for each, pose in poses.items()
            }
        apart = self._unlikeness[model]
        return _UNLIKE * min(apart[site] - min(apart.values()), _MOST_UNLIKE)

    def _choose(self, movers: Sequence[Model]) -> list[Outcome]:
        choices = [self._choices(model) for model in movers]
        made, scores = best_accounts(choices, *self._scores())
        leavers = len(self._departures)
        # For each account and model: the number of its site, or -1 if as it was, or -2 if gone.
        fates = np.column_stack(
            [
                np.array([-1, *(-2 if c.event is None else c.event - leavers for c in options[1:])])[
                    made[:, index]
                ]
                for index, options in enumerate(choices)
            ]
        )
        close = fates[scores > scores[0] - _MARGIN]
        events: list[Event] = [self._sites[fate].arrival for fate in fates[0] if fate >= 0]
        events += [
            self._departures[m][1]
            for m, fate in zip(movers, fates[0], strict=True)
            if fate != -1 and m in self._departures
        ]
        outcomes = []
        for index, (model, fate) in enumerate(zip(movers, fates[0].tolist(), strict=True)):
            if fate >= 0:
                outcomes.append(self._arrived(model, self._sites[fate], movers, close, events))
            elif fate == -2:
                outcomes.append(Outcome(model, left=True))
            elif model.silhouette and any(not self._stays(model, other) for other in close[:, index]):
                outcomes.append(Outcome(model, left=False, plain=False))
        return outcomes

    def _in_one_hand(self, one: Model, other: Model) -> bool:
        """Whether two models are doubles that were lifted together, so that it is no matter which is which."""
        together = (one.silhouette is None) == (other.silhouette is None)
        return one.is_like(other) and together and self._is_fresh(one) and self._is_fresh(other)

    def _stays(self, model: Model, fate: int) -> bool:
        assert model.pose
        return fate == -1 or (fate >= 0 and _same_place(self._sites[fate].arrival, model.pose))

    def _arrived(
        self, model: Model, site: _Site, movers: Sequence[Model], close: np.ndarray, events: Sequence[Event]
    ) -> Outcome:
        evidence, arrival, pose = site.evidence, site.arrival, site.arrival.silhouette.pose
        sure, rivals = True, set()
        for account in close.tolist():
            here = [
                other
                for other, fate in zip(movers, account, strict=True)
                if (fate >= 0 and _same_place(self._sites[fate].arrival, pose))
                or (fate == -1 and other.silhouette and other.pose and _same_place(arrival, other.pose))
            ]
            placed = {
                other
                for other, fate, best in zip(movers, account, close[0], strict=True)
                if min(fate, best) >= 0
            }
            doubles = [
                o
                for o in here
                if o is model or self._in_one_hand(o, model) or (o.is_like(model) and {o, model} <= placed)
            ]
            if not doubles:
                sure = sure and bool(here)
                rivals |= {other.id for other in here}
        others = [event for event in events if event is not arrival]
        likeness, crowding = evidence.likeness(arrival, others), _crowding(evidence, arrival, events)
        needed = (
            _LIKE
            if self._is_fresh(model)
            else max(_STRIKINGLY_LIKE, self._reference.usual_likeness(model.kind) - 0.5)
        )
        if model.pose and _same_place(arrival, model.pose):
            needed = _LIKE
        expected = (self._is_fresh(model) or needed == _LIKE) and self._reference.knows(model.kind)
        sure = (
            sure
            and likeness >= needed
            and crowding < _CROWDED
            and (expected or evidence.filled(arrival) > _FILLED)
        )
        # A tag that cannot be read is no reason to take a stranger for a model that nobody saw being lifted.
        sure = sure and (expected or model.follows)
        colours = evidence.tally(evidence.showing(arrival, others), arrival.silhouette)
        return Outcome(
            model, True, arrival, sure, frozenset(rivals), self._is_fresh(model), colours, likeness
        )


def _collide(arrival: Arrival, other: Event) -> bool:
    shape, pose = (
        (other.kind.shape, other.silhouette.pose)
        if isinstance(other, Arrival)
        else (other.model.shape, other.model.pose)
    )
    return pose is not None and collide(arrival.kind.shape, arrival.silhouette.pose, shape, pose)


def _same_place(arrival: Arrival, pose: Pose) -> bool:
    return math.dist(arrival.silhouette.pose.at, pose.at) < 0.4 * arrival.kind.shape.width


def _crowding(evidence: Evidence, arrival: Arrival, events: Sequence[Event]) -> float:
    """The share of the picture round an arrival that has changed for no known reason."""
    box = arrival.box.grown(0.3 * evidence.view.base_pixels).overlap(evidence.box)
    around = Patch(arrival.box, arrival.opacity.values).over(box) == 0
    return float(evidence.unexplained(events, box)[around].mean()) if around.any() else 0.0
