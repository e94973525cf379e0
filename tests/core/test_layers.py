"""The shape of the package: who may import whom, and what is done in one place only."""

import ast
import re
from pathlib import Path

import pytest

import pyemot

ROOT = Path(pyemot.__file__).parent
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path.read_text("utf-8") for path in ROOT.rglob("*.py")
}
LAYERS = [
    {"cli", "server", "mcp", "bench", "lab"},
    {"options", "batch", "service", "shared", "health"},
    {"jobs"},
    {"engine"},
    {"config"},
    {"wordmath", "lean"},
    {"models", "memory"},
]


def imported(source):
    """The package's parts that a module imports, also inside functions."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "Imports are absolute."
            base = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (name.split(".")[1] for each in node.names if (name := base + each.name).startswith("pyemot."))


def crossings(parts, forbidden):
    found = {(name, part) for name, text in SOURCES.items() if name.split(".")[0] in parts for part in imported(text)}
    assert found
    return {(name, part) for name, part in found if part in forbidden and part != name.split(".")[0]}


@pytest.mark.parametrize("parts", [LAYERS[0], {"wordmath", "lean"}], ids=["fronts", "solvers"])
def test_peers_never_import_each_other(parts):
    assert crossings(parts, parts) == set()


@pytest.mark.parametrize("depth", range(1, len(LAYERS)))
def test_no_layer_imports_one_above_it(depth):
    assert crossings(LAYERS[depth], set().union(*LAYERS[:depth])) == set()


@pytest.mark.parametrize(
    ("pattern", "home"),
    [
        (r"\"EMOT_(\w+_)?(?<!EMBEDDING_)(MODEL|BASE_URL)\"", "config"),
        (r"memory\.apply\(", "engine"),
        (r"(?<!class )\b(Prover|Solver)\(", "engine"),
        (r"(?m)^(class )?Record\b", "jsonl"),
    ],
)
def test_it_is_done_in_one_place(pattern, home):
    assert [name for name, text in SOURCES.items() if re.search(pattern, text)] == [home]
