"""One position, from a scenario and perhaps a photo from each camera."""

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
from tabletop_ar.scenario.cameras import camera_at, camera_name, layout_for, one_for_each_camera
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Board
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pieces import Piece
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.wording import first_few

if TYPE_CHECKING:
    from tabletop_ar.overlay.render.stitching import RegisteredPicture
    from tabletop_ar.vision.survey import Survey

_MOST_NAMED = 5
_STITCHED_WIDTH = 3840


@dataclass(frozen=True)
class Still:
    """A position, with what was found in the photos that it came from."""

    position: Position
    surveys: "tuple[Survey, ...]" = ()
    scenario_warnings: tuple[str, ...] = ()
    """From reading the scenario. They are the referee's alone, since they could name a hidden unit."""
    disagreements: tuple[str, ...] = ()

    def picture(self) -> "RegisteredPicture | None":
        """The photo, or the photos stitched into one."""
        from tabletop_ar.overlay.render.stitching import RegisteredPicture, detailed_width, stitch

        photos = [RegisteredPicture(each.picture, each.registration) for each in self.surveys]
        if len(photos) < 2:
            return next(iter(photos), None)
        board = self.position.board
        width = detailed_width([each.registration for each in photos], board.size, _STITCHED_WIDTH)
        return stitch(photos, board.size, board.terrain, width)

    def as_json(self, view: View, pixels: Iterable[Point] = (), *, streamed: bool = False) -> dict[str, Any]:
        """The JSON of `analyse`: the view, where the given pixels lie on the table, and the warnings."""
        points = [[round(x, 4), round(y, 4)] for x, y in map(self.surface_point, pixels)]
        return view_json(view, streamed=streamed) | {"points": points, "warnings": self.warnings(view)}

    def warnings(self, view: View) -> list[str]:
        """The warnings that this view's viewer may be given."""
        lines = [*self.scenario_warnings, *self.disagreements] if view.side is None else []
        for number, survey in enumerate(self.surveys):
            # Warnings about tags are the referee's alone, since they could name a hidden unit.
            own = survey.warnings if view.side is None else survey.registration.warnings
            prefix = f"{camera_name(number)}: " * (len(self.surveys) > 1)
            lines += (prefix + line for line in (*own, *survey.registration.advice))
        every: tuple[Piece, ...] = (*view.board.terrain, *view.board.units)
        if missing := [piece.name for piece in every if piece.mount and not piece.pose]:
            remedy = "Check that their tags are in view" if self.surveys else "Give a photo"
            lines.append(
                f"Left out of the rulings, with no position: {first_few(missing, _MOST_NAMED)}. "
                f"{remedy}, or place them with `at`."
            )
        return lines + [notice.text for notice in view.notices if notice.warning]

    def surface_point(self, pixel: Point) -> Point:
        """Where a pixel of the first photo, as it was given, lies on the table's surface."""
        if not self.surveys:
            raise Problem("A pixel needs a photo. Give one after the scenario.")
        survey = self.surveys[0]
        (u, v), (height, width) = pixel, survey.picture.shape[:2]
        if not (-0.5 <= u <= width - 0.5 and -0.5 <= v <= height - 0.5):
            raise Problem(f"Pixel {u:g},{v:g} is outside the {width} × {height} photo. Give one inside it.")
        unmirrored = (width - 1 - u if survey.mirrored else u, v)
        if not survey.registration.looks_down(unmirrored):
            raise Problem(f"Pixel {u:g},{v:g} looks above the horizon. Give one on the table.")
        x, y = survey.registration.table_from_image(unmirrored)
        return (float(x), float(y))


def still_of(
    scenario: Scenario,
    photos: Sequence[Path] = (),
    lens_files: Sequence[Path] = (),
    unit: LengthUnit = "in",
    warnings: tuple[str, ...] = (),
) -> Still:
    """Set a scenario out, with its tagged pieces where any photos show them."""
    if not photos:
        return Still(Session.start(scenario).position, (), warnings)

    from tabletop_ar.live.fusion.photos import fuse_photos

    surveys = tuple(
        _survey(scenario, number, photo, lens, unit)
        for number, (photo, lens) in enumerate(one_for_each_camera(scenario, photos, lens_files))
    )
    found = {camera_name(number): each.fixes for number, each in enumerate(surveys)}
    fixes, disagreements = fuse_photos(found, scenario.layout)
    return Still(position_from_fixes(scenario, fixes), surveys, warnings, tuple(disagreements))


def _survey(
    scenario: Scenario, number: int, photo: Path, lens_file: Path | None, unit: LengthUnit
) -> "Survey":
    from tabletop_ar.vision.lens.profiles import lens_for
    from tabletop_ar.vision.pictures import read_picture
    from tabletop_ar.vision.survey import survey

    picture, camera = read_picture(photo), camera_at(scenario, number)
    lens = lens_for(str(photo), (picture.shape[1], picture.shape[0]), lens_file or camera.lens)
    try:
        return survey(picture, layout_for(scenario, number), lens, unit)
    except Problem as problem:
        raise Problem(*(f"{photo}: {line}" for line in problem.lines)) from problem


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
