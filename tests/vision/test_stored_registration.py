import json

import pytest

from tabletop_ar.vision.registration.stored import registration_data, registration_from
from tests.vision.scenes import camera


def test_a_stored_registration_draws_in_the_same_place():
    stored = registration_from(json.loads(json.dumps(registration_data(camera()))))
    assert stored.image_from_table([3, 20, 1]) == pytest.approx(camera().image_from_table([3, 20, 1]))


@pytest.mark.parametrize(
    "damage", [{"size": "big"}, {"size": [0, 9]}, {"matrix": [1]}, {"turn": [0, 0, None]}, {"distortion": []}]
)
def test_a_damaged_one_is_none(damage):
    assert registration_from(registration_data(camera()) | damage) is registration_from(None) is None
