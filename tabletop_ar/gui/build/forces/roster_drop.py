"""Take rosters that are dropped on the window."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PyQt6.QtCore import QEvent, QMimeData, QObject, Qt
from PyQt6.QtGui import QDropEvent
from PyQt6.QtWidgets import QWidget

_MOST_AT_ONCE = 8


def rosters_in(data: QMimeData | None) -> list[Path | str]:
    """The files, or else the text, in what was dragged or copied."""
    if data is None:
        return []
    files: list[Path | str] = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
    return files[:_MOST_AT_ONCE] or ([data.text()] if data.text().strip() else [])


class RosterDrop(QObject):
    """Hands each file or piece of text that is dropped on the widgets to `preview`."""

    def __init__(
        self, parent: QObject, preview: Callable[[Path | str], object], widgets: Iterable[QWidget]
    ) -> None:
        super().__init__(parent)
        self._preview = preview
        for widget in widgets:
            widget.setAcceptDrops(True)
            widget.installEventFilter(self)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if not isinstance(event, QDropEvent) or not (sources := rosters_in(event.mimeData())):
            return False
        # Never a move, or the spreadsheet would delete the rows that were dragged.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.Drop:
            for source in sources:
                self._preview(source)
        return True
