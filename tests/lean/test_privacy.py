"""A model's Lean code, finished or not, is shown again only to that endpoint, in that project."""

from contextlib import suppress

import pytest
from scripted import Raw, prompt_of

from pyemot import Engine, UnavailableError

HEAD = "theorem grows (n : Nat) : n < n + {} := by\n"
SECRET = "theorem zanzibar (n : Nat) : n ≤ n := Nat.le_refl n\n\n"
DOWN = Raw({"error": {"message": "No credit is left."}}, 401)


@pytest.fixture
def shown(task_file, no_search, tmp_path):
    """The first prompt that a server is sent about a task in a Lake project."""

    def run(server, project, step):
        server.requests.clear()
        task = task_file(HEAD.format(step) + "  sorry\n", f"{project}/Grows.lean")
        (tmp_path / project / "lakefile.toml").write_text(f'name = "{project}"\n\n[[lean_lib]]\nname = "Grows"\n')
        with Engine("m", base_url=server.url) as engine, suppress(UnavailableError):
            engine.prove(task, budget=600)
        return prompt_of(server.requests[0])

    return run


@pytest.mark.parametrize(
    ("proof", "later"),
    [("have := zanzibar n\n  rw [Nat.add_one]\n  exact Nat.lt_succ_self n", 2), ("have := zanzibar n\n  sorry", 1)],
    ids=["example", "draft"],
)
def test_it_stays_with_its_endpoint_and_project(shown, endpoint, proof, later):
    first, other = endpoint([f"```lean\n{SECRET}{HEAD.format(1)}  {proof}\n```", DOWN]), endpoint([DOWN])
    shown(first, "a", 1)
    assert "zanzibar" not in shown(other, "a", later) + shown(first, "b", later)
    assert "zanzibar" in shown(first, "a", later)
