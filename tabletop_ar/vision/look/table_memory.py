"""Keeping the reference picture and the models up to date, one picture of the table at rest after another."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pieces import Terrain
from tabletop_ar.table.pose import Flags, Pose
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Picture, Pixels
from tabletop_ar.vision.look.imaging.boxes import Box, Patch
from tabletop_ar.vision.look.imaging.difference import Difference, Noise
from tabletop_ar.vision.look.imaging.silhouette import FRINGE
from tabletop_ar.vision.look.imaging.steadying import LightingChange, Steadier, exposed_as
from tabletop_ar.vision.look.imaging.viewpoint import Viewpoint
from tabletop_ar.vision.look.models import Model
from tabletop_ar.vision.look.moves.candidates import MoveCandidates
from tabletop_ar.vision.look.moves.evidence import Arrival
from tabletop_ar.vision.look.moves.fitting import collide
from tabletop_ar.vision.look.moves.outcomes import ModelOutcome, outcomes_of
from tabletop_ar.vision.look.reference import Reference

# Something large that reaches in from outside and lies still for this many seconds is no arm.
_ARM_SECONDS = 8.0
# A model is covered when this share of it is, and the table is busy when this share of it is.
_COVERED, _BUSY = 0.15, 0.004
# The share of a broad shadow that the reference takes on each time, so that it follows the room's light.
_RELIGHTING = 0.4
# A picture this many times darker than the reference shows nothing; this many either way, too little.
_DARK, _OTHER_LIGHT = 4.0, 1.8
# With this share of the table changed, it is another table, or seen from another place.
_UPHEAVAL = 0.45
# A model that may have gone is believed to have stayed if this much of what showed of it still does.
_STILL_SHOWING = 0.6
_PLAINLY_SHOWING = 0.7
_TAB_DEGREES = 25.0
_MOST_TRACES = 3


class TableMemory:
    """What one camera knows of the models on the table, by their look."""

    def __init__(
        self,
        picture: Picture,
        registration: Registration,
        layout: Layout,
        models: Mapping[str, Model],
        standing: Mapping[Model, Pose],
    ) -> None:
        """Starts from a picture in which some models stand at known poses. `models` may change later."""
        self.view = Viewpoint(registration, layout.size, layout.terrain, [m.shape for m in models.values()])
        self._steadier = Steadier(self.view, picture)
        self.reference = Reference(self.view, self._steadier.first, models, standing)
        self._busy_since = self._arms_since = math.inf
        self._arms = np.zeros(self.view.box.shape, np.uint8)
        self._worn_out = False
        for model in standing:
            if not model.tagged:
                self._allow_for_click(model)

    def suits(self, models: Iterable[Model]) -> bool:
        """False once it must be started afresh: for other light, another view, or much smaller models."""
        narrowest = float(np.percentile([model.shape.width for model in models], 25))
        return not self._worn_out and narrowest > 0.7 * self.view.narrowest

    def expects(self, model: Model) -> bool:
        """Whether a model has only just been lifted, or could not be judged, so is looked for next."""
        return model.covered or bool(
            model.pose and not model.silhouette and model.lifted_in >= self.reference.handful
        )

    def look(
        self,
        picture: Picture,
        now: float,
        registration: Registration,
        terrain: Sequence[Terrain],
        moving: Flags,
        told: Mapping[Model, Pose],
    ) -> list[ModelOutcome]:
        """Takes in a later picture. `moving` marks cells of its thumbnail; `told` has moved tags' poses."""
        view, reference = self.view, self.reference
        if tuple(terrain) != view.terrain:
            view.set_terrain(terrain)
        framed = self._steadier.steadied(picture, registration)
        self._worn_out = self._steadier.remeasured
        new, brighter = exposed_as(framed, reference.picture)
        shading = LightingChange(new, reference.picture, view.base_pixels)
        new = shading.undone(new)
        noise = Noise.between(new, reference.picture, view.on_table)
        difference = Difference(new, reference.picture, noise, view.base_pixels)
        covered = self._covered(difference, self._steadier.cells_framed(moving, picture), now)
        if brighter < 1 / _DARK or difference.share_of(view.on_table) > _UPHEAVAL:
            covered[:] = 1
            self._worn_out |= brighter >= 1 / _DARK and now - self._busy_since > _ARM_SECONDS
        for model in reference.standing:
            assert model.mask
            under = model.mask.values * covered[model.mask.box.within()]
            model.covered = bool(under.sum() > _COVERED * model.mask.values.sum())
        busy = np.count_nonzero(covered & view.on_table) > _BUSY * np.count_nonzero(view.on_table)
        self._busy_since = min(self._busy_since, now) if busy else math.inf
        spots = difference.spots(view.on_table & (1 - covered))
        spots += self._spots_of_screened_models(difference, spots)
        for model in reference.models.values():
            model.traces = () if model.silhouette else model.traces
            model.retraced = any(
                difference.stirs(Patch(box, np.ones(box.shape, bool))) for box in model.traces
            )
        outcomes = outcomes_of(MoveCandidates(reference, new, noise, covered, spots, told))
        if busy and now - self._busy_since < _ARM_SECONDS:
            self._settle_plain_moves(new, covered, outcomes, told)
        elif spots or told:
            self._settle(new, 1 - covered, outcomes, told, spots)
            if not busy:
                reference.relight(lambda pixels: shading.undone(pixels, -_RELIGHTING))
        self._worn_out |= not busy and not 1 / _OTHER_LIGHT < brighter < _OTHER_LIGHT
        return outcomes

    def place(self, poses: Mapping[Model, Pose | None]) -> None:
        """Puts models where they are known to stand, or with None takes them off the table."""
        reference = self.reference
        for model, pose in poses.items():
            if pose:
                self._stand_surely(model, pose)
                model.know(pose, 0.0, 0.0)
            else:
                reference.lift(model)
                model.pose = None
        placed = [model for model, pose in poses.items() if pose]
        reference.introduce(placed)
        for model in placed:
            self._allow_for_click(model)

    def _stand_surely(self, model: Model, pose: Pose) -> None:
        """Stands a model where a tag or the referee says. One that was only guessed there must give way."""
        reference, former = self.reference, model.silhouette and model.silhouette.pose
        reference.lift(model)
        for other in reference.standing:
            guessed = other.awaited or not other.sure
            if other.pose and guessed and collide(model.shape, pose, other.shape, other.pose):
                reference.lift(other)
                if other.awaited:
                    other.pose = None
                elif former and model.id in other.rivals:
                    # The two were mistaken for each other.
                    other.pose = former
                    reference.stand(other, former)
                    reference.study(other)
        reference.stand(model, pose)
        self._rule_out(model)

    def _rule_out(self, model: Model) -> None:
        """Removes a model whose place is sure from the others' lists of who they might be."""
        for other in self.reference.models.values():
            other.rivals.discard(model.id)

    def _allow_for_click(self, model: Model) -> None:
        """A place given by eye gives way to where the model fits if that is plain; else its error grows."""
        assert model.pose and model.silhouette
        if model.showing > _PLAINLY_SHOWING:
            model.pose = model.silhouette.pose
        off = math.dist(model.pose.at, model.silhouette.pose.at)
        fit = (0.14 if model.showing > _PLAINLY_SHOWING else 0.2) * model.shape.width
        model.error = off + self.view.error(model.shape, model.pose, fit)

    def _spots_of_screened_models(self, difference: Difference, spots: Sequence[Box]) -> list[Box]:
        """Spots for the models of which so little shows that their going would make none."""
        boxes = []
        for model in self.reference.standing if spots else ():
            assert model.silhouette and model.mask
            box = model.mask.box
            if model.screened and model.showing < _PLAINLY_SHOWING and not (box.empty or model.tagged):
                outline = Patch(box, model.silhouette.zones.over(box) > FRINGE)
                if not any(box.meets(spot) for spot in spots) and difference.stirs(outline):
                    boxes.append(box.grown(-min(box.shape) / 3))
        return boxes

    def _covered(self, difference: Difference, moving: Pixels, now: float) -> Pixels:
        """Where the table cannot be judged."""
        largest = max((m.silhouette.area for m in self.reference.standing if m.silhouette), default=0.0)
        arms = difference.arms(moving, self.view.on_table, self.view.narrowest, largest)
        if np.count_nonzero(arms & self._arms) <= 0.7 * np.count_nonzero(arms | self._arms):
            self._arms, self._arms_since = arms, now
        return moving | arms if now - self._arms_since < _ARM_SECONDS else moving

    def _settle_plain_moves(
        self, new: Pixels, covered: Pixels, outcomes: Sequence[ModelOutcome], told: Mapping[Model, Pose]
    ) -> None:
        """With an arm over the table, takes in only what is sure. The rest waits for it to go."""
        # One that was lifted earlier must not claim the arrival of another whose going the arm hides.
        unjudged = {model.kind for model in self.reference.standing if model.covered}
        plain = [outcome for outcome in outcomes if outcome.arrival and outcome.sure and outcome.seen_to_go]
        plain = [
            outcome for outcome in plain if outcome.model.silhouette or outcome.model.kind not in unjudged
        ]
        waiting = [outcome.model for outcome in outcomes if outcome not in plain and outcome.model.silhouette]
        places = [outcome.model.silhouette for outcome in plain]
        places += [outcome.arrival.silhouette for outcome in plain if outcome.arrival]
        # A model that has taken another's place must wait for that one's fate to be settled too.
        if any(
            m.silhouette and each and m.silhouette.box.meets(each.box) for m in waiting for each in places
        ):
            plain, places, waiting = [], [], waiting + [each.model for each in plain if each.model.silhouette]
        for model in waiting:
            model.covered = True
        places += [model.silhouette for model in told]
        places += [self.view.silhouette(model.shape, pose) for model, pose in told.items()]
        boxes = [
            each.box.grown(0.2 * self.view.base_pixels).overlap(self.view.box) for each in places if each
        ]
        where = np.zeros_like(covered)
        for box in boxes:
            where[box.within()] = 1
        if boxes:
            self._settle(new, where & (1 - covered), plain, told, boxes)

    def _settle(
        self,
        new: Pixels,
        where: Pixels,
        outcomes: Sequence[ModelOutcome],
        told: Mapping[Model, Pose],
        spots: Sequence[Box],
    ) -> None:
        """Takes the new picture into the reference where `where` is non-zero, and moves the models."""
        reference = self.reference
        if told or any(each.left and each.model.silhouette and each.seen_to_go for each in outcomes):
            self.reference.handful += 1
        for model in reference.models.values():
            box = model.likely and self.view.silhouette(model.shape, model.likely).box
            if box and any(box.meets(spot) for spot in spots):
                model.likely = None  # whatever was taken for it has gone
        traces = self._traces(outcomes, told, spots)
        for outcome in outcomes:
            self._apply(
                outcome, new, [each.arrival for each in outcomes if each.arrival and each is not outcome]
            )
            model = outcome.model
            if outcome.left and not (outcome.arrival or model.ousted) and model.pose:
                model.traces = traces
                if len(traces) == 1:
                    middle = np.reshape(traces[0], (2, 2)).mean(axis=0)
                    model.likely = Pose(*self.view.place(middle), model.pose.heading)
        for model, pose in told.items():
            self._stand_surely(model, pose)
        for model in reference.models.values():
            if model.tagged:
                self._rule_out(model)
        reference.take(new, where)
        in_doubt = {each.model: each.model.showing for each in outcomes if not each.left}
        moved = {*told, *(outcome.model for outcome in outcomes)}
        reference.introduce([model for model in told if not reference.knows(model.kind)])
        for model in reference.standing:
            assert model.mask
            if not model.covered and (model in moved or any(model.mask.box.meets(spot) for spot in spots)):
                reference.study(model)
        for model, showed in in_doubt.items():
            model.doubted |= model.hidden or model.showing < _STILL_SHOWING * showed

    def _traces(
        self, outcomes: Sequence[ModelOutcome], told: Mapping[Model, Pose], spots: Sequence[Box]
    ) -> tuple[Box, ...]:
        """The few small spots under cover that no model's going or coming accounts for."""
        view = self.view
        known = [model.silhouette for model in (*told, *(outcome.model for outcome in outcomes))]
        known += [outcome.arrival.silhouette for outcome in outcomes if outcome.arrival]
        known += [view.silhouette(model.shape, pose) for model, pose in told.items()]
        near = [each.box.grown(view.base_pixels / 2) for each in known if each]
        traces = tuple(
            spot
            for spot in spots
            if max(spot.shape) < 1.5 * view.base_pixels
            and view.openness[spot.grown(view.base_pixels / 2).overlap(view.box).within()].min() < 1
            and not any(spot.meets(box) for box in near)
        )
        return traces if len(traces) <= _MOST_TRACES else ()

    def _apply(self, outcome: ModelOutcome, new: Pixels, others: Sequence[Arrival]) -> None:
        model, arrival = outcome.model, outcome.arrival
        on_table = arrival is not None and self.view.holds(arrival.silhouette.pose.at)
        model.likely = None
        if arrival and on_table and (outcome.plain or outcome.seen_to_go):
            self._arrive(outcome, arrival, new)
        elif arrival and not outcome.seen_to_go:
            model.likely, model.doubted = arrival.silhouette.pose if on_table else None, True
        elif outcome.left:
            assert model.pose
            taken = any(
                collide(model.shape, model.pose, each.kind.shape, each.silhouette.pose) for each in others
            )
            self.reference.lift(model)
            model.lifted_in, model.ousted = self.reference.handful, taken or arrival is not None

    def _arrive(self, outcome: ModelOutcome, arrival: Arrival, new: Pixels) -> None:
        model, fitted = outcome.model, arrival.silhouette.pose
        heading, turn_error = fitted.heading, _TAB_DEGREES
        if not outcome.shows_tab:
            heading, turn_error = (
                (model.pose if model.pose and model.shape.base.round else fitted).heading,
                math.inf,
            )
            if model.portrait:
                heading, turn_error = model.portrait.heading(new, self.view, fitted)
            # A turn is measured from the last heading. An oblong base always gives its line.
            turn_error = min(max(turn_error, model.turn_error), math.inf if model.shape.base.round else 180.0)
        pose = Pose(*fitted.at, heading)
        self.reference.stand(model, pose, arrival.silhouette.shape)
        model.pose, model.turn_error = pose, turn_error
        model.error = self.view.error(model.shape, pose, arrival.error)
        model.rivals |= outcome.rivals
        model.doubted, model.ousted, model.handled, model.vouched_for = not outcome.plain, False, False, False
        if model.sure:
            self._rule_out(model)
        if outcome.sure and outcome.colours:
            self.reference.remember(model.kind, outcome.colours, outcome.likeness)
