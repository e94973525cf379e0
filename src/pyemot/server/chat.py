"""OpenAI's chat completions: a word problem is solved and checked, and any other message goes to the model."""

import re
import time
import uuid
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field

from pyemot.budget import Budget
from pyemot.engine import Engine, Listener, parts
from pyemot.errors import InputError
from pyemot.models import Message, Request, ask
from pyemot.server.responses import Events, Record, event
from pyemot.server.triage import is_word_problem
from pyemot.trace import Step, Trace
from pyemot.wordmath.solution import Solution

MODEL = "emot"
_PASSED_ON = "This is the model's own reply, and nothing checked it."
_FOOTER = re.compile(r"^\*\*Status: \w+\.\*\* .*$", re.MULTILINE)


class Part(BaseModel):
    type: str
    text: str = ""


class Turn(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[Part] | None = None

    def message(self) -> Message:
        """Our own status lines are taken out of the history, or the model would learn to write them itself."""
        given = self.content if isinstance(self.content, list) else [Part(type="text", text=self.content or "")]
        if other := [part.type for part in given if part.type not in ("text", "refusal")]:
            raise InputError(f"This server reads text only, and a message has a part of type {other[0]!r}.")
        text = "\n".join(part.text for part in given).encode(errors="replace").decode()
        if self.role == "assistant":
            return Message("assistant", _FOOTER.sub("", text).strip())
        return Message("system" if self.role in ("system", "developer") else "user", text)


class StreamOptions(BaseModel):
    include_usage: bool = False


class ChatRequest(BaseModel):
    """The sampling fields apply only to a message that goes to the model as it is. Other fields are ignored."""

    messages: list[Turn] = Field(min_length=1)
    model: str = MODEL
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    n: int | None = Field(None, ge=1, le=16)
    temperature: float | None = Field(None, ge=0, le=2)
    max_tokens: int | None = Field(None, ge=1)
    max_completion_tokens: int | None = Field(None, ge=1)
    seed: int | None = None
    stop: str | list[str] | None = None
    response_format: dict[str, Any] | None = None
    tool_choice: str | dict[str, Any] | None = None


def complete(engine: Engine, request: ChatRequest, budget: Budget, on_step: Listener) -> Record:
    if request.tool_choice not in (None, "auto", "none"):
        raise InputError("This server calls no tools, so `tool_choice` cannot require one.")
    if request.response_format and request.response_format.get("type") != "text":
        raise InputError("`response_format` is not supported. For a JSON record, use /v1/solve.")
    messages = [turn.message() for turn in request.messages]
    if not messages[-1].content.strip():
        raise InputError("The last message is empty.")

    has_history = any(message.role == "user" for message in messages[:-1])
    if request.messages[-1].role == "user" and is_word_problem(messages[-1].content, has_history=has_history):
        solution = engine.solve(messages[-1].content, budget=budget, on_step=on_step)
        if solution.status != "failed":
            choices = [(_written(solution, has_history=has_history), "stop")] * (request.n or 1)
            return _completion(choices, solution.record(), budget)
    choices = _pass_on(engine, request, messages, budget)
    record = {"status": "unchecked", "check": _PASSED_ON, "answer": None, "value": None, "unit": "", "program": ""}
    return _completion(choices, record | {"model_calls": budget.usage.calls}, budget)


def _written(solution: Solution, *, has_history: bool) -> str:
    blocks = [f"The answer is {_code(solution.shown)}."]
    if solution.reasoning:
        blocks.append(_fenced(solution.reasoning, "text"))
    if solution.program:
        blocks.append(_fenced(solution.program, "python"))
    alone = " Only the last message was read." if has_history else ""
    return "\n\n".join([*blocks, _footer(solution.status, solution.check + alone)])


def _pass_on(engine: Engine, chat: ChatRequest, messages: Sequence[Message], budget: Budget) -> list[tuple[str, str]]:
    stops = [text for text in ([chat.stop] if isinstance(chat.stop, str) else chat.stop or ()) if text]
    request = Request(
        messages,
        max_tokens=chat.max_completion_tokens or chat.max_tokens or 2048,
        temperature=chat.temperature or 0.0,
        n=chat.n or 1,
        seed=chat.seed or 0,
        stop=stops,
    )
    choices = []
    for reply in ask(parts(engine)[0], request, budget, Trace(), "chat"):
        end = min((at for stop in stops if (at := reply.text.find(stop)) >= 0), default=len(reply.text))
        text = _FOOTER.sub("", reply.text[:end]).rstrip()
        reason = "length" if reply.cut and end == len(reply.text) else "stop"
        choices.append((f"{text}\n\n{_footer('unchecked', _PASSED_ON)}", reason))
    return choices


def _footer(status: str, check: str) -> str:
    return f"**Status: {status}.** {' '.join(check.split())}"


def _code(answer: str) -> str:
    """Markdown would read the stars of an expression as emphasis."""
    return f"`{answer}`" if "*" in answer and "`" not in answer else answer


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.strip()}\n{fence}"


def _completion(choices: Sequence[tuple[str, str]], record: Record, budget: Budget) -> Record:
    read, written = budget.usage.prompt_tokens, budget.usage.completion_tokens
    return {
        "id": f"chatcmpl-{uuid.uuid4().hex}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": MODEL,
        "choices": [
            {"index": index, "message": {"role": "assistant", "content": text}, "finish_reason": reason}
            for index, (text, reason) in enumerate(choices)
        ],
        "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
        "emot": record,
    }


class Chunks(Events):
    """Nothing is said before it is checked, so the text comes at the end, a line to a chunk."""

    def __init__(self, request: ChatRequest) -> None:
        self._with_usage = bool(request.stream_options and request.stream_options.include_usage)

    def step(self, step: Step) -> str:
        return ""

    def result(self, record: Record) -> str:
        head = {name: record[name] for name in ("id", "created", "model")} | {"object": "chat.completion.chunk"}
        chunks = []
        for choice in record["choices"]:
            lines = choice["message"]["content"].splitlines(keepends=True)
            for delta in ({"role": "assistant", "content": ""}, *({"content": line} for line in lines)):
                chunks.append(head | {"choices": [{"index": choice["index"], "delta": delta, "finish_reason": None}]})
            last = {"index": choice["index"], "delta": {}, "finish_reason": choice["finish_reason"]}
            chunks.append(head | {"choices": [last], "emot": record["emot"]})
        if self._with_usage:
            chunks.append(head | {"choices": [], "usage": record["usage"]})
        return "".join(map(event, chunks)) + "data: [DONE]\n\n"

    def error(self, body: Record) -> str:
        return event(body)
