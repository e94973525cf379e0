"""The routes."""

import json
import time
from collections.abc import Callable
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from pyemot.budget import Budget
from pyemot.engine import Engine
from pyemot.jsonl import Record
from pyemot.memory import Domain
from pyemot.server import chat, responses
from pyemot.server.chunks import Chunks
from pyemot.server.feeds import Events, LiveEvents
from pyemot.server.pending import Pending, failure, json_response
from pyemot.service import operations, shapes
from pyemot.service.lanes import Lane, Lanes
from pyemot.trace import TITLES, Listener

R = TypeVar("R", bound=shapes.Work)
_MEDIA_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css", "json": "application/json"}
_FAILURES: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "model": shapes.Failure,
        "description": "400 bad input, 401 no key, 403 foreign site, 413 too large, 429 busy",
    },
    "5XX": {"model": shapes.Failure, "description": "503 the model or Lean is unavailable, 504 the model is too slow"},
}


def create_app(engine: Engine, lanes: Lanes) -> FastAPI:
    app = FastAPI(
        title="pyemot",
        summary="A language model proposes, a machine checks, and what worked is remembered.",
        version=metadata.version("pyemot"),
        docs_url=None,  # both load scripts from other sites
        redoc_url=None,
        responses=_FAILURES,
        exception_handlers={RequestValidationError: _invalid, HTTPException: _unrouted},
        generate_unique_id_function=lambda route: route.name,
    )
    model = {"id": chat.MODEL, "object": "model", "created": int(time.time()), "owned_by": "pyemot"}
    histories = responses.Histories()

    def pending(lane: Lane, act: Callable[[Engine, R, Budget, Listener], Record], body: R) -> Response:
        events = LiveEvents() if body.live else Events() if body.stream else None
        return Pending(lane, partial(act, engine, body), body.budget, events)

    @app.post("/v1/solve", response_model=shapes.SolveRecord)
    async def solve(body: shapes.SolveRequest) -> Response:
        """Answer a word problem. `status` says how far the answer was checked."""
        return pending(lanes.words, operations.solve, body)

    @app.post("/v1/correct", response_model=shapes.CorrectionRecord)
    async def correct(body: shapes.CorrectRequest) -> Response:
        """Teach the memory a question's right answer, and why. It is taken on trust."""
        return pending(lanes.words, operations.correct, body)

    @app.post("/v1/prove", response_model=shapes.ProofRecord)
    async def prove(body: shapes.ProveRequest) -> Response:
        """Fill a Lean task's holes. Only the status `verified` means proved."""
        return pending(lanes.lean, operations.prove, body)

    @app.post("/v1/check", response_model=shapes.ProofRecord)
    async def check(body: shapes.CheckRequest) -> Response:
        """Give the verdict on your own code and proof for a Lean task."""
        return pending(lanes.lean, operations.check, body)

    @app.post("/v1/spec", response_model=shapes.SpecRecord)
    async def spec(body: shapes.SpecRequest) -> Response:
        """Write a spec from a signature and examples, or test your own. A person must still read it."""
        return pending(lanes.lean, operations.spec, body)

    @app.post("/v1/chat/completions")
    async def chat_completions(body: chat.ChatRequest) -> Response:
        """As OpenAI's. The reply's extra field `emot` holds the status and the program."""
        events = Chunks(body) if body.stream else None
        return Pending(lanes.words, partial(chat.complete, engine, body), shapes.SOLVE_SECONDS, events)

    @app.post("/v1/responses")
    async def respond(body: responses.ResponseRequest) -> Response:
        """As OpenAI's. It answers as /v1/chat/completions does, with the same extra field `emot`."""
        exchange = responses.Exchange(body, histories)
        events = responses.ResponseEvents(exchange) if body.stream else None
        return Pending(lanes.words, partial(exchange.complete, engine), shapes.SOLVE_SECONDS, events)

    @app.get("/v1/models")
    async def models() -> Response:
        """As OpenAI's. There is one model, `emot`."""
        return json_response({"object": "list", "data": [model]})

    @app.get(f"/v1/models/{chat.MODEL}", include_in_schema=False)
    async def one_model() -> Response:
        return json_response(model)

    @app.get("/v1/memory", response_model=shapes.MemoryPage)
    async def memory(
        query: Annotated[str, Query(max_length=500, description="Words that a schema must hold.")] = "",
        domain: Domain | None = None,
        offset: Annotated[int, Query(ge=0, le=100_000)] = 0,
        limit: Annotated[int, Query(ge=1, le=200)] = 50,
        yours_first: Annotated[bool, Query(description="Put what you taught before the rest.")] = False,
    ) -> Response:
        """Browse the memory. Nothing is changed."""

        def look(*_: object) -> Record:
            engine.seed()
            return operations.browse(engine.memory, query, domain, offset, limit, yours_first=yours_first)

        return Pending(lanes.memory, look)

    @app.post("/v1/memory", response_model=shapes.SchemaRecord)
    async def add(body: shapes.SchemaRequest) -> Response:
        """Add a house rule, or a procedure of your own. It is pinned, and any model may be shown it."""
        return Pending(lanes.memory, lambda *_: operations.add(engine.memory, body))

    @app.post("/v1/memory/{id:path}/forget", response_model=shapes.SchemaRecord)
    async def forget(id: str) -> Response:
        """Archive a schema, and what was learnt under it if it is a house rule."""
        return Pending(lanes.memory, lambda *_: operations.forget(engine.memory, id))

    @app.post("/v1/memory/{id:path}/restore", response_model=shapes.SchemaRecord)
    async def restore(id: str) -> Response:
        """Bring an archived schema back. A house rule replaces the one that replaced it."""
        return Pending(lanes.memory, lambda *_: operations.restore(engine.memory, id))

    @app.delete("/v1/memory/{id:path}", response_model=shapes.ErasureRecord)
    async def erase(id: str) -> Response:
        """Erase a schema for good, with the drafts and traces that quote it. An unknown id gives 404."""
        return Pending(lanes.memory, lambda *_: operations.erase(engine.memory, id))

    app.add_route(
        "/page/titles.json", _static(json.dumps(TITLES).encode(), "application/json"), include_in_schema=False
    )
    here = Path(__file__).parent
    for file in here.glob("page/**/*.*"):
        if kind := _MEDIA_TYPES.get(file.suffix[1:]):
            path = "/" if file.name == "index.html" else f"/{file.relative_to(here).as_posix()}"
            app.add_route(path, _static(file.read_bytes(), kind), include_in_schema=False)
    return app


def _static(content: bytes, kind: str) -> Callable[[Request], Response]:
    return lambda _: Response(content, media_type=kind, headers={"Cache-Control": "no-cache"})


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    faults = [f"{'.'.join(map(str, fault['loc'][1:])) or 'body'}: {fault['msg']}" for fault in error.errors()[:3]]
    is_json = error.errors()[0]["type"] != "json_invalid"
    return failure(400, "; ".join(faults)[:500] + "." if is_json else "The body is not valid JSON.")


async def _unrouted(request: Request, error: HTTPException) -> Response:
    return failure(error.status_code, f"{error.detail}. The routes are described at /openapi.json.")
