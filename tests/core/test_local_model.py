"""A real model on llama.cpp: the smallest of the default's family, fetched once into the cache."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import gguf
import psutil
import pytest

from pyemot import InputError, UnavailableError, hub
from pyemot.budget import Budget
from pyemot.errors import TooLong
from pyemot.models import Message, Request, convert, local, open_model, weights
from pyemot.models.families import family_of
from pyemot.models.replies import read_completion

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODEL = f"{TINY}:Q8_0"


def runtimes(process):
    return [child for child in process.children(recursive=True) if "pyemot.models.runtime" in child.cmdline()]


def test_a_converted_model_speaks_on_loopback_and_obeys_a_grammar():
    with closing(open_model(MODEL)) as model:
        asked = [Message("user", "What is the capital of France?")]
        done = model.complete(Request(asked, max_tokens=24), Budget())
        assert "Paris" in done.replies[0].text and done.usage.completion_tokens > 0
        forced = model.complete(Request(asked, n=2, temperature=1, grammar='root ::= "Lyon"'), Budget())
        assert [reply.text for reply in forced.replies] == ["Lyon", "Lyon"]
        assert model.complete(Request(asked, max_tokens=2), Budget()).replies[0].cut
        (runtime,) = runtimes(psutil.Process())
        assert {c.laddr.ip for c in runtime.net_connections() if c.status == "LISTEN"} == {"127.0.0.1"}
    assert not runtime.is_running()


def test_a_fixed_opening_is_read_once_for_all_runs(tmp_path, monkeypatch):
    path, read = str(weights.locate(MODEL)), []
    monkeypatch.setenv("EMOT_CACHE", str(tmp_path))
    monkeypatch.setattr(local, "read_completion", lambda reply: read.append(reply["timings"]) or read_completion(reply))
    request = Request([Message("system", "Be brief. " * 30), Message("user", "Name a colour.")], max_tokens=4, fixed=1)
    replies = []
    for _ in range(2):
        with closing(open_model(path)) as model:
            replies += model.complete(request, Budget()).replies
    assert replies[0] == replies[1] and len(list(tmp_path.glob("prompts/*/*"))) == 1
    assert all(timings["cache_n"] > 90 > timings["prompt_n"] for timings in read)


def test_solve_runs_end_to_end_on_a_gguf_file(emot):
    done = emot("solve", "A box holds 6 eggs. How many are in 4 boxes?", "--json", "--model", weights.locate(MODEL))
    record = json.loads(done.stdout)
    assert record["model_calls"] >= 2 and record["completion_tokens"] > 0
    assert "## anchor" in Path(record["trace"]).read_text(encoding="utf-8")
    assert done.returncode == (record["status"] == "failed")


def test_the_runtime_ends_with_a_killed_parent():
    code = f"""
from pyemot.budget import Budget
from pyemot.errors import TooLong
from pyemot.models import Message, Request, open_model
model = open_model({MODEL!r})
print(model.complete(Request([Message("user", "Hi")], max_tokens=1), Budget()).usage.calls, flush=True)
input()"""
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline().strip() == b"1"
        (runtime,) = runtimes(psutil.Process(parent.pid))
        parent.kill()
    assert psutil.wait_procs([runtime], timeout=10)[1] == [] or runtime.status() == psutil.STATUS_ZOMBIE


def test_an_interrupted_conversion_leaves_nothing_and_two_first_runs_convert_once(tmp_path, monkeypatch):
    source = hub.local_folder(TINY) / "for-tests"
    hub.fetch(TINY, family_of(TINY).files, source)
    monkeypatch.setenv("EMOT_CACHE", str(tmp_path))
    shutil.copytree(source, hub.local_folder(TINY) / "checkpoint")
    real, calls = convert.convert, []

    def interrupted_once(family, checkpoint, target, quantization):
        calls.append(quantization)
        if len(calls) == 1:
            target.write_bytes(b"GGUF, half written")
            raise KeyboardInterrupt
        real(family, checkpoint, target, quantization)

    monkeypatch.setattr(convert, "convert", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        weights.locate(TINY)
    assert weights.at_hand(TINY) is None
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(weights.locate, [TINY, TINY])
    assert (first, len(calls)) == (second, 2) and first.stat().st_size > 50_000_000

    monkeypatch.setattr(hub, "fetch", None)
    assert weights.locate(TINY) == first


def test_a_model_in_shards_loads(tmp_path, monkeypatch):
    source = hub.local_folder(TINY) / "for-tests"
    hub.fetch(TINY, family_of(TINY).files, source)
    monkeypatch.setattr(gguf, "GGUFWriter", partial(gguf.GGUFWriter, split_max_tensors=200))
    convert.convert(family_of(TINY), source, tmp_path / "m.gguf", "Q8_0")
    with closing(open_model(str(tmp_path / "m-00002-of-00002.gguf"))) as model:
        done = model.complete(Request([Message("user", "What is the capital of France?")], max_tokens=12), Budget())
    assert "Paris" in done.replies[0].text


def test_text_is_streamed_as_it_is_written():
    seen = []
    with closing(open_model(MODEL)) as model:
        request = Request([Message("user", "Count to twenty.")], max_tokens=12)
        done = model.complete(request, Budget(), seen.append)
        assert seen[-1] == done.replies[0].text != "" and done.usage.completion_tokens > 0
        with pytest.raises(TooLong):
            model.complete(Request([Message("user", "word " * 9000)]), Budget())


def test_a_model_that_is_cut_while_thinking_gets_room_and_no_grammar():
    with closing(open_model(MODEL)) as model:
        asked = [Message("user", "What is the capital of France?")]
        done = model.complete(Request(asked, max_tokens=6, grammar='root ::= "<think>" "Hmm. "{20}'), Budget())
    assert done.usage.calls == 2 and "Paris" in done.replies[0].text and not done.replies[0].cut


@pytest.mark.parametrize(
    ("content", "error", "cause"),
    [
        (None, UnavailableError, "no model file"),
        (b"text", InputError, "not a GGUF"),
        (b"GGUF?", UnavailableError, "cannot load"),
    ],
)
def test_a_bad_model_file_is_named(tmp_path, content, error, cause):
    if content:
        (tmp_path / "m.gguf").write_bytes(content)
    with pytest.raises(error, match=cause):
        open_model(str(tmp_path / "m.gguf")).complete(Request([Message("user", "Hi")]), Budget())
