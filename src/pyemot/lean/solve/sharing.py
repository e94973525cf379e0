"""States a lemma once in a project: a later goal cites the one that stands above it, or in a module that it imports."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from pyemot.budget import Budget
from pyemot.errors import InputError
from pyemot.lean.runtime import messages
from pyemot.lean.runtime.process import ProcessLimit
from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.solve.project import Project
from pyemot.lean.tasks import declarations, formats, holes, imports, lexer, places, projects
from pyemot.lean.tasks.choosing import full_name
from pyemot.lean.tasks.task import Submission, Task

_MOST_NAMESAKES = 100


class Sharing:
    """For one file. Without a `project`, its new lemmas are its own."""

    def __init__(self, checker: Checker, project: Project | None) -> None:
        self.checker, self.project = checker, project
        task = checker.task
        self._root = projects.root_of(task.path) if task.path and task.is_plain else None
        self._file = task.path.resolve() if task.path else Path()

    def citing(self, view: Task, submission: Submission) -> Submission:
        """The submission without the lemmas that are stated already, word for word. It names those in their place."""
        kept, names = [], dict[str, str]()
        for lemma in declarations.split(submission.lemmas) if view.is_plain else ():
            if stated := next(self._stating(view, lexer.rename(lemma, names)), None):
                names[declarations.name_of(lemma)] = stated
            else:
                kept.append(lemma)
        return replace(submission, lemmas="\n\n".join(kept)).renamed(names) if names else submission

    def named(self, view: Task, submission: Submission, budget: Budget) -> tuple[Submission, set[str]]:
        """The submission with names that no other module has, and those of its lemmas that importers may see.

        What a `module` exports is its author's choice.
        """
        setup = self.checker.workers.setup
        if not (self.project and self._root and setup.module) or setup.is_module:
            return submission, set()
        texts = [*declarations.split(submission.helpers), *declarations.split(submission.lemmas)]
        own = {declarations.name_of(text) for text in texts}
        theorems = [declarations.name_of(text) for text in texts if declarations.is_theorem(text)]
        spaces = {places.namespace(view.source, gap.start) for gap in view.gaps}
        # Those about a new definition share the name that it takes from its owner.
        public = {name for name in theorems if name.partition(".")[0] in own.difference(theorems)}
        names = {}
        for name in (name for name in theorems if name not in public):
            # A dotted name is also cited by its last part alone, so it must stay.
            others = () if "." in name else (f"{name}_{number}" for number in range(2, _MOST_NAMESAKES))
            options = (name, *(other for other in others if other not in own))
            if new := next((each for each in options if all(self._claim(space + each) for space in spaces)), ""):
                names[name] = new
        public |= {new for new in names.values() if not self._is_foreign([space + new for space in spaces], budget)}
        return submission.renamed(names), public

    def _stating(self, view: Task, lemma: str) -> Iterator[str]:
        """The proved theorems in sight that state what a lemma does, by the names that they have here."""
        if not declarations.is_theorem(lemma) or not (claim := declarations.signature(lemma)):
            return
        above = view.source[: places.above(view.source, view.gaps[0].start)]
        here = places.namespace(view.source, view.gaps[0].start)
        for source in (above, *(self._texts[file] for file in self._below)):
            for command in lexer.commands(source) if claim in " ".join(source.split()) else ():
                text = source[command.start : command.end]
                is_seen = source is above or "private" not in lexer.words(source[command.start : command.keyword_at])
                is_proved = declarations.is_theorem(text) and not holes.has_holes(text)
                if is_seen and is_proved and declarations.signature(text) == claim:
                    yield full_name(source, command.start).removeprefix(here)

    def _claim(self, name: str) -> bool:
        """An importer's own use of the word might come to mean the lemma."""
        assert self.project
        word, importers = name.rpartition(".")[2], self._modules.importers(self._file)
        for file, text in self._texts.items():
            if file != self._file and word in text and word in lexer.words(text):
                declared = (full_name(text, each.start) for each in lexer.commands(text) if each.name.endswith(word))
                if file in importers or name in declared:
                    return False
        return self.project.claim(name, self._file)

    def _is_foreign(self, names: list[str], budget: Budget) -> bool:
        """Whether a library that only the importers load may have one of the names."""
        if not self._further_imports:
            return False
        with suppress(messages.Refusal, ProcessLimit), self.checker.workers.warm(self._further_imports, budget) as lean:
            return any(lean.ask(messages.STATEMENTS, messages.Texts(texts=names), budget))
        return True

    @cached_property
    def _further_imports(self) -> str:
        modules = self._modules

        def outside(files: list[Path]) -> set[str]:
            reached = set(files).union(*map(modules.below, files)) & self._texts.keys()
            return {
                name for file in reached for name in imports.imported(self._texts[file]) if not modules.file_of(name)
            }

        further = outside(modules.importers(self._file)) - outside([self._file])
        return "".join(f"import {name}\n" for name in sorted(further))

    @cached_property
    def _modules(self) -> projects.Modules:
        assert self._root
        return projects.Modules(self._root)

    @cached_property
    def _texts(self) -> dict[Path, str]:
        texts = {}
        for file in self._modules.files:
            with suppress(InputError):
                texts[file] = formats.read(file)
        return texts

    @cached_property
    def _below(self) -> list[Path]:
        return sorted(self._modules.below(self._file) & self._texts.keys()) if self._root else []
