"""Merges notices that say the same of several models into one about their detachment."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tabletop_ar.rules.outcomes import Choice, Notice
from tabletop_ar.table.board import Board
from tabletop_ar.table.detachments import Formation

_NAME = "\0"


def merged_notices(notices: Iterable[Notice], board: Board) -> list[Notice]:
    """One notice for each detachment and matter. Its choices act on all the models that it is about."""
    groups: dict[object, list[Notice]] = {}
    for index, notice in enumerate(notices):
        unit, formation = board.by_id.get(notice.unit or ""), board.formations.of(notice.unit or "")
        if unit and formation and notice.text.count(unit.name) == 1 and not notice.units:
            choices = [(c.label, c.action, str(_naming(c, unit.id, _NAME).arguments)) for c in notice.choices]
            likeness: object = (formation, notice.text.replace(unit.name, _NAME), *choices)
        else:
            likeness = index
        groups.setdefault(likeness, []).append(notice)
    return [group[0] if len(group) == 1 else _merged(group, board) for group in groups.values()]


def _merged(notices: Sequence[Notice], board: Board) -> Notice:
    first, ids = notices[0], tuple(notice.unit or "" for notice in notices)
    formation = board.formations.of(ids[0])
    assert isinstance(formation, Formation)
    before, _, after = first.text.partition(board.by_id[ids[0]].name)
    hidden = "hidden " * before.endswith("hidden ")
    before = before.removesuffix(hidden)
    subject = f"{'each' if before else 'Each'} of {len(ids)} {hidden}models of {formation.name}"
    choices = tuple(_naming(choice, ids[0], ids) for choice in first.choices)
    return replace(first, text=before + subject + after, choices=choices, units=ids)


def _naming(choice: Choice, unit: str, instead: object) -> Choice:
    """The choice with something else wherever it names a unit."""
    return replace(
        choice, arguments={key: instead if v == unit else v for key, v in choice.arguments.items()}
    )
