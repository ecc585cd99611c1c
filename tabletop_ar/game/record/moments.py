"""Joins the log's lines for a detachment's models, which a camera sees moved one at a time."""

import re
from collections.abc import Iterable, Sequence

from tabletop_ar.game.log_line import LogLine
from tabletop_ar.game.record.history import Moment
from tabletop_ar.game.wording.lines import condensed
from tabletop_ar.table.board import Board
from tabletop_ar.table.detachments import Formation


def in_runs(moments: Iterable[Moment], board: Board) -> list[list[Moment]]:
    """Gather each run of camera lines about one detachment's models. Any other line is a run by itself."""
    runs: list[list[Moment]] = []
    former: Formation | None = None
    for moment in moments:
        formation = _mover(moment, board) if moment.kind == "camera" else None
        if formation and formation is former:
            runs[-1].append(moment)
        else:
            runs.append([moment])
        former = formation
    return runs


def run_text(run: Sequence[Moment], board: Board, side: str | None = None) -> str:
    """One line for a run, such as "4 of Guards move up to 5 in." `board` is the one that its reader knows."""
    if len(run) == 1:
        return run[0].text
    names = [unit.name for unit in board.units]
    sentences = (each for moment in run for each in re.split(r"(?<=\.) ", moment.text))
    lines = [LogLine.from_text(sentence, names) for sentence in sentences]
    return " ".join(line.text for line in condensed(lines, board, board, side))


def _mover(moment: Moment, board: Board) -> Formation | None:
    named = [unit for unit in board.units if unit.detachment and moment.text.startswith(f"{unit.name} ")]
    return board.formations.of(max(named, key=lambda unit: len(unit.name)).id) if named else None
