"""Searching again where nothing seems to have changed, so that no tag is missed for good."""

import itertools
from collections.abc import Iterable

import numpy as np

from tabletop_ar.vision.camera.lens import Size
from tabletop_ar.vision.tracking.changes import Region
from tabletop_ar.vision.tracking.known_tags import KnownTag

# The picture is searched in so many tiles across and down.
_TILES = (6, 5)
# Seconds from one tile to the next: while some tag is missing, and while none is.
_SEEKING_SECONDS, _IDLE_SECONDS = 2, 4
# A piece is in someone's hand for about this long at most.
_CARRY_SECONDS = 10.0


class Sweep:
    """Hands out ground to search again, once a second."""

    def __init__(self, size: Size) -> None:
        across, down = (
            np.linspace(0, side, n + 1).astype(int).tolist() for side, n in zip(size, _TILES, strict=True)
        )
        rows, columns = itertools.pairwise(down), itertools.pairwise(across)
        self._tiles = itertools.cycle((x, y, r, b) for (y, b), (x, r) in itertools.product(rows, columns))
        self._departed: dict[KnownTag, float] = {}
        self._searched: list[Region] = []

    def note_departures(self, tags: Iterable[KnownTag], now: float) -> None:
        """Note tags that have just left their places."""
        self._departed |= dict.fromkeys(tags, now)

    def note_search(self, regions: Iterable[Region]) -> None:
        """Note ground that was just searched, where a piece might have been missed."""
        self._searched += regions

    def next_regions(self, tags: Iterable[KnownTag], now: float, all_found: bool) -> list[Region]:
        """The next tile to search; and while a piece is missing, its place and the ground lately searched."""
        away = (known for known in tags if known in self._departed and not known.in_place)
        self._departed = {
            known: left for known in away if now - (left := self._departed[known]) < _CARRY_SECONDS
        }
        searched, self._searched = self._searched, []
        again = [*searched, *(known.region for known in self._departed)] if self._departed else []
        waiting = int(now) % (_IDLE_SECONDS if all_found else _SEEKING_SECONDS)
        return again if waiting else [next(self._tiles), *again]
