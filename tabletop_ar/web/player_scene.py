"""Work out what a player has selected, is measuring or is trying, from that side's view alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from tabletop_ar.game.actions.groups import formation_poses
from tabletop_ar.game.views.view import View
from tabletop_ar.live.host.permissions import may_be_dragged
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import DASHED, Mark, Shape, Symbol
from tabletop_ar.overlay.marks.compose import marks_in
from tabletop_ar.overlay.marks.context import MarkContext, at_height
from tabletop_ar.overlay.marks.guides import last_seen_marks
from tabletop_ar.overlay.marks.ruler import Measurement, measure, ranges_are_estimated, ruler_marks
from tabletop_ar.overlay.palette import ORANGE, Palette, faded
from tabletop_ar.presenters.forms import read_rings
from tabletop_ar.problems import Problem
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import TABLE_FRAME, Point, Pose
from tabletop_ar.web.messages import Attention

WhatIf = Callable[[Mapping[str, Pose]], View]
"""Gives the side's view with its units at other poses."""

_MOST_RINGS = 6
_FACING_AWAY_FROM_EDGE = 90


def may_plan(view: View) -> bool:
    """Whether a side may have rings and "what if", either of which would give true ranges away."""
    return view.may_measure and not view.viewer.is_public and not ranges_are_estimated(view)


@dataclass(frozen=True)
class PlayerScene:
    """A player's attention, checked against the side's view. Ids that it does not know are dropped."""

    view: View
    shown: View
    """The view with the selection at its trial place, where the side may ask "what if"."""
    units: tuple[Unit, ...]
    """Those selected, where they really are."""
    pair: tuple[str, str] | None
    trial: dict[str, Pose]
    move: dict[str, object] | None
    """The arguments of the move to the trial place, if the player may make it."""
    ruler: tuple[Unit | Point, ...]
    rings: tuple[float, ...]
    rings_problem: str

    @classmethod
    def of(cls, view: View, attention: Attention, what_if: WhatIf, own_edge: int) -> "PlayerScene":
        """Units with no place yet are tried facing away from `own_edge`."""
        known = view.board.by_id
        units = tuple(known[key] for key in dict.fromkeys(attention.selected) if key in known)
        pair = attention.pair if attention.pair and all(key in known for key in attention.pair) else None
        trial, move = {}, None
        if attention.trial and units and all(unit.side == view.side for unit in units):
            ahead = TABLE_FRAME.heading + _FACING_AWAY_FROM_EDGE * own_edge
            facing = next((unit.pose.heading for unit in units if unit.pose), ahead)
            to, heading = attention.trial.to, round(facing + attention.trial.turn, 2) % 360
            trial = formation_poses(units, to, heading)
            if all(map(may_be_dragged, units)):
                move = {"unit": [unit.id for unit in units], "to": to, "heading": heading}
        shown = what_if(trial) if trial and may_plan(view) else view
        ends = (shown.board.by_id.get(end) if isinstance(end, str) else end for end in attention.ruler)
        ruler = tuple(end for end in ends if end and (not isinstance(end, Unit) or end.pose))
        rings, problem = tuple[float, ...](), ""
        try:
            if attention.rings.strip() and may_plan(view):
                rings = read_rings(attention.rings, view.length_unit)[:_MOST_RINGS]
        except Problem as mistake:
            problem = str(mistake)
        return cls(view, shown, units, pair, trial, move, ruler, rings, problem)

    @property
    def measurement(self) -> Measurement | None:
        return measure(self.shown, *self.ruler) if len(self.ruler) == 2 else None

    @property
    def middle(self) -> Point | None:
        """The middle of the selected units, by which they are dragged."""
        places = [unit.pose.at for unit in self.units if unit.pose]
        if not places:
            return None
        x, y = (round(sum(lengths) / len(places), 3) for lengths in zip(*places, strict=True))
        return (x, y)

    @property
    def trial_warnings(self) -> list[str]:
        """What the rules would object to if the move were made."""
        standing = {notice.text for notice in self.view.notices}
        return [
            notice.text for notice in self.shown.notices if notice.warning and notice.text not in standing
        ]

    def marks(self, context: MarkContext, pixels_per_inch: float) -> list[Mark]:
        """Everything on this player's map. `context` is that of the view `shown`."""
        palette = context.palette
        selected = tuple(unit.id for unit in self.units)
        focus = Focus(
            selected=selected,
            pair=self.pair,
            rings=self.rings,
            as_recorded=True,
            pixels_per_inch=pixels_per_inch,
        )
        more: list[Mark] = []
        if self.shown is not self.view:
            (first, *others) = self.units
            ghost = (first.id, first.pose) if first.pose and not others else None
            markers = last_seen_marks(MarkContext(self.view, palette), focus)
            focus = replace(focus, ghost=ghost, under=tuple(markers))
        else:
            for unit in (replace(unit, pose=self.trial[unit.id]) for unit in self.units if self.trial):
                more += _outline(unit, palette)
        if measurement := self.measurement:
            more += ruler_marks(measurement, palette)
        elif self.ruler:
            at = measure(self.shown, self.ruler[0], self.ruler[0]).start
            more.append(Symbol(at, "dot", palette.tone("range"), 5, palette.ink))
        return [*marks_in(context, focus), *more]


def _outline(unit: Unit, palette: Palette) -> list[Mark]:
    """A base at a place that it has yet to be moved to."""
    assert unit.pose is not None
    return [
        Shape(at_height(unit.footprint, 0), palette.pen(ORANGE, 2, DASHED), faded(ORANGE, 0.3), solid=True),
        Symbol((*unit.pose.at, 0), "pointer", ORANGE, 5, palette.ink, unit.pose.heading),
    ]
