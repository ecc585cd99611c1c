"""The public API. It answers with the same data as the commands' JSON, so there is one promise to keep."""

import os
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from tabletop_ar.game.record.actor import REFEREE
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import last_position_json, outcome_json
from tabletop_ar.live.host.host import Host
from tabletop_ar.live.host.requests import Command
from tabletop_ar.live.still import still_of
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.files.reading import read_scenario_file

__all__ = ["Game", "Problem", "analyse"]

_File = str | os.PathLike[str]


def analyse(
    scenario: _File,
    photo: _File | None = None,
    *more_photos: _File,
    lens: _File | Sequence[_File] | None = None,
    side: str | None = None,
    points: Sequence[tuple[float, float]] = (),
) -> dict[str, Any]:
    """One position and its rulings, as `tabletop-ar analyse --json` gives them.

    Give a photo for each of the scenario's cameras, and if need be a list of their lens profiles.
    """
    file = read_scenario_file(scenario)
    photos = [Path(each) for each in (photo, *more_photos) if each]
    lenses = [lens] if isinstance(lens, str | os.PathLike) else lens or []
    still = still_of(file.scenario, photos, [Path(each) for each in lenses if each], warnings=file.warnings)
    return still.as_json(View(still.position, side), points)


class Game:
    """A recorded game. It holds the record's lock until it is closed."""

    def __init__(self, folder: _File) -> None:
        """Go on with the game recorded in `folder`."""
        self.scenario_warnings: list[str] = []
        """After `new`: what was guessed, not understood or unlikely in the scenario and its rosters."""
        self._host = Host.resume(Path(folder))
        self.record_warnings = list(self._host.history.damage)
        """What the record lacked when it was opened, and any fuller copy that lies beside it."""
        # The host's thread would otherwise keep a game that was dropped unclosed, and its lock, for ever.
        self._close = weakref.finalize(self, self._host.close)

    @classmethod
    def new(cls, scenario: _File, folder: _File, *, seed: int | None = None) -> Self:
        file = read_scenario_file(scenario)
        Host.start(file.scenario, Path(folder), seed).close()
        game = cls(folder)
        game.scenario_warnings = list(file.warnings)
        return game

    def act(self, action: str, /, *, dice: Sequence[int] = (), **arguments: object) -> dict[str, Any]:
        """As `tabletop-ar act --json`. A refusal is an answer; a mistyped action raises `Problem`."""
        outcome = self._host.submit(REFEREE, Command(action, arguments, dice)).result()
        return outcome_json(outcome, self._host.position)

    def preview(self, action: str, /, **arguments: object) -> dict[str, Any]:
        """As `act`, but it changes nothing."""
        outcome = self._host.preview(REFEREE, Command(action, arguments)).result()
        return outcome_json(outcome, self._host.position)

    def position(self, side: str | None = None) -> dict[str, Any]:
        """As `tabletop-ar replay --json`."""
        return last_position_json(self._host.history, side)

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
