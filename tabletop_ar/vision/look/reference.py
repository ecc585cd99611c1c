"""The table when last at rest: its picture, the ground under the models, and each kind's colours."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tabletop_ar.table.pose import Pose
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.look.heights import FittedHeights
from tabletop_ar.vision.look.imaging.boxes import Box, Map, Patch
from tabletop_ar.vision.look.imaging.colours import ColourDensity, ColourHistogram, Sample
from tabletop_ar.vision.look.imaging.difference import Noise
from tabletop_ar.vision.look.imaging.silhouette import FLANK, FRINGE, OPACITY, ZONES, ModelShape
from tabletop_ar.vision.look.imaging.viewpoint import Viewpoint
from tabletop_ar.vision.look.models import Kind, Model
from tabletop_ar.vision.look.portrait import Portrait

# A kind's colours rest on about this many sightings, the older ones fading.
_SIGHTINGS = 12
_USUAL_LIKENESS = 2.5
# A model placed by eye is looked for within this many base widths, the furthest places scoring so much less.
_CLICKED_WITHIN, _PULL, _PLAINLY_BETTER = 0.5, 0.4, 0.08
# A colour this many times likelier on a model than on the ground tells them apart; or half does.
_DISTINCT, _CAMOUFLAGE = 4.0, 1.5
_PLAIN = 0.3
_SUREST = 0.92
_LEARNING_ROUNDS = 3
# So many tagged models of a kind are enough to learn its colours from.
_EXAMPLES = 4


class Light(NamedTuple):
    """The part of a reference that depends on how the table is lit."""

    picture: Pixels
    ground: Pixels
    all_ground: ColourHistogram
    colours: dict[Kind, ColourHistogram]


class Reference:
    """The picture that later ones are compared with, and the models that stand in it.

    Its picture is in the working pixels of `view`, and keeps its exposure until the light changes.
    """

    def __init__(
        self, view: Viewpoint, picture: Pixels, models: Mapping[str, Model], standing: Mapping[Model, Pose]
    ) -> None:
        self.view, self.picture, self.models = view, picture.copy(), models
        self.handful = max(model.lifted_in for model in models.values()) + 1
        """The number of the latest handful of models to be lifted."""
        self._colours: dict[Kind, ColourHistogram] = {}
        self._likenesses: dict[Kind, list[float]] = {}
        self.heights = FittedHeights()
        self._told_apart: set[Kind] = set()
        self._palettes: dict[Kind, ColourDensity] = {}
        for model in models.values():
            model.colours = model.portrait = None
            self.lift(model)
        for model, pose in standing.items():
            self.stand(model, pose)
        self._ground = picture.copy()
        self._known = self._clear(view.box).view(np.uint8)
        """Non-zero where the ground has been seen."""
        self._all_ground = self._ground_colours()
        self._unstudied = {model for model in self.standing if model.tagged}
        """Models whose tags are read. Their look is learnt only once it is needed."""
        self.introduce([model for model in self.standing if not model.tagged])

    @property
    def standing(self) -> list[Model]:
        return [model for model in self.models.values() if model.silhouette]

    def stand(self, model: Model, pose: Pose, shape: ModelShape | None = None) -> None:
        """Puts a model at a pose, perhaps as a shape that fits better. Its mask is rough until studied."""
        model.silhouette = self.view.silhouette(shape or model.shape, pose)
        box = model.silhouette.box.overlap(self.view.box)
        model.telling = model.mask = Patch(box, OPACITY[model.silhouette.zones.over(box)])

    def lift(self, model: Model) -> None:
        model.silhouette = model.mask = model.telling = None
        model.covered = False

    def palette(self, kind: Kind) -> ColourDensity:
        if kind not in self._palettes:
            self._palettes[kind] = ColourDensity(self._colours.get(kind))
        return self._palettes[kind]

    def palette_for(self, kind: Kind, models: Iterable[Model]) -> ColourDensity:
        """A kind's colours, leaning to those of these very models."""
        own = [model.colours for model in models if model.kind == kind and model.colours]
        if not own or kind not in self._colours:
            return self.palette(kind)
        together = sum(own[1:], own[0])
        together += self._colours[kind].at_most(max(2 * together.total, 300))
        # One army is painted much alike, and its other models have been seen in other light.
        friends = [each for other, each in self._colours.items() if other.side == kind.side]
        return ColourDensity(together + sum(friends[1:], friends[0]).at_most(together.total / 4))

    def knows(self, kind: Kind) -> bool:
        """Whether enough of this kind has been seen to tell its colours."""
        return kind in self._colours and self._colours[kind].total > 0.1 * self.view.base_pixels**2

    def remember(self, kind: Kind, colours: ColourHistogram, likeness: float | None = None) -> None:
        """Adds a sighting to a kind's colours, with how like them it looked if it was seen to arrive."""
        if likeness is not None and self.knows(kind):
            self._likenesses[kind] = [*self._likenesses.get(kind, ())[-_SIGHTINGS:], likeness]
        most = _SIGHTINGS * self.view.base_pixels**2
        self._colours[kind] = (colours + self._colours[kind] if kind in self._colours else colours).at_most(
            most
        )
        self._palettes.pop(kind, None)

    def usual_likeness(self, kind: Kind) -> float:
        """How like their kind its models have looked on arriving, or else how like theirs any have."""
        seen = self._likenesses.get(kind) or [each for kind in self._likenesses.values() for each in kind]
        return float(np.median(seen)) if seen else _USUAL_LIKENESS

    def ground_palette(self, box: Box) -> ColourDensity:
        """The colours of the ground: half those in and round a box, and half those of the whole table."""
        box = box.grown(self.view.base_pixels / 4).overlap(self.view.box)
        step = max(round(np.sqrt(np.prod(box.shape) / 1500)), 1)
        known = self._known[box.within()][::step, ::step].astype(np.float32)
        near = ColourHistogram.of(Sample.thinned(self._ground[box.within()], step), known)
        return ColourDensity(near + self._all_ground.at_most(max(near.total, 100) / 2))

    def bare_density(self, sample: Sample, box: Box, ground: ColourDensity, noise: Noise) -> Map:
        """The density of each pixel if it shows the ground there."""
        general = ground.density(sample)
        same = noise.sameness(sample, Sample.of(self._ground, box))[1]
        return general + np.float32(0.8) * self._known[box.within()] * (same - general)

    def never_seen(self, box: Box) -> Pixels:
        """Non-zero where the ground has always been under a model."""
        return 1 - self._known[box.within()]

    def take(self, picture: Pixels, where: Pixels) -> None:
        """Brings the picture up to date where this is non-zero, and with it the ground that shows."""
        cv2.copyTo(picture, where, self.picture)
        bare = self._clear(self.view.box).view(np.uint8) & where
        cv2.copyTo(picture, bare, self._ground)
        self._known |= bare

    def relight(self, change: Callable[[Pixels], Pixels]) -> None:
        self.picture, self._ground = change(self.picture), change(self._ground)

    def light(self) -> Light:
        """All that `relight` and `relearn` change."""
        return Light(self.picture, self._ground, self._all_ground, dict(self._colours))

    def restore(self, light: Light) -> None:
        self.picture, self._ground, self._all_ground, self._colours = light
        self._palettes = {}

    def relearn(self, picture: Pixels, moved: Container[Model]) -> None:
        """Learns each kind's colours afresh from a picture in other light, where most have stayed put."""
        self._all_ground = self._ground_colours()
        seen: dict[Kind, list[ColourHistogram]] = {}
        for model in self.standing:
            assert model.mask and model.silhouette
            if not (model.hidden or model.covered or model in moved or (box := model.mask.box).empty):
                zones = model.silhouette.zones.over(box)
                colours = ColourHistogram.of(Sample.of(picture, box), model.mask.values**2, zones)
                seen.setdefault(model.kind, []).append(colours)
        for kind, own in seen.items():
            # The former colours keep a say, since the only model of a kind may be the one that has gone.
            if kind in self._colours:
                self._colours[kind] = self._colours[kind].at_most(own[0].total)
            self.remember(kind, sum(own[1:], own[0]))

    def _ground_colours(self) -> ColourHistogram:
        step = max(round(np.sqrt(self._known.size / 20_000)), 1)
        weights = (self._known & self.view.on_table)[::step, ::step].astype(np.float32)
        return ColourHistogram.of(Sample.thinned(self._ground, step), weights)

    def introduce(self, models: Sequence[Model]) -> None:
        """Learns the look of models that were said to stand where they do, and were not seen to arrive."""
        before = dict(self._colours)
        self._unstudied.difference_update(models)
        self._forget_ground_under(models)
        self._learn(models, before)
        if centred := [model for model in models if not model.tagged and self._centre(model)]:
            self._forget_ground_under(centred)
            self._learn(models, before)

    def catch_up(self) -> None:
        """Learns the look of models whose tags can no longer be read, from the picture in which they were."""
        self._unstudied = {model for model in self._unstudied if model.silhouette and model.id in self.models}
        needed = [model for model in self.standing if model in self._unstudied and not model.tagged]
        strangers = {m.kind for m in self.models.values() if m.pose and not (m.tagged or self.knows(m.kind))}
        for kind in strangers:
            needed += [m for m in self.standing if m.kind == kind and m.tagged][:_EXAMPLES]
        self._unstudied.difference_update(needed)
        self._learn(needed, dict(self._colours))

    def _forget_ground_under(self, models: Sequence[Model]) -> None:
        """What was taken for the ground there may have been the model itself."""
        for model in models:
            assert model.silhouette and model.mask
            self._known[model.mask.box.within()] &= model.silhouette.zones.over(model.mask.box) < FRINGE

    def _learn(self, models: Sequence[Model], before: Mapping[Kind, ColourHistogram]) -> None:
        """Works out which pixels are the models' and what colours they have, each from the other in turn."""
        grounds = {m: self._ground_density(m) for m in models if m.mask and not m.mask.box.empty}
        for rounds_left in reversed(range(_LEARNING_ROUNDS)):
            for model, (sample, ground) in grounds.items():
                self._study(model, sample, ground)
            for kind in {model.kind for model in grounds}:
                self._colours.pop(kind, None)
                self._palettes.pop(kind, None)
                own = [
                    m.colours
                    for m in grounds
                    if m.kind == kind and m.colours and (rounds_left or not m.hidden)
                ]
                if own := own + ([before[kind]] if kind in before else []):
                    self.remember(kind, sum(own[1:], own[0]))
        for model in grounds:
            self._make_portrait(model)

    def study(self, model: Model) -> None:
        """Works out afresh which pixels are a model's, after the picture has changed round it."""
        if model.tagged:
            self._unstudied.add(model)
        elif model.mask and not model.mask.box.empty:
            self._unstudied.discard(model)
            self._study(model, *self._ground_density(model))
            self._make_portrait(model)

    def _centre(self, model: Model) -> bool:
        """Moves a model that was placed by eye to where it fits the picture plainly better, if anywhere."""
        assert model.silhouette
        shifts = Box(0, 0, 1, 1).grown(_CLICKED_WITHIN * self.view.base_pixels)
        box = model.silhouette.box.grown(shifts.right).overlap(self.view.box)
        if model.showing < 0.25 + 0.25 * model.screened or box.empty:
            return False
        sample, palette = Sample.of(self.picture, box), self.palette(model.kind)
        ground, free = self.ground_palette(box).density(sample), np.ones(box.shape, np.float32)
        for other in self.standing:
            if other is not model and other.silhouette and other.silhouette.box.meets(box):
                free *= other.silhouette.zones.over(box) <= FLANK
        ratios = [OPACITY[zone] * (palette.density(sample, zone) / ground - 1) + 1 for zone in range(ZONES)]
        scores = model.silhouette.slid_over(
            [Patch(box, np.minimum(np.log(r), 3) * free) for r in ratios], shifts
        )
        grid = np.mgrid[shifts.within()][::-1].transpose(1, 2, 0)
        scores -= _PULL * (grid**2).sum(axis=2) / shifts.right**2
        if scores.max() - scores[-shifts.top, -shifts.left] < _PLAINLY_BETTER:
            return False
        at = self.view.place(
            model.silhouette.foot + grid.reshape(-1, 2)[scores.argmax()], model.shape.elevation
        )
        self.stand(model, Pose(*at, model.silhouette.pose.heading))
        return True

    def _ground_density(self, model: Model) -> tuple[Sample, Map]:
        assert model.mask
        box = model.mask.box
        sample = Sample.of(self.picture, box)
        return sample, self.bare_density(sample, box, self.ground_palette(box), Noise())

    def _study(self, model: Model, sample: Sample, ground: Map) -> None:
        assert model.mask and model.silhouette
        box = model.mask.box
        zones = model.silhouette.zones.over(box)
        outline = OPACITY[zones]
        opacity = outline * np.sqrt(self.view.openness[box.within()])
        for other in self.standing:
            if other is not model and other.silhouette and other.silhouette.box.meets(box):
                theirs = OPACITY[other.silhouette.zones.over(box)]
                if other.silhouette.distance < model.silhouette.distance:
                    opacity = opacity * (1 - theirs)
                else:
                    paint = self.palette(other.kind).density(sample, other.silhouette.zones.over(box))
                    ground = ground + theirs * (paint - ground)
        paint = self.palette(model.kind).density(sample, zones)
        mask = np.minimum(opacity * paint / (opacity * paint + (1 - opacity) * ground), _SUREST).astype(
            np.float32
        )
        model.mask, model.telling = (
            Patch(box, mask),
            Patch(box, mask * paint / (paint + _CAMOUFLAGE * ground)),
        )
        model.screened = bool(self.view.openness[box.within()].min() < 1)
        # Once others have shown what its kind looks like, it need only look like that too.
        odds = 1.0 if model.kind in self._told_apart and not model.screened else _DISTINCT
        model.showing = float(outline[(mask > 0.5) & (paint > odds * ground)].sum() / model.silhouette.area)
        if model.showing > _PLAIN:
            self._told_apart.add(model.kind)
        model.colours = ColourHistogram.of(sample, mask**2, zones)

    def _make_portrait(self, model: Model) -> None:
        assert model.mask and model.silhouette
        model.portrait = Portrait.of(self.picture, model.mask, model.shape, model.silhouette.pose)

    def _clear(self, box: Box) -> np.ndarray:
        """Where no standing model may show."""
        clear = np.ones(box.shape, bool)
        for model in self.standing:
            assert model.silhouette
            shared = model.silhouette.box.overlap(box)
            if not shared.empty:
                clear[shared.within(box)] &= model.silhouette.zones.over(shared) < FRINGE
        return clear
