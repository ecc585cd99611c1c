"""What the mouse does on the table. A canvas has one tool at a time."""

from dataclasses import dataclass

from PyQt6.QtCore import QObject, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent

from tabletop_ar.overlay.mark_types import Mark
from tabletop_ar.table.pose import Point


@dataclass(frozen=True)
class Pointer:
    """Where the mouse is, and which modifier keys are held."""

    at: Point
    """On the table's surface, in inches."""
    screen: Point
    """For `overlay.picking`, with the canvas's `projection`."""
    reach: float
    """Inches within which something counts as under the pointer."""
    shift: bool = False
    ctrl: bool = False


class Tool(QObject):
    """Handles the left mouse button on the table. Panning and zooming stay with the canvas."""

    changed = pyqtSignal()
    """Its marks, hint or cursor did."""
    finished = pyqtSignal()
    """It gives the mouse back."""

    hint = ""
    """What to do next, in a line."""
    cursor = Qt.CursorShape.CrossCursor

    def press(self, pointer: Pointer) -> None: ...

    def drag(self, pointer: Pointer) -> None:
        """The mouse has moved with the button down, further than an unsteady click would."""

    def release(self, pointer: Pointer) -> None: ...

    def hover(self, pointer: Pointer) -> None: ...

    def double_click(self, pointer: Pointer) -> None:
        """A double click, which comes in place of the second press and release."""

    def leave(self) -> None:
        """The pointer has left the canvas."""

    def deactivate(self) -> None:
        """Another tool takes over."""

    def key(self, event: QKeyEvent) -> bool:
        """Handle a key, and return whether it was used. Escape, if not used, ends the tool."""
        return False

    def marks(self) -> list[Mark]:
        """The tool's own few marks, drawn at once over all the rest."""
        return []
