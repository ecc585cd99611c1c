"""Undo and redo. Each is a new entry that reverses an earlier one; the camera's own entries stay."""

from bisect import bisect_left
from typing import Any

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.log_line import LogLine
from tabletop_ar.game.record.entries import Entry
from tabletop_ar.game.record.history import History
from tabletop_ar.game.state.facts import reverted
from tabletop_ar.game.state.sections import StateSection
from tabletop_ar.rules.contract import Action

UNDO = Action("undo", "Undo", "Take back the referee's last action.")
REDO = Action("redo", "Redo", "Do again what was just undone.")


def take_back(draft: Draft, history: History, action: Action) -> Entry | None:
    """Draft an undo or a redo, and give the entry that it reverses."""
    stack = history.undoable if action is UNDO else history.redoable
    if not stack:
        return None
    entry = history.entries[stack[-1]]
    draft.keeps_spotted = True
    for name, values in history.values_before(stack[-1]).items():
        section = StateSection[Any](
            name, "name"
        )  # a later release may have written one that is not declared here
        for key, before in values.items():
            draft.set(section, key, reverted(draft.get(section, key), entry.changes[section][key], before))
    found = bisect_left(history.entries, history.action_behind(entry), key=lambda earlier: earlier.number)
    first, word = history.entries[found], "Undone" if action is UNDO else "Redone"
    draft.lines.append(f"{word}: {first.text}")
    for side in first.told:
        draft.told[side] = [LogLine.join((f"{word}: ", history.line_told(first, side)))]
    return entry
