"""Stores a scenario in the game: at its start, and whenever the referee edits it."""

from dataclasses import replace

from tabletop_ar.game.actions.victory import follow_renamed_sides
from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge.spotting import keep_unannounced
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.stored import piece_data, section_of, settings_data
from tabletop_ar.rules.registry import load_rules
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.pieces import Piece, Terrain, Unit


def set_up(draft: Draft, scenario: Scenario) -> None:
    """Draft the changes that make the game match a scenario. None of them counts as a move."""
    old = draft.position.scenario if draft.get(*sections.SCENARIO) else None
    if old and old.rules[0] != scenario.rules[0] and old.rules_text == scenario.rules_text:
        scenario = replace(scenario, rules_text="")  # they were the former system's tables
    rules = load_rules(scenario.rules, scenario.options, scenario.rules_text)
    # With every default and table written out, a later release's defaults cannot change this game.
    resolved = replace(scenario, options=rules.options, rules_text=rules.base.source_text)
    former = draft.position.pieces if old else {}
    draft.set(*sections.SCENARIO, settings_data(resolved))
    if old:
        follow_renamed_sides(draft, old, scenario)
    clock = draft.get(*sections.CLOCK) or {"turn": 1, "phase": "", "running": False}
    if clock["phase"] not in rules.base.phases:
        draft.set(
            *sections.CLOCK,
            sections.Clock(turn=clock["turn"], phase=rules.base.phases[0], running=clock["running"]),
        )

    every: tuple[Unit | Terrain, ...] = (*scenario.units, *scenario.terrain)
    pieces = {piece.id: piece for piece in every}
    draft.set(*sections.PIECE_ORDER, list(pieces))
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
            and draft.get(sections.PLACE, key) != draft.before.section(sections.PLACE).get(key)
        ):
            draft.start_from(piece)  # setting up is not moving
            draft.lift_calls(key)
    for unit in scenario.units if old else ():
        was = former.get(unit.id)
        if _is_secret(unit) and not (isinstance(was, Unit) and _is_secret(was)):
            keep_unannounced(draft, unit)


def _is_secret(unit: Unit) -> bool:
    return unit.hidden or unit.is_blind


def _left_to_the_camera(old: Piece, new: Piece) -> bool:
    """Whether the camera's place for a piece beats the edit's, which may come from a form long open."""
    tracked = {old.state, new.state} <= {"seen", "held"}
    if isinstance(old, Unit) and isinstance(new, Unit) and old.follow and new.follow:
        return tracked
    return tracked and old.mount is not None and new.mount is not None and old.mount.tag == new.mount.tag
