"""What the table shows of detachments, types and states with nothing selected."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import shapely

from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import Label, Shape
from tabletop_ar.overlay.marks.compose import marks_for
from tabletop_ar.overlay.marks.type_symbols import symbols_for
from tabletop_ar.overlay.palette import LIGHT
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.overlay.render.drawing import draw
from tabletop_ar.overlay.render.ink import Text
from tabletop_ar.rules.portable_wargame.declarations import UNIT_TYPES
from tests.game.companies import game_of, six_companies, squad
from tests.game.games import RIDGE, advance_to, unit


def marks(game, focus=None):
    session = game if isinstance(game, Session) else Session.start(game)
    return marks_for(View(session.position), focus, LIGHT)


def words(found):
    return {(m.text, *(badge.text for badge in m.badges)) for m in found if isinstance(m, Label)}


def test_every_type_has_a_symbol_of_its_own():
    symbols = symbols_for([*UNIT_TYPES, "dog", "searchlight", "dragon"])
    assert len({np.concatenate(strokes).tobytes() for strokes in symbols.values()}) == len(UNIT_TYPES) + 3


def test_badges_count_statuses_and_add_up_counters():
    models = squad("A", "Red", (10, 10))
    models[:2] = (replace(model, status=frozenset({"closed"}), counters={"pins": 2}) for model in models[:2])
    alone = unit("Scout", "Red", (30, 40), status=frozenset({"closed"}))
    assert {("A · 5", "pins 4", "2 closed"), ("Scout", "C")} <= words(
        marks(game_of(models, [alone], rules=("lightning-war",)))
    )


def test_a_selected_company_has_one_line_to_each_enemy_company():
    found = marks(six_companies(), Focus(selected=tuple(f"KV {n}" for n in range(1, 11))))
    assert sum(isinstance(mark, Shape) and mark.arrows != "none" for mark in found) == 3


def test_cover_is_on_the_line_each_way():
    trench = replace(RIDGE, kind="trench", height=0, outline=((18, 0), (22, 0), (22, 20), (18, 20)))
    game = game_of(squad("A", "Red", (10, 10), 3), squad("B", "Blue", (20, 10), 3), terrain=(trench,))
    assert ("9 in", "3 of 3 see all, 3 in cover", "3 of 3 see all") in words(
        marks(game, Focus(hovered="A 1"))
    )
    opened = Focus(selected=("A 1",), hovered="B 1", pixels_per_inch=60)
    assert ("9 in · B 1 in cover · side",) in words(marks(game, opened))


@pytest.mark.parametrize("screen", [(950, 590), (360, 300)])
def test_labels_never_overprint_however_many_are_needed(screen):
    game = six_companies(hidden=True)
    session = Session.start(replace(game, units=tuple(replace(u, detachment="") for u in game.units)))
    advance_to(session, "Observation")
    projection = Projection("map", game.size).fitted(screen)
    ink = draw(marks(session), projection, screen, lambda text, size, _: 0.55 * size * len(text))
    boxes = [shapely.box(x, y, x + w, y + h) for x, y, w, h in (t.box for t in ink if isinstance(t, Text))]
    assert len(boxes) > 10
    assert not any(one.intersection(other).area for one, other in combinations(boxes, 2))
