"""Turns the pieces' tags in the picture into observations on the table."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from tabletop_ar.table.board import is_off_table
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pieces import Piece, Terrain, Unit
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Frame, Picture, Pixels
from tabletop_ar.vision.locate import is_hill, locate, moved_terrain
from tabletop_ar.vision.tracking.changes import ChangeDetector, around
from tabletop_ar.vision.tracking.known_tags import KnownTag, KnownTags
from tabletop_ar.vision.tracking.reports import LastPlace, PieceObservation

# A heading is no surer than the turn that takes the tag's corner this many pixels round.
_TURN_PIXELS = 0.7
# A tag's last place is judged over this many inches each way, or the length of its base if that is more.
_SURROUNDINGS = 2.0
# Ground looks the same within this ratio of brightness, as a logarithm, once the room's light is allowed for.
_SAME_BRIGHTNESS = 0.15
# A lifted piece changes under a quarter of its surroundings; a book or a sleeve, more than this share.
_COVERED_SHARE = 0.5


@dataclass
class _Located:
    observation: PieceObservation
    thumbnail: Pixels
    """The picture when the tag last lay there with nothing moving near it."""
    has_copy: bool = False
    """Another copy of its tag was in sight when it last was."""


class PieceLocator:
    """Measures each tag once, and again only if the registration, the hills or its mounting change."""

    def __init__(self, camera: str) -> None:
        self.observations: tuple[PieceObservation, ...] = ()
        self.last_places: dict[str, LastPlace] = {}
        self._camera = camera
        self._located: dict[KnownTag, _Located] = {}
        self._departed: dict[str, _Located] = {}
        """For each piece, the copy of its tag that last went from the table."""
        self._geometry: object = None

    def update(
        self,
        tags: KnownTags,
        changes: ChangeDetector,
        frame: Frame,
        layout: Layout,
        registration: Registration | None,
    ) -> None:
        """Work out `observations` and `last_places`. With no registration, nothing counts as seen."""
        if registration is None:
            self.observations, self.last_places, self._geometry = (), {}, None
            return
        before, self._located = self._located, {}
        geometry = (registration, _mounts(layout))
        measured, self._geometry = before if geometry == self._geometry else {}, geometry
        pieces, terrain = layout.tagged, layout.terrain
        # Hills first, so that whatever stands on a moved hill is met at the right height.
        for hills in (True, False):
            for known in tags:
                if known.present and (piece := pieces.get(known.tag)) and is_hill(piece) == hills:
                    self._located[known] = located = measured.get(known) or _Located(
                        self._observe(known, piece, registration, terrain, frame.time),
                        frame.picture.thumbnail(),
                    )
                    if changes.is_calm(known.centre):
                        located.thumbnail = frame.picture.thumbnail()
            self.observations = tuple(each.observation for each in self._located.values())
            terrain = _with_hills_moved(layout, self.observations) if hills else terrain
        copies = Counter(each.piece for each in self.observations)
        for located in self._located.values():
            located.has_copy = copies[located.observation.piece] > 1
        for known, located in before.items():
            was = located.observation
            if known not in self._located and not is_off_table(layout.size, was.pose.at, was.error):
                self._departed[was.piece] = located
        self._judge_last_places(frame.picture, layout, registration)

    def _observe(
        self, known: KnownTag, piece: Piece, camera: Registration, terrain: tuple[Terrain, ...], now: float
    ) -> PieceObservation:
        fix = locate(known.sighting, piece, camera, terrain)
        turn_error = math.degrees(_TURN_PIXELS * math.sqrt(2) / known.side)
        return PieceObservation(self._camera, piece.id, fix.pose, fix.error, now, turn_error=turn_error)

    def _judge_last_places(self, picture: Picture, layout: Layout, registration: Registration) -> None:
        for seen in self.observations:
            gone = self._departed.get(seen.piece)
            if gone and math.dist(gone.observation.pose.at, seen.pose.at) <= seen.error:
                del self._departed[seen.piece]
        # Only a copy that may be a spare needs the evidence: one off the table, or one that was there before.
        doubtful = {
            seen.piece
            for seen in self.observations
            if (gone := self._departed.get(seen.piece))
            and (gone.has_copy or is_off_table(layout.size, seen.pose.at))
        }
        self.last_places = {
            piece.id: _last_place(self._departed[piece.id], piece, picture, registration)
            for piece in layout.tagged.values()
            if piece.id in doubtful
        }


def _mounts(layout: Layout) -> object:
    """All that turns a tag's pixels into its piece's place, the registration aside."""
    # A hill's being held or seen makes no difference to its shape.
    hills = [replace(hill, state="seen", stale=False, error=0) for hill in layout.terrain if is_hill(hill)]
    return hills, [(piece.id, piece.mount, piece.elevation) for piece in layout.tagged.values()]


def _with_hills_moved(layout: Layout, hills: tuple[PieceObservation, ...]) -> tuple[Terrain, ...]:
    """The terrain, with each hill where its tag is seen, unless that could be a spare copy."""
    on_table = [each for each in hills if not is_off_table(layout.size, each.pose.at, each.error)]
    copies = Counter(each.piece for each in on_table)
    fixes = (Fix(each.piece, each.pose, each.error) for each in on_table if copies[each.piece] == 1)
    return moved_terrain(layout.terrain, fixes)


def _last_place(gone: _Located, piece: Piece, picture: Picture, registration: Registration) -> LastPlace:
    """Compare the ground round a tag's last place with how it looked while the tag lay there."""
    assert piece.mount
    x, y = gone.observation.pose.table_from_local(piece.mount.offset)
    pixel, beside = registration.image_from_table([(x, y), (x + 1, y)]) / picture.cell
    now, then = (np.log(each + np.float32(8)) for each in (picture.thumbnail(), gone.thumbnail))
    now -= np.median((now - then)[::4, ::4])

    def cells(inches: float) -> tuple[slice, slice]:
        left, top, right, bottom = (max(edge, 0) for edge in around(pixel, inches * math.dist(pixel, beside)))
        return slice(top, bottom), slice(left, right)

    base = max(piece.base.width, piece.base.depth) if isinstance(piece, Unit) else 0.0
    wide, under = cells(max(_SURROUNDINGS, base, 1.5 * piece.mount.size)), cells(piece.mount.size / 2)
    if not now[under].size or (np.abs(now[wide] - then[wide]) > _SAME_BRIGHTNESS).mean() > _COVERED_SHARE:
        return "covered"
    return "bare" if np.abs(now[under] - np.median(then[wide])).mean() < _SAME_BRIGHTNESS else "uncovered"
