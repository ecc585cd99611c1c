"""Describe a camera-mounting plan in words, and as JSON."""

from dataclasses import dataclass
from typing import Any

from tabletop_ar.table.layout import FEWEST_ANCHORS
from tabletop_ar.table.lengths import MM, LengthUnit, show_length
from tabletop_ar.vision.planning.options import MountOption
from tabletop_ar.vision.planning.plan import Plan
from tabletop_ar.vision.planning.several import SeveralCameras
from tabletop_ar.vision.wording import show_place

# Tags have been read in rendered pictures up to this tilt; beyond it the figures are only geometry.
_TRIED_TILT = 35.0
_MOST_NAMED = 3
_STANDARD_ANCHORS = 8
_COUNTS = {2: "two", 3: "three", 4: "four"}


@dataclass(frozen=True)
class AdviceSection:
    heading: str
    lines: tuple[str, ...]


def headline(plan: Plan, unit: LengthUnit = "in") -> str:
    """One line that names the camera, the table and the room."""
    model, room = plan.model, plan.room
    return (
        f"{model.name} ({model.pixels[0]} × {model.pixels[1]}, {model.field_of_view:g}° diagonal) over a "
        f"{_area(room.table, unit)} table, under a {show_length(room.ceiling, unit, 0)} ceiling"
    )


def advice(plan: Plan, unit: LengthUnit = "in") -> list[AdviceSection]:
    """The plan as sections of advice, the best way of mounting first."""
    overhead, tilted = plan.overhead, plan.tilted
    if overhead.fits:
        sections = [AdviceSection("Straight down: this fits", _lines(plan, overhead, unit))]
        sections += [AdviceSection("Or tilted, on a stand", _lines(plan, tilted, unit))] if tilted else []
    else:
        needed, room = (show_length(height, unit, 0) for height in (overhead.mount.height, plan.room.highest))
        largest = f"From there it covers a table of up to {_area(plan.largest_table, unit)}."
        shortfall = f"The lens would have to be {needed} above the table, and there is room for {room}."
        sections = [AdviceSection("Straight down does not fit", (shortfall, largest))]
        sections += [AdviceSection("Tilt it, on a stand", _lines(plan, tilted, unit))] if tilted else []
        sections.append(_wider(plan))
    if plan.several:
        count, lines = _COUNTS[len(plan.several.cameras)], _several_lines(plan, plan.several, unit)
        if plan.several_asked_for:
            verdict = "these fit" if plan.several.fits else "too few for this room"
            sections = [AdviceSection(f"{count.capitalize()} cameras, straight down: {verdict}", lines)]
        else:
            sections.append(AdviceSection(f"Or use {count} cameras, straight down", lines))
    notes = (
        plan.model.note,
        "Tag limits were measured on rendered pictures, and makers round their fields of view. "
        "Try one printed page, and leave the mount room to move.",
    )
    return [*sections, AdviceSection("Before you buy or print", tuple(filter(None, notes)))]


def plan_json(plan: Plan) -> dict[str, Any]:
    """The plan as JSON, in inches. The keys at the top describe the best option, if there is one."""
    model, room = plan.model, plan.room
    return {
        "camera": {"name": model.name, "pixels": model.pixels, "field_of_view": model.field_of_view},
        "table": room.table,
        "ceiling": room.ceiling,
        "highest": room.highest,
        **(_option_json(plan.best) if plan.best else {"fits": False}),
        "overhead": _option_json(plan.overhead),
        "tilted": plan.tilted and _option_json(plan.tilted),
        "several": plan.several and _several_json(plan.several),
        "field_of_view_needed": plan.wider_view,
        "wider_cameras": [other.name for other in plan.wider_models],
        "largest_table": plan.largest_table,
        "advice": [f"{section.heading}. {' '.join(section.lines)}" for section in advice(plan)],
    }


def _several_json(several: SeveralCameras) -> dict[str, Any]:
    return _option_json(several.worst) | {
        "fits": several.fits,
        "needed_height": several.needed_height,
        "cameras": [
            {"at": each.at, "turned": each.turned, "anchors": each.anchors} for each in several.cameras
        ],
        "anchors": [{"tag": each.tag, "at": each.at} for each in several.anchors],
        "unseen": round(several.unseen.share, 3) if several.unseen else 0.0,
    }


def _several_lines(plan: Plan, several: SeveralCameras, unit: LengthUnit) -> tuple[str, ...]:
    above, floor = (show_length(several.height + extra, unit, 0) for extra in (0, plan.room.table_height))
    lines = [
        f"Put each lens {above} above the table ({floor} from the floor). "
        "Places are from the near left corner, with a long edge nearest."
    ]
    if not several.fits:
        needed = show_length(several.needed_height, unit, 0)
        lines.append(f"They would have to be {needed} up. Use wider lenses, or a lower table.")
    lines += [several.unseen.words(unit)] if several.unseen else []
    for number, camera in enumerate(several.cameras, 1):
        turned = ", with its picture's long side across the table" * camera.turned
        seen = f"anchors {', '.join(map(str, camera.anchors))}" if camera.anchors else "no anchors"
        few = " It needs four: lay more inside its picture." * (len(camera.anchors) < FEWEST_ANCHORS)
        lines.append(f"Camera {number} goes over {show_place(camera.at, unit)}{turned}. It sees {seen}.{few}")
    more = (f"{each.tag} at {show_place(each.at, unit)}" for each in several.anchors[_STANDARD_ANCHORS:])
    lines.append(f"Besides the standard eight anchors, lay {'; '.join(more)}.")
    return (*lines, *_tag_lines(several.worst, "With these anchors", unit))


def _tag_lines(option: MountOption, anchors: str, unit: LengthUnit) -> list[str]:
    lines = [
        f"The smallest tag that reads everywhere is {option.smallest_tag / MM:.0f} mm. "
        f"For a soft picture or poor light, print {option.advised_tag / MM:.0f} mm."
    ]
    if option.error:
        typical, worst = (show_length(error, unit, 2) for error in option.error)
        lines.append(f"{anchors}, expect positions within ±{typical}, and ±{worst} at worst.")
    if option.anchors_enlarged:
        lines.append(f"The standard anchors are too small from there: use {option.anchor_size / MM:.0f} mm.")
    return lines


def _option_json(option: MountOption) -> dict[str, Any]:
    mount = option.mount
    typical, worst = (round(error, 3) for error in option.error) if option.error else (None, None)
    return {
        "mount": mount.place,
        "fits": option.fits,
        "height": mount.height,
        "back": mount.back,
        "tilt": mount.tilt,
        "pixels_per_inch": round(option.pixels_per_inch, 1),
        "smallest_tag": round(option.smallest_tag, 3),
        "advised_tag": round(option.advised_tag, 3),
        "anchor_size": round(option.anchor_size, 3),
        "error": typical,
        "worst_error": worst,
    }


def _lines(plan: Plan, option: MountOption, unit: LengthUnit) -> tuple[str, ...]:
    mount = option.mount
    above, floor = (show_length(mount.height + extra, unit, 0) for extra in (0, plan.room.table_height))
    where = "over its middle"
    if mount.place != "overhead":
        edge = f"the middle of a {'long' if mount.place == 'side' else 'short'} edge"
        where = f"{show_length(mount.back, unit, 0)} back from {edge}" if mount.back else f"over {edge}"
        where += f", tilted {mount.tilt:g}° from straight down"
    lines = [
        f"Put the lens {above} above the table ({floor} from the floor), {where}.",
        *_tag_lines(option, "With eight anchors", unit),
    ]
    if mount.tilt:
        lines.append("Models and woods will hide tags behind them more often than from above.")
    if mount.tilt > _TRIED_TILT:
        lines.append(f"Tilts over {_TRIED_TILT:g}° are untested.")
    return tuple(lines)


def _wider(plan: Plan) -> AdviceSection:
    if plan.wider_view is None:
        return AdviceSection(
            "No ordinary lens is wide enough", ("Use a smaller or lower table, or a higher room.",)
        )
    lines = [f"A diagonal field of view of {plan.wider_view:g}° or more fits straight down."]
    if plan.wider_models:
        lines.append(f"For example: {'; '.join(other.name for other in plan.wider_models[:_MOST_NAMED])}.")
    return AdviceSection("Or use a wider lens" if plan.tilted else "Use a wider lens", tuple(lines))


def _area(size: tuple[float, float], unit: LengthUnit) -> str:
    return f"{show_length(size[0], unit, 0).split()[0]} × {show_length(size[1], unit, 0)}"
