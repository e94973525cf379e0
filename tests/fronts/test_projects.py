"""A Lake project through `emot prove` and through the MCP tools, with the real search."""

import pytest
from fronts.helpers import records_of
from fronts.test_mcp import in_session

FILES = {
    "lakefile.toml": 'name = "till"\ndefaultTargets = ["Till"]\n\n[[lean_lib]]\nname = "Till"\n',
    "Till.lean": "import Till.Box\n",
    "Till/Cap.lean": """namespace Till
def cap (n : Nat) : Fin 10 := ⟨min n 9, sorry⟩

theorem cap_small (n : Nat) : (cap n).val ≤ n := by
  sorry
end Till
""",
    "Till/Box.lean": """import Till.Cap
theorem cap_zero : (Till.cap 0).val = 0 := by
  sorry

theorem halves (a b : Nat) : (a + b) / 2 = a / 2 + b / 2 := by
  sorry
""",
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / "till" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "till" / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path / "till")
    return tmp_path / "till"


def test_a_project_is_proved_in_import_order(project, run):
    done = run("prove", "Till/Box.lean:3", "--no-model", "--json")
    ((goal,),) = (record["goals"] for record in records_of(done.stdout))
    assert (done.returncode, goal["status"], goal["needs"]) == (1, "blocked", ["Till.cap"])

    done = run("prove", ".", "--no-model", "--in-place", "--jobs", 2, "--budget", 240)
    assert [line for line in done.stdout.splitlines() if line.startswith("Till/")] == [
        "Till/Cap.lean:2: Till.cap: verified",
        "Till/Cap.lean:4: Till.cap_small: verified",
        "Till/Box.lean:2: cap_zero: verified",
        "Till/Box.lean:5: halves: refuted",
    ]
    assert (done.returncode, "halves is false for a = " in done.stdout) == (1, True)
    box = project / "Till/Box.lean"
    assert box.read_text().count("sorry") == 1
    box.write_text(box.read_text().partition("theorem halves")[0])
    assert run("prove", ".", "--no-model").returncode == 0


def test_an_agent_works_on_one_declaration_of_a_file(project, endpoint, monkeypatch):
    (project.parent / "outside.lean").write_text("theorem t : True := sorry")
    (project / "link.lean").symlink_to(project.parent / "outside.lean")

    async def scenario(_, call):
        for path in ("../outside.lean", "link.lean", str(project.parent / "outside.lean")):
            assert "not a file of the project" in await call("prove", path=path)
        first = (await call("search_lemmas", query="cap small"))["lemmas"][0]
        assert (first["name"], first["place"], first["has_sorry"]) == ("Till.cap_small", "Till/Cap.lean:4", True)

        file = {"path": "Till/Cap.lean", "in_place": True, "budget": 240}
        assert (await call("check", **file, name="cap", proof="rfl"))["status"] == "rejected"
        assert (project / "Till/Cap.lean").read_text(encoding="utf-8") == FILES["Till/Cap.lean"]
        checked = await call("check", **file, name="cap", proof="omega")
        assert (checked["status"], checked["written"], checked["goals"][0]["name"]) == ("verified", True, "Till.cap")
        assert "+def cap (n : Nat) : Fin 10 := ⟨min n 9, by omega⟩" in checked["diff"] and "end Till" not in str(
            checked
        )
        audited = await call("audit", path="Till/Cap.lean")
        assert audited["offences"] == ["Till/Cap.lean:4: Till.cap_small: unproved: It has a `sorry`."]
        assert (await call("prove", **file, line=5))["file"] == str(project / "Till/Cap.lean")

    monkeypatch.chdir(project.parent)
    in_session(endpoint(["unused"]), scenario, project)
    text = (project / "Till/Cap.lean").read_text(encoding="utf-8")
    assert "⟨min n 9, by omega⟩" in text and "sorry" not in text
