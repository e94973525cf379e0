"""Questions with no answer or with two, and facts that nobody gave."""

import json

import pytest
from wordscript import CRATES, in_turn

from pyemot import Engine, Settings
from pyemot.memory.exchange import from_record
from pyemot.wordmath import objections

PAY = "Priya worked 46 hours. What is her pay?"
INVOICE = "An invoice is dated 31 April 2027 and is due 30 days later. What is the due date?"
STOCK = "We had 120 boxes and shipped 85 and then 60. How many boxes are left?"
NO_RATE = "Cannot be answered: the hourly rate is not given."
INVENTS = "hourly_rate = 10\nanswer = 46 * hourly_rate"


@pytest.fixture
def solve(endpoint):
    def run(question, reasonings, programs, model="strong"):
        server = endpoint(in_turn(reasonings, programs))
        with Engine(model, base_url=server.url, settings=Settings(recall="off")) as engine:
            return engine.solve(question)

    return run


@pytest.mark.parametrize("model", ["strong", "tiny-1.5b"])
@pytest.mark.parametrize(
    ("question", "reasoning", "program", "cause"),
    [
        (PAY, NO_RATE, INVENTS, "hourly rate"),
        (PAY, "The hourly rate is not given, so her pay cannot be determined from 46 hours.", INVENTS, "hourly rate"),
        (PAY, "We need her rate, which is missing.\nThe answer is unknown.", INVENTS, "rate"),
        (PAY, "Assuming $15 an hour, 46 * 15 = 690.\nThe answer is $690.", "raise Unanswerable('no rate')", "no rate"),
        (PAY, NO_RATE, "print('The rate is not given, so I cannot calculate it')", "hourly rate"),
        (
            INVOICE,
            "April has only 30 days, so 31 April does not exist.",
            "raise ValueError('There is no such date here')",
            "April",
        ),
    ],
)
def test_an_objection_that_stands_ends_the_question_at_once(solve, model, question, reasoning, program, cause):
    solution = solve(question, [reasoning], [program], model)
    assert (solution.status, solution.answer, solution.model_calls) == ("unanswerable", "", 2)
    assert cause in solution.check


@pytest.mark.parametrize(
    ("reply", "objects"),
    [
        ("The missing number is 4.", False),
        ("The answer is 3 apples are missing.", False),
        ("The answer is No, he cannot solve it in time.", False),
        ("The number of girls is unknown, so call it x.\nThe answer is 5.", False),
        ("No real x fits.\nThe answer is no solution.", False),
        ("The rate for the 46 hours is not given.", True),
        ("There isn't enough information to work out her pay.", True),
        ("It cannot be determined. If we assume $15, the answer is $690.", True),
    ],
)
def test_what_is_an_objection(reply, objects):
    assert bool(objections.in_reasoning(reply, PAY)) is objects


def test_a_program_that_computes_cannot_show_that_the_facts_fit(solve):
    objection = "Cannot be answered: it is impossible to ship 145 of 120 boxes."
    assert solve(STOCK, [objection], ["answer = 120 - 85 - 60"]).status == "unanswerable"
    assert solve(STOCK, ["The answer is -25."], ["answer = 120 - 85 - 60"]).status == "unchecked"


def test_but_it_shows_that_nothing_is_missing(solve):
    objection = "Cannot be answered: the size of a crate is not given."
    lasting = solve(CRATES, [objection], ["answer = 1250 * 48"])
    assert (lasting.status, lasting.value, "objected" in lasting.check) == ("unchecked", 60000, True)
    assert solve(CRATES, [objection, "The answer is 60000."], ["answer = 1250 * 48"]).status == "refined"


@pytest.mark.parametrize(
    ("question", "answer", "program", "assumed"),
    [
        (PAY, 460, INVENTS, ["hourly_rate = 10"]),
        (PAY, 1380, "# Assuming that each is 30 dollars\nanswer = 46 * 30", ["Assuming that each is 30 dollars"]),
        (PAY, 782, "answer = 46 * 17", ["answer = 46 * 17"]),
        ("How many lorries do 36 pallets need?", 3, "per_lorry = 12\nanswer = 36 / per_lorry", ["per_lorry = 12"]),
        ("How many hours are 5 days?", 120, "hours_per_day = 24\nanswer = 5 * hours_per_day", []),
        ("Of 180 fish, 75% go. How many stay?", 45, "staying = 25\nanswer = 180 * staying / 100", []),
        ("A grain is 2.5 × 10⁻³ g. What are 800?", 2, "grain = 2.5e-3\nanswer = 800 * grain", []),
        ("A van costs 18k. What do 3 cost?", 54000, "van = 18000\nanswer = 3 * van", []),
        ("A cake takes 2 3/4 eggs. What do 8 take?", 22, "each = 2.75\nanswer = 8 * each", []),
        ("Of at least 40 cars, 15 go. How many stay?", 25, "print(40 - 15)", ['"at least 40" means exactly 40']),
        ("Of at least 40 cars, 15 go. At least how many stay?", 25, "print(40 - 15)", []),
        ("A lot has 15 cars more than 40. How many has it?", 55, "print(40 + 15)", []),
        ("A van takes at most 40 boxes. How many trips are 90?", 3, "print(-(-90 // 40))", []),
        ("How many legs have 5 spiders?", 40, "legs_each = 8\nanswer = 5 * legs_each", []),
        ("What times 7 is 91?", 13, "limit = 500\nanswer = [n for n in range(limit) if 7 * n == 91][0]", []),
        ("A price rises 25% twice. By what factor?", 1.5625, "price = 80\nanswer = price * 1.25 * 1.25 / price", []),
    ],
)
def test_a_number_that_nobody_gave_is_listed_and_the_answer_is_not_checked(solve, question, answer, program, assumed):
    solution = solve(question, [f"The answer is {answer}."], [program])
    assert (solution.record()["assumptions"], solution.status) == (assumed, "unchecked" if assumed else "agreed")


def test_so_is_one_that_the_reasoning_admits_but_not_one_from_a_house_rule(endpoint):
    server = endpoint(in_turn(["I assume a rate of $10 an hour.\nThe answer is $460."], ["answer = 46 * 10"]))
    with Engine("strong", base_url=server.url) as engine:
        assert engine.solve(PAY).assumptions == ("I assume a rate of $10 an hour.",)
        engine.memory.put([from_record({"description": "Priya's pay is $10 an hour."})])
        assert engine.solve(PAY).status == "agreed"


def test_a_dispute_is_not_settled_by_a_supposition(solve):
    question, supposed = "There are 14 trays of 6 to 10 buns. How many buns?", "Assume that each holds the average."
    reasonings = ["The answer is 84.", f"{supposed}\nThe answer is 112."]
    solution = solve(question, reasonings, ["answer = 14 * (6 + 10) / 2"], "tiny-1.5b")
    assert (solution.value, solution.status, solution.assumptions) == (112, "unchecked", (supposed,))


def test_a_small_model_writes_a_new_program_in_place_of_a_repair(endpoint):
    server = endpoint(in_turn(["The answer is 60000."], ["answer = bolts * 48", "answer = 1250 * 48"]))
    steps = []
    with Engine("tiny-1.5b", base_url=server.url, settings=Settings(recall="off")) as engine:
        assert engine.solve(CRATES, on_step=steps.append).status == "refined"
    assert [step.name for step in steps if step.name in ("program", "commented")] == ["program", "commented"]


def test_a_question_with_two_readings_gets_both(solve):
    both = "either 25% (if points) or 21% (if relative)"
    solution = solve("A margin of 20% rose by 5%. What is it now?", [f"The answer is {both}."], ["answer = 20 + 5"])
    assert (solution.status, solution.answer, solution.model_calls) == ("unchecked", both, 2)


def test_the_command_exits_with_1(emot, endpoint):
    done = emot("solve", PAY, "--json", "--model", "m", "--base-url", endpoint(in_turn([NO_RATE], [INVENTS])).url)
    assert (done.returncode, json.loads(done.stdout)["status"]) == (1, "unanswerable")


TALLEST = "Ann is taller than Bob, and Bob than Cy. Who is the tallest?"
FINDS_ANN = 'answer = max(["Cy", "Bob", "Ann"], key=["Cy", "Bob", "Ann"].index)'


@pytest.mark.parametrize(
    ("objection", "second", "status", "calls"),
    [
        ("their heights are not given", "The answer is Ann.", "unchecked", 3),
        ("their heights are not given", "The answer is Bob.", "unanswerable", 3),
        ("their heights are not given", "Cannot be answered: no heights.", "unanswerable", 3),
        ("the facts contradict each other", "The answer is Ann.", "unanswerable", 2),
    ],
)
def test_a_small_model_looks_again_where_its_program_found_no_number(solve, objection, second, status, calls):
    solution = solve(TALLEST, [f"Cannot be answered: {objection}.", second], [FINDS_ANN], "tiny-1.5b")
    assert (solution.status, solution.model_calls) == (status, calls)
    assert solution.answer == "Ann" * (status == "unchecked")


def test_a_small_models_program_is_the_guess_for_what_is_no_number(solve):
    solution = solve(TALLEST, ["The answer is Bob.", "The answer is Cy."], [FINDS_ANN, "1 / 0"], "tiny-1.5b")
    assert (solution.answer, solution.status) == ("Ann", "unchecked")
