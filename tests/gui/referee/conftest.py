import pytest

from tests.gui.referee.user import User


@pytest.fixture
def user(qtbot, private_home):
    user = User(qtbot)
    yield user
    user.leave()
