"""One result of a set-up check: good, a warning or a fault, with its remedy."""

from dataclasses import dataclass
from typing import Literal

Level = Literal["good", "warning", "fault"]


@dataclass(frozen=True)
class Finding:
    """What a check found on one topic, such as focus."""

    topic: str
    level: Level
    """A fault stops play; a warning does not."""
    text: str
    remedy: str = ""
    """What to do; empty only when all is well."""


def from_message(topic: str, level: Level, message: str) -> Finding:
    """Split a message into a finding. Our messages give the cause first and the remedy last."""
    cause, _, remedy = message.rpartition(". ")
    return Finding(topic, level, f"{cause}.", remedy)
