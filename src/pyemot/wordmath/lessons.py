"""What one question teaches the memory. Only a checked answer or a key makes its outcome known."""

from collections.abc import Sequence
from dataclasses import replace

from pyemot.memory import Lesson, Memory, Schema
from pyemot.wordmath import corrections, paper
from pyemot.wordmath.answers import Answer, agree, read_answer
from pyemot.wordmath.marking import score
from pyemot.wordmath.procedures import learning
from pyemot.wordmath.procedures.function import read_call, read_function
from pyemot.wordmath.procedures.instances import confirmed, gives
from pyemot.wordmath.proposer import Candidate, Proposer
from pyemot.wordmath.solution import Outcome
from pyemot.wordmath.teaching import worked_schema


def lesson(
    outcome: Outcome, key: str, proposer: Proposer, memory: Memory, made: Sequence[Candidate] | None = None
) -> Lesson:
    """`made` are the attempts. It is None where a stored procedure gave the answer."""
    problem, ours = proposer.problem, outcome.answer or Answer("")
    helped, known = True, outcome.answer if outcome.is_agreement else None
    if key and (right := read_answer(key, problem)):
        mark = score(ours.text, ours.unit, outcome.status, key, problem.question).mark
        helped = mark == "right" or gives(outcome.answer, right, problem)
        known = outcome.answer if helped else right if mark == "wrong" else None
    used = [schema.id for schema in outcome.used]
    found = Lesson("math", success=bool(known) and helped)
    if known and helped:
        found = _of_a_hit(outcome, known, proposer, memory, is_stored=made is None)
    elif known:
        found = _of_a_miss(outcome, known, proposer, memory, made)
    recalled = list(dict.fromkeys([*(rule.id for rule in proposer.rules), *used]))
    return replace(found, recalled=recalled, unjudged=[name for name in recalled if not (known and name in used)])


def _of_a_hit(outcome: Outcome, answer: Answer, proposer: Proposer, memory: Memory, *, is_stored: bool) -> Lesson:
    """Nothing is made of a solution that rests on a rule or a method: it would outlive what it rests on."""
    problem, settings, budget = proposer.problem, proposer.settings, proposer.budget
    if is_stored and outcome.status != "replayed":
        schema = outcome.used[0]
        function = read_function(schema.program)
        call = function and read_call(outcome.program.rpartition("answer = ")[2], function)
        instance = call and confirmed(call, answer, problem, budget)
        return Lesson("math", success=True, confirmed={schema.id: instance.written()} if instance else {})
    is_own = outcome.is_agreement and not (proposer.rules or any(schema.is_method for schema in outcome.used))
    learned: list[Schema] = []
    if is_own:
        learned = (
            paper.abstracted(proposer, outcome.reasoning)
            if settings.paper
            else [worked_schema(problem, outcome.reasoning)]
        )
    if proposer.rules or not settings.keeps_procedures:
        return Lesson("math", success=True, learned=learned)
    is_first = outcome.status == "agreed"
    new = learning.procedure(outcome.program, answer, problem, budget, "agreed") if is_own or is_first else None
    found, needed = learning.study(problem, answer, new, memory, budget, replayable=is_first)
    refuted = learning.refuted(problem, answer, memory, budget)
    return Lesson("math", success=True, learned=[*learned, *needed], retracted=refuted, confirmed=found)


def _of_a_miss(
    outcome: Outcome, right: Answer, proposer: Proposer, memory: Memory, made: Sequence[Candidate] | None
) -> Lesson:
    """It teaches only working that reaches the key, and retracts nothing of the user's."""
    problem, budget, former = proposer.problem, proposer.budget, outcome.used[0] if made is None else None
    texts = {
        each.source: each.text for each in made or () if agree(each.answer, right, problem) and not each.assumptions
    }
    retracted = corrections.contradicted(problem, memory, right, budget)
    learned = [worked_schema(problem, texts["reasoning"])] if "reasoning" in texts and not proposer.rules else []
    if proposer.settings.keeps_procedures and not proposer.rules:
        shown = former if outcome.status != "replayed" else None  # this model may not be shown a replayed one
        new = learning.procedure(texts.get("program", ""), right, problem, budget, "key")
        new = new or learning.written(proposer, right, "key", former=shown)
        if new and shown and shown.origin != "user" and (version := learning.refined(new, shown, budget)):
            new, retracted = version, [*retracted, shown.id]
        learned += [new] if new else []
    retracted = [name for name in retracted if memory.unshown.get(name).schema.origin != "user"]
    return Lesson("math", learned=learned, retracted=retracted, harmful=[former.id] if former else [])
