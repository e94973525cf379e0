"""A Lean on which search does not compile, as the lab's 4.18, or is not compiled yet."""

from dataclasses import replace

import pytest

from pyemot import Engine, health
from pyemot.budget import Budget
from pyemot.lean.runtime import build
from pyemot.lean.runtime.worker import MAIN
from pyemot.lean.solve.symbolic import host

CAUSE = "Emot.Core.Terms does not compile on Lean 4.18.0"


@pytest.fixture
def no_compiled_search(monkeypatch):
    real = build.build

    def without(toolchain, names, budget):
        built = real(toolchain, [MAIN], budget)
        return built if names == [MAIN] else replace(built, problems={"Emot.Core.Terms": f"{CAUSE}:\nerror"})

    monkeypatch.setattr(build, "build", without)
    monkeypatch.setattr(build, "is_tried", lambda *_: True)
    monkeypatch.setattr(host, "_with_native", lambda built, *_: built)


def test_leans_own_tactics_and_look_ups_remain_and_the_result_and_the_doctor_say_so(no_compiled_search, task_file):
    with Engine() as engine:
        result = engine.prove(task_file("theorem t (a b : Nat) : a ≤ a + b := sorry"), use_model=False, budget=120)
        assert engine.search_lemmas("list length reverse", Budget(120), 1)[0].name == "List.length_reverse"
    [note] = result.notes
    assert result.verified and note.startswith("Search is missing") and CAUSE in note
    assert health._lean().endswith(note)


def test_an_easy_goal_does_not_wait_for_search_to_compile_and_a_hard_one_does(task_file, monkeypatch):
    real, asked, behind = build.build, [], []
    monkeypatch.setattr(build, "build", lambda *args: asked.append(args[1]) or real(*args))
    monkeypatch.setattr(build, "native_later", lambda _, names: behind.append(names))
    monkeypatch.setattr(build, "is_tried", lambda *_: False)
    with Engine() as engine:
        easy = engine.prove(task_file("theorem t (a b : Nat) : a ≤ a + b := sorry"), use_model=False, budget=120)
        assert easy.verified and all(names == [MAIN] for names in asked)
        assert behind == [host.search_modules()[:-1]]
        false = engine.prove(task_file("theorem t (a b : Nat) : a < a + b := sorry"), use_model=False, budget=120)
        assert false.status == "refuted"


def test_the_doctor_compiles_nothing(lean, tmp_path, monkeypatch):
    monkeypatch.setenv("EMOT_CACHE", str(tmp_path))
    monkeypatch.setenv("PATH", str(lean.lean.parent))
    assert health._lean().endswith("Search is compiled at first use.")
    assert not list(tmp_path.glob("modules/*/*"))
