import socket
import threading
from contextlib import closing
from pathlib import Path

import pytest
from scripted import Raw, completion

from pyemot import Engine, InputError, UnavailableError
from pyemot.budget import Budget
from pyemot.errors import Cancelled, OutOfTime
from pyemot.models import Message, Reply, Request, open_model
from pyemot.models.thinking import split_thinking

MESSAGES = [Message("system", "Be brief."), Message("user", "Hello")]
SOON = {"retry-after-ms": "1"}


def complete(server, name="m", budget=None, **request):
    with closing(open_model(name, server.url)) as model:
        return model.complete(Request(MESSAGES, **request), budget or Budget(60))


def refusal(message, status=400):
    return Raw({"error": {"message": message}}, status)


def test_busy_failing_and_garbled_replies_are_retried(endpoint):
    script = [
        Raw({}, 429, SOON),
        Raw({}, 500, SOON),
        Raw(b"<html>"),
        Raw({"choices": [7]}),
        Raw({"choices": []}),
        "fine",
    ]
    assert complete(endpoint(script)).replies == [Reply("fine")]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Raw({}, 503, SOON), "answered 503"),
        (Raw(b"<html>"), "does not answer with chat completions"),
        (refusal("no such model", 404), "no such model"),
        (refusal("malformed"), "malformed"),
        (refusal("temperature is never right"), "never right"),
    ],
)
def test_a_lasting_failure_names_its_cause(endpoint, reply, cause):
    with pytest.raises(UnavailableError, match=cause):
        complete(endpoint([reply]))


@pytest.mark.parametrize("name", ["o3-mini", "openai/o1", "gpt-5-mini"])
def test_reasoning_models_work_unconfigured(endpoint, name):
    server = endpoint(["ok"])
    complete(server, name, stop=["x"], grammar="root ::= x")
    (body,) = server.requests
    assert body.keys().isdisjoint({"temperature", "max_tokens", "stop", "grammar"})
    assert body["max_completion_tokens"] > 10_000


def test_an_unknown_models_rules_are_learnt_from_its_refusals(endpoint):
    def strict(body):
        if "max_tokens" in body:
            return refusal("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "temperature" in body:
            return refusal("Unsupported value: 'temperature' does not support 0.0 with this model.")
        if body["messages"][0]["role"] == "system":
            return refusal("System role not supported")
        return refusal("'n' must be 1") if "n" in body else body["messages"][0]["content"]

    assert [reply.text for reply in complete(endpoint(strict), n=2).replies] == ["Be brief.\n\nHello"] * 2


def test_a_small_context_gets_no_token_limit(endpoint):
    server = endpoint(lambda body: refusal("maximum context length is 512") if "max_tokens" in body else "ok")
    assert complete(server).replies[0].text == "ok"
    with pytest.raises(InputError, match="context size"):
        complete(endpoint([refusal("the request exceeds the available context size")]))


def test_a_server_that_ignores_n_is_asked_again(endpoint):
    server = endpoint(["a", "b", "c"])
    done = complete(server, n=3, temperature=0.7)
    assert ([reply.text for reply in done.replies], done.usage.calls) == (["a", "b", "c"], 3)
    assert len({body["seed"] for body in server.requests}) == 3
    assert complete(endpoint([completion("a", "b", "c")]), n=3).usage.calls == 1


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("<think>7?</think>\n8", Reply("8", "7?")),
        ("7?</think>8", Reply("8", "7?")),
        ("<think>7", Reply("", "7", cut=True)),
        ("[THINK]7[/THINK]8", Reply("8", "7")),
        ("a < b", Reply("a < b")),
    ],
)
def test_thinking_is_set_aside(content, expected):
    assert split_thinking(content) == expected


def test_a_model_cut_while_thinking_is_given_room(endpoint):
    cut = completion(None, finish_reason="length", reasoning_content="hmm")
    server = endpoint(lambda body: cut if body["max_tokens"] < 5000 else completion("8", reasoning_content="hmm"))
    assert complete(server).replies == [Reply("8", "hmm")]


def test_without_a_name_the_servers_model_is_used(endpoint):
    server = endpoint(["ok"])
    complete(server, None)
    assert server.requests[0]["model"] == "scripted"


def test_a_stalled_call_ends_at_the_deadline_or_on_cancelling(endpoint):
    release, budget = threading.Event(), Budget()
    with pytest.raises(OutOfTime):
        complete(endpoint(lambda body: str(release.wait())), budget=Budget(0.3))
    with pytest.raises(Cancelled):
        complete(endpoint(lambda body: budget.cancel() or str(release.wait())), budget=budget)
    release.set()


def test_a_key_is_sent_and_never_kept(endpoint, monkeypatch, home):
    key = "sk-test-0123456789abcdef"
    monkeypatch.setenv("EMOT_API_KEY", key)
    server = endpoint([f"Your key is {key}. The answer is 4.", refusal(f"Incorrect API key: {key}", 401)])
    with Engine("m", base_url=server.url) as engine:
        assert key not in str(engine.solve("What is 2 + 2?", method="cot").record())
        with pytest.raises(UnavailableError, match="EMOT_API_KEY") as raised:
            engine.solve("What is 2 + 2?", method="cot")
    assert server.headers[0]["Authorization"] == f"Bearer {key}"
    traces = [path.read_text(encoding="utf-8") for path in Path(home).rglob("*.md")]
    assert len(traces) == 2 and key not in "".join([*traces, str(raised.value)])


def test_a_hosted_model_without_a_key_is_not_called():
    with pytest.raises(UnavailableError, match="OPENAI_API_KEY is not set"):
        open_model("gpt-4o").complete(Request(MESSAGES), Budget())


def test_a_bad_address_is_bad_input():
    with pytest.raises(InputError, match="no server address"):
        open_model("m", "localhost:11434")


def test_an_unreachable_endpoint_ends_the_command_with_code_3(emot):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = emot(
            "solve", "What is 2 + 2?", "--model", "m", "--base-url", f"http://127.0.0.1:{unused.getsockname()[1]}"
        )
    assert (done.returncode, done.stdout) == (3, "")
    assert "Cannot reach the model" in done.stderr


def test_token_probabilities_are_read_where_given_and_left_out_where_refused(endpoint):
    giving = completion("ok")
    giving.body["choices"][0]["logprobs"] = {"content": [{"token": "ok", "logprob": -0.6931}]}
    assert complete(endpoint([giving]), probabilities=True).replies[0].tokens == (("ok", 0.5),)
    server = endpoint([refusal("Unknown name 'logprobs'"), "ok"])
    assert complete(server, probabilities=True).replies == [Reply("ok")]
    assert ["logprobs" in body for body in server.requests] == [True, False]
