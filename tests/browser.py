"""A real browser for tests: `from browser import browser` in a test file, then take `browser` as an argument."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture
def browser():
    """A Playwright page in Chromium. The test fails if a script on the page throws."""
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        pytest.skip("Chromium is not installed.")
    errors = []
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        page = chromium.new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        chromium.close()
    assert not errors
