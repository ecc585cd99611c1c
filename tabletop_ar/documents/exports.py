"""The files that can be made from a record."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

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
    "One web page: the forces, then each turn's map, photo, first sightings, casualties and notes.",
    (".html", ".htm"),
    write_report,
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
