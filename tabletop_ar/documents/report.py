"""The battle report: one web page that needs no other file."""

import base64
import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from tabletop_ar.documents.album import Album, RecordedPicture
from tabletop_ar.documents.chapters import Chapter, chapters, spans
from tabletop_ar.documents.order_of_battle import forces
from tabletop_ar.documents.progress import Progress, no_progress
from tabletop_ar.documents.report_maps import ReportMap, chapter_map
from tabletop_ar.documents.story import story_of
from tabletop_ar.documents.timeline import Timeline
from tabletop_ar.documents.web_pages import render_page
from tabletop_ar.game.record.grouped_news import grouped_news
from tabletop_ar.game.record.history import History
from tabletop_ar.game.record.moments import in_runs, run_text
from tabletop_ar.game.views.fire_words import detachments_of, exchanges
from tabletop_ar.game.wording.models import counted_kinds, kind_of
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point
from tabletop_ar.whole_file import whole_file

# About 200 kB a turn, so that a long game can still be sent by e-mail.
_PHOTO_WIDTH, _PHOTO_QUALITY = 1400, 78
_PHOTO_MARGIN = 1.5
_MOST_LOG_LINES = 300


@dataclass(frozen=True)
class ReportPhoto:
    """A photo to embed in the page."""

    data: str
    """A JPEG in base 64."""
    width: int
    height: int


@dataclass(frozen=True)
class ReportSection:
    """One chapter of the report, with its maps and its photo."""

    chapter: Chapter
    wide_map: ReportMap
    phone_map: ReportMap
    photo: ReportPhoto | None

    @property
    def notes(self) -> list[str]:
        return [moment.text for moment in self.chapter.moments if moment.kind == "note"]

    @property
    def log(self) -> list[str]:
        view, moments = self.chapter.view, (each for each in self.chapter.moments if each.kind != "note")
        return [run_text(run, view.board, view.side) for run in in_runs(moments, view.board)]

    @property
    def sightings(self) -> dict[str, dict[str, list[str]]]:
        """First sightings by side and then by nearest observer, so that many take a few lines."""
        grouped: dict[str, dict[str, list[str]]] = {}
        for group in sorted(grouped_news(self.chapter.first_sightings), key=lambda group: group.side):
            first = group.items[0]
            several = f"{group.subject.replace(': ', ' (', 1)})" if first.detachment else group.subject
            observer, target = (group.observers[0], several) if group.items[1:] else (first.by[0], first.name)
            grouped.setdefault(group.side, {}).setdefault(observer, []).append(target)
        return grouped

    def sightings_by_model(self, side: str) -> list[str]:
        """A side's first sightings one by one, if any of them were told by detachment."""
        news = [item for item in self.chapter.first_sightings if item.side == side]
        return [item.text for item in news] if len(grouped_news(news)) < len(news) else []

    def losses(self, detachments: Mapping[str, str]) -> list[tuple[str, str, str]]:
        """A side, a name and a few words for each casualty, or for a detachment with several."""
        groups: dict[tuple[str, str], list[Unit]] = {}
        for unit in self.chapter.casualties:
            groups.setdefault((unit.side, detachments.get(unit.id, unit.id)), []).append(unit)
        return [
            (side, name, counted_kinds(map(kind_of, units)))
            if units[1:]
            else (side, units[0].name, f"{side} {units[0].type}")
            for (side, name), units in groups.items()
        ]


def write_report(
    history: History,
    path: Path,
    side: str | None = None,
    length_unit: LengthUnit = "in",
    progress: Progress = no_progress,
) -> None:
    """Write a game's battle report, as the referee or one side knew it."""
    timeline = Timeline(history, side)
    with whole_file(path) as draft:
        cuts, album, pages = spans(timeline), Album(history, side), []
        for done, chapter in enumerate(chapters(timeline, cuts, length_unit)):
            progress(done / len(cuts))
            shot = album.photo_before(chapter.span.entries[-1], chapter.span.entries[0])
            photo = _photo(shot, chapter.view.board.size) if shot else None
            pages.append(
                ReportSection(chapter, chapter_map(chapter, False), chapter_map(chapter, True), photo)
            )
        draft.write_bytes(_html(history, pages))
        progress(1.0)


def _html(history: History, pages: list[ReportSection]) -> bytes:
    view = pages[-1].chapter.view
    lost_in = {unit.id: page.chapter.span.title for page in pages for unit in page.chapter.casualties}
    # A side forgets an enemy's detachment with its sighting, so every chapter's are gathered.
    views = (page.chapter.view for page in pages)
    detachments = detachments_of(unit for each in views for unit in (*each.board.units, *each.casualties))
    return render_page(
        "report.html",
        view,
        pages=pages,
        detachments=detachments,
        stories=[story_of(page.chapter, detachments) for page in pages],
        fire_by_chapter=[exchanges(page.chapter.shots, detachments) for page in pages],
        fire=sorted(exchanges(view.shots, detachments), key=lambda each: (not each.side, each.side)),
        forces=forces(view, lost_in),
        # A clock or a damaged line could tell a side that something went on out of its sight.
        day="" if view.side else _day(history.entries[0].time),
        damage=() if view.side else history.damage,
        most_log_lines=_MOST_LOG_LINES,
    )


def _day(seconds: float) -> str:
    try:
        day = datetime.date.fromtimestamp(seconds)
    except (OverflowError, OSError, ValueError):
        return ""
    return f"{day.day} {day:%B %Y}"


def _photo(shot: RecordedPicture, table: Point) -> ReportPhoto:
    """A photo cropped to the table, which leaves out the room and most of the players."""
    pixels = shot.pixels
    if shot.registration:
        camera = Projection("camera", table, shot.registration, pixels.shape[1] / shot.registration.size[0])
        xs, ys = (np.linspace(-_PHOTO_MARGIN, length + _PHOTO_MARGIN, 5) for length in table)
        points = camera.screen_from_table(np.stack(np.meshgrid(xs, ys), axis=-1)).reshape(-1, 2).clip(0, 1e6)
        (left, top), (right, bottom) = points.min(axis=0).astype(int), points.max(axis=0).astype(int)
        if (cropped := pixels[top:bottom, left:right]).size:
            pixels = cropped
    width = min(pixels.shape[1], _PHOTO_WIDTH)
    height = max(round(pixels.shape[0] * width / pixels.shape[1]), 1)
    small = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, _PHOTO_QUALITY])[1]
    return ReportPhoto(base64.b64encode(jpeg.tobytes()).decode(), width, height)
