"""The system's Chromium, driven by Playwright, as a phone."""

import contextlib
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

PHONE = {"viewport": {"width": 390, "height": 750}, "has_touch": True, "is_mobile": True}
# Chromium would otherwise call its maker at every start.
_OFFLINE = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@contextlib.contextmanager
def chromium(*flags):
    """A headless browser. Without Chromium the test is skipped, except in CI."""
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        complain = pytest.fail if os.environ.get("CI") else pytest.skip
        complain("The phones' pages are not tested, as Chromium is not on the PATH. Install it to test them.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[*_OFFLINE, *flags])
        with contextlib.closing(browser):
            yield browser
