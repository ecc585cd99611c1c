"""Tools that say where a piece is: by pointing at its tag in the picture, or at its place."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PyQt6.QtCore import Qt

from tabletop_ar.gui.build.tools import tool_marks
from tabletop_ar.gui.canvas.tool import Pointer, Tool
from tabletop_ar.gui.canvas.zoomable_canvas import ZoomableCanvas
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.live.binding import bind_to_unknown_tag
from tabletop_ar.overlay.mark_types import Mark
from tabletop_ar.overlay.picking import ground_at
from tabletop_ar.scenario.edits import forces, tags
from tabletop_ar.scenario.edits.pieces import change, piece_called
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.pieces import Terrain, Unit
from tabletop_ar.table.pose import Point, Pose
from tabletop_ar.vision.survey import UnknownTag

_NEAR_A_TAG = 1.0
"""Inches from a tag's centre within which a click means it."""


@dataclass(frozen=True)
class _Tag:
    number: int
    at: Point
    unknown_tag: UnknownTag | None = None


class BindTool(Tool):
    """Gives pieces the tags that are clicked in the camera's picture, one click for each in turn."""

    cursor = Qt.CursorShape.PointingHandCursor

    def __init__(self, client: GameClient, ids: Sequence[str]) -> None:
        super().__init__()
        self._client, self._waiting = client, list(ids)
        self._hovered: _Tag | None = None
        client.camera.reported.connect(self._prompt)
        self._prompt()

    def deactivate(self) -> None:
        self._client.camera.reported.disconnect(self._prompt)

    def hover(self, pointer: Pointer) -> None:
        self._hovered = self._tag_at(pointer)
        self.changed.emit()

    def release(self, pointer: Pointer) -> None:
        if not self._waiting or (tag := self._tag_at(pointer)) is None:
            return
        piece_id = self._waiting.pop(0)

        def bind(scenario: Scenario) -> Scenario:
            if tag.unknown_tag:
                return bind_to_unknown_tag(scenario, piece_id, tag.unknown_tag)
            return tags.claim_tag(scenario, piece_id, tag.number)

        self._client.edit(bind, f"Tag {tag.number} is on {self._name(piece_id)}.")
        self._prompt()
        if not self._waiting:
            self.finished.emit()

    def marks(self) -> list[Mark]:
        free = [tag for tag in self._tags() if tag.unknown_tag]
        marks = tool_marks.handles([tag.at for tag in free], tool_marks.ACTIVE, 6, "diamond")
        return marks + tool_marks.handles(
            [self._hovered.at] if self._hovered else [], tool_marks.INK, 9, "diamond"
        )

    def _tags(self) -> list[_Tag]:
        """Free tags; for a unit, other units' too, since an automatic number may be on another model."""
        snapshot, position = self._client.camera.snapshot, self._client.position
        taken = tags.taken_tags(position.scenario)
        found = [
            _Tag(one.tag, one.at, one)
            for one in (snapshot.unknown_tags if snapshot else ())
            if one.tag not in taken
        ]
        if self._waiting and not isinstance(position.pieces.get(self._waiting[0]), Terrain):
            for unit in position.board.units:
                if unit.mount and unit.pose and unit.state == "seen":
                    x, y = unit.pose.table_from_local(unit.mount.offset)
                    found.append(_Tag(unit.mount.tag, (float(x), float(y))))
        return found

    def _tag_at(self, pointer: Pointer) -> _Tag | None:
        nearest = min(self._tags(), key=lambda tag: math.dist(tag.at, pointer.at), default=None)
        return (
            nearest if nearest and math.dist(nearest.at, pointer.at) <= _NEAR_A_TAG + pointer.reach else None
        )

    def _name(self, piece_id: str) -> str:
        piece = self._client.position.pieces.get(piece_id)
        return piece.name if piece else piece_id

    def _prompt(self) -> None:
        if self._waiting:
            name = self._name(self._waiting[0])
            unseen = f"No free tag is in sight. Put {name} on the table, tag upwards; or press Esc."
            self.hint = f"Click the tag of {name}. Esc stops." if self._tags() else unseen
        self.changed.emit()


class PlaceTool(Tool):
    """Sets units out in a line where the table is clicked, facing the way that the mouse is dragged."""

    hint = "Click where it stands, or drag the way it faces. For an ambush, press Ctrl+I first. Esc cancels."

    def __init__(self, client: GameClient, ids: Sequence[str]) -> None:
        super().__init__()
        self._client, self._ids = client, list(ids)
        self._pose: Pose | None = None

    def hover(self, pointer: Pointer) -> None:
        """Until it is turned, it faces across the table."""
        near = pointer.at[1] <= self._client.position.board.size[1] / 2
        self._pose = Pose(round(pointer.at[0], 2), round(pointer.at[1], 2), 90 if near else 270)
        self.changed.emit()

    def press(self, pointer: Pointer) -> None:
        self.hover(pointer)

    def drag(self, pointer: Pointer) -> None:
        if pose := self._pose:
            heading = math.degrees(math.atan2(pointer.at[1] - pose.y, pointer.at[0] - pose.x))
            self._pose = replace(pose, heading=round(heading) % 360)
            self.changed.emit()

    def release(self, pointer: Pointer) -> None:
        if pose := self._pose:
            pieces = self._client.position.pieces
            names = ", ".join(pieces[one].name for one in self._ids if one in pieces)
            self._client.edit(lambda scenario: self._placed(scenario, pose), f"Placed {names}.")
            self.finished.emit()

    def marks(self) -> list[Mark]:
        if self._pose is None or not set(self._ids) <= self._client.position.pieces.keys():
            return []
        placed = self._placed(self._client.position.scenario, self._pose)
        marks = tool_marks.outline(self._pose.table_from_local([(0, 0), (0, 2)]), closed=False)
        return marks + [
            mark for one in self._ids for mark in tool_marks.outline(piece_called(placed, one).footprint)
        ]

    def _placed(self, scenario: Scenario, pose: Pose) -> Scenario:
        if isinstance(piece_called(scenario, self._ids[0]), Terrain):
            return change(scenario, self._ids[:1], pose=pose, state="placed")
        return forces.set_out(scenario, self._ids, pose)


class PointOutTool(Tool):
    """Waits for untagged units to be put down under the camera. A click places one that is there."""

    def __init__(self, client: GameClient, canvas: ZoomableCanvas, ids: Sequence[str]) -> None:
        super().__init__()
        self._client, self._canvas, self._ids = client, canvas, list(ids)
        self._at: Point | None = None
        client.changed.connect(self._prompt)
        self._prompt()

    def deactivate(self) -> None:
        self._client.changed.disconnect(self._prompt)
        if self._client.position.awaited and self._waiting():
            self._client.act("put-down")

    def hover(self, pointer: Pointer) -> None:
        self._at = ground_at(self._client.view, self._canvas.projection, pointer.screen)
        self.changed.emit()

    def release(self, pointer: Pointer) -> None:
        self.hover(pointer)
        if (waiting := self._waiting()) and (pose := self._pose()):
            if forces.is_spot_taken(self._client.position.board.units, pose):
                return  # the camera found that model first
            unit = waiting[0]
            self._ids.remove(unit.id)  # at once, so that a quick second click is for the next
            self._client.edit(
                lambda scenario: forces.point_out(scenario, unit.id, pose), f"Placed {unit.name}."
            )

    def marks(self) -> list[Mark]:
        waiting, pose = self._waiting(), self._pose()
        return tool_marks.outline(replace(waiting[0], pose=pose).footprint) if waiting and pose else []

    def _pose(self) -> Pose | None:
        """At the pointer, facing across the table."""
        if self._at is None:
            return None
        near = self._at[1] <= self._client.position.board.size[1] / 2
        return Pose(round(self._at[0], 2), round(self._at[1], 2), 90 if near else 270)

    def _waiting(self) -> list[Unit]:
        units = self._client.position.board.units
        return [unit for unit in units if unit.id in self._ids and unit.pose is None]

    def _prompt(self) -> None:
        if not (waiting := self._waiting()):
            self.finished.emit()
            return
        left = f" ({len(waiting)} to go)" * (len(waiting) > 1)
        self.hint = f"Put down {waiting[0].name}{left}, or click its base if it is there already. Esc stops."
        self.changed.emit()
