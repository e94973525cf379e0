"""Cuts the failing steps out of a proof, so that the rest is kept and only true gaps stay open."""

import re
import textwrap
from dataclasses import dataclass

from pyemot.lean.runtime.verdict import Checker, Message, Verdict
from pyemot.lean.solve.steps import mends
from pyemot.lean.solve.steps.edits import GAP, UNKNOWN, applied, block_end, brief, helped
from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.inplace import Edit
from pyemot.lean.tasks.task import Submission, Task

_MOST_CUTS = 16
_SHOW = "(trace_state; sorry)"
_IDLE = re.compile(r"(?i)no goals|made no progress|(?:failed to unfold|`unfold` failed)")
_GOAL = re.compile(r"[^⊢]*⊢.*(?:\n .*)*")
_STATES_A_FACT = ("have", "obtain", "replace")


@dataclass(frozen=True)
class Cut:
    """A step that failed. `lost` is what had to go with it."""

    step: str
    error: str
    lost: str = ""


def isolate(checker: Checker, draft: Verdict, near: mends.Near = lambda _: ()) -> tuple[Verdict, list[Cut]]:
    """A draft in which each failing step is mended or has become `sorry`, as far as can be, and what was cut."""
    cuts: list[Cut] = []
    swaps: set[tuple[str, ...]] = set()
    for _ in range(_MOST_CUTS):
        if draft.stage != "compile":
            break
        error = min(draft.errors, key=lambda error: error.text.startswith("unsolved goals"))
        if mended := mends.mended(checker, draft, error, near, swaps):
            cuts += [Cut(name, brief(error.text)) for name in UNKNOWN.findall(error.text)[:1]]
            draft = mended
            continue
        edit = _edit(draft, error)
        changed = applied(checker.task, draft, edit) if edit else None
        if not edit or not changed:
            break
        spared = _sparing_the_rest(checker, draft, edit)
        if (after := spared or checker.draft(changed)).stage == "parse":
            break
        if not _IDLE.search(error.text.partition("\n")[0]) and not error.text.startswith("unsolved goals"):
            step, _, rest = draft.layout.text[edit[0] : edit[1]].strip().partition("\n")
            cuts.append(Cut(step, brief(error.text), "" if spared else textwrap.dedent(rest)))
        draft = after
    return draft, cuts


def without_unreadable(task: Task, draft: Verdict) -> Submission | None:
    """The submission with `sorry` for the step that does not parse, and for the lines that go on from it."""
    text, error = draft.layout.text, draft.errors[-1]
    line = error.start - lexer.column(text, error.start)
    start = re.compile(r"(?:.*(?:=>|:= by|·))? *").match(text, line, error.start)
    assert start
    margin = len(text[line : start.end()]) - len(text[line : start.end()].lstrip())
    return applied(task, draft, (start.end(), block_end(text, error.start, margin), GAP))


def _sparing_the_rest(checker: Checker, draft: Verdict, edit: Edit) -> Verdict | None:
    """Where an edit would cut a block short: the draft without the one step, if the later ones still work."""
    start, end, new = edit
    blocks = (block for block in draft.blocks if block[-1][1] == end and new == GAP)
    failing = [(block, step) for block in blocks for step in block[:-1] if step[0] == start]
    for block, step in failing:
        rewriting, count = re.subn(r"^rw \[", "simp only [", draft.layout.text[slice(*step)])
        for smaller in (*[(*step, rewriting)] * count, _removal(block, step), (*step, "sorry")):
            if after := helped(checker, draft, smaller):
                return after
    return None


def _edit(draft: Verdict, error: Message) -> Edit | None:
    text = draft.layout.text
    if error.text.startswith("unsolved goals"):
        block = min((block for block in draft.blocks if block[0][0] >= error.start), default=None)
        if block and text[slice(*block[-1])] != GAP:
            return block[-1][1], block[-1][1], "\n" + " " * lexer.column(text, block[0][0]) + GAP
    around = [(step, block) for block in draft.blocks for step in block if step[0] <= error.start < step[1]]
    around = [(step, block) for step, block in around if not _is_gap(text, step)]
    if not around:
        return None
    (start, end), block = min(around, key=lambda found: found[0][1] - found[0][0])
    step = lexer.tokens(text[start:end])
    if _IDLE.search(error.text.partition("\n")[0]) and len(step) < 40 and "<;>" not in text[start:end]:
        return _removal(block, (start, end))
    assignment = next((start + token.end for token in step if token.text == ":="), end)
    is_stated = any(token.text == ":" and start + token.end < assignment for token in step)
    if (
        step[0].text in _STATES_A_FACT
        and is_stated
        and assignment <= error.start
        and text[assignment:end] != " by sorry"
    ):
        return assignment, end, " by sorry"
    return start, block[-1][1], GAP


def _is_gap(text: str, step: tuple[int, int]) -> bool:
    return text[slice(*step)] in (GAP, "sorry")


def _removal(block: tuple[tuple[int, int], ...], step: tuple[int, int]) -> Edit:
    index = block.index(step)
    if index + 1 < len(block):
        return step[0], block[index + 1][0], ""
    return (block[index - 1][1], step[1], "") if index else (*step, GAP)


def open_goals(checker: Checker, submission: Submission) -> tuple[Submission, list[str]]:
    """The goals left at `sorry`, and the submission with one `sorry` for each, so that each can be closed alone."""
    task = checker.task
    proofs = tuple(submission.part("proof", index) or "sorry" for index in range(len(task.proof_holes)))
    submission = Submission(submission.code, proofs, submission.helpers, submission.lemmas)
    parts = [span for span in task.layout(submission).spans if span.kind != "code"]
    showing = submission
    for span in parts:
        showing = showing.with_part(span.kind, span.index, _showing(submission.part(span.kind, span.index)))
    shown = checker.draft(showing)
    states = [message for message in shown.messages if message.severity == "information" and "⊢" in message.text]
    for span in shown.layout.spans:
        if span.kind != "code" and shown.passed:
            filling = shown.layout.text[span.start : span.end]
            starts = [
                span.start + found.end() for found in re.finditer(re.escape("all_goals (") + "(?=trace_)", filling)
            ]
            counts = [
                sum(len(_GOAL.findall(state.text)) for state in states if state.start == start) for start in starts
            ]
            text = _one_each(submission.part(span.kind, span.index), counts)
            submission = submission.with_part(span.kind, span.index, text)
    return submission, list(dict.fromkeys(goal.strip() for state in states for goal in _GOAL.findall(state.text)))


def _showing(text: str) -> str:
    stream = lexer.tokens(text)
    for before, token in reversed(list(zip([None, *stream], stream, strict=False))):
        if token.text == "sorry":
            is_term = before is not None and before.text in (":=", "exact", "from", ",", "⟨")
            text = text[: token.start] + (f"(by {_SHOW})" if is_term else _SHOW) + text[token.end :]
    return text


def _one_each(text: str, counts: list[int]) -> str:
    gaps = list(re.finditer(GAP, text))
    for gap, count in reversed(list(zip(gaps, counts, strict=False))) if len(gaps) == len(counts) else ():
        margin = "\n" + " " * lexer.column(text, gap.start())
        if (
            count == 0
            and lexer.starts_line(text, gap.start())
            and re.search(rf"{margin}\S.*{margin}\Z", "\n" + text[: gap.start()])
        ):
            text = text[: gap.start()].rstrip() + text[gap.end() :]
        elif count == 1 or (count > 1 and lexer.starts_line(text, gap.start())) or text[: gap.start()].endswith("· "):
            steps = margin.join(["· sorry"] * count) if count > 1 else "sorry" if count else "skip"
            text = text[: gap.start()] + steps + text[gap.end() :]
        elif count == 0:
            text = text[: gap.start()] + "skip" + text[gap.end() :]
    return text
