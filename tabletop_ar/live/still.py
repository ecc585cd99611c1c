"""One position, from a scenario and perhaps one photo."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tabletop_ar.game.actions.moves import would_lose_secret_place
from tabletop_ar.game.session import Session
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import view_json
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Board
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pieces import Piece
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.wording import first_few

if TYPE_CHECKING:
    from tabletop_ar.vision.survey import Survey

_MOST_NAMED = 5


@dataclass(frozen=True)
class Still:
    """A position, with what was found in the photo that it came from."""

    position: Position
    survey: "Survey | None" = None
    scenario_warnings: tuple[str, ...] = ()
    """From reading the scenario. They are the referee's alone, since they could name a hidden unit."""

    def as_json(self, view: View, pixels: Iterable[Point] = (), *, streamed: bool = False) -> dict[str, Any]:
        """The JSON of `analyse`: the view, where the given pixels lie on the table, and the warnings."""
        points = [[round(x, 4), round(y, 4)] for x, y in map(self.surface_point, pixels)]
        return view_json(view, streamed=streamed) | {"points": points, "warnings": self.warnings(view)}

    def warnings(self, view: View) -> list[str]:
        """The warnings that this view's viewer may be given."""
        lines = list(self.scenario_warnings) if view.side is None else []
        if self.survey:
            # Warnings about tags are the referee's alone, since they could name a hidden unit.
            lines += self.survey.warnings if view.side is None else self.survey.registration.warnings
            lines += self.survey.registration.advice
        every: tuple[Piece, ...] = (*view.board.terrain, *view.board.units)
        if missing := [piece.name for piece in every if piece.mount and not piece.pose]:
            remedy = "Check that their tags are in view" if self.survey else "Give a photo"
            lines.append(
                f"Left out of the rulings, with no position: {first_few(missing, _MOST_NAMED)}. "
                f"{remedy}, or place them with `at`."
            )
        return lines + [notice.text for notice in view.notices if notice.warning]

    def surface_point(self, pixel: Point) -> Point:
        """Where a pixel of the photo, as it was given, lies on the table's surface."""
        if self.survey is None:
            raise Problem("A pixel needs a photo. Give one after the scenario.")
        (u, v), (height, width) = pixel, self.survey.picture.shape[:2]
        if not (-0.5 <= u <= width - 0.5 and -0.5 <= v <= height - 0.5):
            raise Problem(f"Pixel {u:g},{v:g} is outside the {width} × {height} photo. Give one inside it.")
        unmirrored = (width - 1 - u if self.survey.mirrored else u, v)
        if not self.survey.registration.looks_down(unmirrored):
            raise Problem(f"Pixel {u:g},{v:g} looks above the horizon. Give one on the table.")
        x, y = self.survey.registration.table_from_image(unmirrored)
        return (float(x), float(y))


def still_of(
    scenario: Scenario,
    photo: Path | None = None,
    lens_file: Path | None = None,
    unit: LengthUnit = "in",
    warnings: tuple[str, ...] = (),
) -> Still:
    """Set a scenario out, with its tagged pieces where the photo shows them if there is one."""
    if photo is None:
        return Still(Session.start(scenario).position, None, warnings)

    from tabletop_ar.vision.lens.profiles import lens_for
    from tabletop_ar.vision.pictures import read_picture
    from tabletop_ar.vision.survey import survey

    picture, camera = read_picture(photo), scenario.camera
    lens = lens_for(str(photo), (picture.shape[1], picture.shape[0]), lens_file or camera.lens)
    try:
        seen = survey(picture, scenario.layout, lens, unit)
    except Problem as problem:
        raise Problem(*(f"{photo}: {line}" for line in problem.lines)) from problem
    return Still(position_from_fixes(scenario, seen.fixes), seen, warnings)


def position_from_fixes(scenario: Scenario, fixes: Sequence[Fix]) -> Position:
    """A game that begins with its pieces where they were seen. Hidden units keep their secret places."""
    board = Board(scenario.size, units=scenario.with_fixes(_of_open_pieces(scenario, fixes)).units)
    waiting = [
        fix
        for fix in fixes
        if fix.piece in board.by_id and would_lose_secret_place(board, board.by_id[fix.piece], fix)
    ]
    session = Session.start(scenario.with_fixes(fix for fix in fixes if fix not in waiting))
    session.observe(waiting)
    return session.position


def _of_open_pieces(scenario: Scenario, fixes: Sequence[Fix]) -> list[Fix]:
    hidden = {unit.id for unit in scenario.units if unit.hidden}
    return [fix for fix in fixes if fix.piece not in hidden]
