"""Carries what happens in a request's thread to its stream, and writes it as server-sent events."""

import asyncio
import json
from collections.abc import Callable
from dataclasses import asdict

from pyemot.budget import Budget
from pyemot.jsonl import Record
from pyemot.trace import Listener, Step, Watcher


def event(data: object, name: str = "") -> str:
    return (f"event: {name}\n" if name else "") + f"data: {json.dumps(data)}\n\n"


class Events:
    """The JSON API's stream. Each method gives the text to send, if any."""

    pulse = 5.0
    """The seconds of silence after which `idle` is sent."""
    wants_text = False

    def step(self, step: Step) -> str:
        return event(asdict(step), "step")

    def writing(self, name: str, text: str) -> str:
        return ""

    def idle(self, budget: Budget | None) -> str:
        """There is no budget before the work starts."""
        return ": working\n\n"

    def result(self, record: Record) -> str:
        return event(record, "result")

    def error(self, body: Record) -> str:
        return event(body, "error")


class LiveEvents(Events):
    """Also what a model is writing, and what a silence means."""

    pulse = 1.0
    wants_text = True

    def __init__(self) -> None:
        self._sent: dict[str, str] = {}

    def step(self, step: Step) -> str:
        self._sent.pop(step.name, None)
        return super().step(step)

    def writing(self, name: str, text: str) -> str:
        sent, self._sent[name] = self._sent.get(name, ""), text
        if text == sent:
            return ""
        continues = bool(sent) and text.startswith(sent)
        return event({"name": name, "text": text.removeprefix(sent), "continues": continues}, "text")

    def idle(self, budget: Budget | None) -> str:
        return event({"state": "queued" if budget is None else "loading" if budget.is_paused else "working"}, "state")


class Feed:
    """Made in the event loop. Its `listener` may be called from any thread."""

    def __init__(self, events: Events | None) -> None:
        self.budget: Budget | None = None
        self._texts: asyncio.Queue[str | None] = asyncio.Queue()
        self.listener: Listener = lambda _: None
        self._loop = asyncio.get_running_loop()
        if events:
            self.listener = lambda step: self._post(lambda: events.step(step))
            if events.wants_text:
                self.listener = Watcher(self.listener, lambda *said: self._post(lambda: events.writing(*said)))

    async def next(self, events: Events) -> str | None:
        """The next text to send, or None at the end."""
        try:
            async with asyncio.timeout(events.pulse):
                return await self._texts.get()
        except TimeoutError:
            return events.idle(self.budget)

    def end(self) -> None:
        self._texts.put_nowait(None)

    def _post(self, write: Callable[[], str]) -> None:
        """Events are written in the loop, so that what they remember needs no lock."""

        def put() -> None:
            if text := write():
                self._texts.put_nowait(text)

        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(put)
