"""The `tabletop-ar` command. Each command's file imports the heavy packages only when it runs."""

import atexit
import gc
import importlib
import io
import sys

import typer

from tabletop_ar.library_threads import stop_spinning
from tabletop_ar.problems import Problem

COMMANDS = (
    "demo",
    "live",
    "analyse",
    "track",
    "new",
    "act",
    "serve",
    "replay",
    "report",
    "print",
    "calibrate",
    "plan",
    "check",
    "cameras",
    "rules",
)

_OBJECTS_BETWEEN_COLLECTIONS = 10_000

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for _name in COMMANDS:
    app.command(_name)(importlib.import_module(f"tabletop_ar.cli.{_name}").command)


@app.callback(invoke_without_command=True)
def start(context: typer.Context) -> None:
    """A referee's assistant for miniature wargames. With no command, it opens the window."""
    if context.invoked_subcommand is None:
        from tabletop_ar.gui.launch import open_start_page

        open_start_page()


def main() -> None:
    """Run the command line, turning bad input into a message and a non-zero status."""
    stop_spinning()
    # Starting up makes many objects and next to no garbage, so the usual threshold collects too often.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # nor is a last collection worth waiting for
    for stream in (sys.stdout, sys.stderr):
        # A console that cannot show a name or a sign must not end the command.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="tabletop-ar")
    except Problem as problem:
        print(problem, file=sys.stderr)
        sys.exit(1)
    except MemoryError:
        sys.exit("The computer ran out of memory. Close other programs, or use a smaller picture or game.")
