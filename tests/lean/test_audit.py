"""`emot check` with no solution, on finished files and on a Lake project."""

import json

import pytest

import pyemot
from pyemot.__main__ import main

CLEAN = """module
inductive Rose | node (children : List Rose)
deriving Repr
structure Small where
  n : Nat
  ok : n < 9
partial def spin (n : Nat) : Nat := spin (n + 1)
def halve (n : Nat) : Nat := if n < 2 then 0 else halve (n - 2) + 1
macro "done!" : tactic => `(tactic| omega)
theorem swap (a b : Nat) : a + b = b + a := by done!
example : "sorry" = "sorry" := rfl
"""
FAULTY = """namespace Shop
private theorem gap : 1 = 2 := sorry
theorem leans : 2 = 1 := gap.symm
axiom wish : False
theorem wished : 1 = 3 := wish.elim
theorem compiled : 2 + 2 = 4 := by native_decide
example : False := sorry
#guard_msgs (drop warning) in
theorem hushed : False := sorry
def helped : Nat := 0 where spare : Nat := sorry
partial def spin (n : Nat) : Nat := if n = 0 then sorry else spin n
structure Cfg where
  n : Nat := sorry
theorem fine (xs : List Itme) : xs = xs := rfl
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def test_offenders_are_listed_by_line(tmp_path, monkeypatch, capsys):
    write(tmp_path, {"Clean.lean": CLEAN, "Faulty.lean": FAULTY})
    monkeypatch.chdir(tmp_path)
    assert main(["check", "Clean.lean"]) == 0
    assert capsys.readouterr().out == ""
    assert main(["check", "Faulty.lean"]) == 1
    *offences, note = capsys.readouterr().out.splitlines()
    assert [line.split(": ")[:3] for line in offences] == [
        [f"Faulty.lean:{line}", name, status]
        for line, name, status in [
            (2, "Shop.gap", "unproved"),
            (3, "Shop.leans", "blocked"),
            (4, "Shop.wish", "unproved"),
            (5, "Shop.wished", "unproved"),
            (6, "Shop.compiled", "unproved"),
            (7, "example@7", "unproved"),
            (9, "Shop.hushed", "unproved"),
            (10, "Shop.helped", "unproved"),
            (11, "Shop.spin", "unproved"),
            (12, "Shop.Cfg", "unproved"),
        ]
    ]
    assert "`Itme` is not declared" in note


@pytest.mark.parametrize(
    ("text", "offence"),
    [
        ("set_option debug.skipKernelTC true\ntheorem t : False := by decide +kernel", "kernel does not accept"),
        ("theorem t : (1 = 1 := rfl", "F.lean:1: t: error: unexpected token ':='"),
        ("def f := 1\n#guard f = 2", "F.lean:2: error:"),
        ("#exit\ntheorem t : False := sorry", "ends it early"),
    ],
)
def test_a_fault_of_the_whole_file(text, offence, tmp_path):
    write(tmp_path, {"F.lean": text})
    [result] = pyemot.audit(tmp_path)
    assert result.status == "rejected"
    assert offence in "\n".join(result.offences())


def test_a_project_is_audited_with_its_imports_and_options(tmp_path, capsys):
    write(
        tmp_path,
        {
            "lakefile.toml": 'name = "p"\nleanOptions = { autoImplicit = false }\n[[lean_lib]]\nname = "P"\n',
            "P.lean": "import P.Base\ntheorem top : 2 = 1 := base.symm\ntheorem fine : 1 = 1 := rfl\n",
            "P/Base.lean": "theorem base : 1 = 2 := sorry\n",
            "P/Typo.lean": "theorem typo (xs : List Itme) : xs = xs := rfl\n",
            ".lake/packages/other/Other.lean": "theorem theirs : False := sorry\n",
        },
    )
    assert main(["check", str(tmp_path), "--json"]) == 1
    base, typo, top = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(goal["name"], goal["status"], goal.get("needs")) for goal in base["goals"] + top["goals"]] == [
        ("base", "unproved", None),
        ("top", "blocked", ["base"]),
        ("fine", "verified", None),
    ]
    assert "Itme" in typo["errors"][0]["text"]


@pytest.mark.parametrize("arguments", [["absent.lean"], ["."], [".", "--out", "x"], [".", ".", "--solution", "s.json"]])
def test_bad_input_exits_with_2(arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["check", *arguments]) == 2


def test_a_failing_proof_is_named_and_hides_no_hole(tmp_path):
    broken = "namespace P\ntheorem gap : 1 = 1 := sorry\ntheorem fails : 1 = 2 := by\n  omega\n-- sorry\n"
    files = {"P/Base.lean": broken, "P.lean": "import P.Base\ndef top : Nat := sorry\n"}
    write(tmp_path, files | {"lakefile.toml": 'name = "p"\n[[lean_lib]]\nname = "P"\n'})
    base, top = pyemot.audit(tmp_path)
    assert [line.split(": ")[:3] for line in base.offences()[-2:]] == [
        [f"{base.id}:4", "P.fails", "error"],
        [f"{base.id}:2", "P.gap", "unproved"],
    ]
    assert base.record()["errors"][0]["name"] == "P.fails"
    assert top.offences() == [
        f"{top.id}: Its imports do not build. Mend P/Base.lean first.",
        f"{top.id}:2: top: unproved: It has a `sorry`.",
    ]
