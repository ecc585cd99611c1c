"""The files that can be made from a record."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tabletop_ar.documents.briefing import write_briefing
from tabletop_ar.documents.progress import Progress
from tabletop_ar.documents.report import write_report
from tabletop_ar.documents.spreadsheet import write_csv
from tabletop_ar.documents.time_lapse import write_time_lapse
from tabletop_ar.game.record.history import History
from tabletop_ar.problems import Problem
from tabletop_ar.table.lengths import LengthUnit


@dataclass(frozen=True)
class Export:
    """One kind of file that can be made, and the function that writes it."""

    title: str
    about: str
    suffixes: tuple[str, ...]
    write: Callable[[History, Path, str | None, LengthUnit, Progress], None]


REPORT = Export(
    "Battle report",
    "One web page: the result and the story, each turn's map and events, who fired at whom, and the forces.",
    (".html", ".htm"),
    write_report,
)
BRIEFING = Export(
    "Briefing",
    "A page to print for one side: its orders, the objectives, its map and its forces.",
    (".html", ".htm"),
    write_briefing,
)
TIME_LAPSE = Export(
    "Time-lapse", "A short film of the game, with the overlay and captions.", (".mp4",), write_time_lapse
)
SPREADSHEET = Export(
    "Positions and sightings",
    "A spreadsheet with a row for each move, sighting and casualty.",
    (".csv",),
    write_csv,
)


def export_for(path: Path) -> Export:
    """The kind of export that a file's ending asks for."""
    for export in (REPORT, TIME_LAPSE, SPREADSHEET):
        if path.suffix.lower() in export.suffixes:
            return export
    raise Problem(
        f"{path}: the name's ending says what to make. Use .html for the battle report, "
        ".mp4 for a time-lapse or .csv for positions and sightings."
    )
