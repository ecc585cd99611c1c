"""Notices that the camera or the table has moved, and corrects for it or freezes positions until it can."""

import math
from collections.abc import Collection

import cv2
import numpy as np

from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pose import Floats, Point
from tabletop_ar.vision.camera.lens import Size
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.readers.anchors import read_enough_anchors
from tabletop_ar.vision.tracking.camera_pose import landmarks
from tabletop_ar.vision.tracking.camera_pose.features import SceneFeatures, resized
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
# A knocked camera may shake for this long, and is tried again after it.
_SHAKE_SECONDS = 0.3
# A piece missed within this long before a knock is probably in someone's hand. Others are left to the sweep.
_CARRY_SECONDS = 4.0
# New features are taken only while this share of the picture is at rest, and no more often than this.
_CLEAR_SHARE, _FEATURE_SECONDS = 0.9, 3.0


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
        self._features: SceneFeatures | None = None
        """Kept only for a registration that rests on clicked corners."""
        self._features_taken = self._features_sought = -math.inf
        self._resized = False
        """The picture has changed its size, and the pose for the new one is not yet confirmed."""

    def continue_from(self, former: "KnockCorrector", size: Size, layout: Layout, now: float) -> None:
        """Take over from the corrector of the same camera's pictures at another size.

        Anchors can be read again, but the camera may have moved since its corners were clicked.
        """
        if (old := former._keeper.registration) is None or old.anchors:
            return
        zoom = max(new / side for new, side in zip(size, old.size, strict=True))
        self._keeper.take_over(resized(old, size, zoom * old.lens.focal_length), layout)
        self._features = former._features
        same_shape = math.isclose(size[0] / size[1], old.size[0] / old.size[1], rel_tol=0.005)
        if former.lost or not same_shape or (self._features and self._features.usable):
            self._resized, self.lost_since = True, now

    @property
    def lost(self) -> bool:
        return self.lost_since is not None

    def frozen(self, now: float) -> bool:
        return self.lost_since is not None and now - self.lost_since >= _FROZEN_SECONDS

    def steady(self, grey: Pixels, departed: Collection[KnownTag], layout: Layout, now: float) -> bool:
        """Correct for any knock, and return whether readings can be trusted.

        `departed` are the tags that left their places at the check just made.
        """
        if self._steady_by_features(grey, layout, now):
            self._resized, self.lost_since = False, None
        elif self._resized or not self._steady_by_tags(grey, departed, layout, now):
            return False
        return True

    def keep_features(self, grey: Pixels, layout: Layout, now: float) -> None:
        """Take new features from a picture whose pose is trusted, if they are needed."""
        registration = self._keeper.registration
        if registration is None or registration.anchors:
            self._features = None
            return
        # Features are places on the table, which a new size or height for it gives anew.
        outdated = self._features is None or self._features.set_up != self._keeper.set_up
        clear = self._changes.calm_share >= _CLEAR_SHARE and now - self._features_taken >= _FEATURE_SECONDS
        if outdated or (self._features and self._features.worn_out and clear):
            self._features = SceneFeatures(grey, registration, layout.size, self._keeper.set_up)
            self._features_taken = now

    def _steady_by_features(self, grey: Pixels, layout: Layout, now: float) -> bool:
        if self._features is None or (old := self._keeper.registration) is None:
            return False
        new = self._features.follow(grey, old)
        pause = _RETRY_SECONDS if self.frozen(now) else _SHAKE_SECONDS
        moved = self.lost or self._changes.changed_share > _KNOCK_CHANGES
        if new is None and moved and now - self._features_sought >= pause:
            self._features_sought, new = now, self._features.search(grey)
        if new and new is not old:
            self._adopt(new, old, grey, layout, now)
        return new is not None

    def _steady_by_tags(
        self, grey: Pixels, departed: Collection[KnownTag], layout: Layout, now: float
    ) -> bool:
        if not self.lost and not self._suspect(departed, layout):
            return True
        if (registration := self._keeper.registration) is None:
            # Anchors seen before and after would not belong to one pose.
            self._tags.forget()
            self._changes.search_again()
            return True
        # A picture that keeps drifting never comes to rest, so the wait for that is short.
        waited = max(self._changes.frame_gap, now - (self.lost_since or now)) >= _SHAKE_SECONDS
        if (waited or self._changes.calm_share >= _CALM_SHARE) and self._recover(
            grey, layout, registration, now
        ):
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
        heights = self._tag_heights(layout, old)
        new = landmarks.new_pose(landmarks.match_by_appearance(heights, grey), heights, old)
        if new and landmarks.confirmed(heights, old, new, grey):
            self._adopt(new, old, grey, layout, now)
            return True
        # Too few are in sight to work out a pose, but those are where they always were.
        in_place = sum(known.in_place for known in heights)
        if not self._suspect((), layout) and (in_place >= 2 or self._changes.changed_share <= _KNOCK_CHANGES):
            return True
        if now - self._tried < _RETRY_SECONDS:
            return False
        self._tried, sightings = now, self._readers.stock(grey)
        sightings += read_enough_anchors(grey, layout, sightings)
        if new := landmarks.new_pose(landmarks.match_by_id(heights, sightings), heights, old):
            self._adopt(new, old, grey, layout, now)
        elif self._keeper.start_afresh(sightings, layout):
            self._tags.forget()
        else:
            return False
        self._changes.search_again()
        self.latest = now
        return True

    def _tag_heights(self, layout: Layout, old: Registration) -> dict[KnownTag, float]:
        self._heights = {
            known: self._heights[known] if known in self._heights else landmarks.height_of(known, layout, old)
            for known in self._tags
        }
        return self._heights

    def _adopt(self, new: Registration, old: Registration, grey: Pixels, layout: Layout, now: float) -> None:
        """Change to the new pose, and move each known tag to where that puts it in the picture."""
        heights = self._tag_heights(layout, old)
        carried = {known: landmarks.carried_corners(known, z, old, new) for known, z in heights.items()}
        shifts = (np.abs(corners - known.sighting.corners).max() for known, corners in carried.items())
        if max(shifts, default=math.inf) < _SAME_POSE:
            return
        self._keeper.move_to(new)
        # With a new size of picture the thumbnails have begun afresh, and there is nothing to allow for.
        knocked = self._resized or not self._changes.allow_for_camera(_homography(old, new, layout.size))
        self.latest = now
        for known, corners in carried.items():
            seemed_in_place = known.in_place
            known.carry(corners)
            known.shift = known.seek(grey)
            if known.in_place:
                known.settle(known.sighting, grey)
                known.last_in_place = now
            elif seemed_in_place:
                # It was nudged just as the picture moved the other way.
                self._changes.search_again(known.region)
        # Whoever knocked it may have been moving a piece, which could now be anywhere.
        since = (self.lost_since or now) - _CARRY_SECONDS
        if knocked and any(not known.in_place and known.last_in_place > since for known in carried):
            self._changes.search_again()


def _homography(old: Registration, new: Registration, table: Point) -> Floats:
    """Roughly where the new pose puts each pixel of the table's surface."""
    places = np.array([(x, y) for x in (0.1, 0.5, 0.9) for y in (0.1, 0.5, 0.9)]) * table
    return np.asarray(
        cv2.findHomography(old.image_from_table(places), new.image_from_table(places))[0], float
    )
