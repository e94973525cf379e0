"""What a colleague would read before starting on a goal: the definitions that it rests on, and proofs like it."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from pyemot.errors import InputError
from pyemot.lean.tasks import declarations, formats, holes, lexer, places, projects
from pyemot.lean.tasks.task import Task

_SCOPES = frozenset({"import", "namespace", "section", "end", "open", "variable", "universe", "mutual"})
_MOST_PROOFS = 4
_MOST_STATEMENTS = 12
_LONGEST_PROOF = 1500


@dataclass(frozen=True)
class Declaration:
    """`module` is empty for one of the goal's own file."""

    module: str
    command: lexer.Command
    text: str

    @property
    def is_theorem(self) -> bool:
        return self.command.keyword in lexer.THEOREMS

    @cached_property
    def statement(self) -> str:
        start = self.command.keyword_at - self.command.start
        return declarations.statement(self.text[start:]) if self.is_theorem else self.text

    @cached_property
    def words(self) -> set[str]:
        return lexer.words(self.statement)

    @property
    def short_name(self) -> str:
        return self.command.name.rpartition(".")[2]


@dataclass(frozen=True)
class Excerpt:
    """Lean text for a prompt. `file` is the goal's own, with what does not bear on it left out if it is long."""

    file: str
    definitions: list[str]
    proofs: list[str]
    statements: list[str]


class Surroundings:
    """Read from the text of the task, and from the project's modules that it imports."""

    def __init__(self, task: Task) -> None:
        self.text = task.render()
        self.own = list(_declarations("", self.text))
        starts = {places.owner(self.text, span.start) for span in task.layout().spans if span.start < span.end}
        self.goals = [each for each in self.own if each.command in starts]
        self.others = [*_imported(task), *(each for each in self.own if each not in self.goals)]

    @cached_property
    def definitions(self) -> list[Declaration]:
        """Those that the goals name, then those that these name, and so on. An instance comes with its types."""
        found: list[Declaration] = []
        named = {word for goal in self.goals for word in lexer.words(goal.text)}
        left = [each for each in self.others if not each.is_theorem and each.command.keyword not in _SCOPES]
        while more := [each for each in left if each.short_name in named or _is_about(each, found)]:
            found += more
            left = [each for each in left if each not in more]
            named.update(*(each.words for each in more))
        return found

    @cached_property
    def similar(self) -> list[Declaration]:
        """The proved theorems, by the rare words that their statements share with the goals'."""
        theorems = [each for each in self.others if each.is_theorem and not holes.has_holes(each.text)]
        counts = Counter(word for each in theorems for word in each.words)
        wanted = {word for goal in self.goals for word in goal.words if len(word) > 2} - lexer.THEOREMS

        def score(theorem: Declaration) -> float:
            shared = sum(math.log(1 + len(theorems) / counts[word]) for word in theorem.words & wanted)
            return shared / math.sqrt(len(theorem.words))

        return sorted((each for each in theorems if score(each)), key=score, reverse=True)

    def excerpt(self, room: int) -> Excerpt:
        """About `room` characters at most, the goals themselves aside."""
        is_whole = len(self.text) <= room // 2
        unseen = [each for each in self.similar if each.module or not is_whole]
        definitions = _within(room // 2, (each for each in self.definitions if each.module or not is_whole))
        proofs = _within(room // 4, [each for each in unseen if len(each.text) < _LONGEST_PROOF][:_MOST_PROOFS])
        statements = [each.statement for each in unseen if each not in proofs][: min(_MOST_STATEMENTS, room // 1000)]
        shown = [each for each in self.own if each in (*self.goals, *definitions) or each.command.keyword in _SCOPES]
        return Excerpt(
            self.text if is_whole else "\n\n".join(["-- Other declarations are left out.", *(e.text for e in shown)]),
            [_cited(each) for each in self.others if each.module and each in definitions],
            [_cited(each) for each in proofs],
            statements,
        )


def _is_about(declaration: Declaration, found: list[Declaration]) -> bool:
    types = {each.short_name for each in found if each.command.keyword in ("inductive", "structure", "class")}
    return declaration.command.keyword == "instance" and bool(types & declaration.words)


def _within(room: int, wanted: Iterable[Declaration]) -> list[Declaration]:
    kept = []
    for each in wanted:
        if len(each.text) <= room:
            kept.append(each)
            room -= len(each.text)
    return kept


def _cited(declaration: Declaration) -> str:
    return f"-- {declaration.module}\n{declaration.text}" if declaration.module else declaration.text


def _imported(task: Task) -> Iterator[Declaration]:
    if task.path and (root := projects.root_of(task.path)):
        modules = projects.Modules(root)
        for file in sorted(modules.below(task.path.resolve()), key=lambda file: (len(modules.below(file)), file)):
            with suppress(InputError):
                found = _declarations(str(file.relative_to(root)), formats.read(file))
                yield from (each for each in found if not (each.is_theorem and each.text.startswith("private")))


def _declarations(module: str, text: str) -> Iterator[Declaration]:
    return (Declaration(module, each, text[each.start : each.end].rstrip()) for each in lexer.commands(text))
