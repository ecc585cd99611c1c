"""A scenario becomes facts: at a game's start, and whenever the referee edits it."""

from dataclasses import replace

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.state.stored import head_data, piece_data, section_of
from tabletop_ar.rules.registry import load_rules
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.pieces import Piece, Terrain, Unit


def set_up(draft: Draft, scenario: Scenario) -> None:
    old = draft.position.scenario if draft.get("game", "scenario") else None
    if old and old.rules[0] != scenario.rules[0] and old.rules_text == scenario.rules_text:
        scenario = replace(scenario, rules_text="")  # they were the former system's tables
    rules = load_rules(scenario.rules, scenario.options, scenario.rules_text)
    # With every default and table written out, a later release's defaults cannot change this game.
    resolved = replace(scenario, options=rules.options, rules_text=rules.base.source_text)
    former = draft.position.pieces if old else {}
    draft.set("game", "scenario", head_data(resolved))
    clock = draft.get("game", "clock") or {"turn": 1, "phase": None, "running": False}
    if clock["phase"] not in rules.base.phases:
        draft.set("game", "clock", clock | {"phase": rules.base.phases[0]})

    every: tuple[Unit | Terrain, ...] = (*scenario.units, *scenario.terrain)
    pieces = {piece.id: piece for piece in every}
    draft.set("game", "order", list(pieces))
    for key, piece in former.items():
        if type(pieces.get(key)) is not type(piece):
            draft.discard(key)
    for key, piece in pieces.items():
        was = former.get(key)
        if piece is was:
            continue
        draft.set(section_of(piece), key, piece_data(piece))
        if was is None or not _left_to_the_camera(was, piece):
            draft.place(piece)
        if (
            isinstance(piece, Unit)
            and was
            and draft.get("place", key) != draft.before.section("place").get(key)
        ):
            draft.start_from(piece)  # setting up is not moving
            draft.lift_calls(key)


def _left_to_the_camera(old: Piece, new: Piece) -> bool:
    """A form may have been open while the piece moved, so its place there is out of date."""
    tracked = {old.state, new.state} <= {"seen", "held"}
    return tracked and old.mount is not None and new.mount is not None and old.mount.tag == new.mount.tag
