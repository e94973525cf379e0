"""The methods that eMoT is compared with. None uses the memory, and none checks its answer."""

from collections.abc import Callable

from pyemot.templates import render
from pyemot.wordmath.proposer import Candidate, Proposer

Baseline = Callable[[Proposer], list[Candidate]]


def _direct(proposer: Proposer) -> list[Candidate]:
    return [proposer.read_reasoning(proposer.ask("direct", grammar=render("wordmath/prompts/direct.gbnf")))]


def _vote(proposer: Proposer) -> list[Candidate]:
    return [proposer.reason(sample=sample) for sample in range(proposer.settings.votes)]


BASELINES: dict[str, Baseline] = {
    "direct": _direct,
    "cot": lambda proposer: [proposer.reason_freely()],
    "fewshot": lambda proposer: [proposer.reason()],
    "program": lambda proposer: [proposer.program()],
    "vote": _vote,
}
