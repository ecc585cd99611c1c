"""How well untagged figures are followed on made-up tables, and whether the stated error holds.

python -m tests.benchmarks.look [--moves 40]
"""

import argparse
import math
from itertools import product

import numpy as np

from tests.vision.look.table import SIZE, Game, die, figure

VIEWS = {"From above": 3, "Tilted 25°": 25, "Tilted 45°": 45}


def free_place(game, name, rng):
    """Anywhere clear of the others; one time in three, touching one of them."""
    others = [model.pose.at for key, model in game.models.items() if key != name]
    while True:
        at, turn = rng.uniform(1, np.subtract(SIZE, 1)), rng.uniform(0, math.tau)
        if rng.random() < 1 / 3:
            at = np.add(others[rng.integers(len(others))], (1.02 * math.cos(turn), 1.02 * math.sin(turn)))
        taken = [*others, game.models[name].pose.at, *(thing.at for thing in game.things)]
        if all(1 <= a <= side - 1 for a, side in zip(at, SIZE, strict=True)) and all(
            math.dist(at, other) > 1 for other in taken
        ):
            return at.tolist()


def play(tilt, moves):
    """Sixteen figures, with dice thrown before every fifth move and the light changing at each."""
    rng = np.random.default_rng(tilt)
    rows = {"Red": 2, "Blue": 10}
    game = Game([figure(f"{s} {n}", (2 * n, rows[s])) for s, n in product(rows, range(1, 9))], tilt=tilt)
    game.play()
    errors, asked, wrong = [], 0, set()
    for move in range(moves):
        name = rng.choice(list(game.models))
        if move % 5 == 0:
            game.things = [die(*free_place(game, name, rng))]
            game.play()
        game.light = rng.uniform(0.85, 1.1)
        game.move(name, *free_place(game, name, rng), rng.uniform(0, 360))
        game.play(1.2)
        if game[name].state == "seen":
            errors.append((game.off(name), game[name].error))
        else:
            asked += 1
            game.session.act("move", {"unit": name, "to": game.models[name].pose.at})
        wrong |= {k for k in game.models if game[k].state == "seen" and game.off(k) > max(0.3, game[k].error)}
    off, stated = np.transpose(errors)
    counts = f"{(off <= 0.3).sum()} of {moves} | {asked} | {len(wrong)}"
    inches = f"{np.median(off):.2f} | {off.max():.2f} | {np.median(stated):.2f}"
    return f"{counts} | {inches} | {(off <= stated).mean():.0%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=40)
    moves = parser.parse_args().moves
    print("| View | Followed | Held | Wrong | Median error | Worst | Stated ± | Within it |")
    for view, tilt in VIEWS.items():
        print(f"| {view} | {play(tilt, moves)} |", flush=True)


if __name__ == "__main__":
    main()
