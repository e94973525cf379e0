"""The chat protocol, as the local model and an endpoint both speak it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from pyemot.budget import Budget, Usage
from pyemot.models.base import Completion, OnText, Reply, Request
from pyemot.models.failures import failure_inside
from pyemot.models.replies import error_inside, joined, read_completion
from pyemot.models.transport import Transport

_THINKING_TOKENS = 16_000


class Sampler:
    """Makes up a request's `n` replies, and gives a model room to think once it is seen to."""

    def __init__(self, thinks: bool = False) -> None:
        self._thinks = thinks

    def gather(self, request: Request, call: Callable[[Request], Completion]) -> Completion:
        """`call` gives at least one reply."""
        started = time.monotonic()
        replies: list[Reply] = []
        usage = Usage()
        while len(replies) < request.n:
            rest = replace(request, n=request.n - len(replies), seed=request.seed + len(replies))
            if had_room := self._thinks:  # a grammar or a stop word would end the thinking, not the reply
                rest = replace(rest, max_tokens=rest.max_tokens + _THINKING_TOKENS, grammar="", stop=())
            completion = call(rest)
            usage += completion.usage
            self._thinks |= completion.thought
            if had_room or not completion.thought or not any(reply.cut for reply in completion.replies):
                replies += completion.replies
        return Completion(replies[: request.n], replace(usage, seconds=time.monotonic() - started))


def chat_body(
    name: str, request: Request, quirks: frozenset[str] = frozenset(), limit: bool = True, effort: str | None = None
) -> dict[str, Any]:
    messages = [{"role": message.role, "content": message.content} for message in request.messages]
    if "system" in quirks and len(messages) > 1 and messages[0]["role"] == "system":
        instructions = messages.pop(0)["content"]
        messages[0]["content"] = f"{instructions}\n\n{messages[0]['content']}"
    optional: dict[str, Any] = {"temperature": request.temperature, "seed": request.seed}
    if request.n > 1:
        optional["n"] = request.n
    if request.probabilities:
        optional["logprobs"] = True
    if effort:
        optional["reasoning_effort"] = effort
    body = {"model": name, "messages": messages} | {key: optional[key] for key in optional.keys() - quirks}
    if limit:
        body["max_completion_tokens" if "max_tokens" in quirks else "max_tokens"] = request.max_tokens
    return body


def exchange(transport: Transport, body: dict[str, Any], budget: Budget, on_text: OnText | None = None) -> object:
    """One call, streamed if there is an `on_text`. An error that the reply reports is raised."""

    def show(chunks: Sequence[object]) -> None:
        if on_text and (so_far := read_completion(joined(chunks))):
            on_text(so_far.replies[0].text)

    if on_text:
        body = body | {"stream": True, "stream_options": {"include_usage": True}}
        payload: object = joined(transport.stream("/chat/completions", body, budget, show))
    else:
        payload = transport.call("/chat/completions", body, budget)
    if error := error_inside(payload):
        raise failure_inside(transport.address, error)
    return payload
