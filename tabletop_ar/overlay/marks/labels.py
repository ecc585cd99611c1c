"""The labels of units and of detachments, with their badges."""

from collections import Counter
from collections.abc import Sequence

from tabletop_ar.game.wording.models import split_number
from tabletop_ar.overlay.badges import counted_words, counter_badges, status_badges
from tabletop_ar.overlay.mark_types import Badge, Label
from tabletop_ar.overlay.marks.context import MarkContext, as_place
from tabletop_ar.overlay.marks.formations import DrawnFormation, ModelGroup
from tabletop_ar.overlay.palette import BLACK, ORANGE, PURPLE, SKY, WHITE, mixed
from tabletop_ar.table.pieces import Unit

_MOST_BADGES = 4
STATUS, COUNTER, _NOTE = mixed(SKY, WHITE, 0.45), mixed(PURPLE, WHITE, 0.45), mixed(WHITE, BLACK, 0.18)


def badges_of(
    context: MarkContext, units: Sequence[Unit], brief: bool = False, notes: Sequence[str] = ()
) -> tuple[Badge, ...]:
    """The badges for some units: stragglers, counters, statuses and then any `notes`."""
    lost = sum(unit.id in context.board.formations.stragglers for unit in units)
    straggling = ["straggler" if len(units) == 1 else f"{lost} straggling"] * bool(lost)
    kinds = (
        (straggling, ORANGE),
        (counter_badges(units), COUNTER),
        (status_badges(context.view, units, brief), STATUS),
        (notes, _NOTE),
    )
    badges = [Badge(shortened(text, 20), BLACK, plate) for texts, plate in kinds for text in texts]
    if len(badges) > _MOST_BADGES + 1:
        badges[_MOST_BADGES:] = [Badge(f"+{len(badges) - _MOST_BADGES}", BLACK, _NOTE)]
    return tuple(badges)


def formation_label(context: MarkContext, drawn: DrawnFormation, notes: Counter[str]) -> Label:
    """A detachment's name and strength, beside its outline. While it is closed it has its models' badges."""
    attended = drawn.selected or drawn.pointed_at
    counted = tuple(counted_words(notes, len(drawn.units)))
    return context.once(_formation_label, drawn.group, drawn.closed, attended, counted)


def _formation_label(
    context: MarkContext, group: ModelGroup, closed: bool, attended: bool, notes: tuple[str, ...]
) -> Label:
    return Label(
        as_place(group.outline.mean(axis=0)),
        f"{shortened(group.formation.name, 32)} · {len(group.units)}",
        WHITE,
        mixed(context.colours[group.formation.side], BLACK, 0.25 if attended else 0.4),
        priority=98 if attended else 90 if closed else 88,
        size=12 if closed else 10.5,
        bold=True,
        needed=closed,
        beside=group.outline,
        badges=badges_of(context, group.units, notes=notes) if closed else (),
        units=group.ids,
    )


def model_numbers(drawn: DrawnFormation) -> dict[str, str]:
    """The numbers that tell a detachment's models apart, by id, for those whose names end in their own."""
    numbers = {unit.id: split_number(unit.name)[1] for unit in drawn.units}
    uses = Counter(numbers.values())
    return {key: number for key, number in numbers.items() if number and uses[number] == 1}


def shortened(name: str, longest: int = 28) -> str:
    """A long name with its middle cut out, since a unit's number comes last."""
    return name if len(name) <= longest else f"{name[: longest - 9]}…{name[-8:]}"
