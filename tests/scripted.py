"""A scripted OpenAI-compatible endpoint on loopback."""

import json
import threading
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """A whole HTTP response. A body is bytes, a generator of bytes that are sent as they come, or else JSON."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(*texts, finish_reason="stop", **message):
    choices = [
        {"index": index, "message": {"role": "assistant", "content": text, **message}, "finish_reason": finish_reason}
        for index, text in enumerate(texts)
    ]
    usage = {"prompt_tokens": 10, "completion_tokens": 5 * len(texts)}
    return Raw({"id": "scripted", "object": "chat.completion", "choices": choices, "usage": usage})


def prompt_of(body):
    return "\n".join(message["content"] for message in body["messages"])


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class Endpoint:
    """`script` is a function of the request's body, or a list that is used up in order and repeats its last item.

    Each reply is a `Raw`, or a text that is sent as one choice whatever `n` was. `requests` keeps the bodies and
    `headers` their headers, and `paths` has the addresses that were posted to. `looked_up` has those of GETs.
    """

    def __init__(self, script):
        self.requests, self.headers, self.paths = [], [], []
        self.looked_up = []
        self._script = script if callable(script) else list(script)
        self._lock = threading.Lock()
        endpoint = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                endpoint.looked_up.append(self.path)
                is_known = self.path.partition("?")[0].endswith(("/models", "/models/scripted"))
                self.send(
                    Raw({"object": "list", "data": [{"id": "scripted", "object": "model"}]}, 200 if is_known else 404)
                )

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                endpoint.paths.append(self.path)
                reply = endpoint._next(body, self.headers)
                self.send(completion(reply) if isinstance(reply, str) else reply)

            def send(self, raw):
                drips = isinstance(raw.body, Generator)
                data = raw.body if drips or isinstance(raw.body, bytes) else json.dumps(raw.body).encode()
                with suppress(ConnectionError):
                    self.send_response(raw.status)
                    headers = {"Content-Type": "application/json"} | ({} if drips else {"Content-Length": len(data)})
                    for name, value in (headers | raw.headers).items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    self.wfile.writelines(data if drips else [data])

            def log_message(self, *args):
                pass

        self._server = _Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def restart(self, script):
        """Another script at the same address, with no requests so far."""
        self.requests, self._script = [], script if callable(script) else list(script)

    def _next(self, body, headers):
        with self._lock:
            self.requests.append(body)
            self.headers.append(headers)
            if not callable(self._script):
                return self._script.pop(0) if len(self._script) > 1 else self._script[0]
        return self._script(body)

    def close(self):
        self._server.shutdown()
        self._server.server_close()
