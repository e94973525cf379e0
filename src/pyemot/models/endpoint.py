"""A model behind an OpenAI-compatible endpoint: OpenAI, Ollama, vLLM, llama-server."""

import re
import time
from dataclasses import replace
from typing import Any

from pyemot.budget import Budget, Usage
from pyemot.errors import UnavailableError
from pyemot.models.base import Completion, Reply, Request
from pyemot.models.replies import read_completion
from pyemot.models.transport import Refused, TooLong, Transport

_THINKING_TOKENS = 16_000
_GARBLED_TRIES = 4

# A quirk is something to leave out of a request or to say in another way.
_KNOWN_QUIRKS = {r"(.*/)?(o\d|gpt-5)\b": {"max_tokens", "temperature", "thinks"}}
# Other models' quirks are learnt from the wording of a refusal.
_REFUSALS = {
    "max_tokens": r"max_completion_tokens|(unsupported|not supported).*max_tokens|max_tokens.*not supported",
    "temperature": r"temperature",
    "seed": r"\bseed\b",
    "n": r"\bn\b|n_cmpl|one completion choice|multiple candidates",
    "system": r"\b(system|developer)\b",
}


class EndpointModel:
    """Without a name, the server's first model is used."""

    def __init__(self, name: str | None, base_url: str | None) -> None:
        self._name = name
        self._transport = Transport(base_url)
        self._quirks = frozenset(
            quirk for pattern, quirks in _KNOWN_QUIRKS.items() if re.match(pattern, name or "") for quirk in quirks
        )

    @property
    def name(self) -> str:
        return self._name or self._transport.address

    def complete(self, request: Request, budget: Budget) -> Completion:
        started = time.monotonic()
        replies: list[Reply] = []
        usage = Usage()
        while len(replies) < request.n:  # a server may ignore `n`
            thinks = "thinks" in self._quirks
            rest = replace(request, n=request.n - len(replies), seed=request.seed + len(replies))
            completion = self._call(rest, budget)
            usage += completion.usage
            if any(reply.thinking or (reply.cut and not reply.text) for reply in completion.replies):
                self._quirks |= {"thinks"}
                if not thinks and any(reply.cut for reply in completion.replies):
                    continue  # it ran out while thinking: ask again, with room for that
            replies += completion.replies
        return Completion(replies[: request.n], replace(usage, seconds=time.monotonic() - started))

    def close(self) -> None:
        self._transport.close()

    def _call(self, request: Request, budget: Budget) -> Completion:
        garbled = 0
        while garbled < _GARBLED_TRIES:
            quirks = self._quirks
            body = chat_body(self._served_name(budget), request, quirks)
            try:
                completion = read_completion(self._transport.call("/chat/completions", body, budget))
            except TooLong:
                if "small_context" in quirks:
                    raise
                self._quirks |= {"small_context"}
                continue
            except Refused as refusal:
                cause = str(refusal).removeprefix(f"The model at {self._transport.address}")
                named = [quirk for quirk, pattern in _REFUSALS.items() if re.search(pattern, cause, re.IGNORECASE)]
                if not (new := [quirk for quirk in named if quirk not in quirks]):
                    raise
                self._quirks |= {new[0]}
                continue
            if completion:
                return completion
            garbled += 1
        raise UnavailableError(f"The server at {self._transport.address} does not answer with chat completions.")

    def _served_name(self, budget: Budget) -> str:
        if self._name is None:
            listing: Any = self._transport.call("/models", None, budget)
            try:
                self._name = str(listing["data"][0]["id"])
            except (LookupError, TypeError):
                raise UnavailableError(f"{self._transport.address} lists no model. Name one with --model.") from None
        return self._name


def chat_body(name: str, request: Request, quirks: frozenset[str] = frozenset()) -> dict[str, Any]:
    messages = [{"role": message.role, "content": message.content} for message in request.messages]
    if "system" in quirks and len(messages) > 1 and messages[0]["role"] == "system":
        instructions = messages.pop(0)["content"]
        messages[0]["content"] = f"{instructions}\n\n{messages[0]['content']}"
    optional: dict[str, Any] = {"temperature": request.temperature, "seed": request.seed}
    if request.n > 1:
        optional["n"] = request.n
    body = {"model": name, "messages": messages} | {key: optional[key] for key in optional.keys() - quirks}
    if "small_context" not in quirks:  # with no limit given, a server allows what still fits
        limit = "max_completion_tokens" if "max_tokens" in quirks else "max_tokens"
        body[limit] = request.max_tokens + (_THINKING_TOKENS if "thinks" in quirks else 0)
    return body
