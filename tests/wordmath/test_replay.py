import pytest
from wordscript import in_turn, multiplier

from pyemot import Engine
from pyemot.wordmath.distil import distil
from pyemot.wordmath.procedures.wording import roles, wording

ASK = "{} packs {} jars in each box. How many jars are in {} boxes?".format


@pytest.fixture
def engine(endpoint):
    with Engine("m", base_url=endpoint(multiplier).url) as engine:
        yield engine


def statuses(engine, *questions):
    return [engine.solve(question).status for question in questions]


def test_two_different_instances_earn_replay(engine):
    assert statuses(engine, ASK("Ada", 12, 5), ASK("Ada", 12, 5), ASK("Bo", 7, 9)) == ["agreed"] * 3
    with Engine("no-such-file.gguf") as cold:
        solution = cold.solve(ASK("Cy", "1,000,000,007", 10**12))
    assert (solution.status, solution.value, solution.model_calls) == ("replayed", 1_000_000_007 * 10**12, 0)


@pytest.mark.parametrize(("first", "third"), [([60], "replayed"), ([69, 60], "agreed")])
def test_a_refined_answer_confirms_a_program_but_stores_none(endpoint, first, third):
    reasonings = [f"The answer is {n}." for n in (*first, 93, 63, 12)]
    programs = ["print(12 * 5)"] * len(first) + ["print(7 * 9)"] * 2 + ["print(3 * 4)"]
    with Engine("m", base_url=endpoint(in_turn(reasonings, programs)).url) as engine:
        assert statuses(engine, ASK("Ada", 12, 5), ASK("Bo", 7, 9), ASK("Cy", 3, 4))[1:] == ["refined", third]


def test_similar_wording_is_not_enough(engine):
    statuses(engine, ASK("Ada", 12, 5), ASK("Bo", 7, 9))
    assert statuses(engine, ASK("Cy", 3, 4).replace("are in", "are not in")) == ["agreed"]


def test_a_result_of_a_new_shape_goes_to_the_model(engine):
    statuses(engine, ASK("Ada", 12, 5), ASK("Bo", 7, 9))
    assert engine.solve(ASK("Cy", 2.5, 3)).model_calls > 0


def test_a_number_that_may_be_bound_by_coincidence_is_not_varied(endpoint):
    ask = "A farm has {} hens and {} barns. How many legs have the hens?".format
    script = in_turn(["The answer is 30.", "The answer is 38."], ["print(15 * 2)", "print(19 * 2)"])
    with Engine("m", base_url=endpoint(script).url) as engine:
        assert statuses(engine, ask(15, 2), ask(19, 2), ask(40, 2)) == ["agreed", "agreed", "replayed"]
        assert engine.solve(ask(40, 3)).status != "replayed"


def test_a_program_that_a_later_instance_contradicts_is_retracted(endpoint):
    script = in_turn(["The answer is 17.", "The answer is 63."], ["print(12 + 5)", "print(7 * 9)"])
    with Engine("m", base_url=endpoint(script).url) as engine:
        statuses(engine, ASK("Ada", 12, 5), ASK("Bo", 7, 9))
        programs = {e.schema.program.splitlines()[-1]: e.archived for e in engine.memory.entries() if e.schema.key}
        assert programs == {"    return jars + boxes": True, "    return jars * boxes": False}
        assert engine.solve(ASK("Cy", 3, 4)).status != "replayed"


def test_the_user_can_retract_a_program_for_good(engine, emot):
    statuses(engine, ASK("Ada", 12, 5), ASK("Bo", 7, 9))
    (program_id,) = engine.solve(ASK("Cy", 3, 4)).schemas
    assert emot("memory", "forget", program_id).returncode == 0
    assert statuses(engine, ASK("Cy", 3, 4), ASK("Di", 6, 8), ASK("Ed", 9, 4)) == ["agreed"] * 3


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Ada has 3 pens. She buys 4. How many has she?", "Tom has 30 pens.  He buys 1,400. How many has he?", False),
        ("Ada has 3, Bo has 4. How many does Ada own?", "Ada has 3, Bo has 4. How many does Bo own?", False),
        ("Ada has 3, Bo has 4. How many has she?", "Ada has 3, Bo has 4. How many has he?", False),
        ("Tom has 3 and his aunt 4. How many has he?", "Tom has 3 and his aunt 4. How many has she?", False),
        ("Tom has 3 and his aunt 4. How many has she?", "Ada has 3 and her aunt 4. How many has she?", False),
        ("Tom has 3, a girl has 4. How many has he?", "Tom has 3, a girl has 4. How many has she?", False),
        ("Tom has 3, the vet has 4. How many has he?", "Ada has 3, the vet has 4. How many has he?", False),
        ("Tom has 3. Ada borrows 4. How many has he?", "Tom has 3. Ada borrows 4. How many has she?", False),
        ("Tom has 3, Ada has 4. How many has he?", "Ada has 3, Tom has 4. How many has he?", False),
        ("Tom has 3, Ada has 4. How many does Tom own?", "Bo has 3, Cy has 4. How many does Bo own?", True),
        ("Add 3 and 4.", "Multiply 3 and 4.", False),
        ("What is 3 + 4?", "What is 3 - 4?", False),
        ("What is 3 + 4?", "What is 3 + -4?", False),
        ("Everyone has 3 of 4 pens. How many?", "Nobody has 3 of 4 pens. How many?", False),
        ("March has 3 of 4 fairs. How many?", "April has 3 of 4 fairs. How many?", False),
        ("Convert 3 GB and 4 GB.", "Convert 3 MB and 4 MB.", False),
    ],
)
def test_wording_matches_apart_from_numbers_and_names(one, other, same):
    first, second = ((wording(problem), roles(problem)) for problem in map(distil, (one, other)))
    assert (first == second) is same
