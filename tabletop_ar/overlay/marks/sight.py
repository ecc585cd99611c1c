"""Lines of sight: whom the units in focus see, who sees them, and where a blocked line is cut."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from tabletop_ar.game.views.sightings import Sighting
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import DASHED, DOTTED, SOLID, Label, Mark, Pen, Shape, Symbol
from tabletop_ar.overlay.marks.context import MarkContext, as_place, ring_radius_towards
from tabletop_ar.overlay.marks.formations import drawn_formations
from tabletop_ar.overlay.marks.group_lines import Bundle, bundle_badges, bundles_for, grouped_ids
from tabletop_ar.overlay.marks.units import HALO
from tabletop_ar.overlay.palette import faded
from tabletop_ar.overlay.tape_words import strike_words
from tabletop_ar.overlay.unit_card import cover_each_way, modifiers_each_way, range_words
from tabletop_ar.table.pose import Floats

# Finding a cut takes an explanation, and a fan of thirty dead lines would bury the live ones.
_MOST_BLOCKED = 5
_MOST_LABELLED = 40
_MOST_LINES = 600
_LABEL_SHARES = (0.72, 0.6, 0.82, 0.48, 0.36)
_BUNDLE_SHARES = (0.62, 0.5, 0.72, 0.4, 0.3, 0.8)


@dataclass(frozen=True)
class Link:
    """A line to draw. `back` is the verdict the other way, if that too is a yes."""

    sighting: Sighting
    back: Sighting | None = None
    chosen: bool = False
    bundle: Bundle | None = None
    """The verdicts between detachments that it stands for. It then joins their nearest pair that sees."""

    @property
    def ends(self) -> tuple[str, str]:
        return (self.sighting.observer.id, self.sighting.target.id)


def links_for(context: MarkContext, focus: Focus) -> list[Link]:
    """Choose which sight lines to draw for what is in focus."""
    if not (focus.attended or focus.pair or focus.all_lines):
        return []
    sightings, attended = context.view.sightings, [key for key in focus.attended if key in context.units]
    pair, pointed, drawn = focus.pair, None, drawn_formations(context, focus)
    if focus.selected and focus.hovered and sightings.get(focus.selected[0], focus.hovered):
        # Pointing at an enemy of the selection asks about those two.
        attended, pointed = [key for key in focus.selected if key in context.units], focus.hovered
        pair = (focus.selected[0], focus.hovered) if len(focus.selected) == 1 else pair
    elif not focus.ghost:
        # Pointing at a closed detachment asks about all of it, as a click would select it.
        unselected = (each for each in drawn if {*each.ids}.isdisjoint(focus.selected))
        attended += (key for each in unselected if each.closed and each.pointed_at for key in each.ids)
        attended = list(dict.fromkeys(attended))
    groups = grouped_ids(drawn, attended)
    grouped = {key for party in groups for key in party.ids}
    if len(attended) > 1 or focus.all_lines:
        wanted = None if focus.all_lines else attended
        found = list(islice(sightings.successful(touching=wanted, without=grouped), _MOST_LINES))
    else:
        found = []
    if len(attended) == 1:
        outward, inward = sightings.by(attended[0]), sightings.of(attended[0])
        blocked = [each for each in outward if each.cover == "blocked" and not each.spotted]
        blocked = [
            each for each in blocked if each.target.id not in sightings.unknown_statuses
        ]  # their cuts are withheld
        found = [
            each for each in outward + inward if each.spotted or each.close_call or each.overruled
        ] + found
        found += sorted(blocked, key=lambda each: each.nearest_first)[:_MOST_BLOCKED]
    links: dict[frozenset[str], Link] = {}
    for each in sorted(found, key=lambda each: not each.spotted):
        ends = frozenset((each.observer.id, each.target.id))
        if ends not in links and ends.isdisjoint(grouped):
            links[ends] = _link(context, each)
    for bundle in islice(
        bundles_for(context, focus, groups, attended, None if pair else pointed), _MOST_LINES
    ):
        if ways := bundle.ways:
            nearest = ways[0].nearest if ways[0].observers else ways[0].close_calls[0]
            link = Link(nearest, ways[1].nearest if ways[1:] else None, bundle.chosen, bundle)
            links[frozenset(link.ends)] = link
    if pair and (chosen := sightings.get(*pair)):
        former = links.pop(frozenset(pair), None)
        links[frozenset(pair)] = replace(
            _link(context, chosen, chosen=True), bundle=former.bundle if former else None
        )
    return list(links.values())


def sight_marks(context: MarkContext, focus: Focus, links: list[Link]) -> Iterator[Mark]:
    """The lines, arrowheads, crosses and labels for these links."""
    one_chosen, crowded = any(link.chosen for link in links), len(links) > _MOST_LABELLED
    for link in sorted(links, key=lambda link: (link.chosen, link.sighting.spotted)):
        strength = 1.0 if link.chosen else 0.45 if one_chosen or crowded else 0.95
        start, end = _span(context, *link.ends)
        if link.sighting.spotted:
            yield _seen(context, link, start, end, strength, thin=crowded and not link.chosen)
            if link.ends[1] in focus.attended and not link.back:
                yield _extra_arrowhead(context, link, start, end, strength)
        else:
            yield from _unseen(context, link, start, end, strength)
        plain_no = not (link.sighting.spotted or link.sighting.close_call or link.sighting.overruled)
        text, badges = _words(context, link), bundle_badges(context, link.bundle) if link.bundle else ()
        if (link.chosen or not (crowded or one_chosen or plain_no)) and (text or badges):
            # Towards the far end, where a fan of lines has spread out.
            near, far = (end, start) if link.ends[1] in focus.attended else (start, end)
            shares = _BUNDLE_SHARES if badges else _LABEL_SHARES
            first, *others = (as_place(near + (far - near) * share) for share in shares)
            yield Label(
                first,
                text,
                context.palette.ink,
                context.palette.paper,
                priority=95 if link.chosen else 42,
                size=12 if link.chosen else 10,
                bold=True,
                needed=link.chosen,
                others=tuple(others),
                badges=badges,
                stacked=True,
            )


def _link(context: MarkContext, sighting: Sighting, chosen: bool = False) -> Link:
    back = context.view.sightings.get(sighting.target.id, sighting.observer.id)
    return Link(sighting, back if back and back.spotted else None, chosen)


def _span(context: MarkContext, observer: str, target: str) -> tuple[Floats, Floats]:
    """A line's two ends, at the units' rings so that arrowheads stay clear of the bases."""
    shown_as = context.view.sightings.shown_as
    observer, target = (key if key in context.places else shown_as(key) for key in (observer, target))
    start, end = np.array(context.places[observer]), np.array(context.places[target])
    length = max(float(np.linalg.norm((end - start)[:2])), 1e-6)
    first, last = (
        min((ring_radius_towards(context.units[key], context.places[other][:2]) + HALO) / length, 0.4)
        for key, other in ((observer, target), (target, observer))
    )
    return start + (end - start) * first, end - (end - start) * last


def _seen(context: MarkContext, link: Link, start: Floats, end: Floats, strength: float, thin: bool) -> Shape:
    palette, sighting = context.palette, link.sighting
    close = _is_close(link)
    dashes = DOTTED if sighting.stale else DASHED if close else SOLID
    colour = palette.ink if link.back else palette.bright(context.colours[sighting.observer.side])
    width = (2.6 if link.back else 1.6) * (0.6 if thin else 1) + link.chosen + 0.6 * bool(link.bundle)
    pen = Pen(faded(colour, strength), width, dashes, palette.casing and faded(palette.casing, strength))
    return Shape(np.array([start, end]), pen, closed=False, arrows="both" if link.back else "end")


def _extra_arrowhead(context: MarkContext, link: Link, start: Floats, end: Floats, strength: float) -> Symbol:
    """An arrowhead near the observer, since those at the target hide one another."""
    along, palette = end - start, context.palette
    at = as_place(start + along * min(0.9 / max(float(np.linalg.norm(along)), 1e-6), 0.3))
    colour = faded(palette.bright(context.colours[link.sighting.observer.side]), strength)
    return Symbol(at, "pointer", colour, 4.2, palette.casing, math.degrees(math.atan2(along[1], along[0])))


def _unseen(context: MarkContext, link: Link, start: Floats, end: Floats, strength: float) -> Iterator[Mark]:
    palette, sighting = context.palette, link.sighting
    colour = faded(palette.ink, 1.0 if link.chosen else 0.7 * strength)
    cut = context.view.explain(sighting).cut if sighting.cover == "blocked" else None
    stop = end
    if cut:
        along = end - start
        share = np.dot(np.subtract(cut, start[:2]), along[:2]) / max(np.dot(along[:2], along[:2]), 1e-9)
        stop = start + along * np.clip(share, 0, 1)
        yield Shape(np.array([stop, end]), Pen(faded(colour, 0.55), 1.2, DOTTED), closed=False)
    dashes = DASHED if sighting.close_call else SOLID if cut else DOTTED
    yield Shape(np.array([start, stop]), Pen(colour, 1.0 + link.chosen, dashes), closed=False)
    yield Symbol(as_place(stop), "cross", faded(palette.ink, strength), 4.5 + 2 * link.chosen, palette.paper)
    if link.back:
        yield _seen(context, Link(link.back), end, start, strength, thin=False)


def _is_close(link: Link) -> bool:
    if link.bundle:
        return bool(link.bundle.out.close_calls or link.bundle.back.close_calls)
    return link.sighting.close_call or bool(link.back and link.back.close_call)


def _words(context: MarkContext, link: Link) -> str:
    sighting, both = link.sighting, [link.sighting, *([link.back] if link.back else [])]
    words = []
    if sighting.range is not None:
        words.append(range_words(context.view, sighting))
    if not link.bundle:
        words += filter(
            None, (cover_each_way(context.view, sighting), modifiers_each_way(context.view, sighting))
        )
    if link.chosen and not link.bundle and (shot := strike_words(context.view, sighting)):
        words.append(shot)
    if link.chosen and not sighting.spotted:
        words.append("blocked" if sighting.cover == "blocked" else "no")
    flags = {
        "close call": _is_close(link),
        "overruled": any(each.overruled for each in both),
        "stale": sighting.stale,
    }
    return " · ".join(words + [flag for flag, holds in flags.items() if holds])
