"""Who made a change to the game."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Actor:
    """The referee, the cameras, or a player who commands one side."""

    role: Literal["referee", "camera", "player"]
    side: str = ""
    name: str = ""
    """The name that a player gave, if any."""

    @classmethod
    def player(cls, side: str, name: str = "") -> "Actor":
        return cls("player", side, name)

    def __str__(self) -> str:
        if self.role != "player":
            return f"The {self.role}"
        return f"{self.name} ({self.side})" if self.name else self.side


REFEREE = Actor("referee")
CAMERA = Actor("camera")
