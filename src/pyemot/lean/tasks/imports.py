"""A task's imports, and checking it against core Lean when Mathlib is not there."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.task import Task

GET_MATHLIB = (
    "To get Mathlib: install elan, run `lake +leanprover-community/mathlib4:lean-toolchain new proofs math`, "
    "then `lake exe cache get` inside it, and pass `--project proofs`."
)
_OPTIONAL = frozenset({"Mathlib", "Aesop", "Batteries", "Plausible", "Qq"})
_HEADER_WORDS = frozenset({"module", "prelude", "public", "meta", "import", "all"})
_STAND_INS = Path(__file__).with_name("WithoutMathlib.lean")


def imported(source: str) -> list[str]:
    return [token.text for token in lexer.tokens(header(source)) if token.text not in _HEADER_WORDS]


def header(source: str) -> str:
    """The imports of a file, one a line, and nothing else."""
    words: list[str] = []
    lines = ""
    for token in lexer.scan(source):
        if token.kind == "comment":
            continue
        is_module = token.text not in _HEADER_WORDS and words[-1:] in (["import"], ["all"])
        if token.text not in _HEADER_WORDS and not is_module:
            break
        words.append(token.text)
        if is_module or token.text in ("module", "prelude"):
            lines, words = f"{lines}{' '.join(words)}\n", []
    return lines


def without_header(source: str) -> str:
    """A file with its imports blanked out. Everything else keeps its line."""
    stream = (token for token in lexer.scan(source) if token.kind != "comment")
    words = list(islice(stream, len(lexer.tokens(header(source)))))
    end = words[-1].end if words else 0
    return "\n" * source.count("\n", 0, end) + source[end:]


def is_module(source: str) -> bool:
    return header(source).startswith("module")


def parts(module: str) -> list[str]:
    """A module's name as the parts of its file's path."""
    return [part.strip("«»") for part in re.findall(r"«[^»]*»|[^.]+", module)]


def adapt(task: Task, has_module: Callable[[str], bool]) -> Task:
    """Drop the imports of Mathlib and its kin that are missing.

    Lean would read an unknown `ℕ` or `Real` as a type variable, and so prove something else. Stand-ins prevent that.
    """
    lines = [command for command in lexer.commands(task.source) if command.keyword == "import"]
    missing = [line for line in lines if line.name.partition(".")[0] in _OPTIONAL and not has_module(line.name)]
    if not missing:
        return task
    used = lexer.words(task.source + "\n" + task.tests)
    kept = [f"import {line.name}" for line in lines if line not in missing]
    if "Std" in used and not any(line.name.startswith("Std") for line in lines):
        kept.append("import Std")
    for stand_in in _STAND_INS.read_text(encoding="utf-8").splitlines():
        text, _, needed_by = stand_in.partition(" -- for ")
        if needed_by in used or needed_by == "every task":
            kept.append(text)
    end = task.source.index(lines[-1].name, lines[-1].keyword_at + len("import")) + len(lines[-1].name)
    adapted = task.edited(lines[0].start, end, "\n".join(kept))
    return replace(adapted, dropped_imports=tuple(line.name for line in missing))


def needs_mathlib(task: Task) -> str:
    """A number system of Mathlib's that an adapted task mentions, if any."""
    found = lexer.words(task.source) & {"ℚ", "ℝ", "ℂ"} if task.dropped_imports else set()
    return min(found, default="")


def may_need_mathlib(task: Task) -> bool:
    """Whether a dropped import could be why a task does not compile. No import would close a bracket."""
    marks = [token.text for token in lexer.tokens(task.source)]
    depth = sum((mark in lexer.OPENERS) - (mark in lexer.CLOSERS) for mark in marks)
    return bool(task.dropped_imports) and not depth
