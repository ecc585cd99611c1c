"""The Score menu: victory points, ending the game, and the sides' briefings."""

from functools import partial

from tabletop_ar.documents.exports import BRIEFING
from tabletop_ar.gui.build.setting.briefings import BriefingsDialog
from tabletop_ar.gui.exports import ExportDialog
from tabletop_ar.gui.referee.commands import WindowContext


class ScoreMenu:
    """Awards points, ends the game or goes on with it, and writes and prints briefings."""

    def __init__(self, context: WindowContext) -> None:
        self._context, client, prompter = context, context.client, context.prompter
        menu = context.commands.menu("Sc&ore")
        add = partial(context.commands.add, menu)

        def in_play() -> bool:
            return bool(client.view.board.sides) and not (
                client.position.being_built or client.position.is_over
            )

        add("Award victory points…", partial(self._open_form, "points"), "Ctrl+Shift+P", when=in_play)
        add("End game…", partial(self._open_form, "end-game"), when=in_play)
        add("Play on", partial(prompter.perform, "play-on"), when=lambda: client.position.is_over)
        menu.addSeparator()
        add("Write the briefings…", lambda: BriefingsDialog(context.window, client).open())
        add("Print a side's briefing…", self._print, when=lambda: client.view.board.sides)

    def _open_form(self, name: str) -> None:
        self._context.prompter.open_form(self._context.prompter.action(name))

    def _print(self) -> None:
        client = self._context.client
        sides: list[str | None] = [side.name for side in client.view.board.sides]
        ExportDialog(self._context.window, client.host.history, BRIEFING, client.length_unit, sides).open()
