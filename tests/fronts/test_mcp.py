"""`emot mcp`, through the SDK's own client."""

import asyncio
import os
import sys

from fronts.helpers import SMALLER, SMALLER_SOLVED, Gate, question, steps_taken, until
from mcp import Client, StdioServerParameters
from wordscript import CRATES, multiplier

from pyemot import Engine


def in_session(model, scenario):
    arguments = ["-m", "pyemot", "mcp", "--base-url", model.url, "--model", "m"]

    async def main():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:

            async def call(tool, **given):
                result = await client.call_tool(tool, given)
                return result.content[0].text if result.is_error else result.structured_content

            await scenario(client, call)

    asyncio.run(main())


def test_word_problems_errors_and_cancelling(endpoint, home):
    gate = Gate(lambda text: "pens" in text)

    async def scenario(client, call):
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == {"solve", "prove", "check", "spec", "search_lemmas", "recall"}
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
