import json
import re

import pytest
from scripted import prompt_of
from wordscript import fenced, multiplier, question_of, wants_choice, wants_function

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
            teaching = taught.setdefault(family, item.teaching)[0]
            assert item.label != teaching.answer and item.question != teaching.question and int(item.label) > 0
            assert item.kind == "rule" or not re.search(r"\d", teaching.text)


def test_only_a_method_with_a_memory_is_taught(endpoint, tmp_path, capsys):
    teachings = [item.teaching[0].text for item in stream("train", 14, 0)]
    told = {}
    for method in ("emot", "no-memory"):
        server = endpoint(multiplier)
        flags = ["--split", "train", "--limit", "14", "--model", "m", "--base-url", server.url, "--json"]
        assert main(["bench", "lessons", "--methods", method, "--out", str(tmp_path / method), *flags]) == 0
        assert json.loads(capsys.readouterr().out)["groups"].keys() == {"mistake", "rule"}
        asked = {item.question for item in stream("train", 14, 0)}
        prompts = "".join(prompt_of(body) for body in server.requests if question_of(body) in asked)
        told[method] = sum(text in prompts for text in teachings)
    assert told["emot"] >= 13 and told["no-memory"] == 0


@pytest.mark.parametrize("split", ["train", "test"])
def test_a_changed_rule_is_announced_and_a_stale_formula_is_not(split):
    for item in stream(split, 100, 0, ["changed", "linked", "stale"]):
        number = int(item.id.rpartition("-")[2])
        announces = number == 1 or (item.kind, number) == ("changed", 3)
        assert [each.text for each in item.teaching] == list(item.needs) * announces
        assert item.reason == item.needs[0] * (item.kind == "stale")
    assert len(stream("test", 100, 0, ["steady", "stale"])) == 60


def test_a_missed_formula_is_taught_and_its_memory_can_be_handed_on(endpoint, tmp_path, capsys):
    ask = 'Use formula {} to answer the question. Formula: {} Question: "{}". Answer:'.format
    question = "A shop has sales of ${} and a floor of {} square feet. What is its sales density?".format
    rows = [
        {
            "context": ask("Density", "Density = Sales / Floor", question(100 * n, 17)),
            "target": str(round(100 * n / 17, 2)),
        }
        for n in range(3, 9)
    ]
    (tmp_path / "train.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "val.jsonl").write_text(json.dumps({"context": ask("Other", "Held = back", "Unseen?"), "target": "1"}))

    def script(body):
        call = "density(sales={}, floor={})".format(*re.findall(r"\d+", question_of(body)))
        function = f'def density(sales, floor):\n    """Sales density."""\n    return sales / floor\nanswer = {call}'
        return call if wants_choice(body) else fenced(function) if wants_function(body) else multiplier(body)

    server = endpoint(script)
    flags = ["--model", "m", "--base-url", server.url, "--json"]
    command = ["bench", "formula", "--split", "train", "--data", str(tmp_path), "--out", str(tmp_path / "run"), *flags]
    assert main([*command[:-1], "--limit", "2"]) == main(command) == 0
    emot, without = map(json.loads, capsys.readouterr().out.splitlines())
    assert (emot["statuses"], emot["recalled"], emot["calls"]) == ({"unchecked (procedure)": [4, 4]}, [4, 4], 1)
    assert (without["right"], without["answers"], without["timed"]) == (0, 4, 4)
    assert sum(map(wants_function, server.requests)) == 1 and "Unseen" not in str(server.requests)

    (tmp_path / "mine.csv").write_text(f"question,answer\n{question(900, 30)},30\n")
    assert (
        main(["bench", str(tmp_path / "mine.csv"), "--methods", "emot", "--learn", str(tmp_path / "run"), *flags]) == 0
    )
    assert [json.loads(row)["right"] for row in capsys.readouterr().out.splitlines()] == [0, 1]
