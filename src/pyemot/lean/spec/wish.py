"""What someone wants a spec for: a signature, a description, examples, and perhaps a spec of their own."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from pyemot.errors import InputError
from pyemot.lean.solve.agents import sketch
from pyemot.lean.tasks import formats, holes, lexer, verina
from pyemot.lean.tasks.choosing import full_name
from pyemot.lean.tasks.task import Hole, Task

MOST_EXAMPLES = 50


@dataclass(frozen=True)
class Wish:
    """`task` has one place for declarations, at its end. `examples` are Lean terms, and `theorems` full names."""

    task: Task
    function: str
    binders: str
    arguments: tuple[str, ...]
    result: str
    examples: tuple[str, ...]
    theorems: tuple[str, ...]

    @property
    def stem(self) -> str:
        return self.function.rpartition(".")[2]

    @property
    def has_conditions(self) -> bool:
        return f"{self.stem}_post" in {command.name for command in lexer.commands(self.task.source)}

    def theorem(self, written: str) -> str:
        """What is to be proved of the function, given the conditions in `written` or in the file."""
        arguments = "".join(f" {name}" for name in self.arguments)
        has_pre = f"{self.stem}_pre" in lexer.words(f"{self.task.source}\n{written}")
        pre = f" (h_pre : {self.stem}_pre{arguments})" * has_pre
        claim = f"{self.stem}_post{arguments} ({self.function}{arguments})"
        return f"theorem {self.stem}_spec {self.binders}{pre} :\n    {claim} := by\n  sorry"

    def with_spec(self, spec: str) -> str:
        """One file that is a task, with the examples as its tests. Those that assume a precondition cannot stay."""
        source, end = self.task.source, self.task.holes[-1].start
        tests = "" if "lcProof" in self.task.tests else self.task.tests
        return "\n\n".join(filter(None, [source[:end].rstrip(), spec, source[end:].rstrip(), tests])) + "\n"


def load(path: str | os.PathLike[str]) -> Wish:
    """A Lean file, or a task's folder with its description and tests."""
    path = Path(path)
    if path.is_dir():
        task = formats.load_task(path)
        wish = parse(task.source, id=task.id, description=task.description, tests=task.tests)
        return replace(wish, task=replace(wish.task, path=task.path))
    wish = parse(formats.read(path), id=path.stem)
    return replace(wish, task=replace(wish.task, path=path.absolute()))


def parse(text: str, *, id: str = "task", description: str = "", tests: str = "", fewest_examples: int = 1) -> Wish:
    source, tests = formats.clean(text, "The task"), formats.clean(tests, "The tests").strip()
    source = _with_bodies(verina.blank(source, keep_code=False) if verina.recognises(source) else source)
    gaps = [hole for hole in holes.find_holes(source) if hole.start < hole.end] if holes.has_holes(source) else []
    examples = (*_examples(source), *_examples(tests))
    function = _function(source, gaps, examples)
    examples = tuple(example for example in examples if function.name.rpartition(".")[2] in lexer.words(example))
    if not fewest_examples <= len(examples) <= MOST_EXAMPLES:
        raise InputError(f"Give from 1 to {MOST_EXAMPLES} examples, as lines like `#guard {function.name} … = …`.")
    theorems = tuple(
        full_name(source, command.start)
        for command in lexer.commands(source)
        if command.keyword in ("theorem", "lemma")
        if function.name.rpartition(".")[2] in lexer.words(sketch.statement(source[command.start : command.end]))
    )
    end = _end(source)
    source = f"{source[:end].rstrip()}\n\n{source[end:]}"
    end = _end(source)
    task = Task(id, "file", source, (*gaps, Hole("lemmas", end, end)), description.strip(), tests)
    return Wish(task, full_name(source, function.start), *_signature(source, function), examples, theorems)


def _with_bodies(source: str) -> str:
    """A signature may come with no body at all."""
    for command in reversed(lexer.commands(source)):
        stream = _stream(source, command)
        if command.keyword == "def" and holes.body_start(source, stream) == len(stream):
            source = f"{source[: stream[-1].end]} :=\n  sorry{source[stream[-1].end :]}"
    return source


def _stream(source: str, command: lexer.Command) -> list[lexer.Token]:
    return [token for token in lexer.tokens(source[: command.end]) if token.start >= command.keyword_at]


def _examples(text: str) -> list[str]:
    """The claims of the `#guard`s and of the `example`s that have no variables."""
    found = []
    for command in lexer.commands(text):
        own = text[command.keyword_at : command.end]
        stream = lexer.tokens(own)
        if command.keyword == "#guard" and len(stream) > 1:
            found.append(own[stream[1].start : stream[-1].end])
        elif command.keyword == "example" and (body := holes.body_start(own, stream)) > 2 and stream[1].text == ":":
            found.append(own[stream[2].start : stream[body - 1].end])
    return found


def _function(source: str, gaps: list[Hole], examples: tuple[str, ...]) -> lexer.Command:
    """The definition that has no code yet, or else the one that the examples start with."""
    definitions = [command for command in lexer.commands(source) if command.keyword == "def"]
    blank = {gap.declaration for gap in gaps if gap.kind == "code"}
    heads = {next((t.text for t in lexer.tokens(example) if t.kind == "word"), "") for example in examples}
    found = [command for command in definitions if command.name in blank]
    found = found or [command for command in definitions if {command.name, full_name(source, command.start)} & heads]
    if len(found) != 1:
        count = f"this has {len(found)}: {', '.join(command.name for command in found)}" if found else "this has none"
        raise InputError(f"A spec is for one function, such as `def f (n : Nat) : Nat := sorry`, and {count}.")
    return found[0]


def _signature(source: str, function: lexer.Command) -> tuple[str, tuple[str, ...], str]:
    """The binders, the names of the explicit ones, and the result's type, which is empty if it is not stated."""
    stream = _stream(source, function)
    stream = stream[1 : holes.body_start(source, stream)]
    depth, is_naming = 0, False
    names: list[str] = []
    for token in stream[1:]:
        if token.text == ":" and not depth:
            binders, result = source[stream[0].end : token.start], source[token.end : stream[-1].end]
            return binders.strip(), tuple(names), result.strip()
        is_naming = token.text == "(" if not depth else is_naming and token.kind == "word"
        names += [token.text] * (is_naming and depth == 1)
        depth += (token.text in lexer.OPENERS) - (token.text in lexer.CLOSERS)
    return "", (), ""


def _end(source: str) -> int:
    """The end of the file, inside the namespaces that close there."""
    end = len(source)
    for command in reversed(lexer.commands(source)):
        if command.keyword != "end" or not command.name:
            break
        end = command.start
    return end
