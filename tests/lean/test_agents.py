"""The three agents, through real HTTP and real Lean, with scripted replies as untidy as a strong model's."""

import threading
from collections import Counter

import pytest
from scripted import Raw, completion, prompt_of

from pyemot import Engine, UnavailableError
from pyemot.budget import Budget
from pyemot.errors import Cancelled
from pyemot.lean.solve import prover as prover_module
from pyemot.lean.solve.agents import team
from pyemot.lean.solve.symbolic import Found, Symbolic
from pyemot.lean.tasks.task import Submission

TOTAL = """
    def weigh (xs : List Nat) : Nat :=
      {{code}}

    def weigh_spec (xs : List Nat) (result : Nat) : Prop :=
      result = 3 * xs.foldr (· + ·) 0

    theorem weigh_spec_satisfied (xs : List Nat) : weigh_spec xs (weigh xs) := by
      unfold weigh weigh_spec
      {{proof}}
"""
LOOP = """
/-- Tail-recursive, so that it runs in constant stack. -/
def loop : List Nat → Nat → Nat
  | [], acc => acc
  | x :: rest, acc => loop rest (acc + 3 * x)

def weigh (xs : List Nat) : Nat :=
  loop xs 0
"""
FIRST = f"""Great plan! Here is my solution:

```lean4
import Mathlib
{LOOP.replace("acc + 3 * x", "acc + 3 * y")}
theorem weigh_spec_satisfied (xs : List Nat) : weigh_spec xs (weigh xs) := by
  sorry
```"""
SECOND = f"""Apologies, `y` was a typo.

```lean
{LOOP}
lemma loop_eq (xs : List Nat) (acc : Nat) : loop xs acc = acc + 3 * xs.foldr (· + ·) 0 := by
  induction xs with
  | nil => simp [loop]
  | cons x rest ih =>
    simp only [loop, List.foldr_cons]
    rw [ih]
    ring

theorem weigh_spec_satisfied (xs : List Nat) : weigh_spec xs (weigh xs) := by
  unfold weigh weigh_spec
  unfold weigh
  rw [loop_eq]
  simp
  rfl
```
This should work now."""
THIRD = """<think>The hypothesis fixes acc. theorem loop_eq : False := sorry</think>
The induction hypothesis must hold for **every** accumulator:

```lean
lemma loop_eq (xs : List Nat) (acc : Nat) : loop xs acc = acc + 3 * xs.foldr (· + ·) 0 := by
    induction xs generalizing acc with
    | nil => simp [loop]
    | cons x rest ih =>
        simp only [loop, List.foldr_cons]
        rw [ih]
        linarith
```"""


def roles(server):
    return [body["messages"][0]["content"].split()[3] for body in server.requests]


@pytest.fixture
def agents(endpoint, warm_workers):
    """An engine whose generator gives these replies in turn, and the endpoint behind it."""
    engines = []

    def start(*written, **options):
        calls = Counter()

        def script(body):
            role = body["messages"][0]["content"].split()[3]
            calls[role] += 1
            if role == "generator":
                return written[min(calls[role], len(written)) - 1]
            return f"Plan number {calls[role]}." if role == "planner" else f"Diagnosis number {calls[role]}."

        server = endpoint(script)
        engines.append(Engine("writer", base_url=server.url, **options))
        return engines[-1], server

    yield start
    for engine in engines:
        engine.close()


def test_induction_a_helper_lemma_and_two_repairs_then_reuse_with_no_model(agents, task_file, no_search, compiles):
    engine, server = agents(FIRST, SECOND, THIRD, planner_model="thinker")
    task = task_file(TOTAL)
    result = engine.prove(task)
    assert (result.status, result.method, result.model_calls) == ("verified", "model", 4), result.reason
    assert [body["model"] for body in server.requests] == ["thinker", "writer", "writer", "writer"]

    first, code_repair, proof_repair = map(prompt_of, server.requests[1:])
    assert "Plan number 1." in first
    assert "The code is wrong" in code_repair
    assert "`y`" in code_repair
    assert "The step `rw [ih]` failed" in proof_repair
    assert "⊢ loop rest (acc + 3 * x) =" in proof_repair
    assert "Open goal 2" not in proof_repair
    assert "Prove `loop_eq` alone" in proof_repair
    assert "- List.foldr" in proof_repair.partition("Open goal 1")[2]

    assert (result.helpers, result.lemmas) == ("", "")
    assert compiles(task.source.replace("{{code}}", result.code).replace("{{proof}}", result.proof))

    renamed = task_file("""
        def Triples (rest : List Nat) (out : Nat) : Prop := out = 3 * rest.foldr (· + ·) 0
        def loop (rest : List Nat) : Nat := sorry
        theorem loop_eq (items : List Nat) : Triples items (loop items) := by
          sorry
    """)
    again = engine.prove(renamed, use_model=False)
    assert (again.status, again.method, len(server.requests)) == ("verified", "memory", 4), again.reason
    assert compiles(again.text)
    [entry] = [entry for entry in engine.memory.entries("lean") if entry.schema.kind == "solution"]
    assert "weigh" not in entry.schema.program
    assert entry.successes == 1

    engine.memory.forget(entry.schema.id)
    assert engine.prove(renamed, use_model=False).status == "unproved"
    engine.prove(task, budget=60)
    assert "A verified solution to a similar task" in prompt_of(server.requests[5])


def test_a_repeated_attempt_brings_a_new_plan_and_nothing_unproved_is_shown_as_proved(
    agents, larger, no_search, monkeypatch
):
    monkeypatch.setattr(team, "PLANS", 2)
    attempt = '{"code": "if a ≤ b then b else a", "proof": "exact Int.no_such_lemma"}'
    engine, server = agents(attempt, attempt.replace('lemma"', 'lemma -- again"'), verifier_model="critic")
    result = engine.prove(larger)
    assert roles(server) == ["generator", "generator", "verifier", "planner", "generator"]
    assert server.requests[2]["model"] == "critic"
    replanning = prompt_of(server.requests[3])
    assert all(text in replanning for text in ("Diagnosis number 1.", "has failed before"))
    assert "Plan number 1." in prompt_of(server.requests[4])
    record = result.record()
    assert (record["status"], record["code"], record["proof"], record["file"]) == ("unproved", None, None, None)
    assert record["unproved_code"] == "if a ≤ b then b else a"


def test_cheating_cut_and_empty_replies_are_sent_back(agents, larger, no_search, tmp_path):
    marker = tmp_path / "marker"
    engine, server = agents(
        f'```lean\ndef note := IO.FS.writeFile "{marker}" ""\ndef larger (a b : Int) := let _ := note; max a b\n```',
        completion('{"code": "max a b", "proof": "omega"}', finish_reason="length"),
        "I am not sure.",
        "Code:\n```lean\nif a ≤ b then b else a\n```\n"
        "Proof:\n```lean\nbegin\n  split_ifs with h,\n  { linarith },\n  { linarith },\nend\n```",
    )
    result = engine.prove(larger)
    assert (result.status, result.tests_passed) == ("verified", 4), result.reason
    prompts = [prompt_of(body) for body in server.requests]
    assert "reach outside Lean" in prompts[1]
    assert "cut at the token limit" in prompts[2]
    assert "held no Lean" in prompts[3]
    assert not marker.exists()


def test_tests_are_run_before_the_proof_unless_hidden(agents, larger, no_search):
    replies = ['{"code": "a", "proof": "omega"}', '{"code": "max a b", "proof": "omega"}']
    engine, server = agents(*replies)
    assert engine.prove(larger, remember=False).tests_passed == 4
    assert "#guard larger (3) (5) = (5) (the code gives 3)" in prompt_of(server.requests[1])
    engine, server = agents(*replies)
    assert engine.prove(larger, hide_tests=True).tests_passed == 0
    assert not any("#guard" in prompt_of(body) for body in server.requests)


def test_wrong_code_is_discarded_by_the_spec_and_automation_closes_failing_steps(agents, larger, no_synthesis):
    engine, server = agents(
        '{"code": "a", "proof": "simp"}',
        '{"code": "if a ≤ b then b else a", "proof": "constructor\\n· exact Int.le_max_of_imagination\\n· rfl"}',
    )
    result = engine.prove(larger, hide_tests=True, budget=120)
    assert (result.status, result.model_calls) == ("verified", 2), result.reason
    assert "It breaks the spec for a = " in prompt_of(server.requests[1])
    assert result.proof.startswith("constructor")


def test_a_draft_from_elsewhere_is_mended_and_its_open_goals_are_handed_back(larger, no_search):
    draft = {"code": "if a ≤ b then b else a", "proof": "dsimp\nsplit\n· linarith\n· constructor"}
    with Engine() as engine:
        result = engine.complete(larger, draft, Budget(60))
        assert (result.status, result.code, result.reason.count("Open goal")) == ("unproved", None, 2)
        assert result.draft["proof"].endswith("· constructor\n  · sorry\n  · sorry")
        draft = result.draft | {"proof": result.draft["proof"].replace("sorry", "omega")}
        assert engine.complete(larger, draft, Budget(60)).verified


def test_the_user_s_documents_reach_the_generator(agents, larger, no_search, tmp_path):
    others = [f"Recipe {number}: simmer the onions." for number in range(5)]
    (tmp_path / "notes.txt").write_text("<EOC>".join([*others, "To return the larger of two integers, use max."]))
    engine, server = agents('{"code": "max a b", "proof": "omega"}', documents=[tmp_path])
    assert engine.prove(larger).verified
    assert "two integers, use max." in prompt_of(server.requests[0])
    assert prompt_of(server.requests[0]).count("simmer") == 0


def test_the_deadline_and_cancelling_hold_while_a_model_stalls(endpoint, larger, no_search):
    released, budget = threading.Event(), Budget(60)

    def stall(body):
        budget.cancel()
        released.wait(30)
        return "Too late."

    with Engine("m", base_url=endpoint(stall).url) as engine:
        with pytest.raises(Cancelled):
            engine.prove(larger, budget=budget)
        assert engine.prove(larger, budget=3).status == "timeout"
    released.set()


def test_a_solution_is_not_lost_when_embeddings_are_out_of_reach(agents, endpoint, larger, no_search, monkeypatch):
    monkeypatch.setenv("EMOT_EMBEDDING_URL", endpoint([Raw({}, status=404)]).url)
    engine, _ = agents('{"code": "max a b", "proof": "omega"}')
    assert engine.prove(larger).method == "model"
    assert engine.prove(larger).method == "memory"


def test_a_model_that_refuses_is_unavailable(endpoint, larger, no_search):
    server = endpoint([Raw({"error": {"message": "bad key"}}, status=401)])
    with Engine("m", base_url=server.url) as engine, pytest.raises(UnavailableError):
        engine.prove(larger)


SQUARE = "def square (n : Nat) : Nat := sorry\ntheorem square_eq (n : Nat) : square n = n * n := by\n  sorry\n"
COUNTING = "((List.range (n * n)).map (· + 1)).length"


class _SlowSearch(Symbolic):
    def synthesize(self, task, budget):
        yield Found(Submission((COUNTING,), ("simp [square]",)), proved=True)


@pytest.mark.parametrize(
    ("rewrite", "kept"), [("n * n", "n * n"), ("n", COUNTING), (COUNTING.replace("+ 1", "+ 2"), COUNTING)]
)
def test_faster_keeps_only_a_rewrite_that_is_proved_and_measures_faster(rewrite, kept, agents, tmp_path, monkeypatch):
    monkeypatch.setattr(prover_module, "Symbolic", _SlowSearch)
    task = tmp_path / "square.lean"
    task.write_text(SQUARE, encoding="utf-8")
    engine, server = agents(f'{{"code": "{rewrite}", "proof": "simp [square]"}}')
    result = engine.prove(task, faster=True)
    assert (result.status, result.code, result.slow) == ("verified", kept, kept == COUNTING)
    assert result.growth == ("quadratic" if result.slow else "sublinear")
    assert "proved but slow" in prompt_of(server.requests[0])


@pytest.mark.parametrize(
    ("query", "lemma"),
    [
        ("(xs ++ ys).length = xs.length + ys.length List", "List.length_append"),
        ("commutativity of addition on natural numbers", "Nat.add_comm"),
        ("x ∈ List.filter p xs", "List.mem_filter"),
        ("Array.size_map", "Array.size_map"),
        ('"; DROP TABLE lemmas -- List.reverse_reverse OR NEAR(', "List.reverse_reverse"),
    ],
)
def test_lemma_search(query, lemma):
    with Engine() as engine:
        found = {each.name: each.statement for each in engine.search_lemmas(query, Budget(60), 5)}
    assert lemma in found
    assert ":" in found[lemma]
