"""Cards and lines for the score, the result, fire that awaits its result, and reserves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tabletop_ar.game.actions.fire import FIRE_RESULT
from tabletop_ar.game.views.fire import KnownShot
from tabletop_ar.game.views.fire_words import detachments_of, exchanges
from tabletop_ar.game.views.view import View
from tabletop_ar.presenters.alerts import PLACE_BY_CLICK, REPORT, Alert
from tabletop_ar.rules.contract import Action
from tabletop_ar.rules.outcomes import Choice
from tabletop_ar.rules.plurals import counted
from tabletop_ar.table.board import Board
from tabletop_ar.table.pieces import Unit
from tabletop_ar.vision.wording import first_few

# A choice that the window carries out itself.
RECORD_RESULT = "record result"
_MOST_NAMES = 4


def game_cards(view: View, rulings: Sequence[Alert] = ()) -> Iterator[Alert]:
    """The result of a game that is over, or else the latest rulings, and fire and reserves to see to."""
    if view.score.result:
        headline, *rest = view.score.result_lines
        choices = (Choice("Battle report…", REPORT), Choice("Play on", "play-on"))
        yield Alert(headline, "good", choices, reasons=tuple(rest))
        return
    volley = latest_volley(view)
    if volley and volley[0].phase == view.phase and not any(shot.settled for shot in volley):
        fire = exchanges(volley, detachments_of(view.board.units))[0]
        card = Alert(f"{fire.text}.", dismissible=True)
        if rulings and rulings[0].tone != "warning" and fire.target in rulings[0].text:
            card, *rulings = rulings  # the fire's own, with its reasons
        answers = [Choice("Result…", RECORD_RESULT), Choice("Missed", FIRE_RESULT, {"hits": "0"})]
        if len(volley) == 1 and volley[0].target.id in view.board.by_id:
            answers.append(Choice("Destroyed", FIRE_RESULT, {"destroyed": "true"}))
        yield replace(card, choices=tuple(answers))
    yield from rulings
    board = view.board
    if beside := [unit for unit in board.units if unit.arrives == view.turn and board.off_table(unit)]:
        names = first_few([unit.name for unit in beside], _MOST_NAMES)
        place = Choice(f"Place {beside[0].name}…", PLACE_BY_CLICK, {"unit": beside[0].id})
        yield Alert(f"Reserves arrive: {names}. Put them on the table.", "good", (place,), dismissible=True)


def latest_volley(view: View) -> list[KnownShot]:
    """The shots of this turn's last Fire."""
    return [shot for shot in view.shots if shot.turn == view.turn and shot.volley == view.shots[-1].volley]


def result_form(view: View, action: Action) -> tuple[Action, Board]:
    """The form for the latest fire's result, and a board of only the models that it could have destroyed."""
    volley, board = latest_volley(view), view.board
    aimed = {shot.target.id for shot in volley}
    aimed.update(key for each in tuple(aimed) if (squad := board.formations.of(each)) for key in squad.ids)
    about = " ".join(f"{each.text}." for each in exchanges(volley, detachments_of(board.units)))
    fields = tuple(field for field in action.fields if field.name not in ("target", "destroyed"))
    units = tuple(unit for unit in board.units if unit.id in aimed)
    return replace(action, help=about or action.help, fields=fields), replace(board, units=units)


def counters_in_use(board: Board) -> tuple[str, ...]:
    """The names of all the units' counters."""
    names = {name.casefold(): name for unit in board.units for name in unit.counters}
    return tuple(names.values())


def counter_form(board: Board, action: Action) -> Action:
    """The form that changes a counter, offering those in use, or in a game with none the usual ones."""
    names = counters_in_use(board) or ("pins", "hits")
    return replace(
        action, fields=tuple(replace(f, choices=names) if f.name == "counter" else f for f in action.fields)
    )


def reserve_groups(view: View) -> dict[str, list[Unit]]:
    """The reserves by detachment, under a line such as "2nd Troop: 3 models, turn 4"."""
    groups: dict[tuple[str, str, int | None], list[Unit]] = {}
    for unit in view.reserves:
        groups.setdefault((unit.side, unit.detachment or unit.name, unit.arrives), []).append(unit)
    return {
        f"{name}: {side}, {counted(len(units), 'model') + ', ' if units[1:] else ''}turn {turn}": units
        for (side, name, turn), units in groups.items()
    }


def score_lines(view: View) -> list[str]:
    """For any viewer: the result, or until then the victory points. Empty in a game with neither."""
    score = view.score
    return score.result_lines or [f"Victory points: {score.line}"] * score.is_kept
