"""What the look stage believes of each model: where it stands, what it looks like and how sure that is."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Pose
from tabletop_ar.vision.look.imaging.boxes import Box, Patch
from tabletop_ar.vision.look.imaging.colours import ColourHistogram
from tabletop_ar.vision.look.imaging.silhouette import ModelShape, Silhouette
from tabletop_ar.vision.look.portrait import Portrait

# With less than this share of it showing, a model could be taken away unnoticed.
_HIDDEN = 0.12


class Kind(NamedTuple):
    """Models of one kind are taken to be painted alike, so that each teaches the look of the others."""

    side: str
    type: str
    shape: ModelShape

    @classmethod
    def of(cls, unit: Unit) -> "Kind":
        return cls(unit.side, unit.type, ModelShape.of(unit))


@dataclass(eq=False)
class Model:
    """One unit's model."""

    id: str
    kind: Kind
    squad: object
    """Models of one kind and squad may change places with no harm done."""
    follows: bool
    """It is followed by look even if no tag of its has ever been read."""
    lost: bool = False
    """The game counts it a casualty."""
    awaited: bool = False
    """The referee has said that it is about to be put down."""

    pose: Pose | None = None
    """Where it stands, or last stood."""
    error: float = 0.0
    turn_error: float = math.inf
    likely: Pose | None = None
    """A place that it may have gone to, on too little evidence to follow it there."""
    doubted: bool = False
    """It may not be standing at its pose."""
    rivals: set[str] = field(default_factory=set)
    """Other models that may be the one standing here."""
    vouched_for: bool = False
    """The referee has said where it is, during this game."""
    touched: bool = True
    """Something has moved over it, or over where it may be hiding, since the last picture."""
    hiding: Flags | None = None
    """Once it is lifted: which of the viewpoint's covered points a hand passed, and may have left it at."""
    former: Silhouette | None = None
    """Where it stood hidden, while it is in doubt whether it or a rival has come out."""
    handled: bool = False
    """A hand has been over it while it was hidden."""
    lifted_in: int = 0
    """The number of the handful in which it was last taken off the table."""
    traces: tuple[Box, ...] = ()
    """Small changes under cover that came as it vanished: a glimpse of it, perhaps, or its shadow."""
    retraced: bool = False
    """One of its traces has just changed again, so it has probably been picked up."""
    vanished: bool = False
    """An arm over its place has gone, and it no longer shows there."""
    ousted: bool = False
    """Another model took its place, or it was put beside the table, so it is probably a casualty."""
    missed: bool = False
    """Out of this camera's sight, and no other camera sees it any more."""
    overtaken: bool = False
    """Another camera sees it, or others have been lifted since, so what turns up is probably not it."""
    covered: bool = False
    """It could not be judged in the last picture, as when under an arm."""
    tagged: bool = False
    """Its tag is being read, so its look need not be judged."""

    silhouette: Silhouette | None = None
    """None while it is off the table, or was put down out of sight."""
    mask: Patch | None = None
    """For each pixel of the reference picture, the chance that it shows this model."""
    telling: Patch | None = None
    """The mask, less the pixels that would look the same with the model gone."""
    showing: float = 0.0
    """The share of its silhouette that can be told from the ground."""
    screened: bool = False
    """Terrain may stand in front of it."""
    colours: ColourHistogram | None = None
    portrait: Portrait | None = None

    @classmethod
    def of(cls, unit: Unit) -> "Model":
        return cls(unit.id, Kind.of(unit), squad_of(unit), unit.follow)

    @property
    def shape(self) -> ModelShape:
        return self.kind.shape

    @property
    def hidden(self) -> bool:
        return self.showing < _HIDDEN

    @property
    def sure(self) -> bool:
        return not (self.doubted or self.rivals)

    @property
    def announced(self) -> bool:
        """The referee or another camera has said that it is on its way."""
        return self.awaited or self.missed

    @property
    def out_of_view(self) -> bool:
        return bool(self.mask and self.mask.box.empty)

    def is_like(self, other: "Model") -> bool:
        return (self.kind, self.squad) == (other.kind, other.squad)

    def know(self, pose: Pose, error: float, turn_error: float) -> None:
        """Takes its place from a tag or from the referee, which ends all doubt."""
        self.pose, self.error, self.turn_error = pose, error, turn_error
        self.likely, self.rivals = None, set()
        self.doubted = self.handled = self.ousted = self.vanished = False

    def belief(self) -> tuple[Pose, float, bool] | None:
        """Its place, the error of that and whether it is sure; None if there is nothing to say."""
        if self.lost:
            return None
        if self.likely:
            return self.likely, self.shape.width, False
        if self.pose is None or self.silhouette is None or self.covered:
            return None
        if self.sure and self.hidden:
            asked = self.follows and self.screened and self.handled and not self.vouched_for
            return (self.pose, self.error, False) if asked else None
        return self.pose, self.error, self.sure


def squad_of(unit: Unit) -> object:
    """A key shared by models that may be swapped unnoticed. A tagged or hidden unit has one of its own."""
    return (unit.id,) if unit.mount or unit.hidden else unit.detachment
