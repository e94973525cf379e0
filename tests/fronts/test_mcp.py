"""`emot mcp`, through the SDK's own client."""

import asyncio
import os
import sys
import threading
from unittest import mock

import pytest
import yaml
from fronts.helpers import SMALLER, SMALLER_SOLVED, Gate, question, steps_taken, until
from mcp import Client, StdioServerParameters
from mcp.types import Implementation, ListRootsResult, Root
from wordscript import CRATES, multiplier

from pyemot import Engine
from pyemot.__main__ import main
from pyemot.mcp.brief import brief
from pyemot.mcp.calls import Call, Calls
from pyemot.service.lanes import Lane


def in_session(model, scenario, *roots, **options):
    """As most clients do, it passes on only a few variables and those that it is told to."""
    arguments = ["-m", "pyemot", "mcp", "--base-url", model.url, "--model", "m"]
    named = {name: value for name, value in os.environ.items() if name.startswith(("EMOT_", "PYTHON", "XDG_"))}

    async def list_roots(_):
        return ListRootsResult(roots=[Root(uri=root.as_uri()) for root in roots])

    async def main():
        server = StdioServerParameters(command=sys.executable, args=arguments, env=named)
        async with Client(server, list_roots_callback=list_roots if roots else None, **options) as client:

            async def call(tool, **given):
                result = await client.call_tool(tool, given)
                if not result.is_error and result.structured_content.get("status") == "running" and "wait" not in given:
                    return await call(tool, **given)
                return result.content[0].text if result.is_error else result.structured_content

            await scenario(client, call)

    asyncio.run(main())


def test_word_problems_errors_and_cancelling(endpoint, home):
    gate = Gate(lambda text: "pens" in text)

    async def scenario(client, call):
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == {"solve", "prove", "check", "audit", "spec", "search_lemmas", "recall"}
        assert sum(len(tool.model_dump_json(by_alias=True, exclude_none=True)) for tool in tools) < 8000
        assert "`verified`" in client.instructions
        assert "word problem" in await call("solve", question="Hello there.")
        assert "not a name or a path" in await call("prove", task="task.lean")

        # As many as run at once: unless they are really cancelled, the next question gets no turn.
        stuck = [asyncio.create_task(call("solve", question=question(number))) for number in range(10, 14)]
        await asyncio.to_thread(until, lambda: len(set(gate.held)) == 4)
        for each in stuck:
            each.cancel()
        solved = await asyncio.wait_for(call("solve", question=CRATES), 60)
        assert (solved["status"], solved["value"]) == ("agreed", 60000)
        recalled = await call("recall", query="A crate holds 90 bolts. How many are in 7 crates?")
        assert CRATES in [schema.get("example") for schema in recalled["schemas"]]

    in_session(endpoint(gate), scenario)
    gate.opened.set()
    assert steps_taken(home / "memory.sqlite") == 1


def test_a_client_is_not_shown_what_was_learnt_without_it(endpoint):
    model = endpoint(multiplier)
    with Engine("m", base_url=model.url) as engine:
        engine.solve(CRATES)

    async def scenario(_, call):
        recalled = await call("recall", query=CRATES)
        assert recalled["schemas"] and "bolts" not in str(recalled)

    in_session(model, scenario)


def test_each_client_has_its_own_part_of_the_memory(endpoint):
    model, found = endpoint(multiplier), []

    async def scenario(_, call):
        if not found:
            await call("solve", question=CRATES)
        found.append("bolts" in str(await call("recall", query=CRATES)))

    for name in ("one", "another"):
        in_session(model, scenario, client_info=Implementation(name=name, version="1"))
    assert found == [True, False]


def test_a_slow_call_says_that_it_is_running_and_is_taken_up_again(endpoint):
    gate = Gate(lambda _: True)
    model = endpoint(gate)

    async def scenario(_, call):
        for _ in range(2):
            assert (await call("solve", question=CRATES, wait=0.2))["status"] == "running"
        gate.opened.set()
        assert (await call("solve", question=CRATES))["value"] == 60000

    in_session(model, scenario)
    assert len(model.requests) == 2


def test_work_on_files_that_were_edited_meanwhile_is_done_again():
    files, go = ["old"], threading.Event()

    def work(*_):
        read = files[0]
        go.wait(60)
        return {"about": read}

    async def scenario():
        calls, call, ctx = Calls(), Call("key", Lane(1, 1), work, None, lambda: files[0]), mock.AsyncMock()
        assert (await calls.run(call, 0.5, ctx))["status"] == "running"
        files[0] = "new"
        go.set()
        return await calls.run(call, None, ctx)

    assert asyncio.run(scenario()) == {"about": "new"}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_only_the_clients_roots_can_be_reached(endpoint, tmp_path, monkeypatch, mode):
    for name in ("open here", "elsewhere"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "Done.lean").write_text("theorem t : True := trivial")
    monkeypatch.chdir(tmp_path / "elsewhere")

    async def scenario(client, call):
        assert all("roots" not in tool.input_schema["properties"] for tool in (await client.list_tools()).tools)
        assert str(tmp_path / "open here/Done.lean") in await call("prove", path="Done.lean")
        assert "not a file of the project" in await call("prove", path=str(tmp_path / "elsewhere/Done.lean"))
        assert "not a file of the project" in await call("audit", path="..")

    in_session(endpoint(["unused"]), scenario, tmp_path / "open here", mode=mode)


def test_a_partial_result_has_a_whole_diff_and_says_what_to_do_next():
    left = {"name": "t", "line": 2, "status": "timeout", "open_goals": ["⊢ False"]}
    record = {"status": "timeout", "file": None, "partial_file": "A.lean", "partial_text": "new", "goals": [left]}
    short = brief(record, "old", "A.lean")
    assert short["diff"] == "--- A.lean\n+++ A.lean\n@@ -1 +1 @@\n-old\n+new"
    assert "file" not in short and "sketch" in short["next"]


def test_the_skill_file(capsys):
    assert main(["mcp", "--skill"]) == 0
    _, head, body = capsys.readouterr().out.split("---\n", 2)
    assert yaml.safe_load(head).keys() == {"name", "description"}
    assert len(body) < 2048  # clients cut a server's instructions there


def test_an_agent_is_the_generator_with_search_verdict_and_memory_behind_it(endpoint):
    model = endpoint(["unused"])

    async def scenario(_, call):
        wrong = await call("check", task=SMALLER, code="a", proof="unfold smaller\nomega")
        assert (wrong["status"], wrong["code"], "omega" in wrong["reason"]) == ("rejected", None, True)
        assert await call("recall", query=SMALLER, domain="lean") == {"schemas": []}
        assert (await call("check", task=SMALLER, **SMALLER_SOLVED))["status"] == "verified"

        renamed = SMALLER.replace("smaller", "least")
        (known,) = (await call("recall", query=renamed, domain="lean"))["schemas"]
        assert known["proof"] == ["unfold least\nsplit <;> omega"]
        proved = await call("prove", task=renamed)
        assert (proved["status"], proved["method"]) == ("verified", "memory")

        assert proved["diff"].count("\n+") >= 2 and "text" not in proved
        assert "theorem least_spec" in (await call("prove", task=renamed, full=True))["text"]
        never = "def f (n : Nat) : Nat := sorry\n\ntheorem f_spec (n : Nat) : f n < n := by\n  sorry\n"
        assert (await call("prove", task=never, budget=5))["spec_faults"] == ["No output meets it for n = 0."]

        both = "theorem both (a b : Nat) (h : a < b) : a ≤ b ∧ a ≠ b := by\n  sorry\n"
        finished = await call("prove", task=both, proof="constructor\n· exact Nat.le_of_lt h\n· sorry", budget=300)
        assert (finished["status"], "Nat.le_of_lt h" in finished["proof"]) == ("verified", True)
        assert (await call("prove", task=SMALLER, code="a", budget=300))["status"] != "verified"
        lemmas = (await call("search_lemmas", query="List length reverse"))["lemmas"]
        assert "List.length_reverse" in [lemma["name"] for lemma in lemmas]

        half = "def half (n : Nat) : Nat\n#guard half 5 = 2\ndef half_post (n result : Nat) : Prop := result ≤ n\n"
        weak = await call("spec", task=half, budget=300)
        assert (weak["status"], len(weak["left_open"]["outputs"])) == ("doubtful", 2)

    in_session(model, scenario)
    assert not model.requests
