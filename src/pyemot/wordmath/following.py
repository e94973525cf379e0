"""Which house rules the model is told, which an answer used, and whether it can be trusted to have followed them."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from pyemot.errors import OutOfTime
from pyemot.memory import Memory, Schema
from pyemot.wordmath import computing
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.facts import Fact, fact, terms
from pyemot.wordmath.numerals import numerals
from pyemot.wordmath.proposer import Candidate, Proposer
from pyemot.wordmath.rules import bearing_on, quoted
from pyemot.wordmath.solution import Outcome

# How sure a small model must be that a rule does not apply: for it not to be told, and for that to raise no doubt.
_NOT_TOLD, _BEYOND_DOUBT, _EVEN = 0.9, 0.98, 0.5
_AMOUNTS = terms("$ € £ ¥ ₹ % percent off dollars pounds euros")


def briefed(proposer: Proposer, memory: Memory) -> Proposer:
    """The proposer with the rules that bear on its question.

    A small model applies whatever it is told. So it is first asked about each rule that has a word which nothing
    names. It is told one whose subject is named, or that may conflict with another, whatever it says.
    """
    facts = [(rule, _fact(rule, proposer.problem)) for rule in bearing_on(proposer.problem, memory)]
    told: list[Schema] = []
    unsure, named = [], terms(proposer.problem.question)
    for rule, each in facts:
        others = [other for _, other in facts if other is not each]
        unnamed = (each.subject - named) | (each.said - named - _AMOUNTS).difference(*(o.subject for o in others))
        links = [link for link in told if not fact(link.description).numbers]
        against = _against([*links, rule], proposer) if proposer.small and each.numbers and unnamed else 0
        if each.subject <= named or any(map(each.may_conflict, others)):
            against = min(against, _EVEN)
        if against < _NOT_TOLD:
            told.append(rule)
            named |= each.said
        unsure += [rule] * (0 < against < _BEYOND_DOUBT)
    return replace(proposer, rules=told, unsure=unsure)


def used(rules: Sequence[Schema], working: str, problem: Problem) -> list[Schema]:
    """Those whose numbers the working has, and those with none that lead to them or that the question names."""
    numbers = {numeral.value for numeral in numerals(working)}
    facts = [(rule, _fact(rule, problem)) for rule in rules]
    counted = [each for _, each in facts if _shows(each, numbers, problem)]
    others = frozenset[str]().union(*(each.subject for _, each in facts if each.numbers and each not in counted))
    return [
        rule for rule, each in facts if each in counted or not (each.numbers or _leads_only_to(each, others, counted))
    ]


def credited(outcome: Outcome, proposer: Proposer, made: Sequence[Candidate] = ()) -> Outcome:
    """A rule is taken on trust, so an answer names those that it used. A doubt about one leaves it unchecked."""
    if not ((proposer.rules or proposer.unsure) and outcome.answer):
        return outcome
    working = _live_numbers(outcome.program) if outcome.program else outcome.reasoning
    applied = used(proposer.rules, working, proposer.problem)
    doubt = next(_doubts(outcome, applied, proposer, made), "")
    credit = f"It uses your house {'rules' if len(applied) > 1 else 'rule'}: {quoted(applied)}" * bool(applied)
    check = " ".join(filter(None, (outcome.check, doubt, credit)))
    return replace(
        outcome, status="unchecked" if doubt else outcome.status, check=check, used=[*outcome.used, *applied]
    )


def is_hasty(program: str, proposer: Proposer) -> bool:
    """With a rule's numbers to attend to, both of a small model's attempts may drop one of the question's."""
    is_at_risk = proposer.small and proposer.rules and proposer.problem.written
    return bool(is_at_risk) and not computing.uses_every_number(program, proposer.problem)


def _doubts(
    outcome: Outcome, applied: Sequence[Schema], proposer: Proposer, made: Sequence[Candidate]
) -> Iterator[str]:
    """A rule that any attempt used bears on the question, so both halves of an agreement must use it.

    A small model's attempts tend to overlook the same rule, or the same part of one, and then they agree.
    """
    rules, problem = proposer.rules, proposer.problem
    for a, b in combinations(rules, 2):
        if fact(a.description).may_conflict(fact(b.description)) and (a in applied or b in applied):
            yield f"Your rules {quoted([a, b], ' and ')} may conflict, and the answer depends on which holds."
    counting = [rule for rule in rules if _fact(rule, problem).numbers]
    tried = [rule for each in made for rule in used(counting, each.text, problem)]
    meant = [rule for rule in rules if rule in tried or _is_meant(rule, rules, terms(problem.question))]
    if proposer.small and not any(rule in applied for rule in counting):
        meant += counting[:1]
    if ignored := [rule for rule in rules if rule in meant and rule not in applied]:
        yield f"It does not use your rule {quoted(ignored)}, which seems to bear on it."
    if not outcome.is_agreement:
        return
    if proposer.unsure:
        yield f"The model is not sure that this rule of yours applies: {quoted(proposer.unsure)}"
    reasoned = used(counting, outcome.reasoning, problem)
    if any(rule in applied and rule not in reasoned for rule in counting):
        yield "The reasoning gets there without a rule that the program uses, so it confirms nothing."
    if proposer.small and any(fact(rule.description).figures > 1 for rule in applied):
        yield "A rule has several parts, and a small model's attempts often miss the same one."
    if is_hasty(outcome.program, proposer):
        yield "The program leaves out a number of the question, perhaps in favour of a rule's."


def _fact(rule: Schema, problem: Problem) -> Fact:
    """A number in a rule's subject that the question does not repeat is no label, as in "The first 3 are free"."""
    found = fact(rule.description)
    return replace(found, numbers=found.numbers or tuple(set(found.labels) - set(problem.quantities)))


def _against(chain: Sequence[Schema], proposer: Proposer) -> float:
    """The probability of the model's `no`, or 0 for a `yes`. One that is not known counts as even."""
    with suppress(OutOfTime):
        reply = proposer.ask("applies", grammar='root ::= "yes" | "no"', chain=chain)
        if reply.text.strip().lower().startswith("yes"):
            return 0
        return max([_EVEN, *(probability for text, probability in reply.tokens[:1] if text.strip().lower() == "no")])
    return _EVEN


def _live_numbers(program: str) -> str:
    """To quote a rule in a comment or a docstring is not to use it."""
    constants = (node for node in computing.sources(ast.parse(program)) if isinstance(node, ast.Constant))
    return " ; ".join(repr(node.value) for node in constants if not isinstance(node.value, str))


def _shows(rule: Fact, numbers: set[Fraction], problem: Problem) -> bool:
    """A number that the question gives too shows nothing, unless the question names all that the rule does."""
    given = set() if rule.terms <= terms(problem.question) else set(problem.quantities)
    return any((computing.spellings(number) - {number + 1} - given) & numbers for number in rule.numbers)


def _is_meant(rule: Schema, rules: Sequence[Schema], asked: frozenset[str]) -> bool:
    """The question has its every word, or names a thing that another rule puts in the class that it speaks of."""
    mine, others = fact(rule.description), [fact(each.description) for each in rules if each is not rule]
    classes = (each.said for each in others if not each.numbers and each.subject <= asked)
    return mine.terms <= asked or bool(mine.numbers and mine.subject and any(mine.subject <= said for said in classes))


def _leads_only_to(rule: Fact, unused: frozenset[str], counted: Sequence[Fact]) -> bool:
    return bool(rule.said & unused) and not any(rule.said & each.subject for each in counted)
