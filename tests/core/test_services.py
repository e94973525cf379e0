"""The replies and errors of particular services, in the forms that their documentation and their users report."""

import json
import random
import threading
import time
from contextlib import closing

import pytest
from scripted import Raw, completion, prompt_of

from pyemot import Engine, InputError, UnavailableError
from pyemot.budget import Budget
from pyemot.errors import Declined, PromptError, TooLong
from pyemot.models import Message, Reply, Request, is_small, open_model
from pyemot.models.thinking import split_thinking

ANALYSIS = "<|channel|>analysis<|message|>The answer is 7.<|end|>"


def complete(server, text="Hello", on_text=None, **request):
    with closing(open_model("m", server.url)) as model:
        return model.complete(Request([Message("user", text)], **request), Budget(60), on_text)


def error(message, status=400, **fields):
    return Raw({"error": {"message": message, **fields}}, status)


def having(reply, **fields):
    return Raw(reply.body | fields)


def events(*pieces, ending="stop", last=None):
    chunks = [{"choices": [{"delta": {"content": piece}, "finish_reason": None}]} for piece in pieces]
    chunks += [{"choices": [{"delta": {}, "finish_reason": ending}]}]
    chunks += [last or {"choices": [], "usage": {"prompt_tokens": 3, "completion_tokens": len(pieces)}}]
    text = ": PROCESSING\n\n" + "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
    return Raw(text.encode(), headers={"Content-Type": "text/event-stream"})


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (f"{ANALYSIS}<|start|>assistant<|channel|>final<|message|>8<|return|>", "8"),
        (f"{ANALYSIS}<|channel|>commentary to=python<|message|>7<|call|><|channel|>final<|message|>8", "8"),
        (f"{ANALYSIS}<|start|>assistant<|channel|>final <|constrain|>json<|message|>8", "8"),
        (f"<|channel|>final<|message|>8<|end|>{ANALYSIS}", "8"),
        ("The answer is 7.<|end|><|start|>assistant<|channel|>final<|message|>8", "8"),
        ("analysisThe answer is 7.assistantfinal8", "8"),
        ("<|channel>thought\nThe answer is 7.<channel|>8", "8"),
        ("<seed:think>The answer is 7.</seed:think>8", "8"),
        ("Here is my thought process:\nThe answer is 7.\nHere's my response:\n8", "8"),
        (ANALYSIS, ""),
        ("analysisThe answer is 7.", ""),
    ],
)
def test_only_the_final_channel_is_the_reply(content, text):
    reply = split_thinking(content)
    assert (reply.text, reply.cut) == (text, not text) and "The answer is 7." in reply.thinking


def test_thinking_never_shows_wherever_a_reply_is_cut():
    rng = random.Random(0)
    forms = ["<think>{}</think>{}", "<|channel|>analysis<|message|>{}<|end|><|channel|>final<|message|>{}"]
    for _ in range(300):
        thinking, text = "".join(rng.choices("7 <|>\n", k=12)), "".join(rng.choices("8 <\n", k=6))
        whole = rng.choice(forms).format(thinking, text)
        assert split_thinking(whole).text == text.strip()
        assert "7" not in split_thinking(whole[: rng.randrange(len(whole))]).text


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion("", reasoning="The answer is 7."), "only its reasoning"),
        (completion(ANALYSIS), "only its reasoning"),
        (completion("The answer is 7.", finish_reason="content_filter"), "content filter"),
        (completion(None, refusal="I can't help."), "refused: I can't help"),
    ],
)
def test_a_reply_that_is_no_answer_says_why(endpoint, reply, cause):
    with Engine("m", base_url=endpoint([reply]).url) as engine:
        solution = engine.solve("What is 3 + 5?", method="cot")
    assert (solution.status, solution.answer) == ("failed", "") and cause in solution.check


def test_sizes_are_read_from_names_unless_the_user_says(monkeypatch):
    small = "llama3.2 llama3.2:latest qwen3:0.6b gemma3:270m phi4-mini phi3 gemma3n:e2b x/SmolLM3-3B ./q-1.5B_q4.gguf"
    large = "qwen3:30b-a3b Qwen/Qwen3-Next-80B-A3B llama3.2-vision llama3.2-vision:11b phi3:14b phi4 gpt-4o-mini qwen3"
    large += " mixtral:8x7b moe-8x3b qwen2.5-7b-instruct-1m llama-13b-4bit /models/3b/llama-70b.gguf Hunyuan-A13B"
    assert [name for name in f"{small} {large}".split() if is_small(name)] == small.split()
    monkeypatch.setenv("EMOT_MODEL_SIZE", "large")
    assert not is_small("llama3.2")
    monkeypatch.setenv("EMOT_MODEL_SIZE", "Small")
    assert is_small("gpt-4o")
    monkeypatch.setenv("EMOT_MODEL_SIZE", "3")
    with pytest.raises(InputError, match="small or large"):
        is_small("m")


@pytest.mark.parametrize(
    "usage",
    [
        {"completion_tokens": 20, "completion_tokens_details": {"reasoning_tokens": 16}},
        {"prompt_tokens": 10, "completion_tokens": 4, "total_tokens": 1034},
        {"completion_tokens": 1024},
    ],
)
def test_unseen_thinking_is_given_room_from_then_on(endpoint, usage):
    cut = having(completion("We start by", finish_reason="length"), usage=usage)
    server = endpoint(lambda body: cut if body["max_tokens"] < 5000 else "8")
    assert [reply.text for reply in complete(server, n=2).replies] == ["8", "8"] and len(server.requests) == 3


@pytest.mark.parametrize(
    "cut",
    [
        error("Could not finish the message because max_tokens or model output limit was reached."),
        Raw({"choices": [{"finish_reason": "length", "index": 0}]}),
    ],
)
def test_an_output_limit_is_a_cut_reply(endpoint, cut):
    assert complete(endpoint(lambda body: cut if body["max_tokens"] < 5000 else "8")).replies == [Reply("8")]
    assert complete(endpoint([cut])).replies == [Reply("", cut=True)]


def test_a_long_reply_without_thinking_is_not_asked_for_again(endpoint):
    server = endpoint([completion("One, two, three", finish_reason="length")])
    assert complete(server).replies[0].at_limit and len(server.requests) == 1


@pytest.mark.parametrize(
    ("words", "read", "fingerprint", "cut"),
    [
        (6000, 4096, None, True),
        (6000, 2050, None, True),
        (3500, 4095, "fp_ollama", True),
        (6000, 700, "fp_ollama", True),
        (6000, 700, None, False),  # the rest was cached
        (3500, 4096, None, False),
        (3500, 3900, "fp_ollama", False),
    ],
)
def test_a_prompt_that_the_server_cut_is_noticed(endpoint, words, read, fingerprint, cut):
    server = endpoint([having(completion("8"), usage={"prompt_tokens": read}, system_fingerprint=fingerprint)])
    if cut:
        with pytest.raises(TooLong, match="OLLAMA_CONTEXT_LENGTH"):
            complete(server, "word " * words)
    else:
        assert complete(server, "word " * words).replies == [Reply("8")]


@pytest.mark.parametrize(
    ("reply", "cause", "tries"),
    [
        (error("Provider returned error", 200, code=502, metadata={"raw": "GPU lost"}), "502.*GPU lost", 4),
        (error("Insufficient credits", 200, code=402), "Insufficient credits", 1),
        (completion("The answer is 1", finish_reason="error"), "broke off", 4),
        (Raw({"choices": [{"message": {"content": "1"}, "error": {"code": 429, "message": "Busy"}}]}), "Busy", 4),
    ],
)
def test_an_error_inside_a_200_keeps_its_cause(endpoint, monkeypatch, reply, cause, tries):
    monkeypatch.setattr("pyemot.models.endpoint._PAUSE_SECONDS", 0)
    server = endpoint([reply])
    with pytest.raises(UnavailableError, match=cause):
        complete(server)
    assert len(server.requests) == tries
    if tries > 1:
        assert complete(endpoint([reply, "8"])).replies == [Reply("8")]


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (error("This model's maximum context length is 512 tokens."), TooLong),
        (error("prompt is too long: 300000 tokens > 200000 maximum"), TooLong),
        (Raw([{"error": {"message": "The input token count (9) exceeds the maximum"}}], 400), TooLong),
        (Raw(b"Request Entity Too Large", 413), TooLong),
        (error("Your prompt triggered our management system.", code="content_filter"), Declined),
        (error("This model requires moderation. Your input was flagged.", 403), Declined),
        (error("Not today."), Declined),
        (error("We take no questions on the temperature of a seed."), Declined),
    ],
)
def test_a_bad_prompt_fails_alone_and_changes_no_later_request(endpoint, reply, kind):
    server = endpoint(lambda body: reply if "bad" in prompt_of(body) else "8")
    with closing(open_model("m", server.url)) as model:
        model.complete(Request([Message("user", "good")]), Budget())
        with pytest.raises(kind):
            model.complete(Request([Message("user", "bad")]), Budget())
        model.complete(Request([Message("user", "good")]), Budget())
    assert server.requests[0] == server.requests[-1]


def test_a_refusal_of_every_prompt_is_not_the_prompts_fault(endpoint):
    with pytest.raises(UnavailableError, match="API key not valid") as raised:
        complete(endpoint([Raw([{"error": {"message": "API key not valid."}}], 400)]))
    assert not isinstance(raised.value, PromptError)


def test_a_refused_row_fails_alone(endpoint, emot, tmp_path):
    server = endpoint(lambda body: error("flagged") if "knives" in prompt_of(body) else "The answer is 8.")
    (tmp_path / "q.txt").write_text("How many are 3 knives and 5 knives?\nWhat is 3 + 5?\n")
    done = emot("solve", "--file", tmp_path / "q.txt", "--json", "--method", "cot", "--base-url", server.url)
    refused, answered = map(json.loads, done.stdout.splitlines())
    assert (refused["status"], answered["answer"], done.returncode) == ("failed", "8", 1)
    assert "flagged" in refused["check"]


@pytest.mark.parametrize("route", ["", "/", "/chat/completions"])
def test_an_azure_address_keeps_its_query(endpoint, monkeypatch, route):
    monkeypatch.setenv("EMOT_API_KEY", "0123456789abcdef")
    server = endpoint(["8"])
    address = server.url.replace("/v1", f"/openai/deployments/mine{route}?api-version=2024-10-21")
    with closing(open_model(None, address)) as model:
        model.complete(Request([Message("user", "Hi")]), Budget())
    assert server.paths == ["/openai/deployments/mine/chat/completions?api-version=2024-10-21"]
    assert (server.headers[0]["api-key"], server.requests[0]["model"]) == ("0123456789abcdef", "mine")


def response(*parts, status="completed", **fields):
    output = [{"type": "reasoning", "summary": []}, {"type": "message", "content": list(parts)}]
    usage = {"input_tokens": 9, "output_tokens": 70, "output_tokens_details": {"reasoning_tokens": 64}}
    return {"object": "response", "status": status, "output": output, "usage": usage, "error": None} | fields


def said(text):
    return {"type": "output_text", "text": text}


def from_openai(server, monkeypatch, on_text=None, name="gpt-6-luna", **request):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with closing(open_model(name, None, "low")) as model:
        return model.complete(Request([Message("user", "Hi")], **request), Budget(60), on_text)


def test_a_reasoning_model_is_called_through_the_responses_api_and_nothing_is_stored(endpoint, monkeypatch):
    server = endpoint([Raw(response(said("8")))])
    done = from_openai(server, monkeypatch, n=2)
    assert ([reply.text for reply in done.replies], done.usage.completion_tokens) == (["8", "8"], 140)
    assert server.paths == ["/v1/responses"] * 2
    assert server.requests[0] == {
        "model": "gpt-6-luna",
        "input": [{"role": "user", "content": "Hi"}],
        "store": False,
        "max_output_tokens": 17024,
        "reasoning": {"effort": "low"},
    }


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (response(said("8"), status="incomplete", incomplete_details={"reason": "max_output_tokens"}), "token limit"),
        (response(said("8"), status="incomplete", incomplete_details={"reason": "content_filter"}), "content filter"),
        (response({"type": "refusal", "refusal": "No."}), "refused: No."),
    ],
)
def test_an_unfinished_response_is_not_used(endpoint, monkeypatch, reply, why):
    (got,) = from_openai(endpoint([Raw(reply)]), monkeypatch).replies
    assert got.cut and why in got.why_cut


def test_a_streamed_response_that_fails_or_breaks_off_is_asked_again(endpoint, monkeypatch):
    def stream(*last):
        events = [{"type": "response.output_text.delta", "delta": piece} for piece in ("It is", " 8")] + list(last)
        body = "".join(f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in events)
        return Raw(body.encode(), headers={"Content-Type": "text/event-stream"})

    failed = {"type": "response.failed", "response": response(status="failed", error={"message": "Sorry."})}
    whole = {"type": "response.completed", "response": response(said("It is 8"))}
    server, seen = endpoint([stream(), stream(failed), stream(whole)]), []
    assert from_openai(server, monkeypatch, seen.append).replies[0].text == seen[-1] == "It is 8"
    assert len(server.requests) == 3


def test_the_other_api_is_used_where_one_is_missing(endpoint, monkeypatch):
    gateway = endpoint(lambda body: Raw(b"Not Found", 404) if "input" in body else "8")
    assert len(from_openai(gateway, monkeypatch, n=2).replies) == 2
    assert gateway.paths == ["/v1/responses", *["/v1/chat/completions"] * 2]
    assert gateway.requests[-1]["reasoning_effort"] == "low"

    only = Raw({"error": {"message": "This model is only supported in v1/responses, not in v1/chat/completions."}}, 404)
    server = endpoint(lambda body: Raw(response(said("8"))) if "input" in body else only)
    assert from_openai(server, monkeypatch, name="codex").replies[0].text == "8"


def test_an_effort_is_left_out_for_a_model_that_has_none_but_a_wrong_one_is_reported(endpoint, monkeypatch):
    plain = error("Unrecognized request argument supplied: reasoning_effort")
    assert from_openai(endpoint(lambda body: plain if "reasoning_effort" in body else "8"), monkeypatch, name="m")
    wrong = endpoint(
        [error("Unsupported value: 'low' is not supported with this model. Supported values are: 'high'.")]
    )
    with pytest.raises(UnavailableError, match="Supported values"):
        from_openai(wrong, monkeypatch)


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (404, {"error": {"message": "The model `o3-mini` has been deprecated.", "code": "model_not_found"}}),
        (404, {"error": {"message": "The model `o3-mini` does not exist or you do not have access to it."}}),
        (400, {"error": {"message": "The model `m` has been decommissioned and is no longer supported."}}),
        (410, {"title": "Gone", "detail": "The model 'm' has reached its end of life."}),
    ],
)
def test_a_retired_model_is_said_to_be(endpoint, monkeypatch, status, body):
    server = endpoint([Raw(body, status)])
    with pytest.raises(UnavailableError, match="retired: name a current one"):
        from_openai(server, monkeypatch, name="o3-mini")
    assert len(server.requests) == 1


def test_geminis_retry_delay_is_waited_for(endpoint, monkeypatch):
    times = []
    info = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "1.2s"}
    busy = Raw([{"error": {"code": 429, "message": "Quota exceeded.", "details": [info]}}], 429)
    server = endpoint(lambda _: times.append(time.monotonic()) or (busy if len(times) == 1 else "8"))
    assert from_openai(server, monkeypatch, name="gemini").replies[0].text == "8"
    assert times[1] - times[0] >= 1.1  # by itself, the client would wait half a second at most


def test_a_stream_gives_the_same_reply_in_the_callers_thread(endpoint):
    seen = []
    server = endpoint([events("<thi", "nk>7</think>", "It is", " 8")])
    done = complete(server, on_text=lambda text: seen.append((text, threading.current_thread())))
    assert (done.replies, done.usage.completion_tokens) == ([Reply("It is 8", "7")], 4)
    assert seen[-1] == ("It is 8", threading.current_thread()) and not any("7" in text for text, _ in seen)


@pytest.mark.parametrize(
    "first",
    [
        events("It is 1", ending=None),
        events("It is 1", ending=None, last={"error": {"code": "server_error", "message": "Provider disconnected"}}),
    ],
)
def test_a_stream_that_breaks_off_is_started_again(endpoint, first):
    assert complete(endpoint([first, events("It is 18")]), on_text=lambda text: None).replies == [Reply("It is 18")]


@pytest.mark.parametrize("streamed", ["8", error("Unsupported value: 'stream' does not support true")])
def test_a_server_that_does_not_stream_gives_its_text_at_once(endpoint, streamed):
    seen = []
    complete(endpoint(lambda body: streamed if "stream" in body else "8"), on_text=seen.append)
    assert seen == ["8"]
