"""A task is a Lean file with holes. A submission is what goes in them."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, Literal

from pyemot.lean.tasks import lexer, places

Kind = Literal["code", "proof", "helpers", "lemmas", "above"]


@dataclass(frozen=True)
class Hole:
    """A stretch of the task's source that a submission replaces. Those for helpers and lemmas are empty."""

    kind: Kind
    start: int
    end: int
    declaration: str = ""
    tactic: bool = False
    """Whether Lean expects a tactic here, rather than a term."""
    nested: bool = False
    """Whether the hole lies inside a larger expression, so that what fills it needs parentheses."""
    marked: bool = True
    """False for a place for helpers that we chose, and that the task's author did not offer."""


@dataclass(frozen=True)
class Submission:
    """One term for each code hole and one tactic block for each proof hole, with their first line at column 0.

    `helpers` are commands that go before the code, and `lemmas` go before the theorem. What is missing is `sorry`.
    """

    code: tuple[str, ...] = ()
    proof: tuple[str, ...] = ()
    helpers: str = ""
    lemmas: str = ""
    above: tuple[str, ...] = ()
    """For each gap, more commands to stand above its declaration. See `Task.with_room`."""

    def part(self, kind: Kind, index: int = 0) -> str:
        texts = self._texts(kind)
        return texts[index] if index < len(texts) else ""

    def with_part(self, kind: Kind, index: int, text: str) -> "Submission":
        size = max(index + 1, len(self._texts(kind)))
        texts = tuple(text if i == index else self.part(kind, i) for i in range(size))
        changed: dict[str, Any] = {kind: text if kind in ("helpers", "lemmas") else texts}
        return replace(self, **changed)

    def renamed(self, names: Mapping[str, str]) -> "Submission":
        code, proof, (helpers, lemmas), above = (
            tuple(lexer.rename(text, names) for text in texts)
            for texts in (self.code, self.proof, (self.helpers, self.lemmas), self.above)
        )
        return Submission(code, proof, helpers, lemmas, above)

    @property
    def all_lemmas(self) -> str:
        """The lemmas of every place, in order."""
        return "\n\n".join(filter(None, [self.lemmas.strip(), *self.above]))

    def _texts(self, kind: Kind) -> tuple[str, ...]:
        texts: str | tuple[str, ...] = getattr(self, kind)
        return (texts,) if isinstance(texts, str) else texts


@dataclass(frozen=True)
class Span:
    """Where the text for the `index`th hole of its kind lies in a finished file."""

    kind: Kind
    index: int
    start: int
    end: int


@dataclass(frozen=True)
class Layout:
    text: str
    spans: tuple[Span, ...]

    def filling(self, kind: Kind) -> list[str]:
        """Exactly what stands in each hole of a kind."""
        return [self.text[span.start : span.end] for span in self.spans if span.kind == kind]


@dataclass(frozen=True)
class Task:
    id: str
    format: Literal["lab", "verina", "file"]
    source: str
    holes: tuple[Hole, ...]
    description: str = ""
    tests: str = ""
    """Lean commands, as a rule `#guard`, that must succeed after the finished file."""
    path: Path | None = None
    """None for a task given as content. Such a task may not itself run programs."""
    given_code: str = ""
    """The code that the task keeps, when only a proof is asked for."""
    dropped_imports: tuple[str, ...] = ()
    chosen: tuple[int, ...] = ()
    """The numbers of the gaps to work on. Without any, all are."""
    proof_only: bool = False
    """Whether every hole that looks like code must turn out to be a proof."""
    allowed: tuple[str, ...] = ()
    """The axioms that the user trusts beside the standard ones. `native` stands for the compiler's."""
    settled: tuple[int, ...] = ()
    """Where those holes start whose code is specified by the modules that import this one."""
    repair: bool = False
    """Whether the proofs that fail are to be worked on too. Once Lean has found them, each is a hole."""
    wanted: tuple[str | int, ...] = ()
    """With `repair`, the names and lines that were chosen, since the gaps are not known before."""

    @cached_property
    def gaps(self) -> tuple[Hole, ...]:
        """The holes for code and for proofs, in file order."""
        return tuple(hole for hole in self.holes if hole.kind in ("code", "proof"))

    @property
    def is_plain(self) -> bool:
        """Whether it is someone's own file, rather than an exercise that says where a solution may write."""
        return self.format == "file" and not any(h.marked for h in self.holes if h.kind not in ("code", "proof"))

    @property
    def code_holes(self) -> tuple[Hole, ...]:
        return self.holes_of("code")

    @property
    def proof_holes(self) -> tuple[Hole, ...]:
        return self.holes_of("proof")

    def holes_of(self, kind: Kind) -> tuple[Hole, ...]:
        return tuple(hole for hole in self.holes if hole.kind == kind)

    def former(self, hole: Hole) -> str:
        """The proof that failed where a hole is, as tactics. It is empty for a `sorry`, and for a proof by cases."""
        text = self.source[hole.start : hole.end]
        if not self.repair or text in ("sorry", "admit") or self._lead(hole):
            return ""
        text = lexer.shift(text, -lexer.column(self.source, hole.start)) if hole.tactic else text
        return text if hole.tactic else f"exact {text}"

    def with_changes(self, submission: Submission) -> str:
        """The file in which a hole that stays open keeps the proof that failed there."""
        if not self.repair:
            return self.render(submission)
        text = self.source
        for start, end, new in reversed(self.changes(submission)):
            text = text[:start] + new + text[end:]
        return text

    def changes(self, submission: Submission) -> tuple[tuple[int, int, str], ...]:
        """Each stretch of the source that a submission replaces, and with what."""
        filled = ((hole, text) for hole, _, text in self.fillings(submission) if text not in ("", "sorry"))
        return tuple((hole.start, hole.end, self._lead(hole) + text) for hole, text in filled)

    def render(self, submission: Submission | None = None) -> str:
        return self.layout(submission).text

    def layout(self, submission: Submission | None = None) -> Layout:
        """Splice every hole in one pass, so that a placeholder inside a submission stays text."""
        text, position = "", 0
        spans: list[Span] = []
        for hole, index, filling in self.fillings(submission or Submission()):
            text += self.source[position : hole.start] + self._lead(hole)
            spans.append(
                Span("lemmas" if hole.kind == "above" else hole.kind, index, len(text), len(text) + len(filling))
            )
            text, position = text + filling, hole.end
        return Layout(text + self.source[position:], tuple(spans))

    def fillings(self, submission: Submission) -> list[tuple[Hole, int, str]]:
        """Each place in file order, with its number among those of its kind and exactly what goes there."""
        counts: Counter[Kind] = Counter()
        parts, line, position = [], "", 0
        for hole in self.holes:
            index, line = (
                counts[hole.kind],
                (line + self.source[position : hole.start] + self._lead(hole)).rpartition("\n")[2],
            )
            key = (hole, submission.part(hole.kind, index), line)
            filling = self._filled[key] if key in self._filled else self._filled.setdefault(key, self._fill(*key))
            parts.append((hole, index, filling))
            counts[hole.kind] += 1
            line, position = line + filling, hole.end
        return parts

    def with_room(self) -> "Task":
        """The task with a place above the declaration of each gap."""
        starts = [places.above(self.source, gap.start) for gap in self.gaps]
        room = [Hole("above", start, start, marked=False) for start in starts]
        return replace(self, holes=tuple(sorted([*self.holes, *room], key=lambda hole: hole.start)))

    def without_gaps(self, numbers: Collection[int]) -> "Task":
        """The task with these gaps left as part of its text."""
        gaps = self.gaps
        kept = [number for number in range(len(gaps)) if number not in numbers]
        dropped = {gaps[number] for number in numbers}
        chosen = tuple(new for new, old in enumerate(kept) if old in self.chosen)
        return replace(self, holes=tuple(hole for hole in self.holes if hole not in dropped), chosen=chosen)

    def submission(self, texts: Mapping[int, str]) -> Submission:
        """The submission with these texts in the gaps of these numbers."""
        code, proof = (
            tuple(texts.get(number, "") for number, hole in enumerate(self.gaps) if hole.kind == kind)
            for kind in ("code", "proof")
        )
        return Submission(code, proof)

    def texts(self, submission: Submission) -> list[str]:
        """What a submission has for each gap."""
        numbers = {"code": count(), "proof": count()}
        return [submission.part(hole.kind, next(numbers[hole.kind])) for hole in self.gaps]

    def lead_in(self, hole: Hole) -> str:
        """The tactics that the task itself runs before a proof hole."""
        before = self.source[places.owner(self.source, hole.start).start : hole.start]
        opening = [token.end for token in lexer.tokens(before) if token.text == "by"]
        if not hole.tactic or not opening:
            return ""
        lines = (line.partition("--")[0].strip() for line in before[opening[-1] :].splitlines())
        return "\n".join(line for line in lines if line)

    def edited(self, start: int, end: int, text: str) -> "Task":
        """The task with a stretch of its source, which holds no hole, replaced."""
        move = len(text) - (end - start)
        holes = (replace(h, start=h.start + move, end=h.end + move) if h.start >= end else h for h in self.holes)
        return replace(self, source=self.source[:start] + text + self.source[end:], holes=tuple(holes))

    @cached_property
    def _filled(self) -> dict[tuple[Hole, str, str], str]:
        """A file of many goals is laid out again for each of them."""
        return {}

    def _lead(self, hole: Hole) -> str:
        """A proof by cases or by fields has no `:=` of its own."""
        return (
            ":= "
            if self.repair and re.match(r"\||where\b", self.source[hole.start : min(hole.end, hole.start + 6)])
            else ""
        )

    def _fill(self, hole: Hole, text: str, before: str) -> str:
        """`before` is the hole's line so far, with the earlier holes filled."""
        text = text and re.sub("\r\n?", "\n", text).strip()
        if hole.kind not in ("code", "proof"):
            return text + "\n\n" if text else ""
        if text in ("", "sorry"):
            return "sorry"
        if not hole.tactic and self.former(hole) and re.fullmatch(r"exact (?:[^\n;]|\n )*", text):
            return text.removeprefix("exact ")
        body, trailing = lexer.split_commands(text)
        ends_block = places.ends_block(self.source, hole.start, hole.end)
        is_term_proof = hole.kind == "proof" and not hole.tactic
        is_field = ends_block and is_term_proof and before.rstrip().endswith(":=")
        nested = (hole.nested and not is_field) or (hole.tactic and places.would_run_on(self.source, hole.end, body))
        if body != "sorry":
            is_short = is_term_proof and hole.nested and not {"\n", "|"} & set(body) and not _ends_in_comment(body)
            is_bare = is_short and places.is_delimited(self.source, hole.start, hole.end)
            body = f"by {body}" if is_bare else _wrap(replace(hole, nested=nested), body)
        lead, column = "", len(before)
        if column == 0 and not hole.tactic and body != "sorry":
            lead, column = "  ", 2
        elif "\n" in body and before.rstrip().endswith((":=", " by")) and ends_block and not nested:
            column = len(before) - len(before.lstrip())
            if not body.startswith("by\n"):
                column += 2
                lead = "\n" + " " * column
        filling = lead + lexer.shift(body, column) + (f"\n\n{trailing}" if trailing else "")
        if self.source[hole.end :].partition("\n")[0].strip() and _ends_in_comment(filling):
            filling += "\n" + " " * column
        return filling


def _wrap(hole: Hole, body: str) -> str:
    """Make a tactic block fit a place for a term, a term fit a place for a tactic, and either fit an expression."""
    if hole.kind == "proof" and not hole.tactic:
        body = f"by {body}" if hole.nested and "\n" not in body else "by\n  " + lexer.shift(body, 2)
    if hole.kind == "code" and hole.tactic:
        return "exact " + lexer.shift(_parenthesised(body), len("exact "))
    return _parenthesised(body) if hole.nested else body


def _parenthesised(body: str) -> str:
    if lexer.is_atom(body):
        return body
    return "(" + lexer.shift(body + ("\n)" if _ends_in_comment(body) else ")"), 1)


def _ends_in_comment(text: str) -> bool:
    return any(token.text.startswith("--") and token.end == len(text) for token in lexer.scan(text))
