"""A verdict says what `lake build` would say, and a project that built still builds."""

import json
import random
import subprocess
from dataclasses import replace

import pytest

import pyemot
from pyemot import InputError
from pyemot.__main__ import main
from pyemot.budget import Budget
from pyemot.lean.runtime.process import OutOfMemory, output_of
from pyemot.lean.solve import delivery
from pyemot.lean.solve.prover import Prover
from pyemot.lean.tasks.choosing import choose, find_chosen
from pyemot.lean.tasks.formats import load_task
from pyemot.lean.tasks.widening import widened
from pyemot.trace import Trace

EASY = "theorem easy (a b : Nat) : a ≤ a + b := by\n  sorry\n"
HIDDEN = """theorem stopped (a b : Nat) : a + b = b + a := by
  stop
  rfl
macro "later" : tactic => `(tactic| sorry)
theorem by_macro : 1 = 2 := by later
#guard_msgs (drop warning) in
example : 1 = 3 := by later
macro "claim " t:term : command => `(example : $t := sorry)
set_option warn.sorry false in
claim 1 = 4
#guard_msgs (drop error) in
example : 1 = 5 := by simp
/-- error: no -/
#guard_msgs in
example : 1 = 6 := by fail "no"
""".replace("error: no -/", "error: no\n⊢ 1 = 6 -/")


@pytest.fixture(scope="module")
def prover():
    with Prover() as shared:
        yield shared


@pytest.fixture
def project(tmp_path):
    def write(files, library="Shop", more=""):
        lakefile = f'name = "shop"\ndefaultTargets = ["{library}"]\n{more}\n[[lean_lib]]\nname = "{library}"\n'
        for name, text in ({"lakefile.toml": lakefile} | files).items():
            (tmp_path / "shop" / name).resolve().parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "shop" / name).resolve().write_text(text, encoding="utf-8")
        return tmp_path / "shop"

    return write


@pytest.fixture
def builds(lean):
    return lambda root: subprocess.run([lean.lean.with_name("lake"), "build"], cwd=root, check=False).returncode == 0


def prove(prover, file, trace=None):
    return prover.prove(load_task(file), Budget(120), trace or Trace())


def test_a_sorry_counts_however_it_is_spelt(prover, task_file):
    task = task_file(HIDDEN + EASY)
    result = prove(prover, task.path)
    assert (result.status, result.text) == ("unproved", None)
    open_lines = [goal["line"] for goal in result.goals if goal["status"] == "unproved"]
    assert open_lines == [1, 5, 7, 10, 12]
    assert result.goals[-1]["status"] == "verified"
    assert prover.check(task, {"proof": "omega"}, Budget(120), Trace()).status == "rejected"
    [audit] = pyemot.audit(task.path)
    assert [goal.line for goal in audit.goals if goal.has_gap] == [*open_lines, 17]


def test_a_sorry_that_never_runs_is_no_goal(prover, task_file):
    idle = "theorem done (n : Nat) : n ≤ n + 1 := by\n  first | omega | sorry\n"
    default = "structure Page where\n  size : Nat\n  pos : 0 < size := by sorry\n"
    result = prove(prover, task_file(idle + default + EASY).path)
    assert result.verified and [goal["name"] for goal in result.goals] == ["easy"]
    assert prove(prover, task_file(idle).path).verified


def test_hypotheses_that_never_hold_are_named(prover, task_file):
    task = task_file("""
        def Valid (lo hi n : Nat) : Prop := lo ≤ n ∧ n ≤ hi ∧ hi < lo
        theorem empty (lo hi n : Nat) (h : Valid lo hi n) : n = 42 := by sorry
        theorem meant (n : Nat) (h : n < 0) : False := by sorry
        theorem plain (n : Nat) (h : n < 1) : n = 0 := by sorry
    """)
    result = prover.check(task, {"proof": ["grind [Valid]", "omega", "omega"]}, Budget(120), Trace())
    assert result.verified
    assert result.notes == ("The hypotheses of empty can never hold, so it says nothing.",)


def test_a_mark_that_lean_refuses_passes_no_audit_and_no_module(prover, project):
    root = project({"Shop.lean": "\ufeff" + EASY, "Done.lean": "\ufefftheorem t : True := trivial\n"})
    assert "byte-order mark" in pyemot.audit(root / "Done.lean")[0].reason
    assert "byte-order mark" in prove(prover, root / "Shop.lean").reason


def test_no_library_is_trusted_for_its_name(prover, project, builds):
    theorem = "import Batteries.A\ntheorem fee_le (n : Nat) : fee n ≤ n := by sorry\n"
    files = {"Batteries.lean": theorem, "Batteries/A.lean": "@[grind] def fee (n : Nat) := n / 100\n"}
    root = project(files, "Batteries")
    assert builds(root)
    (root / "Batteries/A.lean").write_text("@[grind] def fee (n : Nat) := n + 100\n")
    assert prove(prover, root / "Batteries.lean").status == "refuted"


def test_no_import_is_dropped_in_a_project(prover, project):
    theorem = "import Mathlib\ntheorem t (n : Nat) : n - n = 0 := by sorry\n"
    assert prove(prover, project({"Shop.lean": theorem}) / "Shop.lean").status == "invalid"
    library = {
        "../ml/lakefile.toml": 'name = "mathlib"\n[[lean_lib]]\nname = "Mathlib"\n',
        "../ml/Mathlib.lean": "instance (priority := high) : Sub Nat := ⟨Nat.add⟩\n",
        "../other/lakefile.toml": 'name = "other"\n[[require]]\nname = "mathlib"\npath = "../ml"\n',
        "../other/T.lean": theorem,
    }
    result = prove(prover, project(library).parent / "other/T.lean")
    assert (result.status, result.dropped_imports) == ("refuted", ())


def test_a_precompiled_import_is_loaded(prover, project):
    files = {"Shop/A.lean": "def size := 3\n", "Shop.lean": "import Shop.A\n#guard size = 3\n" + EASY}
    root = project(files, more="precompileModules = true")
    assert prover.check(load_task(root / "Shop.lean"), {"proof": "omega"}, Budget(120), Trace()).tests_passed == 1


def test_nothing_is_kept_if_an_import_changes_meanwhile(prover, project):
    root = project({"Shop/A.lean": "def fee := 1\n", "Shop.lean": "import Shop.A\ntheorem t : fee = 1 := sorry\n"})

    def edit(step):
        if step.name == "verdict":
            (root / "Shop/A.lean").write_text("def fee := 2\n")

    result = prove(prover, root / "Shop.lean", Trace(edit))
    assert (result.status, result.edits, result.partial_text) == ("unproved", (), None)
    assert "was changed" in result.reason


def test_code_must_meet_the_theorems_of_its_importers(prover, project):
    weak = "def tax (n : Nat) : Nat := sorry\ntheorem tax_le (a : Nat) : tax a ≤ a := by sorry\n"
    files = {"Shop/Tax.lean": weak, "Shop/Due.lean": "import Shop.Tax\nnamespace Due\ndef due (n : Nat) := tax n\n"}
    root = project(
        files | {"Shop.lean": "import Shop.Due\ntheorem t (n : Nat) : Due.due n = tax n ∧ tax n = n / 5 := sorry"}
    )
    assert prove(prover, root / "Shop/Tax.lean").code == "n / 5"
    project({"Shop.lean": "import Shop.Tax\ntheorem t : tax 1 = undeclared 2 := sorry\n"})
    result = prove(prover, root / "Shop/Tax.lean")
    assert (result.status, result.edits) == ("unproved", ())
    assert "Shop.lean" in result.goals[0]["reason"]


@pytest.mark.parametrize(
    ("between", "joined"),
    [
        ('infixl:65 " ⊔ " => cap', True),
        ('theorem other : True := trivial\nprefix:max "↑↑" => cap 0', True),
        ("export Shop (cap)", True),
        ("instance : Max Nat := ⟨cap⟩", True),
        ("def joined := cap\n  1 2\ntermination_by 0", True),
        ("def apart := cap 1 2", False),
    ],
)
def test_an_importer_need_not_name_the_code(between, joined, project):
    files = {"Shop/A.lean": "def cap (a b : Nat) : Nat := sorry\n", "Shop/B.lean": f"import Shop.A\n{between}\n"}
    root = project(files | {"Shop.lean": "import Shop.B\ntheorem t : joined = 3 := sorry\n"})
    wider = widened(load_task(root / "Shop/A.lean"))
    assert (wider is not None and root / "Shop.lean" in wider.files) == joined


def test_a_change_that_breaks_an_importer_is_taken_back(prover, project, builds):
    root = project({"Shop/A.lean": EASY, "Shop.lean": "import Shop.A\ndef spare := 1\n"})
    task = load_task(root / "Shop/A.lean")
    result = prover.check(task, {"proof": "omega", "helpers": "def spare := 2"}, Budget(120), Trace())
    assert result.verified and delivery.in_place(task, result, None).unwritten
    assert task.path.read_text(encoding="utf-8") == EASY
    project({"Shop.lean": "import Shop.A\ndef broken : Nat := true\n"})
    assert delivery.in_place(task, result, None).file == str(task.path)


@pytest.mark.parametrize("seed", range(2))
def test_a_project_that_built_still_builds(seed, project, builds, monkeypatch):
    pieces = [
        "def f# (xs ys : List Nat) : List Nat := sorry\n"
        "theorem f#_spec (xs ys : List Nat) : f# xs ys = xs.filter (· ∈ ys) := by sorry\n",
        "def back# : List Nat → List Nat → List Nat\n  | [], a => a\n  | x :: xs, a => back# xs (x :: a)\n"
        "theorem back#_length (xs : List Nat) : (back# xs []).length = xs.length := by sorry\n",
    ]
    chance, files = random.Random(seed), {}
    for number in range(3):
        header = "".join(f"import Shop.M{other}\n" for other in range(number) if chance.random() < 0.4)
        scope = chance.choice(["", "namespace Shop\n", "section\n"])
        files[f"Shop/M{number}.lean"] = header + scope + chance.choice(pieces).replace("#", str(number))
    root = project(files | {"Shop.lean": "".join(f"import Shop.M{number}\n" for number in range(3))})
    monkeypatch.chdir(root)
    assert main(["prove", ".", "--no-model", "--in-place", "--budget", "240"]) == 0
    assert builds(root)
    assert not any("sorry" in (root / name).read_text(encoding="utf-8") for name in files)


@pytest.mark.parametrize("other", ["", EASY])
def test_a_proof_that_fails_is_never_nothing_left_to_prove(other, project, capsys):
    broken = "def double (n : Nat) := 2 * n\ntheorem double_eq (n : Nat) :\n    double n = n + n := rfl\n"
    root = project({"Shop.lean": broken, "Shop/Other.lean": other})
    assert main(["prove", str(root), "--no-model", "--json"]) == 1
    [goal] = json.loads(capsys.readouterr().out.splitlines()[-1])["goals"]
    assert (goal["name"], goal["line"], goal["status"]) == ("double_eq", 2, "unproved")


def test_out_leaves_the_users_file(task_file, tmp_path):
    mine = tmp_path / "out/task_file.lean"
    mine.parent.mkdir()
    mine.write_text("-- mine\n")
    assert main(["prove", str(task_file(EASY).path), "--no-model", "--out", str(mine.parent)]) == 1
    assert mine.read_text() == "-- mine\n"


def test_a_lack_of_memory_is_named(task_file, monkeypatch):
    with pytest.raises(OutOfMemory, match="killed"):
        output_of(["/bin/sh", "-c", "kill -9 $$"])
    monkeypatch.setenv("EMOT_LEAN_MEMORY_MB", "300")
    greedy = "import Lean\nrun_cmd IO.println (List.range 200000000).reverse.length\n"
    with Prover() as prover:
        result = prove(prover, task_file(greedy + EASY).path)
    assert (result.status, "ran out of memory" in result.reason) == ("unproved", True)


def test_a_file_past_the_limit_names_it_and_can_be_narrowed(prover, task_file):
    task = task_file("".join(EASY.replace("easy", f"t{number}") for number in range(101)))
    with pytest.raises(InputError, match=r"101 holes.*limit is 100.*--only"):
        choose(task, [])
    assert find_chosen([task.path], ["t77"]) == {task.path: ["t77"]}
    result = prover.prove(choose(task, ["t77"]), Budget(120), Trace())
    assert [(goal["name"], goal["status"]) for goal in result.goals] == [("t77", "verified")]


def test_only_the_axioms_that_the_user_allows_are_trusted(prover, task_file, tmp_path):
    text = """
        theorem ran : 2 + 2 = 4 := by native_decide
        axiom wish : 1 = 2
        theorem wished : 2 = 1 := wish.symm
        axiom posing._native.native_decide.ax_1 : decide (1 = 1) = true
    """
    (tmp_path / "Trust.lean").write_text(text)

    def passing(*allow):
        [audit] = pyemot.audit(tmp_path / "Trust.lean", allow=allow)
        assert audit.allowed == allow
        return [goal.name for goal in audit.goals if goal.status == "verified"]

    assert (passing(), passing("native"), passing("wish")) == ([], ["ran"], ["wish", "wished"])
    with pytest.raises(InputError, match="cannot be allowed"):
        passing("sorryAx")
    task, solution = task_file("theorem t : 2 + 2 = 4 := sorry"), {"proof": "native_decide"}
    assert prover.check(task, solution, Budget(120), Trace()).status == "rejected"
    assert prover.check(replace(task, allowed=("native",)), solution, Budget(120), Trace()).allowed == ("native",)


def test_a_librarys_attribute_is_allowed(prover, project):
    files = {"Shop/A.lean": "import Lean\nregister_simp_attr tidy\n", "Shop.lean": "import Shop.A\n" + EASY}
    task, lemma = load_task(project(files) / "Shop.lean"), "@[{}] theorem aid : 1 = 1 := rfl"

    def status(attribute):
        return prover.check(task, {"proof": "omega", "lemmas": lemma.format(attribute)}, Budget(120), Trace()).status

    assert (status("tidy"), status("csimp")) == ("verified", "rejected")


@pytest.mark.parametrize("place", [0, 20])
def test_the_replay_beside_the_reading_misses_nothing(place, prover, task_file):
    lines = [f"theorem t{number} : {number} = {number} := rfl\n" for number in range(20)]
    lines.insert(place, "set_option debug.skipKernelTC true in\ntheorem wrong : False := by decide +kernel\n")
    result = prover.check(task_file("".join(lines) + EASY), {"proof": "omega"}, Budget(120), Trace())
    assert "kernel does not accept" in result.reason
