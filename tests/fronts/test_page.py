"""The page, in a real browser."""

import json
import os
import re
from contextlib import closing
from pathlib import Path

import pytest
from browser import browser  # noqa: F401
from fronts.helpers import SMALLER, Dripping, question, serving
from playwright.sync_api import expect
from scripted import Endpoint
from wordscript import multiplier

import pyemot
from pyemot.memory import Entry, Memory, Schema
from pyemot.trace import TITLES

MARKUP = "<img src=x onerror=\"document.title='run'\">"
FILL = "element => getComputedStyle(element).backgroundColor"
PHONE = {"width": 375, "height": 600}
THEOREMS = """theorem swap (a b : Nat) : a + b = b + a := by
  sorry

theorem square (n : Nat) : n * n = n := by
  sorry

theorem grows (n : Nat) : n < n + 1 := by
  sorry
"""
expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def model():
    return Dripping(multiplier)


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    return tmp_path_factory.mktemp("page") / "memory.sqlite"


@pytest.fixture(scope="module")
def endpoint_of_page(model):
    with closing(Endpoint(model)) as started:
        yield started


@pytest.fixture(scope="module")
def server(endpoint_of_page, memory):
    with serving("--base-url", endpoint_of_page.url, "--model", "m", "--memory", memory) as started:
        yield started


@pytest.fixture
def page(browser, server):  # noqa: F811
    requested = []
    browser.on("request", lambda request: requested.append(request.url))
    browser.goto(server.url)
    yield browser
    assert all(url.startswith(server.url) for url in requested)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def prove(page, task=None, seconds=300):
    """Waits for the result, and returns its card."""
    page.get_by_role("link", name="Prove").click()
    if task:
        page.get_by_label("Lean task").fill(task)
    page.get_by_label("Ask the model").uncheck()
    page.get_by_label("seconds").fill(str(seconds))
    page.get_by_role("button", name="Prove", exact=True).press("Enter")
    card = page.locator("#prove-view .result > .card:not(.progress, .outdated)")
    expect(card).to_be_visible()
    return card


def marks(page, field):
    lines = page.locator(f"#{field}-editor .cm-line")
    statuses = lines.evaluate_all("lines => lines.map((line) => line.dataset.status)")
    return {number: status for number, status in enumerate(statuses, 1) if status}


def test_a_question_is_answered_as_it_is_written_and_marked(page, model):
    result = page.locator("#ask-view .result")
    page.get_by_label("Word problem").fill("7 " * 3000)
    press(page, "Solve")
    expect(result).to_contain_text("too long")

    page.get_by_label("Word problem").fill(f"{question(7)} {MARKUP}")
    page.keyboard.press("Control+Enter")
    expect(result.locator(".draft", has_text="That")).to_have_text("That")
    assert "download" not in result.inner_text()
    expect(page.locator("#ask-view .steps b")).to_contain_text(["Read the question", "Looked in the memory"])
    expect(page.locator("#ask-view .steps summary", has_text="Looked in the memory")).to_contain_text("How many")
    page.get_by_role("button", name="Stop").press("Enter")
    expect(result.locator(".badge")).to_have_text("stopped")
    expect(page.get_by_role("button", name="Solve")).to_be_focused()

    model.rest.set()
    page.get_by_label("Mark this answer").fill("22")
    press(page, "Solve")
    expect(result.locator(".answer")).to_have_text("21")
    assert result.locator(".badge").all_inner_texts() == ["agreed", "probably wrong"]
    assert "evidence, not proof" in result.inner_text() and not result.locator(".proved").count()
    assert not re.search("corrosion|distil", page.inner_text("#ask-view"), re.IGNORECASE)
    assert MARKUP in page.inner_text("#ask-view .steps")
    agreed = result.locator(".badge").first.evaluate(FILL)
    page.get_by_label("Mark this answer").fill("21")  # only an answer that is not disputed is remembered
    press(page, "Solve")
    expect(result.locator(".badge")).to_have_text(["agreed", "probably right"])

    page.get_by_label("Word problem").fill("Use 2, 5, 7 and 10 to make 24.")
    press(page, "Solve")
    expect(result.locator(".proved")).to_have_text("verified")
    assert result.locator(".proved").evaluate(FILL) != agreed
    page.reload()
    expect(page.get_by_label("Word problem")).to_have_value("Use 2, 5, 7 and 10 to make 24.")

    page.get_by_role("link", name="Memory").click()
    page.get_by_label("Search the memory").fill("onerror")
    expect(page.locator(".schemas li:not(.learned)")).to_have_count(0)
    expect(page.locator(".schemas")).to_contain_text(MARKUP)
    assert (page.title(), page.locator("img").count()) == ("pyemot", 0)


def test_a_wrong_answer_is_corrected_and_a_marked_one_does_not_carry_over(page, model):
    model.rest.set()
    result, asked = (
        page.locator("#ask-view .result"),
        "A log is sawn into 7 pieces, at 4 minutes a cut. How long is that?",
    )
    page.get_by_label("Word problem").fill(asked)
    page.get_by_label("Mark this answer").fill("28")
    press(page, "Solve")
    expect(result.locator(".answer")).to_contain_text("28")
    page.get_by_text("Correct it").click()
    page.get_by_label("The right answer").fill("24")
    press(page, "Teach it")
    expect(result.get_by_role("status")).to_contain_text("is now 24")
    assert (result.locator(".answer").inner_text(), result.locator(".badge").count()) == ("24", 1)
    expect(result.locator(".badge")).to_have_text("corrected")
    press(page, "Solve")
    expect(result).to_contain_text("To take it back, press Archive")
    expect(result.locator(".answer")).to_contain_text("24")
    assert "emot memory" not in page.inner_text("#ask-view")
    press(page, "Archive")
    expect(result).to_contain_text("Archived")

    page.set_viewport_size(PHONE)
    assert page.locator("#ask-view .steps .line span").first.bounding_box()["width"] > 0.8 * PHONE["width"]
    page.get_by_label("Word problem").fill(question(5))
    expect(page.get_by_label("Mark this answer")).to_have_value("")
    expect(result.locator(".answer")).to_be_hidden()


def test_a_rule_is_added_changed_and_erased(page, server):
    def rules():
        return [each["description"] for each in server.call("/v1/memory?query=firkin")[1]["schemas"]]

    page.get_by_role("link", name="Memory").click()
    page.get_by_label("A house rule").fill("A firkin is 9 gallons.")
    press(page, "Add the rule")
    entry = page.locator(".schemas li", has_text="firkin")
    entry.locator("summary").click()
    assert all(words in entry.inner_text() for words in ("House rule", "any model", "until you erase it"))
    press(page, "Change")
    page.get_by_label("The rule", exact=True).fill("A firkin is 8 gallons.")
    press(page, "Save")
    entry.get_by_text("8 gallons").click()
    assert rules() == ["A firkin is 8 gallons."]
    press(page, "Erase")
    press(page, "Erase for good")
    expect(entry).to_have_count(0)
    assert (rules(), "Out of reach" in page.inner_text("#memory-view .said")) == ([], True)


def test_a_replaced_rule_is_restored_by_a_button(page, server):
    def active():
        found = server.call("/v1/memory?query=hogshead")[1]["schemas"]
        return [each["description"] for each in found if not each["archived"]]

    old, new = "A hogshead is 54 gallons.", "A hogshead is 63 gallons."
    server.call("/v1/memory", {"description": old})
    page.get_by_role("link", name="Memory").click()
    page.get_by_label("A house rule").fill(new)
    press(page, "Add the rule")
    said = page.locator("#memory-view .said")
    said.get_by_role("button", name="Restore").click()
    expect(said).to_contain_text("That is done")
    assert active() == [old]
    page.get_by_role("search").get_by_role("searchbox").fill("hogshead 63")
    page.locator(".schemas li.archived", has_text=new).get_by_role("button", name="Restore").click()
    expect(said).to_contain_text("in use again")
    assert active() == [new]


def test_twin_solutions_are_two_and_searchs_notes_are_not_shown_raw(page, memory):
    twins = [f"def {name} (a : Nat) := a\n\ntheorem {name}_spec : True := trivial" for name in ("castor", "pollux")]
    solution = Schema("lean", "castor: a verified solution", "solution", key="twins", evidence=twins)
    note = Schema("lean", "A lemma about castor", "lemma", program='{"raw": 1}', key="symbolic:other")
    with closing(Memory(memory)) as stored:
        stored.put([Entry(solution), Entry(note)])
    page.get_by_role("link", name="Memory").click()
    page.get_by_label("Domain").select_option("lean")
    titles = page.locator(".schemas summary span").filter(has_text=re.compile("castor|pollux"))
    expect(titles).to_have_text(["castor, castor_spec", "pollux, pollux_spec", "A lemma about castor"])
    assert "raw" not in page.locator(".schemas").text_content()


def test_latex_is_shown_as_mathematics(page):
    reasoning = r"Half is \(\frac{1}{2}\), so $x^2$ costs $5 and $6. \[\boxed{3}\] \(\nonsense\) \(\text{<img>}\)"
    record = {"answer": "3", "unit": "", "status": "agreed", "check": "They agree.", "reasoning": reasoning}
    record |= {"seconds": 1, "model_calls": 2}
    page.route("**/v1/solve", lambda route: route.fulfill(body=f"event: result\ndata: {json.dumps(record)}\n\n"))
    page.get_by_label("Word problem").fill(question(7))
    press(page, "Solve")
    shown = page.locator("#ask-view .result pre")
    expect(shown.locator("math")).to_have_count(4)
    assert (shown.locator("mfrac").count(), page.locator("img").count()) == (1, 0)
    assert "$5 and $6" in shown.inner_text() and r"\(\nonsense\)" in shown.inner_text()


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        (r"(n : \N) \to \Nat\to n \leq m \le\top ", "(n : ℕ) → ℕ→ n ≤ m ≤⊤ "),
        (r"\<h\1, \alpha\> s \ t \<>x", "⟨h₁, α⟩ s \\ t ⟨x⟩"),
        (r""""a\to" ++ '\t' """, r""""a\to" ++ '\t' """),
        ("theorem t : p := by\nsimp\n· omega\nrfl", "theorem t : p := by\n  simp\n  · omega\n    rfl"),
    ],
)
def test_typing_lean(page, keys, text):
    page.get_by_role("link", name="Prove").click()
    page.get_by_label("Lean task").press_sequentially(keys)
    assert page.input_value("#task") == text


def test_the_editor_and_what_is_typed_in_it(page, server):
    page.get_by_role("link", name="Prove").click()
    task, typed = page.get_by_label("Lean task"), "def f := sorry\n-- by ≤"
    task.press_sequentially("def f := sorry\n-- by \\le")
    for key, text in [
        ("Tab", typed),
        ("Control+a", typed),
        ("Tab", "  def f := sorry\n  -- by ≤"),
        ("Control+z", typed),
        ("Control+y", "  def f := sorry\n  -- by ≤"),
        ("Shift+Tab", typed),
    ]:
        task.press(key)
        assert page.input_value("#task") == text
    assert page.locator(".lean-keyword, .lean-hole").all_inner_texts() == ["def", "sorry"]
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_text("Description and tests")).to_be_focused()

    page.keyboard.press("Enter")
    page.get_by_label("Tests, as").fill("#guard f = 1\n\n#guard f = 2")
    page.get_by_label("Ask the model").uncheck()
    for leave in (page.reload, lambda: (page.goto(f"{server.url}/v1/models"), page.go_back())):
        leave()
        expect(task.locator(".cm-line")).to_have_text(typed.split("\n"))
        assert page.inner_text(".extras summary") == "Description and tests Using 2 lines of tests"
        assert not page.get_by_label("Ask the model").is_checked()
        assert not page.get_by_role("button", name="Use an example").count()

    page.set_viewport_size(PHONE)
    task.fill(f"{SMALLER}{'a' * 90} → {'∀ x, ' * 40}\n" * 5)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_each_theorem_has_its_result_on_a_phone_and_by_keyboard(page):
    page.set_viewport_size(PHONE)
    card = prove(page, THEOREMS)
    assert card.locator(".goals .badge").all_inner_texts() == ["verified", "refuted", "verified"]
    assert "2 of 3 goals are verified, and 1 is false." in card.inner_text()
    assert card.locator(".goals pre:visible").all_inner_texts() == ["n = 2"]
    assert marks(page, "task") == {1: "verified", 4: "refuted", 7: "verified"}
    assert card.locator(".overall").bounding_box()["y"] < PHONE["height"] / 2
    assert page.evaluate("document.querySelector(':focus-visible').textContent") == "Prove"
    with page.expect_download() as download:
        press(page, "Save as swap-partial.lean")
    assert download.value.path().read_text("utf-8").count("sorry") == 1
    press(page, "Line 4")
    page.keyboard.type("-- ")
    assert page.input_value("#task") == THEOREMS.replace("theorem square", "-- theorem square")
    assert (page.locator(".proved:visible").count(), marks(page, "task")) == (0, {})
    page.keyboard.press("Control+z")
    expect(card.locator(".proved")).to_have_count(2)


def test_the_model_is_asked_only_when_switched_on_and_stop_ends_its_call(page, model, endpoint_of_page):
    model.rest.clear()
    endpoint_of_page.requests.clear()
    hard = "theorem fermat (a b c : Nat) (h : 0 < a * b) : a ^ 3 + b ^ 3 ≠ c ^ 3 := by\n  sorry"
    prove(page, hard, seconds=5)
    assert not endpoint_of_page.requests

    page.get_by_label("Ask the model").check()
    page.get_by_label("seconds").fill("60")
    press(page, "Prove")
    expect(page.locator("#prove-view .draft")).to_have_text("That")
    press(page, "Stop")
    expect(page.locator("#prove-view .result .badge")).to_have_text("stopped")
    model.rest.set()
    assert prove(page, "theorem t : 1 < 2 := sorry").locator(".overall .proved").is_visible()


@pytest.mark.parametrize("size", [PHONE, {"width": 1000, "height": 620}])
def test_a_double_click_leaves_the_model_switch_alone(page, size):
    page.set_viewport_size(size)
    page.route("**/v1/prove", lambda route: None)
    page.get_by_role("link", name="Prove").click()
    for name in ("Use an example", "Prove", "Stop"):
        page.get_by_role("button", name=name, exact=True).dblclick(delay=30)
        assert page.get_by_label("Ask the model").is_checked()


def test_errors_stand_at_their_lines_and_a_solution_is_found_by_name_after_a_restart(page, memory):
    card = prove(page, SMALLER.replace("≤ b ∧", "≤ 'b' ∧"))
    assert (card.locator(".badge").inner_text(), marks(page, "task")) == ("invalid", {4: "error"})

    page.get_by_label("Lean task").fill("")
    press(page, "Use an example")
    page.get_by_text("Description and tests").click()
    page.get_by_label("Tests, as").fill("#guard smaller 1 2 = ")
    assert "There is an error in the tests" in prove(page).inner_text() and marks(page, "tests") == {1: "error"}
    page.get_by_label("Tests, as").fill("#guard smaller 1 2 = 2")
    assert "The spec and a test contradict each other" in prove(page, seconds=3).inner_text()
    page.get_by_label("Tests, as").press("Control+a")
    page.keyboard.type("\n#guard 1 = 1\n#guard larger 1 2 = 2")
    page.get_by_text("Description and tests").click()
    assert "The tests use a name that this task does not have" in prove(page).inner_text()
    assert (marks(page, "task"), marks(page, "tests")) == ({}, {3: "error"})
    assert page.get_by_label("Tests, as").is_visible()

    press(page, "Remove the tests and prove again")
    expect(card.locator(".overall")).to_be_visible()
    assert card.locator(".overall .badge").inner_text() == "verified"
    with page.expect_download() as download:
        press(page, "Save as smaller.lean")
    assert download.value.path().read_text("utf-8") == card.locator("pre").text_content()

    with serving("--memory", memory) as restarted, closing(page.context.browser.new_page()) as tab:
        tab.goto(f"{restarted.url}/#memory")
        tab.get_by_label("Search the memory").fill("smaller")
        found = tab.locator(".schemas li", has_text="theorem smaller_spec")
        expect(found).to_contain_text("def smaller (a b : Nat)", use_inner_text=True)
        assert "ARGUMENT" not in found.inner_text()
        tab.get_by_label("Search the memory").fill("smaller_spec")
        expect(tab.locator(".schemas li")).to_have_count(1)


def test_open_goals_are_shown_and_failures_are_sentences(page):
    goal = {"name": "hard", "line": 1, "status": "timeout", "reason": "The time ran out.", "open_goals": ["⊢ p < q"]}
    record = {"status": "timeout", "goals": [goal], "text": None, "seconds": 1, "model_calls": 0}
    replies = {
        "⊢ p < q": lambda route: route.fulfill(body=f"event: result\ndata: {json.dumps(record)}\n\n"),
        "broke before the result": lambda route: route.fulfill(body=": working\n\n"),
        "HTTP status 502": lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"),
        "cannot be reached": lambda route: route.abort(),
    }
    for wanted, reply in replies.items():
        page.route("**/v1/prove", reply)
        assert wanted in prove(page, THEOREMS).inner_text()


def test_a_fault_in_the_script_is_not_blamed_on_the_server(page):
    page.evaluate("sessionStorage.setItem('server-key', '∀'); window.reportError = () => {}; 0")
    page.get_by_label("Word problem").fill(question(7))
    press(page, "Solve")
    expect(page.locator("#ask-view .result")).to_contain_text("This page has a fault of its own")


def test_every_step_has_a_title_in_plain_words():
    root = Path(pyemot.__file__).parent
    sources = "".join(file.read_text("utf-8") for file in root.rglob("*.py"))
    steps = set(re.findall(r'trace\.add\(\s*"([\w-]+)"', sources))
    assert "verdict" in steps and steps - TITLES.keys() == set()


def test_the_page_asks_for_the_key(browser):  # noqa: F811
    with serving(env=os.environ | {"EMOT_SERVER_KEY": "a-long-key"}) as server:
        browser.goto(f"{server.url}/#memory")
        for label, key in [("This server needs its key", "a-wrong-key"), ("That key was not accepted", "a-long-key")]:
            browser.get_by_label(label).fill(key)
            press(browser, "Use this key")
        expect(browser.locator(".count")).to_contain_text("yours first")
