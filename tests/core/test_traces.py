"""`emot traces` deletes only what it is told to."""

import json
import os
import time

import pytest

from pyemot.__main__ import main
from pyemot.trace import Trace


def test_only_old_traces_are_deleted_and_only_when_asked(home, capsys):
    def traces(*flags):
        assert main(["traces", "--json", *flags]) == 0
        return json.loads(capsys.readouterr().out)["traces"]

    assert traces() == 0
    fresh = Trace()
    fresh.save()
    old = [home / "traces" / day / fresh.path.name for day in ("2020-01-01", "2020-01-02")]
    notes = old[0].with_name("notes.md")
    for file in (*old, notes):
        file.parent.mkdir(exist_ok=True)
        file.write_text("text")
        os.utime(file, (0, time.time() - 40 * 86400))

    with pytest.raises(SystemExit):
        main(["traces", "--delete"])
    assert [traces(), traces("--older-than", "30"), traces("--older-than", "50", "--delete"), traces()] == [3, 2, 0, 3]
    assert traces("--older-than", "30", "--delete") == 2
    assert [path.exists() for path in (fresh.path, notes, old[0], old[1].parent)] == [True, True, False, False]
