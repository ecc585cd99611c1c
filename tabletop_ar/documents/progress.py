"""How an export says how far it has got."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Told the share that is done. To cancel, it raises."""


def no_progress(_share: float) -> None:
    """Ignore progress, for an export that nobody is following."""
