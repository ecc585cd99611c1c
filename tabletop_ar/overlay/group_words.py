"""What one detachment sees of another, in words."""

from tabletop_ar.game.views.formation_sightings import GroupSighting
from tabletop_ar.game.views.shots import reaches
from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.unit_card import range_words, signed


def counts_words(view: View, seen: GroupSighting, target: str = "") -> str:
    """As "4 of 5 see 7, 2 in cover, −1". With the `target`'s name, as "4 of 5 see Grenadiers, 2 in cover"."""
    verb, several = view.rules.base.verb, len(seen.target.ids) > 1
    if len(seen.observer.ids) > 1:
        first, _, rest = verb.partition(" ")
        verb = verb if seen.observers == 1 else f"{first.removesuffix('s')} {rest}".strip()
        who = f"{seen.observers} of {seen.strength} {verb}" if seen.observers else f"none {verb}"
    else:
        who = verb if seen.observers else f"{verb} none of"
    if not seen.observers:
        return f"{who} {target}" if target else "none"
    if target:
        whom = target if seen.targets == len(seen.target.ids) else f"{seen.targets} of {target}"
    else:
        whom = "it" if not several else "all" if seen.targets == len(seen.target.ids) else str(seen.targets)
    cover = "" if not seen.in_cover else f"{seen.in_cover} in cover" if several else "in cover"
    return ", ".join(filter(None, (f"{who} {whom}", cover, _modifiers(view, seen), _reach(view, seen))))


def group_sentence(view: View, seen: GroupSighting) -> str:
    """As "1st Section: 4 of 5 see Grenadiers, 2 in cover, 16 in"."""
    words = (counts_words(view, seen, seen.target.name), range_words(view, seen.nearest))
    return f"{seen.observer.name}{':' * (len(seen.observer.ids) > 1)} {', '.join(filter(None, words))}"


def _reach(view: View, seen: GroupSighting) -> str:
    """How many of those who see have a weapon in range, if not all have. Empty where there are no weapons."""
    if not reaches(view.situation, seen.nearest):
        return ""
    able = set[str]()
    for each in seen.pairs(seen_only=True):
        if each.observer.id not in able and any(reach.band for reach in reaches(view.situation, each)):
            able.add(each.observer.id)
    return "" if len(able) == seen.observers else f"{len(able)} in range" if able else "out of range"


def _modifiers(view: View, seen: GroupSighting) -> str:
    """The best and worst modifier among the shots that may be taken; empty if none is modified."""
    modifier = view.rules.base.shot_modifier
    if modifier(seen.nearest.details) is None:
        return ""
    found = {modifier(each.details) or 0 for each in seen.pairs(seen_only=True)}
    return " to ".join(map(signed, sorted({max(found), min(found)}, reverse=True))) if any(found) else ""
