"""Shares llama.cpp's slots between calls so that little of a prompt is read twice.

On a CPU, reading a prompt costs almost as much as writing the reply. So a call goes to the free slot whose last prompt
it continues best, and the state after a prompt's fixed opening is kept on disk for other slots and later runs.
"""

import hashlib
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from pyemot.budget import Budget
from pyemot.errors import PromptError, UnavailableError
from pyemot.models.base import Request
from pyemot.models.chat import chat_body
from pyemot.models.runtime import CONTEXT_TOKENS, SLOTS
from pyemot.models.transport import Transport

_POLL_SECONDS = 0.05


class Slots:
    """`folder` is where the runtime saves states; it belongs to one model file and one llama.cpp."""

    def __init__(self, transport: Transport, folder: Path) -> None:
        self._transport, self._folder = transport, folder
        self._free = dict.fromkeys(range(SLOTS), "")  # each with its last prompt, least recently used first
        self._taken: dict[int, int] = {}  # each with the tokens that it may come to hold
        self._changed = threading.Condition()
        self._reading = threading.Lock()

    @contextmanager
    def take(self, request: Request, budget: Budget) -> Iterator[int]:
        turns = [f"{message.role}\0{message.content}\0" for message in request.messages]
        prompt, opening = "".join(turns), "".join(turns[: request.fixed])
        tokens = _at_most_tokens(prompt) + request.max_tokens
        with self._changed:
            while not self._changed.wait_for(lambda: self._has_room(tokens), _POLL_SECONDS):
                budget.check()
            fitting = [slot for slot, last in self._free.items() if opening and last.startswith(opening)]
            shared = {slot: _shared_length(self._free[slot], prompt) for slot in fitting}
            slot = max(shared, key=shared.__getitem__, default=next(iter(self._free)))
            del self._free[slot]
            self._taken[slot] = tokens
        held = ""
        try:
            if opening and not fitting:
                self._open(slot, request, hashlib.sha256(opening.encode()).hexdigest()[:16], budget)
            yield slot
            held = prompt
        finally:
            with self._changed:
                self._free[slot] = held
                del self._taken[slot]
                self._changed.notify_all()

    def _has_room(self, tokens: int) -> bool:
        """The slots share one context, and llama.cpp fails every running call when it overflows."""
        return not self._taken or (bool(self._free) and sum(self._taken.values()) + tokens <= CONTEXT_TOKENS)

    def _open(self, slot: int, request: Request, name: str, budget: Budget) -> None:
        """Bring a slot to the end of the fixed opening. If the disk fails us, the call only reads more."""
        with self._reading, suppress(UnavailableError, PromptError, OSError):
            if (self._folder / name).is_file():
                self._transport.call(f"/slots/{slot}?action=restore", {"filename": name}, budget)
                return
            asked = [*request.messages[: request.fixed], replace(request.messages[-1], content="")]
            body = chat_body("local", Request(asked, max_tokens=1)) | {"id_slot": slot}
            self._transport.call("/chat/completions", body, budget)
            partial = f"{uuid.uuid4().hex}.partial"
            self._transport.call(f"/slots/{slot}?action=save", {"filename": partial}, budget)
            (self._folder / partial).replace(self._folder / name)


def _at_most_tokens(text: str) -> int:
    """A cautious guess: three ASCII characters to a token, and a token for each other byte."""
    plain = len(text.encode("ascii", "ignore"))
    return plain // 3 + len(text.encode(errors="replace")) - plain


def _shared_length(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))
