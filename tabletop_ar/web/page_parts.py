"""The parts of a page, each as JSON with a digest. All come from one viewer's update and nothing else."""

import hashlib
import json
import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from tabletop_ar.live.host.permissions import may_be_dragged
from tabletop_ar.live.host.requests import WaitingOrder
from tabletop_ar.live.host.subscriptions import Update
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import Mark
from tabletop_ar.overlay.marks.context import MarkContext, corner_radius
from tabletop_ar.overlay.marks.formations import drawn_formations
from tabletop_ar.overlay.palette import DARK, LIGHT, PHOTO, Palette, hex_colour, side_colour
from tabletop_ar.presenters.forms import forecast
from tabletop_ar.presenters.phone.edges import placement, placement_marks
from tabletop_ar.presenters.phone.forces import force_sections
from tabletop_ar.presenters.phone.news import news_items
from tabletop_ar.presenters.phone.order_forms import order_in_words
from tabletop_ar.presenters.phone.selection import OWN_CONTROLS, selection_card
from tabletop_ar.presenters.phone.standing import standing_lines
from tabletop_ar.rules.contract import Action
from tabletop_ar.table.pieces import Unit
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.web.map_json import map_json, projection_for
from tabletop_ar.web.messages import Attention, Viewport, WatchMessage
from tabletop_ar.web.player_scene import PlayerScene, WhatIf, may_plan
from tabletop_ar.web.viewer_feed import UpdateCache

_MOST_NOTICES = 12
_STEPS_A_DOUBLING = 3


@dataclass(frozen=True)
class PagePart:
    """Some JSON, and a digest of it by which a page says that it has it already."""

    text: str
    digest: str

    @classmethod
    def of(cls, content: object) -> Self:
        text = json.dumps(content, default=vars, separators=(",", ":"))
        return cls(text, hashlib.blake2b(text.encode(), digest_size=8).hexdigest())


@dataclass(frozen=True)
class PageSources:
    """What a viewer's pages are made from, besides its update."""

    actions: Sequence[Action]
    what_if: WhatIf
    home_edge: int
    camera: Registration | None = None
    """For a public screen that shows the camera's picture."""


def page_parts(cache: UpdateCache, asked: WatchMessage, sources: PageSources) -> dict[str, PagePart]:
    """Every part of the page that asked. Each is worked out once for the phones that want it alike."""
    update, viewport, camera = cache.update, asked.viewport, sources.camera
    attention = Attention() if update.view.viewer.is_public else asked.attention
    edge = viewport.turns if viewport else sources.home_edge

    def part(name: str, make: Callable[[], object], *depends_on: Hashable) -> tuple[str, PagePart]:
        return name, cache.kept((name, *depends_on), lambda: PagePart.of(make()))

    def scene() -> PlayerScene:
        key = ("scene", attention, edge)
        return cache.kept(key, lambda: PlayerScene.of(update.view, attention, sources.what_if, edge))

    parts = [
        part("game", lambda: _game(update, sources, edge), edge, camera is None),
        part("forces", lambda: force_sections(update.view)),
        part("standing", lambda: standing_lines(update.view)),
        part("news", lambda: news_items(update.log)),
        part("selection", lambda: _selection(scene(), sources.actions), attention, edge),
    ]
    if viewport:
        parts.append(
            part(
                "map", lambda: _map(cache, scene(), attention, viewport, camera), attention, viewport, camera
            )
        )
    return dict(parts)


def _game(update: Update, sources: PageSources, edge: int) -> dict[str, Any]:
    view, public = update.view, update.view.viewer.is_public

    def worded(order: WaitingOrder) -> str:
        return order_in_words(view, sources.actions, order.command.name, order.command.arguments)

    return {
        "name": view.name,
        "side": None if public else view.side,
        "colour": None if public else hex_colour(side_colour(view.board, view.side or "")),
        "clock": view.clock_words,
        "table": view.board.size,
        "edge": sources.home_edge,
        "unit": view.length_unit,
        "mayMeasure": view.may_measure,
        "mayPlan": may_plan(view),
        "picture": sources.camera is not None,
        "briefing": [view.briefing, *(side.briefing for side in view.board.sides if side.name == view.side)],
        "ready": update.ready,
        "over": view.score.result is not None,
        "notices": [notice.text for notice in view.notices[:_MOST_NOTICES]],
        "placements": [placement(view, unit, edge) for unit in _to_put_down(update)],
        "actions": [
            {"name": action.name, "label": action.label, "help": action.help}
            for action in sorted(sources.actions, key=lambda action: action not in view.rules.actions)
            if not public and action.name not in OWN_CONTROLS
        ],
        "waiting": [worded(order) for order in update.waiting],
        "decided": [{"order": worded(order), **_decision(order)} for order in update.decided],
    }


def _decision(order: WaitingOrder) -> dict[str, Any]:
    if order.answer.exception():
        return {"accepted": False, "lines": ["By then it could no longer be done."]}
    headline, lines = forecast(outcome := order.answer.result())
    return {"accepted": outcome.accepted, "lines": [headline, *lines]}


def _selection(scene: PlayerScene, actions: Sequence[Action]) -> dict[str, Any]:
    units, measurement = scene.units, scene.measurement
    own = bool(units) and all(unit.side == scene.view.side for unit in units)
    shown = [scene.shown.board.by_id.get(unit.id, unit) for unit in units]
    return {
        "units": [unit.id for unit in units],
        "card": selection_card(scene.shown, shown, scene.pair, actions) if units else None,
        "middle": scene.middle,
        "movable": own and all(map(may_be_dragged, units)),
        "mayTry": own and may_plan(scene.view),
        "move": scene.move,
        "warnings": scene.trial_warnings,
        "ruler": measurement.text if measurement else "",
        "ringsProblem": scene.rings_problem,
    }


def _map(
    cache: UpdateCache,
    scene: PlayerScene,
    attention: Attention,
    viewport: Viewport,
    camera: Registration | None,
) -> dict[str, Any]:
    palette = PHOTO if camera else DARK if viewport.dark else LIGHT
    # Phones at nearly the same zoom share their marks.
    zoom = 2 ** (round(_STEPS_A_DOUBLING * math.log2(viewport.scale / viewport.ink)) / _STEPS_A_DOUBLING)
    marks, to_tap = cache.kept(
        ("marks", attention, viewport.turns, palette, zoom),
        lambda: _marks(cache, scene, palette, zoom),
    )
    return map_json(marks, projection_for(viewport, scene.view.board.size, camera), viewport) | to_tap


def _marks(
    cache: UpdateCache, scene: PlayerScene, palette: Palette, zoom: float
) -> tuple[list[Mark], dict[str, Any]]:
    """The map's marks; each unit's id, place and radius; and the detachments that are tapped as a whole."""
    context = cache.kept((scene.shown, palette), lambda: MarkContext(scene.shown, palette))
    groups = [each.ids for each in drawn_formations(context, Focus(pixels_per_inch=zoom)) if each.closed]
    placing = placement_marks(context, _to_put_down(cache.update)) if scene.shown is scene.view else []
    return [*scene.marks(context, zoom), *placing], {"targets": context.once(_targets), "groups": groups}


def _targets(context: MarkContext) -> list[list[object]]:
    return [
        [key, *(round(length, 2) for length in (*context.places[key][:2], corner_radius(unit)))]
        for key, unit in context.units.items()
    ]


def _to_put_down(update: Update) -> list[Unit]:
    return [update.view.board.by_id[key] for key in update.spotted_ambushes]
