"""OpenAI's Responses API. Its replies are put into the form of chat completions, so that one reader serves both."""

from collections.abc import Sequence
from typing import Any

from pyemot.budget import Budget
from pyemot.models.base import OnText
from pyemot.models.failures import failure_inside
from pyemot.models.transport import Transport

_ENDS = ("response.completed", "response.incomplete", "response.failed")
_MALFORMED = (AttributeError, LookupError, TypeError)


def exchange(transport: Transport, chat: dict[str, Any], budget: Budget, on_text: OnText | None = None) -> object:
    """As `chat.exchange`, for the same body. It gives one reply, and asks OpenAI not to store it."""
    body = {"model": chat["model"], "input": chat["messages"], "store": False}
    if limit := chat.get("max_completion_tokens") or chat.get("max_tokens"):
        body["max_output_tokens"] = limit
    if "temperature" in chat:
        body["temperature"] = chat["temperature"]
    if "reasoning_effort" in chat:
        body["reasoning"] = {"effort": chat["reasoning_effort"]}

    def show(events: Sequence[Any]) -> None:
        if on_text and (text := "".join(event["delta"] for event in _of(events, "response.output_text.delta"))):
            on_text(text)

    try:
        if not on_text:
            return _as_chat(transport, transport.call("/responses", body, budget))
        events = transport.stream("/responses", body | {"stream": True}, budget, show)
        if ended := _of(events, *_ENDS):
            return _as_chat(transport, ended[0]["response"])
        if events:
            raise failure_inside(transport.address, next(iter(_of(events, "error")), "the reply broke off"))
    except _MALFORMED:
        pass
    return None


def _of(items: Sequence[Any], *types: str) -> list[Any]:
    return [item for item in items if item.get("type") in types]


def _as_chat(transport: Transport, response: Any) -> dict[str, Any]:
    if response.get("error") or response.get("status") not in ("completed", "incomplete"):
        raise failure_inside(transport.address, response.get("error") or f"the reply is {response.get('status')}")
    said = [item for item in _of(response["output"], "message") if item.get("phase") != "commentary"]
    parts = [part for item in said for part in item["content"]]
    thoughts = [part["text"] for item in _of(response["output"], "reasoning") for part in item.get("summary") or ()]
    message = {
        "content": "".join(part["text"] for part in _of(parts, "output_text")),
        "refusal": "".join(part["refusal"] for part in _of(parts, "refusal")),
        "reasoning_content": "\n\n".join(thoughts),
    }
    is_filtered = (response.get("incomplete_details") or {}).get("reason") == "content_filter"
    ending = "stop" if response["status"] == "completed" else "content_filter" if is_filtered else "length"
    counts = response.get("usage") or {}
    usage = {"prompt_tokens": counts.get("input_tokens"), "completion_tokens": counts.get("output_tokens")}
    usage["completion_tokens_details"] = counts.get("output_tokens_details")
    return {"choices": [{"message": message, "finish_reason": ending}], "usage": usage}
