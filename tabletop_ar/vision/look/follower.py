"""The tracker's look stage: it decides when to compare pictures, and reports where each model is."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Pose
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Picture
from tabletop_ar.vision.look.models import Kind, Model, squad_of
from tabletop_ar.vision.look.rests import FirstPicture, RestWatcher
from tabletop_ar.vision.look.table_memory import TableMemory
from tabletop_ar.vision.tracking.reports import PieceObservation
from tabletop_ar.vision.tracking.stages import LookRequest

# A model that something has moved over for this many seconds is not reported until it has been seen again.
_PASSING_SECONDS = 0.6
# A tag's place is taken up again once it differs by this many inches.
_TAG_MOVED = 0.1
# A model that has left another camera's view is expected in this one for so long.
_HANDING_OVER_SECONDS = 10.0
_ONE_HANDFUL_SECONDS = 1.0
# A missing tag is given this long to be read once the table is still, and this long while it is not.
_READING_SECONDS, _ARM_SECONDS = 0.09, 4.0


@dataclass(frozen=True, eq=False)
class _StillFrame:
    """A frame of the table at rest, with what was known at the time. Its pixels may never be decoded."""

    picture: Picture
    time: float
    registration: Registration
    moving: Flags
    tags: Mapping[str, PieceObservation]


class LookFollower:
    """Follows units with `follow` set, and tagged units whose tags cannot be read.

    While every tag is read it only keeps the last frame at rest, to compare with when one goes missing.
    """

    def __init__(self) -> None:
        self._layout: Layout | None = None
        self._units: dict[str, Unit] = {}
        self._models: dict[str, Model] = {}
        self._first: FirstPicture | None = None
        self._tags_read = 0
        self._lifted: frozenset[str] = frozenset()
        """The pieces that no camera saw at the last rest."""
        self._watcher: RestWatcher | None = None
        self._memory: TableMemory | None = None
        self._skipped: _StillFrame | None = None
        """The last rest, if it has not been taken in."""
        self._tags: Mapping[str, PieceObservation] = {}
        """The tags that were read at the last rest."""
        self._placed: dict[str, Pose | None] = {}
        """Where the referee has put units since the last rest."""
        self._observations: dict[str, PieceObservation] = {}
        self._pixels = np.empty((0, 2))
        """Where each of the observations is in the whole picture."""

    def step(self, request: LookRequest) -> Sequence[PieceObservation]:
        layout, registration, now = request.layout, request.registration, request.frame.time
        if not (self._layout and layout.units is self._layout.units and _roll(layout) == _roll(self._layout)):
            self._take_units(layout)
        if self._layout and self._layout.size != layout.size:
            self._watcher = self._memory = self._skipped = None
        self._layout = layout
        if self._units and not (self._memory or self._skipped):
            self._first = self._first or FirstPicture(request.frame)
            self._first.offer(request.frame)
        if registration is None or not self._units:
            self._watcher = None
            self._report({}, registration)
            return ()
        watcher = self._watcher = self._watcher or RestWatcher(request.frame, registration, layout.size)
        # Tags are read only on calm ground, and have the first word.
        watcher.update(request.frame, request.calm, hasty=not request.by_tag)
        untagged = any(model.follows for model in self._models.values())
        news = bool(self._placed) or len(request.by_tag) != self._tags_read
        if self._memory and self._memory.awaits_word:
            news |= bool(request.lifted.keys() - self._lifted or self._handed_over())
        if self._first:
            if watcher.still or self._first.has_waited(now):
                picture = request.frame.picture if request.calm.all() else self._first.picture
                self._first = None
                self._judge(request, picture, registration, watcher)
        elif (watcher.is_due(now, routine=untagged) or (watcher.still and news)) and (
            untagged or not self._tags_may_return(request, watcher)
        ):
            self._judge(request, request.frame.picture, registration, watcher)
        elif self._observations and not watcher.still:
            passing = watcher.seconds_moving(self._pixels, now) < _PASSING_SECONDS
            if not passing.all():
                kept = zip(self._observations.items(), passing, strict=True)
                self._report(dict(each for each, keep in kept if keep), registration)
        return tuple(self._observations.values())

    def _tags_may_return(self, request: LookRequest, watcher: RestWatcher) -> bool:
        """Whether missing tags may only be under an arm, or about to be read."""
        if len(request.by_tag) >= self._tags_read:
            return False
        return watcher.seconds_as_it_is(request.frame.time) < (
            _READING_SECONDS if watcher.still else _ARM_SECONDS
        )

    def _take_units(self, layout: Layout) -> None:
        """Notes the referee's changes: units added, altered, removed or put somewhere by hand."""
        before = self._units
        self._units = {unit.id: unit for unit in layout.units if unit.follow or unit.mount}
        for key in [key for key in self._models if key not in self._units]:
            del self._models[key]
        for key, unit in self._units.items():
            model, old = self._models.get(key), before.get(key)
            if model is None or model.kind != Kind.of(unit) or model.follows != unit.follow:
                model, old = Model.of(unit), None
                self._models[key] = model
            model.squad, model.lost, model.awaited = squad_of(unit), key in layout.lost, key in layout.awaited
            # An ambush had no model on the table, so revealing it is like putting it down.
            altered = (old and (old.state, old.pose, old.hidden)) != (unit.state, unit.pose, unit.hidden)
            by_hand = unit.state in ("placed", "missing") and altered
            # A tagged unit's marker may stand for no model at all, unless it settles a question about one.
            if (by_hand and (unit.follow or model.pose)) or (old is None and unit.follow):
                self._placed[key] = unit.pose
                model.vouched_for = old is not None
        if self._placed.keys() & self._observations.keys() or self._observations.keys() - self._units.keys():
            kept = [key in self._units and key not in self._placed for key in self._observations]
            self._observations = {
                key: seen for (key, seen), keep in zip(self._observations.items(), kept, strict=True) if keep
            }
            self._pixels = self._pixels[kept]

    def _judge(
        self, request: LookRequest, picture: Picture, registration: Registration, watcher: RestWatcher
    ) -> None:
        rest = _StillFrame(picture, request.frame.time, registration, watcher.moving, self._read(request))
        if not self._needs_looking(rest, watcher):
            if watcher.still or self._skipped is None:
                self._skipped = rest
        else:
            if self._skipped:
                self._take_in(self._skipped, request.layout)
            self._skipped = None
            self._note_hands(request, watcher, registration)
            self._take_in(rest, request.layout)
            self._note_hiding_places(watcher)
            self._take_places(request)
        self._tags, self._tags_read = rest.tags, len(request.by_tag)
        watcher.mark_judged(rest.time, wholly=not (self._memory and self._memory.unsettled))
        self._report(self._beliefs(request.camera, rest), registration)

    def _read(self, request: LookRequest) -> dict[str, PieceObservation]:
        """The units' tags that are read; of two copies, the one nearer to where the game has the unit."""
        tags: dict[str, PieceObservation] = {}
        for seen in request.by_tag:
            if unit := self._units.get(seen.piece):
                both = (seen, tags.get(unit.id, seen))
                tags[unit.id] = min(
                    both, key=lambda each: math.dist(each.pose.at, (unit.pose or each.pose).at)
                )
        return tags

    def _needs_looking(self, rest: _StillFrame, watcher: RestWatcher) -> bool:
        if self._placed or self._tags.keys() - rest.tags.keys():
            return True
        # Once another has been moved, one that was lifted before it is no longer in anyone's hand.
        moved = any(
            key in self._tags and not _same(self._tags[key].pose, seen.pose)
            for key, seen in rest.tags.items()
        )
        for key, model in self._models.items():
            expected = key not in rest.tags and self._memory and self._memory.expects(model)
            if model.follows or (expected and (model.covered or not moved)):
                return True
        unread = [
            m.pose.at for key, m in self._models.items() if key not in rest.tags and m.silhouette and m.pose
        ]
        return bool(unread) and bool(watcher.stirred(rest.registration.image_from_table(unread)).any())

    def _note_hands(self, request: LookRequest, watcher: RestWatcher, registration: Registration) -> None:
        """Notes which of the models that cannot be seen here may have been in a hand."""
        now, lifted = request.frame.time, request.lifted
        hidden = [m for m in self._models.values() if m.silhouette and m.pose and m.hidden]
        pixels = registration.image_from_table(np.reshape([m.pose.at for m in hidden if m.pose], (-1, 2)))
        for model, stirred in zip(hidden, watcher.swept(pixels).tolist(), strict=True):
            model.touched, model.handled = stirred, model.handled or stirred
        swept = watcher.swept(self._memory.view.cover) if self._memory else np.zeros(0, bool)
        for model in self._models.values():
            if model.silhouette:
                model.hiding, model.touched = None, model.touched or not model.hidden
            elif model.hiding is not None:
                known = 0 < len(swept) == len(model.hiding)
                model.touched = not known or bool((swept & model.hiding).any())
        self._lifted = frozenset(lifted)
        latest = max(lifted.values(), default=-math.inf)
        for key, model in self._models.items():
            model.missed = model.out_of_view and now - lifted.get(key, -math.inf) < _HANDING_OVER_SECONDS
            model.overtaken = not model.follows and lifted.get(key, -math.inf) < latest - _ONE_HANDFUL_SECONDS

    def _note_hiding_places(self, watcher: RestWatcher) -> None:
        """A model that has just vanished can only be under cover where the hand went."""
        assert self._memory
        swept = watcher.swept(self._memory.view.cover)
        for model in self._models.values():
            if model.silhouette is None and self._memory.expects(model):
                same = model.hiding is not None and len(model.hiding) == len(swept)
                model.hiding = swept | model.hiding if same and model.hiding is not None else swept

    def _handed_over(self) -> dict[Model, Pose]:
        """The untagged models beyond this camera's view that another camera has seen move, and where to."""
        units = ((model, self._units[key]) for key, model in self._models.items() if model.out_of_view)
        return {
            model: unit.pose
            for model, unit in units
            if model.follows and unit.state == "seen" and unit.pose and model.pose
            if math.dist(unit.pose.at, model.pose.at) > model.shape.width
        }

    def _take_in(self, rest: _StillFrame, layout: Layout) -> None:
        told = self._handed_over()
        for model in told:
            model.know(told[model], self._units[model.id].error or 0.0, math.inf)
        for key, model in self._models.items():
            seen = rest.tags.get(key)
            model.tagged = seen is not None
            if seen and not (model.silhouette and model.pose and _same(model.pose, seen.pose)):
                told[model] = seen.pose
            if seen:
                model.know(seen.pose, seen.error, seen.turn_error)
        if self._memory and self._memory.suits(self._models.values()):
            self._memory.look(rest.picture, rest.time, rest.registration, layout.terrain, rest.moving, told)
            return
        standing = {model: model.pose for model in self._models.values() if model.silhouette and model.pose}
        for key, pose in self._placed.items():
            if key in self._models and not (model := self._models[key]).tagged:
                standing.pop(model, None)
                if pose:
                    standing[model] = pose
                    model.know(pose, 0.0, 0.0)
        self._placed = {}
        self._memory = TableMemory(rest.picture, rest.registration, layout, self._models, standing | told)

    def _take_places(self, request: LookRequest) -> None:
        """Takes a model's place from the referee, or from another camera if this one has lost it."""
        assert self._memory
        places = {key: pose for key, pose in self._placed.items() if key in self._models}
        for key, model in self._models.items():
            unit, said = self._units[key], self._observations.get(key)
            elsewhere = (
                unit.pose and model.pose and math.dist(unit.pose.at, model.pose.at) > model.shape.width
            )
            at_a_loss = not (model.silhouette and model.sure and not model.hidden) and not (
                said and said.sure
            )
            if elsewhere and at_a_loss and unit.state == "seen" and key not in request.lifted:
                places.setdefault(key, unit.pose)
        self._placed = {}
        self._memory.place(
            {self._models[key]: pose for key, pose in places.items() if not self._models[key].tagged}
        )

    def _beliefs(self, camera: str, rest: _StillFrame) -> dict[str, PieceObservation]:
        """An observation of each model that is seen, likely or gone; the same one while nothing changes."""
        beliefs = {}
        for key, model in self._models.items():
            if key not in rest.tags and (belief := model.belief()):
                pose, error, sure = belief
                old = self._observations.get(key)
                same = old and (old.pose, old.error, old.sure) == belief
                fresh = PieceObservation(camera, key, pose, error, rest.time, "look", sure, model.turn_error)
                beliefs[key] = old if old and same and not old.gone else fresh
            elif (
                model.pose
                and model.follows
                and not (model.silhouette or model.lost or self._units[key].mount)
            ):
                old = self._observations.get(key)
                fresh = PieceObservation(
                    camera, key, model.pose, model.error, rest.time, "look", False, gone=True
                )
                beliefs[key] = old if old and old.gone else fresh
        return beliefs

    def _report(self, observations: dict[str, PieceObservation], registration: Registration | None) -> None:
        self._observations = observations
        places = np.array([each.pose.at for each in observations.values()]).reshape(-1, 2)
        self._pixels = registration.image_from_table(places) if registration else places


def _roll(layout: Layout) -> object:
    return layout.lost, layout.awaited


def _same(one: Pose, other: Pose) -> bool:
    return (
        math.dist(one.at, other.at) <= _TAG_MOVED
        and abs((one.heading - other.heading + 180) % 360 - 180) < 10
    )
