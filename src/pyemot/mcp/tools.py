"""The tools. Their docstrings are what the agent reads."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from importlib import metadata
from itertools import count
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from pyemot.budget import Budget
from pyemot.engine import Engine
from pyemot.errors import EmotError, InputError
from pyemot.jsonl import Record
from pyemot.mcp import remembering
from pyemot.mcp.target import Target
from pyemot.memory import Domain
from pyemot.redaction import redact
from pyemot.service import operations, shapes
from pyemot.service.lanes import Lane, Lanes
from pyemot.templates import render
from pyemot.trace import Listener, Step

Limit = Annotated[int, Field(ge=1, le=50)]
Text = Annotated[str, Field(description="A Lean file's text, with `sorry` as holes. Give this or `path`.")]
File = Annotated[str, Field(description="A .lean file inside the project, absolute or from its root.")]
Name = Annotated[str, Field(description="Work on this declaration alone.")]
Line = Annotated[int | None, Field(description="Work on the declaration at this line alone.")]
InPlace = Annotated[bool, Field(description="Write what is verified into the file at `path`.")]
_LEAN_SECONDS = 50.0  # many clients give up on a call after a minute
_HEARTBEAT_SECONDS = 5.0


def serve(engine: Engine) -> None:
    """Until standard input closes."""
    tools = Tools(engine)
    instructions = render("mcp/instructions.md")
    server = MCPServer("pyemot", instructions=instructions, version=metadata.version("pyemot"), log_level="WARNING")
    for tool in (tools.solve, tools.prove, tools.check, tools.spec):
        server.add_tool(tool, annotations=ToolAnnotations(destructive_hint=False, open_world_hint=False))
    for lookup in (tools.search_lemmas, tools.recall):
        server.add_tool(lookup, annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    try:
        server.run("stdio")
    finally:
        tools.lanes.stop()


class Tools:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.lanes = Lanes(jobs=4, queue=32)

    async def solve(
        self, question: str, ctx: Context, budget: shapes.Seconds = shapes.SOLVE_SECONDS, expect: shapes.Expect = None
    ) -> Record:
        """Answer a mathematical word problem. `status` and `check` say how far the answer was checked.

        An answer that is one number is bare, with its `unit` beside it. Give `expect` to have someone's answer marked:
        `mark` is then right, wrong, probably right, probably wrong or undecided.
        """
        request = shapes.SolveRequest(question=question, expect=expect)
        return await _run(self.lanes.words, partial(operations.solve, self._engine, request), budget, ctx)

    async def prove(
        self,
        ctx: Context,
        task: Text = "",
        path: File = "",
        name: Name = "",
        line: Line = None,
        in_place: InPlace = False,
        code: shapes.Code = None,
        proof: shapes.Proof = None,
        helpers: shapes.Helpers = "",
        lemmas: shapes.Lemmas = "",
        description: str = "",
        tests: shapes.Tests = "",
        proof_only: shapes.ProofOnly = False,
        use_model: Annotated[bool, Field(description="Also ask the model that pyemot was started with.")] = False,
        faster: shapes.Faster = False,
        budget: shapes.Seconds = _LEAN_SECONDS,
    ) -> Record:
        """Fill the holes of a Lean 4 file by memory and symbolic search. Only the status `verified` means proved.

        Give the file's `path`, or its text as `task`. `goals` has each declaration's own status, with what was left to
        prove, a counterexample, or the open goals that it `needs`. `text` or `partial_text` is the file as verified.
        Give `code` or `proof` to have your own draft finished: the proof may be missing, fail or hold `sorry`. If
        goals stay open, `reason` lists them with matching lemmas, and `draft` is your draft as mended.
        """
        target = Target(task, path, name, line, in_place, description, tests, proof_only)
        draft = {"code": code, "proof": proof, "helpers": helpers, "lemmas": lemmas}

        def work(limit: Budget, on_step: Listener) -> Record:
            loaded = target.load(self._engine)
            if any(draft.values()):
                return target.deliver(self._engine, loaded, self._engine.complete(loaded, draft, limit, on_step))
            return target.deliver(
                self._engine,
                loaded,
                self._engine.prove(loaded, use_model=use_model, faster=faster, budget=limit, on_step=on_step),
            )

        return await _run(self.lanes.lean, work, budget, ctx)

    async def check(
        self,
        ctx: Context,
        task: Text = "",
        path: File = "",
        name: Name = "",
        line: Line = None,
        in_place: InPlace = False,
        code: shapes.Code = None,
        proof: shapes.Proof = None,
        helpers: shapes.Helpers = "",
        lemmas: shapes.Lemmas = "",
        tests: shapes.Tests = "",
        proof_only: shapes.ProofOnly = False,
        budget: shapes.Seconds = _LEAN_SECONDS,
    ) -> Record:
        """The verdict on your code and proof for a Lean 4 file, or for one declaration in it. Its holes are still open.

        If it is `rejected`, `reason` holds Lean's errors and goals. A `verified` solution is remembered.
        """
        target = Target(task, path, name, line, in_place, "", tests, proof_only)
        solution = {"code": code, "proof": proof, "helpers": helpers, "lemmas": lemmas}

        def judge(limit: Budget, on_step: Listener) -> Record:
            loaded = target.load(self._engine)
            result = self._engine.check(loaded, solution, budget=limit, on_step=on_step, remember=True)
            return target.deliver(self._engine, loaded, result)

        return await _run(self.lanes.lean, judge, budget, ctx)

    async def spec(
        self,
        task: shapes.Signature,
        ctx: Context,
        description: str = "",
        use_model: Annotated[bool, Field(description="Have pyemot's own model write a missing spec.")] = False,
        budget: shapes.Seconds = _LEAN_SECONDS,
    ) -> Record:
        """Test your spec for a function `f`: theorems about it, or the definitions `f_pre` and `f_post`.

        It must accept each example, reject changed outputs, and be possible to meet. `left_open` is an input with two
        accepted outputs, and `text` a task for `prove`. The best status is `needs_review`: show the spec to the user.
        """
        request = shapes.SpecRequest(task=task, description=description, use_model=use_model)
        return await _run(self.lanes.lean, partial(operations.spec, self._engine, request), budget, ctx)

    async def search_lemmas(self, query: str, ctx: Context, limit: Limit = 10) -> Record:
        """Find lemmas by words, parts of names or symbols, such as `length of a reversed list`.

        The project's own come first, with their `place`, and `has_sorry` if their own proof has a hole.
        """

        def search(budget: Budget, _: Listener) -> Record:
            lemmas = self._engine.search_lemmas(_checked(query, 2_000), budget, limit)
            return {"lemmas": [asdict(lemma) for lemma in lemmas]}

        return await _run(self.lanes.lean, search, shapes.SOLVE_SECONDS, ctx)

    async def recall(self, query: str, ctx: Context, domain: Domain = "math", limit: Limit = 3) -> Record:
        """Look in the memory. For `math`, give a word problem, and get procedures with worked examples.

        For `lean`, give a task's text, and get solutions of similar tasks to adapt and `check`; or give some words.
        """

        def look(*_: object) -> Record:
            text = _checked(query, 100_000)
            if domain == "lean":
                return {"schemas": remembering.lean_work(self._engine.readable(domain), text, limit)}
            self._engine.seed()
            return {"schemas": remembering.procedures(self._engine.readable(domain), text, limit)}

        return await _run(self.lanes.memory, look, None, ctx)


def _checked(query: str, longest: int) -> str:
    if not 0 < len(query.strip()) <= longest:
        raise InputError(f"A query has from 1 to {longest:,} characters.")
    return query


async def _run(lane: Lane, work: Callable[[Budget, Listener], Record], seconds: float | None, ctx: Context) -> Record:
    """Progress is reported while it runs, which keeps a client waiting. If the client cancels, the work stops."""
    steps: list[Step] = []
    running = asyncio.create_task(lane.run(lambda budget: work(budget, steps.append), seconds))
    try:
        for beat in count(1):
            if (await asyncio.wait([running], timeout=_HEARTBEAT_SECONDS))[0]:
                break
            await ctx.report_progress(beat, message=steps[-1].name if steps else "starting")
        return running.result()
    except EmotError as error:
        raise ToolError(redact(str(error))) from None
    finally:
        running.cancel()
