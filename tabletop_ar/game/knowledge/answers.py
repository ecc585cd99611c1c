"""What the sides are told of an entry, and what a player gets back for an action or a preview."""

from dataclasses import replace

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge.known import board_known_to
from tabletop_ar.game.log_line import LogLine
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.wording.lines import FEWEST, condensed, condensed_text
from tabletop_ar.rules.contract import Rules
from tabletop_ar.rules.outcomes import EVERYONE, Outcome, Step, refusal

ASK_THE_REFEREE = refusal("Only the referee can do that. Please ask.", "referee")
"""The answer to a player whose action is the referee's alone, or fails for a reason that is secret."""


def tell_of_changed_maps(draft: Draft) -> None:
    """Give a line to each side whose map has changed without one, so that its replay shows the change."""
    informed = draft.told.keys() | {item.side for item in draft.news}
    for side in draft.audience(EVERYONE):
        if side not in informed and board_known_to(draft.before, side) != board_known_to(
            draft.position, side
        ):
            draft.told[side] = [LogLine("The table has changed.")]


def lines_told(draft: Draft) -> dict[str, LogLine]:
    """All that each side heard in an entry, as one line."""
    return {side: LogLine.join(_heard(draft, side), " ") for side, lines in draft.told.items() if lines}


def summary_of(draft: Draft) -> list[str]:
    """The referee's lines of an entry, told by detachment."""
    if draft.verbatim or not draft.lines or not draft.before.facts:
        return draft.lines
    return condensed_text(draft.lines, draft.before.board, draft.position.board)


def _heard(draft: Draft, side: str) -> list[LogLine]:
    lines = list(dict.fromkeys(draft.told[side]))
    several = len(lines) >= FEWEST or any(", " in line.text for line in lines)
    if draft.verbatim or not (several and draft.before.facts and draft.before.board.formations):
        return lines
    return condensed(lines, board_known_to(draft.before, side), board_known_to(draft.position, side), side)


def player_answer(expected: Outcome, known: Position) -> Outcome:
    """An outcome that was ruled on a side's own knowledge, less the true lengths that it may not have."""
    expected = replace(expected, changes=(), told={})
    estimating = any(type(rules).estimate is not Rules.estimate for rules in known.rules.systems)
    if known.pre_measuring and not estimating:
        return expected
    line = LogLine.from_text(expected.text, (piece.name for piece in known.pieces.values()))
    text = line.shown(expected.lengths_granted)
    # The reasons give lengths in too many forms, such as metres, sticks and range bands, to be kept.
    steps = tuple(step for step in expected.steps if step.source == "roll" and not _has_length(step))
    return replace(expected, text=text, summary="", steps=steps, details={})


def with_what_happened(answer: Outcome, expected: Draft, actual: Draft, side: str) -> Outcome:
    """Correct a player's answer by what the side was really told, and add what it then spotted or lost."""
    heard, foreseen = (lines_told(draft).get(side, LogLine()) for draft in (actual, expected))
    if heard != foreseen and foreseen.text:
        answer = Outcome(heard.shown(may_measure=False))
    news = (Step("rule", f"{item.text}.") for item in actual.news if item.side == side)
    return replace(answer, steps=(*answer.steps, *news))


def _has_length(step: Step) -> bool:
    return bool(LogLine.from_text(step.text).lengths)
