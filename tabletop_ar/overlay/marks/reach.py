"""Rings round the selected units: what is left of each move, and the weapons' range bands."""

from collections.abc import Iterator, Sequence

import shapely

from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.marks.ruler import ranges_are_estimated
from tabletop_ar.table.figures import Figure, Line, Ring
from tabletop_ar.table.pieces import Unit

_MOST_UNITS = 60
_MOST_MOVE_RINGS = 3
"""More would be a tangle, so they are joined into one outline."""
_MOST_BANDS = 6
"""Beyond this, each weapon shows only its longest range."""
_LEAST_LEFT = 0.05


def reach_rings(view: View, units: Sequence[Unit], moves: bool, weapons: bool) -> Iterator[Figure]:
    """The rings for some of the viewer's own units, as far as it may measure."""
    if not view.may_measure or not units or len(units) > _MOST_UNITS:
        return
    # A ring beside an enemy would tell a side what only finding the range may.
    if weapons and not ranges_are_estimated(view):
        yield from _band_rings(view, units)
    if moves:
        yield from _move_rings(view, units)


def _move_rings(view: View, units: Sequence[Unit]) -> Sequence[Figure]:
    """The ring that each base must stay inside."""
    length, rings, left, begun = view.situation.length, [], [], False
    for unit in units:
        move = view.movements.get(unit.id)
        if unit.pose and move and move.left is not None and move.left >= _LEAST_LEFT:
            label = f"{length(move.left)} left" if move.inches else f"Move {length(move.left)}"
            rings.append(Ring(unit.pose.at, move.left, "allowed", label).from_edge_of(unit))
            left.append(move.left)
            begun |= bool(move.inches)
    if len(rings) <= _MOST_MOVE_RINGS:
        return rings
    span = " to ".join(dict.fromkeys((length(min(left)), length(max(left)))))
    return joined(rings, f"{span} left" if begun else f"Move {span}")


def _band_rings(view: View, units: Sequence[Unit]) -> Iterator[Figure]:
    """Where each band ends, measured as the rules measure ranges. Several units share one outline."""
    armed = [(unit, weapon) for unit in units for weapon in view.situation.weapons_of(unit)]
    in_full = len({band.limit for _, weapon in armed for band in weapon.bands}) <= _MOST_BANDS
    names, reaching = dict[float, dict[str, None]](), dict[float, dict[str, Unit]]()
    for unit, weapon in armed:
        ends = [(band.name, band.limit) for band in weapon.bands[0 if in_full else -1 :]]
        for band, inches in (*ends, ("minimum", weapon.minimum)):
            if inches:
                names.setdefault(inches, {})[f"{weapon.name} {band}".strip()] = None
                reaching.setdefault(inches, {})[unit.id] = unit
    for inches, named in names.items():
        label = f"{', '.join(named)} {view.situation.length(inches)}"
        rings = [_ring(view, unit, inches, label) for unit in reaching[inches].values()]
        yield from joined(rings, label) if rings[1:] else rings


def _ring(view: View, unit: Unit, inches: float, label: str) -> Ring:
    assert unit.pose is not None
    ring = Ring(unit.pose.at, inches, "target", label)
    return ring if view.rules.measures_between_centres else ring.from_edge_of(unit)


def joined(rings: Sequence[Ring], label: str) -> list[Line]:
    """The rim of all the ground that any of the rings covers."""
    cores = [shapely.Polygon(ring.outline) if ring.outline else shapely.Point(ring.centre) for ring in rings]
    covered = shapely.union_all(shapely.buffer(cores, [ring.radius for ring in rings], quad_segs=32))
    rims = shapely.get_rings(shapely.get_parts(covered))
    return [Line(tuple((x, y) for x, y in rim.coords), rings[0].tone, label) for rim in rims]
