"""Mends a proof that used to work: its steps are kept, and search works only where they fail."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.solve.steps import cutting
from pyemot.lean.solve.steps.cutting import Cut
from pyemot.lean.solve.steps.edits import block_end
from pyemot.lean.solve.steps.mends import Near
from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.task import Submission

_MOST_UNREADABLE = 4
_MOST_NAMES = 8
_MOST_PLANS = 24
_BRANCH = re.compile(r"(?:· |\| [^\n]*?=>|case [^\n]*?=>|next [^\n]*?=>)\s*")
_IN_BRACKETS = re.compile(r"\b(?:simp\w*|grind|rwa?)(?: only)? \[([^\[\]]*)\]")


def with_gaps(checker: Checker, former: Submission, near: Near) -> tuple[Submission, list[str]] | None:
    """The proof with a `sorry` for each goal that its steps no longer close, and the tactics to try there first."""
    draft = checker.draft(former)
    for _ in range(_MOST_UNREADABLE):
        if draft.stage == "parse" and (readable := cutting.without_unreadable(checker.task, draft)):
            draft = checker.draft(readable)
    draft, cuts = cutting.isolate(checker, draft, near)
    if not draft.passed:
        return None
    gapped, _ = cutting.open_goals(checker, draft.submission)
    return gapped, _plans(former.proof, cuts)


def likest(name: str, names: Iterable[str]) -> list[str]:
    matcher = SequenceMatcher(b=name.rpartition(".")[2])

    def likeness(other: str) -> float:
        matcher.set_seq1(other.rpartition(".")[2])
        return matcher.ratio()

    return sorted(names, key=likeness, reverse=True)[:_MOST_NAMES]


def _plans(proofs: Sequence[str], cuts: Sequence[Cut]) -> list[str]:
    """What closed another branch may close this one, and the lemmas of a failed step may do with a stronger tactic."""
    named = (found[1] for cut in cuts for found in _IN_BRACKETS.finditer(f"{cut.step}\n{cut.lost}"))
    stronger = [f"{tactic} [{names}]" for names in named for tactic in ("simp_all", "grind")]
    branches = sorted((branch for proof in proofs for branch in _branches(proof)), key=len)
    return list(dict.fromkeys([*branches, *(cut.lost for cut in cuts if cut.lost), *stronger]))[:_MOST_PLANS]


def _branches(proof: str) -> list[str]:
    found = []
    for opening in _BRANCH.finditer(proof):
        margin = lexer.column(proof, opening.start())
        if lexer.starts_line(proof, opening.start()):
            steps = proof[opening.end() : block_end(proof, opening.start(), margin)]
            found.append(textwrap.dedent(" " * lexer.column(proof, opening.end()) + steps))
    return [branch.strip() for branch in found if branch.strip() and "sorry" not in lexer.words(branch)]
