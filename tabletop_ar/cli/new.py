"""The `new` command: start a recorded game with no window."""

from typing import Annotated

import typer

from tabletop_ar.cli.options import GameFolder, ScenarioFile, open_scenario


def command(
    scenario: ScenarioFile,
    game: GameFolder,
    seed: Annotated[int | None, typer.Option(help="Makes the program's dice repeatable.")] = None,
    ambushes_wait: Annotated[
        bool,
        typer.Option(
            "--ambushes-wait",
            help="Keep hidden units that begin in the enemy's sight secret until the observation phase.",
        ),
    ] = False,
) -> None:
    """Start a recorded game without a camera."""
    from tabletop_ar.live.host.host import Host

    with Host.start(open_scenario(scenario), game, seed, ambushes_wait=ambushes_wait) as host:
        position = host.position
        print(f"{position.scenario.name} is recorded in {game}. Turn {position.turn}: {position.phase}.")
