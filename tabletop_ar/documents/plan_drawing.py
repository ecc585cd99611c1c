"""A drawing to scale of where cameras go: a side view of each way of mounting one, and several from above."""

from tabletop_ar.documents.sheets.drawing import (
    FAINT,
    GREY,
    WHITE,
    PageDrawing,
    PageMark,
    PageShape,
    PageText,
    box,
    path,
    placed,
)
from tabletop_ar.table.lengths import MM, LengthUnit, show_length
from tabletop_ar.table.pose import Point, Pose
from tabletop_ar.vision.planning.options import MountOption
from tabletop_ar.vision.planning.plan import Plan
from tabletop_ar.vision.planning.several import SeveralCameras

_PANEL = (100.0, 110.0)
_WIDE_PANEL = (170.0, 110.0)
_CAPTIONS = 22.0
_TEXT = 3.6
_VIEW, _TABLE, _GOOD, _BAD = "#dcecf7", "#4d7c4a", "#0072b2", "#d55e00"
_MAT = "#d5e5d0"
# Inches of room shown on each side, for the measurements.
_BORDER = 24.0


def plan_drawing(plan: Plan, unit: LengthUnit = "in") -> PageDrawing:
    """Draw a plan's ways of mounting the camera side by side, to one scale."""
    if plan.several and plan.several_asked_for:
        return PageDrawing(_WIDE_PANEL, tuple(_from_above(plan, plan.several, _WIDE_PANEL, unit)))
    options = [option for option in (plan.overhead, plan.tilted) if option]
    tallest = max(plan.room.ceiling, plan.overhead.mount.height + plan.room.table_height + 6)
    widest = max(_length_shown(plan, option) + option.mount.back for option in options) + 2 * _BORDER
    scale = min((_PANEL[0] - 4) / widest, (_PANEL[1] - _CAPTIONS - 8) / tallest)
    marks = [
        mark
        for index, option in enumerate(options)
        for mark in placed(_panel(plan, option, scale, unit), (index * _PANEL[0], 0))
    ]
    width, height = _PANEL[0] * len(options), _CAPTIONS + 8 + tallest * scale
    if plan.several:
        marks += placed(_from_above(plan, plan.several, (_PANEL[0], height), unit), (width, 0))
        width += _PANEL[0]
    return PageDrawing((width, height), tuple(marks))


def _from_above(plan: Plan, several: SeveralCameras, panel: Point, unit: LengthUnit) -> list[PageMark]:
    """The table with its anchors, and each camera's place and picture."""
    table, corners = plan.room.table, [corner for camera in several.cameras for corner in camera.view]
    reach = [max(side / 2, *(abs(at[axis] - side / 2) for at in corners)) for axis, side in enumerate(table)]
    scale = min((panel[0] / 2 - 4) / reach[0], ((panel[1] - _CAPTIONS) / 2 - 3) / reach[1])
    colour = _GOOD if several.fits else _BAD

    def on_page(at: Point) -> Point:
        x, y = ((at[axis] - table[axis] / 2) * scale for axis in (0, 1))
        return (panel[0] / 2 + x, (panel[1] + _CAPTIONS) / 2 + y)

    def outline(low: Point, high: Point) -> tuple[Point, ...]:
        return box(*on_page(low), *on_page(high))

    marks: list[PageMark] = [PageShape((outline((0, 0), table),), fill=_MAT)]
    for number, camera in enumerate(several.cameras, 1):
        x, y = on_page(camera.at)
        marks += [
            PageShape((outline(*camera.view),), line=colour, dashed=number % 2 == 0, width=0.35),
            PageShape((box(x - 3, y - 2.4, x + 3, y + 2.4),), fill=colour),
            PageText((x, y - 1.3), str(number), _TEXT, WHITE),
        ]
    for anchor in several.anchors:
        x, y = on_page(anchor.at)
        marks.append(PageShape((box(x - 0.8, y - 0.8, x + 0.8, y + 0.8),), fill=GREY))
        marks.append(PageText((x, y - 4 if anchor.at[1] > table[1] / 2 else y + 1.6), str(anchor.tag), 2.8))
    tags = f"Tags from {several.worst.smallest_tag / MM:.0f} mm"
    title = f"{len(several.cameras)} cameras, {show_length(several.height, unit, 0)} above the table"
    return [
        *marks,
        PageText((panel[0] / 2, 12), title, 4.8),
        PageText((panel[0] / 2, 5.5), tags if several.fits else "Too few for this room", 4.2, colour),
    ]


def _length_shown(plan: Plan, option: MountOption) -> float:
    """The table's side that runs across the drawing."""
    return plan.room.table[0 if option.mount.place == "end" else 1]


def _panel(plan: Plan, option: MountOption, scale: float, unit: LengthUnit) -> list[PageMark]:
    room, mount, length = plan.room, option.mount, _length_shown(plan, option)
    left = (_PANEL[0] - (length - mount.back) * scale) / 2
    right, top = left + length * scale, _CAPTIONS + room.table_height * scale
    ceiling = _CAPTIONS + room.ceiling * scale
    lens = (
        (left + right) / 2 if mount.place == "overhead" else left - mount.back * scale,
        top + mount.height * scale,
    )
    colour = _GOOD if option.fits else _BAD

    def shown(inches: float) -> str:
        return show_length(inches, unit, 0)

    marks: list[PageMark] = [
        PageShape(((lens, (left, top), (right, top), lens),), fill=_VIEW),
        PageShape(
            (((3, _CAPTIONS), (_PANEL[0] - 3, _CAPTIONS)), ((3, ceiling), (_PANEL[0] - 3, ceiling))),
            line=GREY,
            width=0.5,
        ),
        PageText((_PANEL[0] - 3, ceiling + 1.5), f"Ceiling {shown(room.ceiling)}", _TEXT, GREY, align=1),
        PageShape(
            (box(left + 2, _CAPTIONS, left + 3.2, top), box(right - 3.2, _CAPTIONS, right - 2, top)),
            fill=FAINT,
        ),
        PageShape((box(left, top - 1.6, right, top),), fill=_TABLE),
        PageText(((left + right) / 2, top - 6), shown(length), _TEXT),
        *_height(right + 3, top, lens, shown(mount.height)),
    ]
    if mount.place != "overhead":
        x, foot = lens[0], _CAPTIONS + 12 * scale
        stand = (((x, lens[1]), (x, foot)), ((x - 3, _CAPTIONS), (x, foot), (x + 3, _CAPTIONS)))
        marks += [
            PageShape(stand, line=GREY, width=0.4),
            PageText((x - 4, lens[1] - 5), f"{mount.tilt:g}°", _TEXT, align=1),
        ]
        if mount.back:
            marks.append(PageShape((((x, top), (left, top)),), line=GREY, dashed=True, width=0.25))
            marks.append(PageText((x - 1.5, top - 1), f"{shown(mount.back)} back", _TEXT, align=1))
    body = Pose(*lens, 90 + mount.tilt).table_from_local
    marks.append(
        PageShape((path(body(box(-3, -0.4, 3, 1.8))), path(body(box(-1, -1.8, 1, -0.4)))), fill=colour)
    )
    title = {
        "overhead": "Straight down",
        "side": "Tilted, from a long edge",
        "end": "Tilted, from a short edge",
    }
    verdict = f"Tags from {option.smallest_tag / MM:.0f} mm" if option.fits else "Too high for this room"
    return [
        *marks,
        PageText((_PANEL[0] / 2, 12), title[mount.place], 4.8),
        PageText((_PANEL[0] / 2, 5.5), verdict, 4.2, colour),
    ]


def _height(x: float, bottom: float, lens: Point, text: str) -> list[PageMark]:
    top = lens[1]
    ticks = tuple(((x - 1, y), (x + 1, y)) for y in (bottom, top))
    return [
        PageShape((((lens[0], top), (x, top)),), line=FAINT, dashed=True),
        PageShape((((x, bottom), (x, top)), *ticks), line=GREY, width=0.25),
        PageText((x + 1.5, (bottom + top) / 2), text, _TEXT, align=0),
    ]
