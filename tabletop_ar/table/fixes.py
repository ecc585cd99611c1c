"""What a camera says of a piece. Vision makes these and the session takes them."""

from dataclasses import dataclass
from typing import Literal

from tabletop_ar.table.pose import Pose


@dataclass(frozen=True)
class Fix:
    piece: str
    """Its id."""
    pose: Pose
    """The centre of a unit's base, or a terrain piece's tag."""
    error: float
    """The radius that holds the true position 95% of the time."""
    state: Literal["seen", "held"] = "seen"
    stale: bool = False
    """Held for long with no hand near: the referee should be asked where it is."""
