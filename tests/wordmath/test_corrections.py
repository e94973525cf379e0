"""House rules, corrections, and what refinement teaches."""

import json
from pathlib import Path

import pytest
from scripted import prompt_of
from wordscript import CRATES, fenced, in_turn, multiplier, question_of, wants_program

from pyemot import Engine, InputError, Settings
from pyemot.memory import Entry
from pyemot.memory.exchange import from_record
from pyemot.wordmath.teaching import taught_schema

RIGHT, WRONG = "So 1250 * 48 = 60000.\nThe answer is 60000.", "So 1250 + 48 = 1298.\nThe answer is 1298."
PROGRAM = "bolts = 1250\ntotal = bolts * 48\nprint(total)"
RULE = "A pallet is 48 cases."
PALLETS = "How many cases are on 3 pallets?"
CUTS = "A log is sawn into 7 pieces, and each cut takes 4 minutes. How many minutes does it take?"
OTHER_CUTS = "Each cut through a plank takes 3 minutes. How many minutes until it is sawn into 9 pieces?"
WHY = "There is one cut fewer than there are pieces."


def sawing(body):
    """Counts a cut for every piece, unless it is told why not."""
    pieces, minutes = (7, 4) if question_of(body) == CUTS else (9, 3)
    saved = int(WHY in prompt_of(body))
    if wants_program(body):
        return fenced(f"cuts = {pieces} - {saved}\nprint(cuts * {minutes})")
    total = (pieces - saved) * minutes
    return f"So {pieces - saved} * {minutes} = {total}.\nThe answer is {total}."


def methods(engine):
    return [entry.schema for entry in engine.memory.entries() if entry.schema.is_method and not entry.archived]


@pytest.mark.parametrize("model", ["strong", "tiny-1.5b"])
def test_a_house_rule_goes_to_both_attempts_of_the_questions_it_bears_on(endpoint, model):
    server = endpoint(multiplier)
    with Engine(model, base_url=server.url) as engine:
        crowd = [taught_schema(f"We ship {n} pallets. How many cases?", f"The answer is {n}.") for n in range(2, 20)]
        engine.memory.put([from_record({"description": RULE}), *map(Entry, crowd)])
        before = len(list(engine.memory.entries()))
        solution = engine.solve("We ship 3 pallets on each of 5 days. How many cases?")
        assert [RULE in prompt_of(body) for body in server.requests] == [True, True]
        assert RULE in solution.check
        assert not [entry for entry in list(engine.memory.entries())[before:] if entry.schema.origin == "learned"]

        assert RULE not in engine.solve("A pupil reads 12 pages a day. How many in 9 days?").check
        assert not any(RULE in prompt_of(body) for body in server.requests[2:])


def test_a_new_house_rule_stops_a_stored_program_from_answering(endpoint):
    with Engine("m", base_url=endpoint(multiplier).url) as engine:

        def status(hours, weeks):
            return engine.solve(f"A clerk works {hours} hours a week. How many hours in {weeks} weeks?").status

        assert [status(35, 13), status(38, 14), status(39, 15)] == ["agreed", "agreed", "replayed"]
        engine.memory.put([from_record({"description": "A clerk has every fourth week off work."})])
        assert status(37, 16) == "agreed"


@pytest.mark.parametrize("model", ["strong", "tiny-1.5b"])
def test_a_reason_that_is_kept_in_words_carries_over_but_is_never_called_agreed(endpoint, model):
    server = endpoint(sawing)
    with Engine(model, base_url=server.url) as engine:
        assert engine.solve(CUTS).value == 28
        asked = len(server.requests)
        correction = engine.correct(CUTS, 24, because=WHY)
        assert "24" not in prompt_of(server.requests[asked])
        (lesson,) = methods(engine)
        assert (correction.learned[0], lesson.pinned) == (lesson.id, True)
        assert lesson.steps == (WHY,)
        assert "28" in "".join(engine.memory.get(name).schema.solution for name in correction.retracted)
        solution = engine.solve(OTHER_CUTS)
    assert (solution.value, solution.status, solution.schemas) == (24, "refined", (lesson.id,))
    assert f"({lesson.id}), but nothing checks that it followed it" in solution.check
    assert "Nothing new was kept in the memory." in Path(solution.trace).read_text("utf-8")


def test_a_correction_retracts_the_stored_program_and_an_earlier_correction(endpoint):
    with Engine("m", base_url=endpoint(multiplier).url) as engine:
        questions = [
            f"A rope of {a} meters is cut {b} times. How long is it?" for a, b in [(35, 13), (38, 14), (39, 15)]
        ]
        assert [engine.solve(question).status for question in questions][-1] == "replayed"
        first = engine.correct(questions[2], 38, because="Cutting loses a little.")
        again = engine.solve(questions[2], remember=False)
        assert (again.value, again.status) == (38, "unchecked")
        second = engine.correct(questions[2], 39, because="Cutting loses nothing.")
        assert set(first.learned) <= set(second.retracted)
        assert [lesson.steps for lesson in methods(engine)] == [("Cutting loses nothing.",)]


@pytest.mark.parametrize(
    ("question", "because", "is_rule"),
    [
        *((PALLETS, fact, True) for fact in (RULE, "There are 48 cases on a pallet.", "Pallets take 48 cases.")),
        (PALLETS, "A pallet is four layers of twelve cases.", True),
        *((PALLETS, step, False) for step in ("It is 3 * 48 = 144.", "It should be 144.", "3 pallets are 12 dozen.")),
        *((CUTS, count, False) for count in ("7 pieces need only 6 cuts.", "There are six cuts.", "The log needs 6.")),
        *((CUTS, count, False) for count in ("He makes a total of 6 cuts.", "The sixth is the last of six.")),
    ],
)
def test_a_correction_holds_and_only_a_standing_fact_becomes_a_house_rule(endpoint, question, because, is_rule):
    server = endpoint(multiplier)
    with Engine("m", base_url=server.url) as engine:
        learned = engine.correct(question, 144, because=because).learned
        assert engine.memory.get(learned[0]).schema.is_note is is_rule
        again = engine.solve(f" {question.lower()}")
        assert (again.value, again.status, again.model_calls) == (144, "unchecked", 0)
        asked = len(server.requests)
        assert engine.solve(question.replace("3", "5").replace("7", "9")).value != 144
        assert any(because in prompt_of(body) for body in server.requests[asked:]) is is_rule
        engine.memory.forget(learned[-1])
        assert engine.solve(question).value != 144


@pytest.mark.parametrize("because", ["Time = minutes × (pieces - 1) × 100 / 100", "The two ends are not cuts."])
def test_a_formula_or_a_method_with_a_number_is_no_house_rule(endpoint, because):
    with Engine("m", base_url=endpoint(multiplier).url) as engine:
        engine.correct(CUTS, 24, because=because)
        assert [each.steps for each in methods(engine)] == [(because,)]


def test_a_key_works_without_programs(endpoint):
    with Engine("tiny-1.5b", base_url=endpoint(multiplier).url, settings=Settings(anchor=False)) as engine:
        assert [engine.solve(CRATES, key=key).mark for key in (1, 60000)] == ["wrong", "right"]


def test_the_command_says_when_only_the_answer_could_be_kept(emot, endpoint):
    done = emot("correct", CUTS, "24", "--model", "m", "--base-url", endpoint(sawing).url, "--json")
    assert (done.returncode, "this question alone" in json.loads(done.stdout)["remark"]) == (0, True)


@pytest.mark.parametrize(
    ("question", "answer", "because", "cause"),
    [("Make 24 from 3, 3, 8 and 8", "1", "", "puzzle"), (CUTS, " ", "", "empty"), (CUTS, "24", "x" * 5000, "too long")],
)
def test_a_bad_correction_is_refused(endpoint, question, answer, because, cause):
    with Engine("m", base_url=endpoint(multiplier).url) as engine, pytest.raises(InputError, match=cause):
        engine.correct(question, answer, because=because)


@pytest.mark.parametrize("reasoning", [RIGHT, WRONG])
def test_an_expected_answer_never_affects_the_memory(endpoint, tmp_path, reasoning):
    def memory_after(expect):
        server = endpoint(in_turn([reasoning], [PROGRAM]))
        with Engine("m", base_url=server.url, memory=tmp_path / f"{expect}.db") as engine:
            engine.solve(CRATES, expect=expect)
            return [(entry.schema.id, entry.activation, entry.successes) for entry in engine.memory.entries()]

    assert memory_after(None) == memory_after(60000) == memory_after(1298)


@pytest.mark.parametrize(("step", "kept"), [("Multiply the two.", True), ("Multiply by 48.", False)])
def test_in_the_papers_way_both_attempts_get_the_brief_and_the_procedure(endpoint, step, kept):
    def script(body):
        task = body["messages"][0]["content"]
        if task.startswith("Restate"):
            return "Goal: all the bolts."
        return f"Kind: Equal loads in boxes.\n- {step}" if task.startswith("Turn") else multiplier(body)

    server = endpoint(script)
    with Engine("m", base_url=server.url, settings=Settings(paper=True, replay=False)) as engine:
        solution = engine.solve(CRATES)
        recalled = engine.memory.get(solution.schemas[0]).schema
        learned = [entry.schema.steps for entry in engine.memory.entries() if entry.schema.origin == "learned"]
    for prompt in map(prompt_of, server.requests[1:3]):
        assert "all the bolts" in prompt and recalled.steps[0] in prompt and recalled.example not in prompt
    assert (solution.status, "independent" in solution.check, learned) == ("agreed", False, [(step,)] * kept)
