"""What the agents are shown of a project."""

from pyemot.lean.solve.retrieval.surroundings import Surroundings
from pyemot.lean.tasks.formats import load_task

FILES = {
    "lakefile.toml": "",
    "Shop/Item.lean": "structure Item where\n  price : Nat\ninstance : Inhabited Item := ⟨⟨0⟩⟩\ndef unrelated := 1\n",
    "Shop/Cart.lean": "import Shop.Item\ndef total (cart : List Item) := (cart.map (·.price)).sum\n"
    "theorem total_nil : total [] = 0 := by simp [total]\nprivate theorem total_hidden : total [] = 0 := rfl\n",
    "Shop/Later.lean": "import Shop.Goal\ntheorem total_later : total [] = 0 := rfl\n",
    "Shop/Goal.lean": "import Shop.Cart\nnamespace Shop\n"
    + "".join(f"def filler{number} := {number}\n" for number in range(300))
    + "def gross (cart : List Item) := 2 * total cart\ntheorem goal (cart) : total cart ≤ gross cart := by\n  sorry\n",
}


def test_the_goals_definitions_and_like_proofs_fit_the_room(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    around = Surroundings(load_task(tmp_path / "Shop/Goal.lean"))
    wide, narrow = around.excerpt(32_000), around.excerpt(2_000)
    assert [text.split("\n")[1].split()[0] for text in wide.definitions] == ["structure", "instance", "def"]
    assert wide.proofs == ["-- Shop/Cart.lean\ntheorem total_nil : total [] = 0 := by simp [total]"]
    assert "filler7" in wide.file and "filler7" not in narrow.file
    assert all(text in narrow.file for text in ("namespace Shop", "def gross", "theorem goal"))
