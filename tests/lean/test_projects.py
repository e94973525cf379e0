"""Other people's Lake projects: their options, their Lean, and what they have yet to fetch."""

import json
import subprocess

import pytest

from pyemot import UnavailableError, health
from pyemot.budget import Budget
from pyemot.lean.runtime import lake, projects
from pyemot.lean.runtime.worker import Workers
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.tasks.formats import load_task

LAKEFILE = 'name = "shop"\n[[lean_lib]]\nname = "Shop"\n'


@pytest.fixture
def project(tmp_path):
    def write(files, name="shop"):
        for file, text in files.items():
            (tmp_path / name / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name / file).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def requiring(url):
    return f'name = "shop"\n[[require]]\nname = "units"\ngit = "{url}"\n'


@pytest.mark.parametrize(
    "lakefile",
    [
        {"lakefile.toml": LAKEFILE + "leanOptions = {autoImplicit = false, weak.not.declared = 3}\n"},
        {"lakefile.toml": LAKEFILE + 'moreLeanArgs = ["-DautoImplicit=false"]\n'},
        {"lakefile.toml": 'weakLeanArgs = ["-D", "autoImplicit=false"]\n' + LAKEFILE},
        {"lakefile.toml": "leanOptions = {autoImplicit = false}\n" + LAKEFILE},
        {
            "lakefile.lean": "import Lake\nopen Lake DSL\npackage shop\n"
            "lean_lib Shop where\n  leanOptions := #[⟨`autoImplicit, false⟩]\n"
        },
    ],
)
def test_a_file_gets_the_options_that_lake_would_give_it(project, lakefile):
    root = project(lakefile | {"Shop.lean": ""})
    toolchain = projects.find_toolchain(root)
    workers = Workers(toolchain).under(lake.set_up(toolchain, root / "Shop.lean", "", Budget()))
    assert Host(workers).plain_messages("theorem same (n : Nat) : n = n := rfl", Budget(120), 60) == []
    assert Host(workers).plain_messages("theorem same : n = n := rfl", Budget(120), 60) is None
    workers.close()


def test_a_warning_is_an_error_where_the_project_says_so(project, judge):
    text = "example : 1 = 1 := rfl\nexample : 2 = 2 := sorry\ntheorem swap (a b : Nat) : a + b = b + a := sorry\n"
    root = project({"lakefile.toml": LAKEFILE + "leanOptions = {warningAsError = true}\n", "Shop.lean": text})
    task = load_task(root / "Shop.lean")
    clean = judge(task, holes={"proof": ["rfl", "simp only [Nat.add_comm]"]})
    assert clean.verified, clean.reason
    noisy = judge(task, holes={"proof": ["rfl", "simp only [Nat.add_comm, Nat.mul_comm]"]})
    assert noisy.status == "rejected"
    assert "unused" in noisy.reason


def test_unnamed_instances_have_the_names_that_lake_gives_them(project, judge):
    main = """import Shop.Coin
instance : Inhabited {n : Nat // 3 < n} := ⟨4, sorry⟩
instance : Inhabited {c : Coin // c = c} := ⟨.penny, sorry⟩
"""
    root = project({"lakefile.toml": LAKEFILE, "Shop/Coin.lean": "inductive Coin | penny\n", "Shop.lean": main})
    result = judge(load_task(root / "Shop.lean"), holes={"proof": ["decide", "rfl"]})
    names = [goal["name"] for goal in result.goals]
    assert names == ["instInhabitedSubtypeNatLtOfNat_shop", "instInhabitedSubtypeCoinEq"]
    project({"Shop.lean": result.text + "".join(f"#check {name}\n" for name in names)})
    assert not lake.build(projects.find_toolchain(root), [root / "Shop.lean"], Budget()).failed


def test_a_warm_worker_never_serves_an_import_that_was_built_anew(project):
    root = project({"lakefile.toml": LAKEFILE})
    workers = Workers(projects.find_toolchain(root))
    for size in ("12", "13"):
        project({"Shop.lean": f"def size := {size}\n"})
        setup = lake.set_up(workers.toolchain, None, "import Shop", Budget())
        assert Host(workers.under(setup)).plain_messages("import Shop\n#eval size", Budget(120), 60)[0]["text"] == size
    workers.close()


def test_another_lean_is_never_used_in_place_of_the_projects(project, lean, tmp_path, monkeypatch):
    monkeypatch.setenv("ELAN_HOME", str(tmp_path / "elan"))
    monkeypatch.setenv("PATH", str(lean.lean.parent))
    root = project({"lakefile.toml": LAKEFILE, "lean-toolchain": "leanprover/lean4:v4.18.0\n"})
    with pytest.raises(UnavailableError, match=r"asks for Lean 4\.18\.0.*elan.*--project none"):
        projects.find_toolchain(root)
    assert projects.find_toolchain(projects.NO_PROJECT, root / "Shop.lean").project is None
    monkeypatch.setenv("EMOT_PROJECT", "none")
    assert projects.find_project(near=root / "Shop.lean") is None
    project({"lean-toolchain": f"leanprover/lean4:v{lean.version}\n"})
    assert projects.find_toolchain(root).project == root


def test_a_fetch_is_announced_and_then_not_repeated(project, capfd):
    units = project({"lakefile.toml": 'name = "units"\n'}, "units")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for args in (["init", "-qb", "master"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *args], cwd=units, check=True)
    root = project({"lakefile.toml": requiring(units.as_uri())})
    assert projects.find_toolchain(root).project == root
    assert "needs its dependencies. Fetching now." in capfd.readouterr().err
    assert projects.downloads(root) == []


def test_the_doctor_fetches_nothing_and_a_failed_fetch_says_what_to_do(project, tmp_path, monkeypatch):
    url = (tmp_path / "gone").as_uri()
    package = {"name": "units", "type": "git", "url": url, "rev": "0" * 40, "inherited": False}
    manifest = {"version": "1.1.0", "name": "shop", "packagesDir": ".lake/packages", "packages": [package]}
    root = project({"lakefile.toml": requiring(url), "lake-manifest.json": json.dumps(manifest)})
    monkeypatch.chdir(root)
    assert "needs units" in health._lean()
    assert not (root / ".lake").exists()
    with pytest.raises(UnavailableError, match=r"could not fetch units.*--project none"):
        projects.find_toolchain()
