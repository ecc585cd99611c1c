"""The part of a session that the cameras use."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol

from tabletop_ar.game.state.position import Position
from tabletop_ar.rules.outcomes import Outcome
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.lengths import LengthUnit


class CameraSession(Protocol):
    """What fusion, photos and video need of a game. A `Session` is one. See there for each member."""

    @property
    def position(self) -> Position: ...
    @property
    def length_unit(self) -> LengthUnit: ...
    @property
    def failure(self) -> str: ...
    @property
    def folder(self) -> Path | None: ...
    def observe(self, fixes: Iterable[Fix]) -> None: ...
    def attach(self, kind: str, details: Mapping[str, Any]) -> None: ...
    def add_photo(self, jpeg: bytes, details: Mapping[str, Any] | None = None) -> None: ...
    def act(self, name: str, arguments: Mapping[str, object] | None = None) -> Outcome: ...
