"""The page, in a real browser."""

import os

from browser import browser  # noqa: F401
from fronts.helpers import Gate, question, serving
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=\"document.title='run'\">"
expect.set_options(timeout=300_000)


def test_a_person_asks_proves_and_browses(browser, endpoint):  # noqa: F811
    page, gate = browser, Gate(lambda text: True)
    flags = ("--base-url", endpoint(gate).url, "--model", "m")
    with serving(*flags, env=os.environ | {"EMOT_SERVER_KEY": "a-long-key"}) as server:
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(server.url)
        page.get_by_label("This server needs its key").fill("a-long-key")
        page.get_by_role("button", name="Use this key").click()

        ask = page.locator("#ask-view")
        page.get_by_label("Word problem").fill("Hello there.")
        page.get_by_role("button", name="Solve").click()
        expect(ask.locator(".result")).to_contain_text("does not look like a mathematical word problem")

        page.get_by_label("Word problem").fill(f"{question(7)} {MARKUP}")
        page.keyboard.press("Control+Enter")
        expect(ask.locator(".steps b")).to_contain_text(["question", "distil", "recall"])
        page.get_by_role("button", name="Stop").click()
        expect(ask.locator(".badge")).to_have_text("stopped")

        gate.opened.set()
        page.get_by_role("button", name="Solve").click()
        expect(ask.locator(".answer")).to_have_text("21")
        expect(ask.locator(".badge")).to_have_text("agreed")
        expect(ask.locator(".result")).to_contain_text("print(each * count)")
        expect(ask.locator(".steps")).to_contain_text(MARKUP)

        page.get_by_role("link", name="Memory").click()
        page.get_by_label("Search the memory").fill("onerror")
        expect(page.locator(".schemas li:not(.learned)")).to_have_count(0)
        expect(page.locator(".schemas")).to_contain_text(MARKUP)
        assert (page.title(), page.locator("img").count()) == ("pyemot", 0)

        page.get_by_role("link", name="Prove").click()
        page.get_by_role("button", name="Use an example").click()
        page.get_by_label("Ask the model").uncheck()
        page.get_by_label("seconds").fill("300")
        page.get_by_role("button", name="Prove").click()
        expect(page.locator("#prove-view .badge")).to_be_visible()
        assert page.locator("#prove-view .badge").inner_text() == "verified"
        assert "theorem smaller_spec" in page.locator("#prove-view .result pre").inner_text()
        assert all(url.startswith(server.url) for url in requested)
