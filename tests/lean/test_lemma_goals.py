"""A model's lemmas as goals of their own, through real HTTP and real Lean, with scripted replies."""

import re
import threading

import pytest
from scripted import Raw, prompt_of

from pyemot import Engine
from pyemot.budget import Budget
from pyemot.lean.solve.agents import findings, replies, sketch, team
from pyemot.lean.solve.retrieval import Lemma, Lemmas
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.tasks.task import Submission

DEFINITIONS = """
def twice : Nat → Nat
  | 0 => 0
  | n + 1 => twice n + 2

def thrice : Nat → Nat
  | 0 => 0
  | n + 1 => thrice n + 3

"""
STATEMENTS = {
    "five": "theorem five (n : Nat) : twice n + thrice n = 5 * n",
    "two": "theorem two (n : Nat) : twice n = 2 * n",
    "three": "theorem three (n : Nat) : thrice n = 3 * n",
}
INDUCTION = "induction n with\n  | zero => rfl\n  | succ n ih => simp only [{}, ih]; omega"


def theorem(name, proof="sorry"):
    return f"{STATEMENTS[name]} := by\n  {proof}\n"


def block(*parts):
    return "```lean\n" + "\n".join(parts) + "```"


MAIN = theorem("five", "rw [two, three]\n  omega")
TWO, THREE = theorem("two", INDUCTION.format("twice")), theorem("three", INDUCTION.format("thrice"))
SKETCH = block(theorem("two"), theorem("three"), MAIN)


@pytest.fixture
def five(task_file):
    return task_file(DEFINITIONS + theorem("five"))


@pytest.fixture
def prove(endpoint, warm_workers):
    """The result with this script as the model, and its prompts. Every run is at one endpoint."""
    server = endpoint([])

    def run(task, script, budget=600):
        server.restart(script)
        with Engine("m", base_url=server.url) as engine:
            return engine.prove(task, budget=budget), [prompt_of(body) for body in server.requests]

    return run


def goal_of(body):
    return next(iter(re.findall(r"Prove `(\w+)` alone", prompt_of(body))), None)


def test_a_false_lemma_comes_back_and_search_proves_the_true_ones(prove, five, no_synthesis, compiles):
    main = theorem("five", "have := two n\n  have := three n\n  omega")
    wrong = block(theorem("two"), theorem("three").replace("3 * n", "3 * n ∧ n < 2"), main)
    result, prompts = prove(five, [wrong, block(theorem("three"))])
    assert (result.status, len(prompts)) == ("verified", 2), result.reason
    assert "### `three`: false" in prompts[1] and "It fails for n = 2" in prompts[1]
    assert "### `two`: proved" in prompts[1] and "have := three n" in prompts[1]
    assert compiles(result.text)


def test_open_lemmas_are_asked_for_alone_and_at_once_and_their_own_lemmas_do_not_clash(prove, five, no_search):
    together = threading.Barrier(2, timeout=60)

    def script(body):
        if not (name := goal_of(body)):
            return SKETCH
        together.wait()
        step = (TWO if name == "two" else THREE).replace(f"theorem {name}", "theorem step")
        return block(step, theorem(name, "exact step n"))

    result, prompts = prove(five, script)
    assert (result.status, len(prompts)) == ("verified", 3), result.reason
    assert "thrice n = 3 * n" not in next(prompt for prompt in prompts if "Prove `two`" in prompt)
    assert sorted(re.findall(r"theorem (step\w*)", result.text)) == ["step", "step_2"]


def test_the_slips_of_a_first_attempt_go_back_in_one_call_and_a_misstated_lemma_costs_no_step(prove, five, no_search):
    slips = block(TWO.replace("rfl", "exact no_such_lemma"), THREE.replace("3 * n", "3 * m.n"), MAIN)
    result, prompts = prove(five, [slips, block(TWO, THREE)])
    assert (result.status, len(prompts)) == ("verified", 2), result.reason
    assert all(text in prompts[1] for text in ("`two`: open", "`three`: misstated", "rw [two, three]\n"))


def test_a_misstated_lemma_under_an_open_one_is_reported(prove, five, no_search):
    step = "theorem step (n : Nat) : thrice n = n.nonsense := by\n  sorry\n"
    result, prompts = prove(five, [block(TWO, step, theorem("three", "exact step n"), MAIN), block(THREE)])
    assert (result.status, len(prompts)) == ("verified", 2), result.reason
    assert "`step`: misstated" in prompts[1]
    assert "interval_cases" in prompts[0].partition("These do not exist here")[2]


def test_common_slips_are_mended_by_rule(prove, five, no_search):
    two = theorem("two", "induction n <;> simp only [Nat.no_such, twice, Nat.nor_this] <;> decide\n  omega")
    step = f"theorem step : thrice = fun n => 3 * n := by\n  funext n\n  {INDUCTION.format('thrice')}\n"
    three = theorem("three", "have h : ∀ m, id (thrice m) = 3 * m := by\n    rw [id_eq]\n    simp [step]\n  exact h n")
    result, prompts = prove(five, [block(two, step, three, MAIN)])
    assert (result.status, len(prompts)) == ("verified", 1), result.reason
    assert "simp only [twice] <;> (try decide)" in result.text and "simp only [id_eq]" in result.text


def test_a_proved_lemma_outlives_a_new_plan_a_refusal_and_the_run(prove, five, no_search, monkeypatch):
    monkeypatch.setattr(team, "PLANS", 2)
    monkeypatch.setattr(team, "REPAIRS", 1)

    def script(body):
        if name := goal_of(body):
            return TWO if name == "two" else Raw({"error": {"message": "The prompt was flagged."}}, 400)
        return block(theorem("five", "omega")) if "new plan" in prompt_of(body) else SKETCH

    result, prompts = prove(five, script)
    assert (result.status, result.proof) == ("unproved", None)
    assert STATEMENTS["two"] in next(prompt for prompt in prompts if "the planner" in prompt).partition("Proved al")[2]

    result, prompts = prove(five, [block(THREE, MAIN)])
    assert (result.status, len(prompts)) == ("verified", 1), result.reason
    assert "### `two`: proved" in prompts[0]


def test_a_lemma_serves_a_later_module_and_is_listed(endpoint, task_file, no_search, tmp_path):
    (tmp_path / "lakefile.toml").write_text('name = "p"\n[[lean_lib]]\nname = "P"\n')
    (tmp_path / "P").mkdir()
    (tmp_path / "P/Defs.lean").write_text(DEFINITIONS)
    first = task_file("import P.Defs\n" + theorem("five"), "P/A.lean")
    second = task_file("import P.Defs\ntheorem even (n : Nat) : twice n % 2 = 0 := by\n  sorry\n", "P/B.lean")
    server = endpoint([block(TWO, THREE, MAIN), "```lean\nrw [two]\nomega\n```"])
    with Engine("m", base_url=server.url) as engine:
        added = engine.prove(first, budget=600).added
        assert [(lemma["name"], lemma["status"]) for lemma in added] == [("two", "verified"), ("three", "verified")]
        assert "\ntheorem two_2" in engine.prove(second, budget=600).text
    opening, later = map(prompt_of, server.requests)
    assert "| n + 1 => thrice n + 3" in opening
    assert later.partition("proved for other goals")[2].split("```")[1] == f"lean\n{STATEMENTS['two']}\n"


def test_what_was_proved_before_the_deadline_is_there_for_the_next_run(prove, five, no_search):
    budget = Budget(600)

    def script(body):
        if not goal_of(body):
            return block(TWO, theorem("three"), MAIN)
        budget.seconds = 0.001
        return "Too late."

    late = prove(five, script, budget)[0]
    assert (late.status, late.goals[0]["open_goals"]) == ("timeout", ["n : Nat\n⊢ thrice n = 3 * n"])
    assert TWO.strip() in late.goals[0]["draft"]
    result, prompts = prove(five, [f"```lean\n{INDUCTION.format('thrice')}\n```"])
    assert (result.status, len(prompts)) == ("verified", 1), result.reason
    assert "Prove `three` alone" in prompts[0]


def test_repairs_go_on_for_as_long_as_the_open_goals_get_fewer(prove, task_file, no_search):
    count = team.REPAIRS + 3
    head = f"theorem many : {' ∧ '.join(f'{n} = {n}' for n in range(count))} := by\n"
    opening = f"{head}  refine ⟨{', '.join(['?_'] * count)}⟩\n"
    steps = [opening + "  · rfl\n" * done + "  · sorry\n" * (count - done) for done in range(1, count + 1)]
    result, prompts = prove(task_file(head + "  sorry\n"), map(block, steps))
    assert (result.status, len(prompts)) == ("verified", count), result.reason
    assert not any("the planner" in prompt for prompt in prompts)


def test_questions_are_answered_under_the_guard(prove, five, no_search, tmp_path):
    marker = tmp_path / "marker"
    questions = block(
        "#check Nat.mul_succ\n#check Nat.add_commutes\n#print twice\n#eval thrice 14\n#search length of a reverse",
        f'#eval IO.FS.writeFile "{marker}" ""\nexample : twice 1 = 3 := by decide\n',
    )
    result, prompts = prove(five, [questions, block(TWO, THREE, MAIN)])
    assert (result.status, len(prompts)) == ("verified", 2), result.reason
    answers = prompts[1].partition("## Looked up")[2]
    for answer in ("n * m.succ =", "no such name", "- Nat.add_", "def twice", "14\n42", "List.length_reverse"):
        assert answer in answers
    assert "reach outside Lean" in answers and "is false" in answers
    assert not marker.exists()


def test_code_that_calls_the_spec_s_helper_gets_a_copy(prove, task_file, no_search, compiles):
    main = "theorem more_spec (n : Nat) : more n = twice n + 1 := by\n  "
    task = task_file(f"def more (n : Nat) : Nat := sorry\n{DEFINITIONS}{main}sorry\n")
    result, prompts = prove(task, [block("def more (n : Nat) : Nat := 1 + twice n\n", f"{main}unfold more\n  omega\n")])
    assert (result.status, len(prompts)) == ("verified", 1), result.reason
    assert compiles(result.text)


def test_a_failed_step_is_cut_and_the_later_ones_stay(task_file, no_search):
    task = task_file("theorem both (a b : Nat) : a * b = b * a ∧ a ≤ a + b := by\n  sorry\n")
    draft = {"proof": "constructor\nexact Nat.no_such_lemma\nexact Nat.le_add_right a b"}
    with Engine() as engine:
        result = engine.complete(task, draft, Budget(300))
    assert result.draft["proof"] == "constructor\nsorry\nexact Nat.le_add_right a b"
    assert "### `both`: open" in result.reason and "⊢ a * b = b * a" in result.reason


def test_each_open_goal_is_offered_the_premises_that_search_would_try(lean_workers, task_file):
    task = task_file("""
        def twice (n : Nat) := n + n
        theorem twice_eq (n : Nat) : twice n = 2 * n := by simp [twice]; omega
        theorem both (xs : List Nat) : twice 1 = 2 ∧ xs.reverse.length = xs.length := sorry
    """)
    found = Lemmas(Host(lean_workers)).premises(task, Submission(proof=("constructor\nsorry\nsorry",)), Budget(300), 4)
    assert found["twice 1 = 2"] == [Lemma("twice_eq", "(n : Nat) : twice n = 2 * n")]
    assert (
        Lemma("List.length_reverse", "{as : List α} : as.reverse.length = as.length")
        in found["xs.reverse.length = xs.length"]
    )


def test_what_stands_below_the_lemmas_is_named(five, task_file):
    text = (
        "def f : Nat := sorry\ntheorem a : f > 0 := sorry\ndef Small (n : Nat) := n < 9\ntheorem b : Small f := sorry\n"
    )
    assert (sketch.out_of_reach(task_file(text)), sketch.out_of_reach(five)) == (["a", "Small"], [])


def test_diagnostics_are_left_out_of_an_error():
    assert (
        findings.brief("`grind` failed\ncase grind\n⊢ False\n[grind] Goal diagnostics\n  [facts]") == "`grind` failed"
    )
    assert findings.brief("omega could not prove the goal:\n  a ≥ 1") == "omega could not prove the goal:\n  a ≥ 1"


def test_a_reply_for_one_goal_changes_no_other(five):
    current = Submission(proof=("omega",), lemmas=f"{TWO}\n{theorem('three')}".strip())
    goal = findings.Finding("three", (theorem("three"),))
    merged = replies.read_for(five, block(theorem("two"), THREE, theorem("five")), goal, current)
    assert (sketch.blocks(merged.lemmas), merged.proof) == ([TWO.strip(), THREE.strip()], ("omega",))
