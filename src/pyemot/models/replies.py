"""Reads a chat completion as servers really send it."""

import re
from typing import Any

from pyemot.budget import Usage
from pyemot.models.base import Completion, Reply
from pyemot.redaction import redact

_TAG = re.compile(r"<(/?)(?:think|thinking|reasoning|thought)>|\[(/?)THINK\]", re.IGNORECASE)


def read_completion(payload: Any) -> Completion | None:
    """None where the payload is no chat completion."""
    try:
        replies = [_reply(choice) for choice in payload["choices"]]
        counts = payload.get("usage") or {}
        usage = Usage(1, int(counts.get("prompt_tokens") or 0), int(counts.get("completion_tokens") or 0))
    except (AttributeError, KeyError, TypeError, ValueError):
        return None
    return Completion(replies, usage) if replies else None


def split_thinking(content: str) -> Reply:
    """Set thinking aside. Some chat templates open it in the prompt, so a closing tag may stand alone."""
    text: list[str] = []
    thinking: list[str] = []
    inside, position = False, 0
    for tag in _TAG.finditer(content):
        closes = bool(tag[1] or tag[2])
        (thinking if inside else text).append(content[position : tag.start()])
        if closes and not inside:
            thinking, text = thinking + text, []
        inside, position = not closes, tag.end()
    (thinking if inside else text).append(content[position:])
    return Reply("".join(text).strip(), "".join(thinking).strip(), cut=inside)


def _reply(choice: Any) -> Reply:
    message = choice["message"]
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    reply = split_thinking(_clean(content))
    thinking = _clean(str(message.get("reasoning_content") or message.get("reasoning") or "")) + reply.thinking
    return Reply(reply.text, thinking, reply.cut or choice.get("finish_reason") in ("length", "content_filter"))


def _clean(text: str) -> str:
    """JSON can carry half a surrogate pair, which no file or database takes."""
    return redact(text.encode(errors="replace").decode())
