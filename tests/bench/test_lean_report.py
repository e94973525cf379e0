"""`emot report` on a Lean run."""

import json
from dataclasses import asdict

from browser import browser  # noqa: F401

from pyemot.__main__ import main
from pyemot.bench.lean import Conditions
from pyemot.lean.solve.result import ProofResult

MARKUP = "<img src=x>"


def write_run(folder):
    settings = Conditions("tip", "data", 60, False, True, False, "empty", True)
    (folder / "run.json").write_text(json.dumps({"format": 1, "pyemot": "0.1.0"} | asdict(settings)))
    goal = {"name": "hard", "line": 3, "status": "timeout", "seconds": 60, "open_goals": [f"⊢ {MARKUP}"]}
    proved = {"proof": "omega", "method": "search", "seconds": 2.5, "lean_version": "4.33.0"}
    records = [
        ProofResult("a", "verified", **proved).record() | {"solved": True, "baseline": {"solved": False, "seconds": 9}},
        ProofResult("b", "verified", **proved).record() | {"solved": False, "hidden_tests": "A test fails."},
        ProofResult("c", "timeout", goals=(goal,)).record() | {"solved": False},
    ]
    (folder / "results.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    (folder / "traces").mkdir()
    (folder / "traces" / "c.md").write_text("## search")


def test_a_lean_run_in_a_browser(tmp_path, browser):  # noqa: F811
    write_run(tmp_path)
    assert main(["report", str(tmp_path)]) == 0
    browser.goto((tmp_path / "report.html").as_uri())
    assert browser.inner_text("h1") == "tip: 1 of 3 solved"
    assert browser.locator(".columns span").all_inner_texts() == ["pyemot", "try?"]
    assert "".join(browser.locator(".mark").all_inner_texts()) == "✓✗✗·✗·"
    assert browser.locator("#solved [stroke-dasharray]").count() == 2
    for summary in browser.locator(".problem > summary").all():
        summary.click()
    shown = browser.inner_text("body")
    assert all(
        text in shown for text in ("omega", "failed its hidden tests", "A test fails.", f"⊢ {MARKUP}", "Every step")
    )


def test_what_is_no_run_is_refused(tmp_path, capsys):
    assert (main(["report", str(tmp_path)]), "no readable run.json" in capsys.readouterr().err) == (2, True)
    write_run(tmp_path)
    for results, cause in [("", "no results yet"), ('{"id": "a"}\n', "without 'solved'")]:
        (tmp_path / "results.jsonl").write_text(results)
        assert (main(["report", str(tmp_path)]), cause in capsys.readouterr().err) == (2, True)
