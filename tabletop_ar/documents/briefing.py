"""A side's briefing, to print: its orders, its map and its forces, from its own knowledge alone."""

from dataclasses import dataclass
from pathlib import Path

from tabletop_ar.documents.progress import Progress, no_progress
from tabletop_ar.documents.report_maps import whole_map
from tabletop_ar.documents.web_pages import render_page
from tabletop_ar.game.record.history import History
from tabletop_ar.game.views.view import View
from tabletop_ar.problems import Problem
from tabletop_ar.rules.profiles.weapons import weapons_text
from tabletop_ar.scenario.rosters.own_columns import own_columns
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pieces import Unit
from tabletop_ar.whole_file import whole_file


@dataclass(frozen=True)
class BriefedUnits:
    """A row of the side's forces: one unit, or several of a detachment that are alike."""

    names: list[str]
    type: str
    profile: str
    """Its move, weapons, counters and the roster's own columns."""
    remarks: str


def write_briefing(
    history: History,
    path: Path,
    side: str | None = None,
    length_unit: LengthUnit = "in",
    progress: Progress = no_progress,
) -> None:
    """Write one side's briefing, as the game stands, as a web page that is laid out for paper."""
    if side is None:
        names = ", ".join(each.name for each in history.last.board.sides)
        raise Problem(f"A briefing is for one side. Choose from: {names}.")
    view = View(history.last, side, length_unit)
    own = next((each for each in view.board.sides if each.name == view.side), None)
    enemies = [unit for unit in view.board.units if view.board.enemies(view.side or "", unit.side)]
    page = render_page(
        "briefing.html",
        view,
        orders=own.briefing if own else "",
        allies=sorted(view.board.friends(view.side or "") - {view.side}),
        map=whole_map(view),
        forces=_forces(view),
        enemies=len(enemies),
    )
    with whole_file(path) as draft:
        draft.write_bytes(page)
    progress(1.0)


def _forces(view: View) -> dict[str, list[BriefedUnits]]:
    """The side's units by detachment, with those in none last."""
    rows: dict[tuple[str, str, str, str], BriefedUnits] = {}
    for unit in (unit for unit in (*view.board.units, *view.reserves) if unit.side == view.side):
        facts = (unit.type.replace("-", " "), _profile(view, unit), _remarks(view, unit))
        rows.setdefault((unit.detachment, *facts), BriefedUnits([], *facts)).names.append(unit.name)
    forces: dict[str, list[BriefedUnits]] = {}
    for (detachment, *_), row in sorted(rows.items(), key=lambda item: not item[0][0]):
        forces.setdefault(detachment, []).append(row)
    return forces


def _profile(view: View, unit: Unit) -> str:
    allowance = view.rules.move_allowance(view.situation, unit)
    words = [] if allowance is None else [f"Move {view.situation.granted_length(allowance)}"]
    words.append(weapons_text(view.rules.weapons_of(unit), view.length_unit))
    words += (f"{name} {value}" for name, value in (*unit.counters.items(), *own_columns(unit)))
    return " · ".join(filter(None, words))


def _remarks(view: View, unit: Unit) -> str:
    words = sorted(unit.status)
    if unit.arrives and unit.arrives > view.turn:
        words.append(f"arrives in turn {unit.arrives}")
    if unit.hidden:
        place = unit.pose and " at " + ", ".join(map(view.situation.granted_length, unit.pose.at))
        words.append(f"hidden{place or ''}")
    if held := [view.board.by_id[key].name for key in unit.holds if key in view.board.by_id]:
        words.append(f"holds {', '.join(held)}")
    if unit.known_as:
        words.append(f"the enemy knows it as “{unit.known_as}”")
    return "; ".join(words)
