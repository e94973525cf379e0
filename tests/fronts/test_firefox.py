"""The page's main jobs in Firefox, which Mozilla's Marionette drives. The details are tested in Chromium."""

import os
import shutil
from contextlib import closing

import pytest
from fronts.helpers import question, serving, until
from marionette_driver import By
from marionette_driver.marionette import Marionette
from scripted import Endpoint
from wordscript import multiplier

KEY = "a-long-key"


class Page:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector):
        shown = until(
            lambda: [each for each in self.driver.find_elements(By.CSS_SELECTOR, selector) if each.is_displayed()]
        )
        return shown[0]

    def shows(self, selector, text):
        script = "return document.querySelector(arguments[0])?.innerText ?? ''"
        return until(lambda: text in self.driver.execute_script(script, [selector]), 300)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("Firefox is not installed.")
    folder = tmp_path_factory.mktemp("firefox")
    driver = Marionette(bin=program, port=0, headless=True, gecko_log=str(folder / "log"), workspace=str(folder))
    try:
        driver.start_session()
        yield driver
    finally:
        driver.cleanup()


@pytest.mark.parametrize("key", ["", KEY])
def test_asking_proving_and_the_memory(firefox, key):
    page = Page(firefox)
    with (
        closing(Endpoint(multiplier)) as model,
        serving("--base-url", model.url, "--model", "m", env=os.environ | {"EMOT_SERVER_KEY": key}) as server,
    ):
        firefox.navigate(server.url)
        if key:
            page.find("#key-text").send_keys(key)
            page.find("#key button").click()
        page.find("#question").send_keys(question(7))
        page.find("#ask-view .start").click()
        assert page.shows("#ask-view .answer", "21")

        page.find("nav [href='#memory']").click()
        assert page.shows(".schemas", "pens")
        if not key:
            page.find("nav [href='#prove']").click()
            page.find("#task-editor .cm-content").send_keys("theorem grows (n : Nat) : n \\leq n + 1 := by sorry")
            assert page.shows("#task-editor", "(n : Nat) : n ≤ n + 1")
            page.find("#prove-view .start").click()
            assert page.shows("#prove-view .overall", "Lean accepts the whole file")
