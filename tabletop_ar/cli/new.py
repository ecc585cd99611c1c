"""The `new` command: start a recorded game with no window."""

from typing import Annotated

import typer

from tabletop_ar.cli.options import GameFolder, ScenarioFile, open_scenario


def command(
    scenario: ScenarioFile,
    game: GameFolder,
    seed: Annotated[int | None, typer.Option(help="Makes the program's dice repeatable.")] = None,
) -> None:
    """Start a recorded game without a camera."""
    from tabletop_ar.live.host.host import Host

    with Host.start(open_scenario(scenario), game, seed) as host:
        position = host.position
        print(f"{position.scenario.name} is recorded in {game}. Turn {position.turn}: {position.phase}.")
