import threading

import numpy as np
import pytest
from PyQt6.QtCore import QObject

from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.common.jobs import LatestJobRunner
from tests.game.games import ambush
from tests.vision import scenes


@pytest.fixture
def canvas(qtbot):
    qtbot.addWidget(canvas := TableCanvas())
    canvas.resize(900, 600)
    canvas.show()
    return canvas


def shown(canvas, qtbot=None):
    if qtbot:
        qtbot.waitUntil(lambda: canvas.settled, timeout=30_000)
    return canvas.grab().toImage()


@pytest.mark.parametrize("mode", ["camera", "top-down"])
@pytest.mark.parametrize("zoom", [1, 3])
def test_a_spot_on_a_hill_is_shown_where_the_canvas_says_it_is(canvas, qtbot, mode, zoom):
    camera, spot = scenes.camera(height=60, tilt=30, table=(72, 48)), (26.0, 20.0, 2.0)
    rows, columns = np.indices(camera.size[::-1])
    u, v = camera.image_from_table(spot)
    picture = np.zeros((*rows.shape, 3), np.uint8)
    picture[np.hypot(columns - u, rows - v) < 4] = (255, 0, 255)
    canvas.show_view(View(Session.start(ambush()).position))
    canvas.show_picture(picture, camera)
    canvas.set_mode(mode)
    canvas.zoom(zoom)
    image, at = shown(canvas, qtbot), canvas.widget_from_table(spot)
    near = [(round(at.x()) + x, round(at.y()) + y) for x in range(-30, 31) for y in range(-30, 31)]
    lit = [xy for xy in near if (colour := image.pixelColor(*xy)).red() - colour.green() > 128]
    assert np.mean(lit, axis=0) + 0.5 == pytest.approx((at.x(), at.y()), abs=1.2)


def test_the_referees_marks_never_linger_in_a_sides_view(canvas, qtbot):
    position = Session.start(ambush()).position
    canvas.show_view(View(position))
    gun = canvas.widget_from_table((50, 10)).toPoint()
    patch = (gun.x() - 15, gun.y() - 15, 30, 30)
    assert len({shown(canvas, qtbot).copy(*patch).pixel(x, 15) for x in range(30)}) > 1
    canvas.show_view(View(position, "Red"))
    assert len({shown(canvas).copy(*patch).pixel(x, 15) for x in range(30)}) == 1


def test_of_the_jobs_asked_for_meanwhile_only_the_last_is_done(qtbot):
    owner, gate, done = QObject(), threading.Event(), []
    jobs, begun = LatestJobRunner(owner), threading.Event()
    jobs.ask(lambda: begun.set() or (gate.wait() and "first"), done.append)
    qtbot.waitUntil(begun.is_set, timeout=30_000)
    for name in ("second", "third"):
        jobs.ask(lambda name=name: name, done.append)
    gate.set()
    qtbot.waitUntil(lambda: not jobs.busy, timeout=30_000)
    assert done == ["first", "third"]
