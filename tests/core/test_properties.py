"""What holds for any input to the lexer, splicing, numerals and the journal. Every run draws the same examples."""

import tempfile
from collections import Counter
from contextlib import closing, suppress
from fractions import Fraction
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pyemot.jobs.journal import Journal
from pyemot.lean.tasks import inplace, lexer
from pyemot.lean.tasks.formats import load_task, parse_task
from pyemot.lean.tasks.task import Submission
from pyemot.memory import Lesson
from pyemot.wordmath.numerals import numerals, write

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=HealthCheck)


def joined(*pieces, least=0):
    return st.lists(st.sampled_from(pieces), min_size=least, max_size=25).map("".join)


ANY_LEAN = joined(
    *"\"'\\«»()[]#r.\n λ⟨1é", "--", "/-", "-/", "/--", "@[", ":=", "def ", "theorem ", "open ", " in ", "x"
)
PROSE = joined("sorry", " ", "{{code}}", "theorem t", "\n", "é", "'", "𝔽", "(")
HIDDEN = st.one_of(
    PROSE.map(lambda text: f"/- {text} /- {text} -/ {text} -/"),
    PROSE.map(lambda text: "-- " + text.replace("\n", " ")),
    PROSE.map(lambda text: f'#check "{text}\\""'),
    PROSE.map(lambda text: f'#check r#"{text}"{text}"#'),
)
TACTICS = st.lists(
    st.sampled_from(["simp", "omega -- done", 'trace "{{proof}}"', "exact ⟨h₁, 𝔽⟩"]), min_size=1, max_size=3
)
THEOREMS = st.lists(
    st.tuples(HIDDEN, st.sampled_from(["by sorry", "by\n  sorry", "sorry"]), TACTICS), min_size=1, max_size=4
)


@seeded
@given(ANY_LEAN | st.text())
def test_tokens_cover_all_but_the_spaces(text):
    position = 0
    for token in lexer.scan(text):
        assert position <= token.start < token.end and token.text == text[token.start : token.end]
        assert not text[position : token.start].strip()
        position = token.end
    assert not text[position:].strip()


@seeded
@given(HIDDEN)
def test_comments_and_strings_hide_their_words(hidden):
    text = f"def before := 1\n{hidden}\ndef after := 2"
    assert lexer.words(text) - {"#check"} == {"def", "before", "after"}
    assert [command.name for command in lexer.commands(text) if command.keyword != "#check"] == ["before", "after"]
    assert lexer.rename(text, {"sorry": "x", "after": "later"}) == text.replace("after", "later")


@seeded
@given(ANY_LEAN, st.integers(0, 8))
def test_shifting_keeps_the_code_and_can_be_undone(text, by):
    shifted = lexer.shift(text, by)
    assert [token.text for token in lexer.tokens(shifted)] == [token.text for token in lexer.tokens(text)]
    assert lexer.shift(shifted, -by) == text


def file_and_proofs(theorems):
    source = "".join(f"{above}\ntheorem t{n} : True := {hole}\n\n" for n, (above, hole, _) in enumerate(theorems))
    return source, tuple("\n".join(tactics) for *_, tactics in theorems)


@seeded
@given(THEOREMS)
def test_splicing_fills_each_hole_and_changes_nothing_else(theorems):
    source, proofs = file_and_proofs(theorems)
    task = parse_task(source)
    assert [hole.declaration for hole in task.gaps] == [f"t{n}" for n in range(len(theorems))]
    assert task.render() == task.source
    layout = task.layout(Submission(proof=proofs))
    assert [text.removeprefix("by").split() for text in layout.filling("proof")] == [text.split() for text in proofs]
    undone = layout.text
    for span in reversed([span for span in layout.spans if span.kind == "proof"]):
        undone = f"{undone[: span.start]}sorry{undone[span.end :]}"
    assert undone == task.source


@seeded
@given(THEOREMS, st.sampled_from(["", "\ufeff"]), st.sampled_from(["\n", "\r\n"]), st.sets(st.integers(0, 3)))
def test_writing_in_place_is_splicing_with_the_files_own_line_ends(theorems, mark, newline, left_open):
    source, proofs = file_and_proofs(theorems)
    submission = Submission(proof=tuple("" if n in left_open else text for n, text in enumerate(proofs)))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "Task.lean")
        path.write_bytes((mark + source.replace("\n", newline)).encode())
        task = load_task(path)
        inplace.write(task, task.changes(submission))
        assert path.read_bytes().decode() == mark + task.render(submission).replace("\n", newline)


@seeded
@given(st.fractions() | st.builds(Fraction, st.integers(), st.sampled_from([8, 10**9, 625])))
def test_a_written_value_is_exact(value):
    text = write(value)
    found = [numeral.value for numeral in numerals(text)]
    assert Fraction(text) == value
    assert found == ([abs(value.numerator), value.denominator] if "/" in text else [abs(value)])


@seeded
@given(
    st.integers(0, 10**15),
    st.integers(0, 99),
    st.sampled_from([(True, ",", "."), (True, "\u202f", "."), (False, ".", ","), (False, " ", ","), (False, ",", ".")]),
    st.sampled_from("0٠०０"),
)
def test_a_number_is_read_in_any_grouping_and_script(whole, cents, style, zero):
    english, group, point = style
    digits = {ord("0") + digit: ord(zero) + digit for digit in range(10)}
    text = f"{f'{whole:,}'.replace(',', group)}{point}{cents:02}".translate(digits)
    (found,) = numerals(f"It is {text}, in all.", english=english)
    assert (found.value, found.text, found.start) == (whole + Fraction(cents, 100), text, len("It is "))


@seeded
@given(joined(*"019,. \u00a0٣万a/") | st.text(), st.booleans())
def test_numerals_take_every_digit_once(text, english):
    found = numerals(text, english=english)
    assert all(text[numeral.start : numeral.end] == numeral.text for numeral in found)
    assert [*filter(str.isdecimal, "".join(numeral.text for numeral in found))] == [*filter(str.isdecimal, text)]


ANY_JSON = st.recursive(st.none() | st.integers() | st.text(), lambda inner: st.lists(inner, max_size=3), max_leaves=4)
CRASHES = st.sampled_from([None, None, "before learning", "after learning"])


@settings(seeded, max_examples=40)
@given(st.lists(st.tuples(st.sampled_from("abc"), ANY_JSON, CRASHES), max_size=8), st.randoms(use_true_random=False))
def test_the_journal_does_and_teaches_each_task_once_whatever_crashes(tasks, rng):
    """Tasks may repeat, and are shuffled between runs. `learnt` stands for a memory, which counts each `once` once."""
    learnt, done, crashes, rows = {}, [], [crash for *_, crash in tasks], [task[:2] for task in tasks]

    def learn(lesson, once):
        crash = crashes.pop() if crashes else None
        if crash != "before learning":
            learnt[once] = lesson.recalled[0]
        if crash:
            raise KeyboardInterrupt

    def finish(path):
        rng.shuffle(rows)
        with suppress(KeyboardInterrupt), closing(Journal(path, {}, learn)) as journal:
            for row in rows:
                record = {"status": "agreed", "answer": row[1]}
                if journal.get(key := journal.key(row)) is None:
                    done.append(repr(row))
                    journal.put(key, record, Lesson("math", [repr(row)]))
                assert journal.get(key) == record
            return True

    with tempfile.TemporaryDirectory() as folder:
        assert any(finish(Path(folder, "resume")) for _ in range(len(tasks) + 1))
    assert Counter(done) == Counter(learnt.values()) == Counter(map(repr, rows))
