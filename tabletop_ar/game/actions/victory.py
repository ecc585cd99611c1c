"""Victory points, and the end of the game."""

from dataclasses import replace

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.stored import settings_data
from tabletop_ar.game.views.score import Score
from tabletop_ar.rules.outcomes import EVERYONE
from tabletop_ar.rules.plurals import counted
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.objectives import standings

GAME_IS_OVER = "The game is over. To change that, choose Play on."


def award(draft: Draft, side: str, points: int, reason: str, final: bool = False) -> None:
    """Give a side victory points, or with less than nought take them away. Every side is told."""
    key = f"{draft.number} {len(draft.changes.get(sections.POINTS, ()))}"
    stored = sections.StoredAward(
        side=side, points=points, reason=reason, turn=draft.position.turn, final=final
    )
    draft.set(sections.POINTS, key, stored)
    change = f"{'gains' if points > 0 else 'loses'} {counted(abs(points), 'victory point')}"
    draft.say(f"{side} {change}{f': {reason}' if reason else ''}.", EVERYONE)


def score_objectives(draft: Draft, final: bool) -> None:
    """Award the objectives that score each turn, or if `final` all of them.

    Hidden units count only at the end: before that, a point gained or denied would give them away.
    """
    board = draft.position.board
    scoring = [each for each in board.objectives if each.points and (final or each.each_turn)]
    if not final:
        board = replace(board, units=tuple(unit for unit in board.units if not unit.hidden))
    for standing in standings(board, scoring):
        if standing.held_by:
            objective = standing.objective
            award(draft, standing.held_by, objective.points, f"holds {objective.name}", final)


def end_game(draft: Draft, winner: str | None = None, drawn: bool = False, words: str = "") -> None:
    """Score the objectives and store the result. With no `winner`, most points wins."""
    score_objectives(draft, final=True)
    position = draft.position
    winners = () if drawn else position.board.friends(winner) if winner else Score.of(position).leaders
    sides = [side.name for side in position.board.sides if side.name in winners]
    draft.set(*sections.RESULT, sections.StoredResult(winners=sides, text=words, turn=position.turn))
    draft.say(f"The game ends. {' '.join(Score.of(draft.position).result_lines)}", EVERYONE)


def follow_renamed_sides(draft: Draft, old: Scenario, new: Scenario) -> None:
    """Keep the points and the win of a side that is renamed. It is recognised by its units."""
    left, now = {side.name for side in new.sides}, {unit.id: unit.side for unit in new.units}
    names = {unit.side: now[unit.id] for unit in old.units if unit.side not in left and unit.id in now}
    for key, stored in draft.before.section(sections.POINTS).items():
        draft.set(sections.POINTS, key, stored | {"side": names.get(stored["side"], stored["side"])})
    if result := draft.get(*sections.RESULT):
        draft.set(*sections.RESULT, result | {"winners": [names.get(s, s) for s in result["winners"]]})


def play_on(draft: Draft) -> None:
    """Take back the result and the points scored at the end. A game in its last turn gets one more."""
    position = draft.position
    draft.set(*sections.RESULT, None)
    for key, stored in position.section(sections.POINTS).items():
        if stored["final"]:
            draft.set(sections.POINTS, key, None)
    limit, more = position.scenario.turns, ""
    if limit and position.turn >= limit:
        draft.set(*sections.SCENARIO, settings_data(replace(position.scenario, turns=position.turn + 1)))
        more = f", until the end of turn {position.turn + 1}"
    draft.say(f"The game goes on{more}.", EVERYONE)
