"""Cuts the failing steps out of a proof, so that the rest is kept and only true gaps stay open."""

import re
import textwrap
from collections.abc import Callable, Iterable
from itertools import combinations, islice, pairwise

from pyemot.lean.runtime.verdict import Checker, Message, Verdict
from pyemot.lean.solve.agents.findings import UNKNOWN, Cut, brief
from pyemot.lean.tasks import lexer, tidy
from pyemot.lean.tasks.task import Layout, Span, Submission, Task

_MOST_CUTS = 16
_MOST_SWAPS = 3
_BRANCH = re.compile(r"(?m)^( *)(?:·|\| \S+) ")
_ALL = "all_goals sorry"
_SHOW = "(trace_state; sorry)"
_IDLE = re.compile(r"(?i)no goals|made no progress|(?:failed to unfold|`unfold` failed)")
_GOAL = re.compile(r"[^⊢]*⊢.*(?:\n .*)*")
_IN_A_LIST = re.compile(r"\b(?:simp\w*|grind)(?: only)? \[(?:[^\[\]]*,)?\Z")
_LONGEST_STEP = 1000
_STATES_A_FACT = ("have", "obtain", "replace")
_GONE = re.compile(UNKNOWN.pattern + r"|environment does not contain [`']([^`\s]+)[`']")
_DEPRECATED = re.compile(r"has been deprecated.*?[Uu]se [`']([^`\s]+)[`'] instead", re.DOTALL)
_MISSING_CASE = re.compile(r"[Aa]lternative [`'](\S+)[`'] has not been provided")
_SPARE_CASE = re.compile(r"(?i)invalid alternative name|unused alternative")
Edit = tuple[int, int, str]
Near = Callable[[str], Iterable[str]]


def isolate(checker: Checker, draft: Verdict, near: Near = lambda _: ()) -> tuple[Verdict, list[Cut]]:
    """A draft in which each failing step has become `sorry`, as far as that can be done, and what was cut.

    `near` gives the names that may stand for one that is unknown.
    """
    cuts: list[Cut] = []
    for _ in range(_MOST_CUTS):
        if draft.stage != "compile":
            break
        error = min(draft.errors, key=lambda error: error.text.startswith("unsolved goals"))
        if (
            mended := _renamed(checker, draft, error, near)
            or _mended(checker, draft, error)
            or _swapped(checker, draft)
        ):
            cuts += [Cut(name, brief(error.text)) for name in UNKNOWN.findall(error.text)[:1]]
            draft = mended
            continue
        edit = _edit(draft, error)
        changed = _apply(checker.task, draft, edit) if edit else None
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
    return _apply(task, draft, (start.end(), block_end(text, error.start, margin), _ALL))


def block_end(text: str, start: int, margin: int) -> int:
    """Where the text ends that goes on from `start` over the lines indented by more than `margin`."""
    found = re.compile(rf"\s*\n {{0,{margin}}}\S|\s*\Z").search(text, start)
    assert found
    return found.start()


def _renamed(checker: Checker, draft: Verdict, error: Message, near: Near) -> Verdict | None:
    """The draft with another name for one that is gone or deprecated, if the step then works."""
    written, gone = draft.layout.text[error.start : error.end], _GONE.search(error.text)
    name = gone and (gone[1] or gone[2])
    others = _DEPRECATED.findall(error.text) or (near(name) if name else ())
    for other in others:
        stem = written.rpartition(".")[0]
        short = f"{stem}{'.' * bool(stem)}{other.rpartition('.')[2]}"
        changed = (_apply(checker.task, draft, (error.start, error.end, new)) for new in dict.fromkeys([short, other]))
        for after in map(checker.draft, filter(None, changed)):
            if after.stage in ("ok", "compile") and all(each.line != error.line for each in after.errors):
                return after if len(after.errors) < len(draft.errors) or after.errors[0].line > error.line else None
    return None


def _swapped(checker: Checker, draft: Verdict) -> Verdict | None:
    """The draft with two failing branches exchanged, if that helps, as after a definition's cases changed places."""
    text = draft.layout.text
    failing: dict[int, list[tuple[int, int]]] = {}
    for opening in _BRANCH.finditer(text, min(span.start for span in draft.layout.spans if span.start < span.end)):
        margin = len(opening[1])
        end = block_end(text, opening.end(), margin)
        if any(opening.start() <= error.start <= end for error in draft.errors):
            failing.setdefault(margin, []).append((opening.end(), end))
    pairs = (pair for branches in failing.values() for pair in combinations(branches, 2))
    for (a, b), (c, d) in islice(pairs, _MOST_SWAPS):
        changed = _apply(checker.task, draft, (a, d, text[c:d] + text[b:c] + text[a:b]))
        after = checker.draft(changed) if changed else draft
        if after.stage in ("ok", "compile") and len(after.errors) < len(draft.errors):
            return after
    return None


def _cases_edit(draft: Verdict, error: Message) -> Edit | None:
    """Give a `cases` or an `induction` the alternative that it lacks, or take out one that it no longer has."""
    text = draft.layout.text
    steps = [step for block in draft.blocks for step in block if step[0] <= error.start < step[1]]
    start, end = min(steps, key=lambda step: step[1] - step[0], default=(0, 0))
    bars = list(re.finditer(r"\n *(?=\|)", text[start:end]))
    bars = [found for found in bars if found[0] == bars[0][0]]
    if bars and (missing := _MISSING_CASE.search(error.text)):
        return end, end, f"{bars[0][0]}| {missing[1]} => {_ALL}"
    edges = [start + found.start() for found in bars] + [end]
    own = [(a, b, "") for a, b in pairwise(edges) if a <= error.start < b]
    return own[0] if own and _SPARE_CASE.search(error.text) else None


def _mended(checker: Checker, draft: Verdict, error: Message) -> Verdict | None:
    """The draft after a change that keeps the step: an unknown name leaves a list, a link of a chain may fail, or
    the cases change.
    """
    before, after = draft.layout.text[: error.start].rstrip(), draft.layout.text[error.end :].lstrip(" ")
    failing = draft.layout.text[error.start : error.end]
    if UNKNOWN.match(error.text) and _IN_A_LIST.search(before[-_LONGEST_STEP:]) and after.startswith((",", "]")):
        end = len(draft.layout.text) - len(after.removeprefix(",").lstrip())
        edit = (len(before) - 1, error.end, "") if before.endswith(",") else (error.start, end, "")
    elif before.endswith("<;>") and after.startswith(("<;>", "\n")) and "\n" not in failing:
        edit = (error.start, error.end, f"(try {failing})")
    elif cases := _cases_edit(draft, error):
        edit = cases
    else:
        return None
    changed = _apply(checker.task, draft, edit)
    mended = checker.draft(changed) if changed else None
    return mended if mended and mended.stage in ("ok", "compile") else None


def _sparing_the_rest(checker: Checker, draft: Verdict, edit: Edit) -> Verdict | None:
    """Where an edit would cut a block short: the draft without the one step, if the later ones still work."""
    start, end, new = edit
    blocks = (block for block in draft.blocks if block[-1][1] == end and new == _ALL)
    failing = [(block, step) for block in blocks for step in block[:-1] if step[0] == start]
    for block, step in failing:
        rewriting, count = re.subn(r"^rw \[", "simp only [", draft.layout.text[slice(*step)])
        for smaller in (*[(*step, rewriting)] * count, _removal(block, step), (*step, "sorry")):
            changed = _apply(checker.task, draft, smaller)
            after = checker.draft(changed) if changed else draft
            if after.stage in ("ok", "compile") and len(after.errors) < len(draft.errors):
                return after
    return None


def _edit(draft: Verdict, error: Message) -> Edit | None:
    text = draft.layout.text
    if error.text.startswith("unsolved goals"):
        block = min((block for block in draft.blocks if block[0][0] >= error.start), default=None)
        if block and text[slice(*block[-1])] != _ALL:
            return block[-1][1], block[-1][1], "\n" + " " * lexer.column(text, block[0][0]) + _ALL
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
    return start, block[-1][1], _ALL


def _is_gap(text: str, step: tuple[int, int]) -> bool:
    return text[slice(*step)] in (_ALL, "sorry")


def _removal(block: tuple[tuple[int, int], ...], step: tuple[int, int]) -> Edit:
    index = block.index(step)
    if index + 1 < len(block):
        return step[0], block[index + 1][0], ""
    return (block[index - 1][1], step[1], "") if index else (*step, _ALL)


def _apply(task: Task, draft: Verdict, edit: Edit) -> Submission | None:
    """The submission behind an edited file, or None if the edit is not within one proof or the lemmas."""
    start, end, new = edit
    for span in draft.layout.spans:
        if span.kind != "code" and span.start < span.end and end <= span.end and (span.start <= start or not new):
            if end < span.start:
                continue
            text = draft.layout.text
            filling = text[span.start : max(start, span.start)] + new + text[end : span.end]
            return draft.submission.with_part(span.kind, span.index, _unspliced(task, draft.layout, span, filling))
    return None


def _unspliced(task: Task, layout: Layout, span: Span, filling: str) -> str:
    if span.kind != "proof":
        return filling.strip()
    hole = task.proof_holes[span.index]
    column = lexer.column(layout.text, span.start)
    if hole.nested and filling.startswith("("):
        filling, column = filling[1:-1], column + 1
    block = " " * column + filling
    return textwrap.dedent(block if hole.tactic else tidy.without("by", block)).strip() or _ALL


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
    gaps = list(re.finditer(_ALL, text))
    for gap, count in reversed(list(zip(gaps, counts, strict=False))) if len(gaps) == len(counts) else ():
        margin = "\n" + " " * lexer.column(text, gap.start())
        if count == 1 or (count > 1 and lexer.starts_line(text, gap.start())) or text[: gap.start()].endswith("· "):
            steps = margin.join(["· sorry"] * count) if count > 1 else "sorry" if count else "skip"
            text = text[: gap.start()] + steps + text[gap.end() :]
        elif count == 0:
            text = text[: gap.start()] + "skip" + text[gap.end() :]
    return text
