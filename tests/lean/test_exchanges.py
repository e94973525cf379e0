"""Replies that a strong model wrote to the agents' prompts, played back. Search must still close what they left."""

from pathlib import Path

import pytest

from pyemot import Engine

TASKS = sorted(Path(__file__).with_name("exchanges").glob("*.lean"))


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.stem)
def test_recorded_replies_are_enough(task, endpoint, no_synthesis, warm_workers):
    replies = [file.read_text(encoding="utf-8") for file in sorted(task.parent.glob(f"{task.stem}.*.md"))]
    with Engine("m", base_url=endpoint(replies).url) as engine:
        result = engine.prove(task, budget=600)
    assert (result.status, result.method) == ("verified", "model"), result.reason
    assert 1 <= result.model_calls <= len(replies)
