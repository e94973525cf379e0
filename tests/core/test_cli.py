import json
import subprocess
import sys
from contextlib import closing

import pytest
from scripted import prompt_of
from wordscript import CRATES, multiplier

from pyemot.__main__ import main
from pyemot.memory import Corrosion, Lesson, Memory


@pytest.fixture
def run(capsys):
    def call(*args):
        code = main(list(map(str, args)))
        output = capsys.readouterr()
        call.error = output.err
        return code, [json.loads(line) for line in output.out.splitlines()] if "--json" in args else output.out

    return call


@pytest.fixture
def server(endpoint, monkeypatch):
    server = endpoint(multiplier)
    monkeypatch.setenv("EMOT_MODEL", "m")
    monkeypatch.setenv("EMOT_BASE_URL", server.url)
    return server


def test_solve_prints_the_answer_its_check_and_the_program(run, server):
    code, text = run("solve", CRATES)
    assert code == 0 and all(part in text for part in ("Answer: 60000", "agreed", "print(each * count)"))
    _, [record] = run("solve", CRATES, "--json")
    assert record.keys() >= {"id", "question", "answer", "value", "status", "model_calls", "seconds"}


@pytest.mark.parametrize(("question", "cause"), [("", "empty"), ("7 " * 3000, "too long")])
def test_a_bad_question_is_refused_before_any_call(run, server, question, cause):
    assert run("solve", question) == (2, "")
    assert cause in run.error and not server.requests


def test_output_survives_a_terminal_that_is_not_unicode(emot, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "Caf\\xe9 bills" in emot("memory", "add", "Café bills").stdout


def test_only_a_bare_sentence_is_announced_as_a_house_rule(emot):
    assert "house rule" in emot("memory", "add", "A pallet is 48 cases.").stderr
    assert "house rule" not in emot("memory", "add", "Pallets", "--step", "Count the cases.").stderr


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "pyemot", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "solve" in done.stdout and "argparse" in imported
    assert imported.isdisjoint(
        {"numpy", "openai", "onnxruntime", "pydantic", "jinja2", "fastapi", "mcp", "distributed"}
    )


def test_a_users_schema_is_pinned_used_forgotten_and_restored(run, server):
    _, [added] = run("memory", "add", "Bolts in crates", "--step", "Mind the padding.", "--json")
    assert added["pinned"] and "Mind the padding." in run("memory", "show", added["id"])[1]
    run("solve", CRATES)
    assert any("Mind the padding." in prompt_of(body) for body in server.requests)
    run("memory", "forget", added["id"])
    assert added["id"] not in run("memory", "list")[1] and added["id"] in run("memory", "list", "--all")[1]
    run("memory", "restore", added["id"])
    assert added["id"] in run("memory", "list")[1]
    assert run("memory", "show", "nothing")[0] == 2


def test_export_and_import_carry_everything(run, server, tmp_path, home):
    run("solve", CRATES)
    run("memory", "forget", "ages")
    with closing(Memory(home / "memory.sqlite", corrosion=Corrosion(gamma=0.92))) as memory:
        memory.apply(Lesson("math"))
    run("memory", "export", tmp_path / "all.jsonl")
    saved = tmp_path / "saved.jsonl"
    saved.write_bytes(b"\xef\xbb\xbf" + (tmp_path / "all.jsonl").read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert run("memory", "import", saved, "--memory", tmp_path / "new.sqlite")[0] == 0
    before, after = (
        run("memory", "export", "--json", *other)[1] for other in ([], ["--memory", tmp_path / "new.sqlite"])
    )
    assert {(record["archived"], record["forgotten"]) for record in before} == {
        (False, False),
        (True, False),
        (True, True),
    }
    assert after == [record | {"activation": pytest.approx(record["activation"])} for record in before]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "not JSON"),
        ("[1]", "not a JSON object"),
        ('{"description": "x", "steps": 3}', "steps"),
        ('{"description": "x", "domain": "art"}', "domain"),
        ('{"description": "x", "activation": NaN}', "out of range"),
        ('{"description": "x", "format": 3}', "format 3"),
        ('{"describe": "x"}', "no field 'describe'"),
        ("{}", "description"),
        ('{"description": 3}', "description"),
    ],
)
def test_a_bad_import_names_its_line_and_changes_nothing(run, tmp_path, line, cause):
    (tmp_path / "in.jsonl").write_text(f'{{"description": "a fine one"}}\n{line}\n')
    assert run("memory", "import", tmp_path / "in.jsonl")[0] == 2
    assert "line 2" in run.error and cause in run.error
    assert "a fine one" not in run("memory", "list", "--all")[1]


def test_learn_takes_solved_examples_and_reports_wrong_ones(run, server, tmp_path):
    rows = [
        {"question": "A crate holds 20 bolts. How many are in 3 crates?", "answer": "20*3 = <<20*3=60>>60\n#### 60"},
        {"Question": "What is 6 * 7?", "Solution": "6 * 7 = 42", "Answer": 42},
        {"question": "What is 6 * 8?"},
        {"question": "What is 6 * 9?", "solution": "6 * 9 = 54", "answer": "55"},
    ]
    (tmp_path / "solved.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for _ in range(2):
        assert run("learn", tmp_path / "solved.jsonl", "--json") == (1, [{"learned": 2, "refused": 2}])
        assert "line 3" in run.error and "line 4" in run.error
    assert [record["kind"] for record in run("memory", "list", "--json")[1] if record["origin"] == "user"] == [
        "function"
    ] * 2 + ["procedure"] * 2
    run("solve", CRATES)
    assert any("20*3 = 60\nThe answer is 60." in prompt_of(body) for body in server.requests)
    assert run("learn", tmp_path / "missing.jsonl")[0] == 2


def test_doctor_reports_each_part(run, server, home):
    code, findings = run("doctor", "--json")
    assert code == 0 and {finding["check"] for finding in findings} >= {"memory", "sandbox", "model", "lean"}
    (home / "memory.sqlite").write_text("not a database " * 20)
    code, findings = run("doctor", "--json")
    assert code == 2 and [finding["check"] for finding in findings if not finding["ok"]] == ["memory"]
