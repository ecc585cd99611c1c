import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # where Qt off screen otherwise has no fonts, and lays text out as wide boxes
    os.environ.setdefault("QT_QPA_FONTDIR", os.environ["WINDIR"] + "/Fonts")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["WAKEPY_FAKE_SUCCESS"] = "1"  # no test asks the desktop to stay awake
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test touches the user's own games or settings."""
    monkeypatch.setenv("TABLETOP_AR_HOME", str(tmp_path / "home"))
