"""The tools. Their docstrings are what the agent reads."""

import json
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Annotated

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from pyemot.budget import Budget
from pyemot.engine import Engine
from pyemot.errors import EmotError, InputError
from pyemot.jsonl import Record
from pyemot.lean.runtime.projects import NO_PROJECT
from pyemot.lean.solve import audit as auditing
from pyemot.lean.tasks import projects
from pyemot.mcp import remembering, skill
from pyemot.mcp.calls import Call, Calls
from pyemot.mcp.listing import Server
from pyemot.mcp.target import Target
from pyemot.mcp.workspace import Engines, Roots, Workspace
from pyemot.memory import Domain
from pyemot.redaction import redact
from pyemot.service import operations, shapes
from pyemot.service.lanes import Lanes
from pyemot.trace import Listener

Limit = Annotated[int, Field(ge=1, le=50)]
Text = Annotated[str, Field(description="A Lean file's text, in place of `path`.")]
File = Annotated[str, Field(description="A .lean file of the project.")]
Name = Annotated[str, Field(description="Only this declaration.")]
Line = Annotated[int | None, Field(description="Only the declaration at this line.")]
InPlace = Annotated[bool, Field(description="Write what is verified to `path`.")]
Full = Annotated[bool, Field(description="Give the whole record and file.")]
Seconds = Annotated[shapes.Seconds | None, Field(description="Seconds of work, all waited for.")]
Wait = Annotated[shapes.Seconds | None, Field(description="Seconds until a reply of `running`.")]
PATIENCE = 50.0  # seconds; many clients give up on a call after a minute
_LEAN_SECONDS = 40.0
_MOST_OFFENCES = 40


def serve(engine: Engine) -> None:
    """Until standard input closes."""
    with closing(Engines(engine)) as engines:
        tools, version = Tools(engines), metadata.version("pyemot")
        server = Server("pyemot", instructions=skill.instructions(), version=version, log_level="WARNING")
        for tool in (tools.prove, tools.check, tools.audit, tools.spec, tools.solve):
            server.add_tool(tool, annotations=ToolAnnotations(destructive_hint=False, open_world_hint=False))
        for lookup in (tools.search_lemmas, tools.recall):
            server.add_tool(lookup, annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
        try:
            server.run("stdio")
        finally:
            tools.lanes.stop()


class Tools:
    def __init__(self, engines: Engines) -> None:
        self._engines, self._calls = engines, Calls()
        self.lanes = Lanes(jobs=4, queue=32)

    async def prove(
        self,
        ctx: Context,
        roots: Roots,
        task: Text = "",
        path: File = "",
        name: Name = "",
        line: Line = None,
        in_place: InPlace = False,
        repair: shapes.Repair = False,
        code: shapes.Code = None,
        proof: shapes.Proof = None,
        helpers: shapes.Helpers = "",
        lemmas: Annotated[str, Field(description="Lemmas to go before the theorem. They may hold `sorry`.")] = "",
        description: str = "",
        tests: shapes.Tests = "",
        proof_only: shapes.ProofOnly = False,
        allow: shapes.Allow = (),
        use_model: Annotated[bool, Field(description="Also ask the model that pyemot was started with.")] = False,
        faster: shapes.Faster = False,
        full: Full = False,
        budget: Seconds = None,
        wait: Wait = None,
    ) -> CallToolResult:
        """Refute or prove the `sorry` holes of a Lean 4 file, by testing and search. Only `verified` means proved.

        `goals` has each declaration's own status, with a counterexample, what was left to prove, or the goals that it
        `needs`. `diff` is what was verified. Give `code`, `proof` or `lemmas` to have your own draft finished: proofs
        may be missing, fail or hold `sorry`. Only then does `reason` list the steps left with matching lemmas, and
        `draft` is yours as mended.
        """
        workspace = Workspace.of(self._engines, ctx, roots)
        target = Target(task, path, name, line, in_place, tests, proof_only, allow, full, description, repair)
        draft = {"code": code, "proof": proof, "helpers": helpers, "lemmas": lemmas}

        def work(limit: Budget, on_step: Listener) -> Record:
            file = target.file(workspace)
            engine, loaded = workspace.engine(file), target.load(file)
            if any(draft.values()):
                return target.deliver(engine, loaded, engine.complete(loaded, draft, limit, on_step))
            result = engine.prove(loaded, use_model=use_model, faster=faster, budget=limit, on_step=on_step)
            return target.deliver(engine, loaded, result, operations.spec_faults(engine, loaded, result))

        key = repr(("prove", target, draft, use_model, faster))
        call = Call(key, self.lanes.lean, work, _LEAN_SECONDS, partial(_stamp, workspace, path))
        return await self._reply(call, budget, wait, ctx)

    async def check(
        self,
        ctx: Context,
        roots: Roots,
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
        allow: shapes.Allow = (),
        full: Full = False,
        budget: Seconds = None,
        wait: Wait = None,
    ) -> CallToolResult:
        """The verdict on your code and proof for the holes of a Lean 4 file, or of one declaration in it.

        If it is `rejected`, `reason` holds Lean's errors and goals. A `verified` solution is remembered. For a file
        that has no holes left, use `audit`.
        """
        workspace = Workspace.of(self._engines, ctx, roots)
        target = Target(task, path, name, line, in_place, tests, proof_only, allow, full)
        solution = {"code": code, "proof": proof, "helpers": helpers, "lemmas": lemmas}

        def judge(limit: Budget, on_step: Listener) -> Record:
            file = target.file(workspace)
            engine, loaded = workspace.engine(file), target.load(file)
            result = engine.check(loaded, solution, budget=limit, on_step=on_step, remember=True)
            return target.deliver(engine, loaded, result)

        key = repr(("check", target, solution))
        call = Call(key, self.lanes.lean, judge, _LEAN_SECONDS, partial(_stamp, workspace, path))
        return await self._reply(call, budget, wait, ctx)

    async def audit(
        self,
        ctx: Context,
        roots: Roots,
        path: Annotated[str, Field(description="A .lean file or a folder. The default is the whole project.")] = "",
        allow: shapes.Allow = (),
        wait: Wait = None,
    ) -> CallToolResult:
        """List each `sorry`, error and unusual axiom in Lean 4 files, as `file:line`. `verified` means none."""
        workspace = Workspace.of(self._engines, ctx, roots)

        def work(limit: Budget, _: Listener) -> Record:
            place = _audited(workspace, path)
            top, results = workspace.folders[0], []
            for result in auditing.audit_each([place], self._engines.project, auditing.SECONDS, allow):
                limit.check()
                name = Path(result.id).relative_to(top) if Path(result.id).is_relative_to(top) else result.id
                results.append(replace(result, id=str(name)))
            offences = [offence for result in results for offence in result.offences()]
            more = len(offences) - _MOST_OFFENCES
            return {
                "status": "verified" if all(result.verified for result in results) else "rejected",
                "files": len(results),
                "offences": [*offences[:_MOST_OFFENCES], *[f"And {more} more."] * (more > 0)],
                "notes": [f"{result.id}: {note}" for result in results for note in result.notes][:_MOST_OFFENCES],
            }

        def stamp() -> object:
            return _stamp(workspace, str(_audited(workspace, path)))

        return await self._reply(
            Call(repr(("audit", path, allow)), self.lanes.lean, work, None, stamp), None, wait, ctx
        )

    async def spec(
        self,
        task: shapes.Signature,
        ctx: Context,
        roots: Roots,
        description: str = "",
        use_model: Annotated[bool, Field(description="Have pyemot's own model write a missing spec.")] = False,
        budget: Seconds = None,
        wait: Wait = None,
    ) -> CallToolResult:
        """Test your spec for a function `f`: theorems about it, or the definitions `f_pre` and `f_post`.

        It must accept each example, reject changed outputs, and be possible to meet. `left_open` is an input with two
        accepted outputs, and `text` a task for `prove`. The best status is `needs_review`: show the spec to the user.
        """
        request = shapes.SpecRequest(task=task, description=description, use_model=use_model)
        work = partial(operations.spec, Workspace.of(self._engines, ctx, roots).engine(), request)
        return await self._reply(Call(repr(request), self.lanes.lean, work, _LEAN_SECONDS), budget, wait, ctx)

    async def solve(
        self,
        question: str,
        ctx: Context,
        roots: Roots,
        budget: Seconds = None,
        expect: shapes.Expect = None,
        key: shapes.Expect = None,
        wait: Wait = None,
    ) -> CallToolResult:
        """Answer a mathematical word problem. `status` and `check` say how far the answer was checked.

        An answer that is one number is bare, with its `unit` beside it. Give `expect` to have someone's answer marked:
        `mark` is then right, wrong, probably right, probably wrong or undecided. `key` is the trusted answer, if known.
        """
        request = shapes.SolveRequest(question=question, expect=expect, key=key)
        work = partial(operations.solve, Workspace.of(self._engines, ctx, roots).engine(), request)
        return await self._reply(Call(repr(request), self.lanes.words, work, shapes.SOLVE_SECONDS), budget, wait, ctx)

    async def search_lemmas(self, query: str, ctx: Context, roots: Roots, limit: Limit = 10) -> CallToolResult:
        """Find lemmas by words, parts of names or symbols, such as `length of a reversed list`.

        The project's own come first, with their `place`, and `has_sorry` if their own proof has a hole.
        """
        engine = Workspace.of(self._engines, ctx, roots).engine()

        def search(budget: Budget, _: Listener) -> Record:
            return {"lemmas": [asdict(lemma) for lemma in engine.search_lemmas(_checked(query, 2_000), budget, limit)]}

        call = Call(("lemmas", engine, query, limit), self.lanes.lean, search, shapes.SOLVE_SECONDS)
        return await self._reply(call, None, None, ctx)

    async def recall(
        self, query: str, ctx: Context, roots: Roots, domain: Domain = "math", limit: Limit = 3
    ) -> CallToolResult:
        """Look in the memory. For `math`, give a word problem, and get procedures with worked examples.

        For `lean`, give a task's text, and get solutions of similar tasks to adapt and `check`; or give some words.
        """
        engine = Workspace.of(self._engines, ctx, roots).engine()

        def look(*_: object) -> Record:
            text = _checked(query, 100_000)
            if domain == "lean":
                return {"schemas": remembering.lean_work(engine.readable(domain), text, limit)}
            engine.seed()
            return {"schemas": remembering.procedures(engine.readable(domain), text, limit)}

        call = Call(("recall", engine, query, domain, limit), self.lanes.memory, look, None)
        return await self._reply(call, None, None, ctx)

    async def _reply(self, call: Call, budget: float | None, wait: float | None, ctx: Context) -> CallToolResult:
        """The call's own `seconds` are the default budget."""
        call = replace(call, key=(call.key, budget), seconds=budget or call.seconds)
        try:
            record = await self._calls.run(call, wait or (None if budget else PATIENCE), ctx)
        except EmotError as error:
            raise ToolError(redact(str(error))) from None
        text = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
        return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=json.loads(text))


def _checked(query: str, longest: int) -> str:
    if not 0 < len(query.strip()) <= longest:
        raise InputError(f"A query has from 1 to {longest:,} characters.")
    return query


def _audited(workspace: Workspace, path: str) -> Path:
    if not path and workspace.project() == NO_PROJECT:
        raise InputError(f"There is no one Lake project at {workspace.folders[0]}. Give a `path`.")
    return workspace.find(path or str(workspace.project()))


def _stamp(workspace: Workspace, path: str) -> object:
    """When each Lean file that a result may rest on was last changed."""
    place = workspace.find(path) if path else None
    top = project if (project := workspace.project(place)) != NO_PROJECT else place
    files = [] if top is None or not top.exists() else projects.sources(top) if top.is_dir() else [top]
    return [(file, file.stat().st_mtime_ns) for file in files if file.is_file()]
