"""Reading models' replies, and mending them by rule. No Lean is run."""

import json
import random

import pytest

from pyemot.lean.solve.agents import replies, rules
from pyemot.lean.solve.retrieval import passages
from pyemot.lean.tasks import tidy
from pyemot.lean.tasks.formats import parse_task
from pyemot.lean.tasks.task import Submission

CODE, PROOF = "if a ≤ b then b else a", "split\n· omega\n· omega"
WHOLE = f"""import Mathlib

def larger (a b : Int) : Int :=
  -- << CODE START >>
  {CODE}
  -- << CODE END >>

def larger_spec (a b result : Int) : Prop := True

-- The main theorem.
theorem larger_spec_satisfied (a b : Int) : larger_spec a b (larger a b) := by
  unfold larger larger_spec
  split
  · omega
  · omega

#eval larger 1 2
"""
FORMS = {
    "whole file": f"Sure! Here it is:\n\n```lean\n{WHOLE}```\n\nThis works because `omega` decides it.",
    "unfenced file": WHOLE,
    "unclosed fence": f"```lean4\n{WHOLE}",
    "second thoughts": f"```lean\ndef larger (a b : Int) : Int := a\n```\nWait, that is wrong.\n```lean\n{WHOLE}```",
    "json": json.dumps({"code": CODE, "proof": PROOF}),
    "fenced json with raw newlines": f'The answer:\n```json\n'
    f'{{"Code": "{CODE}", "Proof": "by\n  split\n  · omega\n  · omega"}}\n```',
    "tags": f"<code>\n```lean\n{CODE}\n```\n</code>\n<proof>\n{PROOF}\n</proof>",
    "headings": f"### Proof\n```lean\n{PROOF}\n```\n**Code:**\n```lean\n{CODE}\n```\nOutput:\n```text\n5\n```",
    "labels": f"CODE: {CODE}\n\nPROOF:\n{PROOF}\n",
    "bare blocks": f"```\n{CODE}\n```\nand then\n```\n{PROOF}\n```".replace("\n", "\r\n"),
    "markers": f"-- << CODE START >>\n{CODE}\n-- << CODE END >>\n-- << PROOF START >>\n{PROOF}\n-- << PROOF END >>",
}  # fmt: skip


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_reply_gives_the_same_submission(form, larger):
    assert tidy.readings(larger, replies.read(larger, FORMS[form]))[0] == Submission((CODE,), (PROOF,))


@pytest.mark.parametrize("reply", ["", "I cannot do this.", "```python\nprint(1)\n```", '{"plan": "think"}'])
def test_a_reply_without_lean_gives_nothing(reply, larger):
    assert replies.read(larger, reply) is None


def test_a_repair_keeps_what_it_does_not_restate_and_drops_what_nothing_uses(larger):
    lemmas = "theorem old : P := a\n\ntheorem kept : Q := b\n\ntheorem base : R := c"
    previous = Submission(("pick a b",), ("exact old",), "def pick (a b : Int) := a", lemmas)
    reply = (
        "```lean\ntheorem base : R := by\n  exact kept\n\ntheorem larger_spec_satisfied : X := by\n  exact base\n```"
    )
    repaired = replies.read(larger, reply, previous)
    assert (repaired.code, repaired.helpers) == (previous.code, previous.helpers)
    assert repaired.lemmas == "theorem kept : Q := b\n\ntheorem base : R := by\n  exact kept"


def test_several_holes_in_one_declaration_are_found_by_what_surrounds_them():
    task = parse_task("theorem t : A ∧ B := by\n  constructor\n  · sorry\n  · intro h\n    sorry")
    read = replies.read(task, "theorem t : A ∧ B := by\n  constructor\n  · simp\n  · intro h\n    omega")
    assert [proof.strip() for proof in read.proof] == ["simp", "omega"]


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("begin\n  intros a b,\n  rw nat.add_comm,\n  refl\nend", "intros a b\nrw [Nat.add_comm]\nrfl"),
        ("begin\n  split,\n  { simp, omega },\n  { exact λ x, x }\nend", "split\n· simp; omega\n· exact fun x => x"),
        ("cases h with x hx\nexact Nat.le_refl x", "rcases h with ⟨x, hx⟩\nexact Nat.le_refl x"),
        ("split_ifs with h <;> nlinarith [sq_nonneg a]", "(repeat' split) <;> (first | omega | grind)"),
        ('simp [show "λ x, ring" = s from h,\n  g]', 'simp [show "λ x, ring" = s from h,\n  g]'),
        ("exact fun ⟨a, b⟩ => ⟨b, a⟩", "exact fun ⟨a, b⟩ => ⟨b, a⟩"),
    ],
)
def test_rules(written, mended):
    assert rules.mended(Submission(proof=(written,)), frozenset({"omega", "grind"})).proof[0].strip() == mended


def test_tactics_that_exist_are_left_alone():
    submission = Submission(proof=("by_contra h\nnlinarith [h]",))
    assert rules.mended(submission, frozenset({"by_contra", "nlinarith"})) == submission


def test_no_reply_breaks_the_reader_or_the_rules(larger):
    generator = random.Random(2)
    texts = list(FORMS.values())
    for _ in range(600):
        cuts = [(text, *sorted(generator.sample(range(len(text)), 2))) for text in generator.choices(texts, k=3)]
        reply = generator.choice(['"', "'", "\n", "/-", "\ud800"]).join(text[start:end] for text, start, end in cuts)
        if submission := replies.read(larger, reply):
            for reading in tidy.readings(larger, rules.mended(submission, frozenset())):
                assert larger.render(reading).encode()


def test_documents_are_split_on_the_separator_and_long_ones_between_paragraphs():
    paragraph = "word " * 300
    assert passages.split(f"one<EOC>\n\n<EOC>{paragraph}\n\n{paragraph}") == ["one", *[paragraph.strip()] * 2]
