"""Responses that do their work while the client waits, and stop when it leaves."""

import asyncio
import json
import logging
from collections.abc import Callable

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from pyemot.budget import Budget
from pyemot.errors import EmotError, InputError, OutOfTime
from pyemot.jsonl import Record
from pyemot.redaction import redact
from pyemot.server.feeds import Events, Feed
from pyemot.service.lanes import Busy, Lane
from pyemot.trace import Listener

Work = Callable[[Budget, Listener], Record]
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


class Pending(Response):
    """Runs `work` in a lane. With `events` it is streamed.

    A stream's headers are held back until it has something to say, so that an early error keeps its HTTP status.
    """

    def __init__(self, lane: Lane, work: Work, seconds: float | None = None, events: Events | None = None) -> None:
        super().__init__()
        self._lane, self._work, self._seconds, self._events = lane, work, seconds, events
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
            record = await self._follow(send)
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

    async def _follow(self, send: Send) -> Record:
        feed, events = Feed(self._events), self._events

        def act(budget: Budget) -> Record:
            feed.budget = budget
            return self._work(budget, feed.listener)

        work = asyncio.ensure_future(self._lane.run(act, self._seconds))
        work.add_done_callback(lambda _: feed.texts.put_nowait(None))
        try:
            while events:
                try:
                    async with asyncio.timeout(events.pulse):
                        text = await feed.texts.get()
                except TimeoutError:
                    text = events.idle(feed.budget)
                if text is None:
                    break
                await self._write(text, send)
            return await work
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
