"""Binds the address and serves until it is told to stop."""

import os
import signal
import socket
import sys
from types import FrameType

import uvicorn

from pyemot.engine import Engine
from pyemot.errors import InputError
from pyemot.server.app import create_app
from pyemot.server.guard import Guard, is_loopback
from pyemot.service.lanes import Lanes

SHORTEST_KEY = 8
_GRACE_SECONDS = 10


def server_key(host: str) -> str | None:
    """The key comes from the environment, because a flag would show in the list of processes."""
    key = os.environ.get("EMOT_SERVER_KEY", "").strip()
    if key and not (len(key) >= SHORTEST_KEY and key.isascii()):
        raise InputError(f"EMOT_SERVER_KEY must be at least {SHORTEST_KEY} ASCII characters.")
    if not key and not is_loopback(host):
        raise InputError(f"Other computers could reach {host!r}, so it needs a key. Set EMOT_SERVER_KEY.")
    return key or None


def serve(engine: Engine, host: str, port: int, key: str | None, lanes: Lanes) -> None:
    app = Guard(create_app(engine, lanes), local=is_loopback(host), key=key)
    config = uvicorn.Config(
        app,
        log_level="warning",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    with _listen(host, port) as listener:
        server = _Server(config, lanes)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, server.handle_exit)  # uvicorn raises them again at its end; the engine must close
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        print(f"Serving at {address} (for OpenAI clients: {address}/v1). Ctrl-C stops it.", file=sys.stderr, flush=True)
        server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"Cannot listen on {host} port {port}: {error.strerror}. Try another --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _Server(uvicorn.Server):
    """On a signal, the work under way is cancelled, so each waiting client gets a 503 and not a cut connection."""

    def __init__(self, config: uvicorn.Config, lanes: Lanes) -> None:
        super().__init__(config)
        self._lanes = lanes

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._lanes.stop()
        super().handle_exit(sig, frame)
