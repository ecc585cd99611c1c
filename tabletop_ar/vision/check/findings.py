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


def from_message(topic: str, level: Level, message: str) -> Finding:
    """Our messages give the cause first, and the remedy in their last sentence."""
    cause, _, remedy = message.rpartition(". ")
    return Finding(topic, level, f"{cause}.", remedy)
