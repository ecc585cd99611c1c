import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["WAKEPY_FAKE_SUCCESS"] = "1"  # no test asks the desktop to stay awake
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test touches the user's own games or settings."""
    monkeypatch.setenv("TABLETOP_AR_HOME", str(tmp_path / "home"))
