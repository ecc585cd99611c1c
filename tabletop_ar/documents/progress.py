"""How an export says how far it has got."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Told the share that is done. To cancel, it raises."""


def unwatched(_share: float) -> None:
    """Progress that nobody is following."""
