"""Writing into the user's own file, and choosing what to work on. No Lean is run."""

import errno
import os
from pathlib import Path

import pytest

from pyemot.errors import InputError
from pyemot.lean.tasks import declarations, inplace, projects
from pyemot.lean.tasks.choosing import choose, find_chosen, full_name
from pyemot.lean.tasks.formats import load_task, parse_task
from pyemot.lean.tasks.task import Submission

TWO = """\
namespace A.B
section Inner
theorem one : 1 = 1 := by admit
end Inner

/-- Two. -/
@[simp] theorem two : 2 = 2 :=
  sorry

end A.B
theorem two : 3 = 3 := sorry
"""
SECOND = Submission(proof=("", "skip\nexact aid"), above=("", "theorem aid : 2 = 2 := rfl"))


def write(task):
    return inplace.write(task, task.with_room().changes(SECOND))


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_every_other_byte_stays_with_the_link_and_the_permissions(mark, newline, tmp_path):
    real, link = tmp_path / "real.lean", tmp_path / "link.lean"
    real.write_bytes(f"{mark}-- é sorry\n{TWO}".replace("\n", newline).encode())
    real.chmod(0o640)
    link.symlink_to(real)
    write(load_task(link))
    expected = TWO.replace("/-- Two", "theorem aid : 2 = 2 := rfl\n\n/-- Two")
    expected = expected.replace("  sorry", "  by\n    skip\n    exact aid")
    assert real.read_bytes() == f"{mark}-- é sorry\n{expected}".replace("\n", newline).encode()
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)


def test_a_file_that_was_edited_or_removed_is_left_alone(task_file):
    task = task_file(TWO)
    task.path.write_text(TWO + "-- a new thought\n")
    with pytest.raises(InputError, match="was changed"):
        write(task)
    assert task.path.read_text().endswith("thought\n")
    task.path.unlink()
    with pytest.raises(InputError, match="could not be written"):
        write(task)


def test_a_full_disk_leaves_the_file_whole_and_nothing_beside_it(task_file, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    task = task_file(TWO)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write(task)
    assert task.path.read_text() == TWO
    assert not list(task.path.parent.glob(".*.lean*"))


@pytest.mark.parametrize(
    "lead",
    [
        "omit [Inhabited α] in\n",
        "include h in\n-- Why.\n",
        "/-- warning: -/\n#guard_msgs in\n",
        "open Nat in\n@[simp]\n",
    ],
)
def test_a_lemma_never_comes_between_a_declaration_and_what_belongs_to_it(lead):
    task = parse_task(f"def a := 1\n{lead}theorem t : P := sorry").with_room()
    assert task.render(Submission(above=("LEMMA",))).startswith(f"def a := 1\nLEMMA\n\n{lead}")


@pytest.mark.parametrize(
    ("choice", "gaps"), [("one", (0,)), ("two", (1, 2)), ("B.two", (1,)), (3, (0,)), (6, (1,)), (8, (1,)), (11, (2,))]
)
def test_a_name_or_any_line_of_a_declaration_chooses_it(choice, gaps):
    task = parse_task(TWO)
    assert [full_name(TWO, gap.start) for gap in task.gaps] == ["A.B.one", "A.B.two", "two"]
    assert choose(task, [choice]).chosen == gaps


@pytest.mark.parametrize("choice", ["wo", 4, 9, 0, 99])
def test_a_choice_that_means_nothing_lists_those_that_would(choice):
    with pytest.raises(InputError, match=r"A\.B\.one, A\.B\.two, two"):
        choose(parse_task(TWO), [choice])


def test_a_project_is_taken_in_import_order_without_its_lakefile_and_dependencies(tmp_path):
    hole = "\ntheorem t : True := sorry"
    files = {"lakefile.lean": hole, ".lake/Dep.lean": hole, "src/P/A.lean": "import P.Done" + hole}
    files |= {"src/P/Done.lean": "import P.Z", "src/P/Z.lean": TWO, "src/P/M.lean": hole}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    waves = projects.waves(find_chosen([tmp_path], []))
    assert [[path.stem for path in wave] for wave in waves] == [["M", "Z"], ["A"]]
    last = tmp_path / "src/P/Z.lean"
    assert find_chosen([tmp_path], ["one"]) == {last: ["one"]}
    assert find_chosen([Path(f"{last}:3"), Path(f"{last}:7:2")], []) == {last: [3, 7]}
    with pytest.raises(InputError, match="is called absent"):
        find_chosen([tmp_path], ["one", "absent"])


def test_a_lemma_is_shared_if_it_is_the_same_and_renamed_if_not():
    taken = {"a": "theorem a : P := p", "b": "theorem b : Q := q", "c": "theorem c : R := b"}
    texts, names = declarations.reconcile([taken["a"], "theorem b : S := a", taken["c"]], taken)
    assert texts == [taken["a"], "theorem b_2 : S := a", "theorem c_2 : R := b_2"]
    assert names == {"b": "b_2", "c": "c_2"}
