"""Lines of sight between detachments: one line for each two, in place of a fan between their models."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tabletop_ar.game.views.formation_sightings import GroupSighting, Party, facing
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.group_words import counts_words
from tabletop_ar.overlay.mark_types import Badge
from tabletop_ar.overlay.marks.context import MarkContext
from tabletop_ar.overlay.marks.formations import DrawnFormation
from tabletop_ar.overlay.palette import BLACK, WHITE, mixed


@dataclass(frozen=True)
class Bundle:
    """The verdicts both ways between two parties, of which at least one is a detachment."""

    out: GroupSighting
    back: GroupSighting
    chosen: bool

    @property
    def ways(self) -> list[GroupSighting]:
        """The ways in which any model sees, or failing that has a close call."""
        both = (self.out, self.back)
        return [way for way in both if way.observers] or [way for way in both if way.close_calls][:1]


def grouped_ids(drawn: Sequence[DrawnFormation], attended: Sequence[str]) -> list[Party]:
    """The parties that have one line each: detachments that are closed, or that are in focus as a whole."""
    parties = []
    for each in drawn:
        within = tuple(key for key in each.ids if key in attended)
        rest = tuple(key for key in each.ids if key not in attended) if each.closed else ()
        parties += [Party(each.formation.name, each.formation.side, ids) for ids in (within, rest) if ids[2:]]
    return parties


def bundles_for(
    context: MarkContext, focus: Focus, groups: Sequence[Party], attended: Sequence[str], pointed: str | None
) -> Iterator[Bundle]:
    """The bundles that touch the `attended` units. The one that leads to the `pointed` unit is chosen."""
    sightings, grouped = context.view.sightings, {key for party in groups for key in party.ids}
    parties = [*groups, *(Party.of(unit) for unit in sightings.units if unit.id not in grouped)]
    near = [party for party in parties if focus.all_lines or party.ids[0] in attended]
    for out, back in facing(sightings, near, parties) if groups else ():
        yield Bundle(out, back, pointed in out.target.ids)


def bundle_badges(context: MarkContext, bundle: Bundle) -> tuple[Badge, ...]:
    """What each end sees of the other, in the observer's colour."""
    return tuple(
        Badge(counts_words(context.view, way), WHITE, mixed(context.colours[way.observer.side], BLACK, 0.35))
        for way in bundle.ways
    )
