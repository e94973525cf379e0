"""A project's own theorems, proved again from only what stands before them."""

import json

from pyemot import Engine
from pyemot.__main__ import main
from pyemot.bench import reprove
from pyemot.lean.runtime.worker import Worker

FILES = {
    "lakefile.toml": 'name = "till"\n[[lean_lib]]\nname = "Till"\n',
    "Till/Fee.lean": """namespace Till
def fee (n : Nat) : Nat := n / 100
theorem fee_le (n : Nat) : fee n ≤ n := by
  have authors_step := Nat.div_le_self n 100
  exact authors_step
def defined_later := 1
mutual
theorem together : 1 = 1 := rfl
end
theorem left_open : 2 = 2 := sorry
""",
    "Till.lean": "import Till.Fee\ntheorem in_importer : ∀ n, Till.fee n ≤ n + 1\n  | n => by grind [Till.fee]\n",
}


def test_a_theorem_sees_neither_its_proof_nor_what_follows(tmp_path, monkeypatch, capsys):
    root = tmp_path / "till"
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    found = reprove.sample(root, [], 10, 0)
    assert [(each.id, each.lines) for each in found] == [("Till.Fee:Till.fee_le", 2), ("Till:in_importer", 1)]

    said, ask = [], Worker.ask

    def recorded(worker, op, fields, *rest):
        said.append(json.dumps([worker.holds[0], fields, answer := ask(worker, op, fields, *rest)]))
        return answer

    monkeypatch.setattr(Worker, "ask", recorded)
    command = [
        "bench",
        "reprove",
        str(root),
        "Till/Fee.lean",
        "--budget",
        "120",
        "--json",
        "--out",
        str(tmp_path / "run"),
    ]
    assert main(command) == 0
    record, summary = map(json.loads, capsys.readouterr().out.splitlines())
    assert record["solved"] and record["without_memory"]["solved"] and record["baseline"]["solved"]
    assert (summary["solved"], summary["baseline"]["wins"]) == (1, 0)
    assert any("fee_le" in text for text in said)
    assert not [word for word in ("authors_step", "defined_later", "in_importer") if word in "".join(said)]
    said.clear()
    assert (main(command), said) == (0, [])
    assert main(["report", str(tmp_path / "run")]) == 0

    assert main([*command[:-1], str(tmp_path / "again"), "--against", "corrosion", "--no-baseline"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["without_corrosion"]["solved"] == 1
    with Engine(memory=tmp_path / "again/lasting.sqlite") as engine:
        assert any("fee" in entry.schema.program for entry in engine.memory.entries("lean"))


def test_the_rivals_are_compared_pair_by_pair():
    def record(own, other, status="unproved"):
        rival = {"solved": other, "seconds": 2}
        return {"status": status, "solved": own, "seconds": 1, "author_lines": 1, "baseline": rival}

    summary = reprove.summarise([*[record(True, False)] * 6, record(True, True), record(False, False, "invalid")])
    assert (summary["theorems"], summary["invalid"]) == (7, 1)
    assert summary["baseline"] == {"solved": 1, "wins": 6, "losses": 0, "p": 0.0312, "seconds": 14}
