"""The height and counters that a unit takes from its type."""

from dataclasses import dataclass, field, replace

from tabletop_ar.table.pieces import Unit


@dataclass(frozen=True)
class TypeDefaults:
    """What a unit of one type starts with, unless it says otherwise."""

    height: float = Unit.height
    counters: dict[str, int] = field(default_factory=dict)

    def given_to(self, unit: Unit, former: "TypeDefaults") -> Unit:
        """The unit with these defaults in place of any `former` ones that it still has."""
        own = {name: count for name, count in unit.counters.items() if former.counters.get(name) != count}
        height = self.height if unit.height == former.height else unit.height
        return replace(unit, height=height, counters=self.counters | own)


NO_DEFAULTS = TypeDefaults()
