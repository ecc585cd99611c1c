"""Untagged models carried from one camera's view into another's."""

from tests.vision.look.table import WideGame, figure


def started(places):
    game = WideGame([figure(name, at) for name, at in places.items()])
    game.play()
    assert all(map(game.is_followed, places))
    return game


def test_a_model_is_handed_over_and_back_and_its_doubles_stay_put():
    places = {"Red 1": (2, 3), "Red 2": (4.5, 9), "Red 3": (15, 9), "Red 4": (16.5, 3)}
    game = started(places)
    for to in ((14, 5), (4, 6)):
        game.move("Red 1", *to)
        assert {fix.piece for fix in game.play(0.8)} == {"Red 1"}
        assert all(map(game.is_followed, places))


def test_a_model_is_handed_to_a_camera_that_has_never_seen_its_like():
    game = started({"Red 1": (2, 3), "Blue 1": (15, 9)})
    game.move("Red 1", 14, 4)
    game.play(0.8)
    assert game.is_followed("Red 1") and game.is_followed("Blue 1")


def test_a_model_is_carried_through_the_ground_that_both_see():
    places = {"Red 1": (2, 3), "Red 2": (4, 9), "Red 3": (16, 9)}
    game = started(places)
    for to in ((9, 5), (15, 4)):
        game.move("Red 1", *to)
        game.play(0.8)
        assert all(map(game.is_followed, places))
