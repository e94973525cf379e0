"""A project's files as one graph of goals: proofs, lemmas and time pass from one file to another."""

import json

import pytest

from pyemot.__main__ import main
from pyemot.budget import Budget
from pyemot.lean.solve import delivery
from pyemot.lean.solve import prover as prover_module
from pyemot.lean.solve.prover import Prover
from pyemot.lean.solve.symbolic import Found, Symbolic
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.tasks.formats import load_task
from pyemot.lean.tasks.task import Submission
from pyemot.trace import Trace

TWICE = "def twice : Nat → Nat\n  | 0 => 0\n  | n + 1 => twice n + 2\n"
AID = "theorem {} (n : Nat) : twice n = 2 * n := by\n  induction n <;> simp_all [twice] <;> omega"


def goal(name):
    return f"theorem {name} (n : Nat) : n ≤ twice n := by\n  sorry\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    def write(files):
        lakefile = 'name = "p"\ndefaultTargets = ["P"]\n[[lean_lib]]\nname = "P"\n'
        (tmp_path / "P").mkdir(exist_ok=True)
        for name, text in ({"lakefile.toml": lakefile, "P/Defs.lean": TWICE} | files).items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        monkeypatch.chdir(tmp_path)
        return tmp_path

    return write


@pytest.fixture
def searches(monkeypatch, no_stock):
    """Search proves a goal with a lemma of its own, if `allows(name, request)`. Gives the names that it was asked."""

    def script(allows=lambda *_: True, lemma="aid"):
        asked = []

        class Scripted(Symbolic):
            def prove(self, task, submission, budget, request=None):
                asked.append(task.proof_holes[0].declaration)
                if not allows(asked[-1], request):
                    return Found(submission, proved=False, exhausted=False)
                return Found(Submission(proof=(f"rw [{lemma}]\nomega",), lemmas=AID.format(lemma)), proved=True)

            def refute_theorem(self, *arguments, **options):
                return None

        monkeypatch.setattr(prover_module, "Symbolic", Scripted)
        monkeypatch.setattr(Host, "messages", lambda *_: [])  # The real search need not be loaded.
        return asked

    return script


def records(capsys, *flags):
    main(["prove", ".", "--no-model", "--no-memory", "--json", *map(str, flags)])
    out, errors = capsys.readouterr()
    return {record["id"]: record for record in map(json.loads, out.splitlines())}, errors


def test_an_importers_theorem_keeps_the_proof_that_was_found_with_the_code(project, capsys):
    spec = (
        "import P.Code\n\ntheorem common_spec (xs ys : List Nat) : common xs ys = xs.filter (· ∈ ys) := by\n  sorry\n"
    )
    root = project({"P/Code.lean": "def common (xs ys : List Nat) : List Nat := sorry\n", "P.lean": spec})
    found, errors = records(capsys, "--budget", 60)
    listed = {"file": str(root / "P.lean"), "name": "common_spec", "line": 3, "status": "blocked", "needs": ["common"]}
    assert found["Code"]["elsewhere"] == [listed]
    [waiting] = found["P"]["goals"]
    assert (waiting["status"], waiting["needs"], "--in-place" in waiting["reason"]) == ("blocked", ["common"], True)
    assert "Goals: 1 of 2 verified, 1 blocked. Files: 1 of 2 finished." in errors

    found, errors = records(capsys, "--budget", 60, "--in-place")
    assert [record["status"] for record in found.values()] == ["verified", "verified"]
    assert [line.split()[-1] for line in errors.splitlines() if line.startswith("P [") and "verdict" not in line] == [
        "fits"
    ]


def test_a_lemma_is_stated_once_along_the_imports(project, searches, capsys):
    searches()
    root = project(
        {
            "P/A.lean": f"import P.Defs\nnamespace A\n{goal('a')}end A\n",
            "P/B.lean": f"import P.Defs\nnamespace A\n{goal('b')}end A\n",
            "P.lean": f"import P.A\nimport P.B\nnamespace Top\n{goal('c')}{goal('d')}",
        }
    )
    found, _ = records(capsys, "--budget", 60, "--in-place")
    assert [record["status"] for record in found.values()] == ["verified"] * 3
    assert [[lemma["name"] for lemma in record.get("added", ())] for record in found.values()] == [
        ["aid"],
        ["aid_2"],
        [],
    ]
    assert (root / "P.lean").read_text(encoding="utf-8").count("rw [A.aid]") == 2
    [moved] = found["A"]["goals"]
    assert moved["uses"] == ["aid"]
    assert (root / "P/A.lean").read_text(encoding="utf-8").splitlines()[moved["line"] - 1].startswith("theorem a ")


@pytest.mark.parametrize(
    ("importer", "lemma", "written"),
    [
        ("def aid := 1\n", "aid", "\ntheorem aid_2"),
        ("import Std.Data.HashMap\n", "aid", "\ntheorem aid "),
        ("import Std.Data.HashMap\n", "Std.HashMap.size_insert", "\nprivate theorem Std.HashMap.size_insert"),
    ],
)
def test_a_lemma_takes_no_name_that_an_importer_has(importer, lemma, written, project, searches):
    searches(lemma=lemma)
    root = project({"P/A.lean": f"import P.Defs\n{goal('a')}", "P.lean": f"import P.A\n{importer}"})
    task = load_task(root / "P/A.lean")
    with Prover() as prover:
        result = prover.prove(task, Budget(240), Trace())
    assert written in result.text
    assert not delivery.in_place(task, result, None).unwritten


def test_time_that_easy_files_leave_goes_to_the_hard_one(project, searches, capsys):
    asked = searches(lambda name, request: name != "hard" or request.seconds > 150)
    files = {f"P/{name}.lean": f"import P.Defs\n{goal(name.lower())}" for name in "BC"}
    project(files | {"P/A.lean": f"import P.Defs\n{goal('hard')}{goal('a')}"})
    found, errors = records(capsys, "--budget", 100)
    assert {name: record["status"] for name, record in found.items()} == dict.fromkeys("BCA", "verified")
    assert ("A: again" in errors, asked.count("a")) == (True, 1)


def test_a_goal_says_when_only_its_share_ran_out(task_file, searches):
    searches(lambda name, _: name != "hard")
    with Prover() as prover:
        result = prover.prove(task_file(TWICE + goal("hard") + goal("a")), Budget(240), Trace())
    assert result.goals[0]["reason"] == "Its share of the time ran out."
