"""What a check has to say."""

from dataclasses import dataclass
from typing import Literal

Level = Literal["good", "warning", "fault"]


@dataclass(frozen=True)
class Finding:
    topic: str
    level: Level
    """A fault stops play; a warning does not."""
    text: str
    remedy: str = ""
    """What to do; empty only when all is well."""
