"""A referee's assistant for miniature wargames. `__all__` is its public API: see docs/api.md."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tabletop_ar.api import Game, Problem, analyse

__all__ = ["Game", "Problem", "analyse"]


def __getattr__(name: str) -> object:
    # On first use, so that `--help` is quick and the start-up script runs before anything is installed.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from tabletop_ar import api

    return getattr(api, name)
