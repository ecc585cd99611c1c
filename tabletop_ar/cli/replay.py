"""The `replay` command: look back over a recorded game, or print its last position."""

import sys

from tabletop_ar.cli.long_json import print_json
from tabletop_ar.cli.options import AsJson, GameFolder, InCentimetres, SideName


def command(
    game: GameFolder, side: SideName = None, as_json: AsJson = False, cm: InCentimetres = False
) -> None:
    """Look back over a recorded game; with --json, print its last position."""
    if not as_json:
        from tabletop_ar.gui.launch import open_replay

        open_replay(game, side, "cm" if cm else None)
        return

    from tabletop_ar.game.record.history import History
    from tabletop_ar.game.views.view_json import last_position_json

    history = History.open(game)
    for damage in history.damage:
        print(damage, file=sys.stderr)
    print_json(last_position_json(history, side, "cm" if cm else "in", streamed=True))
