"""OpenAI's Responses API, as another form of the same chat."""

import itertools
import threading
import time
import uuid
from collections import OrderedDict
from typing import Any, Literal

from pydantic import BaseModel, Field

from pyemot.budget import Budget
from pyemot.engine import Engine
from pyemot.errors import InputError
from pyemot.jsonl import Record
from pyemot.server import chat
from pyemot.server.chunks import Chunks
from pyemot.server.feeds import event
from pyemot.trace import Listener

_KEPT = 256  # responses


class Item(BaseModel):
    type: str | None = None
    id: str | None = None
    role: Literal["system", "developer", "user", "assistant"] | None = None
    content: str | list[chat.Part] | None = None


class TextOptions(BaseModel):
    format: dict[str, Any] | None = None


class ResponseRequest(BaseModel):
    """The sampling fields apply only to a message that goes to the model as it is. Other fields are ignored."""

    input: str | list[Item] = Field(min_length=1)
    model: str = chat.MODEL
    instructions: str | None = None
    previous_response_id: str | None = None
    conversation: object = None
    store: bool | None = True
    stream: bool | None = False
    temperature: float | None = Field(None, ge=0, le=2)
    max_output_tokens: int | None = Field(None, ge=1)
    text: TextOptions | None = None
    tool_choice: str | dict[str, Any] | None = None


class Histories:
    """The latest conversations, which clients refer to by id and do not send again. They are never written to disk."""

    def __init__(self) -> None:
        self._turns: OrderedDict[str, list[chat.Turn]] = OrderedDict()
        self._lock = threading.Lock()

    def keep(self, token: str, turns: list[chat.Turn]) -> None:
        with self._lock:
            self._turns[token] = turns
            if len(self._turns) > _KEPT:
                self._turns.popitem(last=False)

    def find(self, named: str) -> list[chat.Turn]:
        """By the id of a response or of its message."""
        with self._lock:
            if turns := self._turns.get(named.partition("_")[2]):
                return turns
        raise InputError(f"This server no longer has {named[:80]!r}. Send the whole conversation as `input`.")


class Exchange:
    """One request and its response."""

    def __init__(self, request: ResponseRequest, histories: Histories) -> None:
        self.request, self._histories = request, histories
        self._token, self._created = uuid.uuid4().hex, int(time.time())
        self.message_id = f"msg_{self._token}"

    def complete(self, engine: Engine, budget: Budget, on_step: Listener) -> Record:
        request, turns = self.request, self._turns()
        asked = chat.ChatRequest(
            messages=[chat.Turn(role="system", content=request.instructions)] * bool(request.instructions) + turns,
            temperature=request.temperature,
            max_tokens=request.max_output_tokens,
            response_format=request.text.format if request.text else None,
            tool_choice=request.tool_choice,
        )
        completion = chat.complete(engine, asked, budget, on_step)
        (choice,), counts = completion["choices"], completion["usage"]
        text, is_cut = choice["message"]["content"], choice["finish_reason"] == "length"
        if request.store is not False:
            self._histories.keep(self._token, [*turns, chat.Turn(role="assistant", content=text)])
        status = "incomplete" if is_cut else "completed"
        return self.response(status) | {
            "incomplete_details": {"reason": "max_output_tokens"} if is_cut else None,
            "output": [self.message(status, [_part(text)])],
            "usage": {
                "input_tokens": counts["prompt_tokens"],
                "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
                "output_tokens": counts["completion_tokens"],
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": counts["total_tokens"],
            },
            "emot": completion["emot"],
        }

    def response(self, status: str) -> Record:
        head = {"id": f"resp_{self._token}", "object": "response", "created_at": self._created, "model": chat.MODEL}
        tools = {"tools": [], "tool_choice": "auto", "parallel_tool_calls": False}
        return head | tools | {"status": status, "error": None, "incomplete_details": None, "output": []}

    def message(self, status: str, content: list[Record]) -> Record:
        return {"id": self.message_id, "type": "message", "role": "assistant", "status": status, "content": content}

    def _turns(self) -> list[chat.Turn]:
        request = self.request
        if request.conversation:
            raise InputError("`conversation` is not supported. Use `previous_response_id`, or send it all as `input`.")
        turns = [*self._histories.find(request.previous_response_id)] if request.previous_response_id else []
        for item in [Item(role="user", content=request.input)] if isinstance(request.input, str) else request.input:
            if item.role:
                turns.append(chat.Turn(role=item.role, content=item.content))
            elif item.type in ("item_reference", None) and item.id:
                turns.append(self._histories.find(item.id)[-1])
            elif item.type != "reasoning":
                raise InputError(f"This server reads messages only, and `input` has an item of type {item.type!r}.")
        if not turns:
            raise InputError("`input` holds no message.")
        return turns


class ResponseEvents(Chunks):
    """A response as OpenAI streams it: one message with one text."""

    def __init__(self, exchange: Exchange) -> None:
        super().__init__(chat.ChatRequest(messages=[chat.Turn(role="user")]))
        self._exchange, self._numbers = exchange, itertools.count()
        self._place = {"item_id": exchange.message_id, "output_index": 0, "content_index": 0}

    def result(self, record: Record) -> str:
        (message,) = record["output"]
        (part,) = message["content"]
        return "".join(
            [
                self._extend("content", part["text"]),
                self._event("response.output_text.done", **self._place, text=part["text"], logprobs=[]),
                self._event("response.content_part.done", **self._place, part=part),
                self._event("response.output_item.done", output_index=0, item=message),
                self._event(f"response.{record['status']}", response=record),
            ]
        )

    def error(self, body: Record) -> str:
        """Clients differ in where they look for it, so it is given both flat and nested."""
        return self._event("error", code=body["error"]["code"], message=body["error"]["message"], param=None, **body)

    def _delta(self, index: int, **delta: str) -> str:
        if "content" not in delta:
            return ""
        opening = "" if self._begun else self._opening()
        self._begun.add(index)
        return opening + self._event("response.output_text.delta", **self._place, delta=delta["content"], logprobs=[])

    def _opening(self) -> str:
        begun, message = self._exchange.response("in_progress"), self._exchange.message("in_progress", [])
        return "".join(
            [
                self._event("response.created", response=begun),
                self._event("response.in_progress", response=begun),
                self._event("response.output_item.added", output_index=0, item=message),
                self._event("response.content_part.added", **self._place, part=_part("")),
            ]
        )

    def _event(self, kind: str, **fields: object) -> str:
        return event({"type": kind, "sequence_number": next(self._numbers)} | fields, kind)


def _part(text: str) -> Record:
    return {"type": "output_text", "text": text, "annotations": []}
