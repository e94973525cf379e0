"""The Model protocol, and the one way to call a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from pyemot.budget import Budget, Usage
from pyemot.trace import Trace


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    """`max_tokens` is for the visible reply: a model that thinks is given room beyond it.

    `stop`, `grammar` (GBNF) and `fixed` are hints that only the local runtime takes, so a caller must cope without
    them. `fixed` counts the leading messages that are the same in every such request, which need be read only once.
    """

    messages: Sequence[Message]
    max_tokens: int = 1024
    temperature: float = 0.0
    n: int = 1
    seed: int = 0
    stop: Sequence[str] = ()
    grammar: str = ""
    fixed: int = 0


@dataclass(frozen=True)
class Reply:
    """`text` holds no thinking. A `cut` reply stopped before its end: never read a result from it."""

    text: str
    thinking: str = ""
    cut: bool = False


@dataclass(frozen=True)
class Completion:
    replies: Sequence[Reply]
    usage: Usage


class Model(Protocol):
    """Safe to call from several threads."""

    @property
    def name(self) -> str: ...

    def complete(self, request: Request, budget: Budget) -> Completion:
        """Return exactly `request.n` replies, and stop as soon as `budget.check` raises."""

    def close(self) -> None: ...


def ask(model: Model, request: Request, budget: Budget, trace: Trace, step: str) -> Sequence[Reply]:
    """Call a model within the budget, count the cost and record the exchange as the step named."""
    budget.check()
    completion = model.complete(request, budget)
    usage = completion.usage
    budget.spend(usage)

    summary = (
        f"{model.name}, seed {request.seed}, temperature {request.temperature:g}: "
        f"{usage.prompt_tokens} tokens read, {usage.completion_tokens} written"
    )
    if any(reply.cut for reply in completion.replies):
        summary += "; a reply was cut at the token limit and is not used"
    details = {"prompt": "\n\n".join(f"[{message.role}]\n{message.content}" for message in request.messages)}
    for number, reply in enumerate(completion.replies, 1):
        suffix = f"_{number}" if request.n > 1 else ""
        details |= {f"thinking{suffix}": reply.thinking, f"reply{suffix}": reply.text}
    trace.add(step, summary, **details)
    return completion.replies
