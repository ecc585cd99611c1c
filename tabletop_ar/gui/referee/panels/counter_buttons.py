"""Buttons under the table that add to and take from the selected units' counters."""

from functools import partial

from PyQt6.QtWidgets import QPushButton

from tabletop_ar.gui.common.messages import plain_tip
from tabletop_ar.gui.common.widgets import button
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.referee.action_prompter import ActionPrompter

_LONGEST_CAPTION = 14


def counter_buttons(
    client: GameClient, prompter: ActionPrompter, names: tuple[str, ...]
) -> list[QPushButton]:
    """Two buttons for each counter, and one that opens the form for any other."""

    def change(name: str, by: int) -> None:
        prompter.perform("counter", {"unit": client.selection, "counter": name, "by": by})

    buttons: list[QPushButton] = []
    for name in names:
        more = button(f"{name[:_LONGEST_CAPTION].capitalize()} +1", partial(change, name, 1), "chip")
        less = button("−1", partial(change, name, -1), "chip")
        less.setToolTip(plain_tip(f"Take one from {name}"))
        less.setAccessibleName(f"{name} −1")
        buttons += (more, less)
    return [
        *buttons,
        button("Counter…", prompter.ask_for_counter, "chip", "Count pins, hits or anything else"),
    ]
