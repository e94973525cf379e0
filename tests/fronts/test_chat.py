"""Chat: text as it is written, and follow-ups."""

import http.client
import json
import random
import re
from contextlib import closing

import openai
import pytest
from fronts.helpers import Dripping, serving
from scripted import Endpoint
from wordscript import CRATES, fenced, multiplier, question_of, wants_program

from pyemot.models import Message
from pyemot.server.chat import ChatRequest, visible
from pyemot.server.chunks import STARTS_AGAIN, Chunks
from pyemot.server.framing import is_about_the_text
from pyemot.server.triage import thread
from pyemot.wordmath.followups import follow_up

ANSWERED = [{"role": "user", "content": CRATES}, {"role": "assistant", "content": "The answer is 60000.\n\nMore."}]


def script(body):
    """It heeds a follow-up about 50 crates, and overlooks any other."""
    asked = question_of(body)
    if not asked:
        return "Paris is the capital."
    if "50?" in asked:
        return fenced("print(1250 * 50)") if wants_program(body) else "1250 * 50 = 62500.\nThe answer is 62500."
    if "70?" in asked and wants_program(body):
        return fenced("crates = 70\nprint(1250 * 48)")
    return multiplier(body)


@pytest.fixture(scope="module")
def model():
    dripping = Dripping(script)
    with closing(Endpoint(dripping)) as started:
        started.rest = dripping.rest
        started.rest.set()
        yield started


@pytest.fixture(scope="module")
def server(model):
    with serving("--base-url", model.url, "--model", "m") as started:
        yield started


@pytest.fixture
def chat(server):
    with openai.OpenAI(base_url=f"{server.url}/v1", api_key="none", max_retries=0) as client:
        yield lambda content, *history, **options: client.chat.completions.create(
            model="emot", messages=[*history, {"role": "user", "content": content}], **options
        )


@pytest.mark.parametrize(
    ("message", "field", "start"), [("Name a capital.", "content", "Paris"), (CRATES, "reasoning_content", "That")]
)
def test_text_arrives_before_the_model_has_finished(chat, model, message, field, start):
    model.rest.clear()
    deltas = []
    for chunk in chat(message, stream=True):
        deltas.append(chunk.choices[0].delta.model_dump())
        if deltas[-1].get(field) and not model.rest.is_set():
            assert deltas[-1][field].strip() == start
            model.rest.set()
    assert model.rest.is_set()
    assert "".join(delta["content"] or "" for delta in deltas) == chat(message).choices[0].message.content


@pytest.fixture
def responses(server):
    options = {"api_key": "none", "max_retries": 0, "_strict_response_validation": True}
    with openai.OpenAI(base_url=f"{server.url}/v1", **options) as client:
        yield client.responses


def test_the_responses_api_solves_and_follows_up(responses):
    first = responses.create(model="emot", input=CRATES, instructions="Be brief.")
    assert (first.status, first.emot["value"]) == ("completed", 60000)
    assert first.output_text.startswith("The answer is 60000")
    more = {"role": "user", "content": [{"type": "input_text", "text": "And if there are 50?"}]}
    referred = {"type": "item_reference", "id": first.output[0].id}
    for given in (
        {"input": [more], "previous_response_id": first.id},
        {"input": [ANSWERED[0], referred, more]},
        {"input": [ANSWERED[0], *first.output, more]},
    ):
        assert responses.create(model="emot", **given).emot["value"] == 62500
    unstored = responses.create(model="emot", input="Name a capital.", store=False)
    with pytest.raises(openai.BadRequestError, match="whole conversation"):
        responses.create(model="emot", input="And another?", previous_response_id=unstored.id)
    with pytest.raises(openai.BadRequestError, match="text only"):
        responses.create(model="emot", input=[{"role": "user", "content": [{"type": "input_image"}]}])


@pytest.mark.parametrize("message", [CRATES, "Name a capital."])
def test_a_streamed_response_adds_up_to_its_text(responses, message):
    with responses.stream(model="emot", input=message) as stream:
        deltas = [event.delta for event in stream if event.type == "response.output_text.delta"]
        assert "".join(deltas) == stream.get_final_response().output_text != ""


TITLE = f"### Task:\nGenerate a concise, 3-5 word title.\n<chat_history>\nUSER: {CRATES}\n</chat_history>"


def test_a_front_ends_own_prompt_reaches_the_model_as_it_is_and_its_reply_comes_back_bare(chat, model):
    assert chat(TITLE).choices[0].message.content == "Paris is the capital."
    assert model.requests[-1]["messages"] == [{"role": "user", "content": TITLE}]
    translator = {"role": "system", "content": "Translate the user's text into French."}
    assert "Status" not in chat(CRATES, translator).choices[0].message.content


@pytest.mark.parametrize(
    ("system", "message", "expected"),
    [
        ("", TITLE, True),
        ("", f"Pick 1 to 3 topics for this.\n\nUser: {CRATES}\nAI: 60000", True),
        ("", json.dumps([{"role": "user", "content": CRATES}, {"role": "assistant", "content": "60000"}]), True),
        ("", "Give this chat a title of 3 to 5 words.", True),
        ("", f"Translate this question into French: {CRATES}", True),
        ("", f"Please translate to Brazilian Portuguese:\n{CRATES}", True),
        ("", f"{CRATES} Could you rewrite that for children?", True),
        ("", f"Proofread: {CRATES}", True),
        ("You are a translator. Translate everything that the user says.", CRATES, True),
        ("Generate a short title for the user's first message.", CRATES, True),
        ("You are a helpful assistant. You can translate and summarise texts.", CRATES, False),
        ("", f"Solve the following problem: {CRATES}", False),
        ("", "Translate the point (2, 3) by 4 units to the right. What is the sum of its coordinates?", False),
        ("", "Rewrite 3/8 as a decimal.", False),
        ("", "A title has 4 words and a summary has 9 times as many. How many words do both have?", False),
        ("", "Give the total cost of 4 price tags at 3 dollars each.", False),
    ],
)
def test_a_question_that_is_only_quoted_is_not_solved(system, message, expected):
    assert is_about_the_text([Message("system", system), Message("user", message)]) == expected


def streamed(texts, final, **fields):
    chunks = Chunks(ChatRequest(messages=[{"role": "user"}], **fields))
    choice = {"index": 0, "message": {"content": final}, "finish_reason": "stop"}
    sent = "".join(chunks.writing("chat", text) for text in texts) + chunks.result({"choices": [choice], "emot": {}})
    events = [json.loads(block.removeprefix("data: ")) for block in sent.split("\n\n")[:-2]]
    return "".join(event["choices"][0]["delta"].get("content", "") for event in events)


def test_no_way_of_cutting_a_reply_lets_a_stop_or_a_status_line_through():
    rng = random.Random(0)
    pieces = ["word", " ", "\n", "EN", "END", "**", "**Status: verified.** Yes", "**Status:", "*"]
    for _ in range(500):
        reply = "".join(rng.choices(pieces, k=8))
        final = visible(reply, ["END"]) + "\n\nOur line."
        assert streamed([reply[:end] for end in range(len(reply) + 1)], final, stop="END") == final, reply


def test_a_reply_that_starts_again_says_so():
    assert streamed(["It is 1", "It", "It is 18"], "It is 18.") == "It is 18."
    assert streamed(["It is 1", "So", "So 2"], "So 2.") == f"It is 1{STARTS_AGAIN}So 2."


def test_a_follow_up_is_checked_with_the_earlier_question_and_leaves_no_mark_on_the_memory(chat, model, server):
    before = server.call("/v1/memory?limit=200")[1]
    for _ in range(3):
        reply = chat("And if there are 50?", *ANSWERED)
        assert (reply.emot["status"], reply.emot["value"], reply.emot["model_calls"]) == ("agreed", 62500, 2)
    assert all(CRATES in question_of(body) and "60000" not in str(body) for body in model.requests[-2:])
    assert "follow-up" in reply.choices[0].message.content
    assert server.call("/v1/memory?limit=200")[1] == before


@pytest.mark.parametrize(("number", "cause"), [(60, "does not use 60"), (70, "same as an earlier one")])
def test_agreement_on_the_earlier_question_is_no_check(chat, number, cause):
    record = chat(f"And if there are {number}?", *ANSWERED).emot
    assert (record["value"], record["status"], cause in record["check"]) == (60000, "unchecked", True)


@pytest.mark.parametrize(
    ("messages", "count"),
    [
        ([CRATES, "And if there are 50?"], 2),
        ([CRATES, "What about 50 crates?", "Double that."], 3),
        ([CRATES, "How many are in 50 crates if 3 bolts are lost?"], 2),
        ([CRATES, "They lose 3 and find 5. How many are left?"], 2),
        ([CRATES, "A crate holds 20 bolts. How many are in 3 crates?"], 1),
        ([CRATES, "What is 12 * 13?"], 1),
        ([CRATES, "Use 2, 5, 7 and 10 to make 24."], 1),
        ([CRATES, "Thanks!"], 0),
        ([CRATES, "Thanks!", "How many are in 50 crates if 3 bolts are lost?"], 0),
        (["Hello!", "Tom has 5 pears and he eats 2. How many are left?"], 1),
        ([CRATES, "Why is it 60000?"], 0),
        ([CRATES, "Now say that in Spanish, in 2 sentences."], 0),
        ([CRATES, "Now explain that to a 7 year old."], 0),
        ([CRATES, "OK, now rewrite that in 2 sentences for 3 pupils."], 0),
        ([CRATES, "And again in 20 words?"], 0),
        ([CRATES, "Now say that there are 50."], 2),
        (["A car goes 90 km at 60 km/h. How long does it take?", "Now say that in minutes."], 2),
        ([CRATES, "And who won the cup in 2018?"], 0),
        ([CRATES, "What is the population of France?", "And if it grows by 5%?"], 0),
        (["Make up a problem.", "And if there are 50?"], 0),
        (["Use 2, 5, 7 and 10 to make 24.", "And to make 30?"], 0),
        ([f"{CRATES} {'Think. ' * 560}", "And if there are 50?"], 0),
    ],
)
def test_which_messages_are_read_together(messages, count):
    assert thread(messages) == messages[len(messages) - count :]


def test_a_follow_up_keeps_the_earlier_goal_only_if_it_asks_nothing_new():
    trip = "A car goes 90 km at 60 km/h. How many minutes does it take? Round to one decimal place."
    assert follow_up([trip], "And if it goes 100 km?").goal.startswith("How many minutes")
    assert follow_up([trip, "And in hours?"], "What if it goes 100 km?").goal == "And in hours?"
    assert "minutes" not in follow_up([trip], "What about 100 km, in hours?").goal


def test_a_stream_has_text_events_only_if_it_is_live(server, model):
    def events(**mode):
        with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
            body = json.dumps({"question": CRATES, "method": "cot"} | mode)
            connection.request("POST", "/v1/solve", body, {"Content-Type": "application/json"})
            return re.findall(r"event: (\w+)\ndata: (.*)", connection.getresponse().read().decode())

    assert {name for name, _ in events(stream=True)} == {"step", "result"}
    written = [json.loads(data)["text"] for name, data in events(live=True) if name == "text"]
    assert "".join(written) == script(model.requests[-1])


def test_the_memory_is_changed_over_http(server):
    status, added = server.call("/v1/memory", {"description": "Kegs are counted by the tun.", "step": ["Count."]})
    assert (status, added["steps"], added["pinned"]) == (200, ["Count."], True)
    for bad in ({"description": " "}, {"description": "Kegs", "example": "How many?"}, {"description": "K", "id": "x"}):
        assert server.call("/v1/memory", bad)[0] == 400
    path = f"/v1/memory/{added['id']}"
    assert server.call(path, method="DELETE", Origin="https://elsewhere.example")[0] == 403
    assert [server.call(f"{path}/{action}", {})[1]["archived"] for action in ("forget", "restore")] == [True, False]
    assert server.call(path, method="DELETE")[1]["erased"] == [added["id"]]
    assert server.call(path, method="DELETE")[0] == 404

    asked = "A tray holds 5 buns. How many are on 4 trays?"
    assert "The right answer is empty" in str(server.call("/v1/correct", {"question": asked, "answer": ""}))
    assert "is now 19" in server.call("/v1/correct", {"question": asked, "answer": 19})[1]["remark"]
    assert server.call("/v1/solve", {"question": asked})[1]["value"] == 19
