"""Chooses which ground to search for tags, has it read, and remembers what was found."""

import itertools
from collections.abc import Sequence

import numpy as np

from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pose import Flags
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Frame, Pixels
from tabletop_ar.vision.readers.anchors import read_anchors_in_place, read_enough_anchors
from tabletop_ar.vision.readers.small.light import Grey
from tabletop_ar.vision.readers.stock import STOCK_PIXELS, TagSighting
from tabletop_ar.vision.tracking.averaging import AVERAGED_BELOW, FrameAverager
from tabletop_ar.vision.tracking.camera_pose.keeper import RegistrationKeeper
from tabletop_ar.vision.tracking.changes import ChangeDetector, Region
from tabletop_ar.vision.tracking.known_tags import KnownTag, KnownTags
from tabletop_ar.vision.tracking.reports import PieceObservation, Targets
from tabletop_ar.vision.tracking.stages import ReadRequest
from tabletop_ar.vision.tracking.sweep import Sweep
from tabletop_ar.vision.tracking.tag_readers import TagReaders

# Before registration tags are taken to be up to this share of the picture wide: 2 in on a 3 ft table.
_UNKNOWN_TAG = 0.05
# Two readings are of one place if their corners agree to within this many standard errors.
_SAME_PLACE = 3.0
_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


class TagSearch:
    """Searches ground that has changed and come to rest, and sweeps the rest a little at a time."""

    def __init__(
        self,
        first: Frame,
        tags: KnownTags,
        keeper: RegistrationKeeper,
        changes: ChangeDetector,
        readers: TagReaders,
    ) -> None:
        self._tags, self._keeper, self._changes, self._readers = tags, keeper, changes, readers
        self._size, self._now = first.picture.size, first.time
        self._averager, self._sweep = FrameAverager(), Sweep(self._size)
        self._under_hands: list[KnownTag] = []
        self._sought: object = None

    def note(self, frame: Frame) -> None:
        """Keep a frame, undecoded, in case it is wanted for an average."""
        self._averager.add(frame)

    def decode_newest(self) -> Pixels:
        return self._averager.newest()

    def note_covered(self) -> None:
        """Note which tags are missing while something moves over them."""
        away = (known for known in self._tags if not known.in_place)
        self._under_hands = [known for known in away if not self._changes.is_calm(known.centre)]

    def has_ground_to_search(self) -> bool:
        """Whether changed ground has come to rest, or a hand has left a tag that it may have nudged."""
        uncovered = any(self._changes.is_calm(known.centre) for known in self._under_hands)
        return uncovered or bool(self._changes.due().any())

    def run(
        self,
        grey: Pixels,
        now: float,
        departed: Sequence[KnownTag],
        targets: Targets,
        by_look: Sequence[PieceObservation],
        knocked_at: float,
    ) -> list[Region]:
        """Search all that is due, and return the regions that had changed."""
        changes = self._changes
        new_second, self._now = now // 1 != self._now // 1, now
        if (sought := _sought(targets.layout)) != self._sought:
            self._sought = sought
            changes.search_again()
        # Some changes are too fine to show in a thumbnail.
        gone = [known.region for known in (*departed, *self._under_hands) if not known.in_place]
        for region in itertools.compress(gone, changes.unchanged(gone)):
            changes.search_again(region)
        self._sweep.note_departures(departed, now)
        changed = changes.regions(changes.due(), 0)
        if new_second:
            wanted = (*targets.layout.tagged, *(anchor.tag for anchor in targets.layout.anchors))
            all_found = all(any(known.in_place for known in self._tags.of(tag)) for tag in wanted)
            for region in self._sweep.next_regions(self._tags, now, all_found):
                changes.search_again(region)
        self._sweep.note_search(changed)
        if (due := changes.due()).any():
            self._read(grey, due, targets, by_look, knocked_at)
        return changed

    def _read(
        self,
        grey: Pixels,
        due: Flags,
        targets: Targets,
        by_look: Sequence[PieceObservation],
        knocked_at: float,
    ) -> None:
        tags, changes, layout, before = self._tags, self._changes, targets.layout, self._keeper.registration
        astray = [a.size for a in layout.anchors if not any(known.in_place for known in tags.of(a.tag))]
        margin = _tag_pixels(layout, before, astray)[1] if before else _UNKNOWN_TAG * max(self._size)
        regions = changes.regions(due, margin)
        in_place = [known for known in tags if known.in_place]
        unchanged = changes.unchanged([known.region for known in in_place])
        skipped = [known.sighting for known in itertools.compress(in_place, unchanged)]
        changes.mark_searched(due)
        stock = self._at_rest(self._readers.stock(grey, regions))
        if before is None:
            tags.add([each for each in stock if tags.is_new(each)], grey, self._now)
            small = read_enough_anchors(grey, layout, [known.sighting for known in tags], regions)
            tags.add(self._at_rest(small), grey, self._now)
            self._keeper.update(tags, layout, targets.length_unit)
        if (registration := self._keeper.registration) is None:
            return
        if before is None:
            # Pieces are read again, more exactly, and small tags could not be sought until now.
            tags.forget(layout.tagged)
            if not due.all():
                changes.search_again()
                return
            skipped = []
        clearest: Grey = grey
        if _tag_pixels(layout, registration)[0] < AVERAGED_BELOW:
            since = max(changes.last_motion_among(due), knocked_at)
            clearest = self._averager.average(since, changes.regions(due, 2 * margin))
        new = self._readers.closer(clearest, regions, stock, skipped, tags, layout, registration)
        tags.add(self._at_rest(new), grey, self._now)
        self._read_anchors(clearest, grey, regions, layout, registration)
        for reader in self._readers.extra:
            request = self._request(clearest, regions, targets, registration, by_look)
            found = [self._as_before(each) for each in self._at_rest(reader(request)) if tags.is_new(each)]
            tags.add(found, grey, self._now)

    def _read_anchors(
        self, clearest: Grey, grey: Pixels, regions: Sequence[Region], layout: Layout, camera: Registration
    ) -> None:
        """Read the anchors that have never been seen, and those too small for the stock detector."""
        tags = self._tags
        wanted = [
            anchor.tag
            for anchor in layout.anchors
            if not any(known.in_place or known.side >= STOCK_PIXELS for known in tags.of(anchor.tag))
        ]
        in_place = [known.sighting for known in tags if known.in_place]
        found = read_anchors_in_place(clearest, layout, camera, self._readers.blur, wanted, in_place, regions)
        tags.add([self._as_before(each) for each in self._at_rest(found)], grey, self._now)

    def _as_before(self, sighting: TagSighting) -> TagSighting:
        """The earlier reading, if this rougher one fits it: a tag that is merely covered has not moved."""
        for known in self._tags.of(sighting.tag):
            apart = np.sqrt(np.mean((known.sighting.corners - sighting.corners) ** 2))
            if known.sighting.noise <= sighting.noise and apart < _SAME_PLACE * sighting.noise:
                return known.sighting
        return sighting

    def _at_rest(self, sightings: Sequence[TagSighting]) -> list[TagSighting]:
        return [each for each in sightings if self._changes.is_calm(each.centre)]

    def _request(
        self,
        grey: Grey,
        regions: Sequence[Region],
        targets: Targets,
        registration: Registration,
        by_look: Sequence[PieceObservation],
    ) -> ReadRequest:
        found = [known.sighting for known in self._tags if known.in_place]
        in_sight = {each.tag for each in found}
        wanted = {piece.id: tag for tag, piece in targets.layout.tagged.items() if tag not in in_sight}
        lifted = {wanted[key]: time for key, time in targets.lifted.items() if key in wanted}
        # This camera knows of a tag's going a moment before the game does.
        lifted |= {known.tag: known.last_in_place for known in self._tags if known.tag in wanted.values()}
        return ReadRequest(
            grey,
            self._now,
            regions,
            targets.layout,
            registration,
            self._readers.blur,
            found,
            frozenset(wanted.values()),
            lifted,
            {wanted[each.piece]: each for each in by_look if each.piece in wanted},
        )


def _sought(layout: Layout) -> object:
    """What is being looked for. When it changes, ground already searched may hold something new."""
    sizes = {tag: piece.mount and piece.mount.size for tag, piece in layout.tagged.items()}
    return sizes, layout.size, layout.anchors, layout.corners, layout.camera_height


def _tag_pixels(
    layout: Layout, registration: Registration, anchors: Sequence[float] = ()
) -> tuple[float, float]:
    """The fewest pixels that a piece's tag may span, and the most that it or anchors of these sizes may."""
    places = np.vstack([_CORNERS, (0.5, 0.5)]) * layout.size
    scales = registration.pixels_per_inch(np.column_stack([places, np.zeros(len(places))]))
    sizes = [piece.mount.size for piece in layout.tagged.values() if piece.mount] or [1.0]
    largest = max([*sizes, *anchors])
    return min(sizes) * float(scales.min()), min(largest * float(scales.max()), max(registration.size) / 4)
