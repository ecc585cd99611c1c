"""Noticing that the camera or the table has moved, and either correcting for it or giving up for now."""

import math
from collections.abc import Collection

import numpy as np

from tabletop_ar.table.layout import Layout
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.registration.model import Registration
from tabletop_ar.vision.tracking import landmarks
from tabletop_ar.vision.tracking.bearings import Bearings
from tabletop_ar.vision.tracking.changes import Changes
from tabletop_ar.vision.tracking.search import Search
from tabletop_ar.vision.tracking.spots import Spot, Spots

# Players do not nudge this share of all the tags at once by a pixel or two.
_DRIFTING_SHARE = 0.2
# Nor do arms often hide more than this share of them.
_HIDDEN_SHARE = 0.5
# A knock of three pixels changes most of the picture's edges; several arms change a tenth.
_UPHEAVAL = 0.3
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


class Knocks:
    def __init__(self, spots: Spots, bearings: Bearings, changes: Changes, search: Search) -> None:
        self._spots, self._bearings, self._changes, self._search = spots, bearings, changes, search
        self.lost_since: float | None = None
        self.latest = -math.inf
        """When the last one was corrected."""
        self._tried = -math.inf
        self._heights: dict[Spot, float] = {}
        self._seen: dict[Spot, float] = {}
        """When each was last in its place, before any trouble."""

    @property
    def lost(self) -> bool:
        return self.lost_since is not None

    def frozen(self, now: float) -> bool:
        return self.lost_since is not None and now - self.lost_since >= _FROZEN_SECONDS

    def steady(self, grey: Pixels, departed: Collection[Spot], layout: Layout, now: float) -> bool:
        """After a roll call in which `departed` left their places: whether readings can be trusted."""
        if not self.lost and not self._suspect(departed, layout):
            self._seen = {spot: now if spot.in_place else self._seen.get(spot, now) for spot in self._spots}
            return True
        if (registration := self._bearings.registration) is None:
            # Anchors seen before and after would not belong to one pose.
            self._spots.forget()
            self._changes.doubt()
            return True
        if self._changes.calm_share >= _CALM_SHARE and self._recover(grey, layout, registration, now):
            self.lost_since = None
        elif not self.lost:
            self.lost_since = now
        return not self.lost

    def _suspect(self, departed: Collection[Spot], layout: Layout) -> bool:
        anchors = {anchor.tag for anchor in layout.anchors}
        shifted = [spot.tag for spot in self._spots if spot.present and not spot.in_place]
        in_place = [spot.tag for spot in self._spots if spot.in_place]
        # Anchors outvote pieces, since a whole tray of those may be pushed at once.
        if len(anchors.intersection(in_place)) >= 2 > len(anchors.intersection(shifted)):
            return False
        if len(shifted) >= max(2, _DRIFTING_SHARE * (len(shifted) + len(in_place))):
            return True
        if len(in_place) < 2:
            return self._changes.upheaval > _UPHEAVAL
        return len(departed) > _HIDDEN_SHARE * (len(departed) + len(in_place))

    def _recover(self, grey: Pixels, layout: Layout, old: Registration, now: float) -> bool:
        self._heights = heights = {
            spot: self._heights[spot] if spot in self._heights else landmarks.height_of(spot, layout, old)
            for spot in self._spots
        }
        new = landmarks.new_pose(landmarks.match_by_likeness(heights, grey), heights, old)
        if new and landmarks.bear_out(heights, old, new, grey):
            self._adopt(new, old, grey, now)
            return True
        # Too few are in sight to work out a pose, but those are where they always were.
        in_place = sum(spot.in_place for spot in heights)
        if not self._suspect((), layout) and (in_place >= 2 or self._changes.upheaval <= _UPHEAVAL):
            return True
        if now - self._tried < _RETRY_SECONDS:
            return False
        self._tried, sightings = now, self._search.stock(grey)
        if new := landmarks.new_pose(landmarks.match_by_id(heights, sightings), heights, old):
            self._adopt(new, old, grey, now)
        elif self._bearings.start_afresh(sightings, layout):
            self._spots.forget()
        else:
            return False
        self._changes.doubt()
        self.latest = now
        return True

    def _adopt(self, new: Registration, old: Registration, grey: Pixels, now: float) -> None:
        carried = {spot: landmarks.carried_corners(spot, z, old, new) for spot, z in self._heights.items()}
        if all(
            np.abs(corners - spot.sighting.corners).max() < _SAME_POSE for spot, corners in carried.items()
        ):
            return
        self._bearings.registration, self.latest = new, now
        self._changes.shifted()
        for spot, corners in carried.items():
            spot.carry(corners)
            spot.shift = spot.seek(grey)
            if spot.in_place:
                spot.settle(spot.sighting, grey)
        # Whoever knocked it may have been moving a piece, which could now be anywhere.
        since = (self.lost_since or now) - _CARRY_SECONDS
        if any(not spot.in_place and self._seen.get(spot, now) > since for spot in carried):
            self._changes.doubt()
