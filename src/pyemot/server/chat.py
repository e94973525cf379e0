"""OpenAI's chat completions: a word problem is solved and checked, and any other message goes to the model."""

import re
import time
import uuid
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, Field

from pyemot.budget import Budget
from pyemot.engine import Engine
from pyemot.errors import InputError
from pyemot.jsonl import Record
from pyemot.models import Message, Request
from pyemot.server import framing
from pyemot.server.triage import thread
from pyemot.trace import Listener
from pyemot.wordmath.solution import Solution

MODEL = "emot"
_PASSED_ON = "This is the model's own reply, and nothing checked it."
_ALONE = "Only the last message was read."
_WITH_EARLIER = "It was read as a follow-up to your earlier question."
_UNCHANGED = "The answer is the same as an earlier one, so the follow-up may have been overlooked."
_TEXT_PARTS = ("text", "input_text", "output_text", "refusal")
FOOTER_START = "**Status:"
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
        if other := [part.type for part in given if part.type not in _TEXT_PARTS]:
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
    n: int | None = Field(default=None, ge=1, le=16)
    temperature: float | None = Field(default=None, ge=0, le=2)
    max_tokens: int | None = Field(default=None, ge=1)
    max_completion_tokens: int | None = Field(default=None, ge=1)
    seed: int | None = None
    stop: str | list[str] | None = None
    response_format: dict[str, Any] | None = None
    tool_choice: str | dict[str, Any] | None = None

    @property
    def stops(self) -> list[str]:
        return [text for text in ([self.stop] if isinstance(self.stop, str) else self.stop or ()) if text]


def complete(engine: Engine, request: ChatRequest, budget: Budget, on_step: Listener) -> Record:
    if request.tool_choice not in (None, "auto", "none"):
        raise InputError("This server calls no tools, so `tool_choice` cannot require one.")
    if request.response_format and request.response_format.get("type") != "text":
        raise InputError("`response_format` is not supported. For a JSON record, use /v1/solve.")
    messages = [turn.message() for turn in request.messages]
    if not messages[-1].content.strip():
        raise InputError("The last message is empty.")

    asked = [message.content for message in messages if message.role == "user"]
    if request.messages[-1].role == "user" and not framing.is_about_the_text(messages) and (questions := thread(asked)):
        *earlier, question = questions
        solution = engine.solve(question, earlier=earlier, budget=budget, on_step=on_step)
        if earlier and solution.status in ("agreed", "refined") and _is_unchanged(solution, messages):
            solution = replace(solution, status="unchecked", check=_UNCHANGED)
        if solution.status != "failed":
            scope = _WITH_EARLIER if earlier else _ALONE if len(asked) > 1 else ""
            return _completion([(_written(solution, scope), "stop")] * (request.n or 1), solution.record(), budget)
    choices = _pass_on(engine, request, messages, budget, on_step)
    record = {"status": "unchecked", "check": _PASSED_ON, "answer": None, "value": None, "unit": "", "program": ""}
    return _completion(choices, record | {"model_calls": budget.usage.calls}, budget)


def _is_unchanged(solution: Solution, messages: Sequence[Message]) -> bool:
    return any(each.content.partition("\n")[0] == _opening(solution) for each in messages if each.role == "assistant")


def _opening(solution: Solution) -> str:
    if solution.status == "unanswerable":
        return "This cannot be answered as it stands."
    return f"The answer is {_code(solution.shown)}."


def _written(solution: Solution, scope: str) -> str:
    blocks = [_opening(solution)]
    if solution.reasoning:
        blocks.append(_fenced(solution.reasoning, "text"))
    if solution.program:
        blocks.append(_fenced(solution.program, "python"))
    return "\n\n".join([*blocks, _footer(solution.status, f"{solution.check} {scope}")])


def _pass_on(
    engine: Engine, chat: ChatRequest, messages: Sequence[Message], budget: Budget, on_step: Listener
) -> list[tuple[str, str]]:
    request = Request(
        messages,
        max_tokens=chat.max_completion_tokens or chat.max_tokens or 2048,
        temperature=chat.temperature or 0.0,
        n=chat.n or 1,
        seed=chat.seed or 0,
        stop=chat.stops,
    )
    footer = "" if framing.is_for_a_program(messages) else f"\n\n{_footer('unchecked', _PASSED_ON)}"
    choices = []
    for reply in engine.chat(request, budget, on_step):
        reason = "length" if reply.cut and not any(stop in reply.text for stop in chat.stops) else "stop"
        choices.append((visible(reply.text, chat.stops) + footer, reason))
    return choices


def visible(reply: str, stops: Sequence[str]) -> str:
    """A reply up to its first stop sequence, without any status line that the model wrote itself."""
    end = min((at for stop in stops if (at := reply.find(stop)) >= 0), default=len(reply))
    return _FOOTER.sub("", reply[:end]).rstrip()


def new_head() -> Record:
    return {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": int(time.time()), "model": MODEL}


def _footer(status: str, check: str) -> str:
    return f"{FOOTER_START} {status}.** {' '.join(check.split())}"


def _code(answer: str) -> str:
    """Markdown would read the stars of an expression as emphasis."""
    return f"`{answer}`" if "*" in answer and "`" not in answer else answer


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.strip()}\n{fence}"


def _completion(choices: Sequence[tuple[str, str]], record: Record, budget: Budget) -> Record:
    read, written = budget.usage.prompt_tokens, budget.usage.completion_tokens
    return new_head() | {
        "object": "chat.completion",
        "choices": [
            {"index": index, "message": {"role": "assistant", "content": text}, "finish_reason": reason}
            for index, (text, reason) in enumerate(choices)
        ],
        "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
        "emot": record,
    }
