"""Joins a file that lacks code with the modules that import it and say what that code must do."""

from dataclasses import dataclass, replace
from pathlib import Path

from pyemot.lean.tasks import formats, holes, imports, lexer, places, projects
from pyemot.lean.tasks.task import Task

_CLAIMS = lexer.THEOREMS | {"#guard", "#guard_msgs"}
_CLAUSES = ("where", "termination_by", "decreasing_by", "deriving")


@dataclass(frozen=True)
class Widened:
    """`task` starts with the file's own text, so the file's gaps keep their numbers. Only those are chosen."""

    task: Task
    files: dict[Path, str]
    """Those that were joined to it, with their texts."""


def widened(task: Task) -> Widened | None:
    """None if no other module speaks of the code. Raises `InputError` if one that does cannot be read."""
    if not (task.is_plain and task.code_holes and task.path and (root := projects.root_of(task.path))):
        return None
    modules, own = projects.Modules(root), task.path.resolve()
    texts = {own: task.source} | {file: formats.read(file) for file in modules.importers(own)}
    speaking = _speaking_of({hole.declaration for hole in task.code_holes}, texts) - {own}
    if not speaking:
        return None
    files = [file for file in texts if file in speaking or any(file in modules.below(each) for each in speaking)]
    lines = dict.fromkeys(line for file in files for line in imports.header(texts[file]).splitlines())
    outside = [line for line in lines if line != "module" and modules.file_of(line.split()[-1]) not in files]
    header = ["module"] * all(imports.is_module(texts[file]) for file in files) + outside
    text = formats.clean("\n".join([*header, *(_sealed(texts[file]) for file in files)]), "The code with its theorems")
    chosen = task.chosen or tuple(range(len(task.gaps)))
    joined = replace(task, source=text, holes=holes.find_holes(text), chosen=chosen)
    return Widened(joined, {file: texts[file] for file in files[1:]})


def _speaking_of(declarations: set[str], texts: dict[Path, str]) -> set[Path]:
    """The files with a claim that may rest on one of the declarations. Lean will say whether it does.

    A plain declaration passes the code on under its own name. Any other command that mentions it, such as an instance
    or a notation, may pass it on under no name at all, and then every later claim counts.
    """
    names = {name.rpartition(".")[2] for name in declarations}
    found = set()
    for file, text in texts.items():
        for command in lexer.commands(text):
            words = lexer.words(text[command.start : command.end])
            if "" in names or names & words:
                if command.keyword in _CLAIMS or words & {"by", "sorry", "rfl"}:
                    found.add(file)
                if not _is_plain(text, command):
                    names.add("")
                elif command.keyword not in _CLAIMS:
                    names.add(command.name.rpartition(".")[2])
    return found


def _is_plain(text: str, command: lexer.Command) -> bool:
    """A command that our lexer does not know shows as a word at the margin of the one before it."""
    margin = lexer.column(text, command.start)
    later = places.tokens_between(text, command.keyword_at, command.end)[1:]
    outdented = (token for token in later if lexer.starts_line(text, token.start) and token.kind == "word")
    is_one = all(lexer.column(text, token.start) > margin or token.text in _CLAUSES for token in outdented)
    return is_one and command.keyword in _CLAIMS | {"def", "abbrev", "structure", "inductive"}


def _sealed(text: str) -> str:
    """A file's commands, so that what they open and set ends with them."""
    ends = (f"end {scope.lstrip('.')}".strip() for scope in reversed(places.open_scopes(text, len(text))))
    return "\n".join(["section", imports.without_header(text), *ends, "end\n"])
