"""Reading tasks, finding holes and splicing. No Lean is run."""

import json
import random

import pytest

from pyemot.errors import InputError
from pyemot.lean.solve.recollection import Shape
from pyemot.lean.tasks import formats, imports, lexer, tidy
from pyemot.lean.tasks.formats import find_tasks, load_task, parse_task
from pyemot.lean.tasks.task import Submission

MARKED = """\
-- !benchmark @start import type=solution
import Mathlib.Data.List.Basic
-- !benchmark @end import
-- !benchmark @start solution_aux
def base : Nat := 2
def scale (n : Nat) : Nat := base * n
def secretHelper (n : Nat) : Nat := n + n
-- !benchmark @end solution_aux
@[reducible] def twice_precond (n : Nat) (s : String) : Prop := True
-- !benchmark @start code_aux
def secretStep := 1
-- !benchmark @end code_aux
def twice (n : Nat) (s : String) (h_precond : twice_precond n s) : Nat :=
  -- !benchmark @start code
  secretHelper n
  -- !benchmark @end code
def twice_postcond (n : Nat) (result : Nat) : Prop := result = scale n
-- !benchmark @start proof_aux
theorem secretLemma : True := trivial
-- !benchmark @end proof_aux
theorem twice_spec_satisfied (n : Nat) (s : String) (h_precond : twice_precond n s) :
    twice_postcond n (twice n s h_precond) := by
  -- !benchmark @start proof
  exact secretProof
  -- !benchmark @end proof
"""


@pytest.fixture
def marked_folder(tmp_path):
    parameters = [{"param_name": "n", "param_type": "Nat"}, {"param_name": "s", "param_type": "String"}]
    signature = {"signature": {"name": "twice", "parameters": parameters, "return_type": "Nat"}}
    (tmp_path / "task.lean").write_text(MARKED, encoding="utf-8")
    (tmp_path / "task.json").write_text(json.dumps(signature))
    (tmp_path / "test.json").write_text(json.dumps([{"input": {"n": "3", "s": 'a "b"\\'}, "expected": 6}]))
    return tmp_path


def holes(source):
    found = parse_task(source).holes
    return [(h.kind, h.declaration, h.tactic, h.nested) for h in found if h.kind in ("code", "proof")]


def test_a_reference_solution_is_blanked_but_what_the_spec_uses_stays(marked_folder):
    task = load_task(marked_folder)
    assert task.format == "verina"
    assert "secret" not in task.source
    assert "def base" in task.source
    assert "def scale" in task.source
    assert task.tests == '#guard twice (3 : Nat) ("a \\"b\\"\\\\" : String) lcProof == (6 : Nat)'


def test_proof_only_keeps_the_code_and_blanks_the_proof(marked_folder):
    task = load_task(marked_folder, proof_only=True)
    assert (task.code_holes, task.given_code) == ((), "secretHelper n")
    assert "secretProof" not in task.source
    assert "secretLemma" not in task.source


def test_a_marked_task_is_checked_with_helpers_and_its_tests(marked_folder, judge, compiles):
    solution = {"helpers": "def add (n : Nat) := n + n", "code": "add n"}
    solution |= {
        "lemmas": "theorem add_ok : twice_postcond n (add n) := by\n  simp [twice_postcond, scale, base, add]; omega"
    }
    result = judge(load_task(marked_folder), **solution, proof="exact add_ok")
    assert (result.status, result.tests_passed) == ("verified", 1), result.reason
    assert compiles(result.text)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def f : Nat :=\nsorry", ("code", "f", False, False)),
        ("def f : Nat := by sorry", ("code", "f", True, False)),
        ("@[simp] private def f (n : Nat := 0) : Nat := n + sorry", ("code", "f", False, True)),
        ("def f : Nat → Nat\n  | 0 => 1\n  | n + 1 => sorry", ("code", "f", False, False)),
        ("def f : Fin 2 := ⟨1, by sorry⟩", ("proof", "f", True, False)),
        ("def f (n : Nat) : Nat := f (n / 2)\ndecreasing_by sorry", ("proof", "f", True, False)),
        ("theorem t :\nlet x := 1\nx = 1 :=\nsorry", ("proof", "t", False, False)),
        ("theorem t : P := by\n  intro h\n  admit", ("proof", "t", True, False)),
        ("theorem t : P := by\n  cases h with\n  | inl h => sorry", ("proof", "t", True, False)),
        ("theorem t : P := by constructor <;> sorry", ("proof", "t", True, True)),
        ("lemma t : |x| = 1 := by exact ⟨rfl, sorry⟩", ("proof", "t", False, True)),
        ('-- sorry\n/- /- sorry -/ sorry -/\ndef s := "sorry"\ndef c := \'"\'\nexample : sorry_free := sorry',
         ("proof", "", False, False)),
    ],
)  # fmt: skip
def test_holes_are_told_apart(source, expected):
    assert holes(source) == [expected]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("theorem t : True := trivial -- sorry", "nothing to fill"),
        ("theorem t : sorry := trivial", "statement of t has a hole"),
        ("#check (sorry : Nat)", "line 1 is not inside"),
        ("example : P := sorry\n" * 1001, "more than 1,000 holes"),
        ("x" * 1_000_001, "over the limit"),
        ("theorem t : \ud800 := sorry", "not valid Unicode"),
    ],
    ids=range(6),
)
def test_unusable_tasks_are_refused(source, message):
    with pytest.raises(InputError, match=message):
        parse_task(source)


def test_helpers_go_before_a_declaration_s_comments_attributes_and_mutual_block():
    task = parse_task(
        "def a := 1\n\nmutual\n/-- F. -/\n@[simp]\ndef f : Nat := sorry\nend\n\n"
        "-- Why.\nopen Nat in\ntheorem t : P := sorry"
    )
    text = task.render(Submission(helpers="def h := 1", lemmas="def l := 1"))
    assert "def h := 1\n\nmutual" in text
    assert "def l := 1\n\n-- Why.\nopen Nat in" in text


def test_a_file_as_windows_saves_it_reads_the_same(larger, tmp_path):
    (tmp_path / "larger").mkdir()
    for file in larger.path.parent.iterdir():
        (tmp_path / "larger" / file.name).write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    saved = load_task(tmp_path / "larger")
    assert (saved.source, saved.holes, saved.tests) == (larger.source, larger.holes, larger.tests)


def test_finding_tasks(tmp_path):
    for name, text in {
        "t10/task.lean": "x", "t2/task.lean": "x", "deep/a.lean": "def a := sorry", "done.lean": "def a := 1",
        ".lake/b.lean": "def b := sorry", "notes.txt": "sorry",
    }.items():  # fmt: skip
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert [formats.task_id(path) for path in find_tasks([tmp_path, tmp_path / "t2"])] == ["a", "t2", "t10"]
    for path, message in [("absent", "does not exist"), ("notes.txt", "neither")]:
        with pytest.raises(InputError, match=message):
            find_tasks([tmp_path / path])


def test_only_missing_libraries_are_dropped():
    task = parse_task(
        "/- A -/\nimport Mathlib.Tactic -- all\nimport Mine\nimport Aesop\ntheorem t (n : ℕ) : P := sorry"
    )
    adapted = imports.adapt(task, lambda module: module == "Aesop")
    assert imports.imported(adapted.source) == ["Mine", "Aesop"]
    assert adapted.dropped_imports == ("Mathlib.Tactic",)
    assert adapted.render(Submission(proof=("rfl",))).endswith("(n : ℕ) : P := by\n  rfl")
    assert imports.adapt(task, lambda module: True) is task


@pytest.mark.parametrize(
    ("solution", "message"),
    [
        ([], "JSON object"),
        ({"code": "a"}, 'needs "proof"'),
        ({"code": 1, "proof": "x"}, "must be text"),
        ({"code": ["a", "b"], "proof": "x"}, 'needs "code"'),
        ({"code": "\udc00", "proof": "x"}, "not valid Unicode"),
    ],
)
def test_unusable_solutions_are_refused(solution, message, larger):
    with pytest.raises(InputError, match=message):
        tidy.read_solution(larger, solution)


def test_only_the_terms_of_an_interpolated_string_are_renamed():
    text = r"""s!"x {x} \{x} {f "x}" {a := x}}{s!"{x}"}" ++ "{x}" ++ x"""
    renamed = r"""s!"x {y} \{x} {f "x}" {a := y}}{s!"{y}"}" ++ "{x}" ++ y"""
    assert lexer.rename(text, {"x": "y"}) == renamed


def test_tokens_follow_each_other_and_leave_out_only_spaces():
    chance = random.Random(0)
    for _ in range(2000):
        text = "".join(chance.choices(['s!"', '"', "{", "}", "x", " ", "\\", "/-", "-/"], k=10))
        found = list(lexer.scan(text))
        assert all(token.text == text[token.start : token.end] != "" for token in found)
        assert "".join(token.text for token in found).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize(
    ("code", "written"),
    [("3", "3"), ("n.succ", "n.succ"), ("(n + 1)", "(n + 1)"), ("n + 1", "(n + 1)"), ("(n) + (1)", "((n) + (1))")],
)
def test_a_nested_filling_gets_parentheses_unless_it_is_one_piece(code, written, task_file):
    task = task_file("def f (n : Nat) : Nat := sorry * 2")
    assert task.layout(Submission((code,))).filling("code") == [written]


def test_reindenting_leaves_strings_alone():
    assert lexer.shift('f "a\n b"\n  x', 2) == 'f "a\n b"\n    x'


PIECES = [
    "sorry",
    "\n",
    "\n  ",
    " ",
    "--",
    "/-",
    "-/",
    '"',
    "'",
    "{{proof}}",
    "{{code}}",
    "by",
    ":=",
    "(",
    ")",
    "é∀",
    "x",
]
PIECES += [
    "\ntheorem t : P ",
    "\ndef f ",
    "where",
    "\r",
    "\t",
    "`",
    "@[",
    "]",
    "«",
    "unfold larger",
    "|",
    "\nopen A in",
]


def test_splicing_never_touches_the_task_s_own_text(larger):
    generator = random.Random(0)
    for _ in range(500):
        texts = ["".join(generator.choices(PIECES, k=generator.randrange(12))) for _ in range(4)]
        for reading in tidy.readings(larger, Submission((texts[0],), (texts[1],), texts[2], texts[3])):
            layout = larger.layout(reading)
            text = layout.text
            for hole, span in reversed(list(zip(larger.holes, layout.spans, strict=True))):
                text = text[: span.start] + larger.source[hole.start : hole.end] + text[span.end :]
            assert text == larger.source
            assert "\r" not in layout.text


def test_any_text_is_a_task_or_a_clear_error():
    generator = random.Random(1)
    tasks = 0
    for _ in range(3000):
        source = "".join(generator.choices(PIECES, k=generator.randrange(16)))
        try:
            task = parse_task(source)
        except InputError:
            continue
        tasks += 1
        assert Shape(task).key
        assert [span.kind for span in task.layout().spans] == [hole.kind for hole in task.holes]
    assert tasks > 10


@pytest.mark.parametrize("seed", range(5))
def test_a_version_of_a_long_file_has_the_commands_that_it_would_have_alone(seed):
    chance = random.Random(seed)
    pieces = ["theorem t : P := by\n  simp\n", "/-- doc -/\n", "@[simp]\n", "def f := 1\n", "open X in\n", "open X\n"]
    pieces += ["private ", "/- def g\n", "-/\n", '"\n', "end\n", "\n"]
    parts = chance.choices(pieces, [20, 4, 4, 20, 3, 3, 3, 1, 3, 1, 2, 9], k=200)
    for _ in range(40):
        parts[chance.randrange(len(parts))] = chance.choice(pieces)
        text = "".join(parts[: chance.randrange(120, 200)])
        assert lexer.commands(text) == lexer._commands_from(text, 0)
