import os
import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium. Without one the test is skipped, except in CI."""
    from playwright.sync_api import sync_playwright

    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on PATH for the browser tests")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
