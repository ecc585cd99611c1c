"""The game as a short film: a captioned picture for each event, fading into the next."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from tabletop_ar.documents.album import Album, RecordedPicture
from tabletop_ar.documents.looking_back import moves_between
from tabletop_ar.documents.progress import Progress, no_progress
from tabletop_ar.documents.timeline import Timeline
from tabletop_ar.game.record.history import History
from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.marks.compose import marks_for
from tabletop_ar.overlay.palette import DARK, PHOTO, YELLOW, faded
from tabletop_ar.overlay.picture import painted
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.overlay.render.fonts import text_width
from tabletop_ar.overlay.render.ink import Text
from tabletop_ar.overlay.render.painter import paint
from tabletop_ar.overlay.render.straightening import Pixels, straighten
from tabletop_ar.problems import Problem
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.whole_file import whole_file

SIZE = (1280, 800)
RATE = 12
# With this many pictures, a game of any length makes a film of two or three minutes.
MOST_PICTURES = 200
_CAPTION_HEIGHT = 80
_CAPTION_LETTERS = 130
_FADE_FRAMES, _HOLD_FRAMES = 3, 5
_PHOTO_FRAMES = 18
_LETTERS_READ_A_SECOND = 22
_CODING = {"preset": "veryfast", "crf": "23", "threads": "1"}


def write_time_lapse(
    history: History,
    path: Path,
    side: str | None = None,
    length_unit: LengthUnit = "in",
    progress: Progress = no_progress,
) -> None:
    """Write a game as an MP4 film, as the referee or one side knew it."""
    import av

    timeline = Timeline(history, side)
    try:
        with (
            whole_file(path) as draft,
            av.open(str(draft.resolve()), "w", "mp4", {"movflags": "faststart"}) as film,
        ):
            stream = film.add_stream("libx264", RATE, _CODING)
            assert isinstance(stream, av.VideoStream)
            stream.codec_context.width, stream.codec_context.height = SIZE
            for pixels in _frames(timeline, length_unit, progress):
                planes = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2YUV_I420), np.uint8)
                film.mux(stream.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))
            film.mux(stream.encode(None))
            progress(1.0)
    except av.FFmpegError as error:
        raise Problem(
            f"{path}: cannot be written ({error.strerror}). Make room, or choose another folder."
        ) from error


def _frames(timeline: Timeline, length_unit: LengthUnit, progress: Progress) -> Iterator[Pixels]:
    history, album = timeline.history, Album(timeline.history, timeline.side)
    moments = timeline.settled()
    every = -(-len(moments) // MOST_PICTURES) or 1
    kept = {moment.index: moment for moment in moments[::-every]}
    kept |= {moment.index: moment for moment in moments if moment.kind == "note"}
    photos = () if album.has_video else (index for index in album.photos if index >= timeline.start)
    stops = sorted({*kept, *photos}) or [len(history.entries) - 1]
    before, earlier = None, timeline.view_at(stops[0])
    for done, index in enumerate(stops):
        progress(done / len(stops))
        moment = kept.get(index)
        shot = album.video_at(index) if moment else album.photo_before(index, index)
        view, words = (
            timeline.view_at(index, length_unit),
            moment.text if moment else "",
        )
        focus = Focus(moved_from=() if view.keeping_turns else moves_between(earlier, view), as_recorded=True)
        table = _table(view, focus, shot)
        if (
            moment
            and moment.kind == "next-phase"
            and before is not None
            and np.array_equal(table, before[: len(table)])
        ):
            continue  # a phase in which nothing happened
        picture = np.vstack([table, _caption(view, words)])
        if before is not None:
            for step in range(1, _FADE_FRAMES + 1):
                share = step / (_FADE_FRAMES + 1)
                yield np.asarray(cv2.addWeighted(before, 1 - share, picture, share, 0), np.uint8)
        hold = _HOLD_FRAMES if moment and index != stops[-1] else _PHOTO_FRAMES
        if moment and moment.kind == "note":
            hold += RATE * min(len(words), 2 * _CAPTION_LETTERS) // _LETTERS_READ_A_SECOND
        yield from [picture] * hold
        before, earlier = picture, view


def _table(view: View, focus: Focus, shot: RecordedPicture | None) -> Pixels:
    """The table as a map, or as a picture straightened to lie just where the map does, for clean fades."""
    size, table = (SIZE[0], SIZE[1] - _CAPTION_HEIGHT), view.board.size
    sheet = np.full((size[1], size[0], 3), DARK.surround[2::-1], np.uint8)
    camera = shot.registration if shot else None
    projection = Projection("straightened", table, camera).fitted(size)
    if shot is None or camera is None:
        return painted(sheet, marks_for(view, focus, DARK), projection)
    left, top, width, height = (round(value) for value in projection.box)
    window, flat = sheet[top : top + height, left : left + width], straighten(shot.pixels, camera, table)
    window[:] = cv2.resize(flat, window.shape[1::-1], interpolation=cv2.INTER_AREA)
    return painted(sheet, marks_for(view, focus, PHOTO), projection)


def _caption(view: View, words: str) -> Pixels:
    heading = " · ".join(filter(None, (view.name, view.side and f"as {view.side} knew it", view.clock_words)))
    lines = [(" ".join(heading.split()), 14, True, faded(YELLOW, 0.9))]
    lines += [
        (line, 18, False, DARK.ink)
        for line in textwrap.wrap(words, _CAPTION_LETTERS, max_lines=2, placeholder=" …")
    ]
    texts = [
        Text(line, (0, 4 + 23 * row, max(SIZE[0], text_width(line, size, bold)), 24), size, bold, colour)
        for row, (line, size, bold, colour) in enumerate(lines)
    ]
    return paint(np.full((_CAPTION_HEIGHT, SIZE[0], 3), DARK.surround[2::-1], np.uint8), texts)
