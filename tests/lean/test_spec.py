"""`emot spec`, on real Lean, with a scripted model."""

import json

import pytest
from scripted import prompt_of

from pyemot import Engine, InputError
from pyemot.lean.spec import wish

LARGEST = """/-- The largest number of a list that is not empty. -/
def largest (xs : List Nat) : Nat

#guard largest [1, 3, 2] = 3
#guard largest [7] == 7
"""
BOUND = "∀ x ∈ xs, x ≤ result"
RIGHT = f"result ∈ xs ∧ {BOUND}"


def conditions(post, pre="xs ≠ []"):
    return (
        f"def largest_pre (xs : List Nat) : Prop := {pre}\n\n"
        f"def largest_post (xs : List Nat) (result : Nat) : Prop := {post}\n"
    )


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with Engine(memory=tmp_path_factory.mktemp("spec") / "memory.sqlite") as engine:
        yield engine


def test_a_model_s_spec_is_guarded_tested_and_mended_and_the_result_is_a_task(endpoint, emot, engine, tmp_path):
    marker, task, out = tmp_path / "marker", tmp_path / "largest.lean", tmp_path / "new" / "task.lean"
    task.write_text(LARGEST, encoding="utf-8")
    acting = f'(by run_tac (IO.FS.writeFile "{marker}" ""))'
    server = endpoint([f"```lean\n{conditions(post)}```" for post in (acting, BOUND, RIGHT)])
    done = emot("spec", task, "--out", out, "--json", "--model", "m", "--base-url", server.url)
    record = json.loads(done.stdout)
    assert (done.returncode, record["status"], record["model_calls"]) == (0, "needs_review", 3), record
    assert record["mutants_rejected"] == record["mutants"] > 5
    assert (record["examples"], record["left_open"], record["file"]) == (2, {}, str(out))
    assert "A person must still read" in record["notes"][0]
    _, guarded, weak = map(prompt_of, server.requests)
    assert "It does not parse" in guarded or "runs a program" in guarded
    assert not marker.exists()
    assert "it also accepts" in weak and "It leaves the result open for xs = [0]" in weak

    proof = "have := List.max?_eq_some_iff.mp (List.max?_eq_some_max h_pre)\n"
    proof += "simpa [largest, largest_post, List.max?_eq_some_max h_pre] using this"
    checked = engine.check(out, {"code": "xs.max?.getD 0", "proof": proof}, budget=300)
    assert (checked.status, checked.tests_passed) == ("verified", 2), checked.reason
    assert "exists already" in emot("spec", task, "--out", out).stderr


@pytest.mark.parametrize(
    ("spec", "status", "remark"),
    [
        (conditions(RIGHT), "needs_review", ""),
        (conditions(BOUND), "doubtful", "it also accepts"),
        (conditions(RIGHT, pre="True"), "doubtful", "No output was found that meets it for xs = []"),
        (conditions(RIGHT, pre="xs.length > 1"), "rejected", "excludes the example `largest [7] == 7`"),
        (conditions("xs.head? = some result"), "rejected", "rejects the example `largest [1, 3, 2] = 3`"),
        (conditions(f"xs.length = 2 ∨ {RIGHT}"), "doubtful", "It leaves the result open for xs = [0, 0]"),
        (conditions("nonsense"), "invalid", "nonsense"),
        ("theorem t (xs : List Nat) : largest (xs ++ xs) = largest xs := sorry", "invalid", "`t` is not about one"),
        ("#eval 1\n" + conditions(RIGHT), "invalid", "A task sent as text may not"),
    ],
)
def test_the_user_s_own_spec_is_tested_with_no_model(spec, status, remark, engine):
    result = engine.spec(wish.parse(f"{LARGEST}\n{spec}"), budget=300)
    assert (result.status, result.model_calls) == (status, 0), result.remarks
    assert remark in " ".join(result.remarks) and bool(remark) == bool(result.remarks)
    assert bool(result.text) == (status in ("needs_review", "doubtful"))


@pytest.mark.parametrize(
    ("post", "status", "remark"),
    [
        ("result.1 * 3600 + result.2 = n", "doubtful", "it also accepts (0, 9000)"),
        ("result.1 * 3600 + result.2 = n ∧ result.2 < 3600", "needs_review", ""),
    ],
)
def test_two_parts_of_an_output_are_also_changed_at_once(post, status, remark, engine):
    text = "def hours (n : Nat) : Nat × Nat\n#guard hours 9000 = (2, 1800)\n"
    result = engine.spec(wish.parse(f"{text}def hours_post (n : Nat) (result : Nat × Nat) : Prop := {post}"))
    assert result.status == status, result.remarks
    assert remark in " ".join(result.remarks)


def test_a_task_folder_and_finished_code_in_a_namespace(engine, larger):
    assert engine.spec(larger.path.parent, budget=300).examples == 4
    text = "namespace Shop\ndef odd (n : Nat) : Bool := n % 2 == 1\n#guard odd 3\n#guard !odd 4\n"
    text += "def odd_post (n : Nat) (result : Bool) : Prop := result = true ↔ ¬ 2 ∣ n\nend Shop"
    result = engine.spec(wish.parse(text), budget=300)
    assert (result.status, result.examples, result.mutants_rejected) == ("needs_review", 2, 2), result.remarks
    assert result.text.endswith("  sorry\n\nend Shop\n")
    result = engine.spec(wish.parse(text.replace("result = true ↔ ¬ 2 ∣ n", "n ≠ 0 ∧ result = (n % 2 == 1)")))
    assert (result.status, result.problems) == ("rejected", ("No output meets it for n = 0.",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def f (n : Nat) : Nat := sorry", "from 1 to 50 examples"),
        ("def f (n : Nat) : Nat\ndef g (n : Nat) : Nat\n#guard f 1 = 1", "this has 2: f, g"),
        ("Sort a list.", "this has none"),
        (LARGEST, "With no model"),
    ],
)
def test_bad_input_names_its_cause(text, cause, engine):
    with pytest.raises(InputError, match=cause):
        engine.spec(wish.parse(text), use_model=False)
