"""The steps of an explanation that say which house rulings on terrain decided a sight line."""

from collections.abc import Iterator, Sequence

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.outcomes import Step
from tabletop_ar.rules.wording import listed, names
from tabletop_ar.table.sight import Crossing, SightLine, SightLines


def on_top_steps(lines: SightLines, pair: int) -> Iterator[Step]:
    """For each end that stands on a piece, that it is not in it."""
    stands = lines.stands
    for end in (int(lines.observers[pair]), int(lines.targets[pair])):
        if piece := stands.on_top_of.get(end):
            yield Step(
                "house", f"{stands.units[end].name} is at or above the top of {piece.name}, so not in it."
            )


def blocking_steps(
    lines: SightLines, pair: int, line: SightLine, blockers: Sequence[Crossing]
) -> Iterator[Step]:
    """Why these block, where a look at the table might suggest that they do not."""
    stands = lines.stands
    houses = [kind for kind, stock in stands.stock_kinds.items() if stock == "building"]
    if stands.rulings.one_building and any(crossing.kind in houses for crossing in blockers):
        for end in (int(lines.observers[pair]), int(lines.targets[pair])):
            for house in stands.pieces_holding(end, houses):
                if not any(house in crossing.pieces for crossing in blockers):
                    text = f"{stands.units[end].name} stands in {house.name} only: any other building blocks."
                    yield Step("house", text)
    for crossing in blockers:
        if crossing.seam_with:
            neighbours = listed(piece.name for piece in crossing.seam_with)
            yield Step("house", f"{crossing.name} touches {neighbours}, so no line passes between them.")
    between = {piece.id for crossing in line.crossings for piece in crossing.pieces}
    if under := [each for each in blockers if between.isdisjoint(piece.id for piece in each.pieces)]:
        yield Step("house", f"The line runs centre to centre, so {names(under)} counts even under a base.")


def wall_steps(
    situation: Situation, lines: SightLines, pair: int, line: SightLine, kinds: Sequence[str] = ("wall",)
) -> Iterator[Step]:
    """Which walls give the target cover, and which do not. For rules under which walls give cover."""
    stands, rulings = lines.stands, lines.stands.rulings
    observer, target = (stands.units[end[pair]].name for end in (lines.observers, lines.targets))
    if own := line.own_walls(kinds):
        # The ruling's own figure gives no range away.
        near = f"within {situation.granted_length(rulings.own_wall_within, 2)} of {observer}'s base"
        yield Step("house", f"{names(own)} is {near} and not of {target}'s, so it gives no cover there.")
    if rulings.wall_hides_middle and (walls := line.covering(*kinds)):
        yield Step("house", f"The middle of {target} is hidden by {names(walls)}.")
