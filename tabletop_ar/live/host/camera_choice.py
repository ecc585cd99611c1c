"""Which source each of a game's cameras is to use."""

from collections.abc import Sequence

from tabletop_ar.scenario.cameras import MOST_IN_USE
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.vision.sources.source import without_password


class CameraChoice:
    """The sources that the scenario lists, but for those that the referee has overridden or switched off.

    The scenario is in the record, so cameras come back when a game is resumed, and an undo brings back one
    that was removed. Passwords are kept out of it, and are remembered here only while the game is open.
    """

    def __init__(self, scenario: Scenario) -> None:
        self.sources = ("",) * MOST_IN_USE
        """By the cameras' numbers; empty for one that is off."""
        self.listed = _listed(scenario)
        self._as_typed: dict[str, str] = {}
        self._unlisted = ""
        """The first camera's source, where the scenario names none."""

    def choose(self, number: int, source: str) -> None:
        """Give one camera a source, or with "" switch it off."""
        self.note(source)
        self.sources = (*self.sources[:number], source, *self.sources[number + 1 :])
        self._unlisted = self._unlisted if number else source

    def begin(self, sources: Sequence[str]) -> None:
        """Use these for the first cameras, and the scenario's own for the rest."""
        for number, source in enumerate((*sources, *self.listed[len(sources) :])[:MOST_IN_USE]):
            self.choose(number, source)

    def note(self, source: str) -> None:
        """Remember a stream's password, for when the scenario lists its address."""
        self._as_typed[without_password(source)] = source

    def follow(self, scenario: Scenario) -> None:
        """Take over whichever sources an edit or an undo has changed."""
        before, self.listed = self.listed, _listed(scenario)
        if self.listed[0] not in ("", before[0], without_password(self._unlisted)):
            self._unlisted = ""
        self.sources = tuple(
            used if old == new else self._as_typed.get(new, new) or ("" if number else self._unlisted)
            for number, (used, old, new) in enumerate(zip(self.sources, before, self.listed, strict=True))
        )


def _listed(scenario: Scenario) -> tuple[str, ...]:
    return (*(camera.source for camera in scenario.cameras), *("",) * MOST_IN_USE)[:MOST_IN_USE]
