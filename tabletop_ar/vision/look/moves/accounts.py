"""Search for the best accounts of a change: each is one assignment of models to the places they went."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tabletop_ar.table.pose import Floats, Indices

_ACCOUNTS_KEPT = 300


@dataclass(frozen=True)
class ModelChoice:
    """One thing that a model may have done."""

    event: int | None
    """The event that it adds to an account, if any."""
    score: float
    """How likely it is before the picture is looked at."""


def best_accounts(
    choices: Sequence[Sequence[ModelChoice]], alone: Floats, together: Floats
) -> tuple[Indices, Floats]:
    """The best ways for each model to make one choice: a row of the choices' numbers, and its score.

    `alone` is what each event scores, and `together` what each pair adds to that. A beam search, best first.
    """
    count = len(alone)
    # One more event, which scores nothing, stands for none.
    together = np.pad(together, (0, 1))
    made, scores = np.zeros((1, 0), np.intp), np.zeros(1)
    gains = np.append(alone, 0.0)[None]
    for options in choices:
        events = np.array([count if choice.event is None else choice.event for choice in options])
        totals = (scores[:, None] + gains[:, events] + [choice.score for choice in options]).ravel()
        kept = np.argsort(-totals, kind="stable")[:_ACCOUNTS_KEPT]
        kept = kept[np.isfinite(totals[kept])]
        account, option = np.divmod(kept, len(options))
        made, scores = np.column_stack([made[account], option]), totals[kept]
        gains = gains[account] + together[events[option]]
    return made, scores
