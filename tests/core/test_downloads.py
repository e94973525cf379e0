"""Choosing and fetching weights, with the real client and a hub on loopback."""

import hashlib
import json
import shutil
import sqlite3
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import constants

from pyemot import InputError, UnavailableError, hub
from pyemot.memory import embeddings
from pyemot.models import weights

HEAD = "a" * 40
SHARDS = [f"Q8_0/m-Q8_0-0000{number}-of-00002.gguf" for number in (1, 2)]
FILES = ["README.md", "m-BF16.gguf", "m-F16.gguf", "mmproj-F16.gguf", "m-IQ4_XS.gguf", *SHARDS]


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    """The revision and name of each file that was sent."""
    sent = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            revision, _, name = self.path.partition("/resolve/")[2].partition("/")
            listing = [{"type": "file", "path": file, "size": 4, "oid": HEAD} for file in FILES]
            data = b"GGUF" if name else json.dumps(listing).encode()
            self.send_response(200 if name in FILES or "/tree/" in self.path else 404)
            self.send_header("X-Repo-Commit", revision if len(revision) == 40 else HEAD)
            self.send_header("ETag", hashlib.sha256(name.encode()).hexdigest()[:40])
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            if self.command == "GET":
                sent.extend([(revision, name)] if name else [])
                self.wfile.write(data)

        do_GET = do_HEAD

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)  # which makes calls of its own
        monkeypatch.setenv("EMOT_CACHE", str(tmp_path))
        yield sent
        server.shutdown()


def test_a_quantization_is_a_whole_word(downloads):
    assert weights.locate("hf:owner/repo:bf16").name == "m-BF16.gguf"
    assert weights.at_hand("owner/repo:F16") is None
    assert weights.locate("owner/repo:F16").name == "m-F16.gguf"
    with pytest.raises(InputError, match=r"Choose one file.*m-IQ4_XS"):
        weights.locate("owner/repo:Q4_XS")
    with pytest.raises(UnavailableError, match="Cannot download"):
        weights.locate("owner/repo/other.gguf")


@pytest.mark.parametrize("name", ["owner/repo:Q8_0", f"https://huggingface.co/owner/repo/blob/main/{SHARDS[1]}"])
def test_every_shard_comes_from_one_commit_and_is_then_found_offline(downloads, name, capsys):
    first = weights.locate(name)
    assert first.as_posix().endswith(f"owner--repo/{SHARDS[0]}") and downloads == [(HEAD, shard) for shard in SHARDS]
    assert f"Downloading 1 MB from owner/repo at {HEAD}" in capsys.readouterr().err
    second = first.parents[1] / SHARDS[1]
    assert weights.at_hand(name) == weights.at_hand(str(second)) == first

    second.unlink()
    assert weights.at_hand(name) is None
    with pytest.raises(InputError, match="not beside it"):
        weights.locate(str(first))
    assert weights.locate(name) == first and second.is_file()


def test_a_pinned_or_named_revision_is_the_one_fetched(downloads, monkeypatch):
    monkeypatch.setitem(hub.PINNED, "owner/repo", "b" * 40)
    pinned, named = weights.locate("owner/repo:F16"), weights.locate(f"owner/repo@{'c' * 40}:F16")
    assert [revision for revision, _ in downloads] == ["b" * 40, "c" * 40] and pinned != named


def test_a_cache_from_before_revisions_were_pinned_is_used(downloads, tmp_path):
    model = tmp_path / "models/HuggingFaceTB--SmolLM2-1.7B-Instruct/model-Q8_0.gguf"
    vocabulary = tmp_path / "models/Xenova--all-MiniLM-L6-v2/tokenizer.json"
    for path in (model, vocabulary):
        path.parent.mkdir(parents=True)
        path.write_bytes(b"GGUF")
    assert weights.locate("HuggingFaceTB/SmolLM2-1.7B-Instruct:Q8_0") == model
    assert hub.fetch(embeddings.DEFAULT_EMBEDDING_MODEL, ["tokenizer.json"]) == [vocabulary] and not downloads


def test_the_vectors_that_a_release_stored_are_still_what_the_embedder_gives(tmp_path):
    copy = shutil.copy(Path(__file__).with_name("memory-of-release-0.1.sqlite"), tmp_path)
    with closing(sqlite3.connect(copy)) as sql:
        stored = sql.execute(
            "SELECT json_extract(content, '$.description'), vector FROM schemas JOIN vectors USING (number)"
        )
        texts, vectors = zip(*stored.fetchall()[-6:], strict=True)
    released = [np.frombuffer(vector, "<f4") for vector in vectors]
    assert np.allclose(embeddings.open_embedder().embed(texts), released, atol=1e-5)
