"""Questions for the referee that arise under every rule system."""

from collections.abc import Iterator

import numpy as np

from tabletop_ar.game.state import sections
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.views.formation_sightings import Party, parties_of
from tabletop_ar.rules.outcomes import Choice, Notice
from tabletop_ar.table.detachments import Formations
from tabletop_ar.table.pieces import Unit


def referees_notices(position: Position, by_detachment: bool = False) -> list[Notice]:
    """Everything that waits for the referee's word: ambushes first, then units that have gone.

    With `by_detachment`, there is one question for each detachment in an ambush.
    """
    formations = position.board.formations if by_detachment else Formations(())
    sprung = parties_of(formations, awaiting_models(position))
    return [
        *(_spotted_blind(unit) for unit in _spotted(position) if unit.is_blind),
        *map(_spotted_ambush, sprung),
        *_stray_models(position),
        *_doubtful_ambushes(position, formations),
        *_missing_units(position),
        *_models_to_put_down(position),
    ]


def awaiting_models(position: Position) -> tuple[Unit, ...]:
    """Hidden units that have been spotted, whose models should now go on the table."""
    return tuple(unit for unit in _spotted(position) if unit.hidden)


def _spotted(position: Position) -> Iterator[Unit]:
    board = position.board
    return (unit for unit in board.units if unit.id in position.spotted_by_anyone and board.on_table(unit))


def _spotted_blind(blind: Unit) -> Notice:
    deploy = Choice("Deploy it", "deploy", {"blind": blind.id})
    return Notice(f"{blind.name} has been spotted. Deploy it.", blind.id, (deploy,), warning=False)


def _spotted_ambush(party: Party) -> Notice:
    first, count = party.ids[0], len(party.ids)
    if count == 1:
        text = f"{party.name} has been spotted. Put its model on the outline."
        return Notice(text, first, (Choice("It is on the table", "reveal", {"unit": first}),), warning=False)
    text = f"{party.name}: {count} models have been spotted. Put them on their outlines."
    about = {"unit": party.ids}
    choices = (
        Choice("They are on the table", "reveal", about),
        Choice("Keep them hidden", "keep-hidden", about),
    )
    return Notice(text, first, choices, warning=False, units=party.ids)


def _stray_models(position: Position) -> Iterator[Notice]:
    for key, model in position.section(sections.STRAY_MODEL).items():
        if (unit := position.board.by_id.get(key)) and unit.hidden and not model["ignored"]:
            yield Notice(
                f"The model of hidden {unit.name} is on the table, away from its secret place. Has it moved?",
                key,
                (
                    Choice("Move it to the model", "stray-model", {"unit": key, "follow": "true"}),
                    Choice("It stays hidden", "stray-model", {"unit": key, "follow": "false"}),
                ),
            )


def _missing_units(position: Position) -> Iterator[Notice]:
    board = position.board
    for unit in board.units:
        about = {"unit": unit.id}
        if board.off_table(unit):
            if position.get(sections.LEFT_TABLE, unit.id):
                choices = (Choice("Casualty", "casualty", about), Choice("Only withdrawn", "move", about))
                yield Notice(f"{unit.name} has left the table. Is it a casualty?", unit.id, choices)
        elif unit.stale:
            yield Notice(
                f"{unit.name} has been gone a while. Is it a casualty? "
                "If it is under cover, place it by hand.",
                unit.id,
                (Choice("Casualty", "casualty", about), Choice("Still there", "move", about)),
            )


def _models_to_put_down(position: Position) -> Iterator[Notice]:
    if awaited := position.awaited:
        more = f" and {len(awaited) - 1} more like it" * (len(awaited) > 1)
        text = f"Put down {awaited[0].name}{more}, then take your hand away."
        yield Notice(text, None, (Choice("Stop waiting", "put-down"),), warning=False)


def _doubtful_ambushes(position: Position, formations: Formations) -> Iterator[Notice]:
    table = position.verdict_table
    units = table.situation.board.standing
    hidden = np.array([unit.hidden and not position.is_unannounced(unit) for unit in units], bool)
    doubts: dict[object, list[tuple[Unit, Unit]]] = {}
    for row, column in np.argwhere(table.ruled & table.verdicts.close_call & hidden):
        observer, target = units[row], units[column]
        if (key := position.shown_as(target.id)) not in position.spotted_by(observer.side):
            formation = formations.of(key)
            doubts.setdefault((formation, observer.side) if formation else key, []).append((observer, target))
    for pairs in doubts.values():
        observer, target = pairs[-1]
        shown = tuple(dict.fromkeys(position.shown_as(each.id) for _, each in pairs))
        if shown[1:] and (formation := formations.of(shown[0])):
            observers = list({each.id: each for each, _ in pairs}.values())
            who = parties[0].name if len(parties := parties_of(formations, observers)) == 1 else observer.side
            text = f"does {who} spot {len(shown)} of hidden {formation.name}? They stay hidden"
            ends: dict[str, object] = {"observer": tuple(each.id for each in observers), "target": shown}
            ends["close_only"] = "true"
        else:
            text = f"does {observer.name} spot hidden {target.name}? It stays hidden"
            ends = {"observer": observer.id, "target": target.id}
        choices = (
            Choice("Spotted", "overrule", ends | {"spotted": "true"}),
            Choice("Not spotted", "overrule", ends | {"spotted": "false"}),
        )
        yield Notice(
            f"Close call: {text} until you say.", shown[0], choices, units=shown if shown[1:] else ()
        )
