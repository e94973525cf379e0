"""Finding Lean, installing it, and working inside a real Lake project."""

import shutil

import pytest

from pyemot import InputError
from pyemot.budget import Budget
from pyemot.lean.runtime import build, projects, toolchain
from pyemot.lean.solve.prover import Prover
from pyemot.lean.tasks.formats import load_task
from pyemot.trace import Trace

PROJECT = {
    "lakefile.toml": 'name = "shop"\n[[require]]\nname = "units"\npath = "../units"\n[[lean_lib]]\nname = "Shop"\n',
    "Shop.lean": "import Shop.Sizes\n",
    "Shop/Sizes.lean": "import Units\ndef boxSize : Nat := dozen\n",
    "Shop/Boxes.lean": "import Shop.Sizes\n"
    "def eggs (boxes : Nat) : Nat := sorry\n"
    "theorem eggs_ok (boxes : Nat) : eggs boxes = boxSize * boxes := by\n  sorry\n",
    "../units/lakefile.toml": 'name = "units"\n[[lean_lib]]\nname = "Units"\n',
    "../units/Units.lean": "def dozen : Nat := 12\ntheorem dozen_pos : 0 < dozen := by decide\n"
    'macro "count_eggs" : tactic => `(tactic| (simp only [dozen]; try omega))\n',
}


def test_a_lake_project_with_a_dependency(tmp_path, lean):
    root = tmp_path / "shop"
    for name, text in PROJECT.items():
        (root / name).resolve().parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    solution = {"code": "12 * boxes", "proof": "unfold eggs boxSize\ncount_eggs"}
    task = load_task(root / "Shop/Boxes.lean")
    with Prover() as prover:
        assert prover.check(task, solution, Budget(120), Trace()).verified
        assert prover.prove(task, Budget(120), Trace()).verified
        lemmas = prover._kit(task.path, task.source, Budget()).lemmas.search(
            "import Shop.Sizes\n", "0 < dozen", Budget(120), 3
        )
        assert "dozen_pos" in [lemma.name for lemma in lemmas]

        outside = load_task(shutil.copy(task.path, tmp_path))
        assert prover.check(outside, solution, Budget(120), Trace()).status == "invalid"

    (root / "Shop/Sizes.lean").write_text("import Units\ndef boxSize : Nat := dozen + 1\n")
    with Prover(project=root) as prover:
        assert prover.check(outside, solution, Budget(120), Trace()).status == "rejected"


def test_the_project_is_the_one_named_or_around_the_task_or_the_working_directory(tmp_path, monkeypatch):
    for name in ("near", "working"):
        (tmp_path / name / "deep").mkdir(parents=True)
        (tmp_path / name / "lakefile.lean").touch()
    monkeypatch.chdir(tmp_path / "working/deep")
    assert projects.find_project(near=tmp_path / "near/deep/a.lean") == tmp_path / "near"
    assert projects.find_project(near=tmp_path / "a.lean") == tmp_path / "working"
    assert projects.find_project(tmp_path / "near", tmp_path / "working/a.lean") == tmp_path / "near"
    with pytest.raises(InputError, match="not a Lake project"):
        projects.find_project(tmp_path)


def test_a_working_lean_on_the_path_comes_first_and_a_broken_one_is_passed_over(lean, tmp_path, monkeypatch):
    monkeypatch.setenv("EMOT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    proxy = tmp_path / "lean"
    proxy.write_text(f'#!/bin/sh\nexec "{lean.lean}" "$@"\n')
    proxy.chmod(0o755)
    assert toolchain.installed_toolchain() == lean
    proxy.write_text("#!/bin/sh\necho 'no default toolchain' >&2\nexit 1\n")
    assert toolchain.installed_toolchain() is None


def test_a_module_that_does_not_compile_costs_only_its_importers(lean, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("EMOT_CACHE", str(tmp_path / "cache"))
    (tmp_path / "Broken.lean").write_text("def x : Nat := true")
    (tmp_path / "Above.lean").write_text("import Broken")
    (tmp_path / "Beside.lean").write_text("def y : Nat := 1")
    for _ in range(2):
        built = build.build(lean, ["Above", "Beside"], Budget(), tmp_path)
        assert built.modules == ("Beside",)
        assert list(built.problems) == ["Broken"]
        assert "Broken does not compile" in built.problems["Broken"]
    assert capsys.readouterr().err.count("Compiling") == 1
