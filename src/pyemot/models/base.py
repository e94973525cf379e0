"""The Model protocol, and the one way to call a model."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from pyemot.budget import Budget, Usage
from pyemot.trace import Trace

OnText = Callable[[str], None]
"""Is given a reply's whole visible text so far, each time in place of the last: a new try starts it again."""


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    """`max_tokens` is for the visible reply: a model that thinks is given room beyond it.

    `stop`, `grammar` (GBNF) and `fixed` are hints that only the local runtime takes, so a caller must cope without
    them. `fixed` counts the leading messages that are the same in every such request, which need be read only once.
    `probabilities` asks for each token's, where that is cheap.
    """

    messages: Sequence[Message]
    max_tokens: int = 1024
    temperature: float = 0.0
    n: int = 1
    seed: int = 0
    stop: Sequence[str] = ()
    grammar: str = ""
    fixed: int = 0
    probabilities: bool = False


@dataclass(frozen=True)
class Reply:
    """`text` holds no thinking. A `cut` reply stopped before its end: never read a result from it.

    `fault` says why it stopped, where the token limit is not the reason. `tokens` holds each token with its
    probability, if the server gave those.
    """

    text: str
    thinking: str = ""
    cut: bool = False
    fault: str = ""
    tokens: Sequence[tuple[str, float]] = ()

    @property
    def at_limit(self) -> bool:
        return self.cut and not self.fault

    @property
    def why_cut(self) -> str:
        return self.fault or "the reply was cut at the token limit"


@dataclass(frozen=True)
class Completion:
    """`thought` says that tokens went into thinking, seen or unseen."""

    replies: Sequence[Reply]
    usage: Usage
    thought: bool = False


class Model(Protocol):
    """Safe to call from several threads."""

    @property
    def name(self) -> str: ...

    def complete(self, request: Request, budget: Budget, on_text: OnText | None = None) -> Completion:
        """Return exactly `request.n` replies, and stop as soon as `budget.check` raises."""

    def close(self) -> None: ...


def ask(
    model: Model, request: Request, budget: Budget, trace: Trace, step: str, on_text: OnText | None = None
) -> Sequence[Reply]:
    """Call a model within the budget, count the cost and record the exchange as the step named."""
    budget.check()
    on_text = on_text or trace.writer(step)
    completion = model.complete(request, budget, on_text) if on_text else model.complete(request, budget)
    usage = completion.usage
    budget.spend(usage)

    summary = (
        f"{model.name}, seed {request.seed}, temperature {request.temperature:g}: "
        f"{usage.prompt_tokens} tokens read, {usage.completion_tokens} written"
    )
    for why in dict.fromkeys(reply.why_cut for reply in completion.replies if reply.cut):
        summary += f"; {why}, so it is not used"
    details = {"prompt": "\n\n".join(f"[{message.role}]\n{message.content}" for message in request.messages)}
    for number, reply in enumerate(completion.replies, 1):
        suffix = f"_{number}" if request.n > 1 else ""
        details |= {f"thinking{suffix}": reply.thinking, f"reply{suffix}": reply.text}
        details[f"probabilities{suffix}"] = json.dumps(reply.tokens, ensure_ascii=False) if reply.tokens else ""
    trace.add(step, summary, **details)
    return completion.replies
