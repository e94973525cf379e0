"""Narrows a task to the declarations that the user names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pyemot.errors import InputError
from pyemot.lean.tasks import formats, lexer, places
from pyemot.lean.tasks.task import Task

MOST_CHOSEN = 100
Choice = str | int
"""A declaration's name, or one of its lines."""


def find_chosen(paths: Sequence[Path], names: Sequence[str], *, repair: bool = False) -> dict[Path, list[Choice]]:
    """The tasks at or under the paths, with the lines and names to work on in each. An empty list means all."""
    places_named = [_split_line(path) for path in paths]
    whole = {
        task.resolve()
        for task in formats.find_tasks((path for path, line in places_named if line is None), every=repair)
    }
    found: dict[Path, list[Choice]] = {}
    for task in formats.find_tasks((path for path, _ in places_named), every=repair):
        lines: list[Choice] = [at for path, at in places_named if at is not None and path.resolve() == task.resolve()]
        own = _declared(task, names) if repair else _among(task, names)
        if names and (lines or own):
            found[task] = [*lines, *own]
        elif not names:
            found[task] = [] if task.resolve() in whole else lines
    for name in names:
        if not any(name in choices for choices in found.values()):
            raise InputError(f"No declaration with a hole is called {name} in {', '.join(map(str, paths))}.")
    return found


def _among(path: Path, names: Sequence[str]) -> list[Choice]:
    """Those of the names that have a hole in a task."""
    try:
        task = formats.load_task(path) if names else None
    except InputError:  # Loading it again will say what is wrong, if it may be the file that was meant.
        return (
            list(names)
            if path.is_file() and any(name.split(".")[-1].encode() in path.read_bytes() for name in names)
            else []
        )
    return [name for name in names if task and matching(task, name)]


def _declared(path: Path, names: Sequence[str]) -> list[Choice]:
    source = formats.read(path) if names and path.is_file() else ""
    declared = [f".{full_name(source, command.start)}" for command in lexer.commands(source)]
    return [name for name in names if any(each.endswith(f".{name}") for each in declared)]


def _split_line(path: Path) -> tuple[Path, int | None]:
    """`FILE:LINE`, also with the column that an editor adds, unless a file has that very name."""
    found = re.fullmatch(r"(.+?\.lean):(\d{1,9})(?::\d+)?:?", str(path))
    return (Path(found[1]), int(found[2])) if found and not path.exists() else (path, None)


def full_name(source: str, position: int) -> str:
    """The name of the declaration at a position, with the namespaces that are open there."""
    own = places.owner(source, position)
    if not own.name or own.name.startswith("_root_."):
        return own.name.removeprefix("_root_.") or own.keyword
    return places.namespace(source, own.start) + own.name


def declaration_at(source: str, line: int) -> tuple[str, int]:
    """The name of the declaration that holds a line, and the line of its keyword."""
    position = len("\n".join(source.split("\n")[:line]))
    return full_name(source, position), places.line_of(source, places.owner(source, position).keyword_at)


def matching(task: Task, choice: Choice) -> list[int]:
    """The numbers of the gaps in the declarations that a choice means. A name may leave out its namespaces."""

    def matches(position: int) -> bool:
        own = places.owner(task.source, position)
        if isinstance(choice, str):
            is_near = (own.name or own.keyword).endswith(choice.rpartition(".")[2])
            return is_near and f".{full_name(task.source, position)}".endswith(f".{choice}")
        last = own.start + lexer.tokens(task.source[own.start : own.end])[-1].end
        return places.line_of(task.source, own.start) <= choice <= places.line_of(task.source, last)

    return [number for number, gap in enumerate(task.gaps) if matches(gap.start)]


def choose(task: Task, choices: Sequence[Choice]) -> Task:
    """The task with only these declarations to work on. Each must have a hole."""
    if task.repair and not task.wanted:
        return replace(task, wanted=tuple(choices))
    for choice in choices:
        if not matching(task, choice):
            what = f"is called {choice}" if isinstance(choice, str) else f"stands at line {choice}"
            names = dict.fromkeys(full_name(task.source, gap.start) for gap in task.gaps)
            raise InputError(f"No declaration with a hole {what} in {task.id}. These have one: {', '.join(names)}.")
    chosen = sorted({number for choice in choices for number in matching(task, choice)})
    return within_limit(replace(task, chosen=tuple(chosen)))


def within_limit(task: Task) -> Task:
    if (count := len(task.chosen or task.gaps)) > MOST_CHOSEN:
        raise InputError(
            f"{task.path or task.id} has {count} holes to work on, and the limit is {MOST_CHOSEN}. "
            "Choose some with --only NAME or FILE:LINE, or split the file."
        )
    return task
