"""Where the cameras, taken together, put a piece. Fusion makes these and the session takes them."""

from dataclasses import dataclass, field
from typing import Literal

from tabletop_ar.table.pose import Pose

FoundBy = Literal["tag", "look"]


@dataclass(frozen=True)
class Fix:
    """A piece's measured place and state."""

    piece: str
    """Its id."""
    pose: Pose
    """The centre of a unit's base, or a terrain piece's tag."""
    error: float
    """The radius that holds the true position 95% of the time."""
    state: Literal["seen", "held"] = "seen"
    stale: bool = False
    """Held for long with no hand near: the referee should be asked where it is."""
    found_by: FoundBy = "tag"
    """How it was found; this says nothing while it is held."""
    correction: bool = field(default=False, compare=False)
    """The piece has not moved: its place is just better known, as when its tag is read at last."""
