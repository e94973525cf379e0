import json
import re

import pytest
from scripted import prompt_of
from wordscript import multiplier, question_of

from pyemot.__main__ import main
from pyemot.bench.streams import stream


@pytest.mark.parametrize("split", ["train", "test"])
def test_a_stream_is_seeded_and_teaches_each_family_once_before_it_is_asked(split):
    for seed in range(5):
        items, taught = stream(split, 100, seed), {}
        assert items[:9] == stream(split, 9, seed) != stream(split, 9, seed + 1)
        for item in items:
            family = item.id.rpartition("-")[0]
            assert bool(item.teaching) == (family not in taught)
            teaching = taught.setdefault(family, item.teaching)
            assert item.label != teaching.answer and item.question != teaching.question and int(item.label) > 0
            assert item.kind == "rule" or not re.search(r"\d", teaching.text)


def test_only_a_method_with_a_memory_is_taught(endpoint, tmp_path, capsys):
    teachings = [item.teaching.text for item in stream("train", 8, 0)]
    told = {}
    for method in ("emot", "no-memory"):
        server = endpoint(multiplier)
        flags = ["--split", "train", "--limit", "8", "--model", "m", "--base-url", server.url, "--json"]
        assert main(["bench", "lessons", "--methods", method, "--out", str(tmp_path / method), *flags]) == 0
        assert json.loads(capsys.readouterr().out)["groups"].keys() == {"mistake", "rule"}
        asked = {item.question for item in stream("train", 8, 0)}
        prompts = "".join(prompt_of(body) for body in server.requests if question_of(body) in asked)
        told[method] = sum(text in prompts for text in teachings)
    assert told["emot"] >= 7 and told["no-memory"] == 0
