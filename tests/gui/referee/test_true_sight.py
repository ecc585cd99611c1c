from tabletop_ar.gui.common.eye_picture import EyePicture
from tabletop_ar.live.opening import open_new_game
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.pieces import Base
from tests.table.ray_cast import model, piece

TERRAIN = (
    piece("wall", [(20, 10), (20.2, 10), (20.2, 30), (20, 30)], 1.1),
    piece("building", [(16, 20.5), (19, 20.5), (19, 24), (16, 24)], 3),
)
UNITS = (model("A scout", 5, 20), model("B tank", 25, 20, height=2, base=Base(2.5, 4, round=False)))


def choose_the_verdict(user):
    options = {"line-of-sight": {"sight": "true"}}
    sides = (Side("A"), Side("B"))
    user.play(
        open_new_game(
            Scenario(rules=("line-of-sight",), sides=sides, units=UNITS, terrain=TERRAIN, options=options)
        )
    )
    user.client.select(["A scout"], ("A scout", "B tank"))
    user.settle()
    return user.window.findChild(EyePicture)


def test_choosing_a_verdict_shows_the_observers_view_of_it(user):
    picture = choose_the_verdict(user)
    user.until(picture.isVisible)
    assert {"wall", "building"} <= set(picture.picture.kinds)
    image = picture.grab().toImage()
    assert "#f5b81c" in {image.pixelColor(image.width() // 2, y).name() for y in range(image.height())}
    user.client.select([])
    user.until(picture.isHidden)
