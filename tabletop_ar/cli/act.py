"""The `act` command: take one action in a recorded game."""

import json
import re
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from tabletop_ar.cli.options import AsJson, GameFolder, InCentimetres
from tabletop_ar.problems import Problem

if TYPE_CHECKING:
    from tabletop_ar.rules.contract import Action


def command(
    game: GameFolder,
    action: Annotated[str | None, typer.Argument(help="Leave it out to list this game's actions.")] = None,
    words: Annotated[list[str] | None, typer.Argument(metavar="[KEY=VALUE]...")] = None,
    dice: Annotated[str, typer.Option(metavar="5,2,1,6", help="The faces rolled at the table.")] = "",
    preview: Annotated[bool, typer.Option("--preview", help="Give the chance and change nothing.")] = False,
    as_json: AsJson = False,
    cm: InCentimetres = False,
) -> None:
    """Take an action in a recorded game."""
    from tabletop_ar.game.record.actor import REFEREE
    from tabletop_ar.game.views.view_json import outcome_json, outcome_lines
    from tabletop_ar.live.host.host import Host
    from tabletop_ar.live.host.requests import Command

    arguments, faces = _arguments(words or ()), _faces(dice)
    only_looking = preview or action is None
    with Host.unrecorded(game) if only_looking else Host.resume(game) as host:
        for damage in host.history.damage:
            print(damage, file=sys.stderr)
        if action is None:
            _list(host.actions(REFEREE), as_json)
            return
        host.set_length_unit("cm" if cm else "in")
        ask = host.preview if preview else host.submit
        outcome = ask(REFEREE, Command(action, arguments, faces)).result()
    if as_json:
        print(json.dumps(outcome_json(outcome, host.position)))
        return
    print(("" if outcome.accepted else "Not allowed. ") + "\n".join(outcome_lines(outcome)))
    if outcome.chance is not None:
        print(f"Chance: {float(outcome.chance):.1%}")


def _arguments(words: Iterable[str]) -> dict[str, str]:
    arguments = {}
    for word in words:
        key, equals, value = word.partition("=")
        if not equals:
            raise Problem(f'"{word}" is not KEY=VALUE. Quote a name that has spaces: unit="Panther 1".')
        if key in arguments:
            raise Problem(f'"{key}" is given twice. Keep one.')
        arguments[key] = value
    return arguments


def _faces(text: str) -> list[int]:
    faces = [face for face in re.split(r"[\s,;]+", text) if face]
    if not all(re.fullmatch("[0-9]{1,3}", face) for face in faces):
        raise Problem(f'--dice: "{text}" is not a list of faces. Write them as 5,2,1,6.')
    return [int(face) for face in faces]


def _list(actions: Iterable["Action"], as_json: bool) -> None:
    if as_json:
        print(json.dumps({"actions": {a.name: [field.name for field in a.fields] for a in actions}}))
        return
    for action in actions:
        keys = [(f"{f.name}={'|'.join(f.choices) or f.kind.upper()}", f.required) for f in action.fields]
        print(action.name, *(key if required else f"[{key}]" for key, required in keys))
        print(f"    {action.help or action.label}")
