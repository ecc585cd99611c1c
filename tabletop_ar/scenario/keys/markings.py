"""Read and write a scenario's objectives and deployment zones."""

from collections.abc import Sequence

from tabletop_ar.scenario.keys import values
from tabletop_ar.scenario.keys.written import Inches, Key, Keys, lengths
from tabletop_ar.table.lengths import parse_length
from tabletop_ar.table.markings import Objective, Zone
from tabletop_ar.text_files.key_reader import KeyReader


def objective_from(entry: KeyReader, number: int) -> Objective:
    """Read an `[[objective]]` section. `number` goes into its name if it has none."""
    name = entry.take("name", values.parse_text, f"Objective {number}")
    entry.label = f'objective "{name[:60]}"'
    objective = Objective(
        name,
        entry.take("at", values.parse_pair, None),
        entry.take("radius", parse_length, Objective.radius),
        entry.take("outline", values.parse_points, ()),
        entry.take("points", values.parse_whole, Objective.points),
        entry.take("each_turn", values.parse_flag, Objective.each_turn),
    )
    if objective.outline and entry.has("radius"):
        entry.refuse("radius", "an objective has a radius or an outline. Keep one.")
    entry.refuse_unasked()
    return objective


def zone_from(entry: KeyReader, number: int, sides: Sequence[str]) -> Zone:
    """Read a `[[zone]]` section. Its side is spelt as in `sides`."""
    name = entry.take("name", values.parse_text, f"Zone {number}")
    entry.label = f'zone "{name[:60]}"'
    side = entry.need("side", values.parse_text, "", "Say which side deploys in it.")
    remedy = "List its corners, such as [[0, 0], [72, 0], [72, 12], [0, 12]]."
    zone = Zone(
        name,
        next((known for known in sides if known.casefold() == side.casefold()), side),
        entry.need("outline", values.parse_points, (), remedy),
        entry.take("secret", values.parse_flag, Zone.secret),
    )
    entry.refuse_unasked()
    return zone


def objective_keys(objective: Objective) -> Keys:
    """The keys of an `[[objective]]` section."""
    return {
        "name": Key(objective.name),
        "at": Key(lengths(objective.at)),
        "radius": Key(None if objective.outline else Inches(objective.radius)),
        "outline": Key(lengths(objective.outline) or None),
        "points": Key(objective.points, Objective.points),
        "each_turn": Key(objective.each_turn, Objective.each_turn),
    }


def zone_keys(zone: Zone) -> Keys:
    """The keys of a `[[zone]]` section."""
    return {
        "name": Key(zone.name),
        "side": Key(zone.side),
        "outline": Key(lengths(zone.outline)),
        "secret": Key(zone.secret, Zone.secret),
    }
