import hashlib
import json
import random
import re
import threading
import time
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from itertools import pairwise

import pytest
from browser import browser  # noqa: F401
from scripted import Raw, prompt_of
from wordscript import multiplier, question_of, wants_program

from pyemot import UnavailableError
from pyemot.__main__ import main
from pyemot.bench import suites
from pyemot.bench.arms import ARMS, PAPER, TAUGHT
from pyemot.bench.report.maths import with_maths
from pyemot.bench.report.plots import Plot
from pyemot.bench.runs import Run
from pyemot.bench.statistics import sign_test, wilson
from pyemot.bench.trials import trials_of
from pyemot.downloads import download

MARKUP = "<script>document.title='ran'</script><img src=x>"


def script(body):
    """Zero-shot reasoning gets the questions with an odd first number wrong."""
    zero_shot = "think step by step" in prompt_of(body)
    return "The answer is 1." if zero_shot and int(question_of(body).split()[3]) % 2 else multiplier(body)


@pytest.fixture
def bench(tmp_path, capsys):
    rows = [
        {
            "question": f"A tray holds {n} buns. How many are on 1000 trays in shop 77? {MARKUP}",
            "answer": f"SECRET\n#### {n},000",
        }
        for n in range(2, 8)
    ]
    (tmp_path / "test.jsonl").write_text("\n".join(map(json.dumps, rows)))

    def run(server, *flags, suite="gsm8k"):
        places = ["--data", str(tmp_path), "--out", str(tmp_path / "run"), "--model", "m", "--base-url", server.url]
        run.code = main(["bench", suite, "--json", *places, *map(str, flags)])
        return {row["method"]: row for row in map(json.loads, capsys.readouterr().out.splitlines())}

    return run


def test_every_method_and_ablation_is_compared(bench, endpoint, tmp_path, home):
    server = endpoint(script)
    rows = bench(server, "--ablations", "--seeds", 2, "--jobs", 3)
    assert rows.keys() == ARMS.keys() - {TAUGHT, PAPER}
    assert (rows["emot"]["accuracy"], rows["emot"]["statuses"]) == (1, {"agreed": [12, 12]})
    assert (rows["cot"]["accuracy"], rows["cot"]["consistency"]) == (0.5, 1)
    assert rows["cot"]["against_emot"] == {"wins": 3, "losses": 0, "p": 0.25}
    assert rows["vote"]["completion_tokens"] >= rows["emot"]["completion_tokens"]
    assert rows["emot"]["seconds"] > 0 and (rows["program"]["seconds"], rows["program"]["calls"]) == (None, 1)
    assert len({json.dumps(body, sort_keys=True) for body in server.requests}) == len(server.requests)

    memories = b"".join(path.read_bytes() for path in (tmp_path / "run" / "memory").iterdir())
    assert b"SECRET" not in memories and "SECRET" not in json.dumps(server.requests)
    assert not (home / "memory.sqlite").exists()


def test_chain_of_thought_is_timed_on_the_disputed_questions_too(bench, endpoint):
    pause = 0.05

    def disputing(body):
        time.sleep(pause)
        return multiplier(body) if wants_program(body) or "think step" in prompt_of(body) else "The answer is 1."

    server = endpoint(disputing)
    rows = bench(server, "--methods", "emot,cot", "--limit", 2, "--model", "tiny-1.5b")
    assert (len(server.requests), rows["cot"]["timed"]) == (2 * rows["emot"]["calls"], 2)
    assert rows["cot"]["seconds"] >= pause


def test_a_broken_run_resumes_to_one_record_for_each_answer(bench, endpoint, tmp_path):
    server = endpoint(lambda body: Raw({}, 401) if broken and len(server.requests) > 7 else script(body))
    broken = True
    bench(server, "--methods", "emot,cot")
    assert bench.code == 3
    with (tmp_path / "run" / "results.jsonl").open("a") as file:
        file.write('{"arm": "emot", "cut sho')
    broken = False
    rows = bench(server, "--methods", "emot,cot")
    calls = len(server.requests)
    assert [row["answers"] for row in rows.values()] == [6, 6]
    assert (bench(server, "--methods", "emot,cot"), len(server.requests)) == (rows, calls)
    assert (bench(server, "--seed", 5), bench.code) == ({}, 2)


def test_taught_examples_reach_only_their_own_method(bench, endpoint, tmp_path):
    example = {"question": "A tray holds 9 buns. How many are on 9 trays?", "answer": "TAUGHT 9 * 9 = 81"}
    (tmp_path / "train.jsonl").write_text(json.dumps(example))
    bench(endpoint(script), "--methods", "emot", "--learn", tmp_path / "train.jsonl", "--limit", 1)
    records = trials_of(Run(tmp_path / "run"))
    assert {record.arm: "TAUGHT" in str(record.steps) for record in records} == {"emot": False, TAUGHT: True}


def test_languages_share_no_memory(bench, endpoint, tmp_path):
    (tmp_path / "mgsm_en.tsv").write_text("A tray holds 4 buns. How many are on 500 trays?\t2,000\n")
    (tmp_path / "mgsm_de.tsv").write_text("Ein Blech fasst 4 Brötchen. Wie viele fassen 500?\t2,000\r\n", "utf-8")
    server = endpoint(script)
    rows = bench(server, "--languages", "en,de", "--methods", "emot", suite="mgsm")
    assert rows["emot"]["groups"] == {"de": [1, 1], "en": [1, 1]}
    assert not any("Blech" in prompt_of(body) and "tray holds" in prompt_of(body) for body in server.requests)


def test_latex_becomes_mathematics_and_never_markup():
    shown = with_maths(r"It is \(\frac{1}{2}\) of $x^2$, so $5 and $6 make \boxed{11}. \( \frac{ \)")
    assert (shown.count("<math>"), "<mfrac>" in shown, "$5 and $6" in shown) == (3, True, True)
    hostile = with_maths(r"<b> \(\text{<img src=x>} \href{javascript:go()}{x} \style{color:red}{y}\)")
    assert "<math>" in hostile and not re.search("<img|<b>|href|style", hostile)


def test_the_report_in_a_browser(bench, endpoint, tmp_path, browser):  # noqa: F811
    page = browser
    bench(endpoint(script), "--methods", "emot,cot")
    assert main(["report", str(tmp_path / "run")]) == 0
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "run" / "report.html").as_uri())
    assert "6/6" in page.inner_text("#results tr.emot") and "3/6" in page.inner_text("#results tr.cot")
    assert page.locator("#results td:first-child").all_inner_texts() == ["eMoT", "Step by step"]
    assert "evidence, not proof" in page.inner_text("body")
    assert page.locator("#cost circle").count() == 2
    dashes = [line.get_attribute("stroke-dasharray") for line in page.locator("#activation [stroke-dasharray]").all()]
    assert len(set(dashes)) == 6
    headings, marks = page.locator(".columns span").all(), page.locator(".problem").first.locator(".mark").all()
    assert {each.inner_text(): each.bounding_box()["x"] for each in headings} == {
        each.get_attribute("title"): each.bounding_box()["x"] for each in marks
    }
    page.locator(".problem > summary").first.click()
    page.locator(".problem > details > summary").first.click()
    assert "print(each * count)" in page.locator(".problem").first.inner_text()
    assert MARKUP in page.inner_text("body") and (page.title(), len(requests)) == ("pyemot on gsm8k", 1)


@pytest.mark.parametrize(
    ("suite", "filename", "content", "question", "right", "wrong"),
    [
        (
            "gsm-hard",
            "gsmhardv2.jsonl",
            '{"input": "Q?", "code": "x", "target": 3.3333333333333e-05}',
            "Q?",
            "1/30000",
            "0",
        ),
        ("gsm-hard", "gsmhardv2.jsonl", '{"input": "Q?", "target": -9867630.0}', "Q?", "-9867630", "-9867631"),
        ("svamp", "SVAMP.json", '[{"ID": "a", "Body": "B", "Question": "Q?", "Answer": 51.0}]', "B. Q?", "51", "15"),
        ("game24", "24.csv", "Rank,Puzzles\n1,1 1 1 8\n901,1 2 3 4", "Use 1, 2, 3, 4", "1 * 2 * 3 * 4", "24"),
        *(
            (
                "asdiv",
                "ASDiv.xml",
                f'<P><Problem ID="a"><Body>B.</Body><Question>Q?</Question><Answer>{label}</Answer></Problem></P>',
                "B. Q?",
                right,
                wrong,
            )
            for label, right, wrong in [
                ("9 (pears)", "9", "8"),
                ("-(2/9)", "-2/9", "2/9"),
                ("5 (cats); 8 (dogs)", "5, 8", "5"),
                ("7:20 p.m.", "7:20 pm", "7"),
                ("The red team", "red team", "blue team"),
            ]
        ),
    ],
)
def test_suites_are_read_and_scored(tmp_path, suite, filename, content, question, right, wrong):
    (tmp_path / filename).write_text(content)
    (item,) = suites.sample(suite, tmp_path, 5, 0)
    assert item.question.startswith(question)
    assert suites.is_right(suite, item, right) and not suites.is_right(suite, item, wrong)


def test_a_download_is_checked_by_hash(tmp_path):
    (tmp_path / "data.txt").write_bytes(b"rows")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url, target = f"http://127.0.0.1:{server.server_port}/data.txt", tmp_path / "cache" / "data.txt"
        with pytest.raises(UnavailableError, match="SHA-256"):
            download(url, "0" * 64, target, "")
        assert not target.exists()
        assert download(url, hashlib.sha256(b"rows").hexdigest(), target, "").read_bytes() == b"rows"
        server.shutdown()


def test_statistics_against_known_values():
    assert wilson(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert (sign_test(0, 0), sign_test(9, 1), sign_test(5, 5)) == (1, pytest.approx(22 / 1024), 1)
    assert 0 < sign_test(900, 700) < 1e-5


def test_chart_labels_stay_apart_and_inside_the_plot():
    plot, rng = Plot(800, 100), random.Random(0)
    for _ in range(100):
        points = {name: (400, 100 * rng.choice([0, 0.44, 1, rng.random()])) for name in ARMS}
        assert len({(points[name], radius) for name, radius in plot.radii(points).items()}) == len(points)
        heights = sorted(plot.label_heights(points).values())
        assert plot.top <= heights[0] and heights[-1] <= plot.bottom
        assert min(lower - upper for upper, lower in pairwise(heights)) > 12.9
