"""Finds the procedures that may fit a question, and has the model choose one and give its arguments."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pyemot.memory import FUNCTION, Entry, Memory, Schema
from pyemot.templates import render
from pyemot.wordmath import computing, rules
from pyemot.wordmath.answers import Answer, named, read_answer
from pyemot.wordmath.answers.showing import shown
from pyemot.wordmath.answers.units import read_unit
from pyemot.wordmath.answers.values import Number
from pyemot.wordmath.distil import Problem, distil
from pyemot.wordmath.facts import terms
from pyemot.wordmath.procedures import replay
from pyemot.wordmath.procedures.function import Call, Function, literals, read_call, read_function
from pyemot.wordmath.procedures.instances import instances, result
from pyemot.wordmath.procedures.lifting import figures, in_full, totals
from pyemot.wordmath.proposer import Proposer
from pyemot.wordmath.solution import Outcome
from pyemot.wordmath.substitution import put_back

SOURCE = "source"  # in a procedure's data: a key of `SOURCES`
SOURCES = {
    "correction": "your correction",
    "text": "text that you wrote",
    "key": "a miss against your key",
    "example": "your solved example",
    "agreed": "a program that the reasoning agreed with",
}
_NEED_A_SECOND_INSTANCE = ("example", "agreed")
_CANDIDATES, _MOST_OFFERED = 8, 3
# Least cosine similarities. A method may be for any subject, so less is asked of one that takes as many numbers.
ALIKE, _ALIKE_IF_NAMED, _METHOD, _METHOD_OF_THAT_SHAPE = 0.65, 0.5, 0.4, 0.3
_BEHIND_THE_BEST = 0.1
_WILLING = 0.2  # the least probability of a call's first token
_NAMED = 0.5  # the share of the words in a function's names that a question must have
_FORMS = ("", "fraction", "mixed", "scientific")  # a call cannot give these, of which the first is a rounding


@dataclass(frozen=True)
class Choice:
    """`answer` is None where the call does not fit the question."""

    schema: Schema
    call: Call
    answer: Answer | None

    @property
    def outcome(self) -> Outcome:
        check = (
            f"The model chose the procedure {self.call.function.name}, which comes from {source_of(self.schema)}, and "
            "filled it in. Nothing checks that it fits this question. If the procedure is wrong, correct the answer "
            f"or run `emot memory forget {self.schema.id}`."
        )
        return Outcome("unchecked", check, self.answer, self.call.program, used=[self.schema])

    def doubted(self, outcome: Outcome) -> Outcome:
        """The user taught this procedure because the usual way goes wrong, so that way cannot vouch for itself here."""
        if not self.schema.is_method or not outcome.is_agreement:
            return outcome
        doubt = (
            f"The model chose your procedure {self.call.function.name} but could not fill it in, so it was not applied."
        )
        return replace(outcome, status="unchecked", check=f"{outcome.check} {doubt}")


def source_of(schema: Schema) -> str:
    return SOURCES.get(str(schema.data.get(SOURCE)), SOURCES["text" if schema.origin == "user" else "agreed"])


def is_alike(entry: Entry, problem: Problem) -> bool:
    """Its example is close to the question, or fairly close and about the same quantities."""
    function = read_function(entry.schema.program)
    return entry.similarity >= (_ALIKE_IF_NAMED if function and _is_named(function, problem) else ALIKE)


def offered(proposer: Proposer, memory: Memory) -> list[Entry]:
    """Only a procedure that was learnt under the very rules that bear on the question, and no two alike.

    A wording that has a formula of its own is left to replay, or to the model, whose answer extends what is replayed.
    """
    problem, told = proposer.problem, {rule.id for rule in proposer.rules}
    certain = told - {rule.id for rule in proposer.unsure}
    if not (count := len(figures(problem))) or any(named.asks_for(form, problem) for form in _FORMS):
        return []
    is_known = any(not entry.archived for entry, _ in replay.formulas(problem, memory))
    methods = memory.recall("math", problem.gist, _CANDIDATES, FUNCTION, "methods")
    others = [each for each in memory.recall("math", problem.gist, _CANDIDATES, FUNCTION) if _is_ready(each)]
    found: list[tuple[Entry, Function]] = []
    for entry in [*methods, *(each for each in others if each.schema.origin == "user" or not is_known)]:
        schema, function = entry.schema, read_function(entry.schema.program)
        if not function or not certain <= set(schema.data.get(rules.UNDER, ())) <= told:
            continue
        is_that_shape = count == (len(figures(distil(schema.example))) if schema.example else len(function.required))
        is_for_any_subject = is_that_shape and "=" not in "".join(schema.steps)  # a formula names its quantities
        least = _METHOD_OF_THAT_SHAPE if is_for_any_subject or _is_named(function, problem) else _METHOD
        fits = entry.similarity >= least if schema.is_method else is_that_shape and is_alike(entry, problem)
        is_new = all(
            function.name != other.name and (schema.is_method or function.structure()[0] != other.structure()[0])
            for _, other in found
        )
        if fits and is_new:
            found.append((entry, function))
    best = max((entry.similarity for entry, _ in found), default=0)
    close = [each for each, _ in found if each.similarity >= best - _BEHIND_THE_BEST * (1 + each.schema.is_method)]
    return close[:_MOST_OFFERED]


def apply(proposer: Proposer, entries: Sequence[Entry]) -> Choice | None:
    """None where the model chooses none.

    A small model says `none` too readily. So the grammar makes it call one, and its willingness to begin decides.
    """
    choices = [(entry.schema, function) for entry in entries if (function := read_function(entry.schema.program))]
    if not choices:
        return None
    problem = proposer.problem
    grammar = render("wordmath/prompts/choose.gbnf", functions=[each for _, each in choices], small=proposer.small)
    reply = proposer.ask("choose", grammar=grammar, choices=choices)
    is_unwilling = any(probability < _WILLING for _, probability in reply.tokens[:1])
    for schema, function in () if reply.cut or is_unwilling else choices:
        found = re.fullmatch(rf"(?s)\W*(?:python\n)?(?:answer = )?({function.name}\(.*\))\W*", reply.text)
        if not found or not (call := read_call(found[1], function)):
            continue
        call = in_full(call, problem, percentages=_takes_fractions(schema, function))
        unit = next((each.unit for each in reversed(instances(schema)) if each.unit), "")
        is_vouched = unit == "%" or ((known := read_unit(unit)) and named.is_vouched(known, problem))
        answer = result(call, problem, proposer.budget, unit if is_vouched else "")
        if misfit := next(_misfits(call, schema, answer, proposer), ""):
            proposer.trace.add("choose", f"{call} is not used, since {misfit}.")
        if misfit or not answer:
            return Choice(schema, call, None)
        if "/" in answer.text and isinstance(answer.meaning, Number) and "/" not in str(schema.data.get("answer")):
            answer = shown(replace(answer.meaning, inexact=True), problem)  # as a decimal, like its example
        proposer.trace.add("apply", f"{call} gives {answer}", program=call.program, procedure=schema.id)
        return Choice(schema, call, answer)
    return None


def _is_named(function: Function, problem: Problem) -> bool:
    names = terms(" ".join([function.name, *function.parameters]))
    return bool(names) and len(names & terms(problem.question)) >= _NAMED * len(names)


def _takes_fractions(schema: Schema, function: Function) -> bool:
    """Whether its example passed 5% as 0.05."""
    first, example = read_call(schema.solution, function), distil(schema.example) if schema.example else Problem("")
    fractions = {min(each.values) for each in figures(example) if min(each.values) < each.numeral.value}
    return bool(first and fractions & literals(*map(ast.parse, first.arguments.values())))


def _is_ready(entry: Entry) -> bool:
    """One from before parameters had names has no sample call, and is only replayed."""
    schema = entry.schema
    is_confirmed = schema.data.get(SOURCE) not in _NEED_A_SECOND_INSTANCE or len(instances(schema)) - entry.harms > 1
    return is_confirmed and bool(schema.solution or schema.origin == "user")


def _misfits(call: Call, schema: Schema, answer: Answer | None, proposer: Proposer) -> Iterator[str]:
    """Signs that the question is not of the procedure's kind, or that the call misreads it."""
    problem, function = proposer.problem, call.function
    if answer is None:
        yield "it gives no answer"
        return
    given = computing.forms(problem, proposer.told) | totals(problem).keys()
    for name in function.required:
        if not literals(ast.parse(call.arguments[name])) & given:
            yield f"the question does not give {name}"
    first = read_call(schema.solution, function) if schema.example else None
    if _left_out(call, problem) > (_left_out(first, distil(schema.example)) if first else 0):
        yield "it leaves out a number of the question"
    if put_back(answer, problem)[0] is False:
        yield "its result does not satisfy the question's equations"
    before = [known for each in instances(schema) if (known := read_answer(each.answer))]
    if not schema.is_method and not _oddities(answer) <= set[str]().union(*map(_oddities, before)):
        yield "no confirmed instance had such a result"


def _left_out(call: Call, problem: Problem) -> int:
    """A number in words may also be one of the function's own, as in `twice`, or part of an argument."""
    passed = literals(*map(ast.parse, call.arguments.values()))
    sums = [pair for total, pair in totals(problem).items() if total in passed - set(problem.quantities)]
    passed = passed.union(*sums)
    scales = {max(each.values) / each.numeral.value for each in figures(problem) if max(each.values) in passed - {0}}
    in_words = set(problem.spelled) - passed - scales - literals(*call.function.body) - {1}
    return sum(not figure.values & passed for figure in figures(problem)) + len(in_words)


def _oddities(answer: Answer) -> set[str]:
    """A part of a bus or a negative count shows a case that the procedure has not met."""
    if answer.value is None:
        return {"no number"}
    return {name for name, holds in (("negative", answer.value < 0), ("part", answer.value.denominator > 1)) if holds}
