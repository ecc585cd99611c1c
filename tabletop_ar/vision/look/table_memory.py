"""Keeping the reference picture and the models up to date, one picture of the table at rest after another."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pieces import Terrain
from tabletop_ar.table.pose import Flags, Floats, Pose
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Picture, Pixels
from tabletop_ar.vision.look.imaging.boxes import Box, Patch
from tabletop_ar.vision.look.imaging.comparison import Comparison
from tabletop_ar.vision.look.imaging.difference import Difference
from tabletop_ar.vision.look.imaging.silhouette import FRINGE
from tabletop_ar.vision.look.imaging.steadying import Steadier
from tabletop_ar.vision.look.imaging.viewpoint import Viewpoint
from tabletop_ar.vision.look.models import Model
from tabletop_ar.vision.look.moves.candidates import MoveCandidates
from tabletop_ar.vision.look.moves.glimpses import Glimpses
from tabletop_ar.vision.look.moves.other_light import cautious, is_clear, shows_other_light
from tabletop_ar.vision.look.moves.outcomes import ModelOutcome, outcomes_of
from tabletop_ar.vision.look.reference import Reference
from tabletop_ar.vision.look.settling import PLAINLY_SHOWING, Settler

# Something large that reaches in from outside and lies still for this many seconds is no arm.
_ARM_SECONDS = 8.0
# A model is covered when this share of it is, and the table is busy when this share of it is.
_COVERED, _BUSY = 0.15, 0.004
# With this share of the table changed, it is another table, or seen from another place.
_UPHEAVAL = 0.45
# A picture this many times darker than the reference shows nothing; this many either way, it is other light.
_DARK, _OTHER_EXPOSURE = 4.0, 1.8
# So it is if it differs by this many levels all over, and by this many times as much as noise alone makes.
_OTHER_LEVELS, _OVER_GRAIN = 6.0, 1.6
# Other light is often a player leaning over, so the former is given this many seconds to come back.
_LEANING_SECONDS = 3.0
# Another camera has this many seconds to miss a model that has turned up here.
_WORD_SECONDS = 1.4
# With more models changed than this, it really is an arm.
_MOST_UNDER_AN_ARM = 6


class _OtherLight(NamedTuple):
    """The latest picture whose light was not the reference's, and since when that has been so."""

    picture: Pixels
    moving: Pixels
    since: float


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
        self._busy_since = self._stranger_since = math.inf
        self.awaits_word = False
        """A model has come into view, and another camera may be about to say which one it has lost."""
        self._arms_since: Floats | None = None
        """For each pixel, since when an arm has seemed to lie there."""
        self._took_an_arm = False
        self._worn_out = False
        self._settler = Settler(self.reference)
        self._other_light: _OtherLight | None = None
        self._grain = 0.0
        """By how many levels two pictures of the very same thing have been found to differ."""
        for model in standing:
            if not model.tagged:
                self._settler.allow_for_click(model)

    def suits(self, models: Iterable[Model]) -> bool:
        """False once it must be started afresh: for another table or view, or much smaller models."""
        narrowest = float(np.percentile([model.shape.width for model in models], 25))
        return not self._worn_out and narrowest > 0.7 * self.view.narrowest

    @property
    def unsettled(self) -> bool:
        """Whether some of the last picture waits for an arm to go, for the light, or for another camera."""
        return self._busy_since < math.inf or self._other_light is not None or self.awaits_word

    def expects(self, model: Model) -> bool:
        """Whether a model has only just been lifted, or could not be judged, so is looked for next."""
        return model.covered or bool(
            model.pose and not model.silhouette and model.lifted_in >= self.reference.handful
        )

    def place(self, poses: Mapping[Model, Pose | None]) -> None:
        """Puts models where they are known to stand, or with None takes them off the table."""
        self._settler.place(poses)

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
        reference.catch_up()
        framed = self._steadier.steadied(picture, registration)
        motion = self._steadier.cells_framed(moving, picture)
        self._worn_out = self._steadier.remeasured
        comparison, outcomes = Comparison(framed, reference.picture, view), []
        self._grain = min(self._grain, comparison.noise.brightness)
        waiting, self._other_light = self._other_light, None
        if waiting and self._has_stayed(waiting, framed, comparison):
            outcomes, waiting = self._in_other_light(waiting.picture, waiting.moving, now, {}) or [], None
            comparison = Comparison(framed, reference.picture, view)
        since = waiting.since if waiting else now
        # Only untagged models have the table looked at again unprompted.
        untagged = any(model.follows for model in reference.models.values())
        may_wait = untagged and not told and now - since < _LEANING_SECONDS
        later = self._in_this_light(comparison, motion, now, told)
        if later is None:
            later = self._in_other_light(framed, motion, now, told, may_wait)
        if later is None:
            self._other_light = _OtherLight(framed.copy(), motion, since)
        return outcomes + (later or [])

    def _has_stayed(self, other: _OtherLight, framed: Pixels, comparison: Comparison) -> bool:
        """Whether a later picture has the other light too, and something has been moved in it since."""
        since = Comparison(framed, other.picture, self.view)
        if not since.difference.spots(self.view.on_table):
            self._grain = since.noise.brightness
            return False
        return since.noise.brightness < 0.7 * comparison.noise.brightness

    def _in_this_light(
        self, comparison: Comparison, moving: Pixels, now: float, told: Mapping[Model, Pose]
    ) -> list[ModelOutcome] | None:
        """Judges and settles a picture; or if its light is too unlike the reference's, returns None."""
        brighter = comparison.exposure.brighter
        if brighter >= 1 / _DARK and (
            comparison.noise.brightness > max(_OTHER_LEVELS, _OVER_GRAIN * self._grain)
            or not 1 / _OTHER_EXPOSURE < brighter < _OTHER_EXPOSURE
        ):
            return None
        found, covered, busy = self._candidates(comparison, moving, now, told)
        outcomes = outcomes_of(found)
        if shows_other_light(found, outcomes):
            return None
        if busy and not told and (plain := self._without_arms(comparison, moving, covered, outcomes)):
            self._settler.settle_plain_moves(comparison.new, moving, plain, told)
            return plain
        if self._took_an_arm and not is_clear(found, outcomes):
            outcomes = cautious(found)  # what has lain still for so long may yet be an arm
        stranger = self._shows_a_stranger(found.spots, outcomes, told)
        self._stranger_since = min(self._stranger_since, now) if stranger else math.inf
        self.awaits_word = 0 <= now - self._stranger_since < _WORD_SECONDS
        if self.awaits_word or (busy and now - self._busy_since < _ARM_SECONDS):
            self._settler.settle_plain_moves(comparison.new, covered, outcomes, told)
        elif found.spots or told:
            if not busy:
                # With the room's shadows as they now are, the next picture needs least correcting.
                self.reference.relight(lambda pixels: comparison.lighting.undone(pixels, -1))
            picture = comparison.new if busy else comparison.exposed
            self._settler.settle(picture, 1 - covered, outcomes, told, found.spots)
        return outcomes

    def _without_arms(
        self, comparison: Comparison, moving: Pixels, covered: Pixels, outcomes: Sequence[ModelOutcome]
    ) -> list[ModelOutcome]:
        """The plain moves, if there are more of them when what was taken for a still arm is judged too.

        Models near the camera, with shadows that reach the edge of the picture, can look just like one.
        """
        view, reference = self.view, self.reference
        hidden = [model for model in reference.standing if model.covered]
        lost = any(each.left and not (each.arrival and each.plain) for each in outcomes)
        if (moving & view.on_table).any() or covered.all() or not (hidden or lost):
            return []
        for model in hidden:
            model.covered = False
        spots = comparison.difference.spots(view.on_table)
        found = MoveCandidates(reference, comparison.new, comparison.noise, moving, spots, {})
        others = outcomes_of(found) if 0 < len(found.suspects) <= _MOST_UNDER_AN_ARM else []
        sure = [sum(bool(each.arrival and each.sure) for each in both) for both in (outcomes, others)]
        if sure[1] > sure[0] and is_clear(found, others):
            return others
        for model in hidden:
            model.covered = True
        return []

    def _shows_a_stranger(
        self, spots: Sequence[Box], outcomes: Sequence[ModelOutcome], told: Mapping[Model, Pose]
    ) -> bool:
        """Whether something has appeared that may be an untagged model from beyond this camera's view."""
        if not any(
            model.follows and model.out_of_view and not model.lost for model in self.reference.standing
        ):
            return False
        known = [each for each in outcomes if each.model.missed or not each.model.out_of_view]
        silhouettes = [self.view.silhouette(model.shape, pose) for model, pose in told.items()]
        silhouettes += [each.arrival.silhouette for each in known if each.arrival and each.plain]
        silhouettes += [m.silhouette for m in (*told, *(each.model for each in known)) if m.silhouette]
        large = (spot for spot in spots if min(spot.shape) > self.view.base_pixels / 2)
        return any(not any(spot.meets(each.box) for each in silhouettes) for spot in large)

    def _in_other_light(
        self, framed: Pixels, moving: Pixels, now: float, told: Mapping[Model, Pose], may_wait: bool = False
    ) -> list[ModelOutcome] | None:
        """Makes a picture's light the reference's. Returns None instead if it is better to wait."""
        view, reference = self.view, self.reference
        former = reference.light()
        reference.relight(Comparison(reference.picture, framed, view).relit)
        reference.relearn(framed, told)
        found, covered, _ = self._candidates(Comparison(framed, reference.picture, view), moving, now, told)
        if covered.all():
            reference.restore(former)
            self._settler.settle_plain_moves(framed, covered, [], told)
            return []
        suspected = any(suspect.score > 0 for suspect in found.suspects.values())
        outcomes = outcomes_of(found) if suspected or not may_wait else []
        if not is_clear(found, outcomes):
            if may_wait:
                reference.restore(former)
                for model, suspect in found.suspects.items():
                    model.covered |= suspect.score > 0
                return None
            outcomes = cautious(found)
        # Any model may have gone unnoticed, so each must still show.
        judged = {*told, *(each.model for each in outcomes)}
        others = [m for m in reference.standing if not (m in judged or m.covered or m.hidden or m.tagged)]
        stayed = [ModelOutcome(model, left=False, plain=False) for model in others]
        self._settler.settle(framed, 1 - covered, outcomes + stayed, told, [view.box])
        return outcomes

    def _candidates(
        self, comparison: Comparison, moving: Pixels, now: float, told: Mapping[Model, Pose]
    ) -> tuple[MoveCandidates, Pixels, bool]:
        """What may have happened, where the table cannot be judged, and whether an arm is over it."""
        view, reference, difference = self.view, self.reference, comparison.difference
        dark = comparison.exposure.brighter < 1 / _DARK
        if dark or difference.share_of(view.on_table) > _UPHEAVAL:
            covered = np.ones_like(moving)
            self._worn_out |= not dark and now - self._busy_since > _ARM_SECONDS
        else:
            largest = max((m.silhouette.area for m in reference.standing if m.silhouette), default=0.0)
            arms, withdrawn = difference.arms(moving, view.on_table, view.narrowest, largest)
            covered = self._covered(arms, moving, now)
            if withdrawn.any():
                self._settler.uncover(comparison.new, withdrawn)
                difference = Difference(comparison.new, reference.picture, comparison.noise, view.base_pixels)
        for model in reference.standing:
            assert model.mask
            under = model.mask.values * covered[model.mask.box.within()]
            model.covered = bool(under.sum() > _COVERED * model.mask.values.sum())
        busy = bool(np.count_nonzero(covered & view.on_table) > _BUSY * np.count_nonzero(view.on_table))
        self._busy_since = min(self._busy_since, now) if busy else math.inf
        spots = difference.spots(view.on_table & (1 - covered))
        if spots:
            self._settler.undo_wrong_guesses(Glimpses(reference, comparison.new, comparison.noise, spots))
        spots += self._spots_of_screened_models(difference, spots)
        for model in reference.models.values():
            model.traces = () if model.silhouette else model.traces
            model.retraced = any(
                difference.stirs(Patch(box, np.ones(box.shape, bool))) for box in model.traces
            )
        return (
            MoveCandidates(reference, comparison.new, comparison.noise, covered, spots, told),
            covered,
            busy,
        )

    def _spots_of_screened_models(self, difference: Difference, spots: Sequence[Box]) -> list[Box]:
        """Spots for the models of which so little shows that their going would make none."""
        boxes = []
        for model in self.reference.standing if spots else ():
            assert model.silhouette and model.mask
            box = model.mask.box
            if model.screened and model.showing < PLAINLY_SHOWING and not (box.empty or model.tagged):
                outline = Patch(box, model.silhouette.zones.over(box) > FRINGE)
                if not any(box.meets(spot) for spot in spots) and difference.stirs(outline):
                    boxes.append(box.grown(-min(box.shape) / 3))
        return boxes

    def _covered(self, arms: Pixels, moving: Pixels, now: float) -> Pixels:
        """Where the table cannot be judged."""
        if not arms.any():
            self._arms_since, self._took_an_arm = None, False
            return moving
        if self._arms_since is None:
            self._arms_since = np.full(arms.shape, now)
        self._arms_since[(arms == 0) | (moving > 0)] = now
        lying = now - self._arms_since >= _ARM_SECONDS
        self._took_an_arm = bool(lying.any())
        return moving | (arms & ~lying)
