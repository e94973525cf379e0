"""Verified solutions in the memory, with their names abstracted, for tasks of the same shape.

A recalled solution is only a candidate: it is guarded and checked like any other.
"""

import difflib
import re
from collections.abc import Mapping
from dataclasses import dataclass

from pyemot.lean.tasks import lexer, places, tidy
from pyemot.lean.tasks.declarations import needed
from pyemot.lean.tasks.task import Hole, Submission, Task
from pyemot.memory import Entry, Memory, Schema

FORMAT = 1
_ALIKE = 0.6
_MOST_COMPARED = 200
_LONGEST_SHAPE = 600
_BINDERS = frozenset({"∀", "∃", "fun", "λ", "let"})


@dataclass(frozen=True)
class Recollection:
    entry: Entry
    submission: Submission
    likeness: float
    """1 when the tasks differ in their names alone."""

    @property
    def slow(self) -> bool:
        return bool(self.entry.schema.data.get("slow"))

    @property
    def by_model(self) -> bool:
        return self.entry.schema.data.get("by") == "model"


class Shape:
    """A task without its names. `key` holds its types, and `tokens` the rest.

    With `alone`, the task is one goal of a longer file, and what the goal does not mention is no part of its shape.
    """

    def __init__(self, task: Task, *, alone: bool = False) -> None:
        self.task = task
        commands = lexer.commands(task.source)
        functions = list(dict.fromkeys(hole.declaration for hole in task.code_holes))
        theorems = list(dict.fromkeys(hole.declaration for hole in task.proof_holes))
        declarations = [c for c in commands if c.keyword in lexer.DEFINITIONS | lexer.THEOREMS | {"inductive"}]
        declarations = _mentioned(task, declarations) if alone else declarations
        others = [c.name for c in reversed(declarations) if c.name not in functions + theorems]
        roles = {"FUNCTION": functions, "THEOREM": theorems, "DEFINITION": others}
        self.declared = {name: f"{role}_{i}" for role, names in roles.items() for i, name in enumerate(names) if name}
        self._signatures = {hole: self._signature(hole) for hole in task.code_holes + task.proof_holes}
        typed = [self._signatures[hole] for hole in task.code_holes or task.proof_holes]
        types = "; ".join(" → ".join([*(kind for _, kind in binders), result]) for binders, result in typed)
        self.key = f"solution:{len(task.code_holes)}:{len(task.proof_holes)}:{types}"
        self.tokens = [word for c in declarations for word in self._anonymous(task.source[c.keyword_at : c.end])]

    @property
    def title(self) -> str:
        """The names of the declarations that have the holes."""
        return ", ".join(dict.fromkeys(hole.declaration or "an example" for hole in self.task.gaps))

    def names(self, hole: Hole | None = None) -> dict[str, str]:
        """The placeholder for each name that a text in the hole can see. Arguments are numbered by their types."""
        binders = self._signatures[hole][0] if hole else []
        return self.declared | {name: f"ARGUMENT_{i}" for i, (name, _) in enumerate(binders)}

    def _signature(self, hole: Hole) -> tuple[list[tuple[str, str]], str]:
        owner = places.owner(self.task.source, hole.start)
        stream = [token.text for token in lexer.tokens(self.task.source[owner.keyword_at : hole.start])][1:]
        stream = stream[1:] if owner.name else stream
        binders: list[tuple[str, str]] = []
        while stream and stream[0] in lexer.OPENERS:
            group, stream = _group(stream)
            colon = group.index(":") if ":" in group else 0
            is_claim = any(word == name for word in group[colon + 1 :] for name, _ in binders)
            binders += [(name, "~" if is_claim else self._type(group[colon + 1 :])) for name in group[:colon]]
        result = stream[1 : stream.index(":=")] if hole.kind == "code" and ":=" in stream else []
        return sorted(binders, key=lambda binder: binder[1]), self._type(result)

    def _type(self, words: list[str]) -> str:
        return " ".join(self.declared.get(word, word) for word in words if word not in "()")

    def _anonymous(self, declaration: str) -> list[str]:
        """A declaration's tokens, with its variables numbered in the order that they are bound."""
        words = [token.text for token in lexer.tokens(declaration)]
        bound: dict[str, str] = {}
        for index, word in enumerate(words):
            if word in _BINDERS or word in lexer.OPENERS:
                run = re.match(r"((?:[^\W\d][\w']* )+)(.)", " ".join(words[index + 1 : index + 12]) + " ")
                if run and (word in _BINDERS or run[2] == ":"):
                    for name in run[1].split():
                        bound.setdefault(name, f"v{len(bound)}")
        renamed = lexer.tokens(lexer.rename(declaration, self.declared | bound))
        return [token.text for token in renamed]


def _mentioned(task: Task, commands: list[lexer.Command]) -> list[lexer.Command]:
    def is_needed(command: lexer.Command, used: set[str]) -> bool:
        return command.name.rpartition(".")[2] in used or any(command.start <= g.start < command.end for g in task.gaps)

    return needed(commands, (), lambda command: task.source[command.keyword_at : command.end], is_needed)


def _group(stream: list[str]) -> tuple[list[str], list[str]]:
    """What stands in the brackets that open the stream, and what follows them."""
    depth = 0
    for index, word in enumerate(stream):
        depth += (word in lexer.OPENERS) - (word in lexer.CLOSERS)
        if depth == 0:
            return stream[1:index], stream[index + 1 :]
    return stream[1:], []


def schema_of(shape: Shape, submission: Submission, *, by: str, slow: bool) -> Schema:
    """A verified solution, with the steps that the task took before each proof made part of it."""
    task = shape.task
    code = [lexer.rename(text, shape.names(hole)) for hole, text in zip(task.code_holes, submission.code, strict=True)]
    proofs = [
        lexer.rename(f"{task.lead_in(hole)}\n{text}".strip(), shape.names(hole))
        for hole, text in zip(task.proof_holes, submission.proof, strict=True)
    ]
    helpers, lemmas = (lexer.rename(text, shape.names()) for text in (submission.helpers, submission.all_lemmas))
    data = {"format": FORMAT, "shape": shape.tokens[:_LONGEST_SHAPE], "by": by, "slow": slow}
    data |= {"code": code, "proof": proofs, "helpers": helpers, "lemmas": lemmas}
    program = "\n\n".join(text for text in (helpers, *code, lemmas, *proofs) if text)
    description, evidence = f"{shape.title}: a verified solution", [source(task, submission)]
    return Schema("lean", description, kind="solution", program=program, key=shape.key, evidence=evidence, data=data)


def source(task: Task, submission: Submission) -> str:
    """The declarations that were filled or added, in their own names, for people to read. It is the evidence."""
    layout = task.layout(submission)
    filled = [span for span in layout.spans if span.start < span.end]
    return "\n\n".join(
        layout.text[command.start : command.end].strip()
        for command in lexer.commands(layout.text)
        if any(span.start < command.end and command.start < span.end for span in filled)
    )


def recall(memory: Memory, shape: Shape, most: int = 3) -> list[Recollection]:
    """Stored solutions in this task's names, the likest first. A corroded one returns only for its very shape."""
    matcher = difflib.SequenceMatcher(b=shape.tokens[:_LONGEST_SHAPE], autojunk=False)
    found = []
    for entry in memory.lookup("lean", shape.key)[:_MOST_COMPARED]:
        data = entry.schema.data
        if entry.forgotten or not _is_readable(data):
            continue
        matcher.set_seq1(data["shape"])
        least = 1.0 if entry.archived else _ALIKE
        if matcher.quick_ratio() >= least and (likeness := matcher.ratio()) >= least:
            found.append(Recollection(entry, _instantiate(shape, data), likeness))
    return sorted(found, key=lambda each: (-each.likeness, each.slow, not each.by_model))[:most]


def _is_readable(data: Mapping[str, object]) -> bool:
    lists = [data.get(name) for name in ("shape", "code", "proof")]
    texts = [data.get("helpers"), data.get("lemmas")]
    for value in lists:
        texts += value if isinstance(value, list) else [None]
    return data.get("format") == FORMAT and all(isinstance(text, str) for text in texts)


def _instantiate(shape: Shape, data: dict[str, list[str]]) -> Submission:
    task = shape.task

    def named(text: str, hole: Hole | None = None) -> str:
        """The solution's own variables step aside where the task uses their names."""
        names = shape.names(hole)
        return lexer.rename(text, {name: f"{name}₀" for name in names} | {role: name for name, role in names.items()})

    code = (named(text, hole) for hole, text in zip(task.code_holes, data["code"], strict=False))
    proofs = (
        tidy.drop_repeated(task.lead_in(hole), named(text, hole))
        for hole, text in zip(task.proof_holes, data["proof"], strict=False)
    )
    return Submission(tuple(code), tuple(proofs), named(str(data["helpers"])), named(str(data["lemmas"])))
