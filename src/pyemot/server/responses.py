"""Responses that do their work while the client waits, and stop when it leaves."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import Any

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from pyemot.engine import Listener
from pyemot.errors import EmotError, InputError, OutOfTime
from pyemot.redaction import redact
from pyemot.server.lanes import Busy
from pyemot.trace import Step

Record = dict[str, Any]
_HEARTBEAT_SECONDS = 5.0
_STREAM_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]
_CODES = {
    400: "invalid_request",
    401: "invalid_api_key",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    413: "too_large",
    415: "not_json",
    429: "busy",
    500: "internal_error",
    503: "unavailable",
    504: "out_of_time",
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}


def json_response(body: object, status: int = 200) -> Response:
    return Response(json.dumps(body), status, _HEADERS.get(status), "application/json")


def failure(status: int, message: str) -> Response:
    return json_response(_failure_body(status, message), status)


def _failure_body(status: int, message: str) -> Record:
    """In OpenAI's shape, so that its clients show the message."""
    kind = "server_error" if status >= 500 else "invalid_request_error"
    return {"error": {"message": redact(message), "type": kind, "code": _CODES.get(status, "error")}}


def _explained(error: Exception) -> tuple[int, str]:
    if not isinstance(error, EmotError):
        logging.getLogger(__name__).error("A request failed.", exc_info=error)
        return 500, "An internal error. The server's log has the details."
    statuses = {InputError: 400, Busy: 429, OutOfTime: 504}
    return next((status for kind, status in statuses.items() if isinstance(error, kind)), 503), str(error)


def event(data: object, name: str = "") -> str:
    return (f"event: {name}\n" if name else "") + f"data: {json.dumps(data)}\n\n"


class Events:
    """How a stream writes what happens, as server-sent events."""

    def step(self, step: Step) -> str:
        return event(asdict(step), "step")

    def result(self, record: Record) -> str:
        return event(record, "result")

    def error(self, body: Record) -> str:
        return event(body, "error")


class Pending(Response):
    """Runs `work`, which may call its listener from any thread. With `events` it is streamed.

    A stream's headers are held back until it has something to say, so that an early error keeps its HTTP status.
    """

    def __init__(self, work: Callable[[Listener], Awaitable[Record]], events: Events | None = None) -> None:
        super().__init__()
        self._work, self._events = work, events
        self._streaming = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        serving = asyncio.create_task(self._serve(scope, receive, send))
        leaving = asyncio.create_task(_departure(receive))
        try:
            await asyncio.wait([serving, leaving], return_when=asyncio.FIRST_COMPLETED)
            if serving.done():
                serving.result()
        finally:
            serving.cancel()
            leaving.cancel()

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            record = await (self._follow(self._events, send) if self._events else self._work(lambda _: None))
        except Exception as error:
            status, message = _explained(error)
            if self._events and self._streaming:
                await self._write(self._events.error(_failure_body(status, message)), send, last=True)
            else:
                await failure(status, message)(scope, receive, send)
        else:
            if self._events:
                await self._write(self._events.result(record), send, last=True)
            else:
                await json_response(record)(scope, receive, send)

    async def _follow(self, events: Events, send: Send) -> Record:
        loop = asyncio.get_running_loop()
        steps: asyncio.Queue[Step | None] = asyncio.Queue()

        def listen(step: Step) -> None:
            if not loop.is_closed():
                loop.call_soon_threadsafe(steps.put_nowait, step)

        work = asyncio.ensure_future(self._work(listen))
        work.add_done_callback(lambda _: steps.put_nowait(None))
        try:
            while True:
                try:
                    async with asyncio.timeout(_HEARTBEAT_SECONDS):
                        step = await steps.get()
                except TimeoutError:
                    await self._write(": working\n\n", send)
                    continue
                if step is None:
                    return await work
                if text := events.step(step):
                    await self._write(text, send)
        finally:
            work.cancel()

    async def _write(self, text: str, send: Send, *, last: bool = False) -> None:
        if not self._streaming:
            self._streaming = True
            await send({"type": "http.response.start", "status": 200, "headers": _STREAM_HEADERS})
        await send({"type": "http.response.body", "body": text.encode(), "more_body": not last})


async def _departure(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
