"""House rules are kept current, followed to others, and named where they were used."""

import pytest
from scripted import prompt_of
from wordscript import fenced, in_turn, saying, wants_applicability, wants_program

from pyemot import Engine
from pyemot.memory.exchange import from_record
from pyemot.wordmath import rules
from pyemot.wordmath.distil import distil
from pyemot.wordmath.facts import fact

OLD, NEW = "A pallet is 48 cases.", "A pallet is 56 cases."
PALLETS = "How many cases are on 3 pallets?"
HOLT, TRADE = "Holt Ltd is a trade customer.", "Trade customers get 10% off."


def add(engine, text):
    return rules.add(engine.memory, from_record({"description": text}))


def told(engine, question):
    return [rule.description for rule in rules.bearing_on(distil(question), engine.memory)]


def reasoning(calculation):
    return f"{calculation} = {eval(calculation)}\nThe answer is {eval(calculation)}."


@pytest.fixture
def engine_giving(endpoint):
    def open_engine(calculation):
        open_engine.server = endpoint(in_turn([reasoning(calculation)], [f"answer = {calculation}"]))
        return Engine("m", base_url=open_engine.server.url)

    return open_engine


@pytest.mark.parametrize(
    ("one", "other", "relation"),
    [
        (OLD, NEW, "replaces"),
        (OLD, "Each pallet now holds fifty-six cases", "replaces"),
        ("VAT is 20%.", "VAT is 17.5%.", "replaces"),
        ("Plan 2 costs $40.", "Plan 2 costs $45.", "replaces"),
        (TRADE, "Trade customers get 15% off.", "replaces"),
        (OLD, "There are 56 cases on a pallet.", "unclear"),
        (OLD, "A pallet of wine is 56 cases.", "unclear"),
        (HOLT, "Holt Ltd is a retail customer.", "unclear"),
        ("We take 5% off orders over 100.", "We take 5% off orders over 200.", "unclear"),
        (OLD, "A pallet weighs 56 kg.", "none"),
        (OLD, "A crate is 56 cases.", "none"),
        (OLD, "There are 48 cases on a pallet.", "none"),
        ("Plan 1 costs $40.", "Plan 2 costs $45.", "none"),
        ("The KX-200 costs $40.", "The KX-300 costs $45.", "none"),
        ("Orders over $100 get 5% off.", "Orders over $200 get 8% off.", "none"),
        (HOLT, "Birch & Co is a retail customer.", "none"),
    ],
)
def test_how_two_rules_stand(one, other, relation):
    for a, b in ((fact(one), fact(other)), (fact(other), fact(one))):
        assert ("replaces" if a.replaces(b) else "unclear" if a.may_conflict(b) else "none") == relation


def test_a_rule_replaces_its_older_self_and_that_can_be_undone(emot):
    old = emot("memory", "add", OLD).stdout.split()[0]
    assert f"emot memory restore {old}" in emot("memory", "add", NEW).stderr
    with Engine("no-such-file.gguf") as engine:
        assert told(engine, PALLETS) == [NEW]
        assert NEW in emot("memory", "restore", old).stderr
        assert told(engine, PALLETS) == [OLD]


def test_what_was_learnt_under_a_rule_goes_with_it(engine_giving):
    with engine_giving("3 * 48") as engine:
        first = engine.correct(PALLETS, 144, because=OLD)
        lesson = engine.correct("We ship 3 full pallets. How many cases go?", 144, because="Count every pallet.")
        second = engine.correct("How many cases are on 2 pallets?", 112, because=NEW)
        assert OLD in second.remark and {*first.learned, *lesson.learned} <= set(second.retracted)
        assert engine.solve(PALLETS).status == "unchecked"
        assert not any("48" in prompt_of(body) for body in engine_giving.server.requests[-2:])


def test_also_when_the_rule_is_erased(engine_giving):
    with engine_giving("3 * 48") as engine:
        rule, correction = engine.correct(PALLETS, 144, because=OLD).learned
        assert rules.erase(engine.memory, [rule]).retracted == (correction,)
        assert engine.memory.get(correction).archived


def test_so_does_an_example_that_a_new_rule_contradicts(engine_giving):
    with engine_giving("3 * 10") as engine:
        assert engine.solve(PALLETS).status == "agreed"
        assert add(engine, "A lorry takes 26 drums.").retracted == ()
        assert add(engine, OLD).retracted
        assert {entry.schema.origin for entry in engine.memory.entries() if not entry.archived} == {"starter", "user"}


def test_an_answer_that_depends_on_an_unclear_conflict_is_never_checked(engine_giving):
    with engine_giving("3 * 48") as engine:
        add(engine, OLD)
        assert engine.solve(PALLETS).status == "agreed"
        assert OLD in add(engine, "There are 56 cases on a pallet.").remark
        solution = engine.solve(PALLETS)
    assert (solution.status, "may conflict" in solution.check) == ("unchecked", True)


def test_the_status_names_only_the_rules_that_were_used(engine_giving):
    with engine_giving("200 - 200 * 10 / 100") as engine:
        for text in (HOLT, TRADE, "An order takes 4 days to arrive."):
            add(engine, text)
        solution = engine.solve("Holt Ltd places an order of £200. What do they pay?")
    assert "4 days" in prompt_of(engine_giving.server.requests[0])
    assert (solution.status, *(text in solution.check for text in (HOLT, TRADE, "4 days"))) == (
        "agreed",
        True,
        True,
        False,
    )


def test_an_answer_that_ignores_a_linked_rule_is_not_checked(engine_giving):
    with engine_giving("200 * 3") as engine:
        for text in (HOLT, TRADE):
            add(engine, text)
        solution = engine.solve("Holt Ltd orders 3 desks at £200. What do they pay?")
    assert (solution.status, f'does not use your rule "{TRADE}"' in solution.check) == ("unchecked", True)


@pytest.mark.parametrize(
    ("later", "program", "status"),
    [
        ("9 * 3", "9 * 3", "unchecked"),
        ("9 * 3", "9 * 3 if 9 > 4 else 0", "unchecked"),
        ("(9 - 4) * 3", "9 * 3", "refined"),
    ],
)
def test_attempts_that_do_without_a_rule_cannot_outvote_one_that_used_it(endpoint, later, program, status):
    script = in_turn([reasoning("(9 - 4) * 3"), reasoning(later)], [f"answer = {program}"])

    def with_a_second_program(body):
        return fenced(f"answer = {later}") if "put a brief comment" in prompt_of(body) else script(body)

    with Engine("tiny-1.5b", base_url=endpoint(with_a_second_program).url) as engine:
        add(engine, "The first 4 days of storage are free.")
        solution = engine.solve("Storage costs £3 a day. What do I pay for 9 days of storage?")
    assert (solution.value, solution.status) == (eval(later), status)


@pytest.mark.parametrize(
    ("said", "probability", "is_told", "status"),
    [
        ("yes", 0.6, True, "agreed"),
        ("no", 0.7, True, "unchecked"),
        ("no", None, True, "unchecked"),
        ("no", 0.95, False, "unchecked"),
        ("no", 0.99, False, "agreed"),
    ],
)
def test_a_small_model_is_asked_whether_a_rule_that_is_not_named_applies(endpoint, said, probability, is_told, status):
    rule = "We add a fee of 17 dollars to every order for the hill district."

    def script(body):
        if wants_applicability(body):
            return saying(said, probability) if probability else said
        calculation = "4 * 9" + " + 17" * (rule in prompt_of(body))
        return fenced(f"answer = {calculation}") if wants_program(body) else reasoning(calculation)

    with Engine("tiny-1.5b", base_url=endpoint(script).url) as engine:
        add(engine, rule)
        solution = engine.solve("An order of 4 bags at 9 dollars goes up to the hills. What is the bill?")
    assert (solution.value, solution.status) == (36 + 17 * is_told, status)
    assert status == "agreed" or rule in solution.check


@pytest.mark.parametrize(("model", "status"), [("tiny-1.5b", "unchecked"), ("m", "agreed")])
@pytest.mark.parametrize(
    ("rule", "calculation"),
    [
        ("A pallet is 48 cases, and one more as a spare.", "3 * 48 / 2"),
        ("A pallet weighs 25 kg.", "3 * 2"),
        (OLD, "48 / 2"),
    ],
)
def test_a_small_model_is_not_trusted_where_it_may_have_passed_something_over(
    endpoint, rule, calculation, model, status
):
    server = endpoint(in_turn([reasoning(calculation)], [f"answer = {calculation}"]))
    with Engine(model, base_url=server.url) as engine:
        add(engine, rule)
        assert engine.solve("What do 3 pallets come to, in 2 vans?").status == status


@pytest.mark.parametrize(
    ("texts", "question", "calculation", "doubt"),
    [
        ([OLD, "These days we only fit 56 cases on each pallet."], PALLETS, "3 * 48", "may conflict"),
        (
            [HOLT, "Trade customers get 10% off paint."],
            "Holt Ltd buys a £200 door. What is due?",
            "200 * 0.9",
            "not sure",
        ),
    ],
)
def test_a_small_models_no_hides_neither_a_conflict_nor_a_rule_that_is_named(
    endpoint, texts, question, calculation, doubt
):
    script = in_turn([reasoning(calculation)], [f"answer = {calculation}"])
    server = endpoint(lambda body: saying("no", 0.99) if wants_applicability(body) else script(body))
    with Engine("tiny-1.5b", base_url=server.url) as engine:
        for text in texts:
            add(engine, text)
        solution = engine.solve(question)
    assert (solution.status, doubt in solution.check) == ("unchecked", True)


def test_an_agreement_that_leaves_out_a_number_is_worked_again(endpoint):
    def script(body):
        calculation = "48 - 5" if body["messages"][0]["role"] == "system" else "3 * 48 - 5"
        is_program = "Python program" in body["messages"][0]["content"]
        return fenced(f"answer = {calculation}") if is_program else reasoning(calculation)

    with Engine("tiny-1.5b", base_url=endpoint(script).url) as engine:
        add(engine, OLD)
        solution = engine.solve("We sold 5 cases out of 3 pallets. How many are left?")
    assert (solution.value, solution.status) == (139, "refined")


def test_a_small_models_objection_to_a_rules_terms_gets_a_second_look(endpoint):
    objection = "Cannot be answered: the size of a case is not given."
    server = endpoint(in_turn([objection, reasoning("3 * 48")], ["answer = 3 * 48"]))
    with Engine("tiny-1.5b", base_url=server.url) as engine:
        add(engine, OLD)
        solution = engine.solve(PALLETS)
    assert (solution.value, solution.status, "size of a case" in solution.check) == (144, "unchecked", True)


def test_a_shared_unit_brings_no_second_rule():
    with Engine("m", base_url="http://127.0.0.1:9") as engine:
        for text in ("Our courier bills each parcel as at least 7 kg.", "We add 17 dollars to orders for the hills."):
            add(engine, text)
        assert len(told(engine, "We send 6 parcels by courier, at 3 dollars each. How many dollars is the bill?")) == 1


def test_links_are_followed_among_rules_of_one_pattern():
    others = [f"{name} Ltd is a retail customer." for name in ("Birch", "Norcott", "Vane")]
    chain = ["A lorry takes 26 pallets.", OLD, "A case is 12 tins."]
    with Engine("no-such-file.gguf") as engine:
        for text in (*others, HOLT, TRADE, "Retail customers get 2% off.", *chain):
            add(engine, text)
        assert told(engine, "Holt orders £200 of goods. What is the bill?") == [HOLT, TRADE]
        assert set(told(engine, "How many tins fill 2 lorries?")) == set(chain)
        assert told(engine, "A pupil reads 12 pages a day. How many in 9 days?") == []
