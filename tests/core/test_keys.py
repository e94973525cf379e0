"""A key, and the prompt that goes with it, reach only the server that they are for."""

from contextlib import closing

import pytest
from scripted import Raw
from wordscript import CRATES, multiplier

from pyemot import Engine, InputError, UnavailableError
from pyemot.budget import Budget
from pyemot.memory import Memory, Schema, open_embedder
from pyemot.models import Message, Request, addresses, open_model

OPENAI = ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID")


@pytest.fixture(autouse=True)
def _keys(monkeypatch):
    for name in OPENAI:
        monkeypatch.setenv(name, f"secret-of-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: secret-of-OPENAI_CUSTOM_HEADERS")


@pytest.fixture
def openai(endpoint, monkeypatch):
    """It stands where OpenAI does."""
    server = endpoint(serves_both)
    monkeypatch.setattr(addresses, "OPENAI_URL", server.url)
    return server


def serves_both(body):
    if "input" in body:
        return Raw({"data": [{"index": n, "embedding": [len(text), 9]} for n, text in enumerate(body["input"])]})
    return multiplier(body)


def secrets_at(server):
    return {value.partition("secret-of-")[2] for each in server.headers for value in each.values()} - {""}


def ask(url=None, name="m"):
    with closing(open_model(name, url)) as model:
        return model.complete(Request([Message("user", "Hello")]), Budget(60)).replies[0].text


@pytest.mark.parametrize("own", [[], ["EMOT_API_KEY"], ["EMOT_EMBEDDING_KEY"], ["EMOT_API_KEY", "EMOT_EMBEDDING_KEY"]])
def test_each_key_goes_to_its_own_server_alone(endpoint, monkeypatch, own):
    chat, vectors = endpoint(serves_both), endpoint(serves_both)
    for name in own:
        monkeypatch.setenv(name, f"secret-of-{name}")
    monkeypatch.setenv("EMOT_EMBEDDING_URL", vectors.url)
    with Engine("m", base_url=f"{chat.url}?api-version=1") as engine:
        assert engine.solve(CRATES).value == 60000
    assert (secrets_at(chat), secrets_at(vectors)) == ({"EMOT_API_KEY"} & {*own}, {"EMOT_EMBEDDING_KEY"} & {*own})


@pytest.mark.parametrize("is_named", [False, True])
def test_openais_key_goes_to_its_base_url(endpoint, monkeypatch, is_named):
    server = endpoint(["ok"])
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    if not is_named:
        monkeypatch.setenv("EMOT_API_KEY", "secret-of-EMOT_API_KEY")
    ask(server.url if is_named else None)
    assert secrets_at(server) == {*OPENAI, "OPENAI_CUSTOM_HEADERS"} - {"OPENAI_ADMIN_KEY"}


def test_a_401_names_the_variable_to_set(endpoint, monkeypatch):
    url = endpoint([Raw({"error": {"message": "No."}}, 401)]).url
    with pytest.raises(UnavailableError, match="in EMOT_API_KEY"):
        ask(url)
    with closing(open_embedder("e", url)) as embedder, pytest.raises(UnavailableError, match="in EMOT_EMBEDDING_KEY"):
        embedder.embed(["text"])
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    with pytest.raises(UnavailableError, match="in OPENAI_API_KEY"):
        ask()


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_nothing_follows_a_redirect_to_another_server(endpoint, monkeypatch, status):
    monkeypatch.setenv("EMOT_API_KEY", "secret-of-EMOT_API_KEY")
    other = endpoint(["ok"])
    first = endpoint([Raw({}, status, {"Location": f"{other.url}/chat/completions"})])
    with pytest.raises(UnavailableError, match="redirects to another server"):
        ask(f"{first.url}?api-version=1")
    assert not other.requests and not other.looked_up


def test_a_redirect_within_the_server_is_followed(endpoint):
    assert ask(endpoint([Raw({}, 307, {"Location": "/v2/chat/completions"}), "ok"]).url) == "ok"


def test_a_bare_embedding_model_is_the_named_servers_and_never_moves_to_openai(endpoint, openai, monkeypatch, home):
    own = endpoint(serves_both)
    monkeypatch.setenv("EMOT_EMBEDDING_MODEL", "scripted")
    with Engine("m", base_url=own.url) as engine:
        assert engine.solve(CRATES).value == 60000
    with closing(Memory(home / "memory.sqlite")) as memory, pytest.raises(InputError, match="EMOT_EMBEDDING_URL"):
        memory.seed([Schema("math", "A private rule.")])
    assert "/v1/embeddings" in own.paths and not secrets_at(own) and not openai.requests


def test_openai_is_sent_no_text_for_a_model_that_it_does_not_have(openai):
    with pytest.raises(UnavailableError, match=r"retired or misspelt.*--base-url"):
        ask(name="qwen3")
    with closing(open_embedder("nomic")) as embedder, pytest.raises(UnavailableError, match="EMOT_EMBEDDING_URL"):
        embedder.embed(["text"])
    assert not openai.requests
    assert ask(name="scripted")


def test_a_password_in_the_address_is_still_sent(endpoint):
    server = endpoint(["ok"])
    ask(server.url.replace("://", "://me:word@"))
    assert server.headers[0]["Authorization"] == "Basic bWU6d29yZA=="
