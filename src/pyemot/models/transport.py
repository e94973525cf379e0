"""HTTP to an OpenAI-compatible server, under a deadline that holds from any thread.

Requests run on one background event loop. Cancelling one there closes its connection, which also stops the server's
work on it; a blocking client could not be interrupted.
"""

import asyncio
import concurrent.futures
import os
import re
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlsplit

from pyemot.budget import Budget
from pyemot.errors import InputError, UnavailableError
from pyemot.models.addresses import OPENAI_KEY, Address
from pyemot.models.failures import Interrupted, NotFound, Refused, failure, failure_inside
from pyemot.redaction import protect, redact

if TYPE_CHECKING:
    import httpx2
    import openai

_RETRIES = 3
_POLL_SECONDS = 0.05
_DEFAULT_TIMEOUT = 600.0
_PLAIN_HEADERS = ("host", "accept", "accept-encoding", "authorization", "content-length", "content-type", "user-agent")
_RETRY_DELAY = re.compile(rb'"retryDelay"\s*:\s*"([\d.]+)s"')  # Gemini says it in the body, and sends no header
_REFUSED_REDIRECT = "x-refused-location"


class Transport:
    """`own_key` marks the local runtime: it is reached directly and never sees the user's key."""

    def __init__(self, to: Address, own_key: str | None = None) -> None:
        self._to, self._own_key = to, own_key
        self._confirmed = not (to.by_default and to.is_openai)
        self._lock = threading.Lock()
        self._running: tuple[openai.AsyncOpenAI, asyncio.AbstractEventLoop] | None = None
        self.address = str(to)

    def confirm(self, model: str, option: str, budget: Budget) -> None:
        """OpenAI is only assumed for a bare name. It is sent no prompt for a model that it says it does not have."""
        if not self._confirmed:
            try:
                found = self.call(f"/models/{quote(model, safe='')}", None, budget)
                if isinstance(found, dict) and (last_day := found.get("shutdown_date")):
                    print(f"emot: OpenAI retires {model} on {last_day}. Choose a current model.", file=sys.stderr)
            except NotFound:
                raise UnavailableError(
                    f"OpenAI has no model {model!r} for this key: it is retired or misspelt, or another server's. "
                    f"Nothing else was sent. If your own server runs it, give its address in {option}."
                ) from None
            except Refused:  # a restricted key may call models that it may not list
                pass
            self._confirmed = True

    def call(self, path: str, body: dict[str, Any] | None, budget: Budget) -> object:
        """POST the body, or GET without one. Returns parsed JSON, or None where the reply is not JSON."""
        return self._wait(path, body, budget, None)

    def stream(
        self, path: str, body: dict[str, Any], budget: Budget, on_chunks: Callable[[Sequence[object]], None]
    ) -> Sequence[object]:
        """POST the body and return the events of the reply. `on_chunks` sees them so far, in the caller's thread."""
        chunks: list[object] = []
        shown = 0

        def show() -> None:
            nonlocal shown
            if len(so_far := chunks.copy()) > shown:
                shown = len(so_far)
                on_chunks(so_far)

        self._wait(path, body, budget, chunks, show)
        show()
        return chunks

    def close(self) -> None:
        with self._lock:
            running, self._running = self._running, None
        if running:
            client, loop = running
            asyncio.run_coroutine_threadsafe(client.close(), loop).result()
            loop.call_soon_threadsafe(loop.stop)

    def _wait(
        self,
        path: str,
        body: dict[str, Any] | None,
        budget: Budget,
        chunks: list[object] | None,
        meanwhile: Callable[[], None] = lambda: None,
    ) -> object:
        client, loop = self._start()
        future = asyncio.run_coroutine_threadsafe(self._send(client, path, body, chunks), loop)
        try:
            while not concurrent.futures.wait([future], _POLL_SECONDS).done:
                budget.check()
                if self._running is None:
                    raise UnavailableError("The model was closed during a call.")
                meanwhile()
            return future.result()
        finally:
            future.cancel()

    async def _send(
        self, client: "openai.AsyncOpenAI", path: str, body: dict[str, Any] | None, chunks: list[object] | None
    ) -> object:
        import openai

        try:
            if body is None:
                return await client.get(path, cast_to=object)
            if chunks is None:
                return await client.post(path, cast_to=object, body=body)
            events = await client.post(
                path, cast_to=object, body=body, stream=True, stream_cls=openai.AsyncStream[object]
            )
            async with events:
                async for chunk in events:
                    chunks.append(chunk)
            return None
        except ValueError:
            return None
        except openai.APITimeoutError:
            raise UnavailableError(f"The model at {self.address} timed out {_RETRIES + 1} times.") from None
        except openai.APIConnectionError:
            if chunks:
                raise Interrupted(f"The connection to {self.address} broke during a reply.") from None
            raise UnavailableError(
                f"Cannot reach the model at {self.address}. Is the server running, and is the address right?"
            ) from None
        except openai.APIStatusError as error:
            if target := error.response.headers.get(_REFUSED_REDIRECT):
                raise UnavailableError(
                    f"{self.address} redirects to another server, {redact(target)}. Nothing was sent there. "
                    "If you trust it, give that address instead."
                ) from None
            raise failure(self.address, error.status_code, error.body, self._to.key_name) from None
        except openai.APIError as error:  # an event of a stream
            raise failure_inside(self.address, error.body or error.message) from None

    def _start(self) -> "tuple[openai.AsyncOpenAI, asyncio.AbstractEventLoop]":
        with self._lock:
            if self._running is None:
                client, loop = self._client(), asyncio.new_event_loop()
                threading.Thread(target=_run, args=(loop,), name="pyemot-http", daemon=True).start()
                self._running = client, loop
            return self._running

    def _client(self) -> "openai.AsyncOpenAI":
        key = self._own_key or self._to.key
        if not key and self._to.is_openai:
            raise UnavailableError(
                "OPENAI_API_KEY is not set. Set it to use OpenAI's models, or give another server with --base-url."
            )
        protect(key)

        import openai

        headers = {"api-key": key} if key and "api-version" in self._to.query else {}
        if self._own_key:  # the runtime closes a connection after a stream, which the next request may have taken
            headers["Connection"] = "close"

        async def before(request: "httpx2.Request") -> None:
            """The library adds headers from OpenAI's variables: the organisation, the project and custom ones."""
            if self._to.key_name != OPENAI_KEY and not self._to.is_openai:
                for name in [name for name in request.headers if name not in _PLAIN_HEADERS]:
                    del request.headers[name]
                request.headers.update(headers)
                if not urlsplit(self._to.url).username:
                    request.headers["Authorization"] = f"Bearer {key or 'none'}"

        async def after(response: "httpx2.Response") -> None:
            """A redirect would carry the prompt, and perhaps the key, to a server that the user did not name."""
            target = response.has_redirect_location and str(response.url.join(response.headers["location"]))
            if target and not self._to.may_redirect_to(target):
                response.headers[_REFUSED_REDIRECT] = response.headers.pop("location")

        async def pace(response: "httpx2.Response") -> None:
            if response.is_error and (delay := _RETRY_DELAY.search(await response.aread())):
                response.headers.setdefault("retry-after", delay[1].decode())

        return openai.AsyncOpenAI(
            base_url=self._to.url,
            api_key=key or "none",
            default_query=self._to.query,
            default_headers=headers,
            max_retries=0 if self._own_key else _RETRIES,
            timeout=openai.Timeout(None if self._own_key else _timeout(), connect=10),
            http_client=openai.DefaultAsyncHttpxClient(
                trust_env=not self._to.is_loopback, event_hooks={"request": [before], "response": [after, pace]}
            ),
        )


def _run(loop: asyncio.AbstractEventLoop) -> None:
    """Closing the runner starts a thread, which Python refuses if it is exiting by then."""
    with suppress(RuntimeError), asyncio.Runner(loop_factory=lambda: loop):
        loop.run_forever()


def _timeout() -> float:
    text = os.environ.get("EMOT_REQUEST_TIMEOUT")
    try:
        return float(text) if text else _DEFAULT_TIMEOUT
    except ValueError:
        raise InputError(f"EMOT_REQUEST_TIMEOUT must be a number of seconds, not {text!r}.") from None
