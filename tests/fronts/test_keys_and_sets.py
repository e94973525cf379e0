"""`--key`, and benchmarks on a file of one's own and on the sets that have no training split."""

import json

import pytest
from wordscript import CRATES, in_turn, multiplier

from pyemot import Engine
from pyemot.bench import suites

RIGHT, WRONG = "So 1250 * 48 = 60000.\nThe answer is 60000.", "So 1250 + 48 = 1298.\nThe answer is 1298."


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_class_is_marked_by_its_key_with_no_model(run, tmp_path):
    rows = ["What is 47 × 38?,1786,1786", "What is 47 × 38?,1786,47 × 38", "What is 47 × 38?,1786,", "Halve 5.,2.5,2½"]
    (tmp_path / "in.csv").write_text("\n".join(["question,key,pupil", *rows]), encoding="utf-8")
    flags = ["--expect", "pupil", "--key", "key", "--model", "no-such-file.gguf", "--json"]
    done = run("solve", "--file", tmp_path / "in.csv", *flags)
    assert (done.returncode, [row["mark"] for row in records(done)]) == (0, ["right", "wrong", "", "right"])


def test_without_a_key_each_question_is_solved_once(run, endpoint, tmp_path):
    server = endpoint(multiplier)
    (tmp_path / "in.csv").write_text("question,pupil\n" + "".join(f"What is 6 * 7?,{n}\n" for n in (42, 48, 42, 13)))
    flags = ["--expect", "pupil", "--model", "m", "--base-url", server.url, "--json", "--jobs", 4]
    marks = [row["mark"] for row in records(run("solve", "--file", tmp_path / "in.csv", *flags))]
    assert (marks, len(server.requests)) == (["probably right", "probably wrong"] * 2, 2)


@pytest.mark.parametrize(
    ("reasonings", "programs", "mark", "functions"),
    [
        ([RIGHT], ["answer = 1250 * 48"], "right", 1),
        ([WRONG, RIGHT], ["answer = 1250 + 48", "answer = 1250 * 48"], "wrong", 1),
        ([WRONG], ["answer = 1250 + 48"], "wrong", 0),
    ],
)
def test_a_key_alone_scores_and_a_miss_teaches_only_what_reaches_it(endpoint, reasonings, programs, mark, functions):
    server = endpoint(in_turn(reasonings, programs))
    with Engine("m", base_url=server.url) as engine:
        solution = engine.solve(CRATES, key="60,000")
        learned = [entry.schema for entry in engine.memory.entries() if entry.schema.origin == "learned"]
    assert (solution.status, solution.record()["mark"], "60,000" in str(server.requests[:2])) == ("agreed", mark, False)
    assert sum("return bolts * crates" in schema.program for schema in learned) == functions
    assert not any("1298" in schema.solution or "+" in schema.program for schema in learned)


def test_a_benchmark_on_anyones_file(run, endpoint, tmp_path):
    (tmp_path / "mine.csv").write_text("Problem;Answer\nWhat is 6 * 7?;42\nWhat is 6 + 7?;13\n")
    flags = ["--model", "m", "--base-url", endpoint(multiplier).url, "--json"]
    rows = records(run("bench", tmp_path / "mine.csv", *flags))
    assert [(row["method"], row["right"], row["answers"]) for row in rows] == [("emot", 1, 2), ("cot", 1, 2)]
    assert "no 'marks'" in run("bench", tmp_path / "mine.csv", "--key", "marks", *flags).stderr


def test_the_halves_of_a_set_share_nothing_and_keep_pairs_whole(tmp_path):
    rows = [{"id": n, "question": f"Twin {n}", "answer": [n], "answerable": True} for n in range(6)]
    rows += [{"id": 10 + n, "question": f"Gap {n}", "answerable": False, "relevant_ids": [n]} for n in range(6)]
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    train, test = (suites.sample("umwp", tmp_path / "pairs.jsonl", 9, 0, split) for split in ("train", "test"))
    assert [sorted(int(item.label) for item in half[1::2]) for half in (train, test)] == [[0, 1, 2], [3, 4, 5]]
    gap, twin = test[:2]
    assert gap.question[-1] == twin.question[-1]
    assert [suites.is_right("umwp", item, "", "", "unanswerable") for item in (gap, twin)] == [True, False]
    assert not suites.is_right("umwp", gap, "5", "", "agreed")
