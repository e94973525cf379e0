"""HTTP to an OpenAI-compatible server, under a deadline that holds from any thread.

Requests run on one background event loop. Cancelling one there closes its connection, which also stops the server's
work on it; a blocking client could not be interrupted.
"""

import asyncio
import concurrent.futures
import os
import re
import threading
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from pyemot.budget import Budget
from pyemot.errors import InputError, UnavailableError
from pyemot.redaction import protect, redact

if TYPE_CHECKING:
    import openai

OPENAI_URL = "https://api.openai.com/v1"
_CONTEXT = re.compile(r"context (length|size|window)|max_(completion_)?tokens.*(too large|less than|at most)", re.I)
_RETRIES = 3
_POLL_SECONDS = 0.05
_DEFAULT_TIMEOUT = 600.0


class Refused(UnavailableError):
    """The server understood the request and will not take it as it is."""


class TooLong(InputError):
    """The request does not fit the model's context."""


class Transport:
    """`own_key` marks the local runtime: it is reached directly and never sees the user's key."""

    def __init__(self, base_url: str | None, own_key: str | None = None) -> None:
        self._url = _checked_url(base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL)
        self._own_key = own_key
        self._lock = threading.Lock()
        self._running: tuple[openai.AsyncOpenAI, asyncio.AbstractEventLoop] | None = None
        self.address = redact(self._url.partition("?")[0])

    def call(self, path: str, body: dict[str, Any] | None, budget: Budget) -> object:
        """POST the body, or GET without one. Returns parsed JSON, or None where the reply is not JSON."""
        client, loop = self._start()
        future = asyncio.run_coroutine_threadsafe(self._send(client, path, body), loop)
        try:
            while not concurrent.futures.wait([future], _POLL_SECONDS).done:
                budget.check()
                if self._running is None:
                    raise UnavailableError("The model was closed during a call.")
            return future.result()
        finally:
            future.cancel()

    def close(self) -> None:
        with self._lock:
            running, self._running = self._running, None
        if running:
            client, loop = running
            asyncio.run_coroutine_threadsafe(client.close(), loop).result()
            loop.call_soon_threadsafe(loop.stop)

    async def _send(self, client: "openai.AsyncOpenAI", path: str, body: dict[str, Any] | None) -> object:
        import openai

        try:
            return await (client.post(path, cast_to=object, body=body) if body else client.get(path, cast_to=object))
        except ValueError:
            return None
        except openai.APITimeoutError:
            raise UnavailableError(f"The model at {self.address} timed out {_RETRIES + 1} times.") from None
        except openai.APIConnectionError:
            raise UnavailableError(
                f"Cannot reach the model at {self.address}. Is the server running, and is the address right?"
            ) from None
        except openai.APIStatusError as error:
            cause = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
            message = f"The model at {self.address} answered {error.status_code}: {redact(str(cause))[:400]}"
            if error.status_code in (400, 422) and _CONTEXT.search(str(cause)):
                raise TooLong(message) from None
            if error.status_code in (401, 403):
                message += " (check OPENAI_API_KEY)"
            if error.status_code == 404:
                message += " (check the model's name, and that the address ends in /v1)"
            raise (Refused if error.status_code in (400, 422) else UnavailableError)(message) from None

    def _start(self) -> "tuple[openai.AsyncOpenAI, asyncio.AbstractEventLoop]":
        with self._lock:
            if self._running is None:
                client, loop = self._client(), asyncio.new_event_loop()
                threading.Thread(target=_run, args=(loop,), name="pyemot-http", daemon=True).start()
                self._running = client, loop
            return self._running

    def _client(self) -> "openai.AsyncOpenAI":
        key = self._own_key or os.environ.get("OPENAI_API_KEY", "").strip()
        if not key and self._url == OPENAI_URL:
            raise UnavailableError(
                "OPENAI_API_KEY is not set. Set it to use OpenAI's models, or give another server with --base-url."
            )
        protect(key)

        import openai

        loopback = urlsplit(self._url).hostname in ("127.0.0.1", "localhost", "::1")
        return openai.AsyncOpenAI(
            base_url=self._url,
            api_key=key or "none",
            max_retries=0 if self._own_key else _RETRIES,
            timeout=openai.Timeout(None if self._own_key else _timeout(), connect=10),
            http_client=openai.DefaultAsyncHttpxClient(trust_env=not loopback),
        )


def _run(loop: asyncio.AbstractEventLoop) -> None:
    with asyncio.Runner(loop_factory=lambda: loop):
        loop.run_forever()


def _timeout() -> float:
    text = os.environ.get("EMOT_REQUEST_TIMEOUT")
    try:
        return float(text) if text else _DEFAULT_TIMEOUT
    except ValueError:
        raise InputError(f"EMOT_REQUEST_TIMEOUT must be a number of seconds, not {text!r}.") from None


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError(f"{redact(url)!r} is no server address. It should look like http://localhost:11434/v1.")
    return url.strip().rstrip("/")
