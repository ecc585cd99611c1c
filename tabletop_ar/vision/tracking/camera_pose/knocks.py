"""Noticing that the camera or the table has moved, and either correcting for it or giving up for now."""

import math
from collections.abc import Collection

import numpy as np

from tabletop_ar.table.layout import Layout
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.registration.model import Registration
from tabletop_ar.vision.tracking.camera_pose import landmarks
from tabletop_ar.vision.tracking.camera_pose.keeper import RegistrationKeeper
from tabletop_ar.vision.tracking.changes import ChangeDetector
from tabletop_ar.vision.tracking.known_tags import KnownTag, KnownTags
from tabletop_ar.vision.tracking.tag_readers import TagReaders

# Players do not nudge this share of all the tags at once by a pixel or two.
_DRIFTING_SHARE = 0.2
# Nor do arms often hide more than this share of them.
_HIDDEN_SHARE = 0.5
# A knock of three pixels changes most of the picture's edges; several arms change a tenth.
_KNOCK_CHANGES = 0.3
# The camera has stopped shaking when this share of the picture is at rest.
_CALM_SHARE = 0.3
# A new pose that moves no tag by this many pixels is the old one.
_SAME_POSE = 0.3
# A knock takes a moment to die down, and is not worth mentioning if it is corrected within this.
_FROZEN_SECONDS = 1.0
# While lost, the whole frame is searched no more often than this.
_RETRY_SECONDS = 1.5
# A piece missed within this long before a knock is probably in someone's hand. Others are left to the sweep.
_CARRY_SECONDS = 4.0


class KnockCorrector:
    """Tells a moved camera from moved pieces, and finds the camera's new pose."""

    def __init__(
        self, tags: KnownTags, keeper: RegistrationKeeper, changes: ChangeDetector, readers: TagReaders
    ) -> None:
        self._tags, self._keeper, self._changes, self._readers = tags, keeper, changes, readers
        self.lost_since: float | None = None
        self.latest = -math.inf
        """When the last one was corrected."""
        self._tried = -math.inf
        self._heights: dict[KnownTag, float] = {}
        self._seen: dict[KnownTag, float] = {}
        """When each was last in its place, before any trouble."""

    @property
    def lost(self) -> bool:
        return self.lost_since is not None

    def frozen(self, now: float) -> bool:
        return self.lost_since is not None and now - self.lost_since >= _FROZEN_SECONDS

    def steady(self, grey: Pixels, departed: Collection[KnownTag], layout: Layout, now: float) -> bool:
        """Correct for any knock, and return whether readings can be trusted.

        `departed` are the tags that left their places at the check just made.
        """
        if not self.lost and not self._suspect(departed, layout):
            self._seen = {
                known: now if known.in_place else self._seen.get(known, now) for known in self._tags
            }
            return True
        if (registration := self._keeper.registration) is None:
            # Anchors seen before and after would not belong to one pose.
            self._tags.forget()
            self._changes.search_again()
            return True
        if self._changes.calm_share >= _CALM_SHARE and self._recover(grey, layout, registration, now):
            self.lost_since = None
        elif not self.lost:
            self.lost_since = now
        return not self.lost

    def _suspect(self, departed: Collection[KnownTag], layout: Layout) -> bool:
        anchors = {anchor.tag for anchor in layout.anchors}
        shifted = [known.tag for known in self._tags if known.present and not known.in_place]
        in_place = [known.tag for known in self._tags if known.in_place]
        # Anchors outvote pieces, since a whole tray of those may be pushed at once.
        if len(anchors.intersection(in_place)) >= 2 > len(anchors.intersection(shifted)):
            return False
        if len(shifted) >= max(2, _DRIFTING_SHARE * (len(shifted) + len(in_place))):
            return True
        if len(in_place) < 2:
            return self._changes.changed_share > _KNOCK_CHANGES
        return len(departed) > _HIDDEN_SHARE * (len(departed) + len(in_place))

    def _recover(self, grey: Pixels, layout: Layout, old: Registration, now: float) -> bool:
        self._heights = heights = {
            known: self._heights[known] if known in self._heights else landmarks.height_of(known, layout, old)
            for known in self._tags
        }
        new = landmarks.new_pose(landmarks.match_by_appearance(heights, grey), heights, old)
        if new and landmarks.confirmed(heights, old, new, grey):
            self._adopt(new, old, grey, now)
            return True
        # Too few are in sight to work out a pose, but those are where they always were.
        in_place = sum(known.in_place for known in heights)
        if not self._suspect((), layout) and (in_place >= 2 or self._changes.changed_share <= _KNOCK_CHANGES):
            return True
        if now - self._tried < _RETRY_SECONDS:
            return False
        self._tried, sightings = now, self._readers.stock(grey)
        if new := landmarks.new_pose(landmarks.match_by_id(heights, sightings), heights, old):
            self._adopt(new, old, grey, now)
        elif self._keeper.start_afresh(sightings, layout):
            self._tags.forget()
        else:
            return False
        self._changes.search_again()
        self.latest = now
        return True

    def _adopt(self, new: Registration, old: Registration, grey: Pixels, now: float) -> None:
        carried = {known: landmarks.carried_corners(known, z, old, new) for known, z in self._heights.items()}
        if all(
            np.abs(corners - known.sighting.corners).max() < _SAME_POSE for known, corners in carried.items()
        ):
            return
        self._keeper.registration, self.latest = new, now
        self._changes.rebase()
        for known, corners in carried.items():
            known.carry(corners)
            known.shift = known.seek(grey)
            if known.in_place:
                known.settle(known.sighting, grey)
        # Whoever knocked it may have been moving a piece, which could now be anywhere.
        since = (self.lost_since or now) - _CARRY_SECONDS
        if any(not known.in_place and self._seen.get(known, now) > since for known in carried):
            self._changes.search_again()
