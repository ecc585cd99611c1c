"""What the viewer has selected, and which layers they have asked to see."""

from dataclasses import dataclass

from tabletop_ar.overlay.mark_types import Mark
from tabletop_ar.table.pose import Pose


@dataclass(frozen=True)
class Focus:
    """The selection and display options for one drawing of the overlay."""

    selected: tuple[str, ...] = ()
    """The ids of units or terrain."""
    hovered: str | None = None
    pair: tuple[str, str] | None = None
    """The observer and target of the sighting that is being explained."""
    ghost: tuple[str, Pose] | None = None
    """A unit being tried elsewhere, and where it really stands. The view is of the supposed position."""
    moved_from: tuple[tuple[str, Pose], ...] = ()
    """Units that have just moved, and from where. Their trails start there, not where they began the turn."""
    names: bool = True
    terrain: bool = True
    trails: bool = True
    grid: bool = True
    moves: bool = True
    """A ring for what is left of each selected unit's move."""
    weapons: bool = True
    """Rings for the selected units' range bands."""
    all_lines: bool = False
    """Every successful sighting, rather than only those of the units in focus."""
    rings: tuple[float, ...] = ()
    """Inches from the base of each selected unit."""
    back_in_place: frozenset[str] | None = None
    """While a game is being set out again, the pieces that are on their outlines."""
    as_recorded: bool = False
    """For reports: who the sides were told is spotted, and none of the camera's passing doubts."""
    now: float | None = None
    """Seconds since 1970, for the age of held pieces."""
    under: tuple[Mark, ...] = ()
    """Drawn on the ground, below the units: the shading of what can be seen."""
    pixels_per_inch: float | None = None
    """The zoom, which decides when detachments open into models. None is the whole table on a laptop."""

    @property
    def attended(self) -> tuple[str, ...]:
        """The ids of the pieces that are selected, pointed at or being tried elsewhere."""
        ghost = self.ghost[0] if self.ghost else None
        return tuple(dict.fromkeys(key for key in (*self.selected, self.hovered, ghost) if key))
