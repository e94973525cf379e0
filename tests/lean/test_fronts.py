"""`emot prove`, `emot check`, `emot bench` and the lab's two functions, as users run them."""

import json
import shutil
from pathlib import Path

import pytest

from pyemot import InputError, lab

EXAMPLES = Path(__file__).parents[2] / "examples" / "lean"


def records(done):
    return {record.get("id"): record for record in map(json.loads, done.stdout.splitlines())}


def test_the_examples(emot, tmp_path, compiles):
    tasks = Path(shutil.copytree(EXAMPLES, tmp_path / "tasks"))
    (tasks / "latin1.lean").write_bytes(b"-- \xe9\ndef f := sorry")
    done = emot("prove", tasks, "--no-model", "--json", "--out", tmp_path / "out", "--budget", 120)
    found = records(done)
    statuses = {name: record["status"] for name, record in found.items()}
    assert statuses == {"clamp": "verified", "discount": "verified", "pages": "refuted", "latin1": "invalid"}
    assert done.returncode == 1
    assert found["clamp"]["tests_passed"] == 4
    assert compiles(Path(found["discount"]["file"]).read_text(encoding="utf-8"))
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["clamp.lean", "discount.lean"]
    assert int(found["pages"]["counterexample"]["inputs"]["items"].strip("()").partition(":")[0]) % 10
    assert (tasks / "discount.lean").read_bytes() == (EXAMPLES / "discount.lean").read_bytes()

    done = emot("prove", tasks / "discount.lean", "--no-model", "--in-place")
    assert done.returncode == 0
    assert all(text in done.stdout for text in ("discount: verified", "from memory", "Code:", "Proof:"))
    assert (tasks / "discount.lean").read_bytes() == Path(found["discount"]["file"]).read_bytes()


def test_check(emot, larger, tmp_path):
    solution = tmp_path / "solution.json"
    for proof, status, code in [("omega", "verified", 0), ("sorry", "rejected", 1)]:
        solution.write_text("\ufeff" + json.dumps({"code": "max a b", "proof": proof}), encoding="utf-8")
        done = emot("check", larger.path.parent, "--solution", solution, "--json")
        assert (records(done)["larger"]["status"], done.returncode) == (status, code)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["prove", "absent"], "does not exist"),
        (["prove", "clamp", "--proof-only"], "clamp has no code yet"),
        (["prove", "clamp", "--no-model", "--faster"], "needs a model"),
        (["prove", "clamp", "--project", "."], "not a Lake project"),
        (["prove", "clamp", "--docs", "absent.txt"], "absent.txt"),
        (["prove", "pages.lean", "--out", "."], "would write over"),
        (["check", "clamp", "--solution", "pages.lean"], "is not JSON"),
        (["check", ".", "--solution", "clamp/signature.json"], "folder of tasks"),
    ],
)
def test_bad_input(arguments, message, emot):
    done = emot(*arguments, cwd=EXAMPLES)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_benchmark_runs_hidden_tests_after_the_verdict_and_resumes(emot, tmp_path):
    for name in ("fair", "unfair"):
        shutil.copytree(EXAMPLES / "clamp", tmp_path / "data" / name)
    (tmp_path / "data/unfair/tests.lean").write_text("#guard clamp 1 0 2 = 7")
    command = ["bench", "lab", "--data", tmp_path / "data", "--no-model", "--hide-tests", "--out", tmp_path / "run"]
    assert "1 of 1 solved" in emot(*command, "--limit", 1).stdout
    with (tmp_path / "run/results.jsonl").open("a") as results:
        results.write('{"id": "unfa')
    done = emot(*command, "--json")
    found = records(done)
    assert "] fair" not in done.stderr
    assert (found["unfair"]["status"], found["unfair"]["solved"]) == ("verified", False)
    assert (found[None]["tasks"], found[None]["solved"], found[None]["failed_hidden_tests"]) == (2, 1, 1)
    assert "another budget" in emot(*command, "--budget", 5).stderr


def test_a_benchmark_compares_with_try_and_never_resumes_other_source(emot, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/true.lean").write_text("theorem swap (a b : Nat) : a + b = b + a := by\n  sorry\n")
    (tmp_path / "data/false.lean").write_text("def f (n : Nat) := n\ntheorem low (n : Nat) : f n < 3 := by\n  sorry\n")
    command = ["bench", "tip", "--data", tmp_path / "data", "--no-model", "--out", tmp_path / "run"]
    found = records(emot(*command, "--json"))
    assert [found[name]["baseline"]["solved"] for name in ("true", "false")] == [True, False]
    assert "try? solves 1 of 2. On the 1 that both solve" in emot(*command).stdout
    manifest = tmp_path / "run/run.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"source": "edited"}))
    assert "another source" in emot(*command).stderr


def harness(template, solution, tests):
    """The lab's two checks: the code with its tests, then the code with its proof."""
    code = template.replace("{{code}}", solution["code"])
    return [
        lab.execute_lean_code(f"{code.replace('{{proof}}', proof)}\n\n{tests}")
        for proof in ("sorry", solution["proof"])
    ]


def test_the_lab_s_workflow(larger, endpoint, monkeypatch):
    server = endpoint(["Search alone should solve this."])
    monkeypatch.setenv("EMOT_BASE_URL", server.url)
    template = "import Mathlib\r\nimport Aesop\r\n" + larger.source.replace("\n", "\r\n")
    solution = lab.main_workflow(larger.description, template)
    assert (solution.keys(), server.requests) == ({"code", "proof"}, [])
    assert all(
        output.startswith("Lean code executed successfully.") for output in harness(template, solution, larger.tests)
    )
    with pytest.raises(InputError, match="must hold"):
        lab.main_workflow("", "theorem t : True := sorry")


def test_the_lab_gets_the_best_code_and_a_proof_that_fails(larger, endpoint, no_search, monkeypatch):
    reply = "```lean\ndef pick (x y : Int) := max x y -- not {{proof}}\n  + 0\n"
    reply += "def larger (a b : Int) : Int := pick a b\n```"
    server = endpoint([reply])
    monkeypatch.setenv("EMOT_BASE_URL", server.url)
    monkeypatch.setenv("EMOT_PLANNER_MODEL", "thinker")
    monkeypatch.setenv("EMOT_MODEL", "writer")
    with_tests, with_proof = harness(larger.source, lab.main_workflow("", larger.source), larger.tests)
    assert with_tests.startswith("Lean code executed successfully.")
    assert with_proof.startswith("Lean Error: ")
    assert "No proof was found." in with_proof
    assert [body["model"] for body in server.requests[:2]] == ["thinker", "writer"]
