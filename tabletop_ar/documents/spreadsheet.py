"""A game as CSV: a row for every move, sighting and casualty."""

import csv
import datetime
import math
from collections.abc import Iterator
from pathlib import Path

from tabletop_ar.documents.chapters import spans, standing_news
from tabletop_ar.documents.progress import Progress, no_progress
from tabletop_ar.documents.timeline import Timeline
from tabletop_ar.game.record.history import History
from tabletop_ar.game.views.view import View
from tabletop_ar.table.lengths import LengthUnit, in_unit
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Pose
from tabletop_ar.whole_file import whole_file

Row = dict[str, str | float]

COLUMNS = (
    *("turn", "phase", "event", "unit", "side", "x", "y", "heading", "moved"),
    *("observer", "observer_side", "range", "cover", "length_unit"),
)
# A spreadsheet runs a cell that starts with one of these, or with its full-width form.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_csv(
    history: History,
    path: Path,
    side: str | None = None,
    length_unit: LengthUnit = "in",
    progress: Progress = no_progress,
) -> None:
    """Write a game's moves, sightings and casualties, as the referee or one side knew them."""
    timeline = Timeline(history, side)
    # With the byte-order mark, or Excel reads the names in the wrong alphabet.
    with (
        whole_file(path) as draft,
        draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        writer = csv.DictWriter(file, COLUMNS if side else (*COLUMNS, "time"))
        writer.writeheader()
        for row in _rows(timeline, length_unit, progress):
            writer.writerow({column: _as_text(value) for column, value in row.items()})
        progress(1.0)


def _rows(timeline: Timeline, length_unit: LengthUnit, progress: Progress) -> Iterator[Row]:
    history, ends = timeline.history, {span.entries[-1] for span in spans(timeline)}
    stops = sorted(ends.union(moment.index for moment in timeline.settled() if moment.index < max(ends)))
    places: dict[str, Pose] = {}
    sides: dict[str, str] = {}
    fallen: set[str] = set()
    position, reached = history.position_at(0), -1
    for done, index in enumerate(stops):
        progress(done / len(stops))
        for entry in history.entries[max(reached, 0) + 1 : index + 1]:
            position = position.after(entry.changes)
        view = timeline.view_at(index, length_unit, position)
        when: Row = {"turn": view.turn, "phase": view.phase} if view.keeping_turns else {}
        when["length_unit"] = length_unit
        if timeline.side is None:
            moment = datetime.datetime.fromtimestamp(history.entries[index].time)
            when["time"] = moment.isoformat(" ", "seconds")
        for unit in view.board.units:
            if unit.pose and unit.pose != (before := places.get(unit.id)):
                places[unit.id], sides[unit.id] = unit.pose, unit.side
                moved = (
                    {"moved": _length(view, math.dist(before.at, unit.pose.at))}
                    if before and view.may_measure
                    else {}
                )
                yield when | _about(view, unit, "position") | moved
        for news in standing_news(timeline, range(reached + 1, index + 1)):
            event, observers = "spotted" if news.by else "lost sight", "; ".join(news.by)
            target: Row = {"event": event, "unit": news.name, "side": sides.get(news.target, "")}
            yield when | target | {"observer": observers, "observer_side": news.side}
        yield from (
            when | _about(view, unit, "casualty") for unit in view.casualties if unit.id not in fallen
        )
        yield from (when | _about(view, unit, "restored") for unit in view.board.units if unit.id in fallen)
        fallen, reached = {unit.id for unit in view.casualties}, index
        if index in ends:
            yield from (when | row for row in _in_sight(view))


def _in_sight(view: View) -> Iterator[Row]:
    for sighting in view.sightings.successful():
        yield _about(
            view, sighting.target, "in sight (range estimated)" if sighting.estimated else "in sight"
        ) | {
            "observer": sighting.observer.name,
            "observer_side": sighting.observer.side,
            "range": "" if sighting.range is None else _length(view, sighting.range),
            "cover": sighting.cover,
        }


def _about(view: View, unit: Unit, event: str) -> Row:
    row: Row = {"event": event, "unit": unit.name, "side": unit.side}
    if pose := unit.pose:
        row |= {"x": _length(view, pose.x), "y": _length(view, pose.y), "heading": round(pose.heading, 1)}
    return row


def _length(view: View, inches: float) -> float:
    return round(in_unit(inches, view.length_unit), 2)


def _as_text(value: str | float) -> str | float:
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else value
