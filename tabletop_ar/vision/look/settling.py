"""Moving the models as the outcomes, the tags or the referee say, and keeping the reference in step."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from tabletop_ar.table.pose import Pose
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.look.imaging.boxes import Box
from tabletop_ar.vision.look.models import Model
from tabletop_ar.vision.look.moves.evidence import Arrival
from tabletop_ar.vision.look.moves.fitting import collide
from tabletop_ar.vision.look.moves.glimpses import Glimpses
from tabletop_ar.vision.look.moves.outcomes import ModelOutcome, is_replaced
from tabletop_ar.vision.look.reference import Reference

# A model that may have gone is believed to have stayed if this much of what showed of it still does.
_STILL_SHOWING = 0.6
PLAINLY_SHOWING = 0.7
_TAB_DEGREES = 25.0
_MOST_TRACES = 3


class Settler:
    """Makes every change to where the models of one reference stand."""

    def __init__(self, reference: Reference) -> None:
        self.reference, self.view = reference, reference.view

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
            self.allow_for_click(model)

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

    def allow_for_click(self, model: Model) -> None:
        """A place given by eye gives way to where the model fits if that is plain; else its error grows."""
        assert model.pose and model.silhouette
        if model.showing > PLAINLY_SHOWING:
            model.pose = model.silhouette.pose
        off = math.dist(model.pose.at, model.silhouette.pose.at)
        fit = (0.14 if model.showing > PLAINLY_SHOWING else 0.2) * model.shape.width
        model.error = off + self.view.error(model.shape, model.pose, fit)

    def undo_wrong_guesses(self, glimpses: Glimpses) -> None:
        """If a model that was thought to have come out of hiding stirs there, it was its rival that did."""
        reference = self.reference
        for model in reference.standing:
            rivals = [reference.models[key] for key in model.rivals if key in reference.models]
            former, here = model.former, model.silhouette
            if (
                former
                and here
                and len(rivals) == 1
                and rivals[0].is_like(model)
                and glimpses.changed_in(former)
            ):
                (rival,) = rivals
                if rival.silhouette is None or rival.hidden:
                    rival.know(here.pose, model.error, math.inf)
                    reference.stand(rival, here.pose, here.shape)
                    model.know(former.pose, model.error, math.inf)
                    reference.stand(model, former.pose, former.shape)
                    rival.rivals, model.former, model.touched = {model.id}, None, True
                    reference.study(rival)
                    reference.study(model)

    def uncover(self, new: Pixels, where: Pixels) -> None:
        """Takes in a part of the picture that an arm hid in the reference, and sees who is there."""
        reference, view = self.reference, self.view
        under = []
        for model in reference.models.values():
            if model.pose and not (model.tagged or model.lost or (model.ousted and not model.silhouette)):
                box = (model.silhouette or view.silhouette(model.shape, model.pose)).box.overlap(view.box)
                under += [model] * bool(where[box.within()].any())
        reference.take(new, where)
        for model in under:
            assert model.pose
            lifted = model.silhouette is None
            if lifted and any(
                o.pose and collide(model.shape, model.pose, o.shape, o.pose) for o in reference.standing
            ):
                continue
            showed = model.showing
            reference.stand(model, model.pose)
            reference.study(model)
            if lifted and model.showing < _STILL_SHOWING * max(showed, PLAINLY_SHOWING):
                reference.lift(model)
            if showed < _STILL_SHOWING * model.showing and model.showing > PLAINLY_SHOWING:
                model.doubted = False  # it was only the arm that made it seem to have gone
            model.vanished = model.hidden and not (lifted or model.screened or model.out_of_view)

    def settle_plain_moves(
        self, new: Pixels, covered: Pixels, outcomes: Sequence[ModelOutcome], told: Mapping[Model, Pose]
    ) -> None:
        """With an arm over the table, takes in only what is sure. The rest waits for it to go."""
        # One that was lifted earlier must not claim the arrival of another whose going the arm hides.
        unjudged = {model.kind for model in self.reference.standing if model.covered}
        plain = [outcome for outcome in outcomes if outcome.arrival and outcome.sure and outcome.seen_to_go]
        plain = [
            outcome for outcome in plain if outcome.model.silhouette or outcome.model.kind not in unjudged
        ]
        arrivals = [outcome.arrival for outcome in plain if outcome.arrival]
        plain += [
            each
            for each in outcomes
            if each not in plain
            and (not each.left or (is_replaced(each.model, arrivals) and not self._lands(each)))
        ]
        waiting = [outcome.model for outcome in outcomes if outcome not in plain and outcome.model.silhouette]
        places = [outcome.model.silhouette for outcome in plain if outcome.left]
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
            self.settle(new, where & (1 - covered), plain, told, boxes)

    def settle(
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
        tagged = {key for key, model in reference.models.items() if model.tagged}
        for model in reference.models.values():
            model.rivals -= tagged
        reference.take(new, where)
        in_doubt = {each.model: each.model.showing for each in outcomes if not each.left}
        for each in outcomes:
            each.model.doubted |= each.missing
        moved = {*told, *(outcome.model for outcome in outcomes)}
        reference.introduce([model for model in told if not (model.tagged or reference.knows(model.kind))])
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

    def _lands(self, outcome: ModelOutcome) -> bool:
        return outcome.arrival is not None and self.view.holds(outcome.arrival.silhouette.pose.at)

    def _apply(self, outcome: ModelOutcome, new: Pixels, others: Sequence[Arrival]) -> None:
        model, arrival = outcome.model, outcome.arrival
        on_table = self._lands(outcome)
        model.likely = None
        if arrival and on_table and (outcome.plain or outcome.seen_to_go):
            self._arrive(outcome, arrival, new)
        elif arrival and not outcome.seen_to_go:
            model.likely, model.doubted = arrival.silhouette.pose if on_table else None, True
        elif outcome.left:
            taken = is_replaced(model, others)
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
        if not model.rivals:
            model.former = model.silhouette if outcome.rivals and not outcome.seen_to_go else None
        self.reference.stand(model, pose, arrival.silhouette.shape)
        model.pose, model.turn_error = pose, turn_error
        model.error = self.view.error(model.shape, pose, arrival.error)
        model.rivals |= outcome.rivals
        model.doubted = not outcome.plain
        model.ousted = model.handled = model.vouched_for = model.vanished = False
        if model.sure:
            self._rule_out(model)
        if outcome.sure and outcome.colours:
            self.reference.remember(model.kind, outcome.colours, outcome.likeness)
            self.reference.heights.remember(model.kind, arrival.silhouette.shape)
