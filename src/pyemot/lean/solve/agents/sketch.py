"""A model's solution as text: its lemmas one by one, what each states, and what rests on what."""

import re
from collections.abc import Iterable
from dataclasses import replace

from pyemot.lean.tasks import declarations, lexer
from pyemot.lean.tasks.declarations import is_theorem as is_theorem
from pyemot.lean.tasks.declarations import statement as statement
from pyemot.lean.tasks.task import Submission, Task

ASSUMED = "admit"
"""Stands for a proof that is not being worked on. Search fills only `sorry`."""
_GAPS = frozenset({"sorry", "admit", "stop", "sorryAx"})
_OPENS_A_BLOCK = ("mutual", "namespace", "section")
_MARKERS = re.compile(r"(?m)^[ \t]*-- (?:<< [A-Z ]+ >>|!benchmark .*|</?vc-\w+>)[ \t]*(?:\n|\Z)")


def blocks(text: str) -> list[str]:
    """The commands of a text. All that stands between `mutual`, `namespace` or `section` and its `end` is one."""
    found: list[str] = []
    depth = 0
    for piece in filter(lexer.tokens, declarations.split(text)):
        found.append(f"{found.pop()}\n{piece}" if depth else piece)
        keyword = next((command.keyword for command in lexer.commands(piece)), "")
        depth = max(0, depth + (keyword in _OPENS_A_BLOCK) - (keyword == "end"))
    return found


def name_of(block: str) -> str:
    return declarations.name_of(block) or block.partition("\n")[0]


def has_gap(*texts: str) -> bool:
    return any(lexer.words(text) & _GAPS for text in texts)


def is_blank(submission: Submission) -> bool:
    return lexer.words("\n".join([*submission.code, *submission.proof, submission.lemmas])) <= _GAPS


def assumed(block: str) -> str:
    return f"{statement(block)} := by {ASSUMED}" if is_theorem(block) else block


def claim(block: str) -> tuple[str, ...]:
    """What a theorem states, whatever its name and layout."""
    stated = statement(block)
    words = [token.text for token in lexer.tokens(stated)]
    return tuple(words[words.index(name_of(block)) + 1 :] if is_theorem(block) and name_of(block) in words else words)


def needed(available: Iterable[str], texts: Iterable[str], *, silent: bool = True) -> list[str]:
    """The blocks that the texts name, directly or not. With `silent`, also those that act without being named."""

    def is_needed(block: str, used: set[str]) -> bool:
        commands = lexer.commands(block)
        acts = not declarations.name_of(block) or commands[0].keyword == "instance" or "@[" in statement(block)
        return any(command.name.rpartition(".")[2] in used for command in commands) or (silent and acts)

    return declarations.needed(list(available), lexer.words("\n".join(texts)), str, is_needed)


def in_order(declared: dict[str, str]) -> dict[str, str]:
    """Each declaration after those that it mentions."""
    ordered: dict[str, str] = {}
    visited: set[str] = set()

    def visit(name: str) -> None:
        if name not in visited:
            visited.add(name)
            used = lexer.words(declared[name])
            for other in declared:
                if other in used:
                    visit(other)
            ordered[name] = declared[name]

    for name in declared:
        visit(name)
    return ordered


def code_of(submission: Submission) -> Submission:
    return Submission(submission.code, helpers=submission.helpers)


def pruned(submission: Submission) -> Submission:
    """Without the lemmas that no proof needs."""
    return replace(submission, lemmas="\n\n".join(needed(blocks(submission.lemmas), submission.proof)))


def declared(task: Task, submission: Submission) -> str:
    """The declarations that a submission fills or adds."""
    layout = task.layout(submission)
    filled = [span for span in layout.spans if submission.part(span.kind, span.index).strip()]
    touched = (
        layout.text[command.start : command.end].strip()
        for command in lexer.commands(layout.text)
        if any(span.start < command.end and command.start < span.end for span in filled)
    )
    return unmarked("\n\n".join(touched)).strip()


def unmarked(text: str) -> str:
    """Without the comments by which a benchmark marks its sections."""
    return _MARKERS.sub("", text)


def out_of_reach(task: Task) -> list[str]:
    """The task's declarations that stand below its lemmas, but for the last, which nothing could use."""
    start = min((hole.start for hole in task.holes_of("lemmas")), default=len(task.source))
    end = max(gap.start for gap in task.gaps)
    return [
        each.name for each in lexer.commands(task.source) if each.name and start <= each.keyword_at and each.end <= end
    ]


def through_lemmas(task: Task, submission: Submission) -> str:
    """The file as far as its lemmas go."""
    layout = task.layout(submission)
    return layout.text[: next(span.end for span in layout.spans if span.kind == "lemmas")]
