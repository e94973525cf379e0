"""Responses that do their work while the client waits, and stop when it leaves."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable

from sse_starlette import EventSourceResponse
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from pyemot.budget import Budget
from pyemot.errors import EmotError, InputError, OutOfTime
from pyemot.jsonl import Record
from pyemot.memory.store import UnknownSchema
from pyemot.redaction import redact
from pyemot.server.feeds import Events, Feed
from pyemot.service.lanes import Busy, Lane
from pyemot.trace import Listener

Work = Callable[[Budget, Listener], Record]
_FAREWELL_SECONDS = 5
"""At shutdown, the time that a stream has to send its error."""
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
    statuses = {UnknownSchema: 404, InputError: 400, Busy: 429, OutOfTime: 504}
    return next((status for kind, status in statuses.items() if isinstance(error, kind)), 503), str(error)


class Pending(Response):
    """Runs `work` in a lane. With `events` it is streamed.

    A stream's headers are held back until it has something to say, so that an early error keeps its HTTP status.
    """

    def __init__(self, lane: Lane, work: Work, seconds: float | None = None, events: Events | None = None) -> None:
        super().__init__()
        self._lane, self._work, self._seconds, self._events = lane, work, seconds, events

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        feed = Feed(self._events)

        def act(budget: Budget) -> Record:
            feed.budget = budget
            return self._work(budget, feed.listener)

        work = asyncio.create_task(self._lane.run(act, self._seconds))
        work.add_done_callback(lambda _: feed.end())
        opening, leaving = asyncio.create_task(self._open(work, feed)), asyncio.create_task(_departure(receive))
        try:
            await asyncio.wait([opening, leaving], return_when=asyncio.FIRST_COMPLETED)
            if leaving.cancel():
                await opening.result()(scope, receive, send)
        finally:
            for task in (work, opening, leaving):
                task.cancel()

    async def _open(self, work: asyncio.Task[Record], feed: Feed) -> Response:
        try:
            if not self._events:
                return json_response(await work)
            if (first := await feed.next(self._events)) is None:
                await work
        except Exception as error:
            return failure(*_explained(error))
        stream = _stream(first, feed, self._events, work)
        return EventSourceResponse(stream, ping=0, shutdown_grace_period=_FAREWELL_SECONDS)


async def _stream(text: str | None, feed: Feed, events: Events, work: asyncio.Task[Record]) -> AsyncIterator[bytes]:
    while text is not None:
        yield text.encode()
        text = await feed.next(events)
    try:
        last = events.result(await work)
    except Exception as error:
        last = events.error(_failure_body(*_explained(error)))
    yield last.encode()


async def _departure(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
