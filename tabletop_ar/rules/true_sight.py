"""The options and rulings of true line of sight, for any system that measures sight lines."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_ar.rules.changed_units import may_block
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Step
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Floats, Indices, Point
from tabletop_ar.table.sight import SightLines
from tabletop_ar.table.true_sight.horizon import NOTHING, Obstacles
from tabletop_ar.table.true_sight.shares import visible_shares

__all__ = ["TRUE_SIGHT_OPTIONS", "Obstacles", "TrueSight", "obstacles_under"]

TRUE_SIGHT_OPTIONS = (
    Field(
        "sight",
        "choice",
        "One line between centres, or any part of the target",
        "centres",
        choices=("centres", "true"),
    ),
    Field("units_block", "flag", "Other units hide a target, except its own squad and the observer's", False),
    Field(
        "cover_below",
        "number",
        "With true sight, a target has cover if less than this share is seen",
        0.75,
        least=0,
        most=1,
    ),
)
_NO_TERRAIN = Obstacles((), (), ())


def obstacles_under(
    options: Mapping[str, Any], terrain: Obstacles, units: Sequence[Unit]
) -> Obstacles | None:
    """What is measured in three dimensions under these options: the terrain, the units, both or neither."""
    obstacles = terrain if options["sight"] == "true" else _NO_TERRAIN
    if options["units_block"]:
        return replace(obstacles, units=np.array([may_block(unit) for unit in units], bool))
    return terrain if options["sight"] == "true" else None


class TrueSight:
    """How much of each target is seen past the obstacles, for the same pairs as some sight lines."""

    def __init__(self, lines: SightLines, obstacles: Obstacles) -> None:
        self._lines = lines
        self._shares = visible_shares(lines.stands, lines.observers, lines.targets, obstacles)
        self.hidden: Flags = self._shares.visible <= 0
        self.close_call: Flags = self._shares.close_call
        self.causes: Indices = self._shares.cause
        """What hides the most of each target: a layer of the ground; or past those, a unit; or `NOTHING`."""
        self.visible: Floats = np.where(self.hidden, 0.0, np.maximum(self._shares.visible.round(3), 0.001))
        """Rounded for showing, but never to nought if any part is seen."""
        self.screened_by: NDArray[np.int32] | None = None
        """As in `Verdicts`."""
        if obstacles.units is not None:
            unit = self.causes - len(lines.stands.ground.layers)
            self.screened_by = (np.where(unit < 0, -1, unit + 1) * self._shares.screened).astype(np.int32)

    def steps(self, pair: int) -> Iterator[Step]:
        """How much of the target is seen, and what hides the rest."""
        target, visible = self._lines.stands.units[self._lines.targets[pair]].name, self.visible[pair]
        if visible == 1 or not (cause := self.cause(pair)):
            yield Step("measurement", f"All of {target} is seen.")
        elif self.hidden[pair]:
            yield Step("measurement", f"None of {target} is seen: it is behind {cause}.")
        else:
            share = f"{min(visible, 0.99):.0%}" if visible >= 0.01 else "A sliver"
            yield Step("measurement", f"{share} of {target} is seen, past {cause}.")

    def cause(self, pair: int) -> str:
        """The name of the piece or unit that hides the most; empty if nothing does."""
        stands, cause = self._lines.stands, int(self._shares.cause[pair])
        if cause == NOTHING:
            return ""
        if cause >= len(stands.ground.layers):
            return stands.units[cause - len(stands.ground.layers)].name
        return stands.ground.bodies[int(stands.ground.body_of[cause])].piece_nearest(self.cut(pair)).name

    def cut(self, pair: int) -> Point:
        """The place on the line between centres that is abreast of that obstacle."""
        rays = self._lines.rays
        along = min(self._shares.cause_distance[pair], rays.length[pair])
        return (
            float(rays.x[pair] + along * rays.along_x[pair]),
            float(rays.y[pair] + along * rays.along_y[pair]),
        )
