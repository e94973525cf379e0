"""The graph of goals, on real Lean. Search is scripted where a test needs to know what it finds."""

import threading
import time

import pytest
from scripted import Raw, prompt_of

from pyemot import Engine, InputError
from pyemot.budget import Budget
from pyemot.lean.solve import prover as prover_module
from pyemot.lean.solve.cores import Cores
from pyemot.lean.solve.symbolic import Found, Symbolic
from pyemot.lean.tasks import inplace
from pyemot.lean.tasks.choosing import choose
from pyemot.lean.tasks.task import Submission

CHAIN = """
    def twice (n : Nat) : Nat := n + n

    theorem hard (n : Nat) : twice n = 2 * n := by
      sorry

    /-- Even. -/
    @[simp] theorem even (n : Nat) : twice n % 2 = 0 := by
      sorry

    theorem grows (n : Nat) : n ≤ twice n := by
      sorry
"""
DIRECT = "unfold twice\nomega"
UNFOLDED = "theorem aid (n : Nat) : twice n = n + n := rfl"


def statuses(result):
    return {goal["name"]: goal["status"] for goal in result.goals}


@pytest.fixture
def finds(monkeypatch, no_stock):
    """Have search answer with `answer(theorem, request, budget)`: a proof, a proof and its lemmas, or None."""

    def script(answer):
        class Scripted(Symbolic):
            def prove(self, task, submission, budget, request=None):
                found = answer(task.proof_holes[0].declaration, request, budget)
                proof, lemmas = found if isinstance(found, tuple) else (found, "")
                return Found(Submission(proof=(proof,), lemmas=lemmas) if proof else submission, proved=bool(proof))

            def fill_gaps(self, task, draft, budget):
                return draft

            def refute_theorem(self, *arguments, **options):
                return None

        monkeypatch.setattr(prover_module, "Symbolic", Scripted)

    return script


def prove(task, **options):
    with Engine() as engine:
        return engine.prove(task, **{"use_model": False, "budget": 240} | options)


def test_a_witness_that_the_tests_missed_casts_no_doubt(finds, monkeypatch, task_file):
    finds(lambda *_: None)
    monkeypatch.setattr(prover_module.Symbolic, "refute_theorem", Symbolic.refute_theorem)
    result = prove(task_file("theorem far (n : Nat) : ∃ k : Nat, n + 100000 < k * k := sorry"), budget=30)
    assert (statuses(result), result.notes) == ({"far": "unproved"}, ())


def test_a_proof_that_rests_on_an_open_goal_is_blocked_and_not_written(finds, task_file, tmp_path):
    finds(lambda name, *_: {"even": "rw [hard]\nomega", "grows": DIRECT}.get(name))
    task = task_file(CHAIN)
    result = prove(task).save(tmp_path / "out")
    assert statuses(result) == {"hard": "unproved", "even": "blocked", "grows": "verified"}
    assert (result.goals[1]["line"], result.goals[1]["needs"]) == (7, ["hard"])
    assert (result.goals[1]["draft"], result.goals[2]["solution"]) == ("rw [hard]\nomega", DIRECT)
    record = result.record()
    assert (record["status"], record["code"], record["proof"], record["file"]) == ("unproved", None, None, None)
    written = inplace.write(task, result.edits).read_text()
    assert written == task.source.removesuffix("sorry\n") + "unfold twice\n  omega\n"
    assert written == (tmp_path / "out/task_file.lean").read_text()
    assert record["partial_file"] == str(tmp_path / "out/task_file.lean")


def test_cheap_attempts_come_first_and_a_blocked_goal_is_verified_with_what_it_needs(finds, task_file):
    efforts = []

    def answer(name, request, _):
        efforts.append(request.effort)
        if name == "hard":
            return DIRECT if request.effort == "thorough" else None
        return "rw [hard]\nomega"

    finds(answer)
    assert prove(task_file(CHAIN)).verified
    assert efforts == ["quick", "quick", "quick", "thorough"]


def test_a_blocked_goal_is_tried_without_the_open_one_and_a_bad_proof_costs_only_itself(finds, task_file):
    def answer(name, request, _):
        return {"even": DIRECT if "hard" in request.avoid else "rw [hard]\nomega", "grows": "exact no_such"}.get(name)

    finds(answer)
    result = prove(task_file(CHAIN))
    assert statuses(result) == {"hard": "unproved", "even": "verified", "grows": "unproved"}
    assert "no_such" in result.goals[2]["reason"]


def test_lemmas_are_shared_renamed_and_written_above_their_first_user(finds, task_file, judge, compiles):
    other = "theorem aid (n : Nat) : twice n = n * 2 := by\n  unfold twice\n  omega"
    lemmas = {"hard": "", "even": UNFOLDED, "grows": other}
    finds(lambda name, *_: ("rw [aid]\nomega" if lemmas[name] else DIRECT, lemmas[name]))
    task = task_file(CHAIN)
    result = prove(task, remember=False)
    assert result.verified, result.goals
    assert ":= rfl\n\n/-- Even. -/\n@[simp] theorem even" in result.text
    assert "theorem aid_2" in result.text and compiles(result.text)
    assert judge(task, holes=result.holes, lemmas=result.lemmas).verified

    lemmas |= {"grows": UNFOLDED}
    assert prove(task, remember=False).text.count("theorem aid") == 1


def test_what_was_found_survives_the_deadline(finds, task_file):
    def answer(name, request, budget):
        while name == "hard" and request.effort == "thorough":
            budget.check()
            time.sleep(0.05)
        return DIRECT if name == "grows" else None

    finds(answer)
    result = prove(task_file(CHAIN), budget=15)
    assert (result.status, statuses(result)["hard"], statuses(result)["grows"]) == ("timeout", "timeout", "verified")
    assert result.edits


def test_leans_own_tactics_close_easy_goals_from_nothing_that_is_open(monkeypatch, task_file):
    monkeypatch.setattr(Symbolic, "prove", lambda _, task, submission, *rest: Found(submission, proved=False))
    text = """
        namespace Shop
        def twice (n : Nat) := n + n
        def same (n : Nat) := n
        opaque secret : Nat
        theorem plain (a b : Nat) : a ≤ a + b := sorry
        theorem unfolded (n : Nat) : twice n = n + n ∧ same n = same n := by sorry
        @[simp] theorem hard : secret = 1 := sorry
        theorem resting : secret = 1 := sorry
    """
    found = [(goal["status"], goal.get("solution")) for goal in prove(task_file(text), budget=30).goals]
    assert found == [("verified", "omega"), ("verified", "simp [twice]"), ("unproved", None), ("unproved", None)]


def test_only_the_chosen_goal_is_worked_on(finds, task_file):
    finds(lambda *_: DIRECT)
    result = prove(choose(task_file(CHAIN), ["grows"]))
    assert (result.status, statuses(result), result.text) == ("verified", {"grows": "verified"}, None)
    assert result.partial_text.count("sorry") == 2


def test_the_agents_get_only_what_search_left_and_their_failure_loses_nothing(finds, task_file, endpoint):
    finds(lambda name, *_: None if name == "even" else DIRECT)
    server = endpoint(
        [f"```lean\n{UNFOLDED}\ntheorem even (n : Nat) : twice n % 2 = 0 := by\n  rw [aid]\n  omega\n```"]
    )
    task = task_file(CHAIN + "    #guard twice 21 = 42\n")
    with Engine("m", base_url=server.url) as engine:
        result = engine.prove(task, budget=240, remember=False)
    assert (result.status, result.method, result.tests_passed) == ("verified", "model", 1), result.goals
    assert prompt_of(server.requests[0]).count("twice n = 2 * n := by\n  unfold twice") == 1

    with Engine("m", base_url=endpoint([Raw({"error": {"message": "bad key"}}, status=401)]).url) as engine:
        result = engine.prove(task, budget=240)
    assert (statuses(result)["hard"], statuses(result)["grows"]) == ("verified", "verified")
    assert "bad key" in " ".join(result.notes)


def test_hidden_tests_include_the_file_s_own(finds, task_file, endpoint):
    finds(lambda *_: None)
    server = endpoint(["```lean\ntheorem t : secret = 1 + 1 := by\n  rfl\n```"])
    task = task_file("def secret := 2\n#guard secret = 777\ntheorem t : secret = 1 + 1 := by\n  admit\n")
    assert "777" in prove(task).reason
    with Engine("m", base_url=server.url) as engine:
        result = engine.prove(task, budget=240, hide_tests=True)
    assert (result.status, result.tests_passed, "#guard" in result.text) == ("verified", 0, True)
    assert not any("777" in prompt_of(body) for body in server.requests)


SHAPES = """
    import Mathlib
    import Aesop
    class Merge (α : Type) where
      merge : α → α → α
      comm : ∀ a b, merge a b = merge b a
      idem : ∀ a, merge a a = a

    instance mergeNat : Merge Nat where
      merge := max
      comm := sorry
      idem := sorry

    structure Small where
      ok : 1 ≤ 2
      n : Nat

    def small : Small := { ok := by sorry, n := 1 }

    def pair : Fin 3 × Fin 3 := (⟨1, sorry⟩, ⟨2, by sorry⟩)

    def halve (n : Nat) : Nat := if h : n = 0 then 0 else halve (n / 2) + 1
    decreasing_by sorry

    theorem steps (a b : Nat) (h : a < b) : a < b + 2 ∧ a ≤ b := by
      constructor
      · have up : b < b + 1 := by sorry
        calc a < b := by sorry
          _ < b + 1 := up
          _ < b + 2 := sorry
      · sorry

    example (a : Nat) : a ≤ a + 1 := sorry

    def free (n : Nat) : Nat := sorry
    #eval free 1
"""


def test_a_proof_of_several_lines_fits_wherever_people_leave_a_hole(monkeypatch, no_stock, task_file, compiles):
    class TwoLines(Symbolic):
        def prove(self, task, submission, budget, request=None):
            return Found(Submission(proof=("intros\nomega",) * len(task.proof_holes)), proved=True)

    monkeypatch.setattr(prover_module, "Symbolic", TwoLines)
    task = task_file(SHAPES)
    result = prove(task)
    found = [(goal["name"], goal["line"], goal["status"]) for goal in result.goals]
    lines = {"mergeNat": 8, "small": 17, "pair": 19, "halve": 21, "steps": 24, "example": 32}
    assert found == [*((name, line, "verified") for name, line in lines.items()), ("free", 34, "unspecified")]
    written = inplace.write(task, result.edits).read_text()
    assert written.startswith("import Mathlib\n")
    assert compiles(written.partition("Aesop\n")[2].partition("def free")[0])


def test_a_theorem_about_unspecified_code_says_so(finds, task_file):
    finds(lambda *_: None)
    text = "def pair (n : Nat) : Nat × Nat := (sorry, sorry)\ntheorem first (n : Nat) : (pair n).1 = n := sorry"
    result = prove(task_file(text))
    assert statuses(result) == {"pair": "unspecified", "first": "unproved"}
    assert "about pair, which is unspecified" in result.goals[1]["reason"]


@pytest.mark.parametrize("typo", ["theorem t (n : ℕ : n = n := sorry", "theorm t : 1 = 1 := sorry", "def t := sorry)"])
def test_a_typo_gets_lean_s_error_at_the_line_of_the_user_s_file(typo, task_file):
    result = prove(task_file(f"import Mathlib\nimport Aesop\nimport Batteries\nsection S\n{typo}"))
    assert (result.status, f"Line 5 (`{typo}" in result.reason) == ("invalid", True), result.reason


def test_proof_only_asks_lean_which_holes_are_code(task_file):
    assert prove(task_file("def one : Fin 2 := ⟨1, sorry⟩", proof_only=True)).verified
    with pytest.raises(InputError, match="no code yet"):
        prove(task_file("def one : Fin 2 := ⟨sorry, sorry⟩", proof_only=True))


def test_goals_use_the_free_cores_and_no_more():
    cores, together, threads = Cores(3), threading.Barrier(2), set()

    def work(*_):
        threads.add(threading.get_ident())
        together.wait(30)

    with cores.task(), cores.task():
        cores.each(range(2), work, Budget())
        assert len(threads) == 2
        threads.clear()
        with cores.task():
            cores.each(range(5), lambda *_: threads.add(threading.get_ident()) or time.sleep(0.05), Budget())
    assert threads == {threading.get_ident()}
