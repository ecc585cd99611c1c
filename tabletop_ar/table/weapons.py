"""Weapons and their range bands. Field names are stored in game records: add fields, never rename them."""

from dataclasses import dataclass

_SLACK = 1e-4
"""As `ranges.SLACK`: rounding never decides a limit."""


@dataclass(frozen=True)
class Band:
    """One part of a weapon's range, such as "short". It begins where the band before it ends."""

    name: str
    """Empty for a weapon with a plain range."""
    limit: float
    """The furthest range that is still in this band."""


@dataclass(frozen=True)
class Weapon:
    """A weapon and how far it reaches."""

    name: str
    bands: tuple[Band, ...]
    """At least one, the nearest first."""
    minimum: float = 0.0
    """A nearer target is too close, as for a mortar."""

    @classmethod
    def plain(cls, name: str, limit: float, minimum: float = 0.0) -> "Weapon":
        """A weapon with one range and no bands."""
        return cls(name, (Band("", limit),), minimum)

    @property
    def range(self) -> float:
        return self.bands[-1].limit

    @property
    def has_bands(self) -> bool:
        return bool(self.bands[0].name)

    def band_at(self, inches: float) -> Band | None:
        """The band that a range falls in, limits included; None if the target is too far or too near."""
        if inches < self.minimum - _SLACK:
            return None
        return next((band for band in self.bands if inches <= band.limit + _SLACK), None)

    def bands_past_short(self, inches: float) -> int:
        """How many bands end short of a range, counting from the one called "short", or else the first."""
        names = [band.name.casefold().removesuffix(" range") for band in self.bands]
        first = names.index("short") if "short" in names else 0
        return sum(inches > band.limit + _SLACK for band in self.bands[first:])
