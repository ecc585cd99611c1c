"""The `serve` command: a recorded game on the players' phones, with no window."""

import contextlib
import json
import signal
import sys
import time
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tabletop_ar.cli.options import AsJson, GameFolder, InCentimetres, ListenOn

if TYPE_CHECKING:
    from tabletop_ar.web.server import PlayerServer

_LOOK_SECONDS = 0.2


def command(
    game: GameFolder,
    host: ListenOn = None,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help="0 is any free port.")
    ] = None,
    as_json: AsJson = False,
    cm: InCentimetres = False,
) -> None:
    """Serve a recorded game to the players' phones, with no window."""
    from tabletop_ar.game.record.actor import REFEREE
    from tabletop_ar.live.host.host import Host
    from tabletop_ar.live.host.requests import Command
    from tabletop_ar.network.addresses import EVERY_NETWORK, NOBODY_CONNECTS
    from tabletop_ar.presenters.players import all_ready
    from tabletop_ar.web.server import PlayerServer

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        contextlib.suppress(KeyboardInterrupt),
        Host.resume(game) as hosted,
        PlayerServer(hosted, host or EVERY_NETWORK, port, admits_all=True) as server,
    ):
        hosted.set_length_unit("cm" if cm else "in").result()
        sides = [side.name for side in hosted.position.board.sides]
        shown: dict[str, Any] = {}
        warned, position = {""}, None

        def advance_if_ready() -> None:
            """There is no referee to end a phase."""
            if all_ready(hosted.position):
                hosted.submit(REFEREE, Command("next-phase"))

        if not as_json:
            print(f"Each link works once. Press Ctrl+C to stop.\nIf a page does not open: {NOBODY_CONNECTS}")
        while True:
            if (links := _links(server, sides)) != shown:
                _print_links(links, shown, as_json)
                shown = links
            for warning in (*hosted.history.damage, hosted.failure, server.book.warning):
                if warning not in warned:
                    warned.add(warning)
                    print(warning, file=sys.stderr)
            if hosted.position is not position:
                position = hosted.position
                hosted.in_turn(advance_if_ready)
            time.sleep(_LOOK_SECONDS)


def _links(server: "PlayerServer", sides: list[str]) -> dict[str, Any]:
    seats = {side: server.links(side)[0] for side in sides}
    return {"url": server.urls[0], "seats": seats, "public": server.links("*")[0]}


def _print_links(links: dict[str, Any], before: dict[str, Any], as_json: bool) -> None:
    """Print the unused links: as one line of JSON, or each new one with its QR code."""
    import segno

    if as_json:
        # Whoever started the command may have stopped reading after the first line.
        with contextlib.suppress(OSError):
            print(json.dumps(links), flush=True)
        return
    known = (*before.get("seats", {}).values(), before.get("public"))
    for name, link in (*links["seats"].items(), ("The public screen", links["public"])):
        if link not in known:
            print(f"\n{name}{', for one more' * bool(before)}: {link}")
            segno.make_qr(link).terminal(sys.stdout, compact=True)
    sys.stdout.flush()
