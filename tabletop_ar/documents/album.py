"""A record's photos and video, with the camera's place at the time."""

from bisect import bisect_right
from dataclasses import dataclass

from tabletop_ar.game.record.entries import Entry
from tabletop_ar.game.record.history import History
from tabletop_ar.overlay.render.straightening import Pixels
from tabletop_ar.problems import Problem
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.pictures import read_picture
from tabletop_ar.vision.registration.stored import registration_from


@dataclass(frozen=True)
class RecordedPicture:
    """A photo or a frame of video from a record."""

    pixels: Pixels
    registration: Registration | None
    index: int
    """The entry that it belongs with."""


class Album:
    """Finds a record's photos and video. A side's is always empty: a picture could betray a hidden unit."""

    def __init__(self, history: History, side: str | None) -> None:
        self._history, self._secret = history, side is not None
        self._found: dict[str, list[int]] = {"photo": [], "video": [], "lens": []}
        self._read = 0
        self._latest: RecordedPicture | None = None
        self.catch_up()

    @property
    def photos(self) -> list[int]:
        return self._found["photo"]

    @property
    def has_video(self) -> bool:
        return bool(self._found["video"])

    def catch_up(self) -> None:
        """Take in the entries that were written since it last looked."""
        fresh = () if self._secret else self._history.entries[self._read :]
        for index, entry in enumerate(fresh, self._read):
            if entry.kind in self._found:
                self._found[entry.kind].append(index)
        self._read += len(fresh)

    def photo_before(self, index: int, earliest: int = 0) -> RecordedPicture | None:
        """The latest photo that can be read, up to an entry."""
        for found in reversed(self.photos[: bisect_right(self.photos, index)]):
            if found < earliest:
                break
            if (picture := self._photo(found)) is not None:
                return picture
        return None

    def video_at(self, index: int) -> RecordedPicture | None:
        """The frame of video at an entry's time, if any was recorded."""
        from tabletop_ar.vision.footage import picture_at

        video = self._last("video", index)
        if video is None or (path := self._history.attachment(video)) is None:
            return None
        pixels = picture_at(path, self._history.entries[index].time - video.time)
        # A stitched video has its own registration, and one camera's has that camera's latest.
        registration = registration_from(video.details.get("camera")) or self._registration(
            video.details.get("number", 0), index
        )
        return None if pixels is None else RecordedPicture(pixels, registration, index)

    def _photo(self, index: int) -> RecordedPicture | None:
        if (latest := self._latest) and latest.index == index:
            return latest
        entry = self._history.entries[index]
        if (path := self._history.attachment(entry)) is None:
            return None
        try:
            self._latest = picture = RecordedPicture(
                read_picture(path), registration_from(entry.details.get("camera")), index
            )
        except Problem:
            return None
        return picture

    def _registration(self, number: object, index: int) -> Registration | None:
        lenses = self._found["lens"]
        for found in reversed(lenses[: bisect_right(lenses, index)]):
            if (details := self._history.entries[found].details).get("number", 0) == number:
                return registration_from(details.get("camera"))
        return None

    def _last(self, kind: str, index: int) -> Entry | None:
        count = bisect_right(self._found[kind], index)
        return self._history.entries[self._found[kind][count - 1]] if count else None
