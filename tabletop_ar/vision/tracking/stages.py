"""The two places where a tracker can be extended: further tag readers, and following pieces by look."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pose import Flags
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Frame
from tabletop_ar.vision.readers.small.light import Blur, Grey
from tabletop_ar.vision.readers.stock import TagSighting
from tabletop_ar.vision.tracking.changes import Region
from tabletop_ar.vision.tracking.reports import PieceObservation


@dataclass(frozen=True, eq=False)
class ReadRequest:
    """Ground at rest that the usual readers have just searched, and what is known of the missing tags."""

    grey: Grey
    """The whole picture; within `regions`, an average of several frames if the tags are small."""
    time: float
    regions: Sequence[Region]
    """Ground that has changed, and the sweep's next thirtieth of the picture."""
    layout: Layout
    registration: Registration
    blur: Blur
    found: Sequence[TagSighting]
    """Every tag in sight, whether just read or still in its place."""
    wanted: frozenset[int]
    """The pieces' tags that are not among `found`."""
    lifted: Mapping[int, float]
    """Those of `wanted` whose pieces were in sight before, and when each was last seen."""
    by_look: Mapping[int, PieceObservation]
    """Where the look stage puts the pieces of `wanted` tags, surely or not."""


ExtraReader = Callable[[ReadRequest], Sequence[TagSighting]]
"""Returns further tags. Each is then remembered by its appearance, and not asked for again until it goes."""


@dataclass(frozen=True, eq=False)
class LookRequest:
    """One frame, with all that the earlier stages have learnt from it."""

    camera: str
    frame: Frame
    """The right way round. Its pixels are decoded only when asked for."""
    registration: Registration | None
    """None before registration and after an uncorrected knock. A new object whenever the pose changes."""
    layout: Layout
    """Each piece's pose is where it is believed to stand."""
    calm: Flags
    """For each cell of the picture's thumbnail, whether it and its surroundings are at rest."""
    changed: Sequence[Region]
    """Ground that has come to rest looking different, in this very frame."""
    by_tag: Sequence[PieceObservation]
    """The pieces whose tags this camera reads."""
    lifted: Mapping[str, float]
    """The ids of the pieces that no camera sees any more, and when each was last seen."""


class LookStage(Protocol):
    """Follows pieces by their appearance."""

    def step(self, request: LookRequest) -> Sequence[PieceObservation]:
        """Returns every piece that it sees, or thinks likely, with `by="look"`. Spare frames skip it."""
        ...
