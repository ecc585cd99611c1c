"""What one stretch of the picture says for and against models having left it or arrived in it.

Each pixel is either as it was, or newly bared ground, or a model in its own colours, or something unknown. An
account of what happened gives each pixel a density; its score is the logarithm of how much better that fits
than "nothing happened", summed over the pixels and divided by a model's area. A plain move scores 3 or more.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.look.imaging.boxes import Box, Map, Patch
from tabletop_ar.vision.look.imaging.colours import ColourDensity, ColourHistogram, Sample
from tabletop_ar.vision.look.imaging.difference import Noise
from tabletop_ar.vision.look.imaging.silhouette import BASE, CHEST, LEGS, OPACITY, RIM, TAB, ZONES, Silhouette
from tabletop_ar.vision.look.models import Kind, Model
from tabletop_ar.vision.look.reference import Reference

# The chance that a pixel shows something unknown, such as a die; and that, where a model has just left.
_CLUTTER, _CLUTTER_LEFT = 0.04, 0.15
# No one pixel counts for more than this, either way.
_AGAINST, _FOR = -2.5, 5.0
# A colour could be the ground's if it is at least this share as likely there as on the model.
_NEARLY_PAINT = 0.1
_ANYTHING = ColourDensity()


@dataclass(frozen=True, eq=False)
class Departure:
    """A model has left its place."""

    model: Model
    mask: Patch
    behind: Patch
    """The density of each pixel if it shows what the model was hiding."""

    @property
    def box(self) -> Box:
        return self.mask.box


@dataclass(frozen=True, eq=False)
class Arrival:
    """A model of some kind stands at a new place."""

    kind: Kind
    silhouette: Silhouette
    opacity: Patch
    paint: Patch
    """The density of each pixel if it shows the model."""
    error: float
    """The radius in inches within which other places fit nearly as well."""

    @property
    def box(self) -> Box:
        return self.opacity.box


Event = Departure | Arrival


class Evidence:
    """One box of a new picture, against the reference."""

    def __init__(
        self,
        box: Box,
        picture: Pixels,
        reference: Reference,
        noise: Noise,
        covered: Pixels,
        palette_of: Callable[[Kind], ColourDensity],
    ) -> None:
        self.box, self.view, self.palette_of = box, reference.view, palette_of
        self.standing = [model for model in reference.standing if model.mask and model.mask.box.meets(box)]
        self.new, old = Sample.of(picture, box), Sample.of(reference.picture, box)
        self._judged = (covered[box.within()] == 0).astype(np.float32)
        self._openness = self.view.openness[box.within()]
        ground = reference.ground_palette(box)
        self._ground = ground.density(self.new)
        self._bare = reference.bare_density(self.new, box, ground, noise)
        self._unknown = (self._ground + _ANYTHING.density(self.new)) / 2
        self._same, shaded = ((1 - _CLUTTER) * each for each in noise.sameness(self.new, old))
        self._before = shaded + _CLUTTER * self._unknown
        self._old, self._never_seen = old, reference.never_seen(box)

    def departure(self, model: Model) -> Departure:
        assert model.mask and model.telling and model.silhouette
        box = model.mask.box.overlap(self.box)
        part = box.within(self.box)
        behind = self._bare[part]
        for other in self.standing:
            theirs = other.silhouette
            if theirs and theirs.distance > model.silhouette.distance and theirs.box.meets(box):
                zones = theirs.zones.over(box)
                paint = self.palette_of(other.kind).density(self.new[part], zones)
                behind = behind + 0.8 * OPACITY[zones] * (paint - behind)
        behind = (1 - _CLUTTER_LEFT) * behind + _CLUTTER_LEFT * self._unknown[part]
        # A pixel that has not changed says little if the ground could have had its colour.
        mask, telling = model.mask.over(box), model.telling.over(box)
        mask = np.where(behind > self._before[part], mask, telling)
        return Departure(model, Patch(box, mask), Patch(box, behind))

    def arrival(self, kind: Kind, silhouette: Silhouette, error: float = 0.0) -> Arrival:
        box = silhouette.box.overlap(self.box)
        zones = silhouette.zones.over(box)
        paint = self.palette_of(kind).density(self.new[box.within(self.box)], zones)
        return Arrival(kind, silhouette, Patch(box, OPACITY[zones]), Patch(box, paint), error)

    def score(self, events: Sequence[Event], box: Box) -> float:
        """How much better these events fit a box of the picture than none."""
        part = box.within(self.box)
        gains = np.clip(np.log(self._after(events, box) / self._before[part]), _AGAINST, _FOR)
        return float((gains * self._judged[part]).sum())

    def interaction(self, one: Event, other: Event) -> float:
        """What two events score together beyond what each does alone."""
        box = one.box.overlap(other.box)
        if box.empty:
            return 0.0
        return self.score([one, other], box) - self.score([one], box) - self.score([other], box)

    def zone_gains(self, kind: Kind, events: Sequence[Event]) -> list[Map]:
        """For each zone, what each pixel would score if it lay in that zone of one more arriving model."""
        below, openness = self._after(events, self.box), self._openness.copy()
        gone = {event.model for event in events if isinstance(event, Departure)}
        for arrival in (event for event in events if isinstance(event, Arrival)):
            openness[arrival.box.within(self.box)] *= 1 - 0.7 * arrival.opacity.values
        for model in self.standing:
            if model not in gone and model.mask:
                box = model.mask.box.overlap(self.box)
                openness[box.within(self.box)] *= 1 - model.mask.over(box)
        palette, gains = self.palette_of(kind), [np.zeros_like(below)]
        for zone in range(1, ZONES):
            ratio = OPACITY[zone] * (palette.density(self.new, zone) / below - openness) + 1
            gains.append(np.clip(np.log(ratio), _AGAINST, _FOR) * self._judged)
        return gains

    def persistence(self, mask: Patch) -> float:
        """How well the edges in and round a mask are still there, from -1 to 1, whatever the light."""
        box = mask.box.grown(2).overlap(self.box)
        weights = cv2.dilate(mask.over(box), np.ones((3, 3), np.uint8))[..., None] ** 2
        new, old = (_edges(each.colours[box.within(self.box)][..., 0]) for each in (self.new, self._old))
        agreeing, *strengths = (
            float((weights * a * b).sum()) for a, b in ((new, old), (new, new), (old, old))
        )
        return agreeing / (math.sqrt(strengths[0] * strengths[1]) + 1e-6)

    def changed(self, box: Box) -> Map:
        """The chance that each pixel shows something other than it did."""
        part = box.within(self.box)
        return cast(Map, self._unknown[part] / (self._unknown[part] + 3 * self._same[part]))

    def changed_colours(self) -> ColourHistogram:
        """The colours of whatever has turned up, as those of every zone."""
        weights = self.changed(self.box) ** 4 * self._judged
        whole = ColourHistogram.of(self.new, weights)
        colours, roughness = (np.repeat(each, ZONES, axis=0) for each in (whole.colours, whole.roughness))
        return ColourHistogram(colours, roughness).scaled(1 / ZONES)

    def colours(self, arrival: Arrival, others: Sequence[Event]) -> ColourHistogram:
        """The colours of those pixels that show a model which has arrived."""
        paint = arrival.opacity.values * arrival.paint.values
        rest = self._after(others, arrival.box) * (1 - 0.8 * arrival.opacity.values)
        zones = arrival.silhouette.zones.over(arrival.box)
        return ColourHistogram.of(self.new[arrival.box.within(self.box)], paint / (paint + rest), zones)

    def likeness(self, arrival: Arrival) -> float:
        """How much more the changed pixels of an arrival look like its model than like anything else."""
        box, part = arrival.box, arrival.box.within(self.box)
        weights = arrival.opacity.values**2 * self.changed(box)
        odds = np.clip(np.log(arrival.paint.values / self._unknown[part]), -3, 3)
        return float((weights * odds).sum() / (weights.sum() + 1))

    def strangeness(self, arrival: Arrival) -> float:
        """The share of what has changed in an arrival's middle that is strange to it and to the ground."""
        part = arrival.box.within(self.box)
        weights = (arrival.opacity.values > 0.8) * self.changed(arrival.box)
        anything = _ANYTHING.density(self.new[part])
        strange = np.maximum(arrival.paint.values, self._ground[part]) < 0.5 * anything
        return float((weights * strange).sum() / (weights.sum() + 0.05 * arrival.silhouette.area))

    def may_be_bared(self, arrival: Arrival) -> float:
        """The share of an arrival that has the ground's colours, where the ground has never been seen."""
        part, opacity = arrival.box.within(self.box), arrival.opacity.values
        like_ground = self._ground[part] > _NEARLY_PAINT * arrival.paint.values
        return float((opacity * like_ground * self._never_seen[part]).sum() / (opacity.sum() + 1))

    def shows_tab(self, arrival: Arrival) -> bool:
        """Whether enough of a tag's tab has appeared to say which way its model faces."""
        tab = self.changed(arrival.box)[arrival.silhouette.zones.over(arrival.box) == TAB]
        return bool(tab.size and tab.mean() > 0.25)

    def filled(self, arrival: Arrival) -> tuple[float, float]:
        """How much has changed of an arrival's middle, and of its base's rim where nothing hides that."""
        box, zones = arrival.box, arrival.silhouette.zones.over(arrival.box)
        changed, rim = self.changed(box), (zones == RIM) * self._openness[box.within(self.box)] ** 2
        # A rim that has the ground's own colour says nothing by being unchanged.
        rim = rim * np.maximum(changed, arrival.paint.values < self._unknown[box.within(self.box)])
        for model in self.standing:
            rim = rim * (1 - model.mask.over(box)) if model.mask else rim
        middle = changed[np.isin(zones, (BASE, LEGS, CHEST))]
        hidden = 0.15 * np.count_nonzero(zones == RIM) + 1e-3
        return float(middle.sum() / max(middle.size, 1)), float(
            ((rim * changed).sum() + hidden) / (rim.sum() + hidden)
        )

    def crowding(self, arrival: Arrival, events: Sequence[Event]) -> float:
        """The share of the picture round an arrival that has changed in a way that no event accounts for."""
        box = arrival.box.grown(0.3 * self.view.base_pixels).overlap(self.box)
        explained = self._after(events, box) / self._unknown[box.within(self.box)] / (8 * _CLUTTER)
        around = arrival.opacity.over(box) == 0
        unexplained = (np.clip(1.5 - explained, 0, 1) * self.changed(box))[around]
        return float(unexplained.mean()) if unexplained.size else 0.0

    def assume(self, events: Sequence[Event]) -> None:
        """Takes these as known, so that other events are scored on top of them."""
        self._before = self._after(events, self.box)
        gone = {event.model for event in events if isinstance(event, Departure)}
        self.standing = [model for model in self.standing if model not in gone]

    def _after(self, events: Sequence[Event], box: Box) -> Map:
        part = box.within(self.box)
        density, gone = self._before[part], set()
        arrivals = []
        for event in events:
            if not event.box.meets(box):
                continue
            if isinstance(event, Departure):
                gone.add(event.model)
                density = density + event.mask.over(box) * (event.behind.over(box) - density)
            else:
                arrivals.append(event)
        for arrival in sorted(arrivals, key=lambda each: -each.silhouette.distance):
            opacity = arrival.opacity.over(box)
            for model in self.standing:
                if model.mask and model.silhouette and model.mask.box.meets(box) and model not in gone:
                    nearer = model.silhouette.distance < arrival.silhouette.distance
                    opacity = opacity * (1 - model.mask.over(box) * (1.0 if nearer else 0.4))
            density = density + opacity * (arrival.paint.over(box) - self._openness[part] * density)
        return density


def _edges(brightness: Map) -> Map:
    """Gradients, with the strong ones evened out so that no single edge decides."""
    levels = cv2.GaussianBlur(np.log(brightness + 20), (0, 0), 0.8)
    edges = np.dstack([cv2.Sobel(levels, cv2.CV_32F, *order) for order in ((1, 0), (0, 1))])
    return cast(Map, edges / (np.linalg.norm(edges, axis=2, keepdims=True) + 0.3))
