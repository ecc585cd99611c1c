"""Checks close calls against really moving the pieces. Run: python -m tests.benchmarks.close_calls"""

import math
import random
from dataclasses import replace

import numpy as np

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.registry import catalogue, load_rules
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Pose
from tabletop_ar.table.sight import HEADING_ERROR
from tests.benchmarks.rulings import crowded_table, with_slopes
from tests.rules.skirmish import all_pairs

TRIALS = 150


def shifted(piece, chance):
    turn, pose = chance.uniform(0, math.tau), piece.pose
    x, y = pose.x + piece.error * math.cos(turn), pose.y + piece.error * math.sin(turn)
    swing = chance.choice((-HEADING_ERROR, HEADING_ERROR)) if isinstance(piece, Unit) else 0.0
    return replace(piece, pose=Pose(x, y, pose.heading + swing), error=0.0)


def measure(system, sloped):
    chance = random.Random(1)
    board = crowded_table(system, chance)
    board = with_slopes(board) if sloped else board
    pairs = all_pairs(Situation(board))
    verdicts = system.judge(Situation(board), *pairs)
    flipped = np.zeros(len(verdicts.spotted), bool)
    for _ in range(TRIALS):
        units, terrain = (
            tuple(shifted(p, chance) for p in pieces) for pieces in (board.units, board.terrain)
        )
        trial = Situation(replace(board, units=units, terrain=terrain))
        flipped |= system.judge(trial, *pairs).spotted != verdicts.spotted
    close = verdicts.close_call
    return [
        system.name,
        "sloped" if sloped else "sheer",
        *(str(found.sum()) for found in (close, close & flipped, flipped & ~close)),
    ]


if __name__ == "__main__":
    print(
        "| System | Hills | Close calls | Of those, seen to flip | Flipped without being marked |\n"
        + "|---" * 5
        + "|"
    )
    for listing in catalogue():
        if listing.base and not (system := load_rules([listing.name]).base).default_grid:
            for sloped in (False, True):
                print("|", " | ".join(measure(system, sloped)), "|", flush=True)
