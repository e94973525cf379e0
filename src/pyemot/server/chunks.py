"""A chat reply as OpenAI streams it."""

from pyemot.jsonl import Record
from pyemot.server.chat import FOOTER_START, ChatRequest, new_head, visible
from pyemot.server.feeds import Events, event
from pyemot.trace import Step

STARTS_AGAIN = "\n\n[The model broke off here, and starts again.]\n\n"
_FIELDS = {"chat": "content", "reason": "reasoning_content"}


class Chunks(Events):
    """The model's own reply is sent as it is written. Reasoning that awaits its check is no part of the content."""

    def __init__(self, request: ChatRequest) -> None:
        self._request, self._head = request, new_head() | {"object": "chat.completion.chunk"}
        self._sent: dict[str, str] = {}
        self._begun: set[int] = set()
        self.wants_text = (request.n or 1) == 1

    def step(self, step: Step) -> str:
        is_reasoning_over = step.name == "reason" and self._sent.pop("reasoning_content", "")
        return self._delta(0, reasoning_content="\n\n") if is_reasoning_over else ""

    def writing(self, name: str, text: str) -> str:
        if name not in _FIELDS:
            return ""
        return self._extend(_FIELDS[name], self._settled(text) if name == "chat" else text)

    def result(self, record: Record) -> str:
        parts = []
        for choice in record["choices"]:
            index, content = choice["index"], choice["message"]["content"]
            parts.append(self._extend("content", content) if index == 0 else self._delta(index, content=content))
            last = {"index": index, "delta": {}, "finish_reason": choice["finish_reason"]}
            parts.append(event(self._head | {"choices": [last], "emot": record["emot"]}))
        if self._request.stream_options and self._request.stream_options.include_usage:
            parts.append(event(self._head | {"choices": [], "usage": record["usage"]}))
        return "".join(parts) + "data: [DONE]\n\n"

    def error(self, body: Record) -> str:
        return event(body)

    def _settled(self, text: str) -> str:
        """Without an end that may yet turn into a stop sequence or a status line."""
        stops = self._request.stops
        if not any(stop in text for stop in stops):
            begun = [size for stop in stops for size in range(1, len(stop)) if text.endswith(stop[:size])]
            text = text[: len(text) - max(begun, default=0)]
        before, _, line = visible(text, stops).rpartition("\n")
        is_doubtful = FOOTER_START.startswith(line[: len(FOOTER_START)])
        return before.rstrip() if is_doubtful else visible(text, stops)

    def _extend(self, field: str, text: str) -> str:
        """What was sent cannot be taken back, so a reply that starts anew says so."""
        sent = self._sent.get(field, "")
        if sent.startswith(text):
            return ""
        self._sent[field] = text
        return self._delta(0, **{field: text[len(sent) :] if text.startswith(sent) else STARTS_AGAIN + text})

    def _delta(self, index: int, **delta: str) -> str:
        deltas = [delta] if index in self._begun else [{"role": "assistant", "content": ""}, delta]
        self._begun.add(index)
        choices = ({"index": index, "delta": each, "finish_reason": None} for each in deltas)
        return "".join(event(self._head | {"choices": [choice]}) for choice in choices)
