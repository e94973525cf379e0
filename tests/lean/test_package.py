"""The Lake package's own tests, which `lake test` also runs: each passes by compiling."""

import re
import time

import pytest

from pyemot.budget import Budget
from pyemot.lean.runtime import build
from pyemot.lean.runtime.worker import MAIN
from pyemot.lean.solve.symbolic.host import _NATIVE, search_modules
from pyemot.lean.tasks import lexer

TESTS = sorted(
    ".".join(file.relative_to(build.PACKAGE).with_suffix("").parts) for file in build.PACKAGE.glob("EmotTest/**/*.lean")
)


@pytest.fixture(scope="module")
def machine_code(lean):
    """What a first run has of it. Interpreted, these tests take several times as long."""
    return build.with_native(build.build(lean, _NATIVE, Budget()), lean, _NATIVE, Budget()).native


@pytest.mark.parametrize("name", TESTS)
def test_a_lean_test_compiles(lean, machine_code, name):
    module = build.module(name)
    built = build.build(lean, module.needs, Budget())
    assert not built.problems, "\n".join(built.problems.values())
    code, output = lean.run([f"--load-dynlib={machine_code}", str(module.source)], Budget(), [built.folder])
    assert code == 0, output


@pytest.mark.slow
def test_the_verdict_also_compiles_with_the_do_notation_of_older_leans(lean):
    built = build.build(lean, [MAIN], Budget(), flags=["-Dbackward.do.legacy=true"])
    assert not built.problems, "\n".join(built.problems.values())
    assert MAIN in built.modules


def test_the_editor_tactic_has_every_rule():
    registering = {
        name
        for name in search_modules()
        if re.search(r"^@\[emot_(rule|lemma)", build.module(name).source.read_text(encoding="utf-8"), re.M)
    }
    assert registering - set(build.module("Emot.Tactic").needs) == {"Emot.Prove.Rules.Recall"}


def test_search_and_the_verdict_meet_only_in_the_worker():
    for name in (name for name in search_modules() if not name.startswith("Emot.Worker.")):
        assert not [other for other in build.module(name).needs if other.startswith(("Emot.Verdict", "Emot.Worker"))]
    assert all(name.startswith(("Emot.Verdict", "Emot.Worker")) for name in build.module(MAIN).needs)


def test_no_name_in_the_package_is_a_keyword_of_a_later_lean():
    keywords = {"recall", "given", "requires", "ensures", "throws", "invariant", "decreasing", "assert"}
    for file in build.PACKAGE.glob("Emot/**/*.lean"):
        assert not keywords & lexer.words(file.read_text(encoding="utf-8")), file


def test_search_compiles_whatever_lemmas_and_instances_a_later_lean_renames():
    """Lean checks a name after two backticks when it compiles the module, and one after a single backtick never."""
    for name in search_modules():
        checked = re.findall(r"``([\w.']+)", build.module(name).source.read_text(encoding="utf-8"))
        fragile = [each for each in checked if re.search(r"[a-z]_[a-z]|\binst[A-Z]", each) and each != "eq_self"]
        assert not [each for each in fragile if not each.startswith("Parser.")], name


def test_machine_code_is_made_behind_the_run_that_asks_for_it(lean, tmp_path, monkeypatch):
    monkeypatch.setenv("EMOT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(build, "_NICENESS", 0)  # Or it would wait for the other tests.
    (tmp_path / "Small.lean").write_text("def answer (n : Nat) : Nat := n + 2")
    assert build.native_later(lean, ["Small"], tmp_path) is None
    budget = Budget(600)
    while not list(tmp_path.glob("cache/modules/*/native.so-*/native.so")):
        budget.check()
        time.sleep(0.2)
    built = build.build(lean, ["Small"], Budget(), tmp_path)
    loading = [f"--load-dynlib={build.native_later(lean, ['Small'], tmp_path)}", "--stdin"]
    assert lean.run(loading, Budget(60), [built.folder], "import Small\n#eval answer 40") == (0, "42")
