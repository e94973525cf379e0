"""The loop: a model writes the conditions, tests find fault with them, and it tries again."""

from dataclasses import replace

from pyemot import templates
from pyemot.budget import Budget
from pyemot.errors import InputError, OutOfTime, PromptError, UnavailableError
from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.solve.agents import replies, sketch
from pyemot.lean.solve.agents.findings import explained
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.spec.result import SpecResult
from pyemot.lean.spec.vetting import vet
from pyemot.lean.spec.wish import Wish
from pyemot.lean.tasks import imports, lexer
from pyemot.models import Message, Model, Request, ask
from pyemot.trace import Trace

ROUNDS = 4
_TOKENS = 1500
_REPAIR_TEMPERATURE = 0.4
_BEST_FIRST = ("needs_review", "doubtful", "rejected", "invalid", "timeout")
_DEFINING = ("def", "abbrev", "inductive")


def specify(wish: Wish, host: Host, model: Model | None, budget: Budget, trace: Trace) -> SpecResult:
    """A file that has a spec is only tested. Of a model's attempts, the best is kept."""
    toolchain = host.workers.toolchain
    has_spec = bool(wish.theorems) or wish.has_conditions
    if not has_spec and not model:
        raise InputError(f"With no model, the file needs a theorem about `{wish.stem}`, or `{wish.stem}_post`.")
    if not wish.theorems and not (wish.arguments and wish.result):
        raise InputError(f"Name the arguments and the result's type, as in `def {wish.stem} (n : Nat) : Nat`.")
    task = toolchain.adapt(replace(wish.task, tests=""))
    trace.add("task", f"{task.id}, on Lean {toolchain.version}", description=task.description, file=task.source)
    attempts: list[SpecResult] = []
    notes = [f"Checked against core Lean, without {', '.join(task.dropped_imports)}."] * bool(task.dropped_imports)
    with Checker(host.workers, task, budget, tests=False) as checker:
        try:
            if problem := _fault_of_the_task(checker):
                attempts.append(SpecResult(task.id, "invalid", problems=(problem,)))
            elif has_spec or not model:
                attempts.append(vet(wish, checker, host))
            else:
                _write(wish, checker, host, model, trace, attempts)
        except OutOfTime as error:
            attempts.append(SpecResult(task.id, "timeout", problems=(str(error),)))
        except (PromptError, UnavailableError) as error:
            if not attempts:
                raise
            notes.append(str(error))
    best = min(reversed(attempts), key=lambda each: (_BEST_FIRST.index(each.status), len(each.remarks)))
    trace.add("result", best.status, spec=best.spec, problems="\n".join(best.remarks))
    best = replace(best, notes=(*best.notes, *notes), trace=str(trace.path))
    return replace(best, model_calls=budget.usage.calls, seconds=round(budget.elapsed(), 3))


def _fault_of_the_task(checker: Checker) -> str:
    task = checker.task
    if symbol := imports.needs_mathlib(task):
        return f"The task uses Mathlib's {symbol}. {imports.GET_MATHLIB}"
    blank = checker.validate()
    return "" if blank.passed else f"The task is at fault. {explained(blank)}"


def _write(wish: Wish, checker: Checker, host: Host, model: Model, trace: Trace, attempts: list[SpecResult]) -> None:
    """A model that is shown the faults and sends the same again stands by its spec."""
    written = ""
    for number in range(ROUNDS):
        values = {"wish": wish, "written": written, "remarks": attempts[-1].remarks if attempts else []}
        prompt = templates.render("lean/spec/prompt.jinja", version=host.workers.toolchain.version, **values)
        request = Request([Message("user", prompt)], _TOKENS, _REPAIR_TEMPERATURE if number else 0.0, seed=number)
        reply = ask(model, request, checker.budget, trace, "spec")[0]
        before, written = written, _conditions(wish, reply.text)
        if written and written == before:
            return
        if problem := f"That failed: {reply.why_cut}." if reply.cut else _objection(wish, written):
            attempts.append(SpecResult(wish.task.id, "invalid", written, problems=(problem,)))
        else:
            attempts.append(vet(wish, checker, host, written))
        trace.add("test", attempts[-1].status, problems="\n".join(attempts[-1].remarks))
        if not attempts[-1].remarks:
            return


def _conditions(wish: Wish, reply: str) -> str:
    """The definitions of a reply, but for those that the file has. An instance could change what they seem to say."""
    own = {command.name for command in lexer.commands(wish.task.source)}
    new = {name: text for name, text in replies.declared(reply).items() if name not in own}
    plain = (text for text in new.values() if lexer.commands(text)[0].keyword in _DEFINING)
    return "\n\n".join(text for text in plain if "instance" not in lexer.words(text))


def _objection(wish: Wish, written: str) -> str:
    if f"{wish.stem}_post" not in map(sketch.name_of, sketch.blocks(written)):
        return f"The reply did not define `{wish.stem}_post`."
    if sketch.has_gap(written):
        return "A spec may not hold `sorry`."
    calls = {token.text for token in lexer.tokens(written)} & {wish.stem, wish.function}
    return f"A spec may not call `{wish.stem}` itself." if calls else ""
