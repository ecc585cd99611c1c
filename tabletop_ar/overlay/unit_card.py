"""A unit and its sightings in words, to stand beside the map."""

from dataclasses import dataclass

from tabletop_ar.game.views.sightings import Sighting
from tabletop_ar.game.views.view import View
from tabletop_ar.overlay import tape_words
from tabletop_ar.scenario.rosters.own_columns import own_column_words
from tabletop_ar.table.pieces import Unit


@dataclass(frozen=True)
class SightingLine:
    """One sighting as a line of text."""

    pair: tuple[str, str]
    text: str
    spotted: bool


def short_name(unit: Unit) -> str:
    """A unit's name without its side's name in front, for where colour shows the side."""
    rest = unit.name.removeprefix(f"{unit.side} ")
    return rest if any(letter.isalpha() for letter in rest) else unit.name


def unit_facts(view: View, unit: Unit) -> str:
    """A unit's side, type, statuses and the rules' remarks, in one line."""
    enemy = view.side is not None and view.board.enemies(view.side, unit.side)
    state = ["spotted"] if unit.id in view.spotted else ["unspotted"] if enemy and not unit.is_blind else []
    remarks = [] if enemy else view.remarks(unit)
    held = [view.board.by_id[key].name for key in unit.holds if key in view.board.by_id]
    words = [f"{unit.side} {unit.type}", unit.detachment, *sorted(unit.status), *state]
    words += (f"{name} {count}" for name, count in unit.counters.items() if count)
    words += [*own_column_words([unit]), f"known as {unit.known_as}" * bool(unit.known_as)]
    words += ["hidden"] * unit.hidden + [f"holds {', '.join(held)}"] * bool(held)
    words += [tape_words.move_words(view, unit), tape_words.weapon_words(view, unit)]
    return " · ".join(filter(None, (*words, *remarks)))


def sighting_lines(view: View, unit: Unit) -> list[SightingLine]:
    """A unit's verdicts both ways, the yeses first, then by range if the viewer knows it."""
    found = [*view.sightings.by(unit.id), *view.sightings.of(unit.id)]
    found.sort(
        key=lambda each: (
            not each.spotted,
            each.observer.id != unit.id,
            each.nearest_first,
            each.observer.name,
            each.target.name,
        )
    )
    return [
        SightingLine((each.observer.id, each.target.id), _words(view, each), each.spotted) for each in found
    ]


def range_words(view: View, sighting: Sighting) -> str:
    """A sighting's range as the players count it: in squares or sticks, or else as a length."""
    if sighting.range is None:
        return ""
    brief = view.rules.base.brief_range(sighting.range, sighting.details)
    return "about " * sighting.estimated + (brief or view.situation.granted_length(sighting.range))


def modifier_words(view: View, sighting: Sighting | None) -> str:
    """The modifier to a shot that may be taken, such as "−1" or "0"; empty if the rules have none."""
    modifier = view.rules.base.shot_modifier(sighting.details) if sighting and sighting.spotted else None
    return "" if modifier is None else signed(modifier)


def signed(modifier: int) -> str:
    """A modifier as "+1", "0" or "−1"."""
    return f"{modifier:+}".replace("-", "−") if modifier else "0"


def shot_words(view: View, sighting: Sighting | None) -> str:
    """The target's cover and the shot's modifier, as "cover, −1". Empty if there is neither, or no shot."""
    if not (sighting and sighting.spotted):
        return ""
    cover, modifier = sighting.cover * (sighting.cover in ("cover", "woods")), modifier_words(view, sighting)
    return ", ".join(word for word in (cover, modifier) if word not in ("", "0"))


def cover_each_way(view: View, sighting: Sighting) -> str:
    """As "Dunn in cover" or "both in cover". Empty if neither is seen in cover."""
    back = view.sightings.get(sighting.target.id, sighting.observer.id)
    covered = [
        way.target for way in (sighting, back) if way and way.spotted and way.cover in ("cover", "woods")
    ]
    return f"{'both' if covered[1:] else short_name(covered[0])} in cover" if covered else ""


def modifiers_each_way(view: View, sighting: Sighting) -> str:
    """As "−1 at Dunn, 0 at Hale" or "−1 both ways". Empty if no shot between the two is modified."""
    back = view.sightings.get(sighting.target.id, sighting.observer.id)
    out, home = modifier_words(view, sighting), modifier_words(view, back)
    if {out, home} <= {"", "0"}:
        return ""
    if out == home:
        return f"{out} both ways"
    ways = ((out, sighting.target), (home, sighting.observer))
    return ", ".join(f"{words} at {short_name(unit)}" for words, unit in ways if words)


def _words(view: View, sighting: Sighting) -> str:
    link = view.rules.base.verb if sighting.spotted else "✕"
    words = [f"{sighting.observer.name} {link} {sighting.target.name}"]
    if sighting.range is not None:
        words.append(range_words(view, sighting))
    if shot := shot_words(view, sighting):
        words.append(shot)
    if strike := tape_words.strike_words(view, sighting):
        words.append(strike)
    return " · ".join(words + ["close call"] * sighting.close_call + ["overruled"] * sighting.overruled)
