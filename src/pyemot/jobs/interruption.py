"""A first Ctrl-C that lets the jobs in hand deliver what they have found."""

import os
import signal
import threading
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Self, TypeVar

from pyemot.jobs.pool import Pool

T = TypeVar("T")


class Interruption:
    """In its block, Ctrl-C winds the pool up, and `KeyboardInterrupt` waits for the block's end or a second Ctrl-C."""

    def __init__(self, pool: Pool, *, wanted: bool) -> None:
        self._pool, self._has_come = pool, False
        is_ours = threading.current_thread() is threading.main_thread()
        self._handles = wanted and is_ours and signal.getsignal(signal.SIGINT) is signal.default_int_handler

    def until_then(self, items: Iterable[T]) -> Iterator[T]:
        return takewhile(lambda _: not self._has_come, items)

    def __enter__(self) -> Self:
        if self._handles:
            signal.signal(signal.SIGINT, self._handle)
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if self._handles:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if self._has_come and kind is None:
            raise KeyboardInterrupt

    def _handle(self, *_: object) -> None:
        if self._has_come or not self._pool.wind_up():
            raise KeyboardInterrupt
        self._has_come = True
        os.write(2, b"Stopping after the verdict on what has been found. Ctrl-C again stops at once.\n")
