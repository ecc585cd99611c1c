"""Forming, changing and disbanding detachments."""

from collections.abc import Collection
from dataclasses import replace

from tabletop_ar.problems import Problem
from tabletop_ar.scenario.edits.pieces import change
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.detachments import Detachment, Formation, Formations


def form(scenario: Scenario, ids: Collection[str], detachment: Detachment) -> Scenario:
    """Put units in a detachment, new or not. Whole detachments among several become its parts."""
    sides = {unit.side for unit in scenario.units if unit.id in ids}
    if len(sides) != 1:
        raise Problem("A detachment belongs to one side. Select units of one side, and try again.")
    detachment, formations = replace(detachment, side=sides.pop()), _formations(scenario)
    whole = [
        each for each in formations if {*each.ids} <= {*ids} and each.key[1] != detachment.name.casefold()
    ]
    parts = [each for each in whole if each.parent not in whole and len(each.ids) < len({*ids})]
    for part in parts:
        scenario = _declare(scenario, part.name, replace(_declaration(part), part_of=detachment.name))
    loose = {*ids}.difference(*(part.ids for part in parts))
    return _declare(change(scenario, loose, detachment=detachment.name), detachment.name, detachment)


def amend(scenario: Scenario, name: str, detachment: Detachment) -> Scenario:
    """Change the detachment of this name on `detachment`'s side. Renaming keeps its models and parts."""
    formation = _find(scenario, detachment.side, name)
    if (
        _formations(scenario).get(detachment.side, detachment.name)
        and formation.key[1] != detachment.name.casefold()
    ):
        raise Problem(f'{detachment.side} already has "{detachment.name}". Choose a different name.')
    return _declare(_moved_to(scenario, formation, detachment.name), name, detachment)


def disband(scenario: Scenario, side: str, name: str) -> Scenario:
    """Remove a detachment. Its models and parts go to the one that it was part of, if any."""
    formation = _find(scenario, side, name)
    return _declare(
        _moved_to(scenario, formation, formation.declared.part_of), name, Detachment(name, side=side)
    )


def _formations(scenario: Scenario) -> Formations:
    return Formations(scenario.units, scenario.detachments)


def _find(scenario: Scenario, side: str, name: str) -> Formation:
    if (formation := _formations(scenario).get(side, name)) is None:
        raise Problem(f'{side} has no "{name}" any longer. Choose another detachment.')
    return formation


def _declaration(formation: Formation) -> Detachment:
    return replace(formation.declared, side=formation.side)


def _moved_to(scenario: Scenario, formation: Formation, name: str) -> Scenario:
    """Put a formation's own models and parts under another name."""
    for part in formation.parts:
        scenario = _declare(scenario, part.name, replace(_declaration(part), part_of=name))
    return change(scenario, [unit.id for unit in formation.own_units], detachment=name)


def _declare(scenario: Scenario, former: str, detachment: Detachment) -> Scenario:
    """Replace one side's declaration of a name. Other sides keep what was declared for all of them."""
    names, declared = {former.casefold(), detachment.name.casefold()}, []
    for one in scenario.detachments:
        if one.name.casefold() not in names or one.side not in ("", detachment.side):
            declared.append(one)
        elif not one.side:
            users = (each for each in _formations(scenario) if each.declared is one)
            declared += (_declaration(each) for each in users if each.side != detachment.side)
    if detachment != Detachment(detachment.name, side=detachment.side):
        declared.append(detachment)
    return replace(scenario, detachments=tuple(declared))
