"""Reads a chat completion as servers really send it."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pyemot.budget import Usage
from pyemot.models.base import Completion, Reply
from pyemot.models.thinking import split_thinking
from pyemot.redaction import redact

# Values of `finish_reason`.
_AT_LIMIT = re.compile(r"length|max_?tokens", re.IGNORECASE)
_FILTERED = re.compile(r"filter|safety|recitation|refusal|prohibited", re.IGNORECASE)
_BROKEN = re.compile(r"error|abort|insufficient", re.IGNORECASE)

_MALFORMED = (AttributeError, LookupError, TypeError, ValueError)
_MARKUP_TOKENS = 16  # that a server may count beyond the visible text


def read_completion(payload: Any) -> Completion | None:
    """None where the payload is no chat completion."""
    try:
        replies = [replace(_reply(choice), tokens=_tokens(choice)) for choice in payload["choices"]]
        counts = payload.get("usage") or {}
        read, written, total = (int(counts.get(f"{kind}_tokens") or 0) for kind in ("prompt", "completion", "total"))
        reasoned = bool((counts.get("completion_tokens_details") or {}).get("reasoning_tokens"))
    except _MALFORMED:
        return None
    uncounted = max(0, total - read - written) if read else 0  # Gemini counts thinking in the total alone
    most_visible = sum(len(reply.text.encode()) + _MARKUP_TOKENS for reply in replies)
    unseen = reasoned or uncounted > _MARKUP_TOKENS or written > most_visible
    thought = unseen or any(reply.thinking or (reply.at_limit and not reply.text) for reply in replies)
    return Completion(replies, Usage(1, read, written + uncounted), thought) if replies else None


def error_inside(payload: Any) -> object:
    """The error that a reply with the status 200 reports, or None."""
    try:
        if payload.get("error"):
            return payload["error"]
        for choice in payload["choices"]:
            if choice.get("error") or _BROKEN.search(_ending(choice)):
                return choice.get("error") or f"the reply broke off with finish_reason {_ending(choice)!r}"
    except _MALFORMED:
        pass
    return None


def joined(chunks: Sequence[Any]) -> dict[str, Any] | None:
    """The chat completion that a stream's chunks make up so far. Without a `finish_reason` it has broken off."""
    message = {"content": "", "reasoning_content": "", "reasoning": "", "refusal": ""}
    choice: dict[str, Any] = {"message": message, "finish_reason": "error", "logprobs": {"content": []}}
    whole: dict[str, Any] = {}
    try:
        for chunk in chunks:
            whole |= {key: value for key, value in chunk.items() if value}
            for part in (chunk.get("choices") or [])[:1]:
                choice |= {key: part[key] for key in ("finish_reason", "error") if part.get(key)}
                with suppress(*_MALFORMED):
                    choice["logprobs"]["content"] += part["logprobs"]["content"]
                for key in message:
                    message[key] += _text((part.get("delta") or {}).get(key))
    except _MALFORMED:
        return None
    return whole | {"choices": [choice]} if chunks else None


def _reply(choice: Any) -> Reply:
    ending = _ending(choice)
    # Gemini sends no message where thinking or a filter left nothing.
    message = choice.get("message") or {} if _AT_LIMIT.search(ending) or _FILTERED.search(ending) else choice["message"]
    reply = split_thinking(_clean(_text(message.get("content"))))
    thinking = _clean(str(message.get("reasoning_content") or message.get("reasoning") or "")) + reply.thinking
    fault = ""
    if message.get("refusal"):
        fault = f"the model refused: {_clean(str(message['refusal']))}"
    elif _FILTERED.search(ending):
        fault = "the server's content filter stopped the reply"
    elif _AT_LIMIT.search(ending):
        return Reply(reply.text, thinking, cut=True)
    elif reply.cut or (thinking and not reply.text):
        fault = "the model sent only its reasoning, and no reply after it"
    return Reply(reply.text, thinking, bool(fault), fault)


def _tokens(choice: Any) -> Sequence[tuple[str, float]]:
    """They are only recorded, so a reply can do without. It must, if they spell out a key."""
    with suppress(*_MALFORMED, OverflowError):
        found = [(_clean(each["token"]), round(math.exp(each["logprob"]), 3)) for each in choice["logprobs"]["content"]]
        if redact(text := "".join(token for token, _ in found)) == text:
            return tuple(found)
    return ()


def _ending(choice: Any) -> str:
    return str(choice.get("finish_reason") or "")


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content or ""


def _clean(text: str) -> str:
    """JSON can carry half a surrogate pair, which no file or database takes."""
    return redact(text.encode(errors="replace").decode())
