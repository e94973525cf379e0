"""Procedures are learnt, chosen and filled in, refined, and kept as text."""

import json
import re
import shlex
import sys

import pytest
from scripted import prompt_of
from wordscript import fenced, multiplier, question_of, saying, wants_applicability, wants_choice, wants_function

from pyemot import Engine, InputError, Settings
from pyemot.__main__ import main
from pyemot.memory.exchange import from_record
from pyemot.wordmath import rules
from pyemot.wordmath.distil import distil
from pyemot.wordmath.procedures import text
from pyemot.wordmath.procedures.formula import as_formula
from pyemot.wordmath.procedures.function import read_call, read_function
from pyemot.wordmath.procedures.instances import instances
from pyemot.wordmath.procedures.lifting import in_full, lifted, program_of
from pyemot.wordmath.teaching import learn

WHY, NEWER = "Delivery charge = 12 × parcels + 3 × km", "Delivery charge = 15 × parcels + 3 × km"
FIRST = "What is our delivery charge for 4 parcels that go 20 km?"
OTHER = "A customer wants 7 parcels taken 30 km. How much do we charge for the delivery?"
TEAM = '''\
# Ours
- A pallet is 48 cases.

def charge(parcels, km):
    """The delivery charge for some parcels over a distance."""

    return 12 * parcels + 3 * km

Example: What is our delivery charge for 4 parcels that go 20 km?
charge(parcels=4, km=20) -> $108
'''


class Clerk:
    """Writes the function that it is set to, and calls what it is offered on the question's first two numbers."""

    name, body, choice = "charge", "12 * parcels + 3 * km", None

    def __call__(self, body):
        numbers = re.findall(r"\d+", question_of(body))[:2]
        if wants_choice(body):
            return self.choice or f"{body['messages'][-1]['content'].partition('(')[0]}({', '.join(numbers)})"
        if wants_function(body):
            head = f'def {self.name}(parcels, km):\n    """The delivery charge."""'
            return fenced(f"{head}\n    return {self.body}\n\nanswer = {self.name}({', '.join(numbers)})")
        return multiplier(body)


@pytest.fixture
def clerk():
    return Clerk()


@pytest.fixture
def server(endpoint, clerk):
    return endpoint(clerk)


@pytest.fixture
def engine(server):
    with Engine("tiny-1.5b", base_url=server.url) as engine:
        yield engine


@pytest.fixture
def taught(engine):
    return engine.correct(FIRST, 108, because=WHY).learned[0]


def functions(engine):
    return [each.schema for each in engine.memory.entries() if each.schema.kind == "function" and not each.archived]


@pytest.mark.parametrize(
    ("question", "program", "call", "last_line"),
    [
        (
            "A $80 coat is 25% off. What is the price?",
            "cost = 80\noff = 0.25\nprice = cost * (1 - off)\nanswer = price\nunit = '$'",
            "price(cost=80, off=0.25)",
            "return price",
        ),
        (
            "How far is 2.5 km, run twice?",
            "laps = 2\nprint(laps * 2.5)",
            "find_far_km_run(km=2.5, laps=2)",
            "return laps * km",
        ),
        (
            "Share 3 million to 8 towns.",
            "answer = 3000000 / 8",
            "find_share_towns(number_1=3000000, towns=8)",
            "return number_1 / towns",
        ),
        ("Root of 49?", "from math import *\nn = 49\nanswer = sqrt(n)", "find_root(n=49)", "return sqrt(n)"),
        (
            "Grow 500 monthly.",
            "def grow(n, p):\n    return p * n\nstart = 500\nprint(grow(12, p=start))",
            "grow(p=500, n=12)",
            "return p * n",
        ),
        (
            "30 won, 90 lost.",
            "def f(a, b, n):\n    return a / n\nprint(f(30, 90, 120))",
            "f(a=30, b=90)",
            "return a / n",
        ),
        ("A $80 coat is 25% off. What is the price?", "print(80 * 0.75)", None, None),
        ("There are 6 boxes of 6 jars. How many jars?", "print(6 * 6)", None, None),
        ("He has 3 bags of 9 and is 40 years old. How many?", "age = 40\nprint(3 * 9)", None, None),
        ("Grow 50 by 8% for 1 year.", "years = 1\nanswer = 50 * (1 + 0.08) ** years", None, None),
        ("What is 12 * 5?", "print(12)\nprint(12 * 5)", None, None),
    ],
)
def test_a_program_becomes_a_function_of_all_the_questions_numbers(question, program, call, last_line):
    found = lifted(program, distil(question))
    assert (found and str(found), found and found.function.source.splitlines()[-1].strip()) == (call, last_line)
    if found:
        exec(found.program, {})


def test_a_worked_solutions_equations_become_a_program():
    problem = distil("5 trays hold 1,200 buns each, and 7 burn. How many are left?")
    assert program_of("So 5 x 1,200 = 6,000.\n6000 - 7 = 5993", problem) == "step_1 = 5 * 1200\nstep_2 = step_1 - 7"
    assert program_of("5 * 1200 = 6001", problem) == ""


def test_structure_is_apart_from_names_and_steps():
    cuts = read_function("def f(minutes, pieces):\n    cuts = pieces - 1\n    return cuts * minutes")
    gaps, sum_ = (read_function(f"def g(posts, gap):\n    return (posts {sign} 1) * gap") for sign in "-+")
    call = read_call("f(4, pieces=7)", cuts)
    assert (str(call.of(gaps)), call.of(sum_)) == ("g(posts=7, gap=4)", None)


@pytest.mark.parametrize(
    "call", ["f(1)", "f(1, 2, 3)", "f(1, a=2)", "f(1, c=2)", "f(1, 'x')", "f(1, g())", "f(*[1, 2])", "f("]
)
def test_a_call_gives_each_parameter_a_number(call):
    assert read_call(call, read_function("def f(a, b):\n    return a + b")) is None


def test_a_corrections_formula_answers_other_words_in_one_call_and_is_not_called_checked(engine, taught, server):
    assert "108" not in str(server.requests)
    solution = engine.solve(OTHER)
    assert (solution.value, solution.status, solution.model_calls, solution.schemas) == (174, "unchecked", 1, (taught,))
    assert solution.program.endswith("answer = charge(parcels=7, km=30)")
    assert engine.memory.get(taught).uses == 0
    with Engine("m", base_url=server.url, settings=Settings(replay=False)) as other:
        assert other.solve(OTHER).value == 210


@pytest.mark.parametrize(
    ("question", "choice"),
    [
        (OTHER, "none"),
        (OTHER, "charge(7, 25)"),
        (OTHER, "charge(7, 30 / 0)"),
        (OTHER, "charge(7, __import__('os'))"),
        (OTHER.replace("km.", "km, at 5% off."), "charge(7, 30)"),
        (OTHER.replace("km.", "km, twice."), "charge(7, 30)"),
        (f"{OTHER} Round to the nearest ten.", "charge(7, 30)"),
    ],
)
def test_a_call_that_does_not_fit_goes_the_long_way_with_the_reason(engine, taught, clerk, server, question, choice):
    clerk.choice, server.requests = choice, []
    assert engine.solve(question).value == 210
    assert any(WHY in prompt_of(body) for body in server.requests)


@pytest.mark.parametrize(("choice", "status"), [("none", "agreed"), ("charge(7, 25)", "unchecked")])
def test_agreement_is_no_check_where_the_users_procedure_was_chosen_but_not_filled_in(
    engine, taught, clerk, choice, status
):
    clerk.choice = choice
    solution = engine.solve(OTHER)
    assert (solution.value, solution.status) == (210, status)


@pytest.mark.parametrize(
    ("body", "because"),
    [("12 * parcels + 3 * 20", WHY), ("108 + 0 * km", WHY), ("parcels * km + 28", ""), ("parcels + km", WHY)],
)
def test_a_function_that_only_fits_this_question_is_not_kept(engine, clerk, body, because):
    clerk.body = body
    assert "wrote no procedure" in engine.correct(FIRST, 108, because=because).remark
    assert functions(engine) == []


@pytest.mark.parametrize("parcels", [2, 2_000_000])
def test_a_scale_is_passed_and_a_round_trip_is_no_rounding(engine, taught, clerk, parcels):
    clerk.choice = f"charge({parcels}, 30)"
    solution = engine.solve("What is the delivery charge for 2 million parcels on a round trip of 30 km?")
    assert (solution.value, solution.model_calls) == (24_000_090, 1)


@pytest.mark.parametrize(
    ("body", "parcels"), [("12 * parcels + 3 * km", "4000000"), ("parcels * 1000000 * 12 + 3 * km", "4")]
)
def test_a_function_is_learnt_whoever_does_the_scaling(body, parcels):
    problem = distil(FIRST.replace("4", "4 million"))
    call = lifted(f"def charge(parcels, km):\n    return {body}\nanswer = charge(4, 20)", problem)
    assert in_full(call, problem).arguments == {"parcels": parcels, "km": "20"}


@pytest.mark.parametrize(
    ("body", "passed", "value"), [("parcels * km", "400, 0.05", 4), ("parcels * km / 100", "400, 5", 4)]
)
def test_a_percentage_is_passed_as_in_the_example(endpoint, clerk, body, passed, value):
    function = fenced(f'def charge(parcels, km):\n    """The fee."""\n    return {body}\n\nanswer = charge({passed})')
    server = endpoint(lambda body: "charge(500, 0.8)" if wants_choice(body) else function)
    with Engine("tiny-1.5b", base_url=server.url) as engine:
        engine.correct("What is the fee on $400 at 5%?", 20, because="Fee = amount × rate")
        assert engine.solve("Give the fee for $500 at a rate of 0.8%.").value == value


@pytest.mark.parametrize(("probability", "value"), [(0.3, 174), (0.1, 210)])
def test_a_call_that_the_model_was_unwilling_to_begin_is_none(engine, taught, clerk, probability, value):
    clerk.choice = saying("charge(7, 30)", probability)
    assert engine.solve(OTHER).value == value


@pytest.mark.parametrize(("body", "same"), [("(y / 2) / (z / 2) * x", 1.5), ("x / (y / z)", 1.5), ("x / y + z", None)])
def test_formulas_that_are_equal_by_algebra_are_one(body, same):
    call = read_call("f(1, 2, 3)", read_function("def f(a, b, c):\n    return a / b * c"))
    found = as_formula(call, read_function(f"def g(x, y, z):\n    return {body}"))
    assert (found and eval(body, {name: int(text) for name, text in found.arguments.items()})) == same


@pytest.mark.parametrize(("body", "answer", "kept"), [("km", 20, 1), ("12", 12, 0)])
def test_a_procedure_may_hand_back_an_argument_but_no_constant(engine, clerk, body, answer, kept):
    clerk.body = body
    engine.correct(FIRST, answer, because="The charge does not depend on the parcels.")
    assert len(functions(engine)) == kept


def test_a_function_about_something_else_is_not_kept_though_it_gives_the_answer(engine, clerk):
    clerk.body = "km"
    engine.correct("If 4 shirts dry in 20 minutes, how long do 9 need?", 20, because="Shirts dry side by side.")
    assert functions(engine) == []


def test_a_rule_that_may_not_apply_does_not_shut_out_a_procedure(endpoint, clerk):
    server = endpoint(lambda body: saying("no", 0.7) if wants_applicability(body) else clerk(body))
    with Engine("tiny-1.5b", base_url=server.url) as engine:
        engine.correct(FIRST, 108, because=WHY)
        rules.add(engine.memory, from_record({"description": "Fragile parcels cost 5 more to deliver."}))
        solution = engine.solve(OTHER)
    assert (solution.value, "Fragile" in solution.check) == (174, True)


def test_a_correction_with_a_scale_teaches_a_procedure(engine):
    engine.correct(FIRST.replace("4", "4 million"), 48_000_060, because=WHY)
    assert engine.solve(OTHER).value == 174


@pytest.mark.parametrize(("body", "shown"), [("parcels / km * 100", "25%"), ("parcels / km", "0.25")])
def test_a_percentage_is_learnt_and_stays_one(engine, clerk, body, shown):
    clerk.body = body
    engine.correct("What is our load factor for 4 parcels on 20 km?", "20%", because="Load factor = parcels / km × 100")
    assert engine.solve("Give the load factor when 10 parcels go 40 km.").shown == shown


def test_a_formula_is_not_offered_for_another_subject(engine, taught, server):
    server.requests = []
    assert engine.solve("A van carries 7 boxes of 30 lamps. How many lamps?").status == "agreed"
    assert not any(map(wants_choice, server.requests))


def test_a_taught_formula_stops_an_older_one_from_being_replayed(engine):
    ask = "What is the delivery charge if {} parcels go {} km?".format
    assert [engine.solve(ask(n, n + 22)).status for n in (7, 9, 13)] == ["agreed", "agreed", "replayed"]
    engine.correct(FIRST, 108, because=WHY)
    assert (again := engine.solve(ask(13, 35))).value == 261 and again.status == "unchecked"


def test_a_key_counts_help_and_harm_but_retracts_nothing_of_the_users(engine, taught):
    engine.solve(OTHER, key=174)
    engine.solve(OTHER.replace("7", "8"), key=1000)
    entry = engine.memory.get(taught)
    assert (entry.uses, entry.successes, entry.harms, entry.archived) == (2, 1, 1, False)
    assert [each.answer for each in instances(entry.schema)] == ["108", "174"]


@pytest.mark.parametrize(
    ("name", "body", "because", "answer", "kept"),
    [
        ("charge", "12 * parcels + 3 * km + 5 * (km > 25)", "Delivery charge = the usual + 5 beyond 25 km", 179, 2),
        ("fee", "15 * parcels + 3 * km", NEWER, 195, 1),
        ("charge", "12 * parcels + 3 * km * 2", "", 264, 1),
    ],
)
def test_a_contradicted_procedure_is_refined(engine, taught, clerk, name, body, because, answer, kept):
    clerk.name, clerk.body = name, body
    correction = engine.correct(OTHER, answer, because=because)
    (new,) = functions(engine)
    assert (correction.retracted[0], engine.memory.get(taught).harms) == (taught, 1)
    assert len(correction.retracted) == 1 + bool(because)  # a changed formula takes its own answer with it
    assert (f"restore {taught}" in correction.remark, len(instances(new))) == (True, kept)


def test_the_answer_that_came_with_a_formula_goes_when_the_formula_changes(engine, taught, clerk):
    clerk.body = "15 * parcels + 3 * km"
    assert "no longer" in engine.correct(OTHER, 195, because=NEWER).remark
    assert engine.solve(FIRST).value == 120


def test_one_that_was_only_chosen_wrongly_stays(engine, taught, clerk):
    clerk.name, clerk.body = "express", "parcels + km"
    assert engine.correct(OTHER, 37, because="Express charge = parcels + km").retracted == ()
    assert len(functions(engine)) == 2


def test_a_miss_against_a_key_teaches_a_procedure(engine, clerk):
    clerk.body = "parcels + km"
    assert engine.solve(FIRST, key=24).mark == "wrong"
    assert engine.solve("What is the delivery charge when 9 parcels go 50 km?").value == 59


def test_agreed_programs_are_offered_once_a_second_wording_confirms_them(engine, server, endpoint):
    ask = [
        "A crate holds {} bolts. How many are in {} crates?",
        "One crate takes {} bolts. How many bolts do {} crates take?",
    ]
    assert [engine.solve(each.format(13 + n, 5)).status for n, each in enumerate(ask)] == ["agreed"] * 2
    third = "With {} bolts to a crate, how many bolts are there in {} crates?".format
    solution = engine.solve(third(30, 7))
    assert (solution.value, solution.status, solution.model_calls) == (210, "unchecked", 1)
    with Engine("m", base_url=(stranger := endpoint(Clerk())).url) as other:
        assert other.solve(ask[0].format(17, 5)).status == "agreed"
        assert other.solve(third(31, 7)).status == "agreed"
    assert not any(map(wants_choice, stranger.requests))


def test_two_solved_examples_make_one_procedure_with_no_model(engine, tmp_path, server):
    rows = [
        {
            "question": "A tray holds 12 buns, and 4 burn. How many are left of 5 trays?",
            "solution": "5 * 12 = 60\n60 - 4 = 56\n#### 56",
        },
        {
            "question": "Of 3 trays of 20 buns, 7 buns burn. How many are left?",
            "solution": "3 * 20 = 60, and 60 - 7 = 53\n#### 53",
        },
    ]
    (tmp_path / "solved.jsonl").write_text("\n".join(map(json.dumps, rows)))
    learn(engine.memory, tmp_path / "solved.jsonl")
    (schema,) = functions(engine)
    assert (instances(schema)[1].arguments, server.requests) == ({"buns": "20", "burn": "7", "trays": "3"}, [])


def test_a_procedure_is_not_applied_where_a_newer_rule_bears(engine, taught):
    rules.add(engine.memory, from_record({"description": "A delivery to a customer is free."}))
    assert "The model chose" not in engine.solve(OTHER).check


def test_a_teams_file_is_followed_and_exported_as_it_reads(engine, tmp_path, capsys):
    def sync(content):
        (tmp_path / "team.txt").write_bytes(b"\xef\xbb\xbf" + content.replace("\n", "\r\n").encode())
        assert main(["memory", "sync", str(tmp_path / "team.txt"), "--json"]) == 0
        done = json.loads(capsys.readouterr().out)
        return len(done["added"]), len(done["archived"])

    rules.add(engine.memory, from_record({"description": "A drum is 200 litres."}))
    assert [sync(TEAM), sync(TEAM)] == [(2, 0), (0, 0)]
    assert engine.solve(OTHER).value == 174
    assert text.export(engine.memory).split() == TEAM.replace("# Ours", "- A drum is 200 litres.").split()
    assert sync(TEAM.replace("48", "56").replace("12 *", "15 *").replace("$108", "120")) == (2, 2)
    assert engine.solve(OTHER).value == 195
    assert (sync(""), text.export(engine.memory)) == ((0, 2), "- A drum is 200 litres.\n")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("$108", "$109", "Line 10: .* does not give"),
        ("- A", "A", "Line 2 is no rule"),
        ("(parcels, km):", "(parcels, km)", "Line 4: a procedure is"),
        ("# Ours", "- A pallet is 56 cases.", "contradict"),
    ],
)
def test_a_faulty_file_changes_nothing(engine, old, new, cause):
    with pytest.raises(InputError, match=cause):
        text.sync(engine.memory, TEAM.replace(old, new), "team.txt")
    assert text.export(engine.memory).strip() == ""


def test_a_procedure_is_shown_and_edited(engine, taught, monkeypatch, capsys, tmp_path):
    def edit(change):
        script = (
            f"import sys, pathlib; p = pathlib.Path(sys.argv[1]); p.write_text(p.read_text('utf-8'){change}, 'utf-8')"
        )
        monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", script]))
        return main(["memory", "edit", taught])

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    main(["memory", "show", taught])
    shown = capsys.readouterr().out
    assert all(part in shown for part in ("def charge(parcels, km):", WHY, "km=20) -> 108", "your correction"))
    assert (edit(""), edit(".replace('12 *', '15 *')"), [each.id for each in functions(engine)]) == (0, 2, [taught])
    assert "your text is in" in capsys.readouterr().err
    assert edit(".replace('12 *', '15 *').replace('108', '120')") == 0
    assert (engine.memory.get(taught).archived, engine.solve(OTHER).value) == (True, 195)
