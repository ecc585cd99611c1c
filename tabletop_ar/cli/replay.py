import json
import sys

from tabletop_ar.cli.options import AsJson, GameFolder, InCentimetres, SideName


def command(
    game: GameFolder, side: SideName = None, as_json: AsJson = False, cm: InCentimetres = False
) -> None:
    """Look back over a recorded game; with --json, print its last position."""
    if not as_json:
        from tabletop_ar.gui.replay_window import open_replay

        open_replay(game, side)
        return

    from tabletop_ar.game.history import History
    from tabletop_ar.game.view import View
    from tabletop_ar.game.view_json import view_json

    history = History.open(game)
    view = View(history.last, side, "cm" if cm else "in")
    answer = {"turn": view.turn, "phase": view.phase, "read_aloud": view.read_aloud} | view_json(view)
    for damage in history.damage:
        print(damage, file=sys.stderr)
    if history.damage:
        # Line numbers would tell a side how much has happened out of its sight.
        answer["warnings"] += ["The record is damaged in places."] if side else history.damage
    print(json.dumps(answer))
