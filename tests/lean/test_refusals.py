"""A prompt that the model will not take gives its task a result, so that a batch goes on."""

import pytest
from scripted import Raw

from pyemot import Engine


@pytest.mark.parametrize("cause", ["The prompt was flagged.", "The maximum context length is 512."])
def test_a_refused_prompt_leaves_its_task_unproved(endpoint, larger, no_search, cause):
    with Engine("m", base_url=endpoint([Raw({"error": {"message": cause}}, 400)]).url) as engine:
        result = engine.prove(larger)
    assert result.status == "unproved" and cause in str(result.record())
