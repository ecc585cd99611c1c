"""Finds and loads rule systems by name: those that ship, those that packages add, and users' files."""

import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.rules.contract import BaseSystem, Rules
from tabletop_ar.rules.fields import plain_word
from tabletop_ar.rules.rulebook import Rulebook

DEFAULT_SYSTEM = "lightning-war"
ENTRY_POINT_GROUP = "tabletop_ar.rules"

_SHIPPED = {
    "lightning-war": "tabletop_ar.rules.lightning_war:LightningWar",
    "portable-wargame": "tabletop_ar.rules.portable_wargame:PortableWargame",
    "song-of-drums-and-shakos": "tabletop_ar.rules.drums_and_shakos:SongOfDrumsAndShakos",
    "line-of-sight": "tabletop_ar.rules.line_of_sight:LineOfSight",
    "air-recon": "tabletop_ar.rules.air_recon:AirRecon",
    "rangefinding": "tabletop_ar.rules.rangefinding:Rangefinding",
}


@dataclass(frozen=True)
class Listing:
    """A system's line in the list of those installed."""

    name: str
    title: str
    base: bool
    """False for an add-on."""


def is_rules_file(name: str) -> bool:
    """Whether an entry of a scenario's `rules` is a file's path rather than a system's name."""
    return name.strip().casefold().endswith(".toml") or "/" in name or "\\" in name


def catalogue() -> tuple[Listing, ...]:
    """Every system that loads, the default first. One broken package does not hide the rest."""
    listings = []
    for name in _SHIPPED | _added():
        try:
            system = _system(name)
        except Problem:
            continue
        listings.append(Listing(name, system.title, issubclass(system, BaseSystem)))
    return tuple(listings)


def load_rules(
    names: Sequence[str],
    options: Mapping[str, Mapping[str, Any]] | None = None,
    rules_text: str = "",
    recorded: bool = False,
) -> Rulebook:
    """One base system and its add-ons, with every mistake reported at once.

    `rules_text` is the text of the base system's file. It takes the place of tables that ship.
    A record stores every option, so with `recorded` a missing one takes its `Field.formerly` value.
    """
    mistakes: list[str] = []
    systems: dict[str, type[Rules]] = {}
    for name in names:
        try:
            system = find_system(name, rules_text)
            systems[system.name] = system
        except Problem as problem:
            mistakes += problem.lines
    all_found = not mistakes
    bases = [name for name, system in systems.items() if issubclass(system, BaseSystem)]
    if len(bases) > 1:
        mistakes.append(f"rules: {' and '.join(bases)} are each a whole game. Keep one of them.")
    elif all_found and not bases:
        mistakes.append(f'rules: there is no base system. Add one, such as "{DEFAULT_SYSTEM}".')

    chosen: dict[str, dict[str, Any]] = {
        name: {
            one.name: one.formerly for one in system.option_fields if recorded and one.formerly is not None
        }
        for name, system in systems.items()
    }
    for name, given in (options or {}).items():
        if (key := plain_word(name)) in systems:
            chosen[key] |= _checked_options(systems[key], given, mistakes)
        elif all_found and key not in _SHIPPED and key not in _added():
            # Options of a known system that is out of play are kept, so that switching back loses nothing.
            mistakes.append(f"options.{name}: no rule system has this name. {suggestion(name, systems)}")
    if mistakes:
        raise Problem(*mistakes)

    made = [system(chosen[name]) for name, system in systems.items()]
    base = next(rules for rules in made if isinstance(rules, BaseSystem))
    return Rulebook(base, tuple(rules for rules in made if rules is not base))


def tables_of(system: type[Rules]) -> str:
    """The text of the file that defines a system; empty if it is written in Python."""
    return system.source_text if issubclass(system, BaseSystem) else ""


def find_system(name: str, rules_text: str = "") -> type[Rules]:
    """The class for a system's name or a rules file. Raises a Problem if there is none."""
    if is_rules_file(name):
        if not rules_text.strip():
            raise Problem(f"{name}: the rules file is empty or missing. Check its name and what it holds.")
    else:
        system = _system(name)
        if not tables_of(system) or rules_text in ("", tables_of(system)):
            return system

    from tabletop_ar.rules.tables import system_from_text

    system = system_from_text(rules_text, name)
    if system.name in _SHIPPED and not issubclass(_system(system.name), BaseSystem):
        raise Problem(f'{name}: name: "{system.name}" belongs to an add-on. Choose another name.')
    return system


def _system(name: str) -> type[Rules]:
    key = plain_word(name)
    address = _SHIPPED.get(key) or _added().get(key)
    if address is None:
        raise Problem(f'rules: there is no system called "{name}". {suggestion(key, _SHIPPED | _added())}')
    try:
        system = pkgutil.resolve_name(address)
    except Exception as error:  # another package's code can fail in any way
        raise Problem(f'rules: "{name}" did not load ({error}). Install its package again.') from error
    if not (isinstance(system, type) and issubclass(system, Rules) and getattr(system, "name", "") == key):
        raise Problem(f'rules: {address} is not a rule system named "{key}". Tell the author of its package.')
    return system


@cache
def _added() -> dict[str, str]:
    from importlib.metadata import entry_points

    found = {plain_word(entry.name): entry.value for entry in entry_points(group=ENTRY_POINT_GROUP)}
    return {name: address for name, address in found.items() if name not in _SHIPPED}


def _checked_options(system: type[Rules], given: object, mistakes: list[str]) -> dict[str, Any]:
    place = f"options.{system.name}"
    if not isinstance(given, Mapping):
        mistakes.append(f"{place}: this is not a table. Write [{place}], then one option on each line.")
        return {}
    fields = {plain_word(option.name): option for option in system.option_fields}
    checked = {}
    for key, value in given.items():
        if (option := fields.get(plain_word(key))) is None:
            known = [option.name for option in system.option_fields]
            mistakes.append(f"{place}.{key}: {system.title} has no such option. {suggestion(key, known)}")
        elif value is not None:
            try:
                checked[option.name] = option.parse(value)
            except Problem as problem:
                mistakes += (f"{place}.{key}: {line}" for line in problem.lines)
    return checked
