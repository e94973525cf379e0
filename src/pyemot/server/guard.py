"""Who may ask, and how much. Every request passes here before anything parses it."""

import ipaddress
import re
import secrets

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pyemot.server.pending import failure

LARGEST_BODY = 2**20  # bytes
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9.-]+))(?::\d{1,5})?")
_OPEN_PATH = re.compile(r"/|/openapi\.json|/page/(vendor/)?[\w.]+")  # they hold no data, and the page asks for the key
# The editor writes its own style sheet. Scripts still come from this server's files alone.
_POLICY = (
    b"default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'; frame-ancestors 'none'"
)
_SAFETY_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """A `local` server answers to loopback names only, so that a web page cannot reach it by renaming it."""

    def __init__(self, app: ASGIApp, *, local: bool, key: str | None) -> None:
        self._app, self._local, self._key = app, local, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message = {**message, "headers": [*message["headers"], *_SAFETY_HEADERS]}
            await send(message)

        if refusal := self._refusal(scope["method"], scope["path"], Headers(scope=scope)):
            return await refusal(scope, receive, send_safely)

        body = bytearray()
        while True:
            message = await receive()
            if message["type"] == "http.disconnect":
                return
            body += message.get("body", b"")
            if len(body) > LARGEST_BODY:
                return await _too_large()(scope, receive, send_safely)
            if not message.get("more_body"):
                break
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, receive_again, send_safely)

    def _refusal(self, method: str, path: str, headers: Headers) -> Response | None:
        host = headers.get("host", "").lower()
        named = _HOST.fullmatch(host)
        if self._local and not (named and is_loopback(named[1] or named[2])):
            return failure(403, "This server answers to localhost only. The Host header names something else.")
        if "origin" in headers and headers["origin"].lower() not in (f"http://{host}", f"https://{host}"):
            return failure(403, "Requests from another site's pages are refused.")
        if self._key and not _OPEN_PATH.fullmatch(path) and not self._is_authorised(self._key, headers):
            return failure(401, "This server needs its key, as `Authorization: Bearer KEY`.")
        if int(headers.get("content-length", 0)) > LARGEST_BODY:
            return _too_large()
        if method == "POST" and headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return failure(415, "Send JSON, with the header `Content-Type: application/json`.")
        return None

    @staticmethod
    def _is_authorised(key: str, headers: Headers) -> bool:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and secrets.compare_digest(given.strip().encode("latin-1"), key.encode())


def _too_large() -> Response:
    return failure(413, f"The request is over the limit of {LARGEST_BODY:,} bytes.")
