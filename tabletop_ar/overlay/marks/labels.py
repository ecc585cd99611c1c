"""The labels of units and of detachments, with their badges."""

from collections import Counter
from collections.abc import Sequence

from tabletop_ar.game.wording.models import split_number
from tabletop_ar.overlay.badges import counted_words, counter_badges, status_badges
from tabletop_ar.overlay.mark_types import Badge, Label
from tabletop_ar.overlay.marks.context import MarkContext, as_place
from tabletop_ar.overlay.marks.formations import DrawnFormation, outline_points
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
    outline, colour = outline_points(context, drawn), context.colours[drawn.formation.side]
    counted = counted_words(notes, len(drawn.units))
    attended = drawn.selected or drawn.pointed_at
    return Label(
        as_place(outline.mean(axis=0)),
        f"{shortened(drawn.formation.name, 32)} · {len(drawn.units)}",
        WHITE,
        mixed(colour, BLACK, 0.25 if attended else 0.4),
        priority=98 if attended else 90 if drawn.closed else 88,
        size=12 if drawn.closed else 10.5,
        bold=True,
        needed=drawn.closed,
        beside=outline,
        badges=badges_of(context, drawn.units, notes=counted) if drawn.closed else (),
        units=drawn.ids,
    )


def model_numbers(drawn: DrawnFormation) -> dict[str, str]:
    """The numbers that tell a detachment's models apart, by id, for those whose names end in their own."""
    numbers = {unit.id: split_number(unit.name)[1] for unit in drawn.units}
    uses = Counter(numbers.values())
    return {key: number for key, number in numbers.items() if number and uses[number] == 1}


def shortened(name: str, longest: int = 28) -> str:
    """A long name with its middle cut out, since a unit's number comes last."""
    return name if len(name) <= longest else f"{name[: longest - 9]}…{name[-8:]}"
