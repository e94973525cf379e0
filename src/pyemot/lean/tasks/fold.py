"""Finds helpers and lemmas a place in a task that sets none aside for them.

Definitions become `where` clauses. In an exercise, lemmas follow the code if they can, and else go inside the proofs
that use them. In a plain file they stand above the first declaration that needs them.
"""

import re
from dataclasses import dataclass, replace

from pyemot.lean.tasks import declarations, lexer, places
from pyemot.lean.tasks.task import Submission, Task


@dataclass(frozen=True)
class _Helper:
    keyword: str
    name: str
    text: str
    attributes: str
    rest: str
    """From the name on."""

    @property
    def is_theorem(self) -> bool:
        return self.keyword in lexer.THEOREMS


def is_contained(task: Task, submission: Submission) -> bool:
    """Whether a submission leaves all but the task's own holes as they are."""
    return all(hole.marked or not filling for hole, _, filling in task.fillings(submission))


def foldings(task: Task, submission: Submission) -> list[Submission]:
    """Ways to write a submission, those within the holes first. The last is the submission as it came."""
    if submission.above or is_contained(task, submission):
        return [submission]
    if task.is_plain:
        moved = _definitions_into_code(task, submission) if task.code_holes else None
        folded = [spread(task, each) for each in (moved, submission) if each]
        return list(dict.fromkeys([*folded, submission]))
    folded = [each for style in ("have", "where") if (each := _fold(task, submission, style))]
    return list(dict.fromkeys([*folded, submission]))


def spread(task: Task, submission: Submission) -> Submission:
    """The submission with each of its lemmas above the first declaration that names it or a later lemma."""
    lemmas, usual = _split(submission.lemmas), task.holes_of("lemmas")[0].start
    if not task.holes_of("above") or any(lemma.keyword not in lexer.THEOREMS | lexer.DEFINITIONS for lemma in lemmas):
        return submission
    shares: dict[int, str] = {}
    for number, text in enumerate(task.texts(submission)):
        if needed := _used_by(text, lemmas):
            count = lemmas.index(needed[-1]) + 1
            shares[number], lemmas = _joined(*(lemma.text for lemma in lemmas[:count])), lemmas[count:]
    if lemmas or all(places.above(task.source, task.gaps[number].start) == usual for number in shares):
        return submission
    return replace(submission, lemmas="", above=tuple(shares.get(number, "") for number in range(len(task.gaps))))


def _fold(task: Task, submission: Submission, style: str) -> Submission | None:
    if not task.holes_of("helpers")[0].marked:
        if not (moved := _definitions_into_code(task, submission)):
            return None
        submission = moved
    if task.holes_of("lemmas")[0].marked:
        return submission
    pending = _split(submission.lemmas)
    submission = replace(submission, lemmas="")
    if (place := task.holes_of("helpers")[0]).marked:
        early, pending = _partition(task, place.start, pending)
        submission = replace(submission, helpers=_joined(submission.helpers, *(h.text for h in early)))
    if task.code_holes and not (hole := task.code_holes[-1]).nested:
        early, pending = _partition(task, hole.end, pending)
        last = len(task.code_holes) - 1
        submission = submission.with_part(
            "code", last, _joined(submission.part("code", last), *(h.text for h in early))
        )
    if not all(helper.is_theorem and "." not in helper.name for helper in pending):
        return None
    return replace(submission, proof=tuple(_into_proof(proof, pending, style) for proof in submission.proof))


def _definitions_into_code(task: Task, submission: Submission) -> Submission | None:
    """Whatever the code needs becomes a `where` clause, and the other helpers become lemmas."""
    helpers = _split(submission.helpers)
    needed = _used_by("\n".join(submission.code), helpers)
    others = [helper.text for helper in helpers if helper not in needed]
    submission = replace(submission, helpers="", lemmas=_joined(*others, submission.lemmas))
    if not needed:
        return submission
    owner = task.code_holes[0]
    if owner.nested or any(
        helper.keyword not in ("def", "abbrev", "theorem") or "." in helper.name for helper in needed
    ):
        return None
    names = {helper.name: f"{owner.declaration}.{helper.name}" for helper in needed}
    body, trailing = lexer.split_commands(submission.code[0])
    clauses = [helper.attributes + helper.rest for helper in needed]
    first = _joined(_with_where(body, clauses), lexer.rename(trailing, names))
    code = (first, *(lexer.rename(text, names) for text in submission.code[1:]))
    proofs = tuple(lexer.rename(proof, names) for proof in submission.proof)
    return Submission(code, proofs, "", lexer.rename(submission.lemmas, names))


def _into_proof(proof: str, lemmas: list[_Helper], style: str) -> str:
    needed = _used_by(proof, lemmas)
    if style == "where" and needed:
        return _with_where(proof, [lemma.rest for lemma in needed])
    return "\n".join([*(f"have {_indented(lemma.rest, 0)}" for lemma in needed), proof])


def _with_where(body: str, clauses: list[str]) -> str:
    existing = re.search(r"(?m)^ *where\s*?\n( *)\S", body)
    indent = len(existing[1]) if existing else 2
    lines = [" " * indent + _indented(clause, indent) for clause in clauses]
    return "\n".join([body, *([] if existing else ["where"]), *lines])


def _indented(clause: str, indent: int) -> str:
    """A declaration's later lines, right of where it starts."""
    return lexer.shift(clause, indent + (2 if re.search(r"\n\S", clause) else 0))


def _partition(task: Task, position: int, helpers: list[_Helper]) -> tuple[list[_Helper], list[_Helper]]:
    """The helpers that can stand at a position, and those that mention something declared after it."""
    later = {command.name for command in lexer.commands(task.source) if command.keyword_at >= position} - {""}
    early, late = [], []
    for helper in helpers:
        if lexer.words(helper.text) & later:
            late.append(helper)
            later.add(helper.name)
        else:
            early.append(helper)
    return early, late


def _used_by(text: str, helpers: list[_Helper]) -> list[_Helper]:
    def is_needed(helper: _Helper, used: set[str]) -> bool:
        return helper.name.rpartition(".")[2] in used or helper.keyword == "instance"

    return declarations.needed(helpers, lexer.words(text), lambda helper: helper.text, is_needed)


def _split(text: str) -> list[_Helper]:
    helpers = []
    for command in lexer.commands(text):
        attributes = re.search(r"@\[[^\]]*\]", text[command.start : command.keyword_at])
        rest = text[command.keyword_at + len(command.keyword) : command.end].strip()
        whole = text[command.start : command.end].strip()
        helpers.append(_Helper(command.keyword, command.name, whole, f"{attributes[0]} " if attributes else "", rest))
    return helpers


def _joined(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text.strip())
