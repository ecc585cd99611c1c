"""The `rules` command: list, describe, check or copy rule systems."""

from pathlib import Path
from typing import Annotated

import typer

from tabletop_ar.problems import Problem

_SAMPLES = Path(__file__).parents[1] / "samples"


def command(
    system: Annotated[
        str | None,
        typer.Argument(metavar="[SYSTEM]", help="A system, an example game, or a rules file to check."),
    ] = None,
    copy: Annotated[
        Path | None, typer.Option(metavar="FILE.toml", help="Save the system's tables, to change them.")
    ] = None,
) -> None:
    """List the rule systems, describe or check one, or copy its tables."""
    from tabletop_ar.rules.description import describe
    from tabletop_ar.rules.registry import DEFAULT_SYSTEM, catalogue, find_system, is_rules_file, tables_of
    from tabletop_ar.text_files.decoding import read_text, write_text

    if system is None and copy is None:
        for listing in catalogue():
            print(f"{listing.name:28}{listing.title}{'' if listing.base else ' (add-on)'}")
        return
    name = system or DEFAULT_SYSTEM
    if name in (examples := {path.stem: path for path in (_SAMPLES / "rules").glob("*.toml")}):
        name = str(examples[name])
    found = find_system(name, read_text(Path(name)) if is_rules_file(name) else "")
    if copy is None:
        print("\n".join(describe(found())))
        return
    if not tables_of(found):
        raise Problem(f"{found.title} is not made of tables. Copy {DEFAULT_SYSTEM} instead.")
    if copy.suffix.casefold() != ".toml":
        raise Problem(f"{copy}: a rules file's name ends in .toml. Add that.")
    if copy.exists():
        raise Problem(f"{copy} is already there. Choose another name, or delete it first.")
    write_text(copy, tables_of(found))
    print(f'Saved {copy}. To play by it, put it beside your scenario and write: rules = "{copy.name}"')
